// The animation walks on a flat floor through the character's origin. Each foot is moved from that floor to
// the real ground, and the body sinks until every leg reaches. Distances are shares of a leg's length.
#include "character/feet.h"

#include "character/foot.h"
#include "character/recovery.h"

static const float MAX_SINK = 0.5f;
static const float SINK_SPEED = 1.6f; // leg lengths a second
static const float MIN_RATE = 0.3f, MAX_RATE = 3;
static const float MIN_STRIDE = 0.6f; // of the clip's, on the steepest ground

// Seconds, for a person.
static const float HIPS_TIME = 0.09f, LEAN_TIME = 0.12f, FADE_TIME = 0.1f, GRADIENT_TIME = 0.2f;

void sn_reset_feet(sn_character *character)
{
    sn_feet *feet = character->feet;
    if (!feet)
        return;
    *feet = (sn_feet){.weight = 1,
                      .up = SN_VEC3_Y,
                      .forward = feet->forward,
                      .reach = feet->reach,
                      .stride_rate = 1,
                      .stride_scale = 1,
                      .count = feet->count};
    for (int i = 0; i < feet->count; i++) {
        sn_foot *foot = &feet->items[i];
        foot->is_placed = foot->locked = foot->is_spent = false;
        foot->ground = (sn_footing){0};
        foot->offset = SN_VEC3_ZERO;
        foot->twist = foot->step = foot->scuff = 0;
    }
}

float sn_feet_reach(const sn_character *character)
{
    return character->feet ? character->feet->reach * character->def.scale : 0;
}

static float stride_speed(const sn_character *character)
{
    return sn_vec3_length(character->motion.stride_velocity) * character->def.scale *
           character->feet->stride_scale;
}

// A character that is not asked to move plays its clips as they are, and root motion matches by itself.
void sn_match_stride(sn_character *character)
{
    float stride = stride_speed(character), least = 0.02f * character->height;
    bool is_driven = sn_vec3_equal(character->motion.root.travel, SN_VEC3_ZERO) &&
                     sn_vec3_length(character->wanted_velocity) > least;
    float rate = 1;
    character->feet->is_matching = character->def.feet.match_speed && is_driven && stride > least;
    if (character->feet->is_matching)
        rate = sn_clampf(sn_vec3_length(sn_flat(sn_velocity_over_ground(character))) / stride, MIN_RATE,
                         MAX_RATE);
    character->feet->stride_rate = rate;
    sn_animator_set_stride_rate(character->animator, rate);
}

// How far the hip must come down for the leg to reach without locking straight; never positive.
static float sink_to_reach(const sn_planting *work, const sn_foot *foot, float lag)
{
    const sn_character *character = work->character;
    const sn_pose *pose = &character->pose;
    sn_vec3 hip = sn_pose_position(pose, foot->leg.thigh), knee = sn_pose_position(pose, foot->leg.shin);
    sn_vec3 ankle = sn_pose_position(pose, foot->leg.foot);
    float full = sn_vec3_distance(hip, knee) + sn_vec3_distance(knee, ankle);
    float reach = character->def.scale * sn_maxf(0.99f * full, sn_vec3_distance(hip, ankle));
    sn_vec3 span = sn_vec3_sub(sn_raised(sn_model_to_world(character, hip), lag), foot->target);
    float height = sqrtf(sn_maxf(reach * reach - sn_vec3_length_squared(sn_flat(span)), 0));
    return sn_minf(height - span.y, 0);
}

// Returns how far above the character's origin the body's own floor is.
static float settle_hips(const sn_planting *work, float lag, bool is_first)
{
    const sn_character *character = work->character;
    sn_feet *feet = character->feet;
    float wanted = INFINITY, needed = 0, length = sn_leg_length(work, &feet->items[0]);
    for (int i = 0; i < feet->count; i++) {
        const sn_foot *foot = &feet->items[i];
        sn_vec3 from_origin = sn_vec3_sub(foot->target, character->transform.position);
        float floor = character->transform.position.y + lag + sn_rise_along(feet->up, from_origin);
        float sink = sink_to_reach(work, foot, lag);
        wanted = sn_minf(wanted, sn_minf(work->is_still ? foot->height - floor : 0, sink));
        if (foot->locked)
            needed = sn_minf(needed, sink);
    }
    if (work->on_ground) {
        wanted = sn_lerpf(wanted, feet->hips, is_first ? 0 : sn_decay(work->dt, HIPS_TIME));
        float lowest = is_first ? -INFINITY : feet->hips - SINK_SPEED * length * work->dt;
        feet->hips = sn_maxf(sn_minf(wanted, needed), sn_maxf(lowest, -MAX_SINK * length));
    }
    return lag + feet->hips;
}

static void lean_with_ground(const sn_planting *work, float weight)
{
    sn_character *character = work->character;
    sn_feet *feet = character->feet;
    // The plane through the feet, which on stairs is not that of any tread.
    sn_vec3 middle = SN_VEC3_ZERO;
    for (int i = 0; i < feet->count; i++)
        middle = sn_vec3_add_scaled(middle, feet->items[i].ground.point, 1 / (float)feet->count);
    float spread = 1e-9f, rise = 0;
    for (int i = 0; i < feet->count; i++) {
        sn_vec3 offset = sn_vec3_sub(feet->items[i].ground.point, middle);
        float along = sn_vec3_dot(offset, work->forward);
        spread += along * along;
        rise += along * offset.y;
    }
    sn_vec3 up = sn_vec3_add_scaled(SN_VEC3_Y, work->forward, -sn_clampf(rise / spread, -1, 1));
    feet->up =
        sn_vec3_normalize(sn_vec3_lerp(sn_vec3_normalize(up), feet->up, sn_decay(work->dt, LEAN_TIME)));
    sn_vec3 in_model = sn_quat_unrotate(character->transform.rotation, feet->up);
    sn_tilt_roots(&character->pose,
                  sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_between(SN_VEC3_Y, in_model), weight));
    sn_pose_update(&character->pose);
}

// On stairs and steep slopes people take shorter, quicker steps.
static void shorten_stride(const sn_planting *work)
{
    sn_feet *feet = work->character->feet;
    float climb = 0, speed = sn_vec3_length(work->velocity);
    if (feet->is_matching && work->on_ground && speed > 0)
        climb = sn_clampf(sn_velocity_over_ground(work->character).y / speed, -1, 1);
    feet->gradient = sn_lerpf(climb, feet->gradient, sn_decay(work->dt, GRADIENT_TIME));
    feet->stride_scale = sn_maxf(1 / (1 + 2 * feet->gradient * feet->gradient), MIN_STRIDE);
}

// Terrain has none, which saves most of the rays in an open landscape.
static bool may_have_steps(const sn_surroundings *around)
{
    for (int i = 0; i < around->count; i++)
        if (!around->neighbours[i].owner &&
            sn_shape_get_type(around->neighbours[i].shape) != SN_SHAPE_HEIGHTFIELD)
            return true;
    return false;
}

static sn_planting begin_planting(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    const sn_controller *controller = character->controller;
    sn_planting work = {
        .character = character,
        .around = around,
        .dt = cast->dt / sn_tempo(character),
        .on_ground = !controller || sn_footing_is_ground(&controller->footing),
        .may_meet_steps = may_have_steps(around),
        .carried = controller ? controller->carried : SN_VEC3_ZERO,
        .velocity = sn_flat(sn_velocity_over_ground(character)),
        .forward = sn_vec3_normalize(
            sn_flat(sn_quat_rotate(character->transform.rotation, character->feet->forward))),
    };
    work.heading = sn_vec3_normalize(work.velocity);
    work.model_heading = sn_quat_unrotate(character->transform.rotation, work.heading);
    work.turned = sn_tick_turn(character->previous.rotation, character->transform.rotation).y -
                  (controller ? controller->carried_turn : 0);
    float speed = sn_vec3_length(work.velocity), slow = 0.05f * character->height;
    float stride = stride_speed(character) * character->feet->stride_rate;
    work.is_still = speed < slow && stride < slow;
    work.is_treading = stride > 2 * speed + 4 * slow; // walking on the spot
    work.is_walking = speed > slow && stride > 0.5f * speed && !work.is_treading;
    work.travel = speed * cast->dt;
    return work;
}

void sn_plant_feet(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    sn_feet *feet = character->feet;
    sn_planting work = begin_planting(cast, character, around);
    bool is_first = !feet->items[0].is_placed;
    feet->weight = sn_approach(feet->weight, work.on_ground ? 1 : 0, work.dt / FADE_TIME);
    float weight = sn_smoothstep(feet->weight) * (character->recovery ? 1 - character->recovery->lying : 1);
    if (character->recovery && character->recovery->lying == 1) {
        sn_reset_feet(character);
        return;
    }
    shorten_stride(&work);
    for (int i = 0; i < feet->count; i++)
        sn_aim_foot(&work, &feet->items[i]);
    if (weight == 0)
        return;
    bool leans = feet->count > 2;
    if (leans)
        lean_with_ground(&work, weight);

    float lag = character->controller ? character->controller->step_lag : 0;
    float shift = weight * settle_hips(&work, lag, is_first) / character->def.scale;
    sn_vec3 model_shift = sn_quat_unrotate(character->transform.rotation, sn_v3(0, shift, 0));
    character->pose_lag = weight * lag;

    sn_quat rotation = character->transform.rotation;
    for (int i = 0; i < feet->count; i++) {
        const sn_foot *foot = &feet->items[i];
        sn_vec3 target = sn_world_to_model(character, foot->target);
        sn_quat turn = sn_quat_between(feet->up, foot->normal);
        if (foot->twist != 0)
            turn = sn_quat_mul(turn, sn_yaw_rotation(foot->twist));
        sn_vec3 axis = sn_quat_unrotate(rotation, sn_quat_vector(turn));
        turn = (sn_quat){axis.x, axis.y, axis.z, turn.w};
        if (weight < 1) {
            target = sn_vec3_lerp(sn_pose_position(&character->pose, foot->leg.foot), target, weight);
            turn = sn_quat_nlerp(SN_QUAT_IDENTITY, turn, weight);
        }
        sn_bend_leg(foot, &character->pose, sn_vec3_sub(target, model_shift), turn);
    }
    sn_shift_roots(&character->pose, model_shift);
    sn_pose_update(&character->pose);
}
