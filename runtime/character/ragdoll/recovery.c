#include "character/ragdoll/recovery.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/floor_blend.h"
#include "character/rig/roles.h"
#include "core/assert.h"

// For a person.
static const float FLOOR_SMOOTHING = 0.1f, RELEASE_TIME = 0.35f; // seconds
static const float LONGEST_WAIT = 1, LAST_STEP_TIME = 0.3f;      // likewise
static const float WALKING = 0.5f;                               // m/s
// The least for its floor to turn level. A body with stubby legs is upright within a few ticks of its clip.
static const float RIGHTING_TIME = 0.5f;
static const float FLOOR_REACH = 0.55f, SCENERY_REACH = 2.2f; // metres: under a limb, and round the hips

static const float MOST_LAG = 0.5f; // of its height, behind a leash that is hauled away

static const float ONSET =
    0.05f; // of the blend: the fitting comes in over this much, so that nothing twitches

static sn_recovery *create(const sn_environment *env, const sn_figure *figure, const sn_rig *rig, float fade)
{
    sn_recovery *recovery = SN_HEAP_NEW(env->heap, sn_recovery, 1);
    recovery->rig = rig;
    recovery->fade = fade;
    recovery->from = sn_create_pose(env, figure->model, true);
    sn_pose_copy(&recovery->from, &figure->pose);
    sn_pose_update(&recovery->from);
    return recovery;
}

sn_recovery *sn_recovery_create_partial(const sn_environment *env, const sn_figure *figure,
                                        const sn_ragdoll *ragdoll, float fade)
{
    SN_ASSERT(sn_ragdoll_is_active(ragdoll) && !sn_ragdoll_is_whole(ragdoll));
    sn_recovery *recovery = create(env, figure, ragdoll->rig, fade);
    int lanes = SN_POSE_LANES * sn_pose_block_count(figure->pose.skeleton);
    recovery->mask = SN_HEAP_NEW(env->heap, float, lanes);
    for (int joint = 0; joint < figure->model->joint_count; joint++)
        recovery->mask[joint] = sn_limb_is_free(ragdoll, sn_rig_limb_of(ragdoll->rig, joint)) ? 1 : 0;
    return recovery;
}

static void look_around(const sn_recovery *recovery, const sn_environment *env, const sn_figure *figure,
                        sn_recovery_ground ground, sn_scenery *scenery)
{
    // The capsule is blind to intruders, and some of those are bedding.
    const sn_exposure *exposure = &recovery->exposure;
    sn_gather_scenery(scenery, env, figure, exposure->count > 0 ? exposure->hips : ground.capsule,
                      &exposure->bedding, sn_fitted_posture(recovery->fitting)->joints[0].position,
                      SCENERY_REACH);
    for (const sn_intruder *other = exposure->intruders; other < exposure->intruders + exposure->count;
         other++)
        if (!sn_is_bedding(&exposure->bedding, other->body))
            sn_surroundings_skip(&scenery->around, other->body);
}

// Keeps `memory` of the old floor.
static void find_floor(sn_recovery *recovery, const sn_scenery *scenery, float memory)
{
    const sn_rig *rig = recovery->rig;
    float scale = sn_posture_scale(rig);
    sn_surface ground[SN_MAX_LIMBS];
    int count = 0;
    for (int i = 0; i < rig->limb_count; i++) {
        sn_vec3 middle = sn_transform_point(sn_fitted_posture(recovery->fitting)->joints[i],
                                            sn_vec3_scale(rig->limbs[i].center.position, scale));
        if (sn_scenery_between(scenery, middle, sn_raised(middle, -FLOOR_REACH), &ground[count]))
            count++;
    }
    if (count == 0)
        return;
    sn_floor floor = sn_fit_floor(ground, count);
    recovery->floor =
        (sn_floor){sn_vec3_normalize(sn_vec3_lerp(floor.normal, recovery->floor.normal, memory)),
                   sn_lerpf(floor.height / scale, recovery->floor.height, memory)};
}

sn_recovery *sn_recovery_create_whole(const sn_environment *env, const sn_figure *figure, const sn_rig *rig,
                                      sn_recovery_ground ground, const sn_site *site, float fade,
                                      bool is_rising)
{
    const float waiting_share = 0.6f, longest_wait = 0.25f;
    // Where the clip begins half up, the blend is what raises the trunk, and takes a person's time over it.
    const float straightening = 2.5f;
    bool is_half_up = site->skipped > 0;
    sn_recovery *recovery = create(env, figure, rig, is_half_up ? straightening * fade : fade);
    recovery->wait =
        sn_minf(waiting_share * recovery->fade, is_half_up ? INFINITY : longest_wait * sn_tempo(figure));
    recovery->is_rising = is_rising;
    recovery->was_borne = ground.is_touching;
    recovery->lying = recovery->weight = 1;
    recovery->shuffle = site->shuffle;
    recovery->least_left = -site->skipped;
    recovery->fitting = sn_fitting_create(env->heap, rig, figure);
    recovery->floor.normal = SN_VEC3_Y;
    sn_scenery scenery;
    look_around(recovery, env, figure, ground, &scenery);
    find_floor(recovery, &scenery, 0);
    recovery->from_clearance = sn_floor_clearance(rig, &figure->pose, recovery->floor);
    return recovery;
}

void sn_recovery_destroy(sn_recovery *recovery, sn_heap *heap)
{
    if (!recovery)
        return;
    sn_fitting_destroy(recovery->fitting, heap);
    sn_heap_free(heap, recovery->from.local);
    sn_heap_free(heap, recovery->mask);
    sn_heap_free(heap, recovery);
}

// From 1 to 0: how much of the pose is still the ragdoll's.
static float fallen_share(const sn_recovery *recovery)
{
    return recovery->time < recovery->fade ? 1 - sn_smoothstep(recovery->time / recovery->fade) : 0;
}

// By its hips, and for a humanoid by its spine too: a plump one's hips are as high when it lies.
static float how_far_down(const sn_recovery *recovery, const sn_figure *figure)
{
    const float low = 0.45f, high = 0.9f;     // of the standing height of the hips
    const float level = 0.2f, upright = 0.7f; // the Y of the direction of the spine
    const sn_rig *rig = recovery->rig;
    sn_vec3 hips = sn_pose_position(&figure->pose, rig->limbs[0].joint);
    float risen = (hips.y * figure->scale / sn_standing_hips_height(rig, figure) - low) / (high - low);
    if (rig->model->humanoid.found) {
        sn_vec3 spine =
            sn_vec3_normalize(sn_vec3_sub(sn_pose_position(&figure->pose, rig->model->humanoid.head), hips));
        risen = sn_minf(risen, (spine.y - level) / (upright - level));
    }
    return 1 - sn_smoothstep(risen);
}

// The floor of a body that lies is the ground's, and that of one that stands is level with its feet.
static sn_floor floor_for(const sn_recovery *recovery, float lying)
{
    return (sn_floor){sn_vec3_normalize(sn_vec3_lerp(SN_VEC3_Y, recovery->floor.normal, lying)),
                      lying * recovery->floor.height};
}

static void lay_on_floor(const sn_recovery *recovery, sn_figure *figure, sn_floor floor)
{
    sn_transform offset =
        sn_shuffle_offset(&recovery->shuffle, SN_SHUFFLE_BODY, recovery->time / sn_tempo(figure));
    sn_vec3 shift = sn_vec3_scale(offset.position, 1 / sn_posture_scale(recovery->rig));
    shift.y = sn_rise_along(floor.normal, shift);
    sn_tilt_roots(&figure->pose, sn_quat_mul(sn_quat_between(SN_VEC3_Y, floor.normal), offset.rotation));
    sn_shift_roots(&figure->pose, sn_vec3_add_scaled(shift, floor.normal, floor.height));
    sn_pose_update(&figure->pose);
}

// The blend is no farther off the floor than its two poses are. Only the ragdoll's may be under it, where the
// ground was not level.
static void blend_on_floor(sn_recovery *recovery, sn_pose *pose, float fallen)
{
    sn_floor floor = floor_for(recovery, recovery->lying);
    float own = sn_floor_clearance(recovery->rig, pose, floor);
    float clearance = sn_lerpf(own, recovery->from_clearance, fallen);
    floor.height += sn_minf(clearance, 0);
    sn_blend_above_floor(recovery->rig, pose, &recovery->from, fallen, floor, recovery->detours);
    sn_rest_on_floor(recovery->rig, pose, floor, sn_maxf(clearance, 0));
}

void sn_blend_recovery(sn_recovery *recovery, sn_figure *figure, float dt)
{
    sn_pose *pose = &figure->pose;
    recovery->time += dt;
    float fallen = fallen_share(recovery);
    if (recovery->mask) {
        sn_pose_blend(pose, pose, &recovery->from, fallen, recovery->mask);
        sn_pose_update(pose);
        return;
    }
    sn_note_clip(recovery->fitting, pose);
    for (int i = 0; i < recovery->rig->limb_count; i++)
        recovery->heights[i] = sn_posture_scale(recovery->rig) *
                               sn_limb_clearance(recovery->rig, i, pose, (sn_floor){SN_VEC3_Y, 0});
    float lying = sn_is_getting_up(recovery) ? how_far_down(recovery, figure) : 0;
    if (recovery->time > dt)
        lying = sn_approach(recovery->posed_lying, lying, dt / (RIGHTING_TIME * sn_tempo(figure)));
    recovery->posed_lying = lying;
    lay_on_floor(recovery, figure, floor_for(recovery, lying));
    recovery->lying = sn_lerpf(lying, 1, fallen);
    if (fallen > 0)
        blend_on_floor(recovery, pose, fallen);
}

// Under a low roof the animation gets a while to crouch, since fading out would put the head through.
static void release(sn_recovery *recovery, const sn_scenery *scenery, float dt)
{
    recovery->overtime += dt;
    if (recovery->overtime > LONGEST_WAIT || !sn_is_under_something(recovery->fitting, scenery))
        recovery->weight = sn_approach(recovery->weight, 0, dt / RELEASE_TIME);
}

// One that the game has made get up in mid-air has no ground to lose.
static void watch_ground(sn_recovery *recovery, sn_recovery_ground ground, float dt)
{
    const float longest_flight = 0.09f; // seconds: the ground is 4 cm away by then
    bool is_borne =
        (ground.is_touching || sn_handle_is_null(ground.capsule.handle)) && !sn_is_aloft(recovery->fitting);
    recovery->was_borne |= is_borne;
    recovery->air_time = is_borne ? 0 : recovery->air_time + dt;
    recovery->is_upset = ground.is_crushed || (recovery->was_borne && recovery->air_time > longest_flight);
}

void sn_fit_recovery(sn_recovery *recovery, const sn_environment *env, sn_figure *figure,
                     sn_recovery_ground ground)
{
    if (!recovery->fitting)
        return;
    sn_scenery scenery;
    look_around(recovery, env, figure, ground, &scenery);
    float dt = env->dt / sn_tempo(figure), time = recovery->time / sn_tempo(figure);
    if (recovery->is_up)
        release(recovery, &scenery, dt);
    else if (recovery->is_upright) // one that walks off has nothing to wait for
        recovery->upright_time +=
            sn_vec3_length(figure->wanted_velocity) < WALKING * sn_tempo(figure) ? dt : 2 * LONGEST_WAIT;
    sn_vec3 travel =
        sn_vec3_sub(sn_vec3_sub(figure->transform.position, figure->previous.position), ground.carried);
    sn_leashes leashes = sn_leashes_for_posture(&recovery->leashes, figure);
    sn_fitting_input input = {
        .dt = dt,
        .scenery = &scenery,
        .leashes = &leashes,
        .heights = recovery->heights,
        .fallen = fallen_share(recovery),
        .weight = sn_smoothstep(recovery->weight) * sn_minf((1 - fallen_share(recovery)) / ONSET, 1),
        .travel = sn_vec3_scale(sn_quat_unrotate(figure->transform.rotation, travel), 1 / scenery.size),
        .is_borne = ground.is_touching,
        .is_straightening = recovery->lying<0.5f, .drags_feet = fallen_share(recovery)> 0 ||
                            sn_is_shuffling(&recovery->shuffle, time),
    };
    input.arrival = sn_transform_inverse(sn_shuffle_offset(&recovery->shuffle, SN_SHUFFLE_BODY, time));
    input.reaches[SN_LEFT] =
        sn_transform_mul(sn_shuffle_offset(&recovery->shuffle, SN_SHUFFLE_LEFT_HAND, time), input.arrival);
    input.reaches[SN_RIGHT] =
        sn_transform_mul(sn_shuffle_offset(&recovery->shuffle, SN_SHUFFLE_RIGHT_HAND, time), input.arrival);
    bool is_outrun = sn_vec3_length(sn_flat(sn_way_into_reach(&recovery->leashes, recovery->rig, figure))) >
                     MOST_LAG * figure->height;
    sn_fit_pose(recovery->fitting, &figure->pose, &input);
    find_floor(recovery, &scenery, sn_decay(dt, FLOOR_SMOOTHING));
    watch_ground(recovery, ground, dt);
    recovery->is_upset |=
        input.fallen == 0 &&
        (is_outrun || sn_is_torn_from_leashes(&leashes, sn_fitted_posture(recovery->fitting)));
}

float sn_pace_recovery(sn_recovery *recovery, const sn_figure *figure, float dt)
{
    const float haste = 0.2f, slowest = 0.35f;
    if (!sn_is_getting_up(recovery))
        return dt;
    if (sn_is_shuffling(&recovery->shuffle, recovery->time / sn_tempo(figure)))
        return 0;
    dt *= sn_lerpf(1, slowest, recovery->exposure.effort);
    float gain = recovery->time < recovery->wait ? -dt : sn_minf(haste * dt, recovery->delay);
    recovery->delay -= gain;
    recovery->least_left -= dt + gain;
    return dt + gain;
}

// The height of its hips does not tell when a body with stubby legs is up.
void sn_expect_clip(sn_recovery *recovery, float duration)
{
    const float most = 0.75f;
    recovery->least_left += most * duration;
}

// The clip may have a last step to take, and a body that the scenery has held back gets a while to catch up.
static bool is_on_its_feet(const sn_recovery *recovery)
{
    const float most_gap = 0.05f;
    const sn_rig *rig = recovery->rig;
    for (int i = 0; i < rig->limb_count && recovery->upright_time < LAST_STEP_TIME; i++)
        if (sn_joint_role(rig->model, rig->limbs[i].joint) == SN_ROLE_FOOT && recovery->heights[i] > most_gap)
            return false;
    return recovery->upright_time > LONGEST_WAIT ||
           (!sn_is_held_back(recovery->fitting) && (recovery->air_time == 0 || !recovery->was_borne));
}

bool sn_recovery_goes_on(sn_recovery *recovery, bool in_get_up_state)
{
    const float longest_rise = 20; // seconds, for a clip that ends in a crouch or never ends
    bool stands =
        !recovery->is_rising || (recovery->lying == 0 && !in_get_up_state && recovery->least_left <= 0);
    recovery->is_upright |= recovery->time >= recovery->fade && (stands || recovery->time > longest_rise);
    recovery->is_up |= recovery->is_upright && (!recovery->is_rising || is_on_its_feet(recovery));
    return !recovery->is_up || recovery->weight > 0;
}
