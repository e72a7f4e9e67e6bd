#include "host/lua/allocator.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// The linker sends every call of lua_topointer to the wrapper, including those inside Lua's own libraries.
// NOLINTBEGIN(bugprone-reserved-identifier)
const void *__real_lua_topointer(lua_State *L, int index);
const void *__wrap_lua_topointer(lua_State *L, int index);
// NOLINTEND(bugprone-reserved-identifier)

// Before every block, since freeing does not say what a block held. Only an object's is ever read.
typedef struct stamp {
    uint64_t serial : 56;
    uint64_t walk : 8;
} stamp;

#define SERIAL_MASK ((UINT64_C(1) << 56) - 1)
#define FIRST_SERIAL (UINT64_C(1) << 44) // all print equally wide, so their texts sort as they do
#define FIRST_DRAWING_SERIAL (UINT64_C(1) << 52)
#define BUILTIN_SERIALS (UINT64_C(1) << 54)

static void *allocate(void *user, void *block, size_t old_size, size_t size)
{
    script_state *state = user;
    stamp *header = block ? (stamp *)block - 1 : NULL;
    if (size == 0) {
        sn_heap_free(state->host->heap, header);
        return NULL;
    }
    if (size > SIZE_MAX / 2 ||
        !(header = sn_heap_try_resize(state->host->heap, header, sizeof(stamp) + size)))
        return NULL;
    if (block) {
        state->bytes_allocated += size > old_size ? size - old_size : 0;
        return header + 1;
    }
    state->bytes_allocated += size;
    if (old_size >= LUA_TTABLE && old_size <= LUA_TTHREAD) { // for a new block, Lua passes its type here
        *header = (stamp){.serial = state->stream->next_serial++ & SERIAL_MASK};
        state->latest_object = (const char *)(header + 1);
    }
    return header + 1;
}

lua_State *allocator_open_state(script_state *state)
{
    state->simulation.next_serial = FIRST_SERIAL;
    state->drawing.next_serial = FIRST_DRAWING_SERIAL;
    lua_State *L = lua_newstate(allocate, state);
    // Where a userdata's memory starts in its block is private to Lua, and depends on its user values.
    for (int user_values = 0; L && user_values < 3; user_values++) {
        const char *memory = lua_newuserdatauv(L, 0, user_values);
        state->userdata_offsets[user_values] = (size_t)(memory - state->latest_object);
        lua_pop(L, 1);
    }
    return L;
}

static size_t userdata_offset(lua_State *L, int index)
{
    index = lua_absindex(L, index);
    int count = 0;
    for (; lua_getiuservalue(L, index, count + 1) != LUA_TNONE; count++)
        lua_pop(L, 1);
    lua_pop(L, 1);
    const size_t *offsets = script_state_of(L)->userdata_offsets;
    return count == 0 ? offsets[0] : offsets[1] + (size_t)(count - 1) * (offsets[2] - offsets[1]);
}

// A C function without upvalues is a bare pointer, and not an object.
static bool is_builtin(lua_State *L, int index)
{
    if (!lua_iscfunction(L, index))
        return false;
    if (!lua_getupvalue(L, index, 1))
        return true;
    lua_pop(L, 1);
    return false;
}

static stamp *stamp_of(lua_State *L, int index)
{
    char *address = (char *)__real_lua_topointer(L, index);
    switch (lua_type(L, index)) {
    case LUA_TTABLE:
        return (stamp *)address - 1;
    case LUA_TFUNCTION:
        return is_builtin(L, index) ? NULL : (stamp *)address - 1;
    case LUA_TUSERDATA:
        return (stamp *)(address - userdata_offset(L, index)) - 1;
    case LUA_TTHREAD:
        return (stamp *)lua_getextraspace(address) - 1;
    default:
        return NULL;
    }
}

uint64_t allocator_serial(lua_State *L, int index)
{
    const stamp *header = stamp_of(L, index);
    if (header)
        return header->serial;
    if (lua_iscfunction(L, index)) // its place in the executable, wherever that was loaded
        return BUILTIN_SERIALS + (uint32_t)((uintptr_t)lua_tocfunction(L, index) - (uintptr_t)allocate);
    return 0;
}

uint64_t allocator_serial_of_block(const void *block)
{
    return ((const stamp *)block - 1)->serial;
}

void allocator_set_serial(lua_State *L, int index, uint64_t serial)
{
    stamp_of(L, index)->serial = serial & SERIAL_MASK;
}

// Each walk marks all that is reachable, so no old mark survives until its number comes round again.
void allocator_begin_walk(lua_State *L)
{
    script_state *state = script_state_of(L);
    state->last_walk = (uint8_t)(state->last_walk % UINT8_MAX + 1);
}

bool allocator_visit(lua_State *L, int index, uint64_t *serial)
{
    stamp *header = stamp_of(L, index);
    uint8_t walk = script_state_of(L)->last_walk;
    *serial = header ? header->serial : 0;
    if (!header || header->walk == walk)
        return false;
    header->walk = walk;
    return true;
}

bool allocator_was_visited(lua_State *L, int index)
{
    const stamp *header = stamp_of(L, index);
    return header && header->walk == script_state_of(L)->last_walk;
}

// Where a pointer is too short for a serial, it points here. Lua prints it before it asks for another.
static uint64_t long_serial;

const void *__wrap_lua_topointer(lua_State *L, int index) // NOLINT(bugprone-reserved-identifier)
{
    uint64_t serial =
        lua_getallocf(L, NULL) == allocate && lua_checkstack(L, 1) ? allocator_serial(L, index) : 0;
    if (serial == 0)
        return __real_lua_topointer(L, index);
    if ((uintptr_t)serial == serial)
        return (const void *)(uintptr_t)serial; // NOLINT(performance-no-int-to-ptr): it is only ever printed
    long_serial = serial;
    return &long_serial;
}

int allocator_format_pointer(char *out, size_t size, const char *format, const void *pointer)
{
    char text[24], as_text[32];
    snprintf(text, sizeof text, "0x%" PRIx64, pointer == &long_serial ? long_serial : (uintptr_t)pointer);
    snprintf(as_text, sizeof as_text, "%.*ss", (int)strlen(format) - 1, format);
    return snprintf(out, size, as_text, text);
}
