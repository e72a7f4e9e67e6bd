#include "render/gl/meshes.h"

#include "render/gl/morphs.h"
#include "render/gl/surfaces.h"

#include <stdlib.h>

typedef struct queued {
    const sn_mesh_item *item;
    uintptr_t material; // groups opaque meshes by the game's
    unsigned variant;
    double rank; // for transparent meshes alone
} queued;

typedef struct pass {
    const float *map_from_world; // NULL for the scene itself
    bool from_a_light;
} pass;

bool sn_casts_shadow(const sn_draw_list *list, const sn_mesh_item *item)
{
    const sn_surface *surface = sn_surface_of(list, item);
    if (!surface->shadows || (surface->blend == SN_BLEND_MASK && surface->color[3] < surface->cutoff))
        return false;
    return item->instance.color[3] * (surface->blend == SN_BLEND_ALPHA ? surface->color[3] : 1) >=
           SN_LEAST_SHADOW_ALPHA;
}

static bool is_transparent(const sn_draw_list *list, const sn_mesh_item *item)
{
    return item->instance.color[3] < 1 || sn_surface_of(list, item)->blend >= SN_BLEND_ALPHA;
}

static unsigned skin_variant(const sn_mesh *mesh)
{
    return (mesh->influences ? SN_VARIANT_SKINNED : 0U) |
           (mesh->influence_count > 4 ? SN_VARIANT_EIGHT_BONES : 0U);
}

static unsigned shadow_variant(const sn_surface *surface, const sn_mesh_item *item)
{
    bool reads_image = surface->blend != SN_BLEND_OPAQUE || sn_shader_shapes_shadow(surface);
    return skin_variant(item->mesh) |
           (reads_image && surface->layers[SN_LAYER_COLOR].image ? SN_VARIANT_TEXTURED : 0U);
}

static unsigned scene_variant(const sn_frame *frame, const sn_mesh_item *item)
{
    static const unsigned patterns[] = {[SN_PATTERN_BOX] = SN_VARIANT_BOX,
                                        [SN_PATTERN_ROLLING] = SN_VARIANT_ROLLING,
                                        [SN_PATTERN_GRID] = SN_VARIANT_GRID};
    static const unsigned blends[] = {
        [SN_BLEND_MASK] = SN_VARIANT_CUT_OUT, [SN_BLEND_ADDITIVE] = SN_VARIANT_ADDITIVE};
    const sn_surface *surface = sn_surface_of(frame->list, item);
    unsigned variant = frame->variant | skin_variant(item->mesh) | patterns[item->pattern] |
                       blends[surface->blend] | (surface->is_physical ? SN_VARIANT_PHYSICAL : 0U);
    for (int kind = 0; kind < SN_LAYER_COUNT; kind++)
        variant |= surface->layers[kind].image ? (unsigned)SN_VARIANT_FIRST_LAYER << kind : 0;
    return variant;
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_queued(const void *left, const void *right)
{
    const queued *a = left, *b = right;
    if (a->rank != b->rank)
        return COMPARE(b->rank, a->rank);
    if (a->variant != b->variant)
        return COMPARE(a->variant, b->variant);
    if (a->material != b->material)
        return COMPARE(a->material, b->material);
    if (a->item->key.owner != b->item->key.owner)
        return COMPARE(a->item->key.owner, b->item->key.owner);
    if (a->item->key.part != b->item->key.part)
        return COMPARE(a->item->key.part, b->item->key.part);
    return COMPARE(a->item, b->item);
}

static void enqueue(sn_mesh_passes *passes, const sn_frame *frame, const sn_mesh_item *item, unsigned variant)
{
    queued *entry = SN_BUFFER_ADD(&passes->queue, queued, 1);
    if (entry)
        *entry = (queued){item, (uintptr_t)sn_surface_of(frame->list, item)->game, variant, 0};
}

static bool upload_instances(sn_mesh_passes *passes)
{
    const queued *queue = passes->queue.items;
    size_t count = passes->queue.count;
    passes->instances.count = 0;
    sn_instance *instances = SN_BUFFER_ADD(&passes->instances, sn_instance, count);
    if (!instances)
        return false;
    for (size_t i = 0; i < count; i++)
        instances[i] = queue[i].item->instance;
    gl.BindBuffer(GL_ARRAY_BUFFER, passes->instance_buffer);
    gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof *instances), instances, GL_STREAM_DRAW);
    return true;
}

// OpenGL 3.3 cannot start a draw at a given instance, so the attributes are moved instead.
static void point_at_instance(const sn_mesh_passes *passes, size_t first)
{
    gl.BindBuffer(GL_ARRAY_BUFFER, passes->instance_buffer);
    for (GLuint location = SN_ATTRIBUTE_INSTANCE; location < SN_ATTRIBUTE_SECOND_UV; location++) {
        size_t offset = first * sizeof(sn_instance) + sizeof(float[4]) * (location - SN_ATTRIBUTE_INSTANCE);
        gl.VertexAttribPointer(location, location + 1 < SN_ATTRIBUTE_SECOND_UV ? 4 : 2, GL_FLOAT, GL_FALSE,
                               sizeof(sn_instance), sn_gl_offset(offset));
    }
}

// A sheet blocks light from either side, whichever way it faces.
static bool is_one_sided(const sn_mesh_item *item, const sn_surface *surface, pass of)
{
    if (of.map_from_world)
        return item->closed || (of.from_a_light && item->is_loose && item->mesh->influences);
    return (item->closed || item->model) && !surface->double_sided;
}

static void draw_run(sn_mesh_passes *passes, const sn_frame *frame, pass of, size_t first, size_t count)
{
    const queued *entry = (const queued *)passes->queue.items + first;
    const sn_mesh_item *item = entry->item;
    const sn_surface *surface = sn_surface_of(frame->list, item);
    const sn_program *program =
        sn_use_surface(frame, of.map_from_world ? SN_SHADER_SHADOW : SN_SHADER_MESH, entry->variant, surface);
    if (!program || !sn_bind_mesh(frame->uploads, item->key, item->mesh))
        return;
    if (of.map_from_world)
        gl.UniformMatrix4fv(program->map_from_world, 1, GL_FALSE, of.map_from_world);
    point_at_instance(passes, first);
    if (sn_is_morphed(item))
        sn_point_at_morphed(passes->morphed_buffer, item);

    if (is_one_sided(item, surface, of))
        gl.Enable(GL_CULL_FACE);
    gl.DrawElementsInstanced(GL_TRIANGLES, 3 * item->mesh->triangle_count, GL_UNSIGNED_INT, NULL,
                             (GLsizei)count);
    gl.Disable(GL_CULL_FACE);
    frame->stats->draw_calls++;
}

static bool can_share_call(const sn_draw_list *list, const queued *a, const queued *b)
{
    return a->item->mesh == b->item->mesh && a->variant == b->variant &&
           sn_surface_of(list, a->item)->game == sn_surface_of(list, b->item)->game &&
           !sn_is_morphed(a->item) && !sn_is_morphed(b->item);
}

static void sort_queue(sn_mesh_passes *passes)
{
    passes->drawn = 0;
    if (passes->queue.count == 0)
        return;
    qsort(passes->queue.items, passes->queue.count, sizeof(queued), compare_queued);
    if (!upload_instances(passes))
        passes->queue.count = 0;
}

static void draw_queue(sn_mesh_passes *passes, const sn_frame *frame, pass of, double rank)
{
    const queued *queue = passes->queue.items;
    while (sn_next_mesh_rank(passes) >= rank) {
        size_t first = passes->drawn++;
        while (sn_next_mesh_rank(passes) >= rank &&
               can_share_call(frame->list, &queue[first], &queue[passes->drawn]))
            passes->drawn++;
        draw_run(passes, frame, of, first, passes->drawn - first);
    }
}

void sn_draw_casters(sn_mesh_passes *passes, const sn_frame *frame, const sn_mesh_item *const *casters,
                     size_t count, const float *map_from_world, bool from_a_light)
{
    passes->queue.count = 0;
    for (size_t i = 0; i < count; i++)
        enqueue(passes, frame, casters[i],
                shadow_variant(sn_surface_of(frame->list, casters[i]), casters[i]));
    sort_queue(passes);
    draw_queue(passes, frame, (pass){map_from_world, from_a_light}, 0);
}

static void queue_scene(sn_mesh_passes *passes, const sn_frame *frame, bool transparent)
{
    passes->queue.count = 0;
    const sn_mesh_item *items = frame->list->meshes.items;
    for (size_t i = 0; i < frame->list->meshes.count; i++) {
        const sn_mesh_item *item = &items[i];
        if (is_transparent(frame->list, item) != transparent ||
            (item->around_eye && frame->list->eye_is_inside))
            continue;
        if (!sn_frame_sees(frame, item->center, item->radius)) {
            frame->stats->culled++;
            continue;
        }
        frame->stats->instances++;
        enqueue(passes, frame, item, scene_variant(frame, item));
    }
}

void sn_draw_opaque_meshes(sn_mesh_passes *passes, const sn_frame *frame)
{
    queue_scene(passes, frame, false);
    sort_queue(passes);
    draw_queue(passes, frame, (pass){0}, 0);
}

void sn_queue_transparent_meshes(sn_mesh_passes *passes, const sn_frame *frame, sn_panes *panes)
{
    queue_scene(passes, frame, true);
    queued *queue = passes->queue.items;
    *panes = (sn_panes){&frame->list->view};
    for (size_t i = 0; i < passes->queue.count; i++)
        sn_panes_offer(panes, queue[i].item);
    sn_panes_arrange(panes);
    for (size_t i = 0; i < passes->queue.count; i++) {
        queue[i].rank = sn_panes_rank_mesh(panes, queue[i].item);
        queue[i].material = 0;
    }
    sort_queue(passes);
}

void sn_draw_transparent_meshes(sn_mesh_passes *passes, const sn_frame *frame, double rank)
{
    draw_queue(passes, frame, (pass){0}, rank);
}

double sn_next_mesh_rank(const sn_mesh_passes *passes)
{
    return passes->drawn < passes->queue.count ? ((const queued *)passes->queue.items)[passes->drawn].rank
                                               : -1;
}

void sn_mesh_passes_begin(sn_mesh_passes *passes, const sn_frame *frame)
{
    sn_table_upload(&passes->bones, SN_UNIT_BONES, frame->list->bones.items, 3 * frame->list->bones.count);
    sn_upload_morphed(passes->morphed_buffer, frame->list);
}

void sn_mesh_passes_init(sn_mesh_passes *passes)
{
    *passes = (sn_mesh_passes){0};
    gl.GenBuffers(1, &passes->instance_buffer);
    gl.GenBuffers(1, &passes->morphed_buffer);
}

void sn_mesh_passes_free(sn_mesh_passes *passes)
{
    gl.DeleteBuffers(1, &passes->instance_buffer);
    gl.DeleteBuffers(1, &passes->morphed_buffer);
    sn_table_free(&passes->bones);
    sn_buffer_free(&passes->queue);
    sn_buffer_free(&passes->instances);
}
