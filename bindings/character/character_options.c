#include "character/character_options.h"

#include <sinew/character/ragdoll.h>

#include "character/balance.h"
#include "character/character.h"
#include "character/machine.h"
#include "character/root_motion_option.h"
#include "model/model.h"
#include "physics/collision_filter.h"
#include "support/check.h"
#include "support/color.h"
#include "support/material_option.h"
#include "support/sorted_names.h"

_Static_assert(sizeof(character_options) <= OBJECT_MAX_DEF_SIZE,
               "properties are described into a fixed buffer");

static const char *joint_name(const sn_model *model, int joint)
{
    return sn_skeleton_joint_name(model->skeleton, joint);
}

// When the model changes, legs and limb overrides are matched to its joints by name.
static void carry_joints_over(lua_State *L, sn_character_def *def, const sn_model *model)
{
    for (int i = 0; i < def->feet.leg_count; i++) {
        sn_leg_def *leg = &def->feet.legs[i];
        *leg = (sn_leg_def){sn_model_find_joint(model, joint_name(def->model, leg->thigh)),
                            sn_model_find_joint(model, joint_name(def->model, leg->shin)),
                            sn_model_find_joint(model, joint_name(def->model, leg->foot))};
    }
    sn_limb_override *overrides = push_buffer(L, (size_t)def->limb_override_count, sizeof *overrides);
    int count = 0;
    for (int i = 0; i < def->limb_override_count; i++) {
        overrides[count] = def->limb_overrides[i];
        overrides[count].joint = sn_model_find_joint(model, joint_name(def->model, overrides[count].joint));
        count += overrides[count].joint >= 0;
    }
    def->limb_overrides = overrides;
    def->limb_override_count = count;
}

static void read_model(lua_State *L, int index, const option *row, void *value)
{
    character_options *options = value;
    const sn_model *model = check_model(L, index, row->name);
    if (model->joint_count == 0)
        raise_error(L, "a character needs a model with joints, and %s has none", model->name);
    if (options->def.model && options->def.model != model)
        carry_joints_over(L, &options->def, model);
    options->model = index;
    options->def.model = model;
    options->def.clip_events = model_clip_events(L, index);
}

static void push_model_option(lua_State *L, const option *row, const void *value)
{
    (void)row, (void)value;
    lua_getiuservalue(L, 1, CHARACTER_SLOT_MODEL);
}

static void read_machine(lua_State *L, int index, const option *row, void *value)
{
    character_options *options = value;
    options->machine = index;
    options->def.machine = lua_isnil(L, index) ? NULL : check_machine(L, index, row->name);
}

static void push_machine_option(lua_State *L, const option *row, const void *value)
{
    (void)row, (void)value;
    lua_getiuservalue(L, 1, CHARACTER_SLOT_MACHINE);
}

static void read_yaw(lua_State *L, int index, const option *row, void *value)
{
    *(sn_quat *)value = sn_quat_axis_angle(SN_VEC3_Y, check_float(L, index, row->name));
}

// Reads true, false, nil for the default, or a table, which means true. Returns whether it is a table.
static bool read_switch(lua_State *L, int index, const option *row, bool *enabled)
{
    if (lua_istable(L, index))
        return *enabled = true;
    if (lua_isboolean(L, index))
        *enabled = lua_toboolean(L, index);
    else if (!lua_isnil(L, index))
        raise_type_error(L, index, row->name, "true, false or a table of options");
    return false;
}

static const option CONTROLLER_OPTIONS[] = {
    {"radius", &OPTION_FLOAT, offsetof(sn_controller_def, radius), &RANGE_POSITIVE},
    {"height", &OPTION_FLOAT, offsetof(sn_controller_def, height), &RANGE_POSITIVE},
    {"step_height", &OPTION_FLOAT, offsetof(sn_controller_def, step_height), &RANGE_NOT_NEGATIVE},
    {"max_slope", &OPTION_FLOAT, offsetof(sn_controller_def, max_slope)},
    {"push_force", &OPTION_FLOAT, offsetof(sn_controller_def, push_force), &RANGE_NOT_NEGATIVE},
    {0},
};

static void read_controller(lua_State *L, int index, const option *row, void *value)
{
    sn_controller_def *controller = value;
    *controller = sn_default_character_def().controller;
    if (read_switch(L, index, row, &controller->enabled))
        read_options(L, index, row->name, CONTROLLER_OPTIONS, controller);
}

static void push_controller(lua_State *L, const option *row, const void *value)
{
    if (((const sn_controller_def *)value)->enabled)
        OPTION_TABLE.push(L, row, value);
    else
        lua_pushboolean(L, false);
}

// False stands too, so that `crouch = is_held and 1.2` works.
static void read_crouch(lua_State *L, int index, const option *row, void *value)
{
    if (lua_toboolean(L, index))
        OPTION_FLOAT.read(L, index, row, value);
    else
        *(float *)value = 0;
}

static void push_crouch(lua_State *L, const option *row, const void *value)
{
    if (*(const float *)value > 0)
        OPTION_FLOAT.push(L, row, value);
    else
        lua_pushnil(L);
}

// This option's value is the whole def, because it needs the model.
static void read_legs(lua_State *L, int index, const option *row, void *value)
{
    sn_character_def *def = value;
    def->feet.leg_count = check_list(L, index, row->name, SN_MAX_LEGS);
    for (int i = 0; i < def->feet.leg_count; i++) {
        lua_rawgeti(L, index, i + 1);
        int leg = lua_gettop(L), joints[3];
        if (check_list(L, leg, "a leg", 3) != 3)
            raise_error(L, "a leg must name three joints: { thigh, shin, foot }");
        for (int k = 0; k < 3; k++) {
            lua_rawgeti(L, leg, k + 1);
            joints[k] = check_joint(L, -1, def->model, "a leg's joint");
        }
        lua_settop(L, leg - 1);
        def->feet.legs[i] = (sn_leg_def){joints[0], joints[1], joints[2]};
    }
}

static void push_legs(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_character_def *def = value;
    if (def->feet.leg_count == 0) {
        lua_pushnil(L);
        return;
    }
    lua_newtable(L);
    for (int i = 0; i < def->feet.leg_count; i++) {
        const int joints[] = {def->feet.legs[i].thigh, def->feet.legs[i].shin, def->feet.legs[i].foot};
        lua_newtable(L);
        for (int k = 0; k < 3; k++) {
            lua_pushstring(L, joint_name(def->model, joints[k]));
            lua_rawseti(L, -2, k + 1);
        }
        lua_rawseti(L, -2, i + 1);
    }
}

static const option_type OPTION_LEGS = {read_legs, push_legs};

static const option FEET_OPTIONS[] = {
    {"lock", &OPTION_BOOLEAN, offsetof(sn_character_def, feet.lock)},
    {"match_speed", &OPTION_BOOLEAN, offsetof(sn_character_def, feet.match_speed)},
    {"legs", &OPTION_LEGS, 0},
    {0},
};

static void read_feet(lua_State *L, int index, const option *row, void *value)
{
    sn_character_def *def = value;
    def->feet = sn_default_character_def().feet;
    if (read_switch(L, index, row, &def->feet.enabled))
        read_options(L, index, row->name, FEET_OPTIONS, def);
}

static void push_feet(lua_State *L, const option *row, const void *value)
{
    const sn_feet_def *feet = &((const sn_character_def *)value)->feet;
    if (feet->enabled && (!feet->lock || !feet->match_speed || feet->leg_count > 0))
        OPTION_TABLE.push(L, row, value);
    else
        lua_pushboolean(L, feet->enabled);
}

static void read_angles(lua_State *L, int index, const option *row, void *value)
{
    check_floats(L, index, row->name, "{ low, high }", value, 2);
}

static void push_angles(lua_State *L, const option *row, const void *value)
{
    (void)row;
    lua_newtable(L);
    for (int i = 0; i < 2; i++) {
        push_float(L, ((const float *)value)[i]);
        lua_rawseti(L, -2, i + 1);
    }
}

static const option_type OPTION_ANGLES = {read_angles, push_angles};

// In the order of the SN_LIMB_ bits.
static const option LIMB_OPTIONS[] = {
    {"radius", &OPTION_FLOAT, offsetof(sn_limb_override, radius)},
    {"length", &OPTION_FLOAT, offsetof(sn_limb_override, length)},
    {"mass", &OPTION_FLOAT, offsetof(sn_limb_override, mass)},
    {"swing", &OPTION_FLOAT, offsetof(sn_limb_override, swing)},
    {"twist", &OPTION_ANGLES, offsetof(sn_limb_override, twist)},
    {"hinge", &OPTION_ANGLES, offsetof(sn_limb_override, hinge)},
    {"axis", &OPTION_VEC3, offsetof(sn_limb_override, axis)},
    {0},
};

static sn_limb_override check_override(lua_State *L, int index, int joint, const char *name)
{
    sn_limb_override override = {.joint = joint};
    const char *what = lua_pushfstring(L, "the limb \"%s\"", name);
    if (lua_isboolean(L, index)) {
        override.removed = !lua_toboolean(L, index);
        return override;
    }
    read_options(L, index, what, LIMB_OPTIONS, &override);
    for (int i = 0; LIMB_OPTIONS[i].name; i++) {
        lua_pushstring(L, LIMB_OPTIONS[i].name);
        if (lua_rawget(L, index) != LUA_TNIL)
            override.fields |= 1u << i;
        lua_pop(L, 1);
    }
    return override;
}

// They are read in joint order, because the order of a table's keys varies between runs.
static void read_rig(lua_State *L, int index, const option *row, void *value)
{
    sn_character_def *def = value;
    def->limb_override_count = 0;
    if (lua_isnil(L, index))
        return;
    check_table(L, index, row->name);
    size_t count = 0;
    for (lua_pushnil(L); next_in_order(L, index); lua_pop(L, 1), count++)
        check_joint(L, -2, def->model, "a key of rig");
    sn_limb_override *overrides = push_buffer(L, count, sizeof *overrides);
    int top = lua_gettop(L);
    for (int joint = 0; joint < def->model->joint_count; joint++, lua_settop(L, top)) {
        const char *name = lua_pushstring(L, joint_name(def->model, joint));
        if (lua_rawget(L, index) != LUA_TNIL)
            overrides[def->limb_override_count++] = check_override(L, top + 1, joint, name);
    }
    def->limb_overrides = overrides;
}

static void push_rig(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_character_def *def = value;
    lua_newtable(L);
    for (int i = 0; i < def->limb_override_count; i++) {
        const sn_limb_override *override = &def->limb_overrides[i];
        if (override->fields == 0)
            lua_pushboolean(L, !override->removed);
        else
            lua_newtable(L);
        for (const option *field = LIMB_OPTIONS; field->name; field++) {
            if (!(override->fields >> (field - LIMB_OPTIONS) & 1))
                continue;
            field->type->push(L, field, (const char *) override + field->offset);
            lua_setfield(L, -2, field->name);
        }
        lua_setfield(L, -2, joint_name(def->model, override->joint));
    }
}

static void read_root_motion(lua_State *L, int index, const option *row, void *value)
{
    (void)row;
    sn_character_def *def = value;
    def->root_motion = check_root_motion(L, index, &def->root_parts);
}

static void push_root_motion_option(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_character_def *def = value;
    push_root_motion(L, def->root_motion, def->root_parts);
}

static const option_type OPTION_ROOT_MOTION = {read_root_motion, push_root_motion_option};
static const option_type OPTION_MODEL = {read_model, push_model_option};
static const option_type OPTION_MACHINE = {read_machine, push_machine_option, .takes_nil = true};
static const option_type OPTION_YAW = {read_yaw};
static const option_type OPTION_CONTROLLER = {read_controller, push_controller, .takes_nil = true};
static const option_type OPTION_CROUCH = {read_crouch, push_crouch, .takes_nil = true};
static const option_type OPTION_FEET = {read_feet, push_feet, .takes_nil = true};
static const option_type OPTION_RIG = {read_rig, push_rig, .takes_nil = true};

#define DEF(field) offsetof(character_options, def.field)

// The model comes first, because later rows name its joints.
const option CHARACTER_OPTIONS[] = {
    {"model", &OPTION_MODEL, 0, .required = true},
    {"machine", &OPTION_MACHINE, 0},
    {"position", &OPTION_VEC3, DEF(position)},
    {"yaw", &OPTION_YAW, DEF(rotation)},
    {"rotation", &OPTION_QUAT, DEF(rotation)},
    {"scale", &OPTION_FLOAT, DEF(scale)},
    {"mass", &OPTION_FLOAT, DEF(mass)},
    {"controller", &OPTION_CONTROLLER, DEF(controller), CONTROLLER_OPTIONS},
    {"crouch", &OPTION_CROUCH, DEF(crouch), &RANGE_POSITIVE},
    {"gravity_scale", &OPTION_FLOAT, DEF(gravity_scale)},
    {"root_motion", &OPTION_ROOT_MOTION, offsetof(character_options, def)},
    {"feet", &OPTION_FEET, offsetof(character_options, def), FEET_OPTIONS},
    {"balance", &OPTION_BALANCE, DEF(balance), BALANCE_OPTIONS},
    {"springs", &OPTION_BOOLEAN, DEF(springs)},
    {"hitboxes", &OPTION_BOOLEAN, DEF(hitboxes)},
    {"rig", &OPTION_RIG, offsetof(character_options, def)},
    {"category", &OPTION_CATEGORY, DEF(category)},
    {"ignores", &OPTION_IGNORES, DEF(ignores)},
    {"group", &OPTION_GROUP, DEF(group)},
    {"color", &OPTION_APPEARANCE_COLOR, offsetof(character_options, look)},
    {"material", &OPTION_MATERIALS, offsetof(character_options, look.materials)},
    {"visible", &OPTION_BOOLEAN, offsetof(character_options, look.visible)},
    OBJECT_LABEL_OPTIONS(character_options, labels),
    {0},
};
