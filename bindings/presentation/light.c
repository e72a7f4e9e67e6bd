// sinew.light, and the value that it returns.
#include "simulation/lights.h"

#include "presentation/look_options.h"
#include "presentation/open.h"
#include "support/check.h"
#include "support/color.h"
#include "support/game.h"
#include "support/object.h"

typedef struct light_options {
    sn_light_def def;
    object_labels labels;
} light_options;

static const char *const TYPE_NAMES[] = {"point", "spot", NULL};
static const option_range RANGE_INTENSITY = {0, SN_MAX_LIGHT_INTENSITY},
                          RANGE_RANGE = {SN_MIN_LIGHT_RANGE, SN_MAX_LIGHT_RANGE}, RANGE_RADIUS = {0, 1000},
                          RANGE_CONE = {0, SN_PI / 2};

#define DEF(field) offsetof(light_options, def.field)

static const option LIGHT_OPTIONS[] = {
    {"type", &OPTION_CHOICE, DEF(type), TYPE_NAMES},
    MOUNT_OPTIONS(light_options, def.mount),
    {"color", &OPTION_WRITTEN_COLOR, DEF(color)},
    {"intensity", &OPTION_FLOAT, DEF(intensity), &RANGE_INTENSITY},
    {"range", &OPTION_FLOAT_OR_NIL, DEF(range), &RANGE_RANGE},
    {"radius", &OPTION_FLOAT, DEF(radius), &RANGE_RADIUS},
    {"angle", &OPTION_FLOAT, DEF(angle), &RANGE_CONE},
    {"inner_angle", &OPTION_FLOAT_OR_NIL, DEF(inner_angle), &RANGE_CONE},
    {"shadows", &OPTION_BOOLEAN, DEF(shadows)},
    {"enabled", &OPTION_BOOLEAN, DEF(enabled)},
    OBJECT_LABEL_OPTIONS(light_options, labels),
    {0},
};

static sn_light *light_at(lua_State *L, int index)
{
    return sn_light_find(game_of(L)->simulation, ((const object *)lua_touserdata(L, index))->handle);
}

static void describe_light(lua_State *L, int index, void *def)
{
    ((light_options *)def)->def = light_at(L, index)->def;
}

static void update_light(lua_State *L, int index, const void *def)
{
    light_at(L, index)->def = ((const light_options *)def)->def;
}

static void destroy_light(lua_State *L, int index)
{
    sn_light_destroy(game_of(L)->simulation, ((const object *)lua_touserdata(L, index))->handle);
}

static bool light_exists(lua_State *L, const object *self)
{
    return sn_light_find(game_of(L)->simulation, self->handle) != NULL;
}

static void attach_light(lua_State *L, int index, sn_handle attachment, bool on)
{
    mount_attach(L, &light_at(L, index)->def.mount, attachment, on);
}

static const object_kind LIGHT_KIND = {
    .name = "light",
    .options = LIGHT_OPTIONS,
    .describe = describe_light,
    .update = update_light,
    .destroy = destroy_light,
    .exists = light_exists,
    .attach = attach_light,
};

static int sinew_light(lua_State *L)
{
    check_may_change(L);
    light_options options = {.def = sn_default_light_def()};
    read_options(L, 1, "sinew.light", LIGHT_OPTIONS, &options);

    object_push_new(L, &LIGHT_KIND);
    object_set_labels(L, -1, options.labels);
    sn_error error;
    sn_handle light = sn_light_create(game_of(L)->simulation, &options.def, &error);
    check_success(L, !sn_handle_is_null(light), &error);
    object_activate(L, -1, light);
    return 1;
}

void open_lights(lua_State *L)
{
    object_kind_register(L, &LIGHT_KIND);
    module_add(L, NULL, (const luaL_Reg[]){{"light", sinew_light}, {0}}, NULL);
}
