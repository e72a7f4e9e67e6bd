// What every binding can reach from its lua_State. It is outside the heap, so restoring a snapshot leaves it
// alone.
#pragma once

#include <lua.h>

#include <sinew/core/context.h>
#include <sinew/simulation/simulation.h>

#include "platform/file.h"

typedef enum game_phase {
    PHASE_PLAY, // file level, load, update, tasks, handlers and the console: anything goes
    PHASE_STEP, // "filter", "pose" and `when`, called from inside a stage
    PHASE_DRAW,
} game_phase;

typedef struct game {
    sn_context *context;
    sn_simulation *simulation;
    sn_world *world; // the simulation's
    struct sn_navigation *navigation;
    lua_State *L; // the main thread
    game_phase phase;
    bool silent;               // a tick is being run again: print, play and write nothing
    char folder[SN_PATH_SIZE]; // what relative paths resolve against

    int vector_metatables[2]; // references into the registry, which are the same in every state
    // Set by character/. physics/ needs it, because it gives a character in place of the character's capsule.
    const struct object_kind *character_kind;
    const struct object_kind *material_kind; // set by presentation/, for all that take a material

    struct host *host;
    // Asks the host to reload when the file is saved.
    void (*watch_file)(void *user, const char *path);
    void *watch_user;
    // Set while a console line runs: injected input goes here, and not to the queue. False when there is no
    // room.
    bool (*divert_input)(void *user, const sn_input_event *events, int count);
    void *divert_user;
    bool reads_text; // input.text() has been called since the host last cleared this
    struct media_store *media;
    struct sn_overlays *overlays;
    struct model_store *models;      // NULL until a model is asked for
    struct navmesh_store *navmeshes; // likewise
    struct sn_window *window;        // NULL in a run without one
    struct sn_draw_list *draw_list;  // NULL outside sinew.draw
    float alpha;                     // how far sinew.draw is from the previous tick to the latest; else 1
} game;

static inline game *game_of(lua_State *L)
{
    return *(game **)lua_getextraspace(L);
}
static inline sn_heap *heap_of(lua_State *L)
{
    return game_of(L)->context->heap;
}
static inline sn_world *world_of(lua_State *L)
{
    return game_of(L)->world;
}
static inline sn_cast *cast_of(lua_State *L)
{
    return sn_simulation_cast(game_of(L)->simulation);
}

// A finalizer can run in the middle of any call that allocates. Lua refuses lua_gc meanwhile.
static inline bool is_in_finalizer(lua_State *L)
{
    return lua_gc(L, LUA_GCISRUNNING) < 0;
}

_Noreturn void raise_may_not_change(lua_State *L);

// Raises an error in a phase that may only read. Every call that changes the simulation starts with it.
static inline void check_may_change(lua_State *L)
{
    if (game_of(L)->phase != PHASE_PLAY || is_in_finalizer(L))
        raise_may_not_change(L);
}

// Runs `function` from inside a stage of the step, which a Lua error must not jump out of. Its one argument
// is `data`, as light userdata. After an error this and later calls return false, until raise_step_error.
bool call_in_step(game *self, lua_CFunction function, void *data);

// Raises the error that call_in_step kept, if there is one. Call it once the step is over.
void raise_step_error(lua_State *L);

// Pushes the registry's table for a key, which is the address of some static variable, making it on first
// use. `weak` is its __mode, or NULL.
void push_registry_table(lua_State *L, const void *key, const char *weak);
