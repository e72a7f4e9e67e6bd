// A point of view, and the mapping between its picture and the world. Deterministic.
#pragma once

#include <sinew/core/math.h>

#include <stdbool.h>

typedef struct sn_view {
    sn_vec3 position, target; // world space
    float fov;                // vertical, radians
    float roll;               // radians that its top leans to the right of Y
    float orthographic;       // the height that it takes in, in metres; 0 for perspective
} sn_view;

typedef struct sn_view_axes {
    sn_vec3 right, up, forward;
} sn_view_axes;

// From a little above, looking along -Z at the origin, so that X runs to the right.
sn_view sn_default_view(void);

// Orthonormal for any view: one that looks straight down or at its own position has -Z ahead.
sn_view_axes sn_view_get_axes(const sn_view *view);

// Sets the roll that brings its top nearest to a direction.
void sn_view_set_up(sn_view *view, sn_vec3 up);

// Where the line of sight to a point begins: at the view's position, unless it is orthographic.
sn_vec3 sn_view_eye_for(const sn_view *view, sn_vec3 point);

// The start and the unit direction of the ray through (x, y), counted from the top left of a picture.
sn_vec3 sn_view_ray_origin(const sn_view *view, float width, float height, float x, float y);
sn_vec3 sn_view_ray(const sn_view *view, float width, float height, float x, float y);

// The reverse. Returns false for a point that is not in front of the view.
bool sn_view_to_screen(const sn_view *view, float width, float height, sn_vec3 point, float *x, float *y);

// A stick's direction (x right, y forward) as seen from the view, on the horizontal plane. Keeps its length.
sn_vec3 sn_view_on_ground(const sn_view *view, float x, float y);

// The unit direction for a yaw (0 is +Z, as for characters) and a pitch (positive is up).
sn_vec3 sn_look_direction(float yaw, float pitch);
void sn_look_angles(sn_vec3 direction, float *yaw, float *pitch);

// Just short of straight up or down, where a view would have no right or left.
#define SN_MAX_PITCH 1.55f

// Moves the view without turning it: x to its right, y straight up and z ahead, by at most `distance`.
void sn_view_fly(sn_view *view, sn_vec3 direction, float distance);
