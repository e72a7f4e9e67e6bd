// A tick is divided into substeps of about one length, whatever the tick rate. In each the spring is
// integrated exactly, so no stiffness makes it blow up and no damping is added. Then the particle is put back
// at the bone's length, outside the body and within its angle, and its velocity takes up that correction.
//
// A bone that only followed the one above would pass on more swing than it got, and a long chain would writhe
// for seconds. So each bone also pulls on the one above, is damped against the pose and not against that
// bone, and far down a chain takes on only part of its curl.
#include "character/pose/spring_chain.h"

// A sprinter's foot moves about its own width in a substep, so it cannot jump over a bone.
static const float SUBSTEP_RATE = 240;
enum { MAX_SUBSTEPS = 64, CONTACT_PASSES = 4 };

// A swing faster than this shows only as flicker, so it is given a little damping, in full at twice the rate.
static const float FLICKER_HERTZ = 15, FLICKER_DAMPING = 0.1f;
static const float MIN_LEVER = 0.2f; // of a bone: a contact nearer its joint pushes as if it were here

// The share of a bone's tension that the one above feels: Mueller, Kim and Chentanez, "Fast Simulation of
// Inextensible Hair and Fur" (2012). All of it would be unstable.
static const float REACTION = 0.9f;
static const float MIN_LOWER_DAMPING = 0.4f; // below the first bone: with less, a chain can flutter for ever
static const float CURLED_DEPTH = 2;         // bones down to here take on the whole swing of the one above

// Offset and velocity after a substep, each as a sum of the offset, velocity and steady acceleration before
// it.
typedef struct oscillator {
    double offset[3], velocity[3];
} oscillator;

static oscillator followed_by(oscillator first, oscillator second)
{
    oscillator both;
    for (int i = 0; i < 3; i++) {
        both.offset[i] = second.offset[0] * first.offset[i] + second.offset[1] * first.velocity[i];
        both.velocity[i] = second.velocity[0] * first.offset[i] + second.velocity[1] * first.velocity[i];
    }
    both.offset[2] += second.offset[2];
    both.velocity[2] += second.velocity[2];
    return both;
}

// The matrix exponential of x'' = a - k x - c x', by scaling and squaring: one form serves every damping.
static oscillator solve_oscillator(const sn_spring_def *def, float damping, double seconds)
{
    enum { TERMS = 6 };
    double omega = 2 * (double)SN_PI * def->hertz;
    float ratio = sn_maxf(damping, FLICKER_DAMPING * sn_clampf(def->hertz / FLICKER_HERTZ - 1, 0, 1));
    double k = omega * omega, c = 2 * ratio * omega + def->drag;
    int halvings = 0;
    for (; (omega + c) * seconds > 0.125; seconds /= 2)
        halvings++;
    oscillator sum = {{1, 0, 0}, {0, 1, 0}};
    for (int i = 0; i < 3; i++) {
        double x = i == 0, v = i == 1, a = i == 2;
        for (int n = 1; n <= TERMS; n++) {
            double acceleration = (n == 1 ? a : 0) - k * x - c * v;
            x = v * seconds / n;
            v = acceleration * seconds / n;
            sum.offset[i] += x;
            sum.velocity[i] += v;
        }
    }
    for (; halvings > 0; halvings--)
        sum = followed_by(sum, sum);
    return sum;
}

static sn_vec3 weighted_sum(const double weights[3], sn_vec3 offset, sn_vec3 velocity, sn_vec3 acceleration)
{
    sn_vec3 sum = sn_vec3_add_scaled(sn_vec3_scale(offset, (float)weights[0]), velocity, (float)weights[1]);
    return sn_vec3_add_scaled(sum, acceleration, (float)weights[2]);
}

static sn_segment segment_between(sn_segment from, sn_segment to, float t)
{
    return (sn_segment){sn_vec3_lerp(from.a, to.a, t), sn_vec3_lerp(from.b, to.b, t)};
}

static float distance_to(sn_segment core, sn_vec3 point)
{
    return sn_vec3_distance(point, sn_nearest_on_segment(core, point));
}

// The capsules only approximate the body, so a tip may be as deep in one as it is in the rest pose. The rest
// of a bone is kept out too, so that a limb cannot slip between two tips, unless it starts inside.
static sn_vec3 push_out(const sn_spring_chain *chain, const sn_spring_bone *bone,
                        const sn_spring_obstacle *obstacle, float t, sn_vec3 tip)
{
    sn_segment core = segment_between(obstacle->from, obstacle->to, t);
    sn_vec3 point = sn_nearest_to_segment((sn_segment){bone->base, tip}, core);
    sn_vec3 away = sn_vec3_sub(point, sn_nearest_on_segment(core, point));
    float distance = sn_vec3_length(away);
    if (distance >= obstacle->radius)
        return tip;
    float at_rest =
        chain->scale * distance_to(obstacle->rest, sn_nearest_to_segment(bone->rest, obstacle->rest));
    float clearance =
        at_rest < obstacle->radius ? 0 : sn_minf(obstacle->radius, distance_to(core, bone->base));
    float lever = sn_maxf(sn_vec3_distance(bone->base, point) / sn_vec3_distance(bone->base, tip), MIN_LEVER);
    if (distance < clearance)
        tip = sn_vec3_add_scaled(tip, sn_vec3_normalize(away), (clearance - distance) / lever);
    away = sn_vec3_sub(tip, sn_nearest_on_segment(core, tip));
    clearance = sn_minf(obstacle->radius, chain->scale * distance_to(obstacle->rest, bone->rest.b));
    return sn_vec3_add_scaled(tip, sn_vec3_normalize(away), sn_maxf(clearance - sn_vec3_length(away), 0));
}

static sn_vec3 within_angle(sn_vec3 way, sn_vec3 posed, float angle)
{
    float cosine = sn_cosf(angle);
    if (sn_vec3_dot(way, posed) >= cosine)
        return way;
    sn_vec3 side = sn_vec3_normalize_or(sn_vec3_reject(way, posed), sn_vec3_perpendicular(posed));
    return sn_vec3_add_scaled(sn_vec3_scale(posed, cosine), side, sn_sinf(angle));
}

// Sets a bone's base at a share `t` of the tick, and its swing to what it takes on from its parent. Returns
// its target.
static sn_vec3 hang_from_parent(const sn_spring_chain *chain, sn_spring_bone *bone, float t)
{
    bone->base = sn_vec3_lerp(bone->from.joint, bone->to.joint, t);
    bone->swing = SN_QUAT_IDENTITY;
    if (bone->parent >= 0) {
        const sn_spring_bone *parent = &chain->bones[bone->parent];
        sn_vec3 link = sn_vec3_sub(bone->base, sn_vec3_lerp(parent->from.joint, parent->to.joint, t));
        bone->base = sn_vec3_add(parent->base, sn_quat_rotate(parent->swing, link));
        bone->swing = parent->swing;
        if ((float)bone->depth > CURLED_DEPTH)
            bone->swing = sn_quat_nlerp(SN_QUAT_IDENTITY, parent->swing, CURLED_DEPTH / (float)bone->depth);
    }
    return sn_vec3_add(bone->base,
                       sn_quat_rotate(bone->swing, sn_vec3_lerp(bone->from.to_tip, bone->to.to_tip, t)));
}

// Where a bone points when its own joint is as the pose has it.
static sn_vec3 unbent_way(const sn_spring_chain *chain, const sn_spring_bone *bone, sn_vec3 to_target)
{
    if (bone->parent < 0)
        return to_target;
    return sn_quat_rotate(chain->bones[bone->parent].swing, sn_quat_unrotate(bone->swing, to_target));
}

// Moves the particle to the nearest place to `free` that the bone allows.
static void constrain(const sn_spring_chain *chain, sn_spring_bone *bone, float t, sn_vec3 free)
{
    sn_vec3 posed = sn_vec3_sub(bone->target, bone->base);
    float length = sn_vec3_length(posed);
    posed = sn_vec3_normalize_or(posed, SN_VEC3_Y);
    sn_vec3 way = sn_vec3_normalize_or(sn_vec3_sub(free, bone->base), posed);
    for (int pass = 0; pass < CONTACT_PASSES && length > 0; pass++) {
        sn_vec3 tip = sn_vec3_add_scaled(bone->base, way, length), pushed = tip;
        for (uint64_t near = bone->near; near; near &= near - 1)
            pushed = push_out(chain, bone, &chain->obstacles[__builtin_ctzll(near)], t, pushed);
        if (sn_vec3_equal(pushed, tip))
            break;
        way = sn_vec3_normalize_or(sn_vec3_sub(pushed, bone->base), way);
    }
    if (chain->def->has_max_angle)
        way = within_angle(way, unbent_way(chain, bone, posed), chain->def->max_angle);
    bone->position = sn_vec3_add_scaled(bone->base, way, length);
    bone->swing = sn_quat_mul(sn_quat_between(posed, way), bone->swing);
}

void sn_spring_chain_start(const sn_spring_chain *chain)
{
    for (sn_spring_bone *bone = chain->bones; bone < chain->bones + chain->bone_count; bone++) {
        bone->near = chain->obstacle_count > 0 ? UINT64_MAX >> (64 - chain->obstacle_count) : 0;
        bone->target = hang_from_parent(chain, bone, 1);
        bone->velocity = SN_VEC3_ZERO;
        constrain(chain, bone, 1, bone->target);
    }
}

// A bone stays within its length of its joint, and that moves by about what the particle above it does.
static void find_near_obstacles(const sn_spring_chain *chain, sn_spring_bone *bone, float dt)
{
    float length = sn_vec3_length(bone->to.to_tip);
    float reach = 1.5f * length + sn_vec3_distance(bone->from.joint, bone->to.joint);
    if (bone->parent >= 0)
        reach += sn_vec3_length(chain->bones[bone->parent].velocity) * dt;
    bone->near = 0;
    for (int i = 0; i < chain->obstacle_count; i++) {
        const sn_spring_obstacle *obstacle = &chain->obstacles[i];
        float sweep = sqrtf(sn_maxf(sn_vec3_distance_squared(obstacle->from.a, obstacle->to.a),
                                    sn_vec3_distance_squared(obstacle->from.b, obstacle->to.b)));
        if (distance_to(obstacle->from, bone->base) < reach + sweep + obstacle->radius)
            bone->near |= (uint64_t)1 << i;
    }
}

// A leaf's bone is made up, and weighs nothing.
static void pull_on_parent(const sn_spring_chain *chain, const sn_spring_bone *bone, sn_vec3 impulse)
{
    if (bone->child < 0 || bone->parent < 0 || chain->bones[bone->parent].child != bone->joint)
        return;
    sn_spring_bone *parent = &chain->bones[bone->parent];
    sn_vec3 way = sn_vec3_normalize(sn_vec3_sub(bone->position, bone->base));
    parent->velocity =
        sn_vec3_add_scaled(parent->velocity, way, REACTION * sn_maxf(-sn_vec3_dot(impulse, way), 0));
}

static sn_vec3 posed_move(const sn_spring_bone *bone)
{
    return sn_vec3_sub(sn_vec3_add(bone->to.joint, bone->to.to_tip),
                       sn_vec3_add(bone->from.joint, bone->from.to_tip));
}

void sn_spring_chain_step(const sn_spring_chain *chain, float dt)
{
    int count = sn_clampi((int)(dt * SUBSTEP_RATE + 0.5f), 1, MAX_SUBSTEPS);
    float rate = (float)count / dt;
    float lower_damping = sn_maxf(chain->def->damping, MIN_LOWER_DAMPING);
    float damper = 4 * SN_PI * chain->def->hertz * lower_damping;
    oscillator first = solve_oscillator(chain->def, chain->def->damping, (double)dt / count);
    oscillator lower = solve_oscillator(chain->def, lower_damping, (double)dt / count);
    for (int i = 0; i < chain->bone_count; i++)
        find_near_obstacles(chain, &chain->bones[i], dt);
    for (int substep = 1; substep <= count; substep++) {
        float t = (float)substep / (float)count;
        for (sn_spring_bone *bone = chain->bones; bone < chain->bones + chain->bone_count; bone++) {
            const oscillator *spring = bone->parent < 0 ? &first : &lower;
            sn_vec3 offset = sn_vec3_sub(bone->position, bone->target),
                    target = hang_from_parent(chain, bone, t);
            sn_vec3 carried = sn_vec3_scale(sn_vec3_sub(target, bone->target), rate);
            sn_vec3 velocity = sn_vec3_sub(bone->velocity, carried);
            sn_vec3 acceleration = sn_vec3_add_scaled(chain->acceleration, carried, -chain->def->drag);
            acceleration = sn_vec3_add_scaled(
                acceleration, sn_vec3_add_scaled(carried, posed_move(bone), -1 / dt), -damper);
            sn_vec3 free = sn_vec3_add(target, weighted_sum(spring->offset, offset, velocity, acceleration));
            velocity = sn_vec3_add(carried, weighted_sum(spring->velocity, offset, velocity, acceleration));
            bone->target = target;
            constrain(chain, bone, t, free);
            sn_vec3 unheld = sn_vec3_add_scaled(bone->velocity, chain->acceleration, 1 / rate);
            bone->velocity = sn_vec3_add_scaled(velocity, sn_vec3_sub(bone->position, free), rate);
            pull_on_parent(chain, bone, sn_vec3_sub(bone->velocity, unheld));
        }
    }
}
