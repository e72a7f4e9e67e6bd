// Finds everything that a script can reach, and swaps references in it.
//
// The walk sees the heap as it will be after the swap: where a value has a replacement it follows that. It
// leaves out the running coroutine, whose stack holds the reloader's own working state.
#include <lauxlib.h>

#include "host/lua/allocator.h"
#include "host/reload/native.h"

// Calls `visit` with each reference of the object on top of the stack in turn. If that returns true, it has
// put another value in the same stack slot, to be stored in the reference's place.
typedef struct traversal {
    lua_State *L;
    bool (*visit)(struct traversal *self, int type);
    int object;
} traversal;

static bool is_object(int type)
{
    return type >= LUA_TTABLE && type <= LUA_TTHREAD;
}

static bool visit_top(traversal *walk)
{
    int type = lua_type(walk->L, -1);
    return is_object(type) && walk->visit(walk, type);
}

// Keys cannot be added during lua_next, so new ones wait in a table of their own.
static void rekey(lua_State *L, int table, int new_keys)
{
    for (lua_pushnil(L); lua_next(L, new_keys);) {
        lua_pushvalue(L, -2);
        lua_rawget(L, table);
        lua_rawset(L, table);
        lua_pushvalue(L, -1);
        lua_pushnil(L);
        lua_rawset(L, table);
    }
}

static void traverse_table(traversal *walk)
{
    lua_State *L = walk->L;
    int new_keys = walk->object + 1;
    lua_pushnil(L);
    for (lua_pushnil(L); lua_next(L, walk->object); lua_settop(L, new_keys + 1)) {
        if (visit_top(walk)) {
            lua_pushvalue(L, new_keys + 1);
            lua_pushvalue(L, -2);
            lua_rawset(L, walk->object);
        }
        if (!is_object(lua_type(L, new_keys + 1)))
            continue;
        lua_pushvalue(L, new_keys + 1);
        lua_pushvalue(L, new_keys + 1);
        if (!visit_top(walk))
            continue;
        if (lua_isnil(L, new_keys)) {
            lua_newtable(L);
            lua_replace(L, new_keys);
        }
        lua_rawset(L, new_keys);
    }
    if (!lua_isnil(L, new_keys))
        rekey(L, walk->object, new_keys);
}

static void traverse_function(traversal *walk)
{
    for (int i = 1; lua_getupvalue(walk->L, walk->object, i); i++, lua_settop(walk->L, walk->object))
        if (visit_top(walk))
            lua_setupvalue(walk->L, walk->object, i);
}

static void traverse_userdata(traversal *walk)
{
    lua_State *L = walk->L;
    for (int i = 1; lua_getiuservalue(L, walk->object, i) != LUA_TNONE; i++, lua_settop(L, walk->object))
        if (visit_top(walk))
            lua_setiuservalue(L, walk->object, i);
}

// Moves the value on top of a coroutine's stack here to visit it, and back if it is replaced.
static bool visit_top_of(traversal *walk, lua_State *thread)
{
    lua_xmove(thread, walk->L, 1);
    bool replaced = visit_top(walk);
    if (replaced)
        lua_xmove(walk->L, thread, 1);
    else
        lua_pop(walk->L, 1);
    return replaced;
}

static void traverse_thread(traversal *walk)
{
    lua_State *thread = lua_tothread(walk->L, walk->object);
    if (thread == walk->L || !lua_checkstack(thread, 2))
        return;
    lua_Debug frame;
    int level = 0;
    for (; lua_getstack(thread, level, &frame); level++) {
        lua_getinfo(thread, "f", &frame);
        if (visit_top_of(walk, thread)) // a call that has begun cannot change its code
            lua_pop(thread, 1);
        for (int step = -1; step <= 1; step += 2) // varargs count down from -1, and locals up from 1
            for (int i = step; lua_getlocal(thread, &frame, i); i += step)
                if (visit_top_of(walk, thread))
                    lua_setlocal(thread, &frame, i);
    }
    for (int i = 1; level == 0 && i <= lua_gettop(thread); i++) { // its function, if it has yet to start
        lua_pushvalue(thread, i);
        if (visit_top_of(walk, thread))
            lua_replace(thread, i);
    }
}

static void traverse(traversal *walk, int type)
{
    lua_State *L = walk->L;
    int outer = walk->object;
    walk->object = lua_gettop(L);
    if (type == LUA_TTABLE)
        traverse_table(walk);
    else if (type == LUA_TFUNCTION)
        traverse_function(walk);
    else if (type == LUA_TUSERDATA)
        traverse_userdata(walk);
    else
        traverse_thread(walk);
    lua_settop(L, walk->object);
    if (lua_getmetatable(L, walk->object) && walk->visit(walk, LUA_TTABLE))
        lua_setmetatable(L, walk->object);
    lua_settop(L, walk->object);
    walk->object = outer;
}

// Stack slots. The first two are the arguments of `survey`; `swap` has the first and its own list.
enum { REPLACEMENTS = 1, WANTED, FILES, FIRST_LIST };
enum { PENDING, CLOSURES, THREADS, HOLDERS, LIST_COUNT };

static bool replace_top(traversal *walk, int type)
{
    if (type != LUA_TTABLE && type != LUA_TFUNCTION)
        return false;
    lua_pushvalue(walk->L, -1);
    if (lua_rawget(walk->L, REPLACEMENTS) == LUA_TNIL) {
        lua_pop(walk->L, 1);
        return false;
    }
    lua_replace(walk->L, -2);
    return true;
}

// An object is traversed where it is met, while it is in the cache, unless that is deeper than this.
enum { MAX_DEPTH = 24, SLOTS_PER_DEPTH = 8 };

typedef struct surveyor {
    traversal walk;
    uint64_t first_fresh, last_fresh;
    lua_Integer lengths[LIST_COUNT];
    int depth;
    bool may_change; // the object being traversed
} surveyor;

static void append_top(surveyor *survey, int list)
{
    lua_pushvalue(survey->walk.L, -1);
    lua_rawseti(survey->walk.L, FIRST_LIST + list, ++survey->lengths[list]);
}

static bool is_fresh(const surveyor *survey, uint64_t serial)
{
    return serial >= survey->first_fresh && serial <= survey->last_fresh;
}

static bool is_of_wanted_file(lua_State *L)
{
    bool is_wanted = lua_rawgeti(L, FILES, (lua_Integer)(chunk_tag_of(L, -1) >> TAG_FILE_SHIFT)) != LUA_TNIL;
    lua_pop(L, 1);
    return is_wanted;
}

static void survey_top(surveyor *survey, int type, uint64_t serial)
{
    lua_State *L = survey->walk.L;
    bool outer_may_change = survey->may_change;
    survey->may_change = false;
    survey->depth++;
    traverse(&survey->walk, type);
    survey->depth--;

    if (survey->may_change)
        append_top(survey, HOLDERS);
    if (type == LUA_TTHREAD)
        append_top(survey, THREADS);
    else if (type == LUA_TFUNCTION && !lua_iscfunction(L, -1) &&
             (is_fresh(survey, serial) || is_of_wanted_file(L)))
        append_top(survey, CLOSURES);
    survey->may_change = outer_may_change;
}

// True of vectors, which are most of the userdata in a game.
static bool holds_nothing(lua_State *L)
{
    bool has_no_values = lua_getiuservalue(L, -1, 1) == LUA_TNONE;
    lua_pop(L, 1);
    return has_no_values;
}

static bool note_reference(traversal *walk, int type)
{
    surveyor *survey = (surveyor *)walk;
    lua_State *L = walk->L;
    if (type == LUA_TUSERDATA && holds_nothing(L))
        return false;
    uint64_t serial;
    bool is_new = allocator_visit(L, -1, &serial);
    bool is_script_value = type == LUA_TTABLE || (type == LUA_TFUNCTION && !lua_iscfunction(L, -1));
    bool is_fresh_value = is_script_value && is_fresh(survey, serial);
    survey->may_change |= is_script_value && type == LUA_TFUNCTION;
    if ((is_fresh_value || type == LUA_TFUNCTION) && replace_top(walk, type)) { // no older table is replaced
        survey->may_change = true;
        is_new = allocator_visit(L, -1, &serial);
    }
    if (is_new && survey->depth == MAX_DEPTH)
        append_top(survey, PENDING);
    else if (is_new)
        survey_top(survey, type, serial);
    return false;
}

static void drain(surveyor *survey)
{
    lua_State *L = survey->walk.L;
    while (survey->lengths[PENDING] > 0) {
        int type = lua_rawgeti(L, FIRST_LIST + PENDING, survey->lengths[PENDING]--);
        survey_top(survey, type, allocator_serial(L, -1));
        lua_pop(L, 1);
    }
}

static void survey_root(surveyor *survey)
{
    visit_top(&survey->walk);
    lua_settop(survey->walk.L, FIRST_LIST + LIST_COUNT - 1);
    drain(survey);
}

static uint64_t wanted_serial(lua_State *L, const char *name)
{
    lua_getfield(L, WANTED, name);
    uint64_t serial = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return serial;
}

static void forget_unseen(lua_State *L)
{
    int sought = lua_gettop(L) + 1;
    lua_getfield(L, WANTED, "sought");
    for (lua_pushnil(L); lua_next(L, sought);) {
        lua_pop(L, 1);
        if (!allocator_was_visited(L, -1)) {
            lua_pushvalue(L, -1);
            lua_pushnil(L);
            lua_rawset(L, sought);
        }
    }
    lua_pop(L, 1);
}

static int survey_heap(lua_State *L)
{
    luaL_checktype(L, REPLACEMENTS, LUA_TTABLE);
    luaL_checktype(L, WANTED, LUA_TTABLE);
    lua_settop(L, WANTED);
    lua_getfield(L, WANTED, "files");
    surveyor survey = {.walk = {.L = L, .visit = note_reference}};
    survey.first_fresh = wanted_serial(L, "first");
    survey.last_fresh = wanted_serial(L, "last");
    luaL_checkstack(L, LIST_COUNT + MAX_DEPTH * SLOTS_PER_DEPTH + LUA_MINSTACK, NULL);
    for (int i = 0; i < LIST_COUNT; i++)
        lua_newtable(L);
    allocator_begin_walk(L);

    // The reloader's memory is marked first and traversed last, so that all before it is the game's.
    uint64_t memory_serial;
    lua_getfield(L, WANTED, "memory");
    allocator_visit(L, -1, &memory_serial);
    lua_pushvalue(L, LUA_REGISTRYINDEX);
    survey_root(&survey);
    lua_pushliteral(L, "");
    lua_getmetatable(L, -1);
    survey_root(&survey);
    lua_getfield(L, WANTED, "roots");
    survey_root(&survey);
    forget_unseen(L);
    lua_Integer closures_in_game = survey.lengths[CLOSURES], holders_in_game = survey.lengths[HOLDERS];

    lua_getfield(L, WANTED, "memory");
    survey_top(&survey, LUA_TTABLE, memory_serial);
    lua_pop(L, 1);
    drain(&survey);
    lua_pushinteger(L, closures_in_game);
    lua_pushinteger(L, holders_in_game);
    return LIST_COUNT - CLOSURES + 2;
}

static int swap_references(lua_State *L)
{
    luaL_checktype(L, REPLACEMENTS, LUA_TTABLE);
    luaL_checktype(L, 2, LUA_TTABLE);
    traversal walk = {.L = L, .visit = replace_top};
    for (lua_Integer i = 1; is_object(lua_rawgeti(L, 2, i)); i++) {
        traverse(&walk, lua_type(L, -1));
        lua_pop(L, 1);
    }
    return 0;
}

void walk_register(lua_State *L)
{
    static const luaL_Reg FUNCTIONS[] = {{"survey", survey_heap}, {"swap", swap_references}, {NULL, NULL}};
    luaL_setfuncs(L, FUNCTIONS, 0);
}
