// A ragdoll's life: the hand-off, blows, the pose that its bodies give, and coming to rest.
#include "character/feet.h"
#include "character/limbs.h"
#include "character/recovery.h"

#include <sinew/physics/query.h>

#include <string.h>

// For a person; they scale with the character's tempo.
static const float STILL_SPEED = 0.09f, CALM_SPEED = 0.25f, STIRRED_SPEED = 0.4f; // m/s
static const float SETTLE_TIME = 0.3f;
static const float MAX_LIMB_KICK = 9; // m/s: what a limb cannot take of a blow goes on up the body

sn_ragdoll_def sn_default_ragdoll_def(void)
{
    return (sn_ragdoll_def){.root = -1};
}

// The limbs at and below a joint, as bits. A joint that has none below it gives the limb that it is part of.
static uint64_t limbs_under(const sn_rig *rig, int root)
{
    uint64_t bits = 0;
    int top = root < 0 ? 0 : -1;
    for (int pass = 0; !bits; pass++) {
        if (pass > 0)
            top = sn_rig_limb_of(rig, root);
        for (int i = 0; i < rig->limb_count; i++) {
            const sn_rig_limb *limb = &rig->limbs[i];
            if (i == top || (limb->parent >= 0 && (bits >> limb->parent & 1)) ||
                (root >= 0 && sn_skeleton_is_under(rig->model->skeleton, limb->joint, root)))
                bits |= (uint64_t)1 << i;
        }
    }
    return bits;
}

static sn_vec3 center_of_mass(const sn_cast *cast, const sn_character *character)
{
    const sn_limbs *limbs = character->limbs;
    sn_vec3 sum = SN_VEC3_ZERO, origin = character->transform.position;
    float mass = 0;
    for (int i = 0; i < limbs->count; i++) {
        sn_vec3 offset = sn_vec3_sub(sn_body_transform(cast->world, limbs->items[i].body).position, origin);
        sum = sn_vec3_add_scaled(sum, offset, limbs->items[i].mass);
        mass += limbs->items[i].mass;
    }
    return sn_vec3_add_scaled(origin, sum, 1 / mass);
}

// The capsule cannot turn, so a knock moved all of it alike. A body struck at the shins is swept off its
// feet: the struck place keeps the knock's speed, and the rest turns about the centre of mass as a stiff body
// would.
static void turn_with_knock(sn_cast *cast, const sn_character *character)
{
    const sn_limbs *limbs = character->limbs;
    const sn_knock *knock = &character->knock;
    sn_vec3 center = center_of_mass(cast, character);
    float inertia = limbs->items[0].inertia / character->def.mass; // per kilogram
    float arm = knock->point.y - center.y;
    sn_vec3 linear = sn_vec3_scale(knock->change, 1 / (1 + arm * arm / inertia));
    sn_vec3 angular = sn_vec3_scale(sn_vec3_cross(sn_v3(0, arm, 0), linear), 1 / inertia);
    for (int i = 0; i < limbs->count; i++) {
        sn_body_id body = limbs->items[i].body;
        sn_vec3 offset = sn_vec3_sub(sn_body_transform(cast->world, body).position, center);
        sn_vec3 change = sn_vec3_add(sn_vec3_sub(linear, knock->change), sn_vec3_cross(angular, offset));
        sn_body_set_velocity(cast->world, body, sn_vec3_add(sn_body_velocity(cast->world, body), change),
                             NULL);
        sn_body_set_angular_velocity(cast->world, body,
                                     sn_vec3_add(sn_body_angular_velocity(cast->world, body), angular), NULL);
    }
}

void sn_start_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def)
{
    sn_need_rig(cast, character);
    uint64_t free = limbs_under(character->rig, def->root);
    if (sn_is_whole_ragdoll(character) && !(free & 1))
        sn_end_ragdoll(cast, character, sn_maxf(def->fade, sn_default_recover_def().fade), false);
    bool was_ragdoll = sn_is_ragdoll(character), was_whole = sn_is_whole_ragdoll(character);
    sn_footing footing = character->controller ? character->controller->footing : (sn_footing){0};
    sn_set_free_limbs(cast, character, free);

    sn_limbs *limbs = character->limbs;
    limbs->root = free & 1 ? -1 : def->root;
    limbs->wanted_strength = def->strength;
    if (was_ragdoll && def->fade > 0)
        limbs->strength_rate = fabsf(def->strength - limbs->strength) / def->fade;
    else
        limbs->strength = def->strength;
    if (!was_ragdoll)
        limbs->by_machine = limbs->is_weightless = false;
    if (was_ragdoll && (was_whole || !(free & 1)))
        return;
    limbs->still_time = limbs->calm_time = 0;
    limbs->is_calm = limbs->settled = limbs->just_settled = false;
    limbs->was_awake = true;
    limbs->gravity_delay = def->gravity_delay;
    if (def->gravity_delay > 0)
        sn_set_weightless(cast, limbs, true);
    if (!(free & 1))
        return;
    limbs->footing = footing;
    if (character->knock.impulse > 0)
        turn_with_knock(cast, character);
    sn_destroy_recovery(cast, character);
    sn_controller_set_active(cast, character, false);
    sn_reset_feet(character);
}

bool sn_character_ragdoll(sn_cast *cast, sn_character_id id, const sn_ragdoll_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || (def->root != -1 && !sn_check_joint(character->def.model, def->root, "root", error)))
        return false;
    if (!(def->strength >= 0 && def->strength <= 1))
        return sn_fail(error, "strength must be from 0 to 1, not %g", def->strength);
    if (!(def->fade >= 0 && isfinite(def->fade) && def->gravity_delay >= 0 && isfinite(def->gravity_delay)))
        return sn_fail(error, "fade and gravity_delay must be seconds, and not negative");
    sn_start_ragdoll(cast, character, def);
    return true;
}

void sn_fade_strength(const sn_cast *cast, sn_limbs *limbs)
{
    limbs->strength = sn_approach(limbs->strength, limbs->wanted_strength, limbs->strength_rate * cast->dt);
}

// The point of a limb's surface, or of its inside, that is nearest to another.
static sn_vec3 nearest_on_limb(const sn_cast *cast, const sn_character *character, int index, sn_vec3 point)
{
    const sn_rig_limb *plan = &character->rig->limbs[index];
    float radius = plan->radius * character->def.scale;
    float half = 0.5f * plan->length * character->def.scale - radius;
    sn_transform body = sn_body_transform(cast->world, character->limbs->items[index].body);
    sn_vec3 local = sn_transform_unpoint(body, point), core = sn_v3(0, sn_clampf(local.y, -half, half), 0);
    return sn_transform_point(body,
                              sn_vec3_add(core, sn_vec3_clamp_length(sn_vec3_sub(local, core), radius)));
}

static int nearest_limb(const sn_cast *cast, const sn_character *character, sn_vec3 point)
{
    int nearest = 0;
    float least = INFINITY;
    for (int i = 0; i < character->limbs->count; i++) {
        // The centre breaks the tie between limbs that both hold the point.
        sn_vec3 center = sn_body_transform(cast->world, character->limbs->items[i].body).position;
        float distance = sn_vec3_distance(point, nearest_on_limb(cast, character, i, point)) +
                         0.01f * sn_vec3_distance(point, center);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    return nearest;
}

static void push_all_limbs(sn_cast *cast, const sn_limbs *limbs, sn_vec3 impulse)
{
    float mass = 0;
    for (int i = 0; i < limbs->count; i++)
        mass += sn_limb_is_free(limbs, i) ? limbs->items[i].mass : 0;
    for (int i = 0; i < limbs->count; i++)
        sn_body_apply_impulse(cast->world, limbs->items[i].body,
                              sn_vec3_scale(impulse, limbs->items[i].mass / mass), NULL, NULL);
}

bool sn_strike_limbs(sn_cast *cast, const sn_character *character, const sn_blow *blow)
{
    const sn_limbs *limbs = character->limbs;
    if (!sn_is_ragdoll(character))
        return false;
    int limb = blow->has_point ? nearest_limb(cast, character, blow->point) : 0;
    if (!sn_limb_is_free(limbs, limb))
        return false;
    sn_vec3 left = blow->impulse, direction = sn_vec3_normalize(left);
    for (; blow->has_point && limb >= 0 && sn_limb_is_free(limbs, limb);
         limb = character->rig->limbs[limb].parent) {
        sn_body_id body = limbs->items[limb].body;
        sn_vec3 point = nearest_on_limb(cast, character, limb, blow->point);
        float give = sn_body_inverse_mass_at(cast->world, body, point, direction);
        sn_vec3 taken =
            sn_vec3_clamp_length(left, MAX_LIMB_KICK * sn_tempo(character) / sn_maxf(give, 1e-9f));
        sn_body_apply_impulse(cast->world, body, taken, &point, NULL);
        left = sn_vec3_sub(left, taken);
    }
    push_all_limbs(cast, limbs, left);
    return true;
}

// Only rotations are taken from the bodies, so that bones keep their length however far a joint is strained.
void sn_pose_from_limbs(const sn_cast *cast, sn_character *character)
{
    const sn_limbs *limbs = character->limbs;
    const sn_rig *rig = character->rig;
    sn_pose *pose = &character->pose;
    sn_transform joints[SN_MAX_LIMBS]; // in model space
    signed char limb_at[SN_MAX_JOINTS];
    memset(limb_at, -1, (size_t)rig->model->joint_count);
    if (limbs->root < 0)
        sn_pose_copy(pose, &limbs->held);
    for (int i = 0; i < limbs->count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!sn_limb_is_free(limbs, i) || !sn_body_is_alive(cast->world, limbs->items[i].body))
            continue;
        sn_transform body = sn_body_transform(cast->world, limbs->items[i].body);
        joints[i] = sn_transform_mul(sn_transform_relative(character->transform, body),
                                     sn_transform_inverse(sn_limb_center(character, i)));
        joints[i].position = sn_vec3_scale(joints[i].position, 1 / character->def.scale);
        limb_at[plan->joint] = (signed char)i;
        bool is_top = i > 0 && (plan->detached || !sn_limb_is_free(limbs, plan->parent));
        int count = 0;
        const int *below =
            limbs->root >= 0 && is_top ? sn_skeleton_subtree(pose->skeleton, plan->joint, &count) : NULL;
        for (int k = 1; k < count; k++)
            sn_pose_set_local(pose, below[k], sn_pose_local(&limbs->held, below[k]));
    }
    for (int joint = 0; joint < rig->model->joint_count; joint++) {
        int i = (int)limb_at[joint];
        if (i < 0)
            sn_pose_update_joint(pose, joint);
        else
            sn_pose_place_joint(pose, joint, i == 0 ? &joints[i].position : NULL, joints[i].rotation);
    }
    for (int i = 1; i < limbs->count; i++) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!plan->detached || limb_at[plan->joint] < 0)
            continue;
        sn_transform parent = sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, pose, rig->limbs[plan->parent].joint);
        sn_pose_set_position(pose, plan->joint, sn_transform_point(parent, limbs->items[i].socket));
    }
}

typedef struct ground_search {
    const sn_world *world;
    sn_character_id self;
} ground_search;

static bool is_not_own(void *user, sn_body_id body, uint64_t tag)
{
    (void)tag;
    const ground_search *search = user;
    return !sn_handle_equal(sn_owner_character(sn_body_owner(search->world, body)).handle,
                            search->self.handle);
}

// The character is under its hips, level with its lowest limb.
static void follow_bodies(const sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    if (!sn_body_is_alive(cast->world, limbs->items[0].body))
        return;
    sn_vec3 hips = sn_body_transform(cast->world, limbs->items[0].body).position, feet = hips;
    for (int i = 0; i < limbs->count; i++) {
        const sn_rig_limb *plan = &character->rig->limbs[i];
        if (!sn_body_is_alive(cast->world, limbs->items[i].body))
            continue;
        sn_transform body = sn_body_transform(cast->world, limbs->items[i].body);
        float reach =
            fabsf(sn_quat_rotate(body.rotation, SN_VEC3_Y).y) * (0.5f * plan->length - plan->radius) +
            plan->radius;
        feet.y = sn_minf(feet.y, body.position.y - reach * character->def.scale);
    }
    ground_search search = {cast->world, character->id};
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = limbs->items[0].body;
    filter.accept = is_not_own;
    filter.user = &search;
    sn_query_hit hit;
    limbs->footing = (sn_footing){0};
    if (sn_world_raycast(cast->world, hips, sn_v3(0, -1, 0), hips.y - feet.y + 0.05f * character->height,
                         &filter, &hit)) {
        limbs->footing = (sn_footing){hit.body, hit.point, hit.normal};
        feet.y = sn_maxf(feet.y, hit.point.y);
    }
    character->transform.position = sn_inside_world(feet);
}

// Speeds are taken against whatever carries the limbs: the ground, or the rest of the character. Motors may
// keep limbs moving for ever, so with strength only the body as a whole has to be still.
static void watch_for_rest(const sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    bool is_whole = sn_is_whole_ragdoll(character);
    sn_vec3 momentum = SN_VEC3_ZERO, relative_momentum = SN_VEC3_ZERO;
    float mass = 0, energy = 0;
    for (int i = 0; i < limbs->count; i++) {
        sn_limb *limb = &limbs->items[i];
        if (!sn_limb_is_free(limbs, i))
            continue;
        limb->velocity = sn_body_velocity(cast->world, limb->body);
        sn_vec3 velocity = limb->velocity, carried = character->velocity;
        if (is_whole)
            carried = sn_body_point_velocity(cast->world, limbs->footing.body,
                                             sn_body_transform(cast->world, limb->body).position);
        sn_vec3 relative = sn_vec3_sub(velocity, carried);
        mass += limb->mass;
        momentum = sn_vec3_add_scaled(momentum, velocity, limb->mass);
        relative_momentum = sn_vec3_add_scaled(relative_momentum, relative, limb->mass);
        energy += limb->mass * sn_vec3_length_squared(relative);
    }
    if (is_whole)
        character->velocity = sn_vec3_scale(momentum, 1 / mass);
    float speed =
        (limbs->strength > 0 ? 0.5f * sn_vec3_length(relative_momentum) / mass : sqrtf(energy / mass)) /
        sn_tempo(character);
    limbs->still_time = speed < STILL_SPEED && !limbs->is_weightless ? limbs->still_time + cast->dt : 0;
    bool is_slow =
        speed < (limbs->is_calm ? STIRRED_SPEED : CALM_SPEED) && sn_footing_is_ground(&limbs->footing);
    limbs->calm_time = is_slow && !limbs->is_weightless ? limbs->calm_time + cast->dt : 0;
    limbs->is_calm = limbs->calm_time > SETTLE_TIME * sn_tempo(character);
    bool was_settled = limbs->settled;
    limbs->settled =
        was_settled ? speed < STIRRED_SPEED : limbs->still_time > SETTLE_TIME * sn_tempo(character);
    limbs->just_settled = limbs->settled && !was_settled;
}

void sn_read_limbs(const sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    bool is_awake = sn_body_is_awake(cast->world, limbs->items[0].body);
    bool is_frozen = !is_awake && !limbs->was_awake && sn_is_limp(character) && character->springs.count == 0;
    limbs->was_awake = is_awake;
    if (is_frozen && limbs->settled) {
        limbs->just_settled = false;
        return;
    }
    if (sn_is_whole_ragdoll(character))
        follow_bodies(cast, character);
    sn_pose_from_limbs(cast, character);
    watch_for_rest(cast, character);
}

bool sn_lies_face_up(const sn_character *character)
{
    const sn_rig *rig = character->rig;
    return rig && sn_quat_rotate(sn_world_joint(character, rig->limbs[0].joint).rotation, rig->belly).y > 0;
}

bool sn_character_is_ragdoll(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_is_ragdoll(character);
}

bool sn_character_is_settled(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_is_ragdoll(character) && character->limbs->settled;
}

bool sn_character_is_face_up(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && sn_lies_face_up(character);
}
