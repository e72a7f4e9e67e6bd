// A jump along a link: the lowest that clears the scenery, to a place that others leave free.
#include "navigation/points.h"
#include "navigation/walk.h"

#include <math.h>

#define SECONDS_TO_LEAPFROG 2.0f // after waiting this long, it jumps over the heads of those in its way
#define SECONDS_OVERDUE 0.5f     // a jump that has not landed by then is a fall

enum { SWEEPS = 12, LOOKS = 32 }; // along an arc: for scenery, and for characters

typedef struct style {
    float clearance; // of its apex over the higher end, in radii
    float run_up;    // it crosses at most this times its speed, and goes higher to go farther
    bool is_eager;   // it crosses at that speed and then drops, as it must from well back on a high ledge
} style;

// In the order that they are tried. The last two are for low ceilings.
static const style STYLES[] = {{1.5f, 1.5f}, {1.5f, 1.5f, true}, {3, 1.5f}, {3, 1.5f, true},
                               {5, 1.5f},    {5, 1.5f, true},    {8, 1.5f}, {8, 1.5f, true},
                               {12, 1.5f},   {12, 1.5f, true},   {1.5f, 3}, {0.75f, 3}};

typedef struct arc {
    sn_vec3 from, to;
    float gravity, upward_speed;
    float seconds, crossing_seconds; // until it lands, and until it is over the place
} arc;

static arc make_arc(const sn_walk *now, sn_vec3 to, float gravity, style how)
{
    float rise = to.y - now->position.y, apex = sn_maxf(rise, 0) + how.clearance * now->radius;
    float pace = how.run_up * sn_maxf(now->agent->def.speed, sn_default_agent_def().speed);
    float quickest = sn_maxf(sn_ground_distance(now->position, to) / pace, SN_LOOK_AHEAD_SECONDS);
    float seconds = sn_maxf(sqrtf(2 * apex / gravity) + sqrtf(2 * (apex - rise) / gravity), quickest);
    return (arc){now->position, to,
                 gravity,       rise / seconds + gravity * seconds / 2,
                 seconds,       how.is_eager ? quickest : seconds};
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

static bool is_over_ground(const sn_walk *now, const arc *way)
{
    sn_query_filter filter = sn_scenery_filter(now);
    float top = sn_maxf(way->from.y, way->to.y) + now->radius,
          depth = fabsf(way->to.y - way->from.y) + now->map->walker.height;
    for (int i = 1; i < SWEEPS; i++) {
        sn_vec3 above = sn_vec3_lerp(way->from, way->to, (float)i / SWEEPS);
        sn_query_hit hit;
        if (!sn_world_raycast(now->tick->world, sn_v3(above.x, top, above.z), sn_v3(0, -1, 0), depth, &filter,
                              &hit))
            return false;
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
    int first = 0, last = SN_COUNT_OF(STYLES) - 1;
    arc way;
    do
        way = make_arc(now, agent->corridor.landing, gravity, STYLES[first]);
    while (!clears_scenery(now, &way) && ++first <= last);
    if (first > last) { // it may yet scrape up the face of a ledge, if failing would do no harm
        way = make_arc(now, agent->corridor.landing, gravity, STYLES[0]);
        if (agent->jump.fell_short || !is_over_ground(now, &way))
            return SN_CANNOT;
        return clears_others(now, &way) ? take_off(now, &way) : SN_MUST_WAIT;
    }
    sn_vec3 places[SN_LANDING_CHOICES];
    int count = sn_list_landings(now, places);
    for (int each = first; each <= (agent->waited > SECONDS_TO_LEAPFROG ? last : first); each++) {
        for (int i = 0; i < count; i++) {
            way = make_arc(now, places[i], gravity, STYLES[each]);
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
