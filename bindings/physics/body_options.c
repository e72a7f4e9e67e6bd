#include "physics/body_options.h"

#include "physics/collision_filter.h"
#include "physics/shape.h"
#include "support/check.h"
#include "support/color.h"
#include "support/material_option.h"

_Static_assert(sizeof(body_options) <= OBJECT_MAX_DEF_SIZE, "properties are described into a fixed buffer");

static const char *const TYPE_NAMES[] = {"static", "kinematic", "dynamic", NULL};

// The axes come first, in the order of their bits.
enum { LOCK_AXIS_COUNT = 6, LOCK_NAME_COUNT = 8 };
static const char *const LOCK_NAMES[] = {"x", "y", "z", "rx", "ry", "rz", "2d", "rotation", NULL};
static const uint32_t LOCK_BITS[] = {SN_LOCK_X,  SN_LOCK_Y,  SN_LOCK_Z,  SN_LOCK_RX,
                                     SN_LOCK_RY, SN_LOCK_RZ, SN_LOCK_2D, SN_LOCK_ROTATION};

static void read_lock(lua_State *L, int index, const option *row, void *value)
{
    uint32_t bits = 0;
    if (lua_istable(L, index)) {
        for (int i = check_list(L, index, row->name, LOCK_NAME_COUNT); i > 0; i--) {
            lua_rawgeti(L, index, i);
            bits |= LOCK_BITS[check_choice(L, -1, row->name, LOCK_NAMES)];
            lua_pop(L, 1);
        }
    } else if (!lua_isnil(L, index)) {
        bits = LOCK_BITS[check_choice(L, index, row->name, LOCK_NAMES)];
    }
    *(uint32_t *)value = bits;
}

static void push_lock(lua_State *L, const option *row, const void *value)
{
    (void)row;
    uint32_t bits = *(const uint32_t *)value;
    if (bits == 0) {
        lua_pushnil(L);
        return;
    }
    for (int i = LOCK_AXIS_COUNT; i < LOCK_NAME_COUNT; i++) {
        if (bits == LOCK_BITS[i]) {
            lua_pushstring(L, LOCK_NAMES[i]);
            return;
        }
    }
    lua_newtable(L);
    for (int i = 0, count = 0; i < LOCK_AXIS_COUNT; i++) {
        if (bits & LOCK_BITS[i]) {
            lua_pushstring(L, LOCK_NAMES[i]);
            lua_rawseti(L, -2, ++count);
        }
    }
}

// This option's value is the whole def, because setting a density clears the mass.
static void read_density(lua_State *L, int index, const option *row, void *value)
{
    sn_body_def *def = value;
    def->density = check_float(L, index, row->name);
    def->mass = 0;
}

static void push_density(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_float(L, ((const sn_body_def *)value)->density);
}

static const option_type OPTION_LOCK = {read_lock, push_lock, .takes_nil = true};
static const option_type OPTION_DENSITY = {read_density, push_density};

#define DEF(field) offsetof(body_options, def.field)

const option BODY_OPTIONS[] = {
    {"shape", &OPTION_SHAPE, DEF(shape), .required = true},
    {"type", &OPTION_CHOICE, DEF(type), TYPE_NAMES},
    {"position", &OPTION_VEC3, DEF(position)},
    {"rotation", &OPTION_QUAT, DEF(rotation)},
    {"velocity", &OPTION_VEC3, DEF(velocity)},
    {"angular_velocity", &OPTION_VEC3, DEF(angular_velocity)},
    {"density", &OPTION_DENSITY, offsetof(body_options, def)},
    {"mass", &OPTION_FLOAT, DEF(mass), &RANGE_POSITIVE},
    {"friction", &OPTION_FLOAT, DEF(friction)},
    {"restitution", &OPTION_FLOAT, DEF(restitution)},
    {"rolling_resistance", &OPTION_FLOAT, DEF(rolling_resistance)},
    {"surface_velocity", &OPTION_VEC3, DEF(surface_velocity)},
    {"mass_offset", &OPTION_VEC3, DEF(mass_offset)},
    {"impact_speed", &OPTION_FLOAT, DEF(impact_speed)},
    {"linear_damping", &OPTION_FLOAT, DEF(linear_damping)},
    {"angular_damping", &OPTION_FLOAT, DEF(angular_damping)},
    {"gravity_scale", &OPTION_FLOAT, DEF(gravity_scale)},
    {"sensor", &OPTION_BOOLEAN, DEF(sensor)},
    {"can_sleep", &OPTION_BOOLEAN, DEF(can_sleep)},
    {"bullet", &OPTION_BOOLEAN, DEF(bullet)},
    {"enabled", &OPTION_BOOLEAN, DEF(enabled)},
    {"category", &OPTION_CATEGORY, DEF(category)},
    {"ignores", &OPTION_IGNORES, DEF(ignores)},
    {"group", &OPTION_GROUP, DEF(group)},
    {"lock", &OPTION_LOCK, DEF(locks)},
    {"color", &OPTION_APPEARANCE_COLOR, offsetof(body_options, look)},
    {"material", &OPTION_MATERIALS, offsetof(body_options, look.materials)},
    {"visible", &OPTION_BOOLEAN, offsetof(body_options, look.visible)},
    {"model", &OPTION_ANY, offsetof(body_options, model)},
    OBJECT_LABEL_OPTIONS(body_options, labels),
    {0},
};
