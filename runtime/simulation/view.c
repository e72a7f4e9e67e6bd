#include "simulation/view.h"

#define STEEP 0.7f // the sine of about 45 degrees

sn_view sn_default_view(void)
{
    return (sn_view){.position = {0, 5, 12}, .target = {0, 1, 0}, .fov = 55 * SN_PI / 180};
}

sn_view_axes sn_view_get_axes(const sn_view *view)
{
    sn_vec3 forward = sn_vec3_normalize_or(sn_vec3_sub(view->target, view->position), sn_v3(0, 0, -1));
    sn_vec3 right = sn_vec3_normalize_or(sn_vec3_cross(forward, SN_VEC3_Y), SN_VEC3_X);
    sn_vec3 up = sn_vec3_cross(right, forward);
    if (view->roll == 0)
        return (sn_view_axes){right, up, forward};
    float cosine = sn_cosf(view->roll), sine = sn_sinf(view->roll);
    return (sn_view_axes){sn_vec3_add_scaled(sn_vec3_scale(right, cosine), up, -sine),
                          sn_vec3_add_scaled(sn_vec3_scale(up, cosine), right, sine), forward};
}

void sn_view_set_up(sn_view *view, sn_vec3 up)
{
    view->roll = 0;
    sn_view_axes level = sn_view_get_axes(view);
    view->roll = sn_atan2f(sn_vec3_dot(up, level.right), sn_vec3_dot(up, level.up));
}

sn_vec3 sn_view_eye_for(const sn_view *view, sn_vec3 point)
{
    if (view->orthographic == 0)
        return view->position;
    sn_vec3 forward = sn_vec3_normalize(sn_vec3_sub(view->target, view->position));
    return sn_vec3_add_scaled(point, forward, -sn_vec3_dot(sn_vec3_sub(point, view->position), forward));
}

// The distance, in the picture's units, from the eye to a picture of this height.
static float focal_length(const sn_view *view, float height)
{
    return height / 2 / sn_tanf(view->fov / 2);
}

sn_vec3 sn_view_ray_origin(const sn_view *view, float width, float height, float x, float y)
{
    if (view->orthographic == 0)
        return view->position;
    sn_view_axes axes = sn_view_get_axes(view);
    float scale = view->orthographic / height;
    sn_vec3 origin = sn_vec3_add_scaled(view->position, axes.right, (x - width / 2) * scale);
    return sn_vec3_add_scaled(origin, axes.up, (height / 2 - y) * scale);
}

sn_vec3 sn_view_ray(const sn_view *view, float width, float height, float x, float y)
{
    sn_view_axes axes = sn_view_get_axes(view);
    if (view->orthographic > 0)
        return axes.forward;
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
    float scale = view->orthographic > 0 ? height / view->orthographic : focal_length(view, height) / depth;
    *x = width / 2 + sn_vec3_dot(offset, axes.right) * scale;
    *y = height / 2 - sn_vec3_dot(offset, axes.up) * scale;
    return true;
}

sn_vec3 sn_view_on_ground(const sn_view *view, float x, float y)
{
    // From above, a roll turns the ground in the picture. From the side it only tilts it.
    sn_view level = {view->position, view->target};
    sn_view_axes axes = sn_view_get_axes(view);
    sn_vec3 right = sn_view_get_axes(&level).right;
    if (view->roll != 0 && fabsf(axes.forward.y) > STEEP)
        right = sn_vec3_normalize(sn_v3(axes.right.x, 0, axes.right.z));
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
