// An agent walks a character to a goal, by the calls that a game would make: move, face and jump.
#pragma once

#include <sinew/character/character.h>

#include "navigation/corridor.h"
#include "navigation/crowd.h"

typedef struct sn_agent_def {
    float speed;        // m/s
    float acceleration; // m/s^2
    float turn_rate;    // rad/s; 0 leaves the facing to the game
    float
        stop_distance; // metres from the goal; negative: on a point, and just short of touching anything else
    bool avoids;       // other characters
} sn_agent_def;

sn_agent_def sn_default_agent_def(void);

// A character, or else a body, or else the point.
typedef struct sn_nav_goal {
    bool is_set;
    sn_character_id character;
    sn_body_id body;
    sn_vec3 point;
} sn_nav_goal;

typedef enum sn_agent_state {
    SN_AGENT_IDLE, // it has no goal, or its character is down
    SN_AGENT_WALKING,
    SN_AGENT_JUMPING,
    SN_AGENT_RIDING,
    SN_AGENT_WAITING, // behind others who are at its goal, for its turn at a link, or for another to pass
    SN_AGENT_ARRIVED,
    SN_AGENT_STUCK, // and still trying
} sn_agent_state;

typedef enum sn_agent_event {
    SN_AGENT_ARRIVE,
    SN_AGENT_GET_STUCK,
    SN_AGENT_JUMP,
    SN_AGENT_EVENT_COUNT
} sn_agent_event;

typedef struct sn_jump {
    sn_vec3 landing;
    float crossing_left, seconds_left; // until it is over that, and until it counts as falling
    bool fell_short;
} sn_jump;

typedef struct sn_ride {
    sn_body_id lift; // null when there is no ride
    sn_vec3 place;   // where it stands, in the lift's space
    sn_vec3 exit;
    enum { SN_RIDE_APPROACHING, SN_RIDE_ABOARD, SN_RIDE_LEAVING } stage;
} sn_ride;

// Backing out of a single lane.
typedef struct sn_retreat {
    sn_character_id from;
    sn_vec3 refuge;            // where it stands aside
    sn_vec3 beside, direction; // where the other goes by, and which way
    float seconds_left;        // 0 when there is no retreat
} sn_retreat;

typedef struct sn_agent {
    sn_agent_def def;
    sn_handle map;
    sn_character_id character;
    sn_nav_goal goal;
    sn_agent_state state;
    sn_vec3 velocity; // what it asked for on the last tick
    uint32_t events;  // a bit for each sn_agent_event of the last tick

    sn_corridor corridor;
    sn_vec3 planned_goal;
    uint32_t planned_version;
    uint64_t planned_doors;
    float since_planned; // seconds
    bool needs_plan;
    sn_vec3 corner;     // that it is heading for
    float since_looked; // seconds since that was found

    sn_vec3 anchor;                     // where it last made headway, or came to rest
    float since_anchored;               // seconds
    float blocked_for;                  // seconds of pushing in vain
    float sidestep_left;                // seconds
    float free_for;                     // seconds of walking unhindered
    sn_vec3 anchor_direction, sidestep; // where it was heading then, and the way that it steps aside
    uint32_t sidesteps;
    int failures; // sidesteps since it made headway

    float waited, until_try; // seconds at a link, and until it next looks for a way over or out
    sn_jump jump;
    sn_ride ride;
    sn_retreat retreat;
    bool was_displaced; // it had arrived, and is to go back with no event
} sn_agent;

// A goal that is much the same as the last one goes on from there, so a game may set it on every tick.
void sn_agent_set_goal(sn_agent *agent, sn_nav_goal goal);

// What all agents share during one tick.
typedef struct sn_agent_tick {
    const sn_context *context;
    sn_world *world;
    sn_cast *cast;
    sn_crowd crowd; // by the index of a character's handle
    float dt, gravity;
    int searches_left;
} sn_agent_tick;

void sn_agent_step(sn_agent *agent, const sn_nav_map *map, sn_agent_tick *tick);
