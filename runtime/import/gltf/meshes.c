// Meshes: each primitive of each node becomes one source mesh. Nodes that show one mesh share its arrays.
#include "import/gltf/document.h"

#include "model/influences.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { TRIANGLES = 4, TRIANGLE_STRIP, TRIANGLE_FAN };
enum { MAX_WEIGHT_SETS = 16 };

typedef struct primitives {
    sn_source_mesh *items; // NULL until read
    int count;
} primitives;

typedef struct attributes {
    const cJSON *json;
    int vertex_count;
} attributes;

// Its floats are NULL if the primitive lacks it.
static sn_gltf_values read_attribute(sn_gltf *gltf, attributes from, const char *name, int width)
{
    return sn_gltf_read_attribute(gltf, from.json, name, width, from.vertex_count);
}

static sn_gltf_values read_attribute_set(sn_gltf *gltf, attributes from, const char *prefix, int set,
                                         int width)
{
    char name[32];
    snprintf(name, sizeof name, "%s_%d", prefix, set);
    return read_attribute(gltf, from, name, width);
}

static sn_vec3 vec3_at(const float *floats, int index)
{
    floats += (size_t)index * 3;
    return (sn_vec3){floats[0], floats[1], floats[2]};
}

static void read_uvs(sn_gltf *gltf, attributes from, int material, sn_vertex *vertices)
{
    sn_gltf_uv_rule rule = gltf->uv_rules[material];
    const float *uv = read_attribute_set(gltf, from, "TEXCOORD", rule.set, 2).floats;
    for (int i = 0; uv && i < from.vertex_count; i++, uv += 2)
        for (int row = 0; row < 2; row++)
            vertices[i].uv[row] =
                rule.matrix[row][0] * uv[0] + rule.matrix[row][1] * uv[1] + rule.matrix[row][2];
}

static void read_second_uvs(sn_gltf *gltf, attributes from, int set, sn_vertex *vertices)
{
    const float *uv = set < 0 ? NULL : read_attribute_set(gltf, from, "TEXCOORD", set, 2).floats;
    for (int i = 0; uv && i < from.vertex_count; i++, uv += 2)
        memcpy(vertices[i].second_uv, uv, sizeof vertices[i].second_uv);
}

static void read_tangents(sn_gltf *gltf, attributes from, sn_vertex *vertices)
{
    const float *tangent = read_attribute(gltf, from, "TANGENT", 4).floats;
    for (int i = 0; tangent && i < from.vertex_count; i++, tangent += 4)
        for (int part = 0; part < 4; part++)
            vertices[i].tangent[part] = (int8_t)roundf(127 * fminf(fmaxf(tangent[part], -1), 1));
}

static void read_colors(sn_gltf *gltf, attributes from, sn_vertex *vertices)
{
    sn_gltf_values colors = read_attribute(gltf, from, "COLOR_0", 0);
    for (int i = 0; i < from.vertex_count; i++) {
        for (int c = 0; c < 4; c++) {
            float value = c < colors.width ? colors.floats[(size_t)i * (size_t)colors.width + (size_t)c] : 1;
            vertices[i].color[c] = (uint8_t)(fminf(fmaxf(value, 0), 1) * 255 + 0.5f);
        }
    }
}

static void read_vertices(sn_gltf *gltf, attributes from, const float *positions, sn_source_mesh *mesh)
{
    const float *normals = read_attribute(gltf, from, "NORMAL", 3).floats;
    sn_vertex *vertices = SN_GLTF_NEW(gltf, sn_vertex, from.vertex_count);
    if (!vertices)
        return;
    for (int i = 0; i < from.vertex_count; i++) {
        vertices[i].position = vec3_at(positions, i);
        if (normals)
            vertices[i].normal = vec3_at(normals, i);
    }
    read_uvs(gltf, from, mesh->material, vertices);
    read_colors(gltf, from, vertices);
    if (gltf->failed)
        return;
    read_second_uvs(gltf, from, gltf->uv_rules[mesh->material].second_set, vertices);
    if (normals && gltf->importer->source.materials[mesh->material].maps[SN_MAP_NORMAL].is_used)
        read_tangents(gltf, from, vertices);
    sn_gltf_forgive(gltf, "its material's maps may be misplaced");
    mesh->vertices = vertices;
    mesh->vertex_count = from.vertex_count;
    mesh->normals = normals ? SN_NORMALS_GIVEN : SN_NORMALS_FLAT;
}

static const sn_influences *read_influences(sn_gltf *gltf, attributes from)
{
    sn_influences *influences = NULL;
    for (int set = 0; set < MAX_WEIGHT_SETS; set++) {
        const float *joints = read_attribute_set(gltf, from, "JOINTS", set, 4).floats;
        const float *weights = read_attribute_set(gltf, from, "WEIGHTS", set, 4).floats;
        if (joints && weights && !influences)
            influences = SN_GLTF_NEW(gltf, sn_influences, from.vertex_count);
        if (!joints || !weights || !influences)
            break;
        bool all_kept = true;
        for (size_t i = 0; i < (size_t)from.vertex_count * 4; i++) {
            if (weights[i] == 0)
                continue;
            if (!(joints[i] >= 0 && joints[i] <= UINT16_MAX && fabsf(weights[i]) <= SN_MAX_MODEL_NUMBER)) {
                sn_gltf_fail(gltf, "vertex %zu has a joint or a weight that is out of range", i / 4);
                return NULL;
            }
            all_kept &= sn_influences_add(&influences[i / 4], (uint16_t)joints[i], weights[i]);
        }
        if (!all_kept)
            SN_IMPORTER_WARN(gltf->importer, SN_TOO_MANY_INFLUENCES);
    }
    return influences;
}

// Which element of a list, a strip or a fan is a triangle's corner.
static size_t corner_element(int mode, size_t triangle, size_t corner)
{
    if (mode == TRIANGLE_FAN)
        return corner == 2 ? 0 : triangle + 1 + corner;
    if (mode == TRIANGLE_STRIP)
        return triangle + (triangle % 2 == 1 && corner > 0 ? 3 - corner : corner);
    return triangle * 3 + corner;
}

static sn_gltf_values read_elements(sn_gltf *gltf, const cJSON *primitive, int vertex_count)
{
    int accessor = sn_gltf_index(gltf, primitive, "indices", &gltf->accessors);
    return accessor < 0 ? (sn_gltf_values){.count = vertex_count} : sn_gltf_read_indices(gltf, accessor);
}

static void read_triangles(sn_gltf *gltf, sn_gltf_values elements, int mode, sn_source_mesh *mesh)
{
    int count = mode == TRIANGLES ? elements.count / 3 : elements.count - 2;
    size_t corners = count > 0 ? (size_t)count * 3 : 0;
    uint32_t *indices = SN_GLTF_NEW(gltf, uint32_t, corners);
    if (!indices)
        return;
    for (size_t i = 0; i < corners; i++) {
        size_t element = corner_element(mode, i / 3, i % 3);
        indices[i] = elements.integers ? elements.integers[element] : (uint32_t)element;
    }
    mesh->indices = indices;
    mesh->triangle_count = (int)(corners / 3);
}

// Has no triangles if there is nothing to draw.
static sn_source_mesh read_primitive(sn_gltf *gltf, const cJSON *primitive)
{
    int material = sn_gltf_index(gltf, primitive, "material", &gltf->materials);
    sn_source_mesh mesh = {.material = material < 0 ? gltf->materials.count : material};
    int mode = sn_gltf_whole(gltf, primitive, "mode", TRIANGLES);
    if (mode < TRIANGLES || mode > TRIANGLE_FAN) {
        SN_IMPORTER_WARN(gltf->importer, "points and lines are ignored");
        return mesh;
    }

    sn_gltf_values corners = sn_gltf_decode_draco(gltf, primitive);
    attributes from = {.json = sn_gltf_object(gltf, primitive, "attributes")};
    sn_gltf_values positions = read_attribute(gltf, from, "POSITION", 3);
    if (!positions.floats)
        return mesh;
    from.vertex_count = positions.count;
    read_vertices(gltf, from, positions.floats, &mesh);
    sn_gltf_read_targets(gltf, primitive, &mesh);
    mesh.influences = read_influences(gltf, from);
    if (corners.integers)
        read_triangles(gltf, corners, TRIANGLES, &mesh);
    else
        read_triangles(gltf, read_elements(gltf, primitive, mesh.vertex_count), mode, &mesh);
    return mesh;
}

static primitives read_primitives(sn_gltf *gltf, int index)
{
    const cJSON *mesh = sn_gltf_enter(gltf, &gltf->meshes, index);
    sn_gltf_list list = sn_gltf_list_of(gltf, mesh, "primitives", "primitive");
    primitives read = {.items = SN_GLTF_SCRATCH(gltf, sn_source_mesh, list.count)};
    for (int i = 0; i < list.count && !gltf->failed; i++) {
        read.items[read.count] = read_primitive(gltf, list.items[i]);
        read.count += read.items[read.count].triangle_count > 0;
    }
    return read;
}

static primitives primitives_of_node(sn_gltf *gltf, int index, primitives *by_mesh)
{
    const cJSON *node = sn_gltf_enter(gltf, &gltf->nodes, index);
    int mesh = sn_gltf_index(gltf, node, "mesh", &gltf->meshes);
    if (mesh < 0)
        return (primitives){0};
    if (!by_mesh[mesh].items)
        by_mesh[mesh] = read_primitives(gltf, mesh);
    return by_mesh[mesh];
}

// Each node has morphs of its own, though it may share their offsets.
static void aim_targets_at_node(sn_gltf *gltf, sn_source_mesh *mesh)
{
    sn_morph_target *targets = SN_GLTF_NEW(gltf, sn_morph_target, mesh->target_count);
    for (int i = 0; targets && i < mesh->target_count; i++) {
        targets[i] = mesh->targets[i];
        targets[i].morph += gltf->morphs[mesh->node].first;
    }
    mesh->targets = targets;
}

void sn_gltf_read_meshes(sn_gltf *gltf)
{
    primitives *by_mesh = SN_GLTF_SCRATCH(gltf, primitives, gltf->meshes.count);
    primitives *by_node = SN_GLTF_SCRATCH(gltf, primitives, gltf->nodes.count);
    int total = 0;
    for (int node = 0; node < gltf->nodes.count && !gltf->failed; node++) {
        by_node[node] = primitives_of_node(gltf, node, by_mesh);
        total += by_node[node].count;
        if (total > SN_MAX_MODEL_MESHES)
            sn_gltf_fail(gltf, "the model has more than %d meshes", SN_MAX_MODEL_MESHES);
    }

    sn_source_mesh *next = SN_GLTF_NEW(gltf, sn_source_mesh, total);
    gltf->importer->source.meshes = next;
    gltf->importer->source.mesh_count = total;
    for (int node = 0; node < gltf->nodes.count && !gltf->failed; node++) {
        int skin = sn_gltf_index(gltf, sn_gltf_enter(gltf, &gltf->nodes, node), "skin", &gltf->skins);
        for (int i = 0; i < by_node[node].count; i++, next++) {
            *next = by_node[node].items[i];
            next->node = node;
            next->skin = next->influences ? skin : -1;
            if (next->target_count > 0)
                aim_targets_at_node(gltf, next);
        }
    }
}
