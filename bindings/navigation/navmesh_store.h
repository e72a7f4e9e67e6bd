// Every navigation mesh that a game has asked for, kept outside the heap until the game ends, since snapshots
// point to them. A mesh is looked for in the game's own folder, where a pack has it, then in the user's
// cache, and only then baked.
#pragma once

#include "navigation/survey.h"

typedef struct navmesh_store navmesh_store;

// NULL when out of memory.
navmesh_store *navmesh_store_create(void);
// NULL is allowed.
void navmesh_store_destroy(navmesh_store *store);

// NULL with an error.
sn_navmesh *navmesh_store_get(navmesh_store *store, const sn_survey *survey, const char *game_folder,
                              sn_error *error);

// Gives each mesh as a file for a pack, with its path in the game's folder.
void navmesh_store_visit(const navmesh_store *store,
                         void (*visit)(void *user, const char *path, const void *bytes, size_t size),
                         void *user);
