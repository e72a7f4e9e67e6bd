#include "render/gl/frame.h"

#include <cglm/cglm.h>

#include <string.h>

#define FAR_PLANE 20000.0f
#define ORTHOGRAPHIC_DEPTH 2000.0f // its precision is even: an eighth of a millimetre

// Shadows reach as far as the radii below when the view's target is within this many metres.
#define USUAL_FOCUS 12.0f

// Leaves 16 of a shadow map's 24 bits for the cascade itself.
#define MAX_DEPTH_STRETCH 256.0f

#define SKY_MAP_RADIUS 40.0f // metres, at the usual focus
#define SKY_MAP_DEPTH 16.0f  // radii

enum { COVER_CELLS = 4 * 32 }; // as in cover_vertex.glsl

static const float high_cascade_radii[SN_MAX_CASCADES] = {7, 22, 70};
static const float low_cascade_radius = 16;

static void store(float out[4], sn_vec3 v, float w)
{
    out[0] = v.x;
    out[1] = v.y;
    out[2] = v.z;
    out[3] = w;
}

static void store_light(float out[4], sn_color color, float strength)
{
    sn_color_to_linear(color, out);
    glm_vec3_scale(out, strength, out);
}

static void prepare_view(sn_frame *frame, float focus)
{
    const sn_view *view = &frame->list->view;
    sn_view_axes axes = sn_view_get_axes(view);
    float aspect = (float)frame->list->width / (float)frame->list->height;
    frame->near_plane = glm_clamp(focus * 0.02f, 0.005f, 2);

    mat4 projection, from_world, both;
    vec4 planes[6];
    sn_vec3 box = {aspect * view->orthographic / 2, view->orthographic / 2, ORTHOGRAPHIC_DEPTH};
    store(frame->uniforms.view_box, box, view->orthographic > 0 ? 1 : 0);
    if (view->orthographic > 0)
        glm_ortho(-box.x, box.x, -box.y, box.y, frame->near_plane, frame->near_plane + box.z, projection);
    else
        glm_perspective(view->fov, aspect, frame->near_plane, FAR_PLANE, projection);
    glm_look((vec3){0, 0, 0}, (vec3){axes.forward.x, axes.forward.y, axes.forward.z},
             (vec3){axes.up.x, axes.up.y, axes.up.z}, from_world);
    glm_translate(from_world, (vec3){-view->position.x, -view->position.y, -view->position.z});
    glm_mat4_mul(projection, from_world, both);
    glm_frustum_planes(both, planes);
    memcpy(frame->uniforms.view_projection, both, sizeof both);
    memcpy(frame->frustum, planes, sizeof planes);

    float half_height = tanf(view->fov / 2), fog = frame->list->environment.fog_distance;
    store(frame->uniforms.eye, view->position, fog > 0 ? 1 / fog : 0);
    store(frame->uniforms.view_right, sn_vec3_scale(axes.right, half_height * aspect), half_height * aspect);
    store(frame->uniforms.view_up, sn_vec3_scale(axes.up, half_height), half_height);
    store(frame->uniforms.view_forward, axes.forward, frame->near_plane);
    frame->uniforms.resolution[0] = (float)frame->list->width;
    frame->uniforms.resolution[1] = (float)frame->list->height;
    frame->uniforms.time = (float)frame->list->time;
}

static void prepare_light(sn_frame *frame)
{
    const sn_environment *environment = &frame->list->environment;
    sn_frame_uniforms *uniforms = &frame->uniforms;
    store(uniforms->sun_direction, environment->sun_direction,
          environment->shadows && environment->sun_strength > 0 ? 1 : 0);
    store_light(uniforms->sun_color, environment->sun_color,
                SN_SUN_IRRADIANCE / SN_PI * environment->sun_strength);
    store_light(uniforms->sky_color, environment->sky_color, 1);
    store_light(uniforms->horizon_color, environment->horizon_color, 1);

    sn_color daylight = sn_color_mix(environment->sky_color, environment->horizon_color, 0.5f);
    store_light(uniforms->ambient_above, sn_color_mix(daylight, sn_rgb(0xffffff), 0.55f),
                0.56f * environment->ambient);
    store_light(uniforms->ambient_below, sn_color_mix(daylight, environment->sun_color, 0.8f),
                0.36f * environment->ambient);
    uniforms->ambient_strength = environment->ambient;
    uniforms->sky_rotation = environment->sky_rotation;
    uniforms->exposure = environment->exposure;
    uniforms->bloom_strength = environment->bloom;
    uniforms->local_shadow_size = SN_LOCAL_SHADOW_SIZE;
}

static void to_sun_axes(const sn_frame *frame, sn_vec3 point, vec3 out)
{
    for (int axis = 0; axis < 3; axis++) {
        const float(*m)[4] = frame->uniforms.shadow_from_world;
        out[axis] = m[0][axis] * point.x + m[1][axis] * point.y + m[2][axis] * point.z;
    }
}

// A cascade is a cube in the sun's axes, ahead of the eye. Its size does not depend on where the view looks,
// and it moves by whole texels, so shadows never swim.
static void place_cascade(sn_frame *frame, int cascade, float radius)
{
    const sn_view *view = &frame->list->view;
    sn_vec3 ahead = sn_vec3_scale(sn_view_get_axes(view).forward, radius * 0.75f);
    vec3 center;
    to_sun_axes(frame, sn_vec3_add(view->position, ahead), center);

    float texel = 2 * radius / (float)frame->shadow_size, depth_scale = 0.25f / radius;
    float *offset = frame->uniforms.cascade_offsets[cascade];
    offset[0] = 0.5f - roundf(center[0] / texel) / (float)frame->shadow_size;
    offset[1] = 0.5f - roundf(center[1] / texel) / (float)frame->shadow_size;
    offset[2] = 0.5f - center[2] * depth_scale;
    store(frame->uniforms.cascade_scales[cascade], (sn_vec3){0.5f / radius, depth_scale, texel}, 0);
}

// What is between a cascade and the sun still casts its shadow, so the map's range of depth is stretched to
// take it in. There is no depth clamp in OpenGL ES, and clamping vertices would tilt large triangles.
static void reach_for_casters(sn_frame *frame, int cascade)
{
    float *scale = frame->uniforms.cascade_scales[cascade], nearest = 0;
    const sn_mesh_item *items = frame->list->meshes.items;
    for (size_t i = 0; i < frame->list->meshes.count; i++) {
        vec3 at;
        to_sun_axes(frame, items[i].center, at);
        float depth = (at[2] - items[i].radius) * scale[1] + frame->uniforms.cascade_offsets[cascade][2];
        if (depth < nearest && sn_frame_may_cast_shadow(frame, cascade, items[i].center, items[i].radius))
            nearest = depth;
    }
    scale[3] = 1 / fminf(1 - nearest, MAX_DEPTH_STRETCH);
}

static void prepare_shadows(sn_frame *frame, float focus)
{
    // Depth grows away from the sun, and the axes are left-handed, as clip space is.
    sn_view from_sun = {.position = frame->list->environment.sun_direction};
    sn_view_axes axes = sn_view_get_axes(&from_sun);
    float(*m)[4] = frame->uniforms.shadow_from_world;
    store(m[0], (sn_vec3){axes.right.x, axes.up.x, axes.forward.x}, 0);
    store(m[1], (sn_vec3){axes.right.y, axes.up.y, axes.forward.y}, 0);
    store(m[2], (sn_vec3){axes.right.z, axes.up.z, axes.forward.z}, 0);
    store(m[3], (sn_vec3){0, 0, 0}, 1);

    // In steps, so that a camera that moves in and out seldom changes the size of a texel.
    float scale = exp2f(ceilf(log2f(fmaxf(focus / USUAL_FOCUS, 1))));
    frame->cascade_count = frame->high_quality ? SN_MAX_CASCADES : 1;
    frame->shadow_size = frame->high_quality ? 2048 : 1024;
    for (int i = 0; i < frame->cascade_count; i++) {
        place_cascade(frame, i, scale * (frame->high_quality ? high_cascade_radii[i] : low_cascade_radius));
        reach_for_casters(frame, i);
    }
}

// One map looks straight down, and the rest follow a Fibonacci spiral, so each has an equal part of the sky.
// They move in large steps, so that they seldom need drawing again, and by whole texels.
static void place_sky_maps(sn_frame *frame, float focus)
{
    const sn_view *view = &frame->list->view;
    float radius = SKY_MAP_RADIUS * exp2f(ceilf(log2f(fmaxf(focus / (2 * USUAL_FOCUS), 1)))),
          step = radius / 5;
    sn_vec3 center = sn_vec3_add_scaled(view->position, sn_view_get_axes(view).forward, radius / 2);
    center =
        sn_vec3_scale(sn_v3(roundf(center.x / step), roundf(center.y / step), roundf(center.z / step)), step);
    store(frame->uniforms.sky_region, center, radius);
    for (int i = 0; i < SN_SKY_DIRECTIONS; i++) {
        float turn = (float)i * SN_PI * (3 - sqrtf(5)), height = 1 - (float)i / (SN_SKY_DIRECTIONS + 0.5f);
        sn_view from_sky = {.position = i == 0 ? SN_VEC3_Y : sn_look_direction(turn, asinf(height))};
        sn_view_axes axes = sn_view_get_axes(&from_sky);
        const sn_vec3 rows[3] = {sn_vec3_scale(axes.right, 1 / radius), sn_vec3_scale(axes.up, 1 / radius),
                                 sn_vec3_scale(axes.forward, 1 / (SKY_MAP_DEPTH * radius))};
        float(*m)[4] = frame->uniforms.sky_from_world[i];
        for (int row = 0; row < 3; row++) {
            for (int column = 0; column < 3; column++)
                m[column][row] = sn_vec3_at(rows[row], column);
            m[3][row] =
                -roundf(sn_vec3_dot(rows[row], center) * SN_LOCAL_SHADOW_SIZE / 2) * 2 / SN_LOCAL_SHADOW_SIZE;
        }
        m[3][3] = 1;
    }
}

static unsigned shared_variant(const sn_frame *frame)
{
    const sn_environment *environment = &frame->list->environment;
    bool is_physical = sn_environment_is_physical(environment);
    bool has_lights = environment->has_had_lights || frame->list->lights.count > 0;
    return (frame->high_quality ? SN_VARIANT_HIGH_QUALITY : 0U) | (is_physical ? SN_VARIANT_PHYSICAL : 0U) |
           (has_lights ? SN_VARIANT_LIGHTS : 0U) |
           (is_physical && environment->sky_shadows && environment->ambient > 0 ? SN_VARIANT_SKY_SHADOWS
                                                                                : 0U) |
           (environment->sky_image ? SN_VARIANT_SKY_IMAGE : 0U) |
           (environment->bloom > 0 && gl.draws_floats ? SN_VARIANT_BLOOM : 0U) |
           (environment->tone_mapping == SN_TONE_SOFT
                ? 0U
                : (unsigned)SN_VARIANT_FIRST_TONE << (environment->tone_mapping - 1));
}

void sn_frame_prepare(sn_frame *frame)
{
    float focus = sn_vec3_distance(frame->list->view.position, frame->list->view.target);
    frame->variant = shared_variant(frame);
    prepare_view(frame, focus);
    prepare_light(frame);
    focus = fmaxf(focus, frame->list->view.orthographic);
    prepare_shadows(frame, fminf(focus, 100));
    place_sky_maps(frame, fminf(focus, 100));
}

void sn_frame_cover(const sn_frame *frame, sn_shader shader, unsigned variant)
{
    if (!sn_use_program(frame->programs, shader, variant))
        return;
    gl.DrawArrays(GL_TRIANGLES, 0, variant & SN_VARIANT_COARSE ? 6 * COVER_CELLS : 3);
    frame->stats->draw_calls++;
}

bool sn_frame_sees(const sn_frame *frame, sn_vec3 center, float radius)
{
    // The far plane, the last, is too distant for its equation to survive rounding.
    for (int i = 0; i < 5; i++) {
        const float *plane = frame->frustum[i];
        if (plane[0] * center.x + plane[1] * center.y + plane[2] * center.z + plane[3] < -radius)
            return false;
    }
    return true;
}

bool sn_frame_may_cast_shadow(const sn_frame *frame, int cascade, sn_vec3 center, float radius)
{
    const float *scale = frame->uniforms.cascade_scales[cascade];
    const float *offset = frame->uniforms.cascade_offsets[cascade];
    vec3 at;
    to_sun_axes(frame, center, at);
    float reach = 0.5f + radius * scale[0];
    return fabsf(at[0] * scale[0] + offset[0] - 0.5f) < reach &&
           fabsf(at[1] * scale[0] + offset[1] - 0.5f) < reach && (at[2] - radius) * scale[1] + offset[2] < 1;
}
