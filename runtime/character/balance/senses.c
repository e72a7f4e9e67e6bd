#include "character/balance/senses.h"
#include "character/balance/pulls.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include <sinew/character/cast.h>
#include <sinew/physics/inspect.h>

static const float LEAST_GRAVITY = 0.1f;
static const float TOUCH_GAP = 0.008f;    // of a leg's length
static const float HEEL_REACH = 0.97f;    // of a leg's length
static const float MOST_HEEL_LIFT = 0.8f; // radians
static const float DORSIFLEXION = 0.75f;  // radians that a shin leans over a flat foot
static const float STEEPEST = 0.5f;       // the least Y of a normal that counts as ground

typedef struct view {
    const sn_world *world;
    const sn_links *overlooked;
} view;

static bool is_scenery(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const view *sight = user;
    return !sn_body_owner(sight->world, body) && !sn_is_linked(sight->overlooked, body);
}

bool sn_probe(const sn_senses *senses, sn_vec3 origin, sn_vec3 direction, float distance, sn_query_hit *hit)
{
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = senses->ragdoll->limbs[0].body;
    filter.accept = is_scenery;
    view sight = {senses->env->world, &senses->overlooked};
    filter.user = &sight;
    return sn_world_raycast(senses->env->world, origin, direction, distance, &filter, hit);
}

static bool is_with_itself(const sn_world *world, const sn_contact_info *contact)
{
    return sn_handle_equal(sn_owner_character(sn_body_owner(world, contact->a)).handle,
                           sn_owner_character(sn_body_owner(world, contact->b)).handle);
}

typedef struct bearing_search {
    const sn_senses *senses;
    sn_underfoot found;
    float most;
} bearing_search;

static void note_contact(void *user, const sn_contact_info *contact)
{
    bearing_search *search = user;
    const sn_world *world = search->senses->env->world;
    if (contact->normal.y < STEEPEST || is_with_itself(world, contact))
        return;
    for (uint32_t i = 0; i < contact->point_count; i++) {
        float force = contact->points[i].force;
        if (force <= 0 && contact->points[i].separation > TOUCH_GAP * search->senses->anatomy->leg_length)
            continue;
        search->found.load += force;
        if (search->found.is_touching && force <= search->most)
            continue;
        search->found.is_touching = true;
        search->found.point = contact->points[i].position;
        search->found.normal = contact->normal;
        search->found.body = contact->b;
        search->most = force;
    }
}

static sn_underfoot bearing_of(const sn_senses *senses, int limb)
{
    const sn_world *world = senses->env->world;
    bearing_search search = {senses, {.normal = SN_VEC3_Y}};
    sn_body_visit_contacts(world, senses->ragdoll->limbs[limb].body, note_contact, &search);
    sn_underfoot *found = &search.found;
    if (found->is_touching) {
        found->friction = sn_body_describe(world, found->body).friction;
        found->velocity = sn_vec3_add(sn_body_point_velocity(world, found->body, found->point),
                                      sn_body_surface_velocity(world, found->body, found->normal));
    }
    return *found;
}

typedef struct pressure_search {
    const sn_world *world;
    bool is_found;
} pressure_search;

static void note_pressure(void *user, const sn_contact_info *contact)
{
    pressure_search *search = user;
    if (is_with_itself(search->world, contact))
        return;
    for (uint32_t i = 0; i < contact->point_count; i++)
        search->is_found |= contact->points[i].force > 0;
}

bool sn_limb_is_pressed(const sn_senses *senses, int limb)
{
    pressure_search search = {senses->env->world, false};
    sn_body_visit_contacts(search.world, senses->ragdoll->limbs[limb].body, note_pressure, &search);
    return search.is_found;
}

// The point is the mean, and the rest is that of the foot that bears most.
static void sense_ground(sn_senses *senses)
{
    const sn_anatomy *anatomy = senses->anatomy;
    sn_vec3 sum = SN_VEC3_ZERO;
    float load = 0, count = 0;
    senses->ground = (sn_underfoot){.normal = SN_VEC3_Y};
    for (uint64_t left = anatomy->has_legs ? anatomy->foot_limbs : anatomy->leg_limbs | anatomy->foot_limbs;
         left; left &= left - 1) {
        int limb = __builtin_ctzll(left);
        sn_underfoot bearing = bearing_of(senses, limb);
        if (anatomy->has_legs)
            senses->feet[limb == anatomy->legs[1].end].ground = bearing;
        if (!bearing.is_touching)
            continue;
        if (!senses->ground.is_touching || bearing.load > senses->ground.load)
            senses->ground = bearing;
        sum = sn_vec3_add(sum, sn_vec3_sub(bearing.point, senses->center));
        load += bearing.load;
        count++;
    }
    senses->ground.load = load;
    senses->ground.point = sn_vec3_add_scaled(senses->center, sum, 1 / sn_maxf(count, 1));
}

static void sense_momentum(sn_senses *senses)
{
    const sn_ragdoll *ragdoll = senses->ragdoll;
    const sn_world *world = senses->env->world;
    // Sums over the legs, and over the rest. Moments are about the pelvis.
    struct sums {
        float mass;
        sn_vec3 moment, momentum, spin;
    } parts[2] = {0};
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id body = ragdoll->limbs[i].body;
        senses->limbs[i] = sn_body_transform(world, body);
        sn_twist twist = {sn_body_velocity(world, body), sn_body_angular_velocity(world, body)};
        if (i == 0)
            senses->pelvis = twist;
        struct sums *part = &parts[senses->anatomy->leg_limbs >> i & 1];
        float mass = ragdoll->limbs[i].mass;
        sn_vec3 arm = sn_vec3_sub(senses->limbs[i].position, senses->limbs[0].position);
        part->mass += mass;
        part->moment = sn_vec3_add_scaled(part->moment, arm, mass);
        part->momentum = sn_vec3_add_scaled(part->momentum, twist.linear, mass);
        part->spin = sn_vec3_add(sn_vec3_add_scaled(part->spin, sn_vec3_cross(arm, twist.linear), mass),
                                 sn_mat3_apply(sn_body_inertia(world, body), twist.angular));
    }
    sn_vec3 offset = sn_vec3_scale(sn_vec3_add(parts[0].moment, parts[1].moment), 1 / senses->anatomy->mass);
    sn_vec3 momentum = sn_vec3_add(parts[0].momentum, parts[1].momentum);
    senses->center = sn_vec3_add(senses->limbs[0].position, offset);
    senses->velocity = sn_vec3_scale(momentum, 1 / senses->anatomy->mass);
    senses->spin = sn_vec3_sub(sn_vec3_add(parts[0].spin, parts[1].spin), sn_vec3_cross(offset, momentum));
    sn_vec3 trunk = sn_vec3_sub(parts[0].spin, sn_vec3_cross(parts[0].moment, senses->pelvis.linear));
    senses->trunk_spin = sn_vec3_scale(trunk, 1 / senses->anatomy->trunk_inertia);
    senses->trunk_spin.y = senses->pelvis.angular.y;
}

static void sense_animation(sn_senses *senses, const sn_figure *figure)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_ragdoll *ragdoll = senses->ragdoll;
    sn_transform posed[SN_MAX_LIMBS] = {ragdoll->limbs[0].target};
    sn_vec3 moment = SN_VEC3_ZERO;
    for (int i = 1; i < ragdoll->count; i++) {
        posed[i] = sn_transform_mul(posed[ragdoll->rig->limbs[i].parent], ragdoll->limbs[i].target);
        moment = sn_vec3_add_scaled(moment, sn_vec3_sub(posed[i].position, posed[0].position),
                                    ragdoll->limbs[i].mass);
    }
    senses->animated_pelvis = posed[0];
    senses->animated_center = sn_vec3_add_scaled(posed[0].position, moment, 1 / anatomy->mass);
    senses->animated_hands =
        sn_minf(posed[anatomy->arms[0].end].position.y, posed[anatomy->arms[1].end].position.y) -
        posed[0].position.y;
    senses->animated_floor = figure->transform.position.y;
    senses->heading = sn_yaw_rotation(sn_yaw_of(sn_quat_mul(figure->transform.rotation, anatomy->facing)));
    sn_quat turn = sn_quat_mul(senses->limbs[0].rotation, sn_quat_inverse(posed[0].rotation));
    senses->lean = sn_quat_to_rotation_vector(turn);
    sn_mat3 axes = sn_mat3_from_quat(sn_quat_mul(turn, senses->heading));
    senses->left = axes.x;
    senses->up = axes.y;
    senses->forward = axes.z;
    for (int side = 0; side < 2 && anatomy->has_legs; side++) {
        const sn_chain *leg = &anatomy->legs[side];
        sn_foot_sense *foot = &senses->feet[side];
        foot->sole = sn_transform_mul(senses->limbs[leg->end], anatomy->soles[side].frame);
        foot->animated = sn_transform_mul(posed[leg->end], anatomy->soles[side].frame);
        foot->hip = sn_joint_place(senses, leg->upper);
        foot->ankle = sn_joint_place(senses, leg->end);
    }
}

sn_quat sn_lying_flat(sn_quat sole, sn_vec3 normal)
{
    return sn_quat_mul(sn_quat_between(sn_quat_rotate(sole, SN_VEC3_Y), normal), sole);
}

// The heel rises once the leg is nearly straight, or leans farther than an ankle bends.
float sn_heel_lift(const sn_senses *senses, int side, sn_vec3 hip)
{
    const sn_foot_sense *foot = &senses->feet[side];
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_vec3 leg = sn_quat_unrotate(foot->flat, sn_vec3_sub(hip, foot->flat_ankle));
    float length = sn_vec3_length(leg), slant = leg.z / sn_maxf(length, 1e-6f);
    float lack = length - HEEL_REACH * senses->anatomy->legs[side].length;
    float lever = sn_maxf(sole->half_length - sole->ankle.z, sole->half_length);
    float shin = sn_atan2f(leg.z, leg.y) + sn_acosf(sn_minf(length / senses->anatomy->legs[side].length, 1));
    float reaching = sn_minf(sn_maxf(lack / lever, slant - 0.45f), 3 * (slant - 0.15f));
    return sn_clampf(sn_maxf(reaching, shin - DORSIFLEXION), 0, MOST_HEEL_LIFT);
}

static void sense_heel(sn_senses *senses, int side)
{
    sn_foot_sense *foot = &senses->feet[side];
    const sn_sole *sole = &senses->anatomy->soles[side];
    foot->flat = sn_lying_flat(foot->sole.rotation, foot->ground.normal);
    bool is_on_toes = sn_vec3_dot(sn_quat_rotate(foot->sole.rotation, SN_VEC3_Z), foot->ground.normal) < 0;
    sn_vec3 pivot = sn_v3(0, 0, is_on_toes ? sole->half_length : -sole->half_length);
    foot->flat_ankle = sn_vec3_add(sn_transform_point(foot->sole, pivot),
                                   sn_quat_rotate(foot->flat, sn_vec3_sub(sole->ankle, pivot)));

    foot->borne =
        (sn_aabb){{-sole->half_width, 0, -sole->half_length}, {sole->half_width, 0, sole->half_length}};
    if (foot->ground.is_touching) {
        sn_vec3 middle = sn_vec3_sub(foot->flat_ankle, sn_quat_rotate(foot->flat, sole->ankle));
        middle.y = foot->ground.point.y +
                   sn_rise_along(foot->ground.normal, sn_vec3_sub(middle, foot->ground.point));
        foot->borne = sn_borne_part(senses, side, middle, foot->flat);
    }
    sn_vec3 velocity = sn_body_point_velocity(
        senses->env->world, senses->ragdoll->limbs[senses->anatomy->legs[side].end].body, foot->ground.point);
    foot->slip =
        foot->ground.is_touching ? sn_flat(sn_vec3_sub(velocity, foot->ground.velocity)) : SN_VEC3_ZERO;

    foot->heel_lift = sn_heel_lift(senses, side, foot->hip);
}

void sn_sense(sn_senses *senses, const sn_anatomy *anatomy, const sn_ragdoll *ragdoll,
              const sn_environment *env, const sn_figure *figure)
{
    senses->anatomy = anatomy;
    senses->ragdoll = ragdoll;
    senses->env = env;
    senses->gravity = sn_maxf(-env->gravity.y, LEAST_GRAVITY);
    senses->weight = anatomy->mass * senses->gravity;
    sense_momentum(senses);
    sense_animation(senses, figure);
    sense_ground(senses);
    sn_sense_pulls(senses, figure);
    for (int side = 0; side < 2 && anatomy->has_legs; side++)
        sense_heel(senses, side);
}
