// gfx.environment: the sun, the sky, and what is done to the finished picture.
#include "presentation/look_options.h"
#include "presentation/open.h"
#include "presentation/uniforms.h"
#include "support/check.h"
#include "support/color.h"
#include "support/game.h"
#include "support/members.h"
#include "support/vectors.h"

typedef struct environment_options {
    sn_environment def;
    int uniforms;
} environment_options;

static void read_direction(lua_State *L, int index, const option *row, void *value)
{
    *(sn_vec3 *)value = check_direction(L, index, row->name);
}

static void read_bloom(lua_State *L, int index, const option *row, void *value)
{
    *(float *)value = lua_isboolean(L, index) ? (float)lua_toboolean(L, index)
                                              : check_float_in(L, index, row->name, 0, 100);
}

static const option_type OPTION_DIRECTION = {read_direction}, OPTION_BLOOM = {read_bloom};
static const option_range RANGE_LIGHT = {0, SN_MAX_SUN_STRENGTH}, RANGE_FOG = {0, 1e6f},
                          RANGE_TURN = {-1e4f, 1e4f};
static const char *const TONE_MAPPING_NAMES[] = {"soft", "neutral", "filmic", "none", NULL};
static const char *const LIGHTING_NAMES[] = {"auto", "simple", "physical", NULL};

#define DEF(field) offsetof(environment_options, def.field)

static const option ENVIRONMENT_OPTIONS[] = {
    {"sun_direction", &OPTION_DIRECTION, DEF(sun_direction)},
    {"sun_color", &OPTION_COLOR, DEF(sun_color)},
    {"sun_strength", &OPTION_FLOAT, DEF(sun_strength), &RANGE_LIGHT},
    {"sky_color", &OPTION_COLOR, DEF(sky_color)},
    {"horizon_color", &OPTION_COLOR, DEF(horizon_color)},
    {"sky_image", &OPTION_SKY_FILE, DEF(sky_image)},
    {"sky_rotation", &OPTION_FLOAT, DEF(sky_rotation), &RANGE_TURN},
    {"ambient", &OPTION_FLOAT, DEF(ambient), &RANGE_LIGHT},
    {"fog_distance", &OPTION_FLOAT, DEF(fog_distance), &RANGE_FOG},
    {"shadows", &OPTION_BOOLEAN, DEF(shadows)},
    {"sky_shadows", &OPTION_BOOLEAN, DEF(sky_shadows)},
    {"lighting", &OPTION_CHOICE, DEF(lighting), LIGHTING_NAMES},
    {"grid", &OPTION_BOOLEAN, DEF(grid)},
    {"exposure", &OPTION_FLOAT, DEF(exposure), &RANGE_BRIGHTNESS},
    {"tone_mapping", &OPTION_CHOICE, DEF(tone_mapping), TONE_MAPPING_NAMES},
    {"bloom", &OPTION_BLOOM, DEF(bloom)},
    {"effect", &OPTION_SHADER_FILE, DEF(effect)},
    {"uniforms", &OPTION_ANY_TABLE, offsetof(environment_options, uniforms)},
    {0},
};

static int gfx_environment(lua_State *L)
{
    check_may_change(L);
    sn_environment *environment = &sn_simulation_appearances(game_of(L)->simulation)->environment;
    environment_options options = {*environment};
    read_options(L, 1, "gfx.environment", ENVIRONMENT_OPTIONS, &options);
    if (options.def.effect != environment->effect)
        options.def.uniforms.count = 0;
    if (options.uniforms)
        set_uniforms(L, &options.def.uniforms, options.uniforms);
    *environment = options.def;
    return 0;
}

void open_environment(lua_State *L)
{
    module_add(L, "gfx", (const luaL_Reg[]){{"environment", gfx_environment}, {0}}, NULL);
}
