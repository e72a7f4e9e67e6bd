// Two who meet where there is room for one cannot steer round each other. The one with the shorter way back
// retreats along the other's route until it can stand aside, and those behind it do likewise.
#include "navigation/points.h"
#include "navigation/walk.h"

#include <math.h>

#define TOUCHING 1.5f // times the radii
#define STRIDE_RADII 2.0f
#define SPARE_SECONDS 3.0f // beyond those that the other should take to pass

enum { MAX_CORNERS = 16, MAX_STRIDES = 100, MAX_FILES = 3 };

typedef struct route {
    sn_nav_point corners[MAX_CORNERS];
    int count;
} route;

static route route_of(const sn_walk *now, const sn_agent *agent)
{
    route found;
    found.count = sn_corridor_corners(&agent->corridor, now->map, found.corners, MAX_CORNERS);
    return found;
}

// Returns the distance to it, and the corner that the nearest stretch leads to.
static float measure_to(const route *way, sn_vec3 point, int *corner)
{
    float least = INFINITY;
    *corner = way->count;
    for (int i = 1; i < way->count; i++) {
        sn_vec3 nearest =
            sn_nearest_on_way(sn_from_nav(way->corners[i - 1]), sn_from_nav(way->corners[i]), point);
        float distance = sn_vec3_distance(nearest, point);
        *corner = distance < least ? i : *corner;
        least = sn_minf(least, distance);
    }
    return least;
}

static bool is_claimed(const sn_walk *now, const sn_pedestrian *who, sn_vec3 place)
{
    const sn_crowd *crowd = &now->tick->crowd;
    for (const sn_pedestrian *other = crowd->pedestrians; other < crowd->pedestrians + crowd->count;
         other++) {
        const sn_agent *theirs = other->agent;
        if (other == who || other->radius == 0 ||
            (theirs && theirs->state == SN_AGENT_WALKING && theirs->retreat.seconds_left <= 0))
            continue;
        sn_vec3 held = theirs && theirs->retreat.seconds_left > 0 ? theirs->retreat.refuge : other->position;
        if (sn_vec3_distance(held, place) < SN_ELBOW_ROOM * (who->radius + other->radius))
            return true;
    }
    return false;
}

// Returns how far `who` must go back to let `other` by, or infinity.
static float find_refuge(const sn_walk *now, const sn_pedestrian *who, const sn_pedestrian *other,
                         sn_retreat *found)
{
    const sn_agent *retreating = who->agent, *passing = other->agent;
    route way = route_of(now, passing);
    sn_nav_spot spot = {retreating->corridor.polygons.items[0], sn_to_nav(retreating->corridor.place)};
    float stride = STRIDE_RADII * who->radius, room = SN_ELBOW_ROOM * (who->radius + other->radius);
    int next, unused;
    measure_to(&way, retreating->corridor.place, &next);
    for (int strides = 0; next < way.count && strides < MAX_STRIDES; strides++) {
        sn_vec3 at = sn_from_nav(spot.point), offset = sn_ground_offset(at, sn_from_nav(way.corners[next]));
        sn_vec3 ahead = sn_vec3_normalize_or(offset, SN_VEC3_ZERO), right = {-ahead.z, 0, ahead.x};
        for (int i = 0; i < 2 * MAX_FILES; i++) {
            int file = 1 + i / 2;
            float across = (i % 2 ? -1.25f : 1.25f) * (float)file * room;
            sn_vec3 place =
                sn_from_nav(sn_nav_map_slide(now->map, spot, sn_vec3_add_scaled(at, right, across)).point);
            if (measure_to(&way, place, &unused) >= room && !is_claimed(now, who, place)) {
                *found = (sn_retreat){passing->character, place, at, ahead};
                return (float)strides * stride;
            }
        }
        next += sn_vec3_length(offset) <= stride;
        spot = sn_nav_map_slide(now->map, spot, sn_vec3_add(at, sn_vec3_clamp_length(offset, stride)));
    }
    return INFINITY;
}

static bool has_corridor(const sn_walk *now, const sn_agent *agent)
{
    return agent->corridor.polygons.count > 0 && sn_handle_equal(agent->map, now->agent->map) &&
           agent->planned_version == now->map->version;
}

static bool is_on_its_way(const sn_walk *now, const sn_agent *agent)
{
    return agent && (agent->state == SN_AGENT_WALKING || agent->state == SN_AGENT_STUCK) &&
           agent->retreat.seconds_left <= 0 && has_corridor(now, agent);
}

// NULL if that one has gone, or stopped.
static const sn_pedestrian *passer_by(const sn_walk *now, const sn_retreat *retreat)
{
    if (!sn_character_is_alive(now->tick->cast, retreat->from))
        return NULL;
    const sn_pedestrian *other = &now->tick->crowd.pedestrians[retreat->from.handle.index];
    return is_on_its_way(now, other->agent) ? other : NULL;
}

static bool is_heading_for(const sn_pedestrian *walker, const sn_pedestrian *other)
{
    const sn_agent *agent = walker->agent;
    return sn_vec3_dot(sn_ground_offset(walker->position, agent->corner),
                       sn_ground_offset(walker->position, other->position)) > 0;
}

static bool is_head_on(const sn_pedestrian *a, const sn_pedestrian *b)
{
    const sn_agent *first = a->agent, *second = b->agent;
    return is_heading_for(b, a) && sn_vec3_dot(sn_ground_offset(a->position, first->corner),
                                               sn_ground_offset(b->position, second->corner)) < 0;
}

static void begin_retreat(const sn_pedestrian *who, const sn_pedestrian *other, sn_retreat retreat,
                          float back)
{
    sn_agent *agent = who->agent;
    float pace = sn_minf(agent->def.speed, ((const sn_agent *)other->agent)->def.speed);
    agent->retreat = retreat;
    agent->retreat.seconds_left = SPARE_SECONDS + 2 * back / sn_maxf(pace, who->radius);
    agent->was_displaced |= agent->state == SN_AGENT_ARRIVED;
    sn_change_course(agent);
}

// One who stands on a point lets by those who are going farther, if they cannot get round it.
static void ask_for_way(const sn_walk *now, const sn_pedestrian *met)
{
    const sn_agent *theirs = met->agent;
    if (!sn_goal_is_point(theirs->goal) || !has_corridor(now, theirs) || theirs->def.speed == 0 ||
        sn_ground_distance(theirs->goal.point, now->goal) < 2 * (now->radius + met->radius))
        return;
    sn_retreat retreat;
    float back = find_refuge(now, met, now->self, &retreat);
    if (back > 0 && back < INFINITY)
        begin_retreat(met, now->self, retreat, back);
}

bool sn_try_giving_way(const sn_walk *now, const sn_neighbours *neighbours)
{
    const sn_pedestrian *self = now->self;
    for (int i = 0; self->agent && i < neighbours->count; i++) {
        const sn_pedestrian *met = neighbours->items[i];
        const sn_agent *theirs = met->agent;
        if (!theirs || !is_heading_for(self, met) ||
            sn_ground_distance(self->position, met->position) > TOUCHING * (self->radius + met->radius))
            continue;
        if (theirs->state == SN_AGENT_ARRIVED)
            ask_for_way(now, met);
        bool is_behind_another = theirs->retreat.seconds_left > 0;
        const sn_pedestrian *other = is_behind_another ? passer_by(now, &theirs->retreat) : met;
        if (!other || other == self || !is_on_its_way(now, other->agent) || !is_head_on(self, met))
            continue;
        sn_retreat own, unused;
        float back = find_refuge(now, self, other, &own);
        float instead = is_behind_another ? INFINITY : find_refuge(now, other, self, &unused);
        if (back < INFINITY && instead > 0 && back <= instead) {
            begin_retreat(self, other, own, back);
            return true;
        }
    }
    return false;
}

bool sn_keep_giving_way(const sn_walk *now)
{
    sn_retreat *retreat = &now->agent->retreat;
    const sn_pedestrian *other = passer_by(now, retreat);
    bool has_passed =
        other && sn_ground_distance(other->position, retreat->beside) < 3 * (now->radius + other->radius) &&
        sn_vec3_dot(sn_ground_offset(retreat->beside, other->position), retreat->direction) > now->radius;
    retreat->seconds_left = other && !has_passed ? retreat->seconds_left - now->tick->dt : 0;
    return retreat->seconds_left > 0;
}
