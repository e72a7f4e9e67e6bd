#include "simulation/view.h"

sn_view sn_default_view(void)
{
    return (sn_view){.position = {0, 5, 12}, .target = {0, 1, 0}, .fov = 55 * SN_PI / 180};
}

sn_view_axes sn_view_get_axes(const sn_view *view)
{
    sn_vec3 forward = sn_vec3_normalize_or(sn_vec3_sub(view->target, view->position), sn_v3(0, 0, -1));
    sn_vec3 right = sn_vec3_normalize_or(sn_vec3_cross(forward, SN_VEC3_Y), SN_VEC3_X);
    return (sn_view_axes){right, sn_vec3_cross(right, forward), forward};
}

// The distance, in the picture's units, from the eye to a picture of this height.
static float focal_length(const sn_view *view, float height)
{
    return height / 2 / sn_tanf(view->fov / 2);
}

sn_vec3 sn_view_ray(const sn_view *view, float width, float height, float x, float y)
{
    sn_view_axes axes = sn_view_get_axes(view);
    sn_vec3 direction = sn_vec3_scale(axes.forward, focal_length(view, height));
    direction = sn_vec3_add_scaled(direction, axes.right, x - width / 2);
    direction = sn_vec3_add_scaled(direction, axes.up, height / 2 - y);
    return sn_vec3_normalize_or(direction, axes.forward);
}

bool sn_view_to_screen(const sn_view *view, float width, float height, sn_vec3 point, float *x, float *y)
{
    sn_view_axes axes = sn_view_get_axes(view);
    sn_vec3 offset = sn_vec3_sub(point, view->position);
    float depth = sn_vec3_dot(offset, axes.forward);
    if (!(depth > 1e-4f))
        return false;
    float scale = focal_length(view, height) / depth;
    *x = width / 2 + sn_vec3_dot(offset, axes.right) * scale;
    *y = height / 2 - sn_vec3_dot(offset, axes.up) * scale;
    return true;
}

sn_vec3 sn_view_on_ground(const sn_view *view, float x, float y)
{
    sn_vec3 right = sn_view_get_axes(view).right;
    return sn_vec3_add_scaled(sn_vec3_scale(right, x), sn_vec3_cross(SN_VEC3_Y, right), y);
}

sn_vec3 sn_look_direction(float yaw, float pitch)
{
    float level = sn_cosf(pitch);
    return sn_v3(sn_sinf(yaw) * level, sn_sinf(pitch), sn_cosf(yaw) * level);
}

void sn_look_angles(sn_vec3 direction, float *yaw, float *pitch)
{
    float level = sqrtf(direction.x * direction.x + direction.z * direction.z);
    *yaw = level > 0 ? sn_atan2f(direction.x, direction.z) : SN_PI;
    *pitch = sn_atan2f(direction.y, level);
}

void sn_view_fly(sn_view *view, sn_vec3 direction, float distance)
{
    sn_view_axes axes = sn_view_get_axes(view);
    sn_vec3 way = sn_vec3_add_scaled(sn_vec3_scale(axes.right, direction.x), axes.forward, direction.z);
    way.y += direction.y;
    way = sn_vec3_scale(sn_vec3_clamp_length(way, 1), distance);
    view->position = sn_vec3_add(view->position, way);
    view->target = sn_vec3_add(view->target, way);
}
