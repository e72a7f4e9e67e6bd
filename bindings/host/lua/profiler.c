#include "host/lua/profiler.h"

#include <cJSON.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/hash.h"
#include "core/system.h"
#include "host/lua/script.h"
#include "support/hooks.h"

// Deeper calls are charged to their ancestor at this depth.
enum { MAX_DEPTH = 200 };
enum { TIME, GARBAGE, MEASURE_COUNT };
enum { ROOT, ENGINE_KEY = 1 };

typedef struct function {
    uint64_t key;
    char name[128], file[LUA_IDSIZE];
    int line;
} function;

// A function, as reached by one chain of calls. Its costs leave out those of what it calls.
typedef struct node {
    uint64_t key;
    int function, parent, first_child, next_sibling, depth;
    double cost[MEASURE_COUNT];
} node;

// A call that is under way, or the start of a hook_scope.
typedef struct activation {
    const void *identity;
    int node;
    bool is_scope;
} activation;

struct profiler {
    hook_observer observer;
    FILE *file;
    sn_writer functions, nodes, stack; // arrays of the three types above
    double since;                      // the costs up to these two have been charged
    uint64_t bytes;
};

#define ITEMS(type, array) ((type *)(array).data)
#define COUNT(type, array) ((int)((array).size / sizeof(type)))

static void append(sn_writer *array, const void *item, size_t size)
{
    sn_write_bytes(array, item, size);
    if (array->failed)
        sn_fatal("there is no memory left for the profile");
}

static int current_node(const profiler *self)
{
    int depth = COUNT(activation, self->stack);
    return depth > 0 ? ITEMS(activation, self->stack)[depth - 1].node : ROOT;
}

static void charge(profiler *self, lua_State *L)
{
    node *running = &ITEMS(node, self->nodes)[current_node(self)];
    running->cost[TIME] += 1e9 * (sn_clock_seconds() - self->since);
    running->cost[GARBAGE] += (double)(script_bytes_allocated(L) - self->bytes);
}

static void restart_meters(profiler *self, lua_State *L)
{
    self->bytes = script_bytes_allocated(L);
    self->since = sn_clock_seconds();
}

// A C function is known by the name that it is called by, since one may serve under many.
static uint64_t key_of(lua_State *L, lua_Debug *frame)
{
    if (frame->what[0] != 'C')
        return sn_hash_string((uint64_t)frame->linedefined, frame->short_src);
    lua_getinfo(L, "n", frame);
    return frame->name ? sn_hash_string(0, frame->name) : ENGINE_KEY;
}

static void describe(function *out, lua_State *L, lua_Debug *frame)
{
    int top = lua_gettop(L);
    bool is_lua = frame->what[0] != 'C';
    const char *callback = is_lua && lua_checkstack(L, 4) ? find_callback_name(L, frame) : NULL;
    lua_getinfo(L, "n", frame);
    if (callback)
        snprintf(out->name, sizeof out->name, "sinew.%s", callback);
    else if (frame->linedefined == 0)
        snprintf(out->name, sizeof out->name, "the top level of %s", frame->short_src);
    else if (frame->name)
        snprintf(out->name, sizeof out->name, "%s%s", strcmp(frame->namewhat, "metamethod") == 0 ? "__" : "",
                 frame->name);
    else if (is_lua)
        snprintf(out->name, sizeof out->name, "the function at %s:%d", frame->short_src, frame->linedefined);
    else
        snprintf(out->name, sizeof out->name, "(engine)");
    snprintf(out->file, sizeof out->file, "%s", is_lua ? frame->short_src : "");
    out->line = frame->linedefined;
    lua_settop(L, top);
}

static int find_function(profiler *self, uint64_t key, lua_State *L, lua_Debug *frame)
{
    int count = COUNT(function, self->functions);
    for (int i = 0; i < count; i++)
        if (ITEMS(function, self->functions)[i].key == key)
            return i;
    function added = {.key = key};
    describe(&added, L, frame);
    append(&self->functions, &added, sizeof added);
    return count;
}

static int find_child(profiler *self, int parent, lua_State *L, lua_Debug *frame)
{
    node *nodes = ITEMS(node, self->nodes);
    uint64_t key = key_of(L, frame);
    if (nodes[parent].depth == MAX_DEPTH || (key == ENGINE_KEY && nodes[parent].key == key))
        return parent;
    for (int child = nodes[parent].first_child; child != ROOT; child = nodes[child].next_sibling)
        if (nodes[child].key == key)
            return child;
    node added = {.key = key,
                  .function = find_function(self, key, L, frame),
                  .parent = parent,
                  .next_sibling = nodes[parent].first_child,
                  .depth = nodes[parent].depth + 1};
    int index = nodes[parent].first_child = COUNT(node, self->nodes);
    append(&self->nodes, &added, sizeof added);
    return index;
}

// A lua_Debug's i_ci is never followed. It only tells one call from the others that are under way.
static void push_call(profiler *self, lua_State *L, lua_Debug *frame)
{
    activation call = {.identity = frame->i_ci, .node = find_child(self, current_node(self), L, frame)};
    append(&self->stack, &call, sizeof call);
}

// The calls above it have been ended by an error, or suspended.
static void pop_through(profiler *self, const void *identity)
{
    const activation *stack = ITEMS(activation, self->stack);
    int at = COUNT(activation, self->stack) - 1;
    while (at >= 0 && stack[at].identity != identity && !stack[at].is_scope)
        at--;
    if (at >= 0 && stack[at].identity == identity)
        self->stack.size = (size_t)at * sizeof *stack;
}

static void on_event(hook_observer *observer, lua_State *L, lua_Debug *event)
{
    profiler *self = (profiler *)observer;
    charge(self, L);
    if (event->event != LUA_HOOKCALL)
        pop_through(self, event->i_ci);
    if (event->event != LUA_HOOKRET)
        push_call(self, L, event);
    restart_meters(self, L);
}

// A coroutine's calls count as made by whoever resumes it.
static void on_enter(hook_observer *observer, const hook_scope *scope)
{
    profiler *self = (profiler *)observer;
    lua_State *L = scope->thread;
    if (scope->outer)
        charge(self, L);
    activation start = {.identity = scope, .node = current_node(self), .is_scope = true};
    append(&self->stack, &start, sizeof start);
    lua_Debug frame;
    int depth = 0;
    while (lua_status(L) == LUA_YIELD && depth < MAX_DEPTH && lua_getstack(L, depth, &frame))
        depth++;
    while (depth-- > 0 && lua_getstack(L, depth, &frame) && lua_getinfo(L, "S", &frame))
        push_call(self, L, &frame);
    restart_meters(self, L);
}

static void on_leave(hook_observer *observer, const hook_scope *scope)
{
    profiler *self = (profiler *)observer;
    charge(self, scope->thread);
    pop_through(self, scope);
    restart_meters(self, scope->thread);
}

profiler *profiler_start(const char *path, sn_error *error)
{
    profiler *self = calloc(1, sizeof *self);
    if (!self || !(self->file = fopen(path, "w"))) {
        sn_fail(error, "cannot write the profile %s: %s", path, strerror(errno));
        free(self);
        return NULL;
    }
    append(&self->nodes, &(node){0}, sizeof(node));
    self->observer = (hook_observer){
        .mask = LUA_MASKCALL | LUA_MASKRET, .on_event = on_event, .on_enter = on_enter, .on_leave = on_leave};
    hooks_add_observer(&self->observer);
    return self;
}

// The format is at https://www.speedscope.app/file-format-schema.json. Each chain of calls is one sample,
// weighted by its cost.

static void add_functions(const profiler *self, cJSON *frames)
{
    for (int i = 0; i < COUNT(function, self->functions); i++) {
        const function *described = &ITEMS(function, self->functions)[i];
        cJSON *frame = cJSON_CreateObject();
        cJSON_AddItemToArray(frames, frame);
        cJSON_AddStringToObject(frame, "name", described->name);
        if (described->file[0]) {
            cJSON_AddStringToObject(frame, "file", described->file);
            cJSON_AddNumberToObject(frame, "line", described->line > 0 ? described->line : 1);
        }
    }
}

static void add_measure(const profiler *self, cJSON *profiles, int measure)
{
    cJSON *profile = cJSON_CreateObject();
    cJSON_AddItemToArray(profiles, profile);
    cJSON_AddStringToObject(profile, "type", "sampled");
    cJSON_AddStringToObject(profile, "name", measure == TIME ? "time" : "garbage");
    cJSON_AddStringToObject(profile, "unit", measure == TIME ? "nanoseconds" : "bytes");
    cJSON *samples = cJSON_AddArrayToObject(profile, "samples");
    cJSON *weights = cJSON_AddArrayToObject(profile, "weights");
    const node *nodes = ITEMS(node, self->nodes);
    int64_t total = 0;
    for (int i = ROOT + 1; i < COUNT(node, self->nodes); i++) {
        int64_t weight = (int64_t)nodes[i].cost[measure];
        if (weight <= 0)
            continue;
        int chain[MAX_DEPTH];
        for (int at = i; at != ROOT; at = nodes[at].parent)
            chain[nodes[at].depth - 1] = nodes[at].function;
        cJSON_AddItemToArray(samples, cJSON_CreateIntArray(chain, nodes[i].depth));
        cJSON_AddItemToArray(weights, cJSON_CreateNumber((double)weight));
        total += weight;
    }
    cJSON_AddNumberToObject(profile, "startValue", 0);
    cJSON_AddNumberToObject(profile, "endValue", (double)total);
}

bool profiler_finish(profiler *self)
{
    if (!self)
        return true;
    hooks_remove_observer(&self->observer);
    cJSON *root = cJSON_CreateObject();
    cJSON_AddStringToObject(root, "$schema", "https://www.speedscope.app/file-format-schema.json");
    cJSON_AddStringToObject(root, "exporter", "sinew " SN_VERSION);
    add_functions(self, cJSON_AddArrayToObject(cJSON_AddObjectToObject(root, "shared"), "frames"));
    cJSON *profiles = cJSON_AddArrayToObject(root, "profiles");
    for (int measure = 0; measure < MEASURE_COUNT; measure++)
        add_measure(self, profiles, measure);
    char *text = cJSON_PrintUnformatted(root);
    bool written = text && fputs(text, self->file) >= 0;
    written &= fclose(self->file) == 0;
    cJSON_free(text);
    cJSON_Delete(root);
    sn_writer_free(&self->functions);
    sn_writer_free(&self->nodes);
    sn_writer_free(&self->stack);
    free(self);
    return written;
}
