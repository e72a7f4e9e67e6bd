// A look is a yaw about the body's up and then a pitch, both from where the pose looks. The shortest turn
// would roll the head whenever it looks up or down to one side.
#include "animation/ik_chain.h"
#include "animation/skeleton.h"

static const float AIMED = 1e-4f;                            // radians
static const float SWING_SPEED = 8, SWING_ACCELERATION = 60; // rad/s and rad/s^2
static const float HYSTERESIS = 0.15f; // radians past straight behind before it changes sides
static const float STEEP = 1.2f; // above this elevation, a small move of the target is a large change of yaw
static const float LEAP = 0.8f;  // a target whose bearing changes by more in a tick is a new one
static const float MAX_SHARED_YAW = 2.1f;

typedef struct angles {
    float yaw, pitch;
} angles;

typedef struct look {
    const sn_look_at_ik *ik;
    sn_vec3 forward;         // in the tip's space
    sn_vec3 up, ahead, left; // `ahead` is the posed aim, made level
    float posed_pitch;
    float bearing;    // of the target before solving; may be a little past half a turn
    bool is_swinging; // `swing_yaw` takes the place of the target's
    bool keeps_aim;
    float swing_yaw;
    float share; // of the yaw and pitch that the chain takes
} look;

sn_look_at_ik sn_default_look_at_ik(void)
{
    return (sn_look_at_ik){.max_angle = SN_PI, .weight = 1};
}

static angles angles_of(const look *work, sn_vec3 way)
{
    float ahead = sn_vec3_dot(way, work->ahead), left = sn_vec3_dot(way, work->left);
    return (angles){sn_atan2f(left, ahead),
                    sn_atan2f(sn_vec3_dot(way, work->up), sqrtf(ahead * ahead + left * left))};
}

// Takes `ahead` to a direction.
static sn_quat turn_to(const look *work, angles to)
{
    return sn_quat_mul(sn_quat_axis_angle(work->up, to.yaw), sn_quat_axis_angle(work->left, -to.pitch));
}

// Up is the model's, unless the pose looks along that, as it does lying down: then it is the tip's own.
static look begin_look(const sn_look_at_ik *ik, const sn_pose *pose)
{
    sn_quat rest = pose->skeleton->rest_model[ik->tip].rotation, posed = sn_pose_rotation(pose, ik->tip);
    look work = {ik, sn_vec3_normalize_or(ik->forward, sn_quat_unrotate(rest, SN_VEC3_Z))};
    sn_vec3 aim = sn_quat_rotate(posed, work.forward), rest_aim = sn_quat_rotate(rest, work.forward);
    sn_vec3 rest_up = fabsf(rest_aim.y) < 0.9f ? SN_VEC3_Y : SN_VEC3_Z;
    sn_vec3 own_up =
        sn_vec3_normalize(sn_vec3_reject(sn_quat_rotate(posed, sn_quat_unrotate(rest, rest_up)), aim));
    float upright = (1 - sn_smoothstep((fabsf(aim.y) - 0.7f) / 0.2f)) * sn_smoothstep(own_up.y / 0.5f);
    work.up = sn_vec3_normalize(sn_vec3_lerp(own_up, SN_VEC3_Y, upright));
    work.ahead = sn_vec3_normalize(sn_vec3_reject(aim, work.up));
    work.left = sn_vec3_cross(work.up, work.ahead);
    work.posed_pitch = angles_of(&work, aim).pitch;
    return work;
}

// Gives up yaw before pitch, so that a target behind is looked for over the shoulder and not over the head.
static angles within_cone(const look *work, angles to)
{
    float most = work->ik->max_angle, posed = work->posed_pitch;
    if (most >= SN_PI)
        return to;
    to.pitch = sn_clampf(to.pitch, posed - most, posed + most);
    // The spherical law of cosines, for the yaw at which the aim is `most` from the pose's.
    float level = sn_maxf(sn_cosf(posed) * sn_cosf(to.pitch), 1e-6f);
    float cosine = sn_clampf((sn_cosf(most) - sn_sinf(posed) * sn_sinf(to.pitch)) / level, -1, 1);
    float widest = sn_atan2f(sqrtf(1 - cosine * cosine), cosine);
    return (angles){sn_clampf(to.yaw, -widest, widest), to.pitch};
}

static angles weighted(const look *work, angles to)
{
    return (angles){work->share * to.yaw, sn_lerpf(work->posed_pitch, to.pitch, work->share)};
}

static angles wanted_angles(const look *work, sn_vec3 eye)
{
    angles to = angles_of(work, sn_vec3_sub(work->ik->target, eye));
    to.yaw = work->bearing + sn_wrap_angle(to.yaw - work->bearing);
    return within_cone(work, to);
}

static sn_vec3 direction_of(const look *work, angles to)
{
    return sn_quat_rotate(turn_to(work, to), work->ahead);
}

// Moves the remembered yaw towards the one that is wanted, and eases at both ends. Returns whether it is
// there.
static bool swing_towards(sn_look_memory *memory, float yaw, float dt)
{
    float gap = memory->keeps_aim ? sn_wrap_angle(yaw - memory->yaw) : yaw - memory->yaw;
    float fastest = sn_minf(SWING_SPEED, sqrtf(2 * SWING_ACCELERATION * fabsf(gap)));
    float change = SWING_ACCELERATION * dt;
    memory->speed += sn_clampf(copysignf(fastest, gap) - memory->speed, -2 * change, 2 * change);
    memory->yaw += memory->speed * dt;
    return memory->speed * gap > 0 && fabsf(memory->speed * dt) >= fabsf(gap);
}

// The yaw that is wanted jumps when the target passes behind a tip that cannot turn that far, and overhead.
static void follow_target(look *work, sn_look_memory *memory, angles target)
{
    bool was_behind = memory->is_known && (memory->miss > 100 * AIMED || work->ik->weight < 1) &&
                      fabsf(memory->bearing) > SN_PI / 2;
    float change = sn_wrap_angle(target.yaw - memory->bearing);
    if (was_behind && fabsf(memory->bearing + change) < SN_PI + HYSTERESIS)
        work->bearing = memory->bearing + change;
    float yaw = within_cone(work, (angles){work->bearing, target.pitch}).yaw;
    bool is_steep = fabsf(target.pitch) > STEEP && fabsf(memory->elevation) > STEEP;
    if (was_behind && fabsf(work->bearing) > SN_PI / 2 && work->bearing * memory->bearing < 0) {
        memory->is_swinging = true;
        memory->keeps_aim = false;
    } else if (!is_steep && fabsf(change) > LEAP) {
        memory->is_swinging = false;
    } else if (is_steep && !memory->is_swinging &&
               fabsf(sn_wrap_angle(yaw - memory->yaw)) > SWING_SPEED * work->ik->dt) {
        memory->is_swinging = memory->keeps_aim = true;
    }
    if (!memory->is_swinging || swing_towards(memory, yaw, work->ik->dt))
        *memory = (sn_look_memory){.is_known = true, .yaw = yaw};
    memory->bearing = work->bearing;
    memory->elevation = target.pitch;
    work->is_swinging = memory->is_swinging;
    work->keeps_aim = memory->keeps_aim;
    work->swing_yaw = memory->yaw;
}

static angles goal_angles(const look *work, sn_vec3 eye)
{
    angles to = wanted_angles(work, eye);
    if (work->is_swinging)
        to = within_cone(
            work, (angles){work->keeps_aim ? sn_wrap_angle(work->swing_yaw) : work->swing_yaw, to.pitch});
    return weighted(work, to);
}

// Towards straight behind, the joints above the tip untwist, so that they have no side to jump from.
static float shared_yaw(float yaw)
{
    float untwisted = MAX_SHARED_YAW * sn_maxf(SN_PI - fabsf(yaw), 0) / (SN_PI - MAX_SHARED_YAW);
    return copysignf(sn_minf(fabsf(yaw), untwisted), yaw);
}

static void turn_link(const look *work, sn_chain *chain, int index, float share)
{
    const sn_link *link = &chain->links[index], *tip = &chain->links[chain->count - 1];
    sn_vec3 aim = sn_quat_rotate(tip->rotation, work->forward);
    angles from = angles_of(work, aim), to = goal_angles(work, tip->position);
    if (share < 1)
        to = (angles){sn_lerpf(from.yaw, shared_yaw(to.yaw), share), sn_lerpf(from.pitch, to.pitch, share)};
    else if (link->limit) // the way round that its limit is measured by
        to.yaw = from.yaw + sn_clampf(to.yaw - from.yaw, -SN_PI / 2, SN_PI / 2);
    sn_vec3 goal = direction_of(work, to);
    if (sn_vec3_distance(aim, goal) < AIMED)
        return;
    bool is_hinge = link->limit && link->limit->is_hinge;
    sn_chain_turn(chain, index,
                  is_hinge ? sn_link_aim(link, aim, goal)
                           : sn_quat_mul(turn_to(work, to), sn_quat_inverse(turn_to(work, from))));
    sn_chain_update(chain, index + 1, chain->count - 1);
}

// Each joint takes an equal share of what is left. Then, from the tip up, each makes good what the limits of
// the others held back.
static void turn_chain(const look *work, sn_chain *chain)
{
    enum { LIMITED_PASSES = 4 };
    int last = chain->count - 1;
    for (int i = 0; i <= last; i++)
        turn_link(work, chain, i, 1 / (float)(chain->count - i));
    for (int pass = 0; pass < LIMITED_PASSES && chain->has_limits; pass++)
        for (int i = last; i >= 0; i--)
            turn_link(work, chain, i, 1);
}

// The eye is not quite where the chain has it if a scale distorts the chain, and a yaw that is catching up
// overhead is not yet the target's.
static void finish_aim(const look *work, sn_chain *chain, const sn_pose *pose)
{
    int last = chain->count - 1;
    angles solved = goal_angles(work, chain->links[last].position);
    angles exact = weighted(work, wanted_angles(work, sn_pose_position(pose, work->ik->tip)));
    sn_chain_turn(chain, last,
                  sn_link_aim(&chain->links[last], direction_of(work, solved), direction_of(work, exact)));
}

float sn_solve_look_at(const sn_look_at_ik *ik, sn_pose *pose)
{
    look work = begin_look(ik, pose);
    sn_chain chain;
    bool looks =
        ik->weight > 0 && sn_chain_read(&chain, pose, ik->root, ik->tip, ik->limits, ik->limit_count);
    sn_vec3 way = sn_vec3_sub(ik->target, sn_pose_position(pose, ik->tip));
    looks &= !sn_vec3_equal(sn_vec3_normalize(way), SN_VEC3_ZERO);
    if (looks) {
        angles target = angles_of(&work, way);
        work.bearing = target.yaw;
        // A share of the angles stays level. Joints that limits hold back take a share of their turn instead.
        work.share = chain.has_limits ? 1 : sn_minf(ik->weight, 1);
        if (ik->memory)
            follow_target(&work, ik->memory, target);
        turn_chain(&work, &chain);
        sn_chain_write(&chain, pose, chain.count, 1);
        if (!work.is_swinging || work.keeps_aim)
            finish_aim(&work, &chain, pose);
        const sn_link *tip = &chain.links[chain.count - 1];
        if (ik->memory)
            ik->memory->miss =
                sn_vec3_distance(sn_quat_rotate(tip->rotation, work.forward),
                                 sn_vec3_normalize(sn_vec3_sub(ik->target, sn_pose_position(pose, ik->tip))));
        sn_chain_write(&chain, pose, chain.count, chain.has_limits ? ik->weight : 1);
    } else if (ik->memory) {
        *ik->memory = (sn_look_memory){0};
    }
    sn_quat miss = sn_quat_between(sn_quat_rotate(sn_pose_rotation(pose, ik->tip), work.forward),
                                   sn_vec3_sub(ik->target, sn_pose_position(pose, ik->tip)));
    return sn_quat_angle_between(SN_QUAT_IDENTITY, miss);
}
