#include "host/debug/stacks.h"

#include <limits.h>

#include "game/task.h"
#include "host/lua/allocator.h"
#include "support/call.h"

// Finding a frame takes time in proportion to its depth, and an overflowed stack has 200,000.
enum { MAX_LEVELS_SHOWN = 1000 };

int stack_depth(lua_State *thread)
{
    lua_Debug frame;
    int low = 0, high = 1;
    for (; lua_getstack(thread, high - 1, &frame); high *= 2)
        low = high;
    while (high - low > 1) {
        int middle = low + (high - low) / 2;
        if (lua_getstack(thread, middle - 1, &frame))
            low = middle;
        else
            high = middle;
    }
    return low;
}

int depth_of_game_call(lua_State *thread)
{
    lua_Debug frame;
    for (int level = 0; level < MAX_LEVELS_SHOWN && lua_getstack(thread, level, &frame); level++)
        if (lua_getinfo(thread, "S", &frame) && is_game_source(frame.source))
            return stack_depth(thread) - level;
    return 0;
}

uint64_t coroutine_serial(lua_State *thread)
{
    return allocator_serial_of_block(lua_getextraspace(thread));
}

static int id_of_task(lua_State *thread)
{
    return MAIN_THREAD_ID + 1 + (int)(coroutine_serial(thread) % (INT_MAX - 2));
}

static bool is_task(lua_State *thread)
{
    return lua_checkstack(thread, 4) && is_task_thread(thread);
}

// The thread that shows one of the running coroutines.
static int id_of_running(const inspection *look, int index)
{
    for (; index < look->running_count; index++)
        if (is_task(look->running[index]))
            return id_of_task(look->running[index]);
    return MAIN_THREAD_ID;
}

int answer_stopped_thread(lua_State *L)
{
    const question *asked = lua_touserdata(L, 1);
    cJSON_AddNumberToObject(asked->answer, "threadId", id_of_running(asked->inspection, 0));
    return 0;
}

// Pushes a table from id to coroutine, and a list of the ids. A task that has failed, or cancelled itself, is
// known only from being one of the running coroutines.
static void push_tasks(lua_State *L, const inspection *look)
{
    tasks_push_coroutines(L);
    int all = lua_gettop(L);
    for (int i = 0; i < look->running_count; i++) {
        if (!is_task(look->running[i]))
            continue;
        lua_pushthread(look->running[i]);
        lua_xmove(look->running[i], L, 1);
        lua_rawseti(L, all, (lua_Integer)lua_rawlen(L, all) + 1);
    }
    lua_newtable(L);
    lua_newtable(L);
    for (int i = 1; lua_rawgeti(L, all, i) != LUA_TNIL; i++, lua_settop(L, all + 2)) {
        int id = id_of_task(lua_tothread(L, -1));
        if (lua_rawgeti(L, all + 1, id) != LUA_TNIL)
            continue;
        lua_pop(L, 1);
        lua_rawseti(L, all + 1, id);
        lua_pushinteger(L, id);
        lua_rawseti(L, all + 2, (lua_Integer)lua_rawlen(L, all + 2) + 1);
    }
    lua_pop(L, 1);
}

typedef struct thread_search {
    const inspection *look;
    int id;
    lua_State *found;
} thread_search;

static int find_thread(lua_State *L)
{
    thread_search *search = lua_touserdata(L, 1);
    push_tasks(L, search->look);
    if (lua_rawgeti(L, -2, search->id) != LUA_TNIL)
        search->found = lua_tothread(L, -1);
    for (int i = search->look->running_count - 1; i >= 0; i--)
        if (id_of_running(search->look, i) == search->id)
            search->found = search->look->running[i];
    return 0;
}

lua_State *coroutine_of_thread(inspection *look, int id)
{
    thread_search search = {look, id, look->running[0]};
    inspection_call(look, find_thread, &search, NULL);
    return search.found;
}

void add_thread(cJSON *threads, int id, const char *name)
{
    cJSON *thread = append_object(threads);
    cJSON_AddNumberToObject(thread, "id", id);
    cJSON_AddStringToObject(thread, "name", name);
}

static const char *push_task_name(lua_State *L, lua_State *thread)
{
    lua_Debug first;
    if (!lua_getstack(thread, stack_depth(thread) - 1, &first) || !lua_getinfo(thread, "S", &first))
        return lua_pushliteral(L, "task");
    return lua_pushfstring(L, "task %s:%d", first.short_src, first.linedefined);
}

int answer_threads(lua_State *L)
{
    const question *asked = lua_touserdata(L, 1);
    cJSON *threads = cJSON_AddArrayToObject(asked->answer, "threads");
    add_thread(threads, MAIN_THREAD_ID, "main");
    push_tasks(L, asked->inspection);
    int ids = lua_gettop(L);
    for (int i = 1; lua_rawgeti(L, ids, i) != LUA_TNIL; i++, lua_settop(L, ids)) {
        int id = (int)lua_tointeger(L, -1);
        lua_rawgeti(L, ids - 1, id);
        add_thread(threads, id, push_task_name(L, lua_tothread(L, -1)));
    }
    return 0;
}

static const char *push_frame_name(lua_State *L, lua_Debug *record)
{
    const char *callback = find_callback_name(L, record);
    if (callback)
        return lua_pushfstring(L, "sinew.%s", callback);
    if (record->linedefined == 0)
        return lua_pushliteral(L, "the top level");
    return has_call_name(record) ? lua_pushstring(L, record->name)
                                 : lua_pushfstring(L, "the function at line %d", record->linedefined);
}

static void add_frame(lua_State *L, const question *asked, cJSON *frames, call_frame at, lua_Debug *record)
{
    int top = lua_gettop(L);
    char path[SN_PATH_SIZE] = "";
    sn_path_join(path, asked->inspection->instance->game.folder, record->source + 1, NULL);
    cJSON *frame = append_object(frames), *source = cJSON_AddObjectToObject(frame, "source");
    cJSON_AddNumberToObject(frame, "id", inspection_id_of_frame(asked->inspection, at));
    cJSON_AddStringToObject(frame, "name", push_frame_name(L, record));
    cJSON_AddNumberToObject(frame, "line", record->currentline - 1 + asked->first_line);
    cJSON_AddNumberToObject(frame, "column", asked->first_column);
    cJSON_AddStringToObject(source, "name", sn_path_name(path));
    cJSON_AddStringToObject(source, "path", path);
    lua_settop(L, top);
}

// Adds those of the coroutine's frames that were asked for. Returns `count` plus the number that it has.
static int add_frames(lua_State *L, const question *asked, cJSON *frames, lua_State *thread, int count)
{
    int first = int_field(asked->arguments, "startFrame", 0), most = int_field(asked->arguments, "levels", 0);
    lua_Debug record;
    luaL_argcheck(L, lua_checkstack(thread, 2), 1, "the stack is full");
    for (int level = 0; level < MAX_LEVELS_SHOWN && lua_getstack(thread, level, &record); level++) {
        lua_getinfo(thread, "Sln", &record);
        if (!is_game_source(record.source))
            continue;
        if (count++ >= first && (most <= 0 || cJSON_GetArraySize(frames) < most))
            add_frame(L, asked, frames, (call_frame){thread, level}, &record);
    }
    return count;
}

int answer_stack_trace(lua_State *L)
{
    const question *asked = lua_touserdata(L, 1);
    const inspection *look = asked->inspection;
    int id = int_field(asked->arguments, "threadId", 0), count = 0;
    cJSON *frames = cJSON_AddArrayToObject(asked->answer, "stackFrames");
    bool is_running = id == MAIN_THREAD_ID;
    for (int i = 0; i < look->running_count; i++) {
        if (id_of_running(look, i) == id) {
            count = add_frames(L, asked, frames, look->running[i], count);
            is_running = true;
        }
    }
    if (!is_running) {
        push_tasks(L, look);
        if (lua_rawgeti(L, -2, id) == LUA_TNIL)
            return luaL_error(L, "there is no thread %d", id);
        count = add_frames(L, asked, frames, lua_tothread(L, -1), 0);
    }
    cJSON_AddNumberToObject(asked->answer, "totalFrames", count);
    return 0;
}
