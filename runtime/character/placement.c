// Where a character is, and the orders that move it.
#include "animation/outlook.h"
#include "character/attachments.h"
#include "character/balancing.h"
#include "character/common/upright.h"
#include "character/pose/foot_planting.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/clearance.h"
#include "character/tethering.h"
#include <sinew/physics/world.h>

static const float MAX_NUDGE = 0.05f; // of the height

// The previous transform moves too, so that neither interpolation nor a new ragdoll takes the jump for
// velocity.
static void teleport(sn_cast *cast, sn_character *character, sn_transform to)
{
    sn_transform from = character->figure.transform;
    bool only_turns = sn_vec3_equal(from.position, to.position);
    character->figure.transform = to;
    if (!only_turns) {
        sn_vec3 jump = sn_vec3_sub(to.position, from.position);
        // A game that keeps its hero on a plane or a track sets the position on every tick.
        bool is_nudge = sn_vec3_length(jump) < MAX_NUDGE * character->figure.height && jump.y == 0;
        if (is_nudge) {
            if (sn_has_capsule(character))
                sn_controller_nudge(character->controller, &cast->env, &character->figure);
        } else {
            if (sn_has_capsule(character))
                sn_controller_place(character->controller, &cast->env, &character->figure);
            sn_reset_feet(character->feet);
            sn_animator_unmark(character->animator); // a warp would fly it back
            character->is_warping = false;
            character->last_rotation = to.rotation;
        }
    }
    sn_transform motion = sn_transform_mul(character->figure.transform, sn_transform_inverse(from));
    motion.rotation = sn_quat_normalize(motion.rotation);
    character->figure.previous.position =
        sn_vec3_add(character->figure.transform.position,
                    sn_vec3_sub(character->figure.previous.position, from.position));
    character->figure.previous.rotation =
        sn_quat_normalize(sn_quat_mul(motion.rotation, character->figure.previous.rotation));
    character->knock.impulse = 0;
    if (character->ragdoll)
        sn_ragdoll_teleport(character->ragdoll, &cast->env, motion);
    if (sn_is_balancing(character))
        sn_teleport_gait(&character->balance->stagger.gait, motion);
    else if (sn_ragdoll_is_whole(character->ragdoll))
        sn_draw_limbs_clear(character->ragdoll, &cast->env, &character->figure, character->ragdoll->free,
                            sn_body_transform(cast->env.world, character->ragdoll->limbs[0].body).position);
    for (int i = 0; i < character->springs.count; i++)
        sn_teleport_spring(character->springs.items[i], &character->figure, from);
    sn_place_attachments(cast, character);
}

bool sn_character_place(sn_cast *cast, sn_character_id id, sn_transform place, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !sn_check_place(place.position, place.rotation, error))
        return false;
    teleport(cast, character, (sn_transform){place.position, sn_quat_normalize(place.rotation)});
    return true;
}

static bool check_speed(float speed, const char *what, sn_error *error)
{
    return fabsf(speed) <= SN_MAX_CHARACTER_SPEED ||
           sn_fail(error, "%s must be at most %g m/s, not %g", what, SN_MAX_CHARACTER_SPEED, speed);
}

static bool order_move(sn_cast *cast, sn_character_id id, sn_vec3 velocity, bool has_momentum,
                       sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !check_speed(sn_vec3_length(velocity), "the velocity", error))
        return false;
    character->orders.velocity = sn_flat(velocity);
    character->orders.has_momentum = has_momentum;
    return true;
}

bool sn_character_move(sn_cast *cast, sn_character_id id, sn_vec3 velocity, sn_error *error)
{
    return order_move(cast, id, velocity, false, error);
}

bool sn_character_move_with_momentum(sn_cast *cast, sn_character_id id, sn_vec3 velocity, sn_error *error)
{
    return order_move(cast, id, velocity, true, error);
}

// Along an axis whose speed is written back as it was read, each limb keeps its own.
static void set_limb_velocities(const sn_cast *cast, const sn_character *character, sn_vec3 velocity)
{
    sn_vec3 read = character->figure.velocity;
    bool stops = sn_vec3_equal(velocity, SN_VEC3_ZERO);
    for (int i = 0; i < character->ragdoll->count; i++) {
        sn_body_id limb = character->ragdoll->limbs[i].body;
        sn_vec3 own = stops ? velocity : sn_body_velocity(cast->env.world, limb);
        sn_vec3 wanted = {velocity.x == read.x ? own.x : velocity.x,
                          velocity.y == read.y ? own.y : velocity.y,
                          velocity.z == read.z ? own.z : velocity.z};
        sn_body_set_velocity(cast->env.world, limb, wanted, NULL);
    }
}

bool sn_character_set_velocity(sn_cast *cast, sn_character_id id, sn_vec3 velocity, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !check_speed(sn_vec3_length(velocity), "the velocity", error))
        return false;
    if (sn_ragdoll_is_whole(character->ragdoll)) {
        set_limb_velocities(cast, character, velocity);
    } else if (character->controller) {
        if (sn_is_tethered(character))
            sn_end_traction(&character->tethering->traction, character->controller);
        sn_orders *orders = &character->orders;
        if (sn_controller_set_velocity(character->controller, &character->figure, velocity) &&
            orders->has_momentum)
            orders->velocity = sn_part_within(orders->velocity, character->controller->walked);
    } else {
        return sn_fail(error, "a character with no controller has no momentum: use move");
    }
    character->figure.velocity = velocity;
    return true;
}

bool sn_character_set_vertical_speed(sn_cast *cast, sn_character_id id, float speed, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !check_speed(speed, "the vertical speed", error))
        return false;
    sn_vec3 velocity = sn_raised(sn_flat(character->figure.velocity), speed);
    if (!sn_has_capsule(character))
        return sn_character_set_velocity(cast, id, velocity, error);
    sn_controller_set_vertical_speed(character->controller, &character->figure, speed);
    character->figure.velocity = velocity;
    return true;
}

bool sn_character_face(sn_cast *cast, sn_character_id id, sn_vec3 direction, float rate, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character)
        return false;
    if (!sn_vec3_is_finite(direction))
        return sn_fail(error, "the direction must be finite");
    if (!(rate >= 0))
        return sn_fail(error, "the rate of turning must not be negative");
    if (sn_vec3_length(sn_flat(direction)) < 1e-6f)
        return true;
    character->orders.facing = true;
    character->orders.yaw = sn_heading(direction);
    character->orders.turn_rate = rate;
    return true;
}

bool sn_character_jump(sn_cast *cast, sn_character_id id, float speed, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character || !check_speed(speed, "the speed of a jump", error))
        return false;
    if (speed < 0)
        return sn_fail(error, "the speed of a jump must not be negative");
    if (!character->controller)
        return sn_fail(error, "a character with no controller cannot jump");
    character->orders.jumping = true;
    character->orders.jump_speed = speed;
    return true;
}

bool sn_character_apply_impulse(sn_cast *cast, sn_character_id id, sn_vec3 impulse, const sn_vec3 *point,
                                sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, id, error);
    if (!character ||
        !check_speed(sn_vec3_length(impulse) / character->def.mass, "the speed that an impulse gives", error))
        return false;
    if (point && !(sn_vec3_length(*point) <= 2 * SN_MAX_COORDINATE))
        return sn_fail(error, "the point of an impulse must be within the world");
    sn_blow blow = {impulse, point ? *point : SN_VEC3_ZERO, point != NULL};
    sn_orders *orders = &character->orders;
    sn_note_blow(character);
    if (sn_strike_limbs(character->ragdoll, &cast->env, &character->figure, &blow))
        return true;
    if (orders->blow_count < SN_MAX_BLOWS)
        orders->blows[orders->blow_count++] = blow;
    else
        orders->blows[SN_MAX_BLOWS - 1].impulse =
            sn_vec3_add(orders->blows[SN_MAX_BLOWS - 1].impulse, impulse);
    return true;
}
