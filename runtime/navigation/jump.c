// A jump along a link: the lowest that clears the scenery, to a place that others leave free.
#include "navigation/points.h"
#include "navigation/walk.h"

#include <math.h>

#define MAX_RUN_UP 1.5f          // a jump travels at most this times its speed, and goes higher to go farther
#define SECONDS_TO_LEAPFROG 2.0f // after waiting this long, it jumps over the heads of those in its way
#define SECONDS_OVERDUE 0.5f     // a jump that has not landed by then is a fall

enum { SWEEPS = 12, LOOKS = 32 }; // along an arc: for scenery, and for characters

// Of an apex over the higher end, in radii.
static const float CLEARANCES[] = {1.5f, 3, 5, 8, 12};

typedef struct arc {
    sn_vec3 from, to;
    float gravity, upward_speed;
    float seconds, crossing_seconds; // until it lands, and until it is over the place
} arc;

// One that is `eager` crosses at full speed and then drops, as it must from well back on a high ledge.
static arc make_arc(const sn_walk *now, sn_vec3 to, float gravity, float clearance, bool eager)
{
    float rise = to.y - now->position.y, apex = sn_maxf(rise, 0) + clearance * now->radius;
    float pace = MAX_RUN_UP * sn_maxf(now->agent->def.speed, sn_default_agent_def().speed);
    float quickest = sn_maxf(sn_ground_distance(now->position, to) / pace, SN_LOOK_AHEAD_SECONDS);
    float seconds = sn_maxf(sqrtf(2 * apex / gravity) + sqrtf(2 * (apex - rise) / gravity), quickest);
    return (arc){now->position, to,
                 gravity,       rise / seconds + gravity * seconds / 2,
                 seconds,       eager ? quickest : seconds};
}

static sn_vec3 feet_at(const arc *way, float time)
{
    sn_vec3 feet = sn_vec3_lerp(way->from, way->to, sn_minf(time / way->crossing_seconds, 1));
    feet.y = way->from.y + (way->upward_speed - way->gravity * time / 2) * time;
    return feet;
}

// It may touch what it is about to land on.
static bool clears_scenery(const sn_walk *now, const arc *way)
{
    sn_query_filter filter = sn_scenery_filter(now);
    sn_walker walker = now->map->walker;
    for (int i = 0; i < SWEEPS; i++) {
        sn_vec3 from = feet_at(way, way->seconds * (float)i / SWEEPS);
        sn_vec3 move = sn_vec3_sub(feet_at(way, way->seconds * (float)(i + 1) / SWEEPS), from);
        sn_transform start = {sn_v3(from.x, from.y + walker.height / 2, from.z), SN_QUAT_IDENTITY};
        sn_query_hit hit;
        if (sn_world_shapecast(now->tick->world, now->map->probe, start,
                               sn_vec3_normalize_or(move, SN_VEC3_Y), sn_vec3_length(move), &filter, &hit))
            return move.y < 0 && sn_vec3_distance(hit.point, way->to) < now->radius;
    }
    return true;
}

// Another may stop where it is, or walk on.
static bool meets(const sn_walk *now, const arc *way, const sn_pedestrian *other)
{
    float reach = sn_minf(SN_ELBOW_ROOM * (now->radius + other->radius),
                          sn_ground_distance(way->from, other->position));
    for (int i = 1; i <= LOOKS; i++) {
        float time = way->seconds * (float)i / LOOKS;
        sn_vec3 feet = feet_at(way, time),
                onward = sn_vec3_add_scaled(other->position, other->velocity, time);
        float above = feet.y - other->position.y;
        if (above < other->height && -above < now->self->height &&
            sn_minf(sn_ground_distance(feet, other->position), sn_ground_distance(feet, onward)) < reach)
            return true;
    }
    return false;
}

static bool clears_others(const sn_walk *now, const arc *way)
{
    const sn_crowd *crowd = &now->tick->crowd;
    float span = sn_ground_distance(way->from, way->to) + crowd->range;
    for (const sn_pedestrian *other = crowd->pedestrians; other < crowd->pedestrians + crowd->count;
         other++) {
        if (other == now->self || other->radius == 0)
            continue;
        const sn_agent *theirs = other->agent;
        if (theirs && theirs->state == SN_AGENT_JUMPING &&
            ((sn_handle_equal(theirs->map, now->agent->map) &&
              theirs->corridor.link == now->agent->corridor.link) ||
             sn_vec3_distance(theirs->jump.landing, way->to) < 2 * (now->radius + other->radius)))
            return false;
        if (sn_ground_distance(way->from, other->position) < span && meets(now, way, other))
            return false;
    }
    return true;
}

static sn_attempt take_off(const sn_walk *now, const arc *way)
{
    now->agent->jump = (sn_jump){way->to, way->crossing_seconds, way->seconds + SECONDS_OVERDUE};
    sn_character_jump(now->tick->cast, now->agent->character, way->upward_speed, NULL);
    return SN_SET_OFF;
}

sn_attempt sn_try_jump(const sn_walk *now)
{
    const sn_agent *agent = now->agent;
    float gravity =
        now->tick->gravity * sn_character_describe(now->tick->cast, agent->character).gravity_scale;
    if (gravity <= 0)
        return SN_CANNOT;
    const int styles = 2 * SN_COUNT_OF(CLEARANCES);
    int lowest = 0;
    arc way;
    do
        way = make_arc(now, agent->corridor.landing, gravity, CLEARANCES[lowest / 2], lowest % 2);
    while (!clears_scenery(now, &way) && ++lowest < styles);
    if (lowest == styles) { // it may yet scrape along a wall or a ceiling, and get there
        way = make_arc(now, agent->corridor.landing, gravity, CLEARANCES[0], false);
        return agent->jump.fell_short     ? SN_CANNOT
               : clears_others(now, &way) ? take_off(now, &way)
                                          : SN_MUST_WAIT;
    }
    sn_vec3 places[SN_LANDING_CHOICES];
    int count = sn_list_landings(now, places),
        highest = agent->waited > SECONDS_TO_LEAPFROG ? styles - 1 : lowest;
    for (int style = lowest; style <= highest; style++) {
        for (int i = 0; i < count; i++) {
            way = make_arc(now, places[i], gravity, CLEARANCES[style / 2], style % 2);
            if (clears_others(now, &way) && clears_scenery(now, &way))
                return take_off(now, &way);
        }
    }
    return SN_MUST_WAIT;
}

// It makes up for the time that the face of a ledge holds it back.
sn_vec3 sn_fly(const sn_walk *now)
{
    sn_jump *jump = &now->agent->jump;
    float seconds = sn_maxf(jump->crossing_left, SN_LOOK_AHEAD_SECONDS / 2);
    jump->crossing_left -= now->tick->dt;
    jump->seconds_left -= now->tick->dt;
    return sn_vec3_scale(sn_ground_offset(now->position, jump->landing), 1 / seconds);
}
