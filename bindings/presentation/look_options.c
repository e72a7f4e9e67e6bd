#include "presentation/look_options.h"

#include <string.h>

#include "character/character.h"
#include "physics/body.h"
#include "presentation/media.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

const option_range RANGE_BRIGHTNESS = {0, 1e4f};

static const media_content *opt_file(lua_State *L, int index, media_kind kind, const option *row)
{
    return lua_toboolean(L, index) ? check_media(L, index, kind, row->name) : NULL;
}

static void read_image(lua_State *L, int index, const option *row, void *value)
{
    *(sn_image_file *)value = (sn_image_file)opt_file(L, index, MEDIA_IMAGE, row);
}

static void push_image(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_pushstring(L, media_name((const media_content *)*(const sn_image_file *)value));
}

static void read_shader(lua_State *L, int index, const option *row, void *value)
{
    *(sn_shader_file *)value = (sn_shader_file)opt_file(L, index, MEDIA_SHADER, row);
}

static void push_shader(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_pushstring(L, media_name((const media_content *)*(const sn_shader_file *)value));
}

static void read_sky(lua_State *L, int index, const option *row, void *value)
{
    *(sn_sky_file *)value = (sn_sky_file)opt_file(L, index, MEDIA_SKY, row);
}

const option_type OPTION_IMAGE_FILE = {read_image, push_image, .takes_nil = true};
const option_type OPTION_SHADER_FILE = {read_shader, push_shader, .takes_nil = true};
const option_type OPTION_SKY_FILE = {read_sky};

static void read_float_or_nil(lua_State *L, int index, const option *row, void *value)
{
    if (lua_isnil(L, index))
        *(float *)value = -1;
    else
        OPTION_FLOAT.read(L, index, row, value);
}

static void push_float_or_nil(lua_State *L, const option *row, const void *value)
{
    if (*(const float *)value < 0)
        lua_pushnil(L);
    else
        OPTION_FLOAT.push(L, row, value);
}

const option_type OPTION_FLOAT_OR_NIL = {read_float_or_nil, push_float_or_nil, .takes_nil = true};

static const char *const BLEND_NAMES[] = {"opaque", "mask", "alpha", "additive", NULL};

// "add" is what several other engines call it.
static sn_blend check_blend(lua_State *L, int index, const option *row, sn_blend first)
{
    if (lua_type(L, index) == LUA_TSTRING && strcmp(lua_tostring(L, index), "add") == 0)
        return SN_BLEND_ADDITIVE;
    return (sn_blend)((int)first + check_choice(L, index, row->name, BLEND_NAMES + first));
}

static void read_blend(lua_State *L, int index, const option *row, void *value)
{
    *(sn_blend *)value =
        lua_isnil(L, index) ? SN_BLEND_NOT_GIVEN : check_blend(L, index, row, SN_BLEND_OPAQUE);
}

static void read_sprite_blend(lua_State *L, int index, const option *row, void *value)
{
    *(sn_blend *)value = check_blend(L, index, row, SN_BLEND_ALPHA);
}

static void push_blend(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_pushstring(L, BLEND_NAMES[*(const sn_blend *)value]);
}

const option_type OPTION_BLEND = {read_blend, push_blend, .takes_nil = true};
const option_type OPTION_SPRITE_BLEND = {read_sprite_blend, push_blend};

static const object_kind *const PARENT_KINDS[] = {[SN_PARENT_BODY] = &BODY_KIND,
                                                  [SN_PARENT_CHARACTER] = &CHARACTER_KIND,
                                                  [SN_PARENT_ATTACHMENT] = &ATTACHMENT_KIND};

static void read_parent(lua_State *L, int index, const option *row, void *value)
{
    sn_mount *mount = value;
    if (lua_isnil(L, index)) {
        sn_mount_release(game_of(L)->simulation, mount);
        return;
    }
    for (int kind = SN_PARENT_BODY; kind <= SN_PARENT_ATTACHMENT; kind++) {
        if (to_object(L, index, PARENT_KINDS[kind])) {
            mount->parent = check_object(L, index, PARENT_KINDS[kind], row->name)->handle;
            mount->kind = (sn_parent_kind)kind;
            return;
        }
    }
    raise_type_error(L, index, row->name, "a body, a character or an attachment");
}

static void push_parent(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_mount *mount = value;
    if (mount->kind == SN_PARENT_NONE)
        lua_pushnil(L);
    else
        object_push_by_handle(L, PARENT_KINDS[mount->kind], mount->parent);
}

static void read_offset(lua_State *L, int index, const option *row, void *value)
{
    ((sn_mount *)value)->offset = check_position(L, index, row->name);
}

static void push_offset(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_vec3(L, ((const sn_mount *)value)->offset);
}

static void read_position(lua_State *L, int index, const option *row, void *value)
{
    sn_mount_move(game_of(L)->simulation, value, check_position(L, index, row->name));
}

static void push_position(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_vec3(L, sn_mount_position(game_of(L)->simulation, value, game_of(L)->alpha));
}

static void read_direction(lua_State *L, int index, const option *row, void *value)
{
    ((sn_mount *)value)->direction = check_direction(L, index, row->name);
}

static void push_direction(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_vec3(L, ((const sn_mount *)value)->direction);
}

const option_type OPTION_MOUNT_PARENT = {read_parent, push_parent, .takes_nil = true};
const option_type OPTION_MOUNT_OFFSET = {read_offset, push_offset};
const option_type OPTION_MOUNT_POSITION = {read_position, push_position};
const option_type OPTION_MOUNT_DIRECTION = {read_direction, push_direction};

void mount_attach(lua_State *L, sn_mount *mount, sn_handle attachment, bool on)
{
    if (on) {
        mount->kind = SN_PARENT_ATTACHMENT;
        mount->parent = attachment;
    } else if (mount->kind == SN_PARENT_ATTACHMENT && sn_handle_equal(mount->parent, attachment)) {
        sn_mount_release(game_of(L)->simulation, mount);
    }
}
