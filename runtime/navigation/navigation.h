// All the maps and agents of a simulation. They live in its heap, so they rewind with it.
#pragma once

#include "core/roster.h"
#include "navigation/agent.h"

typedef struct sn_navigation {
    const sn_context *context;
    sn_world *world;
    sn_cast *cast;
    sn_roster maps, agents;
    int first_agent; // the slot whose turn it is to search first
} sn_navigation;

// It ends with the heap.
sn_navigation *sn_navigation_create(const sn_context *context, sn_world *world, sn_cast *cast);

// Give it a mesh before anything else uses it.
sn_handle sn_navigation_add_map(sn_navigation *navigation);
void sn_navigation_remove_map(sn_navigation *navigation, sn_handle map);

sn_handle sn_navigation_add_agent(sn_navigation *navigation, sn_handle map, sn_character_id character,
                                  const sn_agent_def *def);
void sn_navigation_remove_agent(sn_navigation *navigation, sn_handle agent);

// NULL once it has been removed, or its map or character has ended.
sn_agent *sn_navigation_agent(const sn_navigation *navigation, sn_handle agent);

// Steers every agent's character for the step that follows.
void sn_navigation_step(sn_navigation *navigation, float dt);
