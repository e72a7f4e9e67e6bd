// character:ik, and the goals that it returns.
#include <sinew/character/goal.h>

#include "character/character.h"
#include "character/open.h"
#include "physics/body.h"
#include "support/check.h"
#include "support/game.h"
#include "support/sorted_names.h"
#include "support/vectors.h"

static const object_kind GOAL_KIND;
static const char *const GOAL_TYPES[] = {"two_bone", "fabrik", "ccd", "look_at", NULL};
static const option_range HALF_TURN = {0, SN_PI};

// Joints are names here, until the whole def has been read.
typedef struct goal_options {
    sn_goal_def def;
    const sn_skeleton *skeleton;
    const char *root, *tip;
    object_labels labels;
} goal_options;

static int find_joint(lua_State *L, const sn_skeleton *skeleton, const char *name)
{
    sn_error error;
    int joint = sn_skeleton_find(skeleton, name, &error);
    check_success(L, joint != SN_NO_JOINT, &error);
    return joint;
}

// The rows of `target`, `rotation`, `pole` and `limits` take the whole options struct as their value.
static void read_pole(lua_State *L, int index, const option *row, void *value)
{
    sn_goal_def *def = &((goal_options *)value)->def;
    def->has_pole = !lua_isnil(L, index);
    def->pole = opt_vec3(L, index, row->name, SN_VEC3_ZERO);
}

static void push_pole(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_goal_def *def = &((const goal_options *)value)->def;
    if (def->has_pole)
        push_vec3(L, def->pole);
    else
        lua_pushnil(L);
}

static void read_rotation(lua_State *L, int index, const option *row, void *value)
{
    sn_goal_def *def = &((goal_options *)value)->def;
    def->has_rotation = !lua_isnil(L, index);
    def->rotation = opt_quat(L, index, row->name, SN_QUAT_IDENTITY);
}

static void push_rotation(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const sn_goal_def *def = &((const goal_options *)value)->def;
    if (def->has_rotation)
        push_quat(L, def->rotation);
    else
        lua_pushnil(L);
}

// { leader, [joint], [offset] }, where the last two may also be given by name.
static sn_goal_leader read_leader(lua_State *L, int table)
{
    typedef struct leader_options {
        int joint, offset;
    } leader_options;
    static const option rows[] = {{"joint", &OPTION_ANY, offsetof(leader_options, joint)},
                                  {"offset", &OPTION_ANY, offsetof(leader_options, offset)},
                                  {0}};
    const char *form = "a point, or { body or character, [joint], [offset] }";
    leader_options given = {0};
    read_options_beside_list(L, table, "target", rows, &given);
    if (lua_rawlen(L, table) > 3)
        raise_error(L, "target must be %s", form);
    for (int i = 2; i <= (int)lua_rawlen(L, table); i++) {
        int *part = lua_rawgeti(L, table, i) == LUA_TSTRING ? &given.joint : &given.offset;
        if (*part)
            raise_error(L, "target must be %s", form);
        *part = lua_isnil(L, -1) ? 0 : lua_gettop(L);
    }
    sn_goal_leader leader = {.joint = -1};
    if (given.offset)
        leader.offset = check_vec3(L, given.offset, "the target's offset");
    lua_rawgeti(L, table, 1);
    if (to_object(L, -1, &CHARACTER_KIND)) {
        leader.character = check_character(L, lua_gettop(L), "the character to follow");
        if (given.joint)
            leader.joint =
                check_joint(L, given.joint, sn_character_model(cast_of(L), leader.character), "joint");
        return leader;
    }
    leader.body = check_body(L, lua_gettop(L), "what a target follows, if it is not a character,");
    if (given.joint)
        raise_error(L, "a target that follows a body cannot name a joint");
    return leader;
}

static void read_target(lua_State *L, int index, const option *row, void *value)
{
    sn_goal_def *def = &((goal_options *)value)->def;
    def->leader = sn_default_goal_def().leader;
    if (lua_istable(L, index) && lua_rawgeti(L, index, 1) == LUA_TUSERDATA)
        def->leader = read_leader(L, index);
    else
        def->target = check_vec3(L, index, row->name);
}

static void push_target(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_vec3(L, ((const goal_options *)value)->def.target);
}

static sn_ik_limit read_limit(lua_State *L, int index, int joint)
{
    typedef struct limit_options {
        float swing;
        int axis, hinge;
    } limit_options;
    static const option rows[] = {
        {"swing", &OPTION_FLOAT, offsetof(limit_options, swing), &HALF_TURN},
        {"axis", &OPTION_ANY, offsetof(limit_options, axis)},
        {"hinge", &OPTION_ANY, offsetof(limit_options, hinge)},
        {0},
    };
    limit_options given = {.swing = -1};
    read_options(L, index, "a limit", rows, &given);
    if (given.swing >= 0 && !given.axis && !given.hinge)
        return (sn_ik_limit){joint, .swing = given.swing};
    if (given.swing >= 0 || !given.axis || !given.hinge)
        raise_error(L, "a limit must be { swing = angle } or { axis = v, hinge = { low, high } }");
    float range[2];
    check_floats(L, given.hinge, "hinge", "{ low, high }", range, 2);
    if (!(range[0] >= -SN_PI && range[0] <= range[1] && range[1] <= SN_PI))
        raise_error(L, "hinge must be { low, high }, with -pi <= low <= high <= pi");
    return (sn_ik_limit){joint, true, 0, check_direction(L, given.axis, "axis"), range[0], range[1]};
}

// The array stays on the stack, in the order of the joints.
static void read_limits(lua_State *L, int index, const option *row, void *value)
{
    goal_options *options = value;
    options->def.limit_count = 0;
    if (lua_isnil(L, index))
        return;
    check_table(L, index, row->name);
    sn_ik_limit *limits = push_buffer(L, SN_MAX_CHAIN_JOINTS, sizeof *limits);
    int count = 0, key = lua_gettop(L) + 1;
    for (lua_pushnil(L); next_in_order(L, index); lua_settop(L, key)) {
        if (count == SN_MAX_CHAIN_JOINTS)
            raise_error(L, "a goal has at most %d limits", SN_MAX_CHAIN_JOINTS);
        int joint = find_joint(L, options->skeleton, check_string(L, key, "a key of limits"));
        int place = count++;
        for (; place > 0 && limits[place - 1].joint > joint; place--)
            limits[place] = limits[place - 1];
        limits[place] = read_limit(L, key + 1, joint);
    }
    options->def.limits = limits;
    options->def.limit_count = count;
}

static void push_limit(lua_State *L, sn_ik_limit limit)
{
    lua_newtable(L);
    if (!limit.is_hinge) {
        push_float(L, limit.swing);
        lua_setfield(L, -2, "swing");
        return;
    }
    push_vec3(L, limit.axis);
    lua_setfield(L, -2, "axis");
    lua_createtable(L, 2, 0);
    push_float(L, limit.low);
    lua_rawseti(L, -2, 1);
    push_float(L, limit.high);
    lua_rawseti(L, -2, 2);
    lua_setfield(L, -2, "hinge");
}

static void push_limits(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const goal_options *options = value;
    lua_newtable(L);
    for (int i = 0; i < options->def.limit_count; i++) {
        push_limit(L, options->def.limits[i]);
        lua_setfield(L, -2, sn_skeleton_joint_name(options->skeleton, options->def.limits[i].joint));
    }
}

static const option_type OPTION_TARGET = {read_target, push_target};
static const option_type OPTION_ROTATION = {read_rotation, push_rotation, .takes_nil = true};
static const option_type OPTION_POLE = {read_pole, push_pole, .takes_nil = true};
static const option_type OPTION_LIMITS = {read_limits, push_limits, .takes_nil = true};

static const option GOAL_OPTIONS[] = {
    {"type", &OPTION_CHOICE, offsetof(goal_options, def.type), GOAL_TYPES},
    {"root", &OPTION_STRING, offsetof(goal_options, root)},
    {"tip", &OPTION_STRING, offsetof(goal_options, tip)},
    {"target", &OPTION_TARGET},
    {"rotation", &OPTION_ROTATION},
    {"pole", &OPTION_POLE},
    {"weight", &OPTION_FLOAT, offsetof(goal_options, def.weight), &RANGE_ZERO_TO_ONE},
    {"softness", &OPTION_FLOAT, offsetof(goal_options, def.softness), &RANGE_ZERO_TO_ONE},
    {"min_bend", &OPTION_FLOAT, offsetof(goal_options, def.min_bend), &HALF_TURN},
    {"max_bend", &OPTION_FLOAT, offsetof(goal_options, def.max_bend), &HALF_TURN},
    {"iterations", &OPTION_INT, offsetof(goal_options, def.iterations), &(const option_range){1, 256}},
    {"forward", &OPTION_VEC3, offsetof(goal_options, def.forward)},
    {"max_angle", &OPTION_FLOAT, offsetof(goal_options, def.max_angle), &HALF_TURN},
    {"limits", &OPTION_LIMITS},
    OBJECT_LABEL_OPTIONS(goal_options, labels),
    {0},
};

static const sn_skeleton *skeleton_of(lua_State *L, sn_character_id character)
{
    return sn_character_model(cast_of(L), character)->skeleton;
}

static sn_goal_id goal_at(lua_State *L, int index)
{
    return (sn_goal_id){((const object *)lua_touserdata(L, index))->handle};
}

static sn_goal_def resolve_joints(lua_State *L, const goal_options *options)
{
    sn_goal_def def = options->def;
    def.root = options->root ? find_joint(L, options->skeleton, options->root) : SN_NO_JOINT;
    def.tip = find_joint(L, options->skeleton, options->tip);
    return def;
}

static int character_ik(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    goal_options options = {sn_default_goal_def(), skeleton_of(L, character)};
    options.def.character = character;
    options.def.target.x = NAN;
    read_options(L, 2, "character:ik", GOAL_OPTIONS, &options);
    if (!options.tip && options.def.type == SN_GOAL_LOOK_AT)
        options.tip = options.root;
    if (!options.tip)
        raise_error(L, "character:ik needs the option \"tip\"");
    sn_goal_def def = resolve_joints(L, &options);
    if (isnan(def.target.x))
        def.target = sn_character_joint(cast_of(L), character, def.tip).position;
    object_push_new(L, &GOAL_KIND);
    object_set_labels(L, -1, options.labels);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, OBJECT_CHARACTER);
    sn_error error;
    sn_goal_id goal = sn_goal_create(cast_of(L), &def, &error);
    check_success(L, !sn_handle_is_null(goal.handle), &error);
    object_activate(L, -1, goal.handle);
    return 1;
}

static void describe_goal(lua_State *L, int index, void *def)
{
    goal_options *options = def;
    options->def = sn_goal_describe(cast_of(L), goal_at(L, index));
    options->skeleton = skeleton_of(L, options->def.character);
    if (options->def.root != SN_NO_JOINT)
        options->root = sn_skeleton_joint_name(options->skeleton, options->def.root);
    options->tip = sn_skeleton_joint_name(options->skeleton, options->def.tip);
}

static void update_goal(lua_State *L, int index, const void *options)
{
    sn_goal_def def = resolve_joints(L, options);
    sn_error error;
    check_success(L, sn_goal_update(cast_of(L), goal_at(L, index), &def, &error), &error);
}

static void destroy_goal(lua_State *L, int index)
{
    sn_goal_destroy(cast_of(L), goal_at(L, index));
}

static bool goal_exists(lua_State *L, const object *self)
{
    return sn_goal_is_alive(cast_of(L), (sn_goal_id){self->handle});
}

static int get_miss(lua_State *L)
{
    push_float(L, sn_goal_miss(cast_of(L), goal_at(L, 1)));
    return 1;
}

static const object_kind GOAL_KIND = {
    .name = "ik",
    .properties = (const property[]){{"miss", get_miss}, {0}},
    .options = GOAL_OPTIONS,
    .describe = describe_goal,
    .update = update_goal,
    .destroy = destroy_goal,
    .exists = goal_exists,
};

void open_goals(lua_State *L)
{
    object_kind_register(L, &GOAL_KIND);
    object_kind_extend(L, &CHARACTER_KIND, (const luaL_Reg[]){{"ik", character_ik}, {0}}, NULL);
}
