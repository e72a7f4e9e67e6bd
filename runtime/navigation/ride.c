// A ride along a link, on a lift or a ferry. An agent knows nothing of its timetable: it steps on or off
// whenever there is ground all the way.
#include "navigation/points.h"
#include "navigation/walk.h"

#include <math.h>

#define LEVEL_SHARE 0.8f // of a step's height: a lift is at a floor within this
#define SAFE_DRIFT 0.25f // of its own speed
#define SPACING_RADII 2.6f
#define ENTRY_RADII 2.0f // within this of the link's end, it turns towards its place

enum { MAX_ROWS = 4, MAX_FOOTING_LOOKS = 200 }; // rows of places to stand in, each way

static bool is_the_lift(void *lift, sn_body_id body, uint64_t tag)
{
    (void)tag;
    return sn_handle_equal(body.handle, ((const sn_body_id *)lift)->handle);
}

static bool has_ground(const sn_walk *now, sn_vec3 place, const sn_query_filter *filter)
{
    float reach = LEVEL_SHARE * now->map->walker.step_height;
    sn_query_hit hit;
    place.y += reach;
    return sn_world_raycast(now->tick->world, place, sn_v3(0, -1, 0), 2 * reach, filter, &hit);
}

// Whether the lift is under `place` on the level of `floor`, and no gap as wide as a radius lies from there
// to `end`.
static bool has_footing(const sn_walk *now, sn_body_id lift, sn_vec3 place, sn_vec3 floor, sn_vec3 end)
{
    sn_query_filter filter = sn_default_query_filter();
    filter.accept = is_the_lift;
    filter.user = &lift;
    place.y = end.y = floor.y;
    float looks = ceilf(2 * sn_ground_distance(floor, end) / now->radius);
    if (looks > MAX_FOOTING_LOOKS || !has_ground(now, place, &filter))
        return false;
    sn_query_filter scenery = sn_scenery_filter(now);
    int misses = 0;
    for (int i = 1; i < (int)looks && misses < 2; i++) {
        sn_vec3 at = sn_vec3_lerp(floor, end, (float)i / looks);
        misses = has_ground(now, at, &scenery) || has_ground(now, at, &filter) ? 0 : misses + 1;
    }
    return misses < 2;
}

static const sn_agent *rider_of(const sn_pedestrian *other, sn_body_id lift)
{
    const sn_agent *theirs = other->agent;
    return theirs && sn_handle_equal(theirs->ride.lift.handle, lift.handle) ? theirs : NULL;
}

static sn_vec3 place_of(const sn_walk *now, const sn_ride *ride)
{
    return sn_transform_point(sn_body_transform(now->tick->world, ride->lift), ride->place);
}

// Whether anyone but a fellow rider stands in the way from one place to another.
static bool is_barred(const sn_walk *now, sn_vec3 from, sn_vec3 to, sn_body_id lift)
{
    const sn_crowd *crowd = &now->tick->crowd;
    for (const sn_pedestrian *other = crowd->pedestrians; other < crowd->pedestrians + crowd->count; other++)
        if (other != now->self && other->radius > 0 && !rider_of(other, lift) &&
            fabsf(other->position.y - to.y) < other->height / 2 &&
            sn_ground_distance(other->position, to) < sn_ground_distance(from, to) &&
            sn_ground_distance(sn_nearest_on_way(from, to, other->position), other->position) <
                now->radius + other->radius)
            return true;
    return false;
}

// Those who came the other way get off first.
static bool is_taken(const sn_walk *now, sn_vec3 place, sn_body_id lift)
{
    const sn_crowd *crowd = &now->tick->crowd;
    for (const sn_pedestrian *other = crowd->pedestrians; other < crowd->pedestrians + crowd->count;
         other++) {
        const sn_agent *rider = rider_of(other, lift);
        if (rider && (sn_ground_distance(place_of(now, &rider->ride), place) < now->radius + other->radius ||
                      sn_vec3_distance(rider->corridor.landing, place) <
                          sn_vec3_distance(now->agent->corridor.landing, place) - now->radius))
            return true;
    }
    return is_barred(now, now->agent->corridor.end, place, lift);
}

// A gap that is opening would be too wide by the time that it was crossed.
static bool is_pulling_away(const sn_walk *now, sn_body_id lift)
{
    const sn_world *world = now->tick->world;
    sn_vec3 at = sn_body_transform(world, lift).position,
            before = sn_body_previous_transform(world, lift).position;
    sn_vec3 middle =
        sn_aabb_center(sn_shape_bounds(sn_body_shape(world, lift), sn_body_transform(world, lift)));
    sn_vec3 away = sn_vec3_normalize_or(sn_ground_offset(now->agent->corridor.end, middle), SN_VEC3_ZERO);
    return sn_vec3_dot(sn_ground_offset(before, at), away) >
           SAFE_DRIFT * now->agent->def.speed * now->tick->dt;
}

sn_attempt sn_try_boarding(const sn_walk *now)
{
    const sn_world *world = now->tick->world;
    sn_body_id lift = sn_nav_map_lift(now->map, now->agent->corridor.link);
    if (!sn_body_is_alive(world, lift))
        return SN_CANNOT;
    sn_vec3 entry = now->agent->corridor.end;
    if (is_pulling_away(now, lift) || is_barred(now, now->position, entry, lift))
        return SN_MUST_WAIT;
    sn_transform frame = sn_body_transform(world, lift);
    sn_aabb box = sn_shape_bounds(sn_body_shape(world, lift), frame);
    sn_vec3 size = sn_aabb_size(box), middle = sn_aabb_center(box), best = SN_VEC3_ZERO;
    float spacing = SPACING_RADII * now->radius, farthest = -1; // the first aboard leaves room for the next
    int columns = (int)sn_clampf(size.x / spacing, 1, MAX_ROWS),
        rows = (int)sn_clampf(size.z / spacing, 1, MAX_ROWS);
    for (int i = 0; i < columns * rows; i++) {
        int column = i % columns, row = i / columns;
        sn_vec3 place = {middle.x + spacing * ((float)column - (float)(columns - 1) / 2), entry.y,
                         middle.z + spacing * ((float)row - (float)(rows - 1) / 2)};
        float distance = sn_ground_distance(entry, place);
        if (distance > farthest && has_footing(now, lift, place, entry, place) &&
            !is_taken(now, place, lift)) {
            farthest = distance;
            best = place;
        }
    }
    if (farthest < 0)
        return SN_MUST_WAIT;
    now->agent->ride = (sn_ride){lift, sn_transform_unpoint(frame, best), .stage = SN_RIDE_APPROACHING};
    return SN_SET_OFF;
}

sn_vec3 sn_stand_back(const sn_walk *now)
{
    const sn_corridor *corridor = &now->agent->corridor;
    sn_body_id lift = sn_nav_map_lift(now->map, corridor->link);
    if (!sn_body_is_alive(now->tick->world, lift) ||
        sn_ground_distance(now->position, corridor->end) > (SN_LIFT_QUEUE_RADII - 1) * now->radius)
        return SN_VEC3_ZERO;
    sn_vec3 middle = sn_aabb_center(
        sn_shape_bounds(sn_body_shape(now->tick->world, lift), sn_body_transform(now->tick->world, lift)));
    sn_vec3 away = sn_vec3_normalize_or(sn_ground_offset(middle, now->position), SN_VEC3_ZERO);
    sn_vec3 step = sn_vec3_scale(away, SN_LOOK_AHEAD_SECONDS * now->agent->def.speed / 2);
    return sn_vec3_scale(sn_corridor_limit(corridor, now->map, step), 1 / SN_LOOK_AHEAD_SECONDS);
}

// One who was too slow to get off stays near that side.
static void choose_exit(const sn_walk *now, sn_vec3 place)
{
    sn_ride *ride = &now->agent->ride;
    ride->exit = now->agent->corridor.landing;
    if (!has_footing(now, ride->lift, place, ride->exit, now->position)) {
        sn_vec3 back =
            sn_vec3_clamp_length(sn_ground_offset(now->position, place), ENTRY_RADII * now->radius);
        if (ride->stage == SN_RIDE_LEAVING)
            ride->place = sn_transform_unpoint(sn_body_transform(now->tick->world, ride->lift),
                                               sn_vec3_add(now->position, back));
        ride->stage = SN_RIDE_ABOARD;
        return;
    }
    ride->stage = SN_RIDE_LEAVING;
    if (!is_barred(now, now->position, ride->exit, ride->lift))
        return;
    sn_vec3 exits[SN_LANDING_CHOICES];
    for (int i = 1, count = sn_list_landings(now, exits); i < count; i++) {
        if (!is_barred(now, now->position, exits[i], ride->lift) &&
            has_footing(now, ride->lift, place, exits[i], now->position)) {
            ride->exit = exits[i];
            return;
        }
    }
}

bool sn_ride_on(const sn_walk *now, sn_vec3 *velocity)
{
    sn_ride *ride = &now->agent->ride;
    if (!sn_body_is_alive(now->tick->world, ride->lift))
        return false;
    sn_vec3 place = place_of(now, ride), entry = now->agent->corridor.end;
    if (ride->stage == SN_RIDE_APPROACHING &&
        sn_ground_distance(now->position, entry) < ENTRY_RADII * now->radius)
        ride->stage = SN_RIDE_ABOARD;
    bool is_approaching = ride->stage == SN_RIDE_APPROACHING;
    if (sn_handle_equal(sn_character_ground(now->tick->cast, now->agent->character).handle,
                        ride->lift.handle))
        choose_exit(now, place);
    else if (now->is_grounded
                 ? ride->stage == SN_RIDE_LEAVING || is_pulling_away(now, ride->lift) ||
                       !has_footing(now, ride->lift, place, is_approaching ? entry : now->position, place)
                 : place.y - now->position.y > now->map->walker.height)
        return false;
    const sn_vec3 targets[] = {entry, place, ride->exit};
    sn_vec3 offset = sn_ground_offset(now->position, targets[ride->stage]);
    if (ride->stage == SN_RIDE_ABOARD && sn_vec3_length(offset) < now->radius / 4)
        offset = SN_VEC3_ZERO;
    *velocity = sn_vec3_clamp_length(sn_vec3_scale(offset, 1 / SN_LOOK_AHEAD_SECONDS), now->agent->def.speed);
    return true;
}
