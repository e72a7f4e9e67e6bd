// A figure is a posed model at a place in the world. It is all that the parts of a character know of it: each
// part reads or moves the figure, and keeps the rest of its state to itself.
#pragma once

#include "character/common/identity.h"
#include <sinew/animation/pose.h>
#include <sinew/model/model.h>

#define SN_MAX_CHARACTER_SPEED 500.0f // m/s

typedef struct sn_figure {
    sn_identity identity;
    const sn_model *model;
    float scale;
    float mass;   // kg
    float height; // metres, once scaled

    sn_transform transform, previous;  // of the model's origin: now, and at the start of the tick
    sn_vec3 velocity;                  // m/s, world space
    sn_vec3 wanted_velocity;           // what root motion and the game asked for, before collision
    float pose_lag, previous_pose_lag; // metres of the pose's height that only smooth out stairs

    sn_pose pose;
    sn_pose previous_pose; // local transforms alone
    bool is_cut;           // this tick's pose does not follow on from the last
} sn_figure;

// The factor that scales a person's times and speeds to this figure. Under gravity both go with the square
// root of height (Froude scaling).
static inline float sn_tempo(const sn_figure *figure)
{
    return sqrtf(figure->height / 1.8f);
}

static inline sn_vec3 sn_model_to_world(const sn_figure *figure, sn_vec3 point)
{
    return sn_transform_point(figure->transform, sn_vec3_scale(point, figure->scale));
}

static inline sn_vec3 sn_world_to_model(const sn_figure *figure, sn_vec3 point)
{
    return sn_vec3_scale(sn_transform_unpoint(figure->transform, point), 1 / figure->scale);
}

sn_transform sn_world_joint(const sn_figure *figure, int joint);

// Turns it about the world's Y axis, by radians.
void sn_turn_figure(sn_figure *figure, float angle);

// Clamps a position to the world's bounds, with a margin for the character's own size.
sn_vec3 sn_inside_world(sn_vec3 position);

// Whether a figure can be put there.
bool sn_check_place(sn_vec3 position, sn_quat rotation, sn_error *error);
