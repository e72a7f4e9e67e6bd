// sinew.particles, and the emitter that it returns.
#include "simulation/particles.h"

#include "presentation/look_options.h"
#include "presentation/open.h"
#include "support/check.h"
#include "support/color.h"
#include "support/game.h"
#include "support/object.h"
#include "support/vectors.h"

typedef struct emitter_options {
    sn_emitter_def def;
    object_labels labels;
} emitter_options;

static void read_spread(lua_State *L, int index, const option *row, void *value)
{
    const option_range *range = row->detail;
    float ends[2] = {-1, -1};
    if (lua_type(L, index) == LUA_TNUMBER) {
        ends[0] = ends[1] = check_float_in(L, index, row->name, range->low, range->high);
    } else if (!lua_isnil(L, index)) {
        check_floats(L, index, row->name, "a number or { low, high }", ends, 2);
        if (ends[0] < range->low || ends[1] > range->high || ends[0] > ends[1])
            raise_error(L, "%s must be { low, high }, in that order and from %g to %g", row->name,
                        (double)range->low, (double)range->high);
    }
    *(sn_spread *)value = (sn_spread){ends[0], ends[1]};
}

static void push_spread(lua_State *L, const option *row, const void *value)
{
    const sn_spread *spread = value;
    if (row->type->takes_nil && spread->low < 0)
        lua_pushnil(L);
    else if (spread->low == spread->high)
        push_float(L, spread->low);
    else
        push_floats(L, (const float[]){spread->low, spread->high}, 2);
}

// A number is a multiple of the world's gravity, and a vector replaces it.
static void read_gravity(lua_State *L, int index, const option *row, void *value)
{
    sn_emitter_def *def = value;
    bool is_scale = lua_type(L, index) == LUA_TNUMBER;
    def->gravity_scale = is_scale ? check_float_in(L, index, row->name, -1e3f, 1e3f) : 0;
    def->pull = is_scale ? SN_VEC3_ZERO : check_position(L, index, row->name);
}

static void push_gravity(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_emitter_def *def = value;
    if (sn_vec3_equal(def->pull, SN_VEC3_ZERO))
        push_float(L, def->gravity_scale);
    else
        push_vec3(L, def->pull);
}

static void read_frames(lua_State *L, int index, const option *row, void *value)
{
    float counts[2];
    check_floats(L, index, row->name, "{ columns, rows }", counts, 2);
    for (int i = 0; i < 2; i++) {
        if (counts[i] < 1 || counts[i] > 256 || counts[i] != floorf(counts[i]))
            raise_error(L, "%s must be { columns, rows }, each a whole number from 1 to 256", row->name);
        ((int *)value)[i] = (int)counts[i];
    }
}

static void push_frames(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_createtable(L, 2, 0);
    for (int i = 0; i < 2; i++) {
        lua_pushinteger(L, ((const int *)value)[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static const option_type OPTION_SPREAD = {read_spread, push_spread};
static const option_type OPTION_SPREAD_OR_NIL = {read_spread, push_spread, .takes_nil = true};
static const option_type OPTION_GRAVITY = {read_gravity, push_gravity};
static const option_type OPTION_FRAMES = {read_frames, push_frames};
static const option_range RANGE_LIFETIME = {1e-3f, 3600}, RANGE_SIGNED = {-1e4f, 1e4f},
                          RANGE_AMOUNT = {0, 1e4f}, RANGE_RATE = {0, 1e9f}, RANGE_CONE = {0, SN_PI};

#define DEF(field) offsetof(emitter_options, def.field)

static const option EMITTER_OPTIONS[] = {
    {"rate", &OPTION_FLOAT, DEF(rate), &RANGE_RATE},
    MOUNT_OPTIONS(emitter_options, def.mount),
    {"spread", &OPTION_FLOAT, DEF(style.spread), &RANGE_CONE},
    {"radius", &OPTION_FLOAT, DEF(style.radius), &RANGE_AMOUNT},
    {"lifetime", &OPTION_SPREAD, DEF(style.lifetime), &RANGE_LIFETIME},
    {"speed", &OPTION_SPREAD, DEF(style.speed), &RANGE_SIGNED},
    {"gravity", &OPTION_GRAVITY, offsetof(emitter_options, def)},
    {"drag", &OPTION_FLOAT, DEF(style.drag), &RANGE_AMOUNT},
    {"size", &OPTION_SPREAD, DEF(style.size), &RANGE_AMOUNT},
    {"end_size", &OPTION_SPREAD_OR_NIL, DEF(style.end_size), &RANGE_AMOUNT},
    {"spin", &OPTION_SPREAD, DEF(style.spin), &RANGE_SIGNED},
    {"stretch", &OPTION_FLOAT, DEF(style.stretch), &RANGE_AMOUNT},
    {"color", &OPTION_WRITTEN_COLOR, DEF(style.color)},
    {"end_color", &OPTION_WRITTEN_COLOR_OR_NIL, DEF(style.end_color)},
    {"brightness", &OPTION_FLOAT, DEF(style.brightness), &RANGE_BRIGHTNESS},
    {"image", &OPTION_IMAGE_FILE, DEF(image)},
    {"frames", &OPTION_FRAMES, DEF(frames)},
    {"nearest", &OPTION_BOOLEAN, DEF(nearest)},
    {"blend", &OPTION_SPRITE_BLEND, DEF(blend)},
    {"lit", &OPTION_BOOLEAN, DEF(lit)},
    OBJECT_LABEL_OPTIONS(emitter_options, labels),
    {0},
};

static const object_kind EMITTER_KIND;

static sn_emitter *emitter_at(lua_State *L, int index)
{
    return sn_emitter_find(game_of(L)->simulation, ((const object *)lua_touserdata(L, index))->handle);
}

static void describe_emitter(lua_State *L, int index, void *def)
{
    ((emitter_options *)def)->def = emitter_at(L, index)->def;
}

static void update_emitter(lua_State *L, int index, const void *def)
{
    const emitter_options *options = def;
    sn_error error;
    check_success(L, sn_emitter_check(&options->def, &error), &error);
    emitter_at(L, index)->def = options->def;
}

static void destroy_emitter(lua_State *L, int index)
{
    sn_emitter_destroy(game_of(L)->simulation, ((const object *)lua_touserdata(L, index))->handle);
}

static bool emitter_exists(lua_State *L, const object *self)
{
    return sn_emitter_find(game_of(L)->simulation, self->handle) != NULL;
}

static void attach_emitter(lua_State *L, int index, sn_handle attachment, bool on)
{
    mount_attach(L, &emitter_at(L, index)->def.mount, attachment, on);
}

static int emitter_burst(lua_State *L)
{
    check_self_to_change(L, &EMITTER_KIND);
    const sn_simulation *simulation = game_of(L)->simulation;
    sn_emitter *emitter = emitter_at(L, 1);
    if (check_number(L, 2, "count") > SN_MAX_PARTICLES)
        raise_error(L, "a burst of %.0f is too many particles: the limit is %d at once", lua_tonumber(L, 2),
                    SN_MAX_PARTICLES);
    int count = check_int_in(L, 2, "count", 0, SN_MAX_PARTICLES);
    sn_vec3 position = lua_isnoneornil(L, 3) ? sn_mount_position(simulation, &emitter->def.mount, 1)
                                             : check_position(L, 3, "position");
    sn_vec3 direction = lua_isnoneornil(L, 4) ? sn_mount_direction(simulation, &emitter->def.mount, 1)
                                              : check_direction(L, 4, "direction");
    sn_error error;
    check_success(L, sn_heap_admit(heap_of(L), sizeof(sn_particle_batch), &error), &error);
    sn_emitter_burst(simulation, emitter, count, position, direction);
    return 0;
}

static int get_count(lua_State *L)
{
    lua_pushinteger(L, sn_emitter_count_alive(emitter_at(L, 1), sn_simulation_time(game_of(L)->simulation)));
    return 1;
}

static const object_kind EMITTER_KIND = {
    .name = "particles",
    .methods = (const luaL_Reg[]){{"burst", emitter_burst}, {0}},
    .properties = (const property[]){{"count", get_count}, {0}},
    .options = EMITTER_OPTIONS,
    .describe = describe_emitter,
    .update = update_emitter,
    .destroy = destroy_emitter,
    .exists = emitter_exists,
    .attach = attach_emitter,
};

static int sinew_particles(lua_State *L)
{
    check_may_change(L);
    emitter_options options = {.def = sn_default_emitter_def()};
    read_options(L, 1, "sinew.particles", EMITTER_OPTIONS, &options);

    object_push_new(L, &EMITTER_KIND);
    object_set_labels(L, -1, options.labels);
    sn_error error;
    sn_handle emitter = sn_emitter_create(game_of(L)->simulation, &options.def, &error);
    check_success(L, !sn_handle_is_null(emitter), &error);
    object_activate(L, -1, emitter);
    return 1;
}

void open_particles(lua_State *L)
{
    object_kind_register(L, &EMITTER_KIND);
    module_add(L, NULL, (const luaL_Reg[]){{"particles", sinew_particles}, {0}}, NULL);
}
