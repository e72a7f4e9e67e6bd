#include "presentation/uniforms.h"

#include <lauxlib.h>
#include <string.h>

#include "presentation/media.h"
#include "support/check.h"
#include "support/color.h"
#include "support/sorted_names.h"
#include "support/vectors.h"

static void read_numbers(lua_State *L, int index, sn_uniform *uniform)
{
    const sn_vec3 *vector = to_vec3(L, index);
    if (vector) {
        uniform->count = 3;
        memcpy(uniform->numbers, vector, sizeof *vector);
    } else if (lua_type(L, index) == LUA_TNUMBER) {
        uniform->count = 1;
        uniform->numbers[0] = check_float(L, index, uniform->name);
    } else if (lua_istable(L, index) && lua_rawlen(L, index) >= 2 && lua_rawlen(L, index) <= 4) {
        uniform->count = (int)lua_rawlen(L, index);
        check_floats(L, index, uniform->name, "a list of numbers", uniform->numbers, uniform->count);
    } else {
        raise_type_error(L, index, uniform->name,
                         "a number, a boolean, a list of 2 to 4 numbers, a colour or an image's path");
    }
}

static void read_value(lua_State *L, int index, sn_uniform *uniform)
{
    if (lua_isboolean(L, index)) {
        uniform->kind = SN_UNIFORM_BOOLEAN;
        uniform->count = 1;
        uniform->numbers[0] = (float)lua_toboolean(L, index);
    } else if (lua_type(L, index) != LUA_TSTRING) {
        read_numbers(L, index, uniform);
    } else if (lua_tostring(L, index)[0] == '#') {
        sn_color color = check_color(L, index, uniform->name);
        uniform->kind = SN_UNIFORM_COLOR;
        uniform->count = 4;
        memcpy(uniform->numbers, &color, sizeof color);
    } else {
        uniform->kind = SN_UNIFORM_IMAGE;
        uniform->image = &check_media(L, index, MEDIA_IMAGE, uniform->name)->image;
    }
}

static int find_place(const sn_uniforms *uniforms, const char *name)
{
    int at = 0;
    while (at < uniforms->count && strcmp(uniforms->items[at].name, name) < 0)
        at++;
    return at;
}

// They are kept in order of name, so that a table's own order leaves no trace.
void set_uniform(lua_State *L, sn_uniforms *uniforms, int key, int value)
{
    const char *name = check_string(L, key, "the name of a uniform");
    if (strlen(name) >= SN_UNIFORM_NAME_SIZE)
        raise_error(L, "the name of the uniform \"%.100s\" is longer than %d bytes", name,
                    SN_UNIFORM_NAME_SIZE - 1);
    int at = find_place(uniforms, name), images = 0;
    bool exists = at < uniforms->count && strcmp(uniforms->items[at].name, name) == 0;
    bool stays = !lua_isnil(L, value);
    sn_uniform fresh = {0};
    memcpy(fresh.name, name, strlen(name));
    if (stays)
        read_value(L, value, &fresh);
    for (int i = 0; i < uniforms->count; i++)
        images += uniforms->items[i].image && !(exists && i == at);
    if (fresh.image && images == SN_MAX_UNIFORM_IMAGES)
        raise_error(L, "a shader may be given at most %d images", SN_MAX_UNIFORM_IMAGES);
    if (stays && !exists && uniforms->count == SN_MAX_UNIFORMS)
        raise_error(L, "a shader may be given at most %d uniforms", SN_MAX_UNIFORMS);

    memmove(uniforms->items + at + stays, uniforms->items + at + exists,
            (size_t)(uniforms->count - at - exists) * sizeof fresh);
    uniforms->count += stays - exists;
    if (stays)
        uniforms->items[at] = fresh;
}

void set_uniforms(lua_State *L, sn_uniforms *uniforms, int table)
{
    check_table(L, table, "uniforms");
    luaL_checkstack(L, LUA_MINSTACK, "uniforms");
    for (lua_pushnil(L); next_in_order(L, table); lua_pop(L, 1))
        set_uniform(L, uniforms, lua_gettop(L) - 1, lua_gettop(L));
}

void push_uniform(lua_State *L, const sn_uniforms *uniforms, const char *name)
{
    const sn_uniform *uniform = uniforms->items + find_place(uniforms, name);
    if (uniform == uniforms->items + uniforms->count || strcmp(uniform->name, name) != 0) {
        lua_pushnil(L);
    } else if (uniform->kind == SN_UNIFORM_IMAGE) {
        lua_pushstring(L, media_name((const media_content *)uniform->image));
    } else if (uniform->kind == SN_UNIFORM_BOOLEAN) {
        lua_pushboolean(L, uniform->numbers[0] != 0);
    } else if (uniform->kind == SN_UNIFORM_COLOR) {
        char text[10] = "#";
        for (size_t i = 0; i < (uniform->numbers[3] < 1 ? 4U : 3U); i++)
            snprintf(text + 1 + 2 * i, 3, "%02x", (uint8_t)lroundf(255 * uniform->numbers[i]));
        lua_pushstring(L, text);
    } else if (uniform->count == 1) {
        push_float(L, uniform->numbers[0]);
    } else {
        push_floats(L, uniform->numbers, uniform->count);
    }
}
