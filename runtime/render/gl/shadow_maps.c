#include "render/gl/shadows.h"

#include "core/hash.h"
#include "render/gl/surfaces.h"

#include <string.h>

void sn_shadow_maps_reserve(sn_shadow_maps *maps, int unit, int size, int layers)
{
    if (maps->size == size && maps->layers >= layers)
        return;
    if (!maps->texture) {
        gl.GenTextures(1, &maps->texture);
        gl.GenFramebuffers(1, &maps->framebuffer);
    }
    maps->size = size;
    maps->layers = layers;
    memset(maps->contents, 0, sizeof maps->contents);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl.BindTexture(GL_TEXTURE_2D_ARRAY, maps->texture);
    gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT24, size, size, layers, 0, GL_DEPTH_COMPONENT,
                  GL_UNSIGNED_INT, NULL);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    gl.ActiveTexture(GL_TEXTURE0);
}

void sn_shadow_maps_free(sn_shadow_maps *maps)
{
    gl.DeleteTextures(1, &maps->texture);
    gl.DeleteFramebuffers(1, &maps->framebuffer);
    sn_buffer_free(&maps->casters);
}

void sn_shadow_maps_add_caster(sn_shadow_maps *maps, const sn_mesh_item *item)
{
    const sn_mesh_item **added = SN_BUFFER_ADD(&maps->casters, const sn_mesh_item *, 1);
    if (added)
        *added = item;
}

static uint64_t hash_caster(uint64_t hash, const sn_frame *frame, const sn_mesh_item *item)
{
    const sn_surface *surface = sn_surface_of(frame->list, item);
    const sn_surface_layer *layer = &surface->layers[SN_LAYER_COLOR];
    struct {
        uint64_t mesh[2], pose, image, blend, frame;
        sn_affine transform;
        float uv_matrix[2][3], stretch, alpha, cutoff, sides;
    } shape = {{item->key.owner, item->key.part},
               item->pose_hash,
               (uintptr_t)layer->image,
               surface->blend,
               sn_shader_shapes_shadow(surface) ? frame->number : 0, // it may read anything
               item->instance.transform,
               .stretch = item->instance.stretch,
               .alpha = surface->color[3],
               .cutoff = surface->cutoff,
               .sides = item->is_loose};
    memcpy(shape.uv_matrix, layer->map.uv_matrix, sizeof shape.uv_matrix);
    return SN_HASH_VALUE(hash, shape);
}

void sn_shadow_maps_draw(sn_shadow_maps *maps, sn_mesh_passes *passes, const sn_frame *frame, int layer,
                         const float *map_from_world, sn_shadow_source source)
{
    const sn_mesh_item *const *casters = (const sn_mesh_item *const *)maps->casters.items;
    size_t count = maps->casters.count;
    maps->casters.count = 0;
    uint64_t contents = count > 0 ? sn_hash_bytes(0, map_from_world, sizeof(float[16])) : 1;
    for (size_t i = 0; i < count; i++)
        contents = hash_caster(contents, frame, casters[i]);
    if (contents == maps->contents[layer])
        return;
    maps->contents[layer] = contents;

    gl.BindFramebuffer(GL_FRAMEBUFFER, maps->framebuffer);
    gl.FramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, maps->texture, 0, layer);
    gl.DrawBuffers(1, &(GLenum){GL_NONE});
    gl.ReadBuffer(GL_NONE);
    gl.Viewport(0, 0, maps->size, maps->size);
    gl.Clear(GL_DEPTH_BUFFER_BIT);
    if (source != SN_FROM_SKY) // its texels are so large that a bias would carry light through a wall
        gl.Enable(GL_POLYGON_OFFSET_FILL);
    gl.PolygonOffset(1, 2);
    sn_draw_casters(passes, frame, casters, count, map_from_world, source == SN_FROM_LIGHT);
    gl.Disable(GL_POLYGON_OFFSET_FILL);
    frame->stats->shadow_maps++;
}
