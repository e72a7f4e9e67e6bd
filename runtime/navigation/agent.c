#include "navigation/agent.h"

#include <sinew/character/balance.h>

#include "core/hash.h"
#include "navigation/points.h"
#include "navigation/walk.h"

#include <math.h>

// Lengths are in radii of the agent, so that they suit a mouse and a giant.
#define ON_POINT_RADII 0.25f // within this, it is on a point
#define BESIDE_RADII 0.7f    // the gap that it leaves to a character or body
#define REARM_RADII 1.0f     // a goal must get this much farther to be walked to again
#define HEADWAY_RADII 4.0f   // moving this far is progress
#define CORNER_RADII 0.3f    // within this, a corner is behind it
#define ASTRAY_RADII 2.0f    // farther than this from its corridor, it looks for a new one
#define LINK_RADII 4.0f      // one who is held up within this of a link tries it from there

#define HUDDLE_DENSITY 0.35f // the share of the ground that a gathered crowd covers, at least
#define GOAL_DRIFT 0.15f     // of the distance to a goal: moving this far calls for a new route
#define SECONDS_BETWEEN_PLANS 0.1f
#define SECONDS_BETWEEN_LOOKS 0.1f
#define SECONDS_BETWEEN_RETRIES 1.0f
#define SECONDS_BETWEEN_TRIES 0.1f
#define SECONDS_TO_STUCK 2.5f
#define SECONDS_TO_SIDESTEP 0.5f
#define SIDESTEP_SECONDS 0.25f
#define MAX_SIDESTEP_LENGTHS 3
#define SECONDS_OF_FREE_WALKING 1.2f
#define AVOIDANCE_SECONDS 1.5f
#define BLOCKED_SHARE 0.25f // of the wanted speed

sn_agent_def sn_default_agent_def(void)
{
    return (sn_agent_def){
        .speed = 3, .acceleration = 20, .turn_rate = 10, .stop_distance = -1, .avoids = true};
}

bool sn_goal_is_point(sn_nav_goal goal)
{
    return sn_handle_is_null(goal.character.handle) && sn_handle_is_null(goal.body.handle);
}

static bool is_same_goal(sn_nav_goal a, sn_nav_goal b, float tolerance)
{
    return a.is_set == b.is_set && sn_handle_equal(a.character.handle, b.character.handle) &&
           sn_handle_equal(a.body.handle, b.body.handle) &&
           (!sn_goal_is_point(a) || sn_vec3_length(sn_vec3_sub(a.point, b.point)) <= tolerance);
}

static bool is_on_link(const sn_agent *agent)
{
    return agent->state == SN_AGENT_JUMPING || agent->state == SN_AGENT_RIDING;
}

static bool is_retreating(const sn_agent *agent)
{
    return agent->retreat.seconds_left > 0;
}

void sn_agent_set_goal(sn_agent *agent, sn_nav_goal goal)
{
    const float jitter = 0.1f; // metres
    agent->was_displaced &= is_same_goal(agent->goal, goal, jitter);
    if (!is_same_goal(agent->goal, goal, jitter) && !is_on_link(agent) && !is_retreating(agent)) {
        agent->state = goal.is_set ? SN_AGENT_WALKING : SN_AGENT_IDLE;
        agent->since_anchored = 0;
        agent->needs_plan = true;
    }
    agent->goal = goal;
}

static void enter(sn_agent *agent, sn_agent_state state, sn_agent_event event)
{
    agent->events |= agent->state == state ? 0 : 1u << event;
    agent->state = state;
}

// Returns false if the goal has been destroyed.
static bool find_goal(sn_walk *now)
{
    sn_nav_goal goal = now->agent->goal;
    const sn_world *world = now->tick->world;
    float size = 0;
    now->goal = goal.point;
    if (!sn_handle_is_null(goal.character.handle)) {
        if (!sn_character_is_alive(now->tick->cast, goal.character))
            return false;
        now->quarry = &now->tick->crowd.pedestrians[goal.character.handle.index];
        now->goal = now->quarry->position;
        size = now->quarry->radius;
    } else if (!sn_handle_is_null(goal.body.handle)) {
        if (!sn_body_is_alive(world, goal.body))
            return false;
        sn_aabb box = sn_shape_bounds(sn_body_shape(world, goal.body), sn_body_transform(world, goal.body));
        now->goal = sn_aabb_center(box);
        now->goal.y = box.min.y;
        sn_vec3 nearest = sn_vec3_min(sn_vec3_max(now->position, box.min), box.max);
        size = sn_body_describe(world, goal.body).sensor ? -1 : sn_ground_distance(nearest, now->goal);
    }
    bool is_solid = !sn_goal_is_point(goal) && size >= 0;
    float usual = is_solid ? size + (1 + BESIDE_RADII) * now->radius : 0;
    float wanted = now->agent->def.stop_distance;
    now->stop_distance = sn_maxf(wanted < 0 ? usual : wanted, ON_POINT_RADII * now->radius);
    return goal.is_set;
}

static bool sees_goal(const sn_walk *now)
{
    sn_body_id body = now->agent->goal.body;
    const sn_world *world = now->tick->world;
    sn_vec3 eye = sn_vec3_add_scaled(now->position, SN_VEC3_Y, now->map->walker.height - now->radius);
    sn_vec3 line = sn_vec3_sub(
        sn_aabb_center(sn_shape_bounds(sn_body_shape(world, body), sn_body_transform(world, body))), eye);
    sn_query_filter filter = sn_scenery_filter(now);
    sn_query_hit hit;
    return !sn_world_raycast(world, eye, sn_vec3_normalize_or(line, SN_VEC3_Y), sn_vec3_length(line), &filter,
                             &hit) ||
           sn_handle_equal(hit.body.handle, body.handle);
}

// No route reaches the middle of a wide body, and none needs to.
static bool is_beside_body(const sn_walk *now)
{
    return !sn_handle_is_null(now->agent->goal.body.handle) && !is_retreating(now->agent) &&
           sn_ground_distance(now->position, now->goal) <= now->stop_distance &&
           fabsf(now->position.y - now->goal.y) < now->map->walker.height / 2 &&
           now->agent->corridor.ending == SN_ENDS_SHORT && !now->agent->needs_plan && sees_goal(now);
}

static bool has_strayed(const sn_walk *now)
{
    const sn_corridor *corridor = &now->agent->corridor;
    sn_walker walker = now->map->walker;
    return sn_ground_distance(now->position, corridor->place) > ASTRAY_RADII * now->radius ||
           fabsf(now->position.y - corridor->place.y) > walker.step_height + walker.height / 4;
}

static void keep_corridor(const sn_walk *now)
{
    sn_agent *agent = now->agent;
    sn_corridor *corridor = &agent->corridor;
    if (agent->planned_version != now->map->version)
        corridor->polygons.count = 0;
    bool has_corridor = corridor->polygons.count > 0;
    if (has_corridor)
        sn_corridor_follow(corridor, now->map, now->tick->context->heap, now->position);
    if (has_corridor && has_strayed(now)) // its height is looked up only when it matters
        corridor->place.y =
            sn_navmesh_clamp(now->map->mesh, corridor->polygons.items[0], sn_to_nav(corridor->place)).y;

    float drift = sn_vec3_length(sn_vec3_sub(now->goal, agent->planned_goal));
    agent->since_planned += now->tick->dt;
    agent->needs_plan |= !has_corridor || (now->is_grounded && has_strayed(now)) ||
                         agent->planned_doors != now->map->shut_doors ||
                         drift > GOAL_DRIFT * sn_ground_distance(now->position, now->goal) ||
                         (agent->state == SN_AGENT_STUCK && agent->since_planned > SECONDS_BETWEEN_RETRIES);
    if (!agent->needs_plan || agent->since_planned < SECONDS_BETWEEN_PLANS || now->tick->searches_left == 0 ||
        (has_corridor && !now->is_grounded))
        return;
    now->tick->searches_left--;
    sn_corridor_plan(corridor, now->map, now->tick->context, now->position, now->goal);
    agent->planned_goal = now->goal;
    agent->planned_version = now->map->version;
    agent->planned_doors = now->map->shut_doors;
    agent->since_planned = 0;
    agent->needs_plan = false;
}

typedef struct heading {
    sn_vec3 direction;
    float left; // metres until it has to stand, or infinity while that is round a corner
} heading;

// Pulling a line through the corridor is most of an agent's cost, and the next corner seldom changes.
static sn_vec3 next_corner(const sn_walk *now)
{
    sn_agent *agent = now->agent;
    const sn_corridor *corridor = &agent->corridor;
    float near = CORNER_RADII * now->radius, stride = agent->def.speed * now->tick->dt;
    agent->since_looked += now->tick->dt;
    if (agent->since_planned > 0 && agent->since_looked < SECONDS_BETWEEN_LOOKS &&
        sn_ground_distance(corridor->place, agent->corner) > now->radius + stride)
        return agent->corner;
    sn_nav_point corners[4];
    int next = 0, count;
    do
        count = sn_corridor_corners(corridor, now->map, corners, ++next + 1);
    while (next < count && next + 1 < SN_COUNT_OF(corners) &&
           sn_ground_distance(corridor->place, sn_from_nav(corners[next])) < near);
    agent->since_looked = 0;
    return agent->corner = next < count ? sn_from_nav(corners[next]) : corridor->end;
}

static heading find_heading(const sn_walk *now)
{
    const sn_corridor *corridor = &now->agent->corridor;
    sn_vec3 corner = next_corner(now);
    sn_vec3 offset = sn_ground_offset(now->position, corner);
    heading found = {sn_vec3_normalize_or(offset, SN_VEC3_ZERO), INFINITY};
    if (sn_ground_distance(corner, corridor->end) > CORNER_RADII * now->radius)
        return found;
    bool is_on_its_level =
        corridor->polygons.count == 1 ||
        fabsf(corridor->end.y - now->position.y) < now->map->walker.height / 2 + now->stop_distance;
    bool is_current = sn_ground_distance(now->goal, now->agent->planned_goal) < now->radius;
    if (is_current || corridor->ending != SN_ENDS_AT_GOAL)
        found.left = sn_vec3_length(offset) - ON_POINT_RADII * now->radius;
    if (corridor->ending == SN_ENDS_AT_GOAL && is_on_its_level)
        found.left = sn_minf(found.left, sn_ground_distance(now->position, now->goal) - now->stop_distance);
    return found;
}

static bool holds_same_goal(const sn_walk *now, const sn_pedestrian *other)
{
    const sn_agent *theirs = other->agent;
    return theirs && (theirs->state == SN_AGENT_ARRIVED || theirs->state == SN_AGENT_WAITING) &&
           theirs->corridor.ending != SN_ENDS_AT_LINK && !is_retreating(theirs) &&
           is_same_goal(theirs->goal, now->agent->goal, now->radius + other->radius);
}

// Of the loosely packed disc that those who are at its goal would fill, with itself at the rim.
static float huddle_radius(const sn_walk *now)
{
    const sn_crowd *crowd = &now->tick->crowd;
    float area = 0; // over pi
    for (const sn_pedestrian *other = crowd->pedestrians; other < crowd->pedestrians + crowd->count; other++)
        area += holds_same_goal(now, other) ? other->radius * other->radius : 0;
    return now->stop_distance + 2 * now->radius + sqrtf(area / HUDDLE_DENSITY);
}

// Whether it is up against someone who has got as near to the same goal as there is room for.
static bool is_in_queue(const sn_walk *now, const sn_neighbours *neighbours)
{
    for (int i = 0; i < neighbours->count; i++) {
        const sn_pedestrian *other = neighbours->items[i];
        float distance = sn_ground_distance(now->position, now->goal);
        if (holds_same_goal(now, other) && sn_ground_distance(other->position, now->goal) < distance &&
            sn_ground_distance(now->position, other->position) < 2 * now->radius + other->radius)
            return distance < huddle_radius(now);
    }
    return false;
}

// Whether it is up against someone who is nearer to the same link, and waits there.
static bool is_in_line(const sn_walk *now, const sn_neighbours *neighbours)
{
    const sn_corridor *own = &now->agent->corridor;
    for (int i = 0; i < neighbours->count; i++) {
        const sn_pedestrian *other = neighbours->items[i];
        const sn_agent *theirs = other->agent;
        if (theirs && theirs->state == SN_AGENT_WAITING && theirs->corridor.ending == SN_ENDS_AT_LINK &&
            sn_vec3_equal(theirs->corridor.end, own->end) &&
            sn_ground_distance(other->position, own->end) < sn_ground_distance(now->position, own->end) &&
            sn_ground_distance(now->position, other->position) < 2 * (now->radius + other->radius))
            return true;
    }
    return false;
}

// Headway is getting well past where it was held up, or walking freely for longer than it takes to come back
// from a sidestep.
static void watch_progress(const sn_walk *now, sn_vec3 direction, float speed)
{
    sn_agent *agent = now->agent;
    float dt = now->tick->dt, headway = HEADWAY_RADII * now->radius;
    bool is_blocked = sn_vec3_dot(now->self->velocity, direction) < BLOCKED_SHARE * speed;
    if (agent->sidestep_left <= 0)
        agent->blocked_for = sn_maxf(agent->blocked_for + (is_blocked ? dt : -dt), 0);
    agent->free_for = is_blocked ? 0 : agent->free_for + dt;
    if (agent->since_anchored == 0 || agent->free_for > SECONDS_OF_FREE_WALKING ||
        sn_vec3_dot(sn_ground_offset(agent->anchor, now->position), agent->anchor_direction) > headway) {
        agent->anchor = now->position;
        agent->anchor_direction = direction;
        agent->since_anchored = 0;
        agent->failures = 0;
        agent->state = SN_AGENT_WALKING;
    }
    agent->since_anchored += dt;
    if ((agent->since_anchored - SECONDS_TO_STUCK) * agent->def.speed > headway)
        enter(agent, SN_AGENT_STUCK, SN_AGENT_GET_STUCK);
}

static sn_vec3 choose_sidestep(const sn_walk *now, sn_vec3 direction)
{
    const sn_agent *agent = now->agent;
    uint64_t choice = sn_hash_mix((uint64_t)agent->character.handle.index << 32 | agent->sidesteps);
    sn_vec3 side = sn_vec3_scale(sn_v3(-direction.z, 0, direction.x), choice & 1 ? 0.9f : -0.9f);
    sn_vec3 back = sn_vec3_scale(direction, -0.4f),
            ways[] = {sn_vec3_add(back, side), sn_vec3_sub(back, side)};
    for (int i = 0; i < SN_COUNT_OF(ways); i++) {
        sn_vec3 room = sn_corridor_limit(&agent->corridor, now->map, sn_vec3_scale(ways[i], 2 * now->radius));
        if (sn_vec3_dot(room, ways[i]) > now->radius / 2)
            return ways[i];
    }
    return sn_vec3_negate(direction);
}

// Pushing in vain, it steps aside and back, and farther each time. That takes it round what the mesh does not
// know of, and breaks up a jam at a door. Once it is stuck, it tries less often.
static sn_vec3 sidestep(const sn_walk *now, sn_vec3 direction)
{
    sn_agent *agent = now->agent;
    float patience = agent->state == SN_AGENT_STUCK ? SECONDS_BETWEEN_RETRIES : SECONDS_TO_SIDESTEP;
    if (agent->sidestep_left <= 0 && agent->blocked_for > patience) {
        agent->failures = sn_mini(agent->failures + 1, MAX_SIDESTEP_LENGTHS);
        agent->sidestep_left = SIDESTEP_SECONDS * (float)agent->failures;
        agent->blocked_for = 0;
        agent->sidesteps++;
        agent->sidestep = choose_sidestep(now, direction);
    }
    if (agent->sidestep_left <= 0)
        return direction;
    agent->sidestep_left -= now->tick->dt;
    return agent->sidestep;
}

static void come_to_rest(const sn_walk *now, sn_agent_state state)
{
    sn_agent *agent = now->agent;
    agent->since_anchored = agent->sidestep_left = 0;
    if (state == SN_AGENT_WAITING) {
        agent->state = state;
        return;
    }
    agent->anchor = agent->state == state ? agent->anchor : now->position;
    agent->blocked_for = 0;
    if (state == SN_AGENT_ARRIVED && agent->was_displaced) {
        agent->state = state;
        agent->was_displaced = false;
    }
    enter(agent, state, state == SN_AGENT_ARRIVED ? SN_AGENT_ARRIVE : SN_AGENT_GET_STUCK);
}

static bool is_time_to_try(sn_agent *agent)
{
    if (agent->until_try > 0)
        return false;
    agent->until_try = SECONDS_BETWEEN_TRIES;
    return true;
}

static bool is_bound_for_lift(const sn_walk *now)
{
    const sn_corridor *corridor = &now->agent->corridor;
    return corridor->ending == SN_ENDS_AT_LINK &&
           !sn_handle_is_null(sn_nav_map_lift(now->map, corridor->link).handle);
}

static void try_link(const sn_walk *now)
{
    sn_agent *agent = now->agent;
    bool is_jump = !is_bound_for_lift(now);
    agent->waited += now->tick->dt;
    if (!is_time_to_try(agent))
        return;
    sn_attempt outcome = is_jump ? sn_try_jump(now) : sn_try_boarding(now);
    if (outcome != SN_SET_OFF)
        come_to_rest(now, outcome == SN_MUST_WAIT ? SN_AGENT_WAITING : SN_AGENT_STUCK);
    else if (is_jump)
        enter(agent, SN_AGENT_JUMPING, SN_AGENT_JUMP);
    else
        agent->state = SN_AGENT_RIDING;
}

// The end of a corridor may be far over one who has fallen.
static bool is_level_with_end(const sn_walk *now)
{
    return fabsf(now->position.y - now->agent->corridor.end.y) <
           now->map->walker.height / 2 + 1.5f * now->stop_distance;
}

// A point stands for the ground near it, but a character who is off the mesh may be out of reach.
static bool is_at_goal(const sn_walk *now)
{
    return now->agent->corridor.ending == SN_ENDS_AT_GOAL &&
           (!now->quarry ||
            (sn_ground_distance(now->position, now->goal) <
                 now->stop_distance + 2 * REARM_RADII * now->radius &&
             fabsf(now->position.y - now->goal.y) < now->map->walker.height + now->stop_distance));
}

// Returns whether it stands at the end of its corridor, or sets off along a link from there.
static bool meet_end(const sn_walk *now, heading ahead)
{
    sn_agent *agent = now->agent;
    sn_corridor_end ending = agent->corridor.ending;
    float slack = (is_bound_for_lift(now) ? SN_LIFT_QUEUE_RADII : REARM_RADII) * now->radius;
    bool rests = agent->state == SN_AGENT_ARRIVED || agent->state == SN_AGENT_STUCK ||
                 (agent->state == SN_AGENT_WAITING && is_retreating(agent));
    if (agent->state == SN_AGENT_ARRIVED && sn_goal_is_point(agent->goal) && !agent->needs_plan &&
        ending == SN_ENDS_AT_GOAL && sn_ground_distance(agent->planned_goal, agent->goal.point) < slack &&
        sn_vec3_length(sn_vec3_sub(now->position, agent->anchor)) < slack)
        return true; // it may have stopped short, in a crowd
    if (ahead.left > (rests || ending == SN_ENDS_AT_LINK ? slack : 0) || !now->is_grounded)
        return false;
    if (agent->needs_plan)
        return true;
    if (!is_level_with_end(now))
        come_to_rest(now, SN_AGENT_STUCK);
    else if (is_retreating(agent))
        come_to_rest(now, SN_AGENT_WAITING);
    else if (ending == SN_ENDS_AT_LINK)
        try_link(now);
    else
        come_to_rest(now, is_at_goal(now) ? SN_AGENT_ARRIVED : SN_AGENT_STUCK);
    return true;
}

void sn_change_course(sn_agent *agent)
{
    agent->needs_plan = true;
    agent->since_planned = SECONDS_BETWEEN_PLANS;
    agent->since_anchored = agent->blocked_for = agent->sidestep_left = agent->waited = 0;
    agent->state = SN_AGENT_WALKING;
}

// Returns whether others keep it standing on this tick.
static bool yield_to_others(const sn_walk *now, heading ahead, const sn_neighbours *neighbours)
{
    sn_agent *agent = now->agent;
    bool is_held_up = agent->blocked_for > SECONDS_TO_SIDESTEP / 2;
    if (is_retreating(agent))
        return false;
    if (agent->corridor.ending == SN_ENDS_AT_LINK) {
        bool is_behind = is_in_line(now, neighbours);
        if ((is_held_up || is_behind) && ahead.left < LINK_RADII * now->radius && now->is_grounded &&
            is_level_with_end(now) && !agent->needs_plan) {
            try_link(now);
            return true;
        }
        if (is_behind) {
            come_to_rest(now, SN_AGENT_WAITING);
            return true;
        }
    } else if (is_held_up && ahead.left < INFINITY && is_in_queue(now, neighbours)) {
        come_to_rest(now, sn_goal_is_point(agent->goal) ? SN_AGENT_ARRIVED : SN_AGENT_WAITING);
        return true;
    }
    return is_held_up && is_time_to_try(agent) && sn_try_giving_way(now, neighbours);
}

static sn_vec3 steer(const sn_walk *now)
{
    sn_agent *agent = now->agent;
    keep_corridor(now);
    if (agent->corridor.polygons.count == 0) {
        if (!agent->needs_plan)
            come_to_rest(now, SN_AGENT_STUCK);
        return SN_VEC3_ZERO;
    }
    if (is_beside_body(now)) {
        come_to_rest(now, SN_AGENT_ARRIVED);
        return SN_VEC3_ZERO;
    }
    heading ahead = find_heading(now);
    if (meet_end(now, ahead))
        return agent->state == SN_AGENT_WAITING && is_bound_for_lift(now) ? sn_stand_back(now) : SN_VEC3_ZERO;

    float dt = now->tick->dt, speed = agent->def.speed, gain = agent->def.acceleration * dt;
    if (agent->corridor.ending != SN_ENDS_AT_LINK) { // it brakes at half its acceleration
        float left = sn_maxf(ahead.left, 0) + ON_POINT_RADII * now->radius;
        speed = sn_minf(speed, sn_minf(sqrtf(agent->def.acceleration * left), left / dt));
    }
    sn_vec3 wanted = sn_vec3_scale(ahead.direction, speed);
    sn_neighbours neighbours = sn_crowd_neighbours(&now->tick->crowd, now->self, now->quarry);
    if (yield_to_others(now, ahead, &neighbours))
        return SN_VEC3_ZERO;
    watch_progress(now, ahead.direction, speed);
    sn_vec3 velocity = sn_vec3_scale(sidestep(now, ahead.direction), speed);
    if (agent->def.avoids && speed > 0)
        velocity =
            sn_avoid(now->self, &neighbours, velocity, sn_clampf(ahead.left / speed, dt, AVOIDANCE_SECONDS));

    sn_vec3 change = sn_vec3_sub(velocity, agent->velocity);
    float length = sn_vec3_length(change);
    velocity = length > gain ? sn_vec3_add(agent->velocity, sn_vec3_scale(change, gain / length)) : velocity;
    if (sn_vec3_equal(velocity, wanted) || has_strayed(now))
        return velocity;
    sn_vec3 allowed =
        sn_corridor_limit(&agent->corridor, now->map, sn_vec3_scale(velocity, SN_LOOK_AHEAD_SECONDS));
    return sn_vec3_scale(allowed, 1 / SN_LOOK_AHEAD_SECONDS);
}

static void lose_way(sn_agent *agent, sn_agent_state state)
{
    sn_change_course(agent);
    agent->state = state;
    agent->corridor.polygons.count = 0;
    agent->retreat.seconds_left = 0;
}

static void end_jump(const sn_walk *now)
{
    sn_agent *agent = now->agent;
    agent->jump.fell_short = sn_vec3_distance(now->position, agent->corridor.end) <
                             sn_vec3_distance(now->position, agent->jump.landing);
    lose_way(agent, SN_AGENT_WALKING);
}

static sn_vec3 choose_velocity(sn_walk *now)
{
    sn_agent *agent = now->agent;
    sn_vec3 velocity = SN_VEC3_ZERO;
    if (!sn_handle_is_null(agent->ride.lift.handle)) { // it goes on with a ride during which it was idle
        agent->state = SN_AGENT_RIDING;
        if (sn_ride_on(now, &velocity))
            return velocity;
        if (agent->ride.stage != SN_RIDE_LEAVING) // it has missed the lift, and is at the edge
            agent->velocity = SN_VEC3_ZERO;
        agent->ride = (sn_ride){0};
        lose_way(agent, SN_AGENT_WALKING);
    }
    if (is_retreating(agent) && !sn_keep_giving_way(now))
        sn_change_course(agent);
    if (is_retreating(agent)) {
        now->goal = agent->retreat.refuge;
        now->stop_distance = ON_POINT_RADII * now->radius;
        now->quarry = NULL;
    }
    if (agent->state != SN_AGENT_JUMPING)
        velocity = steer(now);
    return agent->state == SN_AGENT_JUMPING ? sn_fly(now) : velocity;
}

void sn_agent_step(sn_agent *agent, const sn_nav_map *map, sn_agent_tick *tick)
{
    const sn_pedestrian *self = &tick->crowd.pedestrians[agent->character.handle.index];
    sn_walk now = {agent,
                   map,
                   tick,
                   self,
                   .position = self->position,
                   .radius = self->radius > 0 ? self->radius : map->walker.radius,
                   .is_grounded = sn_character_is_grounded(tick->cast, agent->character)};
    agent->events = 0;
    agent->until_try -= tick->dt;
    if (agent->state == SN_AGENT_JUMPING && (now.is_grounded || agent->jump.seconds_left <= 0))
        end_jump(&now);
    agent->goal.is_set = find_goal(&now);
    sn_stance stance = sn_character_stance(tick->cast, agent->character);
    bool is_up = stance == SN_STANCE_STEADY || stance == SN_STANCE_STAGGERING;
    if (!is_up || (!agent->goal.is_set && agent->state != SN_AGENT_JUMPING)) {
        lose_way(agent, SN_AGENT_IDLE);
        agent->velocity = SN_VEC3_ZERO;
        return;
    }
    agent->state = agent->state == SN_AGENT_IDLE ? SN_AGENT_WALKING : agent->state;
    agent->velocity = choose_velocity(&now);
    if (sn_vec3_equal(agent->velocity, SN_VEC3_ZERO))
        return;
    sn_character_move(tick->cast, agent->character, agent->velocity, NULL);
    if (agent->def.turn_rate > 0)
        sn_character_face(tick->cast, agent->character, agent->velocity, agent->def.turn_rate, NULL);
}
