#include "character/balance/yielding.h"
#include "character/balance/level.h"
#include "character/common/upright.h"
#include <sinew/character/cast.h>
#include <sinew/physics/inspect.h>

// For a person.
static const float SLOWEST = 0.15f, FASTEST = 2; // m/s: no walk gets away from a faster one
static const float NOTICE = 0.2f;                // seconds before it meets the capsule
static const float TRAIL_TIME = 0.2f;            // seconds: metres that a leg trails for each m/s
static const float OPENING_TIME = 0.5f;          // seconds in which it makes up a lack of room
static const float HEAVY = 2;                    // of its mass: a lighter body it can stop
// Of its height.
static const float LEAST_GAP = 0.03f, LOWEST = 0.08f, STEP_ROOM = 0.4f, NO_ROOM = 0.25f;

// Another character is pushed back by one who walks into it.
static bool is_relentless(const sn_environment *env, const sn_figure *figure, const sn_neighbour *other,
                          sn_vec3 way)
{
    if (other->type == SN_BODY_KINEMATIC)
        return true;
    return sn_vec3_dot(figure->wanted_velocity, way) > -SLOWEST * sn_tempo(figure) &&
           (other->owner || sn_body_mass(env->world, other->body) > HEAVY * figure->mass);
}

static float speed_to_clear(const sn_pusher *pusher, const sn_figure *figure)
{
    float tempo = sn_tempo(figure);
    float lack = LEAST_GAP * figure->height + TRAIL_TIME * tempo * pusher->speed - pusher->gap;
    return pusher->speed + lack / (OPENING_TIME * tempo);
}

sn_pusher sn_find_pusher(const sn_controller *controller, const sn_environment *env, const sn_figure *figure,
                         const sn_surroundings *around, sn_vec3 ground_velocity)
{
    sn_pusher found = {0};
    float tempo = sn_tempo(figure), most = 0;
    for (const sn_neighbour *other = around->neighbours; other < around->neighbours + around->count;
         other++) {
        sn_surface near;
        if (other->type == SN_BODY_STATIC || (other->owner && !sn_owner_is_capsule(other->owner)) ||
            (other->wants & SN_WANT_FILTER) || !sn_body_is_awake(env->world, other->body) ||
            sn_handle_equal(other->body.handle, controller->footing.body.handle) ||
            !sn_neighbour_surfaces(other, controller->shape.capsule,
                                   sn_mover_center(&controller->shape, figure->transform.position),
                                   SN_PUSHER_SIGHT * figure->height, &near, 1) ||
            fabsf(near.normal.y) > 0.7f ||
            near.point.y < figure->transform.position.y + LOWEST * figure->height)
            continue;
        sn_pusher pusher = {sn_vec3_normalize(sn_flat(near.normal)), .point = near.point,
                            .gap = near.distance, .type = other->type, .is_character = other->owner != 0};
        sn_vec3 velocity = sn_body_point_velocity(env->world, other->body, near.point);
        pusher.speed = sn_vec3_dot(sn_vec3_sub(velocity, ground_velocity), pusher.way);
        if (pusher.speed > SLOWEST * tempo && pusher.speed < FASTEST * tempo &&
            is_relentless(env, figure, other, pusher.way) && speed_to_clear(&pusher, figure) > most) {
            most = speed_to_clear(&pusher, figure);
            found = pusher;
        }
    }
    sn_vec3 hips = sn_raised(figure->transform.position, 0.45f * figure->height);
    sn_query_hit wall;
    found.room = found.speed > 0 && sn_ray_to_level(controller, env, hips, found.way, figure->height, &wall)
                     ? wall.distance
                     : INFINITY;
    return found;
}

// Another character may well stop short. If it does not, its knock starts the stagger.
bool sn_must_make_way(const sn_pusher *pusher, const sn_figure *figure)
{
    float tempo = sn_tempo(figure);
    return pusher->speed > 0 && !pusher->is_character && pusher->gap < NOTICE * tempo * pusher->speed &&
           pusher->room > STEP_ROOM * figure->height &&
           sn_vec3_length(sn_flat(figure->wanted_velocity)) < SLOWEST * tempo;
}

bool sn_is_cornered(const sn_pusher *pusher, const sn_figure *figure)
{
    return pusher->speed > 0 && pusher->speed < SN_CREEP * sn_tempo(figure) &&
           pusher->type == SN_BODY_KINEMATIC && pusher->room < NO_ROOM * figure->height;
}

bool sn_is_close_behind(const sn_pusher *pusher, const sn_figure *figure)
{
    float tempo = sn_tempo(figure);
    return pusher->speed > 0.5f * SN_CREEP * tempo && pusher->gap < TRAIL_TIME * tempo * pusher->speed;
}

sn_vec3 sn_make_way(const sn_pusher *pusher, const sn_figure *figure, sn_vec3 wanted)
{
    float lack = speed_to_clear(pusher, figure) - sn_vec3_dot(wanted, pusher->way);
    return pusher->speed > 0 && lack > 0 ? sn_vec3_add_scaled(wanted, pusher->way, lack) : wanted;
}
