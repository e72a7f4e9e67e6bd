// Grips by handle: creating, keeping and destroying them.
#include "character/grips.h"
#include "character/balancing.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/events.h"
#include "character/handoff.h"
#include "character/holding.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/clasp.h"
#include "character/ragdoll/tether.h"
#include "character/rig/overlaps.h"
#include "character/rig/roles.h"
#include "character/wearing.h"
#include "character/wielding.h"
#include "core/assert.h"
#include <sinew/character/attachment.h>
#include <sinew/character/grip.h>
#include <sinew/collision/query.h>
#include <sinew/physics/query.h>
#include <sinew/physics/world.h>

enum { MAX_NEARBY = 8 };

static const float STEADY_SHARE = 0.3f; // of that strength
static const float ICE_SHARE = 0.08f;   // likewise, on ice, where nothing stops what it starts
static const float REACH = 0.07f;       // of its height
static const float PARTING_GAP = 0.04f; // likewise: a ring can be round a wrist without touching it
static const float FOOT_PLAY = 0.02f;   // likewise: a point that is nearer to the ground is on it
static const float CLOSING_ACCELERATION =
    15; // m/s^2: enough to pull itself up, or down to what it cannot lift

typedef struct sn_grip {
    sn_grip_id id;
    sn_grip_def def; // `body` is null if it holds a character; `point` is stale
    int other_joint; // of the limb that it holds
    sn_clasp clasp;
    sn_body_id nearby[MAX_NEARBY];
    int nearby_count;
    bool is_by_sole;     // the point is on the ground, where an ankle cannot go
    bool passes_through; // the capsule: the body is strapped on, or was made in the hand
    bool is_set_aside;   // it passes through the capsule until its holder is up
    sn_merger merger;
} sn_grip;

static bool is_holder(const sn_grip *grip, const sn_character *character)
{
    return sn_handle_equal(grip->def.character.handle, character->id.handle);
}

static bool has_target(const sn_cast *cast, const sn_grip *grip)
{
    return sn_handle_is_null(grip->def.body.handle) || sn_body_is_alive(cast->env.world, grip->def.body);
}

static sn_grip *find_grip(const sn_cast *cast, sn_grip_id id)
{
    sn_grip *grip = sn_roster_find(&cast->grips, id.handle);
    return grip && has_target(cast, grip) ? grip : NULL;
}

static sn_body_id limb_of(const sn_character *character, int joint)
{
    return character->ragdoll->limbs[sn_rig_limb_of(character->rig, joint)].body;
}

static int holding_limb(const sn_character *character, int joint)
{
    int limb = sn_strap_limb(character, joint);
    return limb >= 0 ? limb : sn_rig_limb_of(character->rig, joint);
}

static sn_vec3 nearest_on_limb(const sn_cast *cast, const sn_character *character, int joint, sn_vec3 point)
{
    return sn_nearest_on_limb(character->ragdoll, &cast->env, &character->figure,
                              sn_rig_limb_of(character->rig, joint), point);
}

static bool is_attached_to(const sn_cast *cast, sn_body_id body, sn_character_id id)
{
    return sn_handle_equal(sn_attachment_describe(cast, sn_cast_attachment_of(cast, body)).character.handle,
                           id.handle);
}

static bool is_part_of(const sn_cast *cast, sn_body_id body, sn_character_id id)
{
    return sn_handle_equal(sn_owner_character(sn_body_owner(cast->env.world, body)).handle, id.handle) ||
           is_attached_to(cast, body, id);
}

// The joint that holds is inside its limb and the one above, so these two pass through whatever is at the
// point.
static void pass_through_nearby(sn_cast *cast, const sn_character *holder, const sn_grip *grip, bool passes)
{
    if (!holder->ragdoll || grip->def.joint < 0)
        return;
    int limb = sn_rig_limb_of(holder->rig, grip->def.joint),
        parent = sn_maxi(holder->rig->limbs[limb].parent, 0);
    const sn_limb *limbs = holder->ragdoll->limbs;
    for (int i = 0; i < 2 * grip->nearby_count; i++) {
        sn_body_id own = limbs[i % 2 ? parent : limb].body, other = grip->nearby[i / 2];
        if (passes)
            sn_set_passing(&cast->env, own, other, true);
        else
            sn_begin_parting(&cast->env,
                             (sn_parting){own, other, limbs[0].body, PARTING_GAP * holder->figure.height});
    }
}

// How far the point is above a body that is level and broad enough to stand on, or else INFINITY.
static float height_over_ground(const sn_world *world, sn_body_id body, const sn_shape *reach, sn_vec3 point)
{
    enum { MOST = 4 };
    const float least_level = 0.7f, radius = sn_shape_local_bounds(reach).max.y;
    const sn_shape *shape = sn_body_shape(world, body);
    sn_transform place = sn_body_transform(world, body);
    sn_aabb bounds = sn_shape_bounds(shape, place);
    float least = INFINITY;
    if (sn_minf(bounds.max.x - bounds.min.x, bounds.max.z - bounds.min.z) < radius)
        return least;
    sn_contact_plane planes[MOST];
    sn_transform above = {sn_raised(point, radius), SN_QUAT_IDENTITY};
    for (int i = sn_shape_contact_planes(reach, above, shape, place, radius, planes, MOST); i-- > 0;) {
        float height = sn_vec3_dot(sn_vec3_sub(point, planes[i].point), planes[i].face_normal);
        if (planes[i].face_normal.y > least_level && height > -radius * FOOT_PLAY / REACH)
            least = sn_minf(least, height);
    }
    return least;
}

// The ground stays solid to a foot, which would sink in it under the body's weight.
static void find_nearby(sn_cast *cast, const sn_character *holder, sn_grip *grip, sn_vec3 point)
{
    int joint = holder->rig->limbs[sn_rig_limb_of(holder->rig, grip->def.joint)].joint;
    bool is_leg = sn_is_lower_leg(holder->def.model, joint);
    sn_heap_open_reserve(cast->env.heap);
    sn_shape *reach;
    SN_MUST(reach = sn_shape_create_sphere(cast->env.heap, sn_maxf(REACH * holder->figure.height, 1e-3f),
                                           sn_unexpected));
    sn_heap_close_reserve(cast->env.heap);
    sn_body_id found[2 * MAX_NEARBY];
    sn_transform place = {point, SN_QUAT_IDENTITY};
    int count = sn_mini((int)sn_world_overlap(cast->env.world, reach, place, NULL, found, 2 * MAX_NEARBY),
                        2 * MAX_NEARBY);
    grip->nearby_count = 0;
    grip->is_by_sole = grip->clasp.holds_ground = false;
    for (int i = 0; i < count && grip->nearby_count < MAX_NEARBY; i++) {
        if (is_part_of(cast, found[i], holder->id))
            continue;
        bool may_be_ground =
            is_leg && sn_handle_is_null(sn_owner_character(sn_body_owner(cast->env.world, found[i])).handle);
        float height = may_be_ground ? height_over_ground(cast->env.world, found[i], reach, point) : INFINITY;
        grip->is_by_sole |= height < FOOT_PLAY * holder->figure.height;
        if (height == INFINITY)
            grip->nearby[grip->nearby_count++] = found[i];
        else if (sn_handle_equal(found[i].handle, grip->clasp.held.handle))
            grip->clasp.holds_ground = true;
    }
    sn_shape_release(cast->env.heap, reach);
}

// A hand holds at its joint, and a strap or a sole where the body's surface is nearest.
static void place_on_holder(sn_cast *cast, const sn_character *holder, sn_grip *grip, sn_vec3 point)
{
    int limb = holding_limb(holder, grip->def.joint);
    sn_clasp *clasp = &grip->clasp;
    clasp->holder = holder->ragdoll->limbs[limb].body;
    clasp->is_strap = sn_strap_limb(holder, grip->def.joint) >= 0;
    bool is_leg = sn_is_lower_leg(holder->def.model, holder->rig->limbs[limb].joint);
    clasp->play = is_leg ? FOOT_PLAY * holder->figure.height : 0;
    clasp->holder_point =
        clasp->is_strap || grip->is_by_sole
            ? sn_transform_unpoint(sn_body_transform(cast->env.world, clasp->holder),
                                   nearest_on_limb(cast, holder, grip->def.joint, point))
            : sn_transform_unpoint(sn_posed_limb(holder->ragdoll, &holder->figure, limb),
                                   sn_world_joint(&holder->figure, grip->def.joint).position);
    pass_through_nearby(cast, holder, grip, true);
}

static void aim(sn_cast *cast, const sn_character *holder, sn_grip *grip, sn_vec3 point)
{
    pass_through_nearby(cast, holder, grip, false);
    find_nearby(cast, holder, grip, point);
    place_on_holder(cast, holder, grip, point);
    sn_set_clasp_point(&grip->clasp, &cast->env, point);
}

static bool is_aloft(const sn_character *character)
{
    return sn_has_capsule(character) && !sn_footing_is_ground(&character->controller->footing);
}

static bool is_standing(const sn_character *character)
{
    return sn_is_staggering(character) ? sn_footing_is_ground(&character->balance->stagger.footing)
                                       : sn_has_capsule(character) && !is_aloft(character);
}

static void remove_grip(sn_cast *cast, sn_grip *grip)
{
    sn_character *holder = sn_find_character(cast, grip->def.character);
    sn_character *other = sn_find_character(cast, grip->def.other);
    sn_joint_destroy(cast->env.world, grip->clasp.joint);
    pass_through_nearby(cast, holder, grip, false);
    sn_guard_against(cast, holder, grip->def.body, false); // another grip on it renews that
    sn_unburden_arms(holder->ragdoll);
    SN_UNLIST(&holder->grips, grip);
    if (grip->passes_through || grip->is_set_aside)
        SN_ARRAY_PUSH(cast->env.heap, &holder->parting, grip->def.body);
    if (other) {
        SN_UNLIST(&other->grips, grip);
        sn_merge_capsules(cast, holder, other, &grip->merger, false);
        for (int i = 0; i < other->grips.count; i++) // any that is left merges them again
            other->grips.items[i]->merger.first_limbs[0] = (sn_body_id){SN_HANDLE_NULL};
    }
    sn_roster_remove(cast->env.heap, &cast->grips, grip->id.handle);
    for (int i = 0; i < holder->grips.count; i++) // another may hold the same thing with the same limb
        if (is_holder(holder->grips.items[i], holder))
            pass_through_nearby(cast, holder, holder->grips.items[i], true);
    if (other)
        sn_configure_limbs(cast, other);
    sn_configure_limbs(cast, holder);
}

// With no controller it goes where it is told, and a get-up where its clip does.
static bool is_unstoppable(const sn_character *character)
{
    return (!character->controller || sn_is_rising(character)) && !sn_ragdoll_is_whole(character->ragdoll);
}

static bool is_in_capsule(const sn_world *world, const sn_character *character, sn_body_id body)
{
    return sn_shape_overlap(character->controller->shape.capsule,
                            sn_body_transform(world, character->controller->body), sn_body_shape(world, body),
                            sn_body_transform(world, body));
}

// A get-up sees what its capsule can hit, and what it takes along is neither ground nor scenery.
static void set_aside_while_down(sn_cast *cast, const sn_character *holder, sn_grip *grip)
{
    sn_body_id body = grip->def.body;
    if (!holder->controller || grip->passes_through || !sn_body_is_alive(cast->env.world, body))
        return;
    bool was_aside = grip->is_set_aside;
    grip->is_set_aside = !sn_is_on_its_feet(holder) || sn_is_rising(holder)
                             ? sn_is_portable(holder->ragdoll, &cast->env, &holder->figure, body)
                             : was_aside && is_in_capsule(cast->env.world, holder, body);
    if (grip->is_set_aside || was_aside)
        sn_set_passing(&cast->env, body, holder->controller->body, grip->is_set_aside);
}

// Limbs are made anew when a character's model, size or mass changes.
static void join(sn_cast *cast, sn_grip *grip)
{
    const sn_character *holder = sn_find_character(cast, grip->def.character);
    const sn_character *other = sn_find_character(cast, grip->def.other);
    sn_clasp *clasp = &grip->clasp;
    clasp->held = other ? limb_of(other, grip->other_joint) : grip->def.body;
    if (!sn_handle_equal(clasp->holder.handle,
                         holder->ragdoll->limbs[holding_limb(holder, grip->def.joint)].body.handle))
        place_on_holder(cast, holder, grip, sn_clasp_point(clasp, &cast->env));
    if (other)
        sn_merge_capsules(cast, holder, other, &grip->merger,
                          clasp->is_strap || is_aloft(holder) || is_aloft(other));
    if (!clasp->is_strap)
        sn_guard_against(cast, holder, grip->def.body, true);
    set_aside_while_down(cast, holder, grip);
    clasp->break_force = grip->def.break_force;
    clasp->strength = CLOSING_ACCELERATION * holder->def.mass;
    // It cannot stay on its feet while it pulls itself down or sideways with all its strength.
    bool may_topple =
        !clasp->is_strap && sn_is_staggering(holder) &&
        sn_footing_is_ground(&holder->balance->stagger.footing) &&
        sn_clasp_point(clasp, &cast->env).y < holder->figure.transform.position.y + holder->figure.height;
    clasp->closing_share = may_topple ? STEADY_SHARE : 1;
    if (may_topple && holder->balance->stagger.ground_friction < SN_ICE)
        clasp->closing_share = ICE_SHARE;
    // Two who stand against each other can come no nearer, however hard they pull.
    if (may_topple && other && is_standing(other) && holder->balance->stagger.carrying.closeness > 0.5f)
        clasp->strain = 0;
    clasp->turns_freely = other && !sn_ragdoll_is_whole(other->ragdoll);
    clasp->pays_out = is_unstoppable(holder) || (other && is_unstoppable(other));
    clasp->twist = sn_is_staggering(holder) ? holder->balance->stagger.twist : 0;
    clasp->tempo = sn_tempo(&holder->figure);
    sn_close_clasp(clasp, &cast->env);
}

static bool check_options(const sn_grip_def *def, sn_error *error)
{
    if (!(def->break_force >= 0 && isfinite(def->break_force)))
        return sn_fail(error, "break_force must not be negative");
    return !def->has_point || sn_vec3_largest(sn_vec3_abs(def->point)) <= SN_MAX_COORDINATE ||
           sn_fail(error, "the point of a grip must be within the world");
}

// Replaces a capsule or a limb by its character.
static bool resolve_target(const sn_cast *cast, sn_grip_def *def, sn_error *error)
{
    if (!sn_handle_is_null(def->body.handle)) {
        if (!sn_handle_is_null(def->other.handle))
            return sn_fail(error, "a grip holds a body or a character, not both");
        if (!sn_body_is_alive(cast->env.world, def->body))
            return sn_fail(error, "the body has been destroyed");
        if (is_attached_to(cast, def->body, def->character))
            return sn_fail(error, "a character cannot grab what is attached to it");
        def->other = sn_owner_character(sn_body_owner(cast->env.world, def->body));
    }
    if (sn_handle_is_null(def->other.handle))
        return true;
    def->body = (sn_body_id){0};
    if (sn_handle_equal(def->other.handle, def->character.handle))
        return sn_fail(error, "a character cannot grab itself");
    return sn_find_character(cast, def->other) || sn_fail(error, "the other character has been destroyed");
}

static int joint_nearest_to(const sn_character *character, sn_vec3 point)
{
    const sn_figure *figure = &character->figure;
    int nearest = 0;
    float least = INFINITY;
    point = sn_world_to_model(figure, point);
    for (int i = 0; i < character->rig->limb_count; i++) {
        const sn_rig_limb *limb = &character->rig->limbs[i];
        float gap =
            sn_vec3_distance(point, sn_nearest_on_segment(sn_limb_segment(limb, &figure->pose), point)) -
            limb->radius;
        if (sn_vec3_distance(point, sn_pose_position(&figure->pose, limb->joint)) < 1e-3f * limb->length)
            return limb->joint; // the game has named it by its place
        if (gap < least) {
            least = gap;
            nearest = limb->joint;
        }
    }
    return nearest;
}

static sn_vec3 nearest_point(const sn_world *world, sn_body_id limb, sn_body_id target, sn_vec3 joint)
{
    sn_closest_points closest;
    bool is_apart = sn_body_is_alive(world, limb) && sn_body_is_alive(world, target) &&
                    sn_shape_distance(sn_body_shape(world, limb), sn_body_transform(world, limb),
                                      sn_body_shape(world, target), sn_body_transform(world, target),
                                      4 * SN_MAX_COORDINATE, &closest) &&
                    closest.distance > 0;
    return is_apart ? closest.point_b : joint;
}

static bool is_loose(const sn_world *world, sn_body_id body)
{
    return sn_body_is_alive(world, body) && sn_body_get_type(world, body) == SN_BODY_DYNAMIC;
}

sn_grip_id sn_grip_create(sn_cast *cast, const sn_grip_def *def, sn_error *error)
{
    const size_t limbs = (size_t)64 << 10;
    sn_grip_def resolved = *def;
    sn_character *holder = sn_character_to_change(cast, resolved.character, error);
    if (!holder || !sn_check_joint(holder->def.model, resolved.joint, "the joint", error) ||
        !check_options(&resolved, error) || !resolve_target(cast, &resolved, error) ||
        !sn_heap_admit(cast->env.heap, limbs, error))
        return (sn_grip_id){0};
    sn_world *world = cast->env.world;
    sn_grip *grip = SN_HEAP_NEW(cast->env.heap, sn_grip, 1);
    grip->id.handle = sn_roster_add(cast->env.heap, &cast->grips, grip);
    grip->def = resolved;
    SN_ARRAY_PUSH(cast->env.heap, &holder->grips, grip);
    sn_configure_limbs(cast, holder);

    sn_vec3 joint = sn_world_joint(&holder->figure, resolved.joint).position;
    sn_character *other = sn_find_character(cast, resolved.other);
    if (other) {
        SN_ARRAY_PUSH(cast->env.heap, &other->grips, grip);
        sn_configure_limbs(cast, other);
        int named = sn_owner_joint(sn_body_owner(world, def->body));
        grip->other_joint =
            named >= 0 ? named : joint_nearest_to(other, resolved.has_point ? resolved.point : joint);
    }
    grip->clasp.held = other ? limb_of(other, grip->other_joint) : resolved.body;
    sn_vec3 point = resolved.has_point
                        ? resolved.point
                        : nearest_point(world, limb_of(holder, resolved.joint), grip->clasp.held, joint);
    if (other && sn_strap_limb(holder, resolved.joint) >= 0) // two bodies meet skin to skin
        point = nearest_on_limb(cast, other, grip->other_joint,
                                nearest_on_limb(cast, holder, resolved.joint, point));
    aim(cast, holder, grip, point);
    grip->passes_through = is_loose(world, resolved.body) && sn_has_capsule(holder) &&
                           (grip->clasp.is_strap || is_in_capsule(world, holder, resolved.body));
    if (grip->passes_through)
        sn_set_passing(&cast->env, resolved.body, holder->controller->body, true);
    join(cast, grip);
    return grip->id;
}

void sn_grip_destroy(sn_cast *cast, sn_grip_id id)
{
    sn_grip *grip = sn_roster_find(&cast->grips, id.handle);
    const sn_character *holder = grip ? sn_character_to_change(cast, grip->def.character, NULL) : NULL;
    if (!holder)
        return;
    remove_grip(cast, grip);
    sn_note_letting_go(cast, holder);
}

bool sn_grip_is_alive(const sn_cast *cast, sn_grip_id id)
{
    return find_grip(cast, id) != NULL;
}

sn_grip_def sn_grip_describe(const sn_cast *cast, sn_grip_id id)
{
    const sn_grip *grip = find_grip(cast, id);
    if (!grip)
        return (sn_grip_def){0};
    sn_grip_def def = grip->def;
    def.has_point = true;
    def.point = sn_clasp_point(&grip->clasp, &cast->env);
    return def;
}

bool sn_grip_update(sn_cast *cast, sn_grip_id id, const sn_grip_def *def, sn_error *error)
{
    sn_grip *grip = find_grip(cast, id);
    if (!grip)
        return sn_fail(error, "the grip has been destroyed");
    if (!sn_character_to_change(cast, grip->def.character, error) || !check_options(def, error))
        return false;
    if (def->has_point && !sn_vec3_equal(def->point, sn_clasp_point(&grip->clasp, &cast->env)))
        aim(cast, sn_find_character(cast, grip->def.character), grip, def->point);
    grip->def.break_force = def->break_force;
    join(cast, grip);
    return true;
}

sn_vec3 sn_grip_force(const sn_cast *cast, sn_grip_id id)
{
    const sn_grip *grip = find_grip(cast, id);
    return grip ? sn_joint_get_state(cast->env.world, grip->clasp.joint).force : SN_VEC3_ZERO;
}

void sn_keep_grips(sn_cast *cast, sn_character *character)
{
    for (int i = character->grips.count - 1; i >= 0; i--)
        if (!has_target(cast, character->grips.items[i]))
            remove_grip(cast, character->grips.items[i]);
    if (character->grips.count > 0)
        sn_unburden_arms(character->ragdoll);
    for (int i = character->grips.count - 1; i >= 0; i--) {
        sn_grip *grip = character->grips.items[i];
        if (!is_holder(grip, character))
            continue;
        sn_wield(&grip->clasp, character->ragdoll, &cast->env, &character->figure,
                 holding_limb(character, grip->def.joint));
        join(cast, grip);
    }
}

uint64_t sn_branch_of(const sn_rig *rig, int joint)
{
    int top = sn_rig_limb_of(rig, joint);
    if (sn_limb_is_trunk(rig, top))
        return 0;
    while (!sn_limb_is_trunk(rig, rig->limbs[top].parent))
        top = rig->limbs[top].parent;
    return sn_rig_limbs_under(rig, rig->limbs[top].joint);
}

uint64_t sn_gripping_limbs(const sn_character *character)
{
    uint64_t limbs = 0;
    for (int i = 0; i < character->grips.count; i++) {
        const sn_grip *grip = character->grips.items[i];
        if (!is_holder(grip, character) || sn_strap_limb(character, grip->def.joint) < 0)
            limbs |= sn_branch_of(character->rig,
                                  is_holder(grip, character) ? grip->def.joint : grip->other_joint);
    }
    return limbs;
}

sn_vec3 sn_reach_left(const sn_cast *cast, const sn_character *character)
{
    sn_vec3 farthest = SN_VEC3_ZERO;
    for (int i = 0; i < character->grips.count; i++) {
        const sn_grip *grip = character->grips.items[i];
        if (!is_holder(grip, character) || grip->clasp.is_closed || grip->clasp.is_slipping)
            continue;
        sn_vec3 gap = sn_vec3_scale(sn_clasp_gap(&grip->clasp, &cast->env), grip->clasp.effort);
        if (sn_vec3_length_squared(gap) > sn_vec3_length_squared(farthest))
            farthest = gap;
    }
    return farthest;
}

void sn_report_grips(sn_cast *cast, sn_character *character)
{
    for (int i = 0; i < character->grips.count; i++) {
        sn_grip *grip = character->grips.items[i];
        if (!is_holder(grip, character) || !sn_clasp_has_broken(&grip->clasp, &cast->env))
            continue;
        sn_queue_event(cast, character,
                       (sn_character_event){.type = SN_CHARACTER_GRIP_BREAK, .grip = grip->id});
        remove_grip(cast, grip);
        i--;
    }
}

void sn_rebind_grips(sn_cast *cast, sn_character *character, const sn_model *old)
{
    for (int i = character->grips.count - 1; i >= 0; i--) {
        sn_grip *grip = character->grips.items[i];
        int *joint = is_holder(grip, character) ? &grip->def.joint : &grip->other_joint;
        *joint = sn_same_joint(old, *joint, character->def.model);
        if (*joint < 0)
            remove_grip(cast, grip);
    }
}

void sn_destroy_grips(sn_cast *cast, sn_character *character)
{
    while (character->grips.count > 0)
        remove_grip(cast, character->grips.items[character->grips.count - 1]);
    SN_ARRAY_FREE(cast->env.heap, &character->grips);
}
