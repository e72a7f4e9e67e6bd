#include "render/gl/meshes.h"

#include "render/gl/morphs.h"

#include <stdlib.h>

// A mesh that is more see-through than this casts no shadow.
#define LEAST_SHADOW_ALPHA 0.6f

typedef struct queued {
    const sn_mesh_item *item;
    unsigned variant;
    float distance; // from the eye, for transparent meshes alone
} queued;

static const sn_material shape_material = {.color = {1, 1, 1, 1}, .roughness = 0.55f, .image = -1};

static const sn_material *material_of(const sn_mesh_item *item)
{
    return item->model ? &item->model->materials[item->mesh->material] : &shape_material;
}

static float alpha_of(const sn_mesh_item *item)
{
    const sn_material *material = material_of(item);
    if (material->alpha_mode == SN_ALPHA_MASK && material->color[3] < material->alpha_cutoff)
        return 0;
    return item->instance.color[3] * (material->alpha_mode == SN_ALPHA_BLEND ? material->color[3] : 1);
}

static bool is_transparent(const sn_mesh_item *item)
{
    return item->instance.color[3] < 1 || material_of(item)->alpha_mode == SN_ALPHA_BLEND;
}

static unsigned skin_variant(const sn_mesh *mesh)
{
    return (mesh->influences ? SN_VARIANT_SKINNED : 0U) |
           (mesh->influence_count > 4 ? SN_VARIANT_EIGHT_BONES : 0U);
}

static unsigned shadow_variant(const sn_mesh_item *item)
{
    const sn_material *material = material_of(item);
    bool has_holes = material->image >= 0 && material->alpha_mode != SN_ALPHA_OPAQUE;
    return skin_variant(item->mesh) | (has_holes ? SN_VARIANT_TEXTURED : 0U);
}

static unsigned scene_variant(const sn_frame *frame, const sn_mesh_item *item)
{
    static const unsigned patterns[] = {[SN_PATTERN_BOX] = SN_VARIANT_BOX,
                                        [SN_PATTERN_ROLLING] = SN_VARIANT_ROLLING,
                                        [SN_PATTERN_GRID] = SN_VARIANT_GRID};
    const sn_material *material = material_of(item);
    return skin_variant(item->mesh) | patterns[item->pattern] |
           (material->image >= 0 ? SN_VARIANT_TEXTURED : 0U) |
           (material->alpha_mode == SN_ALPHA_MASK ? SN_VARIANT_CUT_OUT : 0U) |
           (frame->high_quality ? SN_VARIANT_HIGH_QUALITY : 0U);
}

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static int compare_queued(const void *left, const void *right)
{
    const queued *a = left, *b = right;
    if (a->distance != b->distance)
        return COMPARE(b->distance, a->distance);
    if (a->variant != b->variant)
        return COMPARE(a->variant, b->variant);
    if (a->item->key.owner != b->item->key.owner)
        return COMPARE(a->item->key.owner, b->item->key.owner);
    if (a->item->key.part != b->item->key.part)
        return COMPARE(a->item->key.part, b->item->key.part);
    return COMPARE(a->item, b->item);
}

static void enqueue(sn_mesh_passes *passes, const sn_mesh_item *item, unsigned variant, float distance)
{
    queued *entry = SN_BUFFER_ADD(&passes->queue, queued, 1);
    if (entry)
        *entry = (queued){item, variant, distance};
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
    for (GLuint location = SN_ATTRIBUTE_INSTANCE; location < SN_ATTRIBUTE_COUNT; location++) {
        size_t offset = first * sizeof(sn_instance) + sizeof(float[4]) * (location - SN_ATTRIBUTE_INSTANCE);
        gl.VertexAttribPointer(location, location + 1 < SN_ATTRIBUTE_COUNT ? 4 : 2, GL_FLOAT, GL_FALSE,
                               sizeof(sn_instance), sn_gl_offset(offset));
    }
}

static bool bind_material(const sn_frame *frame, const sn_program *program, const queued *entry)
{
    const sn_material *material = material_of(entry->item);
    float cutoff = material->alpha_mode == SN_ALPHA_MASK ? material->alpha_cutoff : LEAST_SHADOW_ALPHA;
    gl.Uniform4fv(program->base_color, 1, material->color);
    gl.Uniform4f(program->surface, material->roughness, material->metallic, cutoff,
                 material->alpha_mode == SN_ALPHA_BLEND ? 1 : 0);
    gl.Uniform4f(program->emissive, material->emissive[0], material->emissive[1], material->emissive[2],
                 material->unlit ? 1 : 0);
    return !(entry->variant & SN_VARIANT_TEXTURED) ||
           sn_bind_image(frame->uploads, &entry->item->model->images[material->image], SN_IMAGE_LIT,
                         material->wrap, material->nearest);
}

// `cascade` is -1 for the scene itself.
static void draw_run(sn_mesh_passes *passes, const sn_frame *frame, int cascade, size_t first, size_t count)
{
    const queued *entry = (const queued *)passes->queue.items + first;
    const sn_mesh_item *item = entry->item;
    const sn_program *program =
        sn_use_program(frame->programs, cascade < 0 ? SN_SHADER_MESH : SN_SHADER_SHADOW, entry->variant);
    if (!program || !bind_material(frame, program, entry) ||
        !sn_bind_mesh(frame->uploads, item->key, item->mesh))
        return;
    gl.Uniform1i(program->cascade, cascade);
    point_at_instance(passes, first);
    if (sn_is_morphed(item))
        sn_point_at_morphed(passes->morphed_buffer, item);

    // A sheet blocks the sun from either side, whichever way it faces.
    bool one_sided = item->closed || (cascade < 0 && item->model && !material_of(item)->double_sided);
    if (one_sided)
        gl.Enable(GL_CULL_FACE);
    gl.DrawElementsInstanced(GL_TRIANGLES, 3 * item->mesh->triangle_count, GL_UNSIGNED_INT, NULL,
                             (GLsizei)count);
    gl.Disable(GL_CULL_FACE);
    frame->stats->draw_calls++;
}

static bool can_share_call(const queued *a, const queued *b)
{
    return a->item->mesh == b->item->mesh && a->variant == b->variant && !sn_is_morphed(a->item) &&
           !sn_is_morphed(b->item);
}

static void draw_queue(sn_mesh_passes *passes, const sn_frame *frame, int cascade)
{
    queued *queue = passes->queue.items;
    size_t count = passes->queue.count;
    if (count == 0)
        return;
    qsort(queue, count, sizeof *queue, compare_queued);
    if (upload_instances(passes)) {
        for (size_t first = 0, end = 0; first < count; first = end) {
            end = first + 1;
            while (end < count && can_share_call(&queue[first], &queue[end]))
                end++;
            draw_run(passes, frame, cascade, first, end - first);
        }
    }
    passes->queue.count = 0;
}

static void draw_scene_meshes(sn_mesh_passes *passes, const sn_frame *frame, bool transparent)
{
    const sn_mesh_item *items = frame->list->meshes.items;
    for (size_t i = 0; i < frame->list->meshes.count; i++) {
        const sn_mesh_item *item = &items[i];
        if (is_transparent(item) != transparent || (item->around_eye && frame->list->eye_is_inside))
            continue;
        if (!sn_frame_sees(frame, item->center, item->radius)) {
            frame->stats->culled++;
            continue;
        }
        frame->stats->instances++;
        enqueue(passes, item, scene_variant(frame, item),
                transparent ? sn_vec3_distance(item->center, frame->list->view.position) : 0);
    }
    draw_queue(passes, frame, -1);
}

void sn_draw_opaque_meshes(sn_mesh_passes *passes, const sn_frame *frame)
{
    draw_scene_meshes(passes, frame, false);
}

void sn_draw_transparent_meshes(sn_mesh_passes *passes, const sn_frame *frame)
{
    draw_scene_meshes(passes, frame, true);
}

static void size_shadow_maps(sn_mesh_passes *passes, int size, int layers)
{
    if (passes->shadow_size == size && passes->shadow_layers == layers)
        return;
    passes->shadow_size = size;
    passes->shadow_layers = layers;
    gl.ActiveTexture(GL_TEXTURE0 + SN_UNIT_SHADOWS);
    gl.BindTexture(GL_TEXTURE_2D_ARRAY, passes->shadow_maps);
    gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, size, size, layers, 0, GL_DEPTH_COMPONENT,
                  GL_UNSIGNED_INT, NULL);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0);
}

// A box that the eye and the sun are both above, and that reaches past the cascade on every side, shades
// nothing that can be seen. It would also be most of the cost of the map.
static bool is_floor(const sn_frame *frame, int cascade, const sn_mesh_item *item)
{
    float reach = 1 / frame->uniforms.cascade_scales[cascade][0];
    if (!item->is_box || item->radius < reach || item->instance.color[3] < 1)
        return false;
    sn_affine inverse = sn_affine_inverse(&item->instance.transform);
    sn_vec3 eye = sn_affine_point(&inverse, frame->list->view.position);
    sn_vec3 half_size = sn_affine_to_trs(&item->instance.transform).scale;
    return eye.y > 1 && sn_affine_direction(&inverse, frame->list->environment.sun_direction).y > 0 &&
           fabsf(eye.x) + reach / half_size.x < 1 && fabsf(eye.z) + reach / half_size.z < 1;
}

static void draw_cascade(sn_mesh_passes *passes, const sn_frame *frame, int cascade)
{
    gl.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, passes->shadow_maps, 0, cascade);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    const sn_mesh_item *items = frame->list->meshes.items;
    for (size_t i = 0; i < frame->list->meshes.count; i++)
        if (alpha_of(&items[i]) >= LEAST_SHADOW_ALPHA &&
            sn_frame_may_cast_shadow(frame, cascade, items[i].center, items[i].radius) &&
            !is_floor(frame, cascade, &items[i]))
            enqueue(passes, &items[i], shadow_variant(&items[i]), 0);
    draw_queue(passes, frame, cascade);
}

void sn_draw_shadow_maps(sn_mesh_passes *passes, const sn_frame *frame)
{
    sn_table_upload(&passes->bones, SN_UNIT_BONES, frame->list->bones.items, 3 * frame->list->bones.count);
    sn_upload_morphed(passes->morphed_buffer, frame->list);
    size_shadow_maps(passes, frame->shadow_size, frame->cascade_count);
    if (!frame->list->environment.shadows)
        return;

    gl.BindFramebuffer(GL_FRAMEBUFFER, passes->shadow_framebuffer);
    gl.DrawBuffers(1, &(GLenum){GL_NONE});
    gl.ReadBuffer(GL_NONE);
    gl.Viewport(0, 0, frame->shadow_size, frame->shadow_size);
    gl.Enable(GL_POLYGON_OFFSET_FILL);
    gl.PolygonOffset(1, 2);
    for (int cascade = 0; cascade < frame->cascade_count; cascade++)
        draw_cascade(passes, frame, cascade);
    gl.Disable(GL_POLYGON_OFFSET_FILL);
}

void sn_mesh_passes_init(sn_mesh_passes *passes)
{
    *passes = (sn_mesh_passes){0};
    gl.GenBuffers(1, &passes->instance_buffer);
    gl.GenBuffers(1, &passes->morphed_buffer);
    gl.GenTextures(1, &passes->shadow_maps);
    gl.GenFramebuffers(1, &passes->shadow_framebuffer);
}

void sn_mesh_passes_free(sn_mesh_passes *passes)
{
    gl.DeleteBuffers(1, &passes->instance_buffer);
    gl.DeleteBuffers(1, &passes->morphed_buffer);
    sn_table_free(&passes->bones);
    gl.DeleteTextures(1, &passes->shadow_maps);
    gl.DeleteFramebuffers(1, &passes->shadow_framebuffer);
    sn_buffer_free(&passes->queue);
    sn_buffer_free(&passes->instances);
}
