// Names a model's morphs, and brings their offsets into the space of its meshes' vertices.
#include "model/build_morphs.h"

#include "model/source_check.h"

#include <string.h>

// `siblings` are the earlier morphs of the same node.
static const char *unique_name(sn_model_builder *builder, const char *name, const sn_morph *siblings,
                               int count)
{
    if (!name || !name[0])
        name = sn_arena_format(builder->arena, "#%d", count);
    for (int i = 0; name && i < count; i++) {
        if (strcmp(siblings[i].name, name) == 0) {
            SN_BUILDER_WARN(
                builder,
                "more than one morph of a mesh is named \"%.100s\"; the others get \"#\" and their "
                "index added",
                name);
            name = sn_arena_format(builder->arena, "%s#%d", name, count);
            i = -1;
        }
    }
    return name;
}

bool sn_build_morphs(sn_model_builder *builder)
{
    const sn_model_source *source = builder->source;
    sn_morph *morphs = SN_ARENA_NEW(builder->arena, sn_morph, sn_mini(source->morph_count, SN_MAX_MORPHS));
    builder->morphs = SN_ARENA_NEW(builder->scratch, int, source->morph_count);
    if (!morphs || !builder->morphs)
        return false;
    int count = 0, first_sibling = 0;
    for (int i = 0; i < source->morph_count; i++) {
        sn_morph morph = source->morphs[i];
        morph.node = builder->plans[morph.node].node;
        builder->morphs[i] = -1;
        if (morph.node < 0)
            continue;
        if (count == SN_MAX_MORPHS) {
            SN_BUILDER_WARN(builder, "morphs past the first %d stay at their default weights", SN_MAX_MORPHS);
            continue;
        }
        if (count > 0 && morphs[count - 1].node != morph.node)
            first_sibling = count;
        morph.name = unique_name(builder, morph.name, morphs + first_sibling, count - first_sibling);
        if (!morph.name)
            return false;
        builder->morphs[i] = count;
        morphs[count++] = morph;
    }
    builder->model->morphs = morphs;
    builder->model->morph_count = count;
    return true;
}

// Exporters leave NaN in the normals of degenerate faces.
static sn_vec3 normal_of(const sn_morph_offset *offset)
{
    return sn_floats_are_in_range(&offset->normal, sizeof offset->normal) ? offset->normal : SN_VEC3_ZERO;
}

bool sn_apply_default_weights(sn_model_builder *builder, sn_source_mesh *mesh)
{
    sn_vertex *vertices = SN_ARENA_NEW(builder->scratch, sn_vertex, mesh->vertex_count);
    if (!vertices)
        return false;
    mesh->vertices = memcpy(vertices, mesh->vertices, (size_t)mesh->vertex_count * sizeof *vertices);
    for (int t = 0; t < mesh->target_count; t++) {
        const sn_morph_target *target = &mesh->targets[t];
        float weight = builder->source->morphs[target->morph].default_weight;
        for (int i = 0; weight != 0 && i < target->offset_count; i++) {
            sn_vertex *vertex = &vertices[target->offsets[i].vertex];
            vertex->position = sn_vec3_add_scaled(vertex->position, target->offsets[i].position, weight);
            vertex->normal = sn_vec3_add_scaled(vertex->normal, normal_of(&target->offsets[i]), weight);
        }
    }
    return true;
}

// The vertices that each of a source's has become, as linked lists. A link is 1 + a vertex, or 0 at the end.
typedef struct vertex_copies {
    uint32_t *first, *next;
} vertex_copies;

static bool find_copies(sn_arena *scratch, const sn_source_mesh *source, int count, vertex_copies *copies)
{
    copies->first = SN_ARENA_NEW(scratch, uint32_t, source->vertex_count);
    copies->next = SN_ARENA_NEW(scratch, uint32_t, count);
    if (!copies->first || !copies->next)
        return false;
    for (uint32_t copy = 0; copy < (uint32_t)count; copy++) {
        uint32_t original = source->normals == SN_NORMALS_FLAT ? source->indices[copy] : copy;
        copies->next[copy] = copies->first[original];
        copies->first[original] = copy + 1;
    }
    return true;
}

// By the inverse transpose, which keeps sums, where sn_affine_normal does not.
static sn_vec3 transform_covector(const sn_affine *inverse, sn_vec3 v)
{
    const float(*m)[4] = inverse->m;
    return sn_v3(m[0][0] * v.x + m[1][0] * v.y + m[2][0] * v.z, m[0][1] * v.x + m[1][1] * v.y + m[2][1] * v.z,
                 m[0][2] * v.x + m[1][2] * v.y + m[2][2] * v.z);
}

// The vertex's normal has been brought to unit length, so its offset is divided by as much.
static sn_morph_offset place_offset(const sn_morph_offset *from, uint32_t vertex, sn_vec3 vertex_normal,
                                    const sn_affine *matrix)
{
    sn_affine inverse = sn_affine_inverse(matrix);
    float length = sn_vec3_length(transform_covector(&inverse, vertex_normal));
    sn_morph_offset offset = {vertex, sn_affine_direction(matrix, from->position)};
    if (length > 0)
        offset.normal = sn_vec3_scale(transform_covector(&inverse, normal_of(from)), 1 / length);
    offset.normal = normal_of(&offset);
    return offset;
}

static bool build_target(sn_arena *arena, const sn_morph_target *from, const sn_source_mesh *placed,
                         const vertex_copies *copies, const sn_affine *matrices, sn_morph_target *target)
{
    size_t count = 0;
    for (int i = 0; i < from->offset_count && count <= arena->limit / sizeof(sn_morph_offset); i++)
        for (uint32_t link = copies->first[from->offsets[i].vertex]; link; link = copies->next[link - 1])
            count++;
    sn_morph_offset *offsets = SN_ARENA_NEW(arena, sn_morph_offset, count);
    target->offsets = offsets;
    for (int i = 0; offsets && i < from->offset_count; i++)
        for (uint32_t link = copies->first[from->offsets[i].vertex]; link; link = copies->next[link - 1])
            offsets[target->offset_count++] = place_offset(
                &from->offsets[i], link - 1, placed->vertices[link - 1].normal, &matrices[link - 1]);
    return offsets != NULL;
}

static float reach_of(const sn_morph_target *target, const sn_mesh *mesh, const sn_bone *bones)
{
    float reach = 0;
    for (int i = 0; i < target->offset_count; i++) {
        sn_vec3 move = target->offsets[i].position;
        if (mesh->influences)
            move =
                sn_affine_direction(&bones[mesh->influences[target->offsets[i].vertex].bones[0]].rest, move);
        reach = sn_maxf(reach, sn_vec3_length(move));
    }
    return reach;
}

bool sn_build_targets(sn_model_builder *builder, const sn_source_mesh *source, const sn_source_mesh *placed,
                      const sn_affine *matrices, const sn_bone *bones, sn_mesh *mesh)
{
    sn_morph_target *targets = SN_ARENA_NEW(builder->arena, sn_morph_target, source->target_count);
    float *reaches = SN_ARENA_NEW(builder->arena, float, source->target_count);
    vertex_copies copies;
    if (!targets || !reaches || !find_copies(builder->scratch, source, placed->vertex_count, &copies))
        return false;
    mesh->targets = targets;
    mesh->target_reaches = reaches;
    for (int i = 0; i < source->target_count; i++) {
        const sn_morph_target *from = &source->targets[i];
        if (builder->morphs[from->morph] < 0 || from->offset_count <= 0)
            continue;
        sn_morph_target *target = &targets[mesh->target_count];
        target->morph = builder->morphs[from->morph];
        if (!build_target(builder->arena, from, placed, &copies, matrices, target))
            return false;
        reaches[mesh->target_count] = reach_of(target, mesh, bones);
        if (!(reaches[mesh->target_count++] <= SN_MAX_MODEL_NUMBER))
            return sn_fail(builder->error, "morph \"%s\" moves a vertex by over 1e9 m",
                           builder->model->morphs[target->morph].name);
    }
    return true;
}
