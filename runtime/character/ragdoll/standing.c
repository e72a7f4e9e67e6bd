#include "character/ragdoll/standing.h"
#include "character/common/upright.h"
#include "character/controller/fences.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/burden.h"
#include "character/ragdoll/exposure.h"
#include "character/ragdoll/footprint.h"
#include "character/ragdoll/leash.h"
#include "character/ragdoll/posture.h"
#include "character/ragdoll/readback.h"
#include "core/assert.h"
#include <sinew/character/cast.h>

enum { SEARCH_RINGS = 4, SHUFFLE_RINGS = 6, SEARCH_WAYS = 8, SHUFFLE_WAYS = 12 };

static const float SEARCH_REACH = 1.6f; // of the capsule's radius: how far it will shuffle to find room
static const float CLEAR_DEPTH = 0.01f; // likewise

// For a person: the metres that it may drag itself, the radians that it may turn meanwhile, and the metres
// that are as much trouble as a radian.
static const float SHUFFLES[SHUFFLE_RINGS] = {0.15f, 0.35f, 0.55f, 0.8f, 1.1f, 1.45f};
static const float TURNS[] = {0, 0.6f, -0.6f, 1.2f, -1.2f};
static const float TURN_COST = 0.6f;
// Likewise, for a capsule that is its radius deep in a loose body: it would shove away what the body lies on.
static const float SHOVING_COST = 4;
static const float BLOCKED_COST = 2;   // for each metre of the clip's root motion that the scenery takes away
static const float LEASH_COST = 0.9f;  // likewise, that a leash draws it back: less than a shuffle would cost
static const float TEETERING_COST = 2; // for standing on a loose body that is lighter than itself

float sn_standing_hips_height(const sn_rig *rig, const sn_figure *figure)
{
    const sn_model *model = figure->model;
    float height = model->joint_rests[rig->limbs[0].joint].position.y - sn_minf(model->bounds.min.y, 0);
    return sn_maxf(height * figure->scale, 0.1f * figure->height);
}

typedef struct room_search {
    const sn_figure *figure;
    const sn_mover_shape *capsule; // or NULL
    float hips_height;             // when it stands
    sn_surroundings around;
    sn_vec3 hips; // the middle of that limb, which is never inside the level
    const sn_rig *rig;
    sn_leashes leashes;
} room_search;

// A loose body that it lies on, and so bears it, and that is broad enough to get up on.
static bool is_raft(const room_search *search, const sn_neighbour *other)
{
    const float least_breadth = 0.6f, farthest = 0.25f; // of its height
    float height = search->figure->height;
    sn_surface hit;
    if (other->type != SN_BODY_DYNAMIC ||
        !sn_neighbour_raycast(other, sn_ray_down(search->hips, farthest * height), &hit))
        return false;
    sn_aabb box = sn_shape_local_bounds(other->shape);
    sn_vec3 size = sn_vec3_sub(box.max, box.min), up = sn_quat_unrotate(other->transform.rotation, SN_VEC3_Y);
    float least = least_breadth * height, upright = 0.8f;
    return (size.x > least || fabsf(up.x) > upright) && (size.y > least || fabsf(up.y) > upright) &&
           (size.z > least || fabsf(up.z) > upright);
}

static void begin_search(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         const sn_mover_shape *capsule, room_search *search)
{
    SN_ASSERT(sn_ragdoll_is_whole(ragdoll));
    search->figure = figure;
    search->capsule = capsule;
    search->rig = ragdoll->rig;
    search->leashes = sn_find_leashes(ragdoll, env, figure);
    search->hips_height = sn_standing_hips_height(ragdoll->rig, figure);
    search->hips = sn_posed_limb(ragdoll, figure, 0).position;
    sn_surroundings_query query = {.self = sn_capsule_owner(figure->identity.character)};
    float height = capsule ? capsule->height : 0;
    query.bounds = sn_aabb_around(search->hips, sn_vec3_splat(2 * sn_maxf(figure->height, height)));
    query.as_body = ragdoll->limbs[0].body;
    sn_surroundings_gather(&search->around, env->world, &query);
    for (int i = search->around.count - 1; i >= 0; i--) {
        sn_neighbour *other = &search->around.neighbours[i];
        if (sn_is_too_heavy(env, figure, other->body) ||
            is_raft(search, other)) // as good as part of the level
            other->type = SN_BODY_KINEMATIC;
        else if (sn_is_load(ragdoll, env, figure, other)) // it will shrug these off
            sn_surroundings_remove(&search->around, i);
    }
}

// Whether the capsule fits over `place`; `feet` gets its position. With no ground in reach, it is placed in
// the air.
static bool fits_at(const room_search *search, sn_vec3 place, sn_vec3 *feet)
{
    const sn_mover_shape *shape = search->capsule;
    float rise = 0.2f * search->figure->height, fall = search->hips_height;
    place.y = search->hips.y;
    if (!sn_is_in_sight(&search->around, SN_NEAR_LEVEL, search->hips, sn_raised(place, rise)))
        rise = 0; // it may lie under something low
    sn_vec3 above = sn_raised(place, rise);
    if (rise == 0 && !sn_is_in_sight(&search->around, SN_NEAR_LEVEL, search->hips, above))
        return false;
    // A plump body's hips are higher when it lies than when it stands.
    float reach = 1.1f * sn_maxf(fall, search->hips.y - search->figure->transform.position.y);
    sn_surface hit;
    bool has_ground =
        sn_surroundings_raycast(&search->around, SN_NEAR_LEVEL, sn_ray_down(above, rise + reach), &hit);
    *feet = has_ground ? hit.point : sn_raised(above, -rise - fall);
    if (!shape)
        return true;
    sn_mover mover = {.around = &search->around, .shape = shape, .position = *feet};
    float climb = sn_maxf(above.y - feet->y - shape->radius, 0) + shape->radius;
    if (!sn_mover_drop(&mover, climb, 0.1f * shape->radius) && has_ground) // too steep: it will slide
        mover.position.y += shape->radius * (1.02f / sn_maxf(hit.normal.y, 0.3f) - 1);
    *feet = mover.position;
    return sn_mover_depth(&mover) <= CLEAR_DEPTH * shape->radius && !sn_is_fenced_off(&mover, search->hips);
}

static sn_vec3 way_of(int way, int count)
{
    return sn_quat_rotate(sn_yaw_rotation(2 * SN_PI * (float)way / (float)count), SN_VEC3_Z);
}

// The nearest place with room, unless one a little farther is better to stand on.
static bool find_room(const room_search *search, sn_vec3 near, sn_quat rotation, sn_vec3 *feet)
{
    float least_cost = INFINITY;
    for (int ring = 0; ring <= (search->capsule ? SEARCH_RINGS : 0); ring++) {
        float distance = ring > 0 ? SEARCH_REACH * search->capsule->radius * (float)ring / SEARCH_RINGS : 0;
        float effort = distance * 1.8f / search->figure->height;
        for (int way = 0; way < (ring > 0 ? SEARCH_WAYS : 1) && effort < least_cost; way++) {
            sn_transform place = {.rotation = rotation};
            if (!fits_at(search, sn_vec3_add_scaled(near, way_of(way, SEARCH_WAYS), distance),
                         &place.position))
                continue;
            float cost = effort + sn_stance_cost(search->figure, &search->around, place);
            if (cost < least_cost) {
                least_cost = cost;
                *feet = place.position;
            }
        }
    }
    return isfinite(least_cost);
}

static bool find_room_farther_off(const room_search *search, sn_vec3 *feet)
{
    for (int ring = 0; ring < SHUFFLE_RINGS; ring++) {
        float distance = SHUFFLES[ring] * search->figure->height / 1.8f;
        for (int way = 0; way < SHUFFLE_WAYS; way++)
            if (fits_at(search, sn_vec3_add_scaled(search->hips, way_of(way, SHUFFLE_WAYS), distance), feet))
                return true;
    }
    return false;
}

// It faces any way that they let it.
bool sn_can_stand_on_leashes(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                             const sn_mover_shape *capsule)
{
    room_search search;
    begin_search(ragdoll, env, figure, capsule, &search);
    bool is_fast = false;
    for (int i = 0; i < search.leashes.count; i++)
        is_fast |= search.leashes.items[i].is_fast;
    for (int way = 0; is_fast && way < SEARCH_WAYS; way++) {
        sn_transform place = {figure->transform.position,
                              sn_yaw_rotation(2 * SN_PI * (float)way / SEARCH_WAYS)};
        sn_vec3 near = sn_place_in_reach(&search.leashes, search.rig, figure, place);
        if (find_room(&search, near, place.rotation, &place.position) &&
            sn_leashes_let_stand(&search.leashes, search.rig, figure, place))
            return true;
    }
    return !is_fast;
}

bool sn_has_room_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule, bool is_rising)
{
    if (!capsule)
        return true;
    room_search search;
    sn_vec3 feet;
    begin_search(ragdoll, env, figure, capsule, &search);
    return find_room(&search, search.hips, figure->transform.rotation, &feet) ||
           (is_rising && find_room_farther_off(&search, &feet));
}

// As a share of the capsule's radius, summed over them.
static float depth_in_loose_bodies(const room_search *search, sn_vec3 feet)
{
    enum { MOST = 8 };
    const sn_mover_shape *shape = search->capsule;
    if (!shape)
        return 0;
    sn_surface surfaces[MOST];
    int count = sn_surroundings_surfaces(&search->around, SN_NEAR_LOOSE, shape->capsule,
                                         sn_mover_center(shape, feet), 0, surfaces, MOST);
    float depth = 0;
    for (int i = 0; i < count; i++)
        if (!sn_owner_is_capsule(surfaces[i].on->owner))
            depth += sn_maxf(-surfaces[i].distance / shape->radius - CLEAR_DEPTH, 0);
    return depth;
}

static bool sits(const sn_rig *rig, const sn_figure *figure)
{
    const float most_reclined = 0.4f; // the Y of the direction of its spine
    sn_vec3 spine = sn_vec3_sub(sn_world_joint(figure, rig->limbs[rig->chest].joint).position,
                                sn_world_joint(figure, rig->limbs[0].joint).position);
    return sn_vec3_normalize(spine).y > most_reclined && sn_lies_face_up(rig, figure);
}

bool sn_find_room_at_feet(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule, sn_quat rotation, sn_vec3 *place)
{
    bool is_seated = sits(ragdoll->rig, figure);
    const float least_hips = is_seated ? 0.4f : 0.68f,
                most_dangle = 0.3f; // of the standing height of the hips
    const sn_humanoid *humanoid = &figure->model->humanoid;
    if (!humanoid->found || !(is_seated || sn_is_on_its_legs(figure)) || humanoid->legs[SN_LEFT].foot < 0 ||
        humanoid->legs[SN_RIGHT].foot < 0)
        return false;
    sn_vec3 feet = sn_vec3_lerp(sn_world_joint(figure, humanoid->legs[SN_LEFT].foot).position,
                                sn_world_joint(figure, humanoid->legs[SN_RIGHT].foot).position, 0.5f);
    room_search room;
    begin_search(ragdoll, env, figure, capsule, &room);
    if (!find_room(&room, feet, rotation, place))
        return false;
    *place = sn_inside_world(*place);
    return fabsf(feet.y - place->y) < most_dangle * room.hips_height &&
           room.hips.y - place->y > least_hips * room.hips_height &&
           depth_in_loose_bodies(&room, *place) == 0;
}

float sn_yaw_of_hips(const sn_rig *rig, const sn_figure *figure, const sn_pose *pose)
{
    int hips = rig->limbs[0].joint;
    return sn_quat_twist_angle(
        sn_quat_mul(sn_world_joint(figure, hips).rotation, sn_quat_inverse(sn_pose_rotation(pose, hips))),
        SN_VEC3_Y);
}

// The yaw that best aligns a pose with the ragdoll. It matches their spines if both lie flat, and otherwise
// the rotations of their hips.
static float matching_yaw(const sn_ragdoll *ragdoll, const sn_figure *figure, const sn_pose *pose)
{
    int hips = ragdoll->rig->limbs[0].joint, chest = ragdoll->rig->limbs[ragdoll->rig->chest].joint;
    sn_transform lying = sn_world_joint(figure, hips);
    sn_vec3 spine = sn_vec3_normalize(sn_vec3_sub(sn_world_joint(figure, chest).position, lying.position));
    sn_vec3 posed_spine =
        sn_vec3_normalize(sn_vec3_sub(sn_pose_position(pose, chest), sn_pose_position(pose, hips)));
    bool sits = sn_quat_rotate(lying.rotation, ragdoll->rig->headwards).y > 0.7f;
    if (!sits && sn_vec3_length(sn_flat(spine)) > 0.7f && sn_vec3_length(sn_flat(posed_spine)) > 0.7f)
        return sn_heading(spine) - sn_heading(posed_spine);
    return sn_yaw_of_hips(ragdoll->rig, figure, pose);
}

typedef struct site_search {
    const room_search *room;
    sn_footprint footprint;
    sn_vec3 hips; // of the animation, in metres from its origin
    const sn_transform *travel;
    float yaw;
    float least_cost;
    sn_transform best;
} site_search;

static bool is_on_light_body(const room_search *search, sn_vec3 feet)
{
    float reach = 0.1f * search->figure->height;
    sn_surface ground;
    return sn_surroundings_raycast(&search->around, SN_NEAR_ALL,
                                   sn_ray_down(sn_raised(feet, reach), 3 * reach), &ground) &&
           ground.on->type == SN_BODY_DYNAMIC &&
           sn_body_mass(search->around.world, ground.on->body) < search->figure->mass;
}

// Where root motion leaves it.
static sn_vec3 walk_to(const room_search *search, sn_vec3 from, sn_vec3 to)
{
    if (!search->capsule)
        return fits_at(search, to, &to) ? to : from;
    sn_mover mover = {.around = &search->around, .shape = search->capsule, .position = from};
    float snap = 0.1f * search->capsule->radius;
    if (!sn_vec3_equal(from, to) && sn_mover_drop(&mover, snap, snap))
        sn_mover_move(&mover, sn_vec3_sub(to, from));
    return mover.position;
}

// `cost` is that of the way there.
static void try_site(site_search *search, sn_vec3 hips, float turn, float cost)
{
    sn_transform place = {.rotation = sn_yaw_rotation(search->yaw + turn)};
    if (cost >= search->least_cost ||
        !fits_at(search->room, sn_vec3_sub(hips, sn_quat_rotate(place.rotation, search->hips)),
                 &place.position))
        return;
    const room_search *room = search->room;
    sn_transform end = sn_transform_mul(place, *search->travel);
    sn_vec3 reached = walk_to(room, place.position, end.position);
    cost +=
        BLOCKED_COST * sn_vec3_length(sn_flat(sn_vec3_sub(end.position, reached))) / search->footprint.size;
    end.position = reached;
    if (is_on_light_body(room, place.position) || is_on_light_body(room, reached))
        cost += TEETERING_COST;
    cost += LEASH_COST *
            sn_vec3_distance(reached, sn_place_in_reach(&room->leashes, room->rig, room->figure, end)) /
            search->footprint.size;
    cost += sn_stance_cost(room->figure, &room->around, end);
    cost += SHOVING_COST *
            sn_maxf(depth_in_loose_bodies(room, place.position), depth_in_loose_bodies(room, reached));
    cost += sn_footprint_cost(&search->footprint, &room->around, place, end, search->least_cost - cost);
    if (cost < search->least_cost) {
        search->least_cost = cost;
        search->best = place;
    }
}

// Branch and bound, nearest first: on open ground the first try is the only one.
static bool find_best_site(site_search *search, sn_vec3 hips)
{
    for (int ring = -1; ring < SHUFFLE_RINGS; ring++) {
        float distance = ring < 0 ? 0 : SHUFFLES[ring];
        for (size_t turn = 0; turn < sizeof TURNS / sizeof *TURNS; turn++)
            for (int way = 0; way < (ring < 0 ? 1 : SHUFFLE_WAYS); way++)
                try_site(
                    search,
                    sn_vec3_add_scaled(hips, way_of(way, SHUFFLE_WAYS), distance * search->footprint.size),
                    TURNS[turn], distance + TURN_COST * fabsf(TURNS[turn]));
    }
    return isfinite(search->least_cost);
}

// Something holds it back while a conveyor slides under it.
static bool is_held_on_belt(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    const float slowest = 0.3f; // m/s, for a person: it can drag itself against less
    sn_vec3 belt = sn_body_surface_velocity(env->world, ragdoll->footing.body, ragdoll->footing.normal);
    return sn_vec3_length(belt) > slowest * sn_tempo(figure) &&
           sn_vec3_length(figure->velocity) < sn_vec3_distance(figure->velocity, belt);
}

sn_site sn_choose_site(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       const sn_mover_shape *capsule, const sn_pose *pose, const sn_transform *travel)
{
    bool is_rising = travel != NULL;
    room_search room;
    begin_search(ragdoll, env, figure, capsule, &room);
    int hips = ragdoll->rig->limbs[0].joint;
    site_search search = {.room = &room,
                          .hips = sn_vec3_scale(sn_pose_position(pose, hips), figure->scale),
                          .yaw = matching_yaw(ragdoll, figure, pose),
                          .travel = travel,
                          .least_cost = INFINITY};
    sn_vec3 lying = sn_world_joint(figure, hips).position, feet;
    search.best = (sn_transform){figure->transform.position, sn_yaw_rotation(search.yaw)};
    bool may_shuffle = is_rising && sn_take_footprint(&search.footprint, ragdoll, figure, pose,
                                                      travel->position, &room.around);
    // The belt would carry it back from any other place.
    if (may_shuffle && is_held_on_belt(ragdoll, env, figure))
        may_shuffle = !find_room(&room, room.hips, search.best.rotation, &feet);
    if (!may_shuffle || !find_best_site(&search, lying)) {
        sn_vec3 under = sn_vec3_sub(lying, sn_quat_rotate(search.best.rotation, search.hips));
        if (find_room(&room, under, search.best.rotation, &feet) ||
            find_room(&room, room.hips, search.best.rotation, &feet) ||
            (is_rising && find_room_farther_off(&room, &feet)))
            search.best.position = feet;
    }
    sn_site site = {{sn_inside_world(search.best.position), search.best.rotation}};
    float scale = sn_posture_scale(ragdoll->rig) / figure->scale;
    if (may_shuffle)
        site.shuffle = (sn_shuffle){
            sn_vec3_scale(sn_flat(search.hips), scale),
            sn_vec3_scale(sn_flat(sn_vec3_sub(sn_transform_unpoint(site.place, lying), search.hips)), scale),
            sn_wrap_angle(search.yaw - sn_yaw_of(site.place.rotation))};
    return site;
}
