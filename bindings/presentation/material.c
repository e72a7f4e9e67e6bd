// sinew.material, and the value that it returns.
#include "presentation/look_options.h"
#include "presentation/open.h"
#include "presentation/uniforms.h"
#include "support/check.h"
#include "support/color.h"
#include "support/game.h"
#include "support/object.h"

enum { SLOT_UNIFORMS = OBJECT_FIRST_SLOT, SLOT_END };

typedef struct material_options {
    sn_game_material_def def;
    int uniforms;
    object_labels labels;
} material_options;

static void read_tiling(lua_State *L, int index, const option *row, void *value)
{
    float times[2];
    if (lua_type(L, index) == LUA_TNUMBER)
        times[0] = times[1] = check_float(L, index, row->name);
    else
        check_floats(L, index, row->name, "a number or { across, down }", times, 2);
    *(sn_vec2 *)value = (sn_vec2){times[0], times[1]};
}

static void push_tiling(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_vec2 *tiling = value;
    if (tiling->x == tiling->y)
        push_float(L, tiling->x);
    else
        push_floats(L, (const float[]){tiling->x, tiling->y}, 2);
}

static const option_type OPTION_TILING = {read_tiling, push_tiling};
static const option_range RANGE_NORMAL_STRENGTH = {-100, 100};

#define DEF(field) offsetof(material_options, def.field)

static const option MATERIAL_OPTIONS[] = {
    {"color", &OPTION_WRITTEN_COLOR_OR_NIL, DEF(color)},
    {"image", &OPTION_IMAGE_FILE, DEF(image)},
    {"normals", &OPTION_IMAGE_FILE, DEF(maps[SN_MAP_NORMAL])},
    {"normal_strength", &OPTION_FLOAT, DEF(normal_strength), &RANGE_NORMAL_STRENGTH},
    {"roughness", &OPTION_FLOAT_OR_NIL, DEF(roughness), &RANGE_ZERO_TO_ONE},
    {"metallic", &OPTION_FLOAT_OR_NIL, DEF(metallic), &RANGE_ZERO_TO_ONE},
    {"roughness_image", &OPTION_IMAGE_FILE, DEF(maps[SN_MAP_ROUGHNESS])},
    {"occlusion_image", &OPTION_IMAGE_FILE, DEF(maps[SN_MAP_OCCLUSION])},
    {"emission", &OPTION_WRITTEN_COLOR_OR_NIL, DEF(emission)},
    {"emission_strength", &OPTION_FLOAT, DEF(emission_strength), &RANGE_BRIGHTNESS},
    {"emission_image", &OPTION_IMAGE_FILE, DEF(maps[SN_MAP_EMISSION])},
    {"tiling", &OPTION_TILING, DEF(tiling)},
    {"nearest", &OPTION_BOOLEAN, DEF(nearest)},
    {"unlit", &OPTION_BOOLEAN, DEF(unlit)},
    {"blend", &OPTION_BLEND, DEF(blend)},
    {"cutoff", &OPTION_FLOAT, DEF(cutoff), &RANGE_ZERO_TO_ONE},
    {"double_sided", &OPTION_BOOLEAN, DEF(double_sided)},
    {"shadows", &OPTION_BOOLEAN, DEF(shadows)},
    {"shader", &OPTION_SHADER_FILE, DEF(shader)},
    {"uniforms", &OPTION_ANY, offsetof(material_options, uniforms)},
    OBJECT_LABEL_OPTIONS(material_options, labels),
    {0},
};

static const object_kind MATERIAL_KIND;
static const char UNIFORMS_KEY = 0;

static sn_appearances *appearances_of(lua_State *L)
{
    return sn_simulation_appearances(game_of(L)->simulation);
}

static sn_game_material *material_at(lua_State *L, int index)
{
    return sn_roster_find(&appearances_of(L)->materials,
                          check_object(L, index, &MATERIAL_KIND, "self")->handle);
}

static void describe_material(lua_State *L, int index, void *def)
{
    ((material_options *)def)->def = material_at(L, index)->def;
}

static void update_material(lua_State *L, int index, const void *def)
{
    material_at(L, index)->def = ((const material_options *)def)->def;
}

static void destroy_material(lua_State *L, int index)
{
    sn_roster_remove(heap_of(L), &appearances_of(L)->materials, ((object *)lua_touserdata(L, index))->handle);
}

// `material.uniforms` is a view: a userdata whose one user value is the material.
static bool is_view(lua_State *L, int index)
{
    if (lua_type(L, index) != LUA_TUSERDATA || !lua_getmetatable(L, index))
        return false;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &UNIFORMS_KEY);
    bool matches = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return matches;
}

static sn_uniforms *viewed_uniforms(lua_State *L, int index)
{
    if (!is_view(L, index))
        raise_type_error(L, index, "self", "a material's uniforms");
    lua_getiuservalue(L, index, 1);
    return &material_at(L, lua_gettop(L))->uniforms;
}

static int view_index(lua_State *L)
{
    const char *name = check_string(L, 2, "the name of a uniform");
    push_uniform(L, viewed_uniforms(L, 1), name);
    return 1;
}

static int view_newindex(lua_State *L)
{
    check_may_change(L);
    lua_settop(L, 3);
    set_uniform(L, viewed_uniforms(L, 1), 2, 3);
    return 0;
}

static int get_uniforms(lua_State *L)
{
    if (lua_getiuservalue(L, 1, SLOT_UNIFORMS) != LUA_TNIL)
        return 1;
    lua_newuserdatauv(L, 0, 1);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, 1);
    lua_rawgetp(L, LUA_REGISTRYINDEX, &UNIFORMS_KEY);
    lua_setmetatable(L, -2);
    lua_pushvalue(L, -1);
    lua_setiuservalue(L, 1, SLOT_UNIFORMS);
    return 1;
}

static sn_uniforms check_uniforms(lua_State *L, int index)
{
    sn_uniforms uniforms = {0};
    if (is_view(L, index))
        return *viewed_uniforms(L, index);
    set_uniforms(L, &uniforms, index);
    return uniforms;
}

static int replace_uniforms(lua_State *L)
{
    sn_uniforms uniforms = check_uniforms(L, 3);
    material_at(L, 1)->uniforms = uniforms;
    return 0;
}

static const object_kind MATERIAL_KIND = {
    .name = "material",
    .slot_count = SLOT_END - OBJECT_FIRST_SLOT,
    .properties = (const property[]){{"uniforms", get_uniforms, replace_uniforms}, {0}},
    .options = MATERIAL_OPTIONS,
    .describe = describe_material,
    .update = update_material,
    .destroy = destroy_material,
};

static int sinew_material(lua_State *L)
{
    check_may_change(L);
    material_options options = {.def = sn_default_game_material_def()};
    read_options(L, 1, "sinew.material", MATERIAL_OPTIONS, &options);
    sn_game_material fresh = {options.def};
    if (options.uniforms)
        fresh.uniforms = check_uniforms(L, options.uniforms);

    object_push_new(L, &MATERIAL_KIND);
    object_set_labels(L, -1, options.labels);
    sn_error error;
    check_success(L, sn_heap_admit(heap_of(L), sizeof fresh, &error), &error);
    sn_game_material *material = SN_HEAP_NEW(heap_of(L), sn_game_material, 1);
    *material = fresh;
    object_activate(L, -1, sn_roster_add(heap_of(L), &appearances_of(L)->materials, material));
    return 1;
}

void open_materials(lua_State *L)
{
    game_of(L)->material_kind = &MATERIAL_KIND;
    object_kind_register(L, &MATERIAL_KIND);
    push_new_metatable(L, "uniforms");
    luaL_setfuncs(L, (const luaL_Reg[]){{"__index", view_index}, {"__newindex", view_newindex}, {0}}, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &UNIFORMS_KEY);
    module_add(L, NULL, (const luaL_Reg[]){{"material", sinew_material}, {0}}, NULL);
}
