#include "character/balance/reflexes.h"
#include "character/common/upright.h"

static const sn_tension TRUNK = {14, 0.7f, 0.5f}, NECK = {20, 0.7f, 0.1f}, ARM = {11, 0.6f, 0.12f};
static const sn_tension EXTREMITY = {30, 0.8f, 0.06f}, CREATURE = {45, 1.5f, 0.6f};
static const sn_tension BRACED_ARM = {36, 1.2f, 0.2f}, BRACED_ELBOW = {60, 1.5f, 0.16f};
static const sn_tension BRACED_NECK = {45, 1, 0.12f}, GIVING_LEG = {8, 0.8f, 0.15f};
static const sn_tension GIVING_TRUNK = {14, 0.7f, 0.06f};
static const float BOUNCE_TIME = 0.3f; // seconds, for a person: an arm that is clear for longer reaches again
static const float FLUNG_RATE = 16;    // rad/s
static const sn_tension HANGING_ARM = {24, 1.5f, 0.2f}, CARRYING_ARM = {24, 1.5f, 0.12f};
static const float CARRY_AHEAD = 0.3f, CARRY_HEIGHT = 0.25f; // leg lengths from the pelvis to the hands
static const float MOST_SAG = 0.1f;                          // leg lengths that the hands rise beyond that
static const float HANDLE_AHEAD = 0.45f;                     // leg lengths from the pelvis
static const float AT_ITS_SIDE = 0.15f; // likewise: a hand nearer than this holds less firmly
static const float STILLING = 0.12f;    // radians of that arm for each m/s of a swing, which it damps
static const float WRIST_SHARE = 0.05f; // of the inertia of a body that hangs at arm's length
static const float CURL = 0.22f;        // radians of the chest, the way that it is thrown
static const float ARCH = 0.22f, NECK_ARCH = 0.6f; // radians at each joint

void sn_follow_clips(sn_motor *motors, const sn_senses *senses, float borne)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_ragdoll *ragdoll = senses->ragdoll;
    for (int i = 0; i < ragdoll->count; i++) {
        const sn_limb *limb = &ragdoll->limbs[i];
        motors[i] = (sn_motor){.aim = limb->aim,
                               .velocity = limb->drive.velocity,
                               .tension = anatomy->has_legs ? TRUNK : CREATURE,
                               .force = sn_vec3_scale(senses->env->gravity, borne * limb->mass)};
        if (!anatomy->has_legs && (anatomy->leg_limbs >> i & 1))
            motors[i].tension.rate *= 3;
    }
    if (anatomy->head > 0)
        motors[anatomy->head].tension = NECK;
    for (int side = 0; side < 2 && anatomy->has_arms; side++) {
        const sn_chain *arm = &anatomy->arms[side];
        motors[arm->upper].tension = motors[arm->lower].tension = ARM;
        motors[arm->end].tension = EXTREMITY;
    }
}

static void reach(sn_motor *motors, const sn_senses *senses, const sn_chain *chain, sn_vec3 target,
                  float weight)
{
    sn_transform base = senses->limbs[senses->ragdoll->rig->limbs[chain->upper].parent];
    sn_reach found = sn_reach_for(senses->ragdoll, chain, base, target, 0, 0);
    sn_motor *upper = &motors[chain->upper], *lower = &motors[chain->lower];
    upper->aim = sn_quat_nlerp(upper->aim, found.upper, weight);
    lower->aim = sn_quat_nlerp(lower->aim, found.lower, weight);
    upper->velocity = sn_vec3_scale(upper->velocity, 1 - weight);
    lower->velocity = sn_vec3_scale(lower->velocity, 1 - weight);
}

static sn_vec3 outwards(const sn_senses *senses, int side)
{
    return side == SN_LEFT ? senses->left : sn_vec3_negate(senses->left);
}

static bool reach_for_wall(sn_motor *motors, const sn_senses *senses, int side, sn_vec3 way)
{
    const sn_chain *arm = &senses->anatomy->arms[side];
    sn_query_hit wall;
    if (sn_vec3_dot(way, sn_vec3_add(outwards(senses, side), senses->forward)) < 0 ||
        !sn_probe(senses, sn_joint_place(senses, arm->upper), way, 1.6f * arm->length, &wall) ||
        sn_vec3_dot(wall.normal, way) > -0.5f)
        return false;
    reach(motors, senses, arm, sn_raised(wall.point, -0.15f * arm->length), 1);
    motors[arm->upper].tension = BRACED_ARM;
    motors[arm->lower].tension = BRACED_ELBOW;
    return true;
}

// Going backwards, both arms come up in front. Going sideways, the far arm rises highest. Each also swings
// against the leg on its side.
static sn_vec3 flung(const sn_senses *senses, int side, sn_vec3 way)
{
    sn_vec3 out = outwards(senses, side);
    float back = sn_maxf(-sn_vec3_dot(way, senses->forward), 0), far = -sn_vec3_dot(way, out), swing = 0;
    if (senses->anatomy->has_legs)
        swing =
            sn_vec3_dot(sn_vec3_sub(senses->feet[!side].ankle, senses->feet[side].ankle), senses->forward) /
            senses->anatomy->leg_length;
    sn_vec3 hand =
        sn_vec3_add_scaled(sn_vec3_scale(out, 0.7f), senses->forward, 0.45f + 0.5f * back + 0.9f * swing);
    return sn_vec3_normalize(sn_raised(hand, -0.3f + 0.1f * back + 0.4f * far + 0.4f * swing));
}

void sn_throw_arms_out(sn_motor *motors, const sn_senses *senses, float alarm, sn_vec3 way)
{
    const sn_anatomy *anatomy = senses->anatomy;
    if (anatomy->chest > 0)
        sn_turn_aim(motors, senses, anatomy->chest,
                    sn_vec3_scale(sn_vec3_cross(SN_VEC3_Y, way), CURL * alarm));
    if (anatomy->head > 0)
        sn_turn_aim(motors, senses, anatomy->head,
                    sn_vec3_clamp_length(sn_vec3_scale(sn_flat(senses->lean), -0.6f), 0.5f));
    for (int side = 0; side < 2 && anatomy->has_arms && !senses->is_held; side++) {
        if (alarm > 0.3f && reach_for_wall(motors, senses, side, way))
            continue;
        const sn_chain *arm = &anatomy->arms[side];
        sn_vec3 hand = sn_vec3_add_scaled(sn_joint_place(senses, arm->upper), flung(senses, side, way),
                                          0.86f * arm->length);
        reach(motors, senses, arm, hand, alarm);
        motors[arm->upper].tension.rate = sn_lerpf(ARM.rate, FLUNG_RATE, alarm);
    }
}

static bool is_tied(const sn_senses *senses, int side)
{
    const sn_chain *arm = &senses->anatomy->arms[side];
    return (senses->tied_limbs >> arm->end & 1) || (senses->tied_limbs >> arm->lower & 1);
}

void sn_hang_by_arms(sn_motor *motors, const sn_senses *senses)
{
    for (int side = 0; side < 2 && senses->anatomy->has_arms; side++) {
        const sn_chain *arm = &senses->anatomy->arms[side];
        if (!is_tied(senses, side))
            continue;
        sn_vec3 drift = sn_flat(sn_vec3_sub(
            senses->velocity, sn_body_velocity(senses->env->world, senses->ragdoll->limbs[arm->end].body)));
        // Two grips fix where the arms point. To force them overhead would only wedge the trunk against a
        // wall.
        sn_vec3 along = sn_vec3_sub(sn_joint_place(senses, arm->end), sn_joint_place(senses, arm->upper));
        sn_vec3 way = sn_vec3_normalize(sn_vec3_add(
            is_tied(senses, !side) ? sn_vec3_normalize(along) : senses->up,
            sn_vec3_clamp_length(sn_vec3_scale(drift, -STILLING / senses->anatomy->tempo), 0.5f)));
        // From hanging down to overhead is half a turn about no axis in particular, so it goes by the front.
        sn_vec3 front = sn_vec3_normalize(sn_vec3_add_scaled(senses->forward, outwards(senses, side), 0.5f));
        reach(motors, senses, arm, sn_vec3_add_scaled(sn_joint_place(senses, arm->upper), front, arm->length),
              1);
        sn_turn_aim(motors, senses, arm->upper, sn_quat_to_rotation_vector(sn_quat_between(front, way)));
        motors[arm->upper].tension = HANGING_ARM;
        motors[arm->upper].may_strain = true;
        // A firm wrist passes on the friction of the grip.
        motors[arm->end].added_inertia = WRIST_SHARE * senses->anatomy->mass * arm->length * arm->length;
    }
}

void sn_carry_in_arms(sn_motor *motors, const sn_senses *senses, float share, float load, sn_vec3 center)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 ahead = sn_quat_rotate(senses->heading, SN_VEC3_Z);
    sn_vec3 hands[2] = {sn_joint_place(senses, anatomy->arms[0].end),
                        sn_joint_place(senses, anatomy->arms[1].end)};
    float width = sn_vec3_distance(hands[0], hands[1]);
    // A load that hangs far under the hands would meet a thigh at each stair.
    float sag = 0.5f * (hands[0].y + hands[1].y) - center.y;
    float height = CARRY_HEIGHT * anatomy->leg_length + sn_clampf(sag, 0, MOST_SAG * anatomy->leg_length);
    for (int side = 0; side < 2; side++) {
        const sn_chain *arm = &anatomy->arms[side];
        sn_vec3 hand = sn_vec3_add_scaled(
            sn_vec3_add_scaled(senses->limbs[0].position, ahead, CARRY_AHEAD * anatomy->leg_length),
            outwards(senses, side), 0.5f * width);
        if (senses->animated_hands < height)
            reach(motors, senses, arm, sn_raised(hand, height), share);
        motors[arm->end].force.y -= 0.5f * load;
        motors[arm->upper].tension = motors[arm->lower].tension = CARRYING_ARM;
    }
}

void sn_hold_off(sn_motor *motors, const sn_senses *senses)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 ahead = sn_quat_rotate(senses->heading, SN_VEC3_Z);
    if (sn_vec3_dot(senses->load.offset, ahead) <= 0)
        return;
    sn_vec3 left = sn_joint_place(senses, anatomy->arms[SN_LEFT].end),
            right = sn_joint_place(senses, anatomy->arms[SN_RIGHT].end);
    sn_vec3 middle = sn_vec3_add_scaled(senses->limbs[0].position, ahead, HANDLE_AHEAD * anatomy->leg_length);
    middle.y = 0.5f * (left.y + right.y);
    sn_vec3 aside = sn_quat_rotate(senses->heading, sn_v3(0.5f * sn_vec3_distance(left, right), 0, 0));
    for (int side = 0; side < 2; side++) {
        const sn_chain *arm = &anatomy->arms[side];
        reach(motors, senses, arm, sn_vec3_add_scaled(middle, aside, side == SN_LEFT ? 1 : -1), 1);
        motors[arm->upper].tension = motors[arm->lower].tension = CARRYING_ARM;
    }
}

void sn_keep_at_arms_length(sn_motor *motors, const sn_senses *senses)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 ahead = sn_quat_rotate(senses->heading, SN_VEC3_Z);
    for (int side = 0; side < 2 && anatomy->has_arms; side++) {
        const sn_chain *arm = &anatomy->arms[side];
        sn_vec3 hand = sn_joint_place(senses, arm->end);
        float out = sn_vec3_dot(sn_vec3_sub(hand, senses->limbs[0].position), ahead) / anatomy->leg_length;
        if (!is_tied(senses, side) || out <= 0)
            continue;
        reach(motors, senses, arm,
              sn_vec3_add_scaled(hand, ahead, (HANDLE_AHEAD - out) * anatomy->leg_length),
              sn_minf(out / AT_ITS_SIDE, 1));
        motors[arm->upper].tension = motors[arm->lower].tension = CARRYING_ARM;
    }
}

void sn_keep_arms_still(sn_motor *motors, const sn_senses *senses)
{
    for (int side = 0; side < 2 && senses->anatomy->has_arms; side++) {
        sn_hold_still(motors, senses, senses->anatomy->arms[side].upper);
        sn_hold_still(motors, senses, senses->anatomy->arms[side].lower);
    }
}

void sn_spare_walls(sn_motor *motors, const sn_senses *senses)
{
    for (int side = 0; side < 2 && senses->anatomy->has_arms; side++) {
        const sn_chain *arm = &senses->anatomy->arms[side];
        sn_query_hit wall;
        if (!sn_probe(senses, sn_joint_place(senses, arm->upper), senses->forward, arm->length, &wall))
            continue;
        sn_hold_still(motors, senses, arm->upper);
        sn_hold_still(motors, senses, arm->lower);
    }
}

static void reach_for_ground(sn_motor *motors, const sn_senses *senses, int side, sn_vec3 way)
{
    const sn_chain *arm = &senses->anatomy->arms[side];
    sn_vec3 out = outwards(senses, side);
    sn_vec3 hand = sn_vec3_add_scaled(
        sn_raised(sn_vec3_scale(way, 0.3f + 0.8f * sn_maxf(senses->up.y, 0) +
                                         0.12f * sn_vec3_length(sn_flat(senses->velocity)) /
                                             senses->anatomy->tempo),
                  -1),
        out, 0.25f);
    // The upper arm of a body on its side goes round the front of the chest.
    hand = sn_vec3_add_scaled(hand, senses->forward,
                              1.5f * sn_maxf(-sn_vec3_dot(sn_vec3_normalize(hand), out), 0));
    reach(
        motors, senses, arm,
        sn_vec3_add_scaled(sn_joint_place(senses, arm->upper), sn_vec3_normalize(hand), 0.93f * arm->length),
        1);
    motors[arm->upper].tension = BRACED_ARM;
    motors[arm->lower].tension = BRACED_ELBOW;
}

void sn_brace(sn_motor *motors, const sn_senses *senses, sn_vec3 way)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 away = sn_vec3_cross(way, SN_VEC3_Y); // turns the top of the body against the fall
    for (int limb = anatomy->head; limb > 0; limb = senses->ragdoll->rig->limbs[limb].parent)
        sn_turn_aim(motors, senses, limb, sn_vec3_scale(away, limb == anatomy->head ? NECK_ARCH : ARCH));
    if (anatomy->head > 0)
        motors[anatomy->head].tension = BRACED_NECK;
    for (int side = 0; side < 2 && anatomy->has_arms; side++)
        reach_for_ground(motors, senses, side, way);
    for (int side = 0; side < 2 && anatomy->has_legs; side++) {
        // Falling backwards it sits, and one leg stays straighter than the other.
        const sn_chain *leg = &anatomy->legs[side];
        float back = sn_maxf(-sn_vec3_dot(way, senses->forward), 0) + sn_maxf(senses->forward.y, 0);
        sn_vec3 foot =
            sn_vec3_add_scaled(sn_vec3_negate(senses->up), senses->forward, 0.6f * sn_minf(back, 1));
        float span = (side == SN_LEFT ? 0.82f : 0.92f) * leg->length;
        reach(motors, senses, leg, sn_vec3_add_scaled(senses->feet[side].hip, sn_vec3_normalize(foot), span),
              1);
        motors[leg->upper].tension = motors[leg->lower].tension = GIVING_LEG;
    }
}

void sn_absorb_with_arms(sn_motor *motors, const sn_senses *senses, float yield_time[2])
{
    const sn_anatomy *anatomy = senses->anatomy;
    for (int side = 0; side < 2 && anatomy->has_arms; side++) {
        const sn_chain *arm = &anatomy->arms[side];
        bool has_landed = sn_limb_is_pressed(senses, arm->end) || sn_limb_is_pressed(senses, arm->lower) ||
                          sn_limb_is_pressed(senses, arm->upper);
        yield_time[side] = has_landed ? BOUNCE_TIME * anatomy->tempo : yield_time[side] - senses->env->dt;
        if (yield_time[side] <= 0)
            continue;
        sn_hold_still(motors, senses, arm->upper);
        sn_hold_still(motors, senses, arm->lower);
        sn_hold_still(motors, senses, arm->end);
        // A back that went on arching would lever the hips up over the arms.
        for (int limb = anatomy->chest; limb > 0; limb = senses->ragdoll->rig->limbs[limb].parent) {
            sn_hold_still(motors, senses, limb);
            motors[limb].tension = GIVING_TRUNK;
        }
    }
}
