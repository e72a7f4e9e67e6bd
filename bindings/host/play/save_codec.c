// A value is a one-letter tag and then its payload. A table is its keys and values in turn, then TAG_END.
#include "host/play/save_codec.h"

#include "host/play/saves.h"
#include "support/check.h"
#include "support/vectors.h"

#include <lauxlib.h>
#include <math.h>
#include <string.h>

enum {
    TAG_FALSE = 'f',
    TAG_TRUE = 't',
    TAG_INTEGER = 'i',
    TAG_NUMBER = 'n',
    TAG_STRING = 's',
    TAG_VEC3 = 'v',
    TAG_QUAT = 'q',
    TAG_TABLE = '{',
    TAG_END = '}',
};

enum { MAX_DEPTH = 100, SLOTS_PER_LEVEL = 4 };

typedef struct encoder {
    lua_State *L;
    sn_writer out;
    int depth;
    int tables[MAX_DEPTH]; // the stack index of each table that is open; its current key is just above
} encoder;

// Names the value being written, as in `.inventory[3]`, and raises the error.
static _Noreturn void refuse(encoder *self, const char *why)
{
    lua_State *L = self->L;
    char place[200] = "";
    for (int i = 0; i < self->depth; i++) {
        int key = self->tables[i] + 1;
        size_t used = strlen(place);
        if (lua_type(L, key) == LUA_TSTRING)
            snprintf(place + used, sizeof place - used, ".%s", lua_tostring(L, key));
        else if (lua_type(L, key) == LUA_TNUMBER)
            snprintf(place + used, sizeof place - used, "[%.14g]", lua_tonumber(L, key));
        else
            snprintf(place + used, sizeof place - used, "[%s]", luaL_typename(L, key));
    }
    sn_writer_free(&self->out);
    raise_error(L, "storage.save: table%s %s", place, why);
}

static void write_tag(encoder *self, int tag)
{
    sn_write_fixed(&self->out, (uint64_t)tag, 1);
}

static void write_floats(encoder *self, int tag, const float *values, int count)
{
    write_tag(self, tag);
    for (int i = 0; i < count; i++)
        sn_write_float(&self->out, values[i]);
}

// Booleans, numbers and strings: what a key may be.
static bool write_simple(encoder *self, int index)
{
    lua_State *L = self->L;
    int type = lua_type(L, index);
    if (type == LUA_TBOOLEAN) {
        write_tag(self, lua_toboolean(L, index) ? TAG_TRUE : TAG_FALSE);
    } else if (lua_isinteger(L, index)) {
        write_tag(self, TAG_INTEGER);
        sn_write_fixed(&self->out, (uint64_t)lua_tointeger(L, index), 8);
    } else if (type == LUA_TNUMBER) {
        double number = lua_tonumber(L, index);
        uint64_t bits;
        memcpy(&bits, &number, sizeof bits);
        write_tag(self, TAG_NUMBER);
        sn_write_fixed(&self->out, bits, 8);
    } else if (type == LUA_TSTRING) {
        size_t size;
        const char *text = lua_tolstring(L, index, &size);
        write_tag(self, TAG_STRING);
        sn_write_varint(&self->out, size);
        sn_write_bytes(&self->out, text, size);
    } else {
        return false;
    }
    return true;
}

static void write_table(encoder *self);

// Writes the value on top of the stack.
static void write_value(encoder *self)
{
    const sn_vec3 *v = to_vec3(self->L, -1);
    const sn_quat *q = to_quat(self->L, -1);
    if (v)
        write_floats(self, TAG_VEC3, (const float[]){v->x, v->y, v->z}, 3);
    else if (q)
        write_floats(self, TAG_QUAT, (const float[]){q->x, q->y, q->z, q->w}, 4);
    else if (lua_istable(self->L, -1))
        write_table(self);
    else if (!write_simple(self, -1))
        refuse(self, lua_isfunction(self->L, -1)
                         ? "is a function, which cannot be saved"
                         : "cannot be saved: it is not a boolean, number, string, vec3, "
                           "quat or table");
    if (self->out.size >= SAVE_MAX_SIZE || self->out.failed)
        refuse(self, "makes the save too large: the limit is 64 MiB");
}

static void write_table(encoder *self)
{
    lua_State *L = self->L;
    int table = lua_gettop(L);
    for (int i = 0; i < self->depth; i++)
        if (lua_rawequal(L, table, self->tables[i]))
            refuse(self, "is a table that contains itself");
    if (self->depth == MAX_DEPTH)
        refuse(self, "is nested too deeply");
    self->tables[self->depth++] = table;
    write_tag(self, TAG_TABLE);
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) {
        if (!write_simple(self, -2))
            refuse(self, "has a key that cannot be saved: a key must be a boolean, number or string");
        write_value(self);
    }
    write_tag(self, TAG_END);
    self->depth--;
}

void save_encode(lua_State *L, int index)
{
    encoder self = {.L = L};
    luaL_checkstack(L, MAX_DEPTH * SLOTS_PER_LEVEL, NULL);
    lua_pushvalue(L, index);
    write_value(&self);
    lua_pop(L, 1);

    bool pushed = try_push_bytes(L, self.out.data, self.out.size);
    sn_writer_free(&self.out);
    if (!pushed)
        lua_error(L);
}

static bool read_floats(sn_reader *in, float *values, int count)
{
    bool finite = true;
    for (int i = 0; i < count; i++) {
        values[i] = sn_read_float(in);
        finite &= isfinite(values[i]) != 0;
    }
    return finite;
}

static bool read_simple(lua_State *L, sn_reader *in, int tag)
{
    if (tag == TAG_FALSE || tag == TAG_TRUE) {
        lua_pushboolean(L, tag == TAG_TRUE);
    } else if (tag == TAG_INTEGER) {
        lua_pushinteger(L, (lua_Integer)sn_read_fixed(in, 8));
    } else if (tag == TAG_NUMBER) {
        uint64_t bits = sn_read_fixed(in, 8);
        double number;
        memcpy(&number, &bits, sizeof number);
        lua_pushnumber(L, number);
    } else if (tag == TAG_STRING) {
        uint64_t size = sn_read_varint(in);
        const uint8_t *text = sn_read_bytes(in, size);
        lua_pushlstring(L, (const char *)text, in->failed ? 0 : (size_t)size);
    } else {
        return false;
    }
    return !in->failed;
}

static bool read_table(lua_State *L, sn_reader *in, int depth);

static bool read_value(lua_State *L, sn_reader *in, int depth)
{
    float f[4];
    int tag = (int)sn_read_fixed(in, 1);
    if (tag == TAG_TABLE)
        return depth < MAX_DEPTH && read_table(L, in, depth + 1);
    if (tag == TAG_VEC3 && read_floats(in, f, 3))
        push_vec3(L, sn_v3(f[0], f[1], f[2]));
    else if (tag == TAG_QUAT && read_floats(in, f, 4) && (f[0] != 0 || f[1] != 0 || f[2] != 0 || f[3] != 0))
        push_quat(L, (sn_quat){f[0], f[1], f[2], f[3]});
    else
        return read_simple(L, in, tag);
    return !in->failed;
}

static bool read_table(lua_State *L, sn_reader *in, int depth)
{
    lua_newtable(L);
    for (int tag; (tag = (int)sn_read_fixed(in, 1)) != TAG_END; lua_rawset(L, -3)) {
        bool has_key = read_simple(L, in, tag) && lua_rawequal(L, -1, -1); // NaN differs from itself
        if (!has_key || !read_value(L, in, depth))
            return false;
    }
    return true;
}

bool save_decode(lua_State *L, sn_reader bytes)
{
    int top = lua_gettop(L);
    luaL_checkstack(L, MAX_DEPTH * SLOTS_PER_LEVEL, NULL);
    if (sn_read_fixed(&bytes, 1) == TAG_TABLE && read_table(L, &bytes, 1) && bytes.size == 0)
        return true;
    lua_settop(L, top);
    return false;
}
