// The hips have inertia, so they set off for a lower tread while the foot is still swinging to it. Distances
// are shares of a leg's length.
#include "character/pose/pelvis.h"
#include "character/common/upright.h"

static const float MAX_SINK = 0.5f;
static const float MAX_KNEEL = 0.5f; // a knee that meets the ground raises the hips by no more
static const float SINK_SPEED = 1.6f, RISE_SPEED = 1; // a second, from the body's path
static const float FALL_SPEED = 2.3f;                 // likewise, together with that path's own descent
static const float SWING_TRAVEL = 0.5f;               // of the body, as a share of a swinging foot's

// For a person.
static const float HIPS_TIME = 0.07f; // seconds
static const float ACCELERATION = 14; // heights per second squared

// How far the hip must come down for the leg to reach without locking straight; never positive.
static float sink_to_reach(const sn_planting *work, const sn_foot *foot, sn_vec3 target, float lag)
{
    const sn_figure *figure = work->figure;
    const sn_pose *pose = &figure->pose;
    sn_vec3 hip = sn_pose_position(pose, foot->leg.joints.thigh),
            knee = sn_pose_position(pose, foot->leg.joints.shin);
    sn_vec3 ankle = sn_pose_position(pose, foot->leg.joints.foot);
    float full = sn_vec3_distance(hip, knee) + sn_vec3_distance(knee, ankle);
    float reach = figure->scale * sn_maxf(0.99f * full, sn_vec3_distance(hip, ankle));
    sn_vec3 span = sn_vec3_sub(sn_raised(sn_model_to_world(figure, hip), lag), target);
    float height = sqrtf(sn_maxf(reach * reach - sn_vec3_length_squared(sn_flat(span)), 0));
    return sn_minf(height - span.y, 0);
}

// How much more a swinging foot's hip must sink to land on its foothold than on the clip's floor.
static float sink_to_land(const sn_planting *work, const sn_foot *foot, float lag)
{
    const sn_foothold *hold = &foot->foothold;
    sn_vec3 travel =
        sn_vec3_scale(sn_raised(work->heading, work->feet->gradient), SWING_TRAVEL * hold->swing);
    float ankle = foot->leg.ankle_height * work->figure->scale;
    sn_vec3 chosen = sn_raised(sn_vec3_sub(hold->point, travel), ankle),
            posed = sn_vec3_sub(hold->landing, travel);
    posed.y = sn_floor_under(work, posed) + lag + ankle;
    return sink_to_reach(work, foot, chosen, lag) - sink_to_reach(work, foot, posed, lag);
}

// The hips close on `wanted` no faster than they could stop from.
static float speed_towards(const sn_planting *work, float wanted)
{
    const sn_feet *feet = work->feet;
    float acceleration = ACCELERATION * work->figure->height, length = sn_stair_length(work, &feet->items[0]);
    float gap = fabsf(wanted - feet->hips);
    float speed = sn_minf(gap * (1 - sn_decay(work->dt, HIPS_TIME)) / work->dt, sqrtf(acceleration * gap));
    speed = sn_clampf(copysignf(speed, wanted - feet->hips), -SINK_SPEED * length, RISE_SPEED * length);
    return sn_approach(feet->hips_speed, speed, acceleration * work->dt);
}

void sn_lower_hips(const sn_planting *work, float lag)
{
    const sn_figure *figure = work->figure;
    sn_feet *feet = work->feet;
    if (!work->on_ground) {
        feet->hips_speed = 0;
        return;
    }
    float wanted = INFINITY, needed = INFINITY, length = sn_leg_length(work, &feet->items[0]);
    for (const sn_foot *foot = feet->items; foot < feet->items + feet->count; foot++) {
        float sink = sink_to_reach(work, foot, foot->target, lag);
        wanted = sn_minf(wanted, sink);
        if (work->is_still)
            wanted = sn_minf(wanted, foot->height - sn_floor_under(work, foot->target) - lag);
        if (foot->locked)
            needed = sn_minf(needed, sink);
        else if (foot->foothold.is_chosen)
            wanted = sn_minf(wanted, sink_to_land(work, foot, lag));
    }
    float lowest =
        -MAX_SINK * length - sn_maxf(lag, 0); // a body that lags above its capsule may give that up too
    wanted = sn_maxf(wanted, lowest);
    float path = figure->transform.position.y + lag - work->carried.y;
    float propped = sn_maxf(sn_minf(feet->trunk_floor - path, wanted + SN_MAX_PROP * figure->height),
                            sn_minf(feet->knee_floor - path, wanted + MAX_KNEEL * length));
    wanted = sn_maxf(wanted, propped);
    if (!feet->is_placed) {
        feet->hips = wanted;
        return;
    }
    float descent = (feet->base - feet->hips - path) / work->dt, pace = sn_stair_length(work, feet->items);
    float fastest = sn_clampf(FALL_SPEED * pace - descent, 0, SINK_SPEED * pace);
    feet->hips_speed = sn_maxf(speed_towards(work, wanted), -fastest);
    // A foot that is locked must not be pulled off the ground.
    float reaching = (sn_maxf(needed, sn_maxf(propped, lowest)) - feet->hips) / work->dt;
    if (reaching < feet->hips_speed) {
        feet->hips += sn_maxf(reaching, -fastest) * work->dt;
        feet->hips_speed = sn_minf(feet->hips_speed, 0);
    } else {
        feet->hips += feet->hips_speed * work->dt;
    }
}
