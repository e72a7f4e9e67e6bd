// The game's camera. It lives in the heap and moves once a tick, so it replays and rewinds.
#pragma once

#include "simulation/view.h"

#include <sinew/collision/shape.h>
#include <sinew/core/handle.h>
#include <sinew/core/heap.h>

struct sn_simulation;

#define SN_MIN_CAMERA_DISTANCE 0.01f
#define SN_MAX_CAMERA_DISTANCE 1.0e4f

typedef enum sn_camera_mode {
    SN_CAMERA_FIXED,        // stays where it is put
    SN_CAMERA_FOLLOW,       // behind its subject
    SN_CAMERA_ORBIT,        // around a subject or a point
    SN_CAMERA_FIRST_PERSON, // at its subject's eyes
    SN_CAMERA_FLY,          // free flight
} sn_camera_mode;

// What a camera looks at: a character, else a body, else the point.
typedef struct sn_camera_subject {
    sn_handle character, body;
    sn_vec3 point;
} sn_camera_subject;

typedef struct sn_camera_rig {
    sn_camera_mode mode;
    sn_camera_subject subject;
    float distance;    // from the pivot, in metres
    float height;      // of the pivot above the subject's position
    float side;        // of the pivot to the right, for a view over the shoulder
    float yaw, pitch;  // of the direction it looks in; see sn_look_direction
    float smoothing;   // seconds in which the pivot makes up most of its lag
    float sensitivity; // radians per unit of mouse travel
    float speed;       // of flight, in metres per second
    bool avoid_walls;
    bool controls; // the mouse, the right stick and (in flight) the keys steer it
} sn_camera_rig;

typedef struct sn_camera {
    sn_view view, previous; // after this tick and the one before
    sn_camera_rig rig;
    sn_vec3 pivot;   // smoothed
    float reach;     // the share of its distance that walls allow, eased outwards
    float crouch;    // the share of its height that the subject has ducked by, eased
    bool cut;        // nothing is interpolated until the next tick
    sn_shape *probe; // swept to find walls
} sn_camera;

sn_camera *sn_camera_create(sn_heap *heap);
sn_camera *sn_simulation_camera(const struct sn_simulation *simulation);

// Call it before anything in a tick may move the camera.
void sn_camera_begin_tick(sn_camera *camera);

// Call it after the tick's events: steers by the simulation's input, and follows.
void sn_camera_step(sn_camera *camera, const struct sn_simulation *simulation, float dt);

// Sensible settings for a mode and a subject, such as a pivot at the height of a character's chest.
sn_camera_rig sn_default_camera_rig(const sn_camera *camera, const struct sn_simulation *simulation,
                                    sn_camera_mode mode, sn_camera_subject subject);

// Takes effect at once. A new mode or subject is a cut.
void sn_camera_set_rig(sn_camera *camera, const struct sn_simulation *simulation, const sn_camera_rig *rig);

// A camera on a rig turns to look from the position, or at the target, and goes on following.
void sn_camera_set_position(sn_camera *camera, const struct sn_simulation *simulation, sn_vec3 position);
void sn_camera_set_target(sn_camera *camera, const struct sn_simulation *simulation, sn_vec3 target);

// Turns it in any mode. The pitch stops just short of straight up and down.
void sn_camera_set_angles(sn_camera *camera, const struct sn_simulation *simulation, float yaw, float pitch);

// Whether the eye is in a character that it follows, or so near that the character would fill the view.
bool sn_camera_is_inside(const sn_camera *camera, const struct sn_simulation *simulation,
                         sn_handle character);

// The view `alpha` of the way from the previous tick to the latest.
sn_view sn_camera_view(const sn_camera *camera, float alpha);
