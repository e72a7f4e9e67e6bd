// A character's skin: its morphs and its triangles.
#include <sinew/animation/clip.h>
#include <sinew/character/inspect.h>
#include <sinew/character/morph.h>
#include <sinew/character/skin.h>

#include "animation/names.h"
#include "character/character.h"
#include "character/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

// `indices` may be NULL.
static void push_skin_points(lua_State *L, sn_character_id character, int count, uint32_t *indices)
{
    sn_vec3 *points = push_buffer(L, (size_t)count + 1, sizeof *points);
    sn_character_triangles(cast_of(L), character, points, indices);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_vec3(L, points[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static int character_skin_points(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    push_skin_points(L, character, sn_character_skin_size(cast_of(L), character).point_count, NULL);
    return 1;
}

static int character_triangles(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    sn_skin_size size = sn_character_skin_size(cast_of(L), character);
    uint32_t *indices = push_buffer(L, (size_t)size.triangle_count + 1, 3 * sizeof *indices);
    push_skin_points(L, character, size.point_count, indices);
    lua_createtable(L, size.triangle_count, 0);
    for (int i = 0; i < size.triangle_count; i++) {
        lua_createtable(L, 3, 0);
        for (int corner = 0; corner < 3; corner++) {
            lua_pushinteger(L, (lua_Integer)*indices++ + 1);
            lua_rawseti(L, -2, corner + 1);
        }
        lua_rawseti(L, -2, i + 1);
    }
    return 2;
}

static int character_set_morph(lua_State *L)
{
    check_may_change(L);
    sn_character_id character = check_character(L, 1, "self");
    const char *name = check_string(L, 2, "the morph's name");
    sn_error error;
    bool ok = lua_isnil(L, 3)
                  ? sn_character_release_morph(cast_of(L), character, name, &error)
                  : sn_character_set_morph(cast_of(L), character, name, check_float(L, 3, "weight"), &error);
    check_success(L, ok, &error);
    return 0;
}

static int character_morph(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    const sn_model *model = sn_character_model(cast_of(L), character);
    sn_error error;
    int morph = sn_name_find(SN_NAME_LIST(model->morphs, model->morph_count),
                             check_string(L, 2, "the morph's name"), "a morph of the model", &error);
    check_success(L, morph >= 0, &error);
    float weights[SN_MAX_MORPHS];
    sn_character_morph_weights(cast_of(L), character, 1, weights);
    push_float(L, weights[morph]);
    return 1;
}

void open_skins(lua_State *L)
{
    static const luaL_Reg methods[] = {{"triangles", character_triangles},
                                       {"skin_points", character_skin_points},
                                       {"set_morph", character_set_morph},
                                       {"morph", character_morph},
                                       {0}};
    static const property properties[] = {{0}};
    object_kind_extend(L, &CHARACTER_KIND, methods, properties);
}
