#include "character/balance/running.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

// For a person.
static const float SHIFT_TIME = 0.11f; // seconds: how far a foot is shifted for each m/s that it is thrown
static const float SHIFT_SMOOTHING = 0.06f;
static const float TREAD_NOTICE = 0.06f, TREAD_SMOOTHING = 0.03f; // seconds
static const float WARP_TIME = 0.3f;     // seconds: to whip the legs round would spin the trunk
static const float TAKEOVER_TIME = 0.1f; // seconds: from the clips to its own cycle
static const float RUNNING_SHARE = 0.6f; // of its speed: clips that step any slower are no run
static const float FASTEST_RISE = 3;     // m/s of a foot, to get over a stair
static const float BOUNCE_RATE = 20;     // rad/s
static const float AHEAD_SHARE = 0.6f;   // of the shift along its way, where the stride's own length helps
static const float CAPTURE_GAIN = 2;
static const float LEAN_GAIN = 1.2f; // leg lengths that the centre of pressure moves for each radian of lean
// In leg lengths.
static const float MOST_SHIFT = 0.4f, LIFTED = 0.04f, CROUCH = 0.1f;

static float animated_height(const sn_senses *senses)
{
    return senses->animated_pelvis.position.y - senses->animated_floor;
}

static sn_vec3 animated_offset(const sn_senses *senses, int side)
{
    return sn_vec3_sub(sn_transform_point(senses->feet[side].animated, senses->anatomy->soles[side].ankle),
                       senses->animated_pelvis.position);
}

sn_run sn_begin_run(const sn_senses *senses)
{
    sn_run run = {.height = animated_height(senses)};
    run.cycle = sn_join_run_cycle(senses, senses->velocity);
    for (int side = 0; side < 2; side++)
        run.offsets[side] = sn_vec3_sub(senses->feet[side].ankle, senses->limbs[0].position);
    return run;
}

static bool is_lifted(const sn_senses *senses, int side)
{
    const sn_transform *sole = &senses->feet[side].animated;
    float toes =
        fabsf(sn_quat_rotate(sole->rotation, SN_VEC3_Z).y) * senses->anatomy->soles[side].half_length;
    return sole->position.y - toes - senses->animated_floor > LIFTED * senses->anatomy->leg_length;
}

// A foot is shifted inwards only once it has passed the other.
static sn_vec3 uncrossed(const sn_senses *senses, int side, sn_vec3 shift)
{
    sn_vec3 local = sn_quat_unrotate(senses->heading, shift);
    float lead =
        sn_quat_unrotate(senses->heading, sn_vec3_sub(senses->feet[side].ankle, senses->feet[!side].ankle)).z;
    if ((local.x < 0) == (side == SN_LEFT))
        local.x *= sn_clampf(2 * lead / senses->anatomy->leg_length, 0, 1);
    return sn_quat_rotate(senses->heading, local);
}

float sn_plan_run(sn_run *run, sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum,
                  sn_vec3 stride)
{
    const sn_anatomy *anatomy = senses->anatomy;
    float dt = senses->env->dt;
    sn_vec3 way = sn_vec3_normalize(pendulum->wanted_velocity);
    sn_vec3 thrown =
        sn_vec3_sub(sn_vec3_scale(sn_vec3_sub(pendulum->capture, pendulum->center), pendulum->rate),
                    pendulum->wanted_velocity);
    sn_vec3 pressing = sn_vec3_add_scaled(sn_vec3_scale(thrown, CAPTURE_GAIN / pendulum->rate),
                                          sn_tipping_of(senses->lean), LEAN_GAIN * anatomy->leg_length);
    thrown = sn_vec3_add_scaled(thrown, way, (AHEAD_SHARE - 1) * sn_vec3_dot(thrown, way));
    sn_vec3 shift = sn_vec3_clamp_length(sn_vec3_scale(thrown, SHIFT_TIME * anatomy->tempo),
                                         MOST_SHIFT * anatomy->leg_length);
    sn_grade grade = sn_survey_grade(senses, way, pendulum->floor);
    float climbing = grade.slope * sn_vec3_dot(pendulum->velocity, way);
    bool clips_run = sn_vec3_length(stride) > RUNNING_SHARE * sn_vec3_length(pendulum->velocity);
    run->own = sn_approach(run->own, clips_run ? 0 : 1, dt / (TAKEOVER_TIME * anatomy->tempo));
    sn_advance_run_cycle(&run->cycle, senses);
    float height = animated_height(senses) - run->own * CROUCH * anatomy->leg_length;
    // A game may strafe or back to a forward clip, whose feet would swing the wrong way.
    stride = sn_vec3_normalize(sn_flat(stride));
    run->warp = sn_minf(run->warp + dt / (WARP_TIME * anatomy->tempo), 1);
    sn_vec3 skew = sn_vec3_scale(sn_vec3_sub(way, stride), run->warp);
    gait->is_settled = false;
    for (int side = 0; side < 2; side++) {
        const sn_foot_sense *foot = &senses->feet[side];
        sn_vec3 offset = animated_offset(senses, side);
        offset = sn_vec3_add_scaled(offset, skew, sn_vec3_dot(offset, stride));
        sn_vec3 own = sn_run_cycle_foot(&run->cycle, senses, side, pendulum->velocity);
        bool is_up = run->own > 0.5f ? own.y > LIFTED * anatomy->leg_length : is_lifted(senses, side);
        own = sn_vec3_add(own, sn_raised(sn_flat(sn_vec3_sub(foot->hip, senses->limbs[0].position)),
                                         anatomy->soles[side].ankle.y - height));
        offset = sn_vec3_lerp(offset, own, run->own);
        sn_vec3 swing = sn_vec3_scale(sn_vec3_sub(offset, run->offsets[side]), 1 / dt);
        run->offsets[side] = offset;
        sn_vec3 ankle = sn_vec3_add(senses->limbs[0].position, offset);
        if (foot->ground.is_touching && !is_up) {
            if (run->own == 0)
                sn_match_run_cycle(&run->cycle, senses, side, pendulum->velocity);
            gait->legs[side] = (sn_stride){.trusted_load = foot->ground.load};
            gait->pressure = sn_vec3_add(sn_flat(foot->sole.position), pressing);
            run->shifts[side] = sn_flat(sn_vec3_sub(foot->ankle, ankle));
            run->grounds[side] = foot->ground.point.y - grade.level;
            continue;
        }
        run->shifts[side] = sn_vec3_lerp(uncrossed(senses, side, shift), run->shifts[side],
                                         sn_decay(dt, SHIFT_SMOOTHING * anatomy->tempo));
        // However low the body has sunk, a foot that the clips lift clears the ground.
        float sunk = grade.level + height - senses->limbs[0].position.y;
        ankle = sn_vec3_add(ankle, run->shifts[side]);
        sn_vec3 move =
            sn_vec3_scale(sn_vec3_add(pendulum->velocity, sn_flat(swing)), TREAD_NOTICE * anatomy->tempo);
        float ground =
            sn_highest_tread(senses, side, sn_raised(sn_flat(ankle), grade.level), move) - grade.level;
        float rise = (ground - run->grounds[side]) * (1 - sn_decay(dt, TREAD_SMOOTHING * anatomy->tempo));
        run->grounds[side] += rise;
        swing.y += sn_clampf(rise / dt, -FASTEST_RISE * anatomy->tempo, FASTEST_RISE * anatomy->tempo);
        ankle.y += run->grounds[side] + (is_up ? sn_maxf(sunk, 0) : sn_minf(sunk, 0));
        gait->legs[side] = (sn_stride){.is_swinging = true,
                                       .has_ground = true,
                                       .landing = sn_raised(sn_flat(ankle), grade.level + ground),
                                       .ankle = sn_vec3_add_scaled(ankle, senses->pelvis.linear, dt),
                                       .velocity = sn_vec3_add(senses->pelvis.linear, swing),
                                       .rotation = foot->animated.rotation};
    }
    float rate = BOUNCE_RATE / anatomy->tempo;
    float climb = (height - run->height) / dt + climbing + pendulum->ground_velocity.y - senses->velocity.y;
    run->height = height;
    return rate * (rate * (grade.level + height - senses->limbs[0].position.y) + 1.6f * climb);
}
