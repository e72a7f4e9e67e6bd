// The animation walks on a flat floor through the character's origin. Each foot is moved from that floor to
// the real ground, and the body sinks until every leg reaches. Distances are shares of a leg's length.
#include "character/feet.h"

#include "character/recovery.h"

static const float PROBE_UP = 0.65f, PROBE_DOWN = 0.65f;
static const float MAX_SINK = 0.5f;
static const float MIN_GROUND_Y = 0.5f; // of a normal that a foot will rest on
static const float MAX_STRAIN = 0.3f;   // a locked foot this far from the animation's takes a step
static const float TIDY_STRAIN = 0.07f; // and this far, once the character stands still
static const float MAX_TWIST = 0.75f, TIDY_TWIST = 0.3f; // radians, likewise
static const float STEP_LIFT = 0.08f;
static const float LOCK_CONTACT = 0.6f, RELEASE_CONTACT = 0.45f;
static const float MIN_RATE = 0.3f, MAX_RATE = 3;

// Seconds, for a person.
static const float STEP_TIME = 0.22f, LOOK_AHEAD = 0.1f;
static const float RISE_TIME = 0.04f, FALL_TIME = 0.07f, HIPS_TIME = 0.09f, LEAN_TIME = 0.12f,
                   FADE_TIME = 0.1f;

typedef struct planting {
    sn_character *character;
    const sn_surroundings *around;
    float dt; // scaled by the character's tempo
    bool on_ground;
    sn_vec3 carried;  // by the ground, this tick
    float turned;     // against the ground, this tick
    sn_vec3 velocity; // over the ground
    sn_vec3 forward;
    bool is_still, is_treading;
} planting;

void sn_reset_feet(sn_character *character)
{
    sn_feet *feet = character->feet;
    if (!feet)
        return;
    *feet = (sn_feet){
        .weight = 1, .up = SN_VEC3_Y, .forward = feet->forward, .stride_rate = 1, .count = feet->count};
    for (int i = 0; i < feet->count; i++) {
        sn_foot *foot = &feet->items[i];
        foot->is_placed = foot->locked = false;
        foot->ground = (sn_footing){0};
        foot->offset = SN_VEC3_ZERO;
        foot->twist = foot->step = 0;
    }
}

float sn_feet_reach(const sn_character *character)
{
    if (!character->feet)
        return 0;
    const sn_model *model = character->def.model;
    const sn_foot *foot = &character->feet->items[0];
    float body = model->humanoid.found ? 0 : 0.5f * sn_vec3_largest(sn_aabb_size(model->bounds));
    return (body + PROBE_DOWN * foot->length) * character->def.scale;
}

static float stride_speed(const sn_character *character)
{
    return sn_vec3_length(character->motion.stride_velocity) * character->def.scale;
}

// A character that is not asked to move plays its clips as they are, and root motion matches by itself.
void sn_match_stride(sn_character *character)
{
    float stride = stride_speed(character), least = 0.02f * character->height;
    bool is_driven = sn_vec3_equal(character->motion.root.travel, SN_VEC3_ZERO) &&
                     sn_vec3_length(character->wanted_velocity) > least;
    float rate = 1;
    if (character->def.feet.match_speed && is_driven && stride > least)
        rate = sn_clampf(sn_vec3_length(sn_flat(sn_velocity_over_ground(character))) / stride, MIN_RATE,
                         MAX_RATE);
    character->feet->stride_rate = rate;
    sn_animator_set_stride_rate(character->animator, rate);
}

static float leg_length(const planting *work, const sn_foot *foot)
{
    return foot->length * work->character->def.scale;
}

static bool probe(const planting *work, const sn_foot *foot, sn_vec3 point, sn_footing *ground)
{
    float length = leg_length(work, foot);
    sn_vec3 origin = sn_v3(point.x, work->character->transform.position.y + PROBE_UP * length, point.z);
    sn_surface hit;
    if (!sn_surroundings_raycast(work->around, SN_NEAR_ALL,
                                 sn_ray_down(origin, (PROBE_UP + PROBE_DOWN) * length), &hit) ||
        hit.normal.y < MIN_GROUND_Y)
        return false;
    *ground = (sn_footing){hit.on->body, hit.point, hit.normal};
    return true;
}

// Raises `ground` to a step at `point`, if that stands above the plane of `ground`.
static void include_step(const planting *work, const sn_foot *foot, sn_vec3 point, sn_footing *ground)
{
    sn_footing step;
    if (!probe(work, foot, point, &step))
        return;
    float height =
        step.point.y + sn_minf(sn_rise_along(step.normal, sn_vec3_sub(ground->point, step.point)),
                               -sn_rise_along(ground->normal, sn_vec3_sub(step.point, ground->point)));
    if (height > ground->point.y + 0.02f * leg_length(work, foot))
        *ground = (sn_footing){step.body, sn_v3(ground->point.x, height, ground->point.z), step.normal};
}

// Over a drop, a foot stays level with the character.
static sn_footing find_ground(const planting *work, const sn_foot *foot, sn_vec3 ankle)
{
    sn_footing ground = {.point = {ankle.x, work->character->transform.position.y, ankle.z},
                         .normal = SN_VEC3_Y};
    if (!work->on_ground)
        return ground;
    const sn_controller *controller = work->character->controller;
    if (!probe(work, foot, ankle, &ground) && controller)
        ground.body = controller->footing.body;
    float toe = foot->toe_reach * work->character->def.scale;
    include_step(work, foot, sn_vec3_add_scaled(ankle, work->forward, toe), &ground);
    return ground;
}

static float contact_of(const planting *work, const sn_foot *foot, float lift)
{
    if (foot->contact >= 0)
        return work->character->motion.contacts[foot->contact];
    return work->is_still ? 1 - sn_smoothstep(lift / (0.1f * leg_length(work, foot))) : 0;
}

static void release(sn_foot *foot, float lift)
{
    foot->locked = false;
    foot->step = 1;
    foot->step_lift = lift;
}

static bool is_any_stepping(const sn_feet *feet)
{
    for (int i = 0; i < feet->count; i++)
        if (feet->items[i].step > 0)
            return true;
    return false;
}

// Keeps a locked foot on its anchor, or lets it go.
static void hold(const planting *work, sn_foot *foot, sn_vec3 ankle, float contact)
{
    const sn_neighbour *under = sn_surroundings_find(work->around, foot->ground.body);
    if (!under || !work->on_ground) {
        release(foot, 0);
        return;
    }
    foot->ground.point = sn_transform_point(under->transform, foot->anchor);
    foot->ground.normal = sn_quat_rotate(under->transform.rotation, foot->anchor_normal);
    foot->offset = sn_flat(sn_vec3_sub(foot->ground.point, ankle));
    foot->twist = sn_wrap_angle(foot->twist - work->turned);
    float length = leg_length(work, foot);
    float strain = sn_vec3_length(foot->offset) / length, twist = fabsf(foot->twist);
    bool may_step = !is_any_stepping(work->character->feet);
    if (contact < RELEASE_CONTACT || foot->ground.normal.y < MIN_GROUND_Y ||
        fabsf(foot->ground.point.y - work->character->transform.position.y) > length)
        release(foot, 0);
    else if (strain > MAX_STRAIN || twist > MAX_TWIST ||
             (may_step && work->is_still && (strain > TIDY_STRAIN || twist > TIDY_TWIST)))
        release(foot, STEP_LIFT * length);
    foot->offset = sn_vec3_clamp_length(foot->offset, 1.5f * MAX_STRAIN * length);
}

// A freed foot goes back to the animation's, slowly at first, while it is still near the ground.
static void step_back(const planting *work, sn_foot *foot)
{
    if (foot->step == 0)
        return;
    float before = sn_smoothstep(foot->step);
    foot->step = sn_maxf(foot->step - work->dt / STEP_TIME, 0);
    float kept = before > 0 ? sn_smoothstep(foot->step) / before : 0;
    foot->offset = sn_vec3_scale(foot->offset, kept);
    foot->twist *= kept;
}

static void try_lock(const planting *work, sn_foot *foot, float contact)
{
    const sn_neighbour *under = sn_surroundings_find(work->around, foot->ground.body);
    bool is_lifted = foot->step > 0 && foot->step_lift > 0;
    if (!work->character->def.feet.lock || !under || contact < LOCK_CONTACT || is_lifted || work->is_treading)
        return;
    foot->locked = true;
    foot->step = 0;
    foot->anchor = sn_transform_unpoint(under->transform, foot->ground.point);
    foot->anchor_normal = sn_quat_unrotate(under->transform.rotation, foot->ground.normal);
}

// Follows a slope exactly and eases over a step. A swinging foot rises early for a step ahead, and its sole
// never goes below the ground.
static void follow_ground(const planting *work, sn_foot *foot, sn_footing last, float lift, float contact)
{
    sn_footing goal = foot->ground;
    if (!foot->locked && work->on_ground && !work->is_still && contact < RELEASE_CONTACT) {
        sn_vec3 ahead = sn_vec3_scale(work->velocity, 2 * LOOK_AHEAD * sn_tempo(work->character));
        ahead = sn_vec3_clamp_length(ahead, 0.3f * leg_length(work, foot));
        ahead = sn_vec3_add_scaled(ahead, work->forward, foot->toe_reach * work->character->def.scale);
        include_step(work, foot, sn_vec3_add(goal.point, ahead), &goal);
    }
    if (!foot->is_placed) {
        foot->height = goal.point.y;
        foot->normal = goal.normal;
        foot->is_placed = true;
        return;
    }
    sn_vec3 moved = sn_vec3_sub(sn_vec3_sub(foot->ground.point, last.point), work->carried);
    float expected = foot->height + work->carried.y + sn_rise_along(last.normal, moved);
    float gap = expected - goal.point.y;
    gap *= sn_decay(work->dt, gap < 0 || foot->locked ? RISE_TIME : FALL_TIME);
    foot->height = sn_maxf(goal.point.y + gap, foot->ground.point.y - sn_maxf(lift, 0));
    foot->normal =
        sn_vec3_normalize(sn_vec3_lerp(foot->ground.normal, foot->normal, sn_decay(work->dt, RISE_TIME)));
}

// Sets the foot's target, in the world.
static void aim_foot(const planting *work, sn_foot *foot)
{
    const sn_character *character = work->character;
    sn_vec3 ankle = sn_model_to_world(character, sn_pose_position(&character->pose, foot->leg.foot));
    float floor = character->transform.position.y, rest = foot->ankle_height * character->def.scale;
    float lift = ankle.y - floor - rest, contact = contact_of(work, foot, lift);
    sn_footing last = foot->ground;
    if (foot->locked)
        hold(work, foot, ankle, contact);
    if (!foot->locked) {
        step_back(work, foot);
        foot->ground = find_ground(work, foot, sn_vec3_add(ankle, foot->offset));
        try_lock(work, foot, contact);
    }
    if (work->on_ground) {
        follow_ground(work, foot, last, lift, contact);
    } else { // it keeps its place under the body while the planting fades out
        foot->height = foot->is_placed ? foot->height + floor - character->previous.position.y : floor;
        foot->normal = foot->is_placed ? foot->normal : SN_VEC3_Y;
        foot->is_placed = character->feet->weight > 0;
    }
    // A tilted foot's ankle stands further above the ground that is straight below it.
    float arc = 4 * foot->step * (1 - foot->step) * foot->step_lift;
    float rise = foot->height - floor + rest * (1 / foot->normal.y - 1) + arc;
    foot->target = sn_raised(sn_vec3_add(ankle, foot->offset), rise);
}

// How far the hip must come down for the leg to reach without locking straight; never positive.
static float sink_to_reach(const planting *work, const sn_foot *foot, float lag)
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
static float settle_hips(const planting *work, float lag, bool is_first)
{
    const sn_character *character = work->character;
    sn_feet *feet = character->feet;
    float wanted = INFINITY, needed = 0, length = leg_length(work, &feet->items[0]);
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
        feet->hips = sn_maxf(sn_minf(wanted, needed), -MAX_SINK * length);
    }
    return lag + feet->hips;
}

static void lean_with_ground(const planting *work, float weight)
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
    sn_tilt_pose(&character->pose,
                 sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_between(SN_VEC3_Y, in_model), weight));
}

static planting begin_planting(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    const sn_controller *controller = character->controller;
    planting work = {
        .character = character,
        .around = around,
        .dt = cast->dt / sn_tempo(character),
        .on_ground = !controller || sn_footing_is_ground(&controller->footing),
        .carried = controller ? controller->carried : SN_VEC3_ZERO,
        .velocity = sn_flat(sn_velocity_over_ground(character)),
        .forward = sn_vec3_normalize(
            sn_flat(sn_quat_rotate(character->transform.rotation, character->feet->forward))),
    };
    sn_vec3 was = sn_quat_rotate(character->previous.rotation, SN_VEC3_Z);
    sn_vec3 is = sn_quat_rotate(character->transform.rotation, SN_VEC3_Z);
    if (!sn_vec3_equal(was, is))
        work.turned = sn_atan2f(sn_vec3_cross(was, is).y, sn_vec3_dot(sn_flat(was), is));
    work.turned -= controller ? controller->carried_turn : 0;
    float speed = sn_vec3_length(work.velocity), slow = 0.05f * character->height;
    float stride = stride_speed(character) * character->feet->stride_rate;
    work.is_still = speed < slow && stride < slow;
    work.is_treading = stride > 2 * speed + 4 * slow; // walking on the spot
    return work;
}

void sn_plant_feet(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    sn_feet *feet = character->feet;
    planting work = begin_planting(cast, character, around);
    bool is_first = !feet->items[0].is_placed;
    feet->weight = sn_approach(feet->weight, work.on_ground ? 1 : 0, work.dt / FADE_TIME);
    float weight = sn_smoothstep(feet->weight) * (character->recovery ? 1 - character->recovery->lying : 1);
    if (character->recovery && character->recovery->lying == 1) {
        sn_reset_feet(character);
        return;
    }
    for (int i = 0; i < feet->count; i++)
        aim_foot(&work, &feet->items[i]);
    if (weight == 0)
        return;
    bool leans = feet->count > 2;
    if (leans)
        lean_with_ground(&work, weight);

    float lag = character->controller ? character->controller->step_lag : 0;
    float shift = weight * settle_hips(&work, lag, is_first) / character->def.scale;
    sn_vec3 model_shift = sn_quat_unrotate(character->transform.rotation, sn_v3(0, shift, 0));
    character->pose_lag = weight * lag;
    if (shift != 0)
        sn_shift_pose(&character->pose, model_shift);
    sn_quat rotation = character->transform.rotation;
    for (int i = 0; i < feet->count; i++) {
        const sn_foot *foot = &feet->items[i];
        sn_vec3 ankle = sn_pose_position(&character->pose, foot->leg.foot);
        sn_vec3 target =
            sn_vec3_lerp(sn_vec3_sub(ankle, model_shift), sn_world_to_model(character, foot->target), weight);
        sn_quat turn = sn_quat_between(feet->up, foot->normal);
        if (foot->twist != 0)
            turn = sn_quat_mul(turn, sn_yaw_rotation(foot->twist));
        turn =
            sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_relative(rotation, sn_quat_mul(turn, rotation)), weight);
        sn_bend_leg(foot, &character->pose, target, turn);
    }
}
