#include "import/fbx/shapes.h"

#include <stdlib.h>

static sn_vec3 vector_at(sn_fbx_numbers numbers, size_t index)
{
    if (index >= numbers.count / 3)
        return SN_VEC3_ZERO;
    return sn_v3((float)numbers.items[3 * index], (float)numbers.items[3 * index + 1],
                 (float)numbers.items[3 * index + 2]);
}

static uint32_t to_index(double number)
{
    return number >= 0 && number < UINT32_MAX ? (uint32_t)number : UINT32_MAX;
}

static int compare_offsets(const void *a, const void *b)
{
    uint32_t first = ((const sn_morph_offset *)a)->vertex, second = ((const sn_morph_offset *)b)->vertex;
    return (first > second) - (first < second);
}

// FullWeights has a percentage for each shape of a channel, but Blender writes one for each point: its vertex
// group's.
static bool read_offsets(const sn_fbx_record *record, sn_arena *arena, sn_fbx_shape *shape)
{
    sn_fbx_numbers points = sn_fbx_array(record, "Indexes", arena),
                   moves = sn_fbx_array(record, "Vertices", arena);
    sn_fbx_numbers normals = sn_fbx_array(record, "Normals", arena),
                   weights = sn_fbx_array(shape->channel->record, "FullWeights", arena);
    bool is_weighted = !shape->has_in_betweens && weights.count > 1 && weights.count == points.count;
    shape->offsets = SN_ARENA_NEW(arena, sn_morph_offset, points.count);
    if (!shape->offsets)
        return false;
    for (size_t i = 0; i < points.count; i++) {
        float weight = is_weighted ? (float)(weights.items[i] / 100) : 1;
        sn_morph_offset offset = {to_index(points.items[i]), sn_vec3_scale(vector_at(moves, i), weight),
                                  sn_vec3_scale(vector_at(normals, i), weight)};
        if (!sn_vec3_equal(offset.position, SN_VEC3_ZERO) || !sn_vec3_equal(offset.normal, SN_VEC3_ZERO))
            shape->offsets[shape->offset_count++] = offset;
    }
    qsort(shape->offsets, (size_t)shape->offset_count, sizeof *shape->offsets, compare_offsets);
    return true;
}

// Counts them, and reads them too if `items` is not NULL. Returns -1 when out of memory.
static int list_shapes(const sn_fbx_object *geometry, sn_arena *arena, sn_fbx_shape *items)
{
    int count = 0;
    SN_FBX_FOR_MEMBERS (deformer, geometry, "BlendShape") {
        SN_FBX_FOR_MEMBERS (channel, deformer->object, "BlendShapeChannel") {
            const sn_fbx_link *first = sn_fbx_next_of(channel->object->members, "Shape");
            for (const sn_fbx_link *shape = first; shape;
                 shape = sn_fbx_next_of(shape->next, "Shape"), count++) {
                if (!items)
                    continue;
                items[count] = (sn_fbx_shape){channel->object, sn_fbx_next_of(first->next, "Shape") != NULL};
                if (!read_offsets(shape->object->record, arena, &items[count]))
                    return -1;
            }
        }
    }
    return count;
}

bool sn_fbx_read_shapes(const sn_fbx *fbx, const sn_fbx_object *model, sn_fbx_shapes *shapes)
{
    *shapes = (sn_fbx_shapes){0};
    const sn_fbx_link *geometry = model ? sn_fbx_next_of(model->members, "Geometry") : NULL;
    if (geometry && sn_fbx_child(geometry->object->record, "Shape"))
        SN_IMPORTER_WARN(fbx->importer, "the blend shapes of FBX 2011 are left out; export a later version");
    int count = geometry ? list_shapes(geometry->object, NULL, NULL) : 0;
    if (count == 0)
        return true;
    sn_arena *arena = fbx->importer->arena;
    shapes->points = sn_fbx_array(geometry->object->record, "Vertices", arena);
    shapes->corners = sn_fbx_array(geometry->object->record, "PolygonVertexIndex", arena);
    shapes->items = SN_ARENA_NEW(arena, sn_fbx_shape, count);
    shapes->count = count;
    return shapes->items && list_shapes(geometry->object, arena, shapes->items) == count;
}

// A polygon's last corner is stored as -1 - point. Assimp rounds a number in text in its own way.
bool sn_fbx_match_points(const sn_fbx_shapes *shapes, const sn_vertex *vertices, size_t count,
                         uint32_t *points)
{
    size_t matched = 0, tried = 0;
    bool fits = true;
    for (size_t i = 0; i < shapes->corners.count && matched < count; i++) {
        double corner = shapes->corners.items[i];
        uint32_t point = to_index(corner < 0 ? -1 - corner : corner);
        sn_vec3 place = vector_at(shapes->points, point);
        fits = fits && tried < count &&
               sn_vec3_distance(place, vertices[tried].position) <= 1e-6f * sn_vec3_length(place) + 1e-12f;
        if (fits)
            points[tried++] = point;
        if (corner < 0) {
            matched = tried = fits ? tried : matched;
            fits = true;
        }
    }
    return matched == count;
}

const sn_morph_offset *sn_fbx_offset_of(const sn_fbx_shape *shape, uint32_t point)
{
    return bsearch(&(sn_morph_offset){point}, shape->offsets, (size_t)shape->offset_count,
                   sizeof *shape->offsets, compare_offsets);
}

sn_morph sn_fbx_morph_of(const sn_fbx_shape *shape, int node)
{
    const sn_fbx_object *channel = shape->channel;
    double percent = sn_fbx_number(
        channel, "DeformPercent", sn_fbx_value_at(sn_fbx_child(channel->record, "DeformPercent"), 0)->number);
    return (sn_morph){channel->name, node, shape->has_in_betweens ? 0 : (float)(percent / 100)};
}
