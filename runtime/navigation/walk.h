// One agent on one tick, and the manoeuvres that agent.c calls on: jumping, riding and giving way.
#pragma once

#include <sinew/physics/query.h>

#include "navigation/agent.h"

#define SN_LOOK_AHEAD_SECONDS 0.15f
#define SN_ELBOW_ROOM 1.1f       // times the radii of two who are to pass each other
#define SN_LIFT_QUEUE_RADII 5.0f // how far back it waits for a lift, so that others can get off

enum { SN_LANDING_CHOICES = 1 + 3 * 8 };

typedef struct sn_walk {
    sn_agent *agent;
    const sn_nav_map *map;
    sn_agent_tick *tick;
    const sn_pedestrian *self, *quarry; // the second is NULL unless the goal is a character
    sn_vec3 position, goal;
    float radius, stop_distance;
    bool is_grounded;
} sn_walk;

// agent.c

bool sn_goal_is_point(sn_nav_goal goal);

// It walks, by a way that it is to find at once.
void sn_change_course(sn_agent *agent);

// links.c

// Writes places to leave a link at: its end first, and then rings of ground around that. Returns their count.
int sn_list_landings(const sn_walk *now, sn_vec3 places[SN_LANDING_CHOICES]);

// Finds what a character cannot pass through or push: static and kinematic bodies that are no character's.
sn_query_filter sn_scenery_filter(const sn_walk *now);

typedef enum sn_attempt { SN_SET_OFF, SN_MUST_WAIT, SN_CANNOT } sn_attempt;

// jump.c

sn_attempt sn_try_jump(const sn_walk *now);
sn_vec3 sn_fly(const sn_walk *now);

// ride.c

sn_attempt sn_try_boarding(const sn_walk *now);

// The velocity of one who waits for a lift.
sn_vec3 sn_stand_back(const sn_walk *now);

// Returns false once it is off the lift, wherever that is.
bool sn_ride_on(const sn_walk *now, sn_vec3 *velocity);

// give_way.c

// For one who is held up. Starts a retreat if it meets another in a single lane, and has the shorter way
// back. One who has arrived in the lane retreats instead.
bool sn_try_giving_way(const sn_walk *now, const sn_neighbours *neighbours);

// Returns false once the other has passed, or no longer needs to.
bool sn_keep_giving_way(const sn_walk *now);
