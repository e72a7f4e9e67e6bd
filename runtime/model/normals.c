#include "model/normals.h"

#include <string.h>

// Gives every corner a vertex of its own.
static sn_vertex *separate_triangles(sn_source_mesh *mesh, sn_arena *arena)
{
    int count = mesh->triangle_count * 3;
    sn_vertex *vertices = SN_ARENA_NEW(arena, sn_vertex, count);
    uint32_t *indices = SN_ARENA_NEW(arena, uint32_t, count);
    sn_influences *influences = SN_ARENA_NEW(arena, sn_influences, mesh->influences ? count : 0);
    if (!vertices || !indices || !influences)
        return NULL;
    for (int i = 0; i < count; i++) {
        vertices[i] = mesh->vertices[mesh->indices[i]];
        if (mesh->influences)
            influences[i] = mesh->influences[mesh->indices[i]];
        indices[i] = (uint32_t)i;
    }
    mesh->influences = mesh->influences ? influences : NULL;
    mesh->indices = indices;
    mesh->vertex_count = count;
    return vertices;
}

static sn_vertex *copy_vertices(const sn_source_mesh *mesh, sn_arena *arena)
{
    sn_vertex *vertices = SN_ARENA_NEW(arena, sn_vertex, mesh->vertex_count);
    return vertices ? memcpy(vertices, mesh->vertices, (size_t)mesh->vertex_count * sizeof *vertices) : NULL;
}

void sn_sum_face_normals(sn_vertex *vertices, int vertex_count, const uint32_t *indices, int triangle_count)
{
    for (int i = 0; i < vertex_count; i++)
        vertices[i].normal = (sn_vec3){0, 0, 0};
    for (size_t i = 0; i < (size_t)triangle_count * 3; i += 3) {
        const uint32_t *corners = indices + i;
        sn_vec3 origin = vertices[corners[0]].position;
        sn_vec3 area = sn_vec3_cross(sn_vec3_sub(vertices[corners[1]].position, origin),
                                     sn_vec3_sub(vertices[corners[2]].position, origin));
        for (int corner = 0; corner < 3; corner++)
            vertices[corners[corner]].normal = sn_vec3_add(vertices[corners[corner]].normal, area);
    }
}

bool sn_source_mesh_make_normals(sn_source_mesh *mesh, sn_arena *arena)
{
    sn_vertex *vertices =
        mesh->normals == SN_NORMALS_FLAT ? separate_triangles(mesh, arena) : copy_vertices(mesh, arena);
    if (!vertices)
        return false;
    sn_sum_face_normals(vertices, mesh->vertex_count, mesh->indices, mesh->triangle_count);
    mesh->vertices = vertices;
    mesh->normals = SN_NORMALS_GIVEN;
    return true;
}
