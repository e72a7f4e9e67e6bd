// A character's skinned triangles.
#include <sinew/character/skin.h>

#include "character/character.h"
#include "character/open.h"
#include "support/check.h"
#include "support/game.h"
#include "support/vectors.h"

static int character_triangles(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    sn_skin_size size = sn_character_skin_size(cast_of(L), character);
    sn_vec3 *points = push_buffer(L, (size_t)size.point_count + 1, sizeof *points);
    uint32_t *indices = push_buffer(L, (size_t)size.triangle_count + 1, 3 * sizeof *indices);
    sn_character_triangles(cast_of(L), character, points, indices);
    lua_createtable(L, size.point_count, 0);
    for (int i = 0; i < size.point_count; i++) {
        push_vec3(L, points[i]);
        lua_rawseti(L, -2, i + 1);
    }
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

void open_skins(lua_State *L)
{
    static const luaL_Reg methods[] = {{"triangles", character_triangles}, {0}};
    static const property properties[] = {{0}};
    object_kind_extend(L, &CHARACTER_KIND, methods, properties);
}
