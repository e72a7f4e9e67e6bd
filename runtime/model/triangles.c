// A model as one welded triangle mesh. Files split a vertex wherever its normal or texture changes, which
// would leave a collision mesh with open edges.
#include <sinew/model/model.h>

#include "core/hash.h"

#include <stdlib.h>

typedef struct point_welder {
    sn_model_triangles *triangles;
    uint32_t *slots; // open addressing: 1 + the index of a point, or 0
    size_t slot_count;
} point_welder;

static uint32_t weld(point_welder *welder, sn_vec3 point)
{
    point = sn_vec3_add(point, (sn_vec3){0, 0, 0}); // -0 becomes 0
    sn_vec3 *points = welder->triangles->points;
    for (size_t slot = SN_HASH_VALUE(0, point) % welder->slot_count;;
         slot = (slot + 1) % welder->slot_count) {
        if (welder->slots[slot] == 0) {
            points[welder->triangles->point_count++] = point;
            welder->slots[slot] = (uint32_t)welder->triangles->point_count;
        }
        uint32_t index = welder->slots[slot] - 1;
        if (sn_vec3_equal(points[index], point))
            return index;
    }
}

static void add_mesh(point_welder *welder, const sn_mesh *mesh)
{
    sn_model_triangles *triangles = welder->triangles;
    for (size_t i = 0; i < (size_t)mesh->triangle_count * 3; i += 3) {
        uint32_t *corners = triangles->indices + (size_t)triangles->triangle_count * 3;
        for (size_t corner = 0; corner < 3; corner++)
            corners[corner] = weld(welder, mesh->rest_positions[mesh->indices[i + corner]]);
        triangles->triangle_count +=
            corners[0] != corners[1] && corners[1] != corners[2] && corners[2] != corners[0];
    }
}

bool sn_model_triangles_create(const sn_model *model, sn_model_triangles *triangles)
{
    size_t vertex_count = 1, triangle_count = 1;
    for (int i = 0; i < model->mesh_count; i++) {
        vertex_count += (size_t)model->meshes[i].vertex_count;
        triangle_count += (size_t)model->meshes[i].triangle_count;
    }
    *triangles = (sn_model_triangles){0};
    triangles->points = calloc(vertex_count, sizeof(sn_vec3));
    triangles->indices = calloc(triangle_count, 3 * sizeof(uint32_t));
    point_welder welder = {triangles, calloc(2 * vertex_count, sizeof(uint32_t)), 2 * vertex_count};
    bool ok = triangles->points && triangles->indices && welder.slots;
    for (int i = 0; ok && i < model->mesh_count; i++)
        add_mesh(&welder, &model->meshes[i]);
    free(welder.slots);
    if (!ok)
        sn_model_triangles_destroy(triangles);
    return ok;
}

void sn_model_triangles_destroy(sn_model_triangles *triangles)
{
    free(triangles->points);
    free(triangles->indices);
    *triangles = (sn_model_triangles){0};
}
