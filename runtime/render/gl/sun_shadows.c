#include "render/gl/shadows.h"

#include <string.h>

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

// The same mapping as map_coordinates and stored_depth make in the shaders.
static void find_matrix(const sn_frame *frame, int cascade, float matrix[4][4])
{
    const float *scale = frame->uniforms.cascade_scales[cascade],
                *offset = frame->uniforms.cascade_offsets[cascade];
    const float scales[3] = {scale[0], scale[0], scale[1] * scale[3]};
    const float offsets[3] = {offset[0], offset[1], 1 - (1 - offset[2]) * scale[3]};
    memcpy(matrix, frame->uniforms.shadow_from_world, sizeof frame->uniforms.shadow_from_world);
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 3; column++)
            matrix[column][row] *= 2 * scales[row];
        matrix[3][row] = 2 * offsets[row] - 1;
    }
}

void sn_draw_sun_shadows(sn_shadow_maps *maps, sn_mesh_passes *passes, const sn_frame *frame)
{
    sn_shadow_maps_reserve(maps, SN_UNIT_SHADOWS, frame->shadow_size, frame->cascade_count);
    const sn_mesh_item *items = frame->list->meshes.items;
    for (int cascade = 0; frame->uniforms.sun_direction[3] > 0 && cascade < frame->cascade_count; cascade++) {
        for (size_t i = 0; i < frame->list->meshes.count; i++)
            if (sn_casts_shadow(frame->list, &items[i]) &&
                sn_frame_may_cast_shadow(frame, cascade, items[i].center, items[i].radius) &&
                !is_floor(frame, cascade, &items[i]))
                sn_shadow_maps_add_caster(maps, &items[i]);
        float matrix[4][4];
        find_matrix(frame, cascade, matrix);
        sn_shadow_maps_draw(maps, passes, frame, cascade, &matrix[0][0], SN_FROM_SUN);
    }
}
