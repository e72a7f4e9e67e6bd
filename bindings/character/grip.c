// character:grab, and the value that it returns.
#include <sinew/character/grip.h>

#include "character/character.h"
#include "character/open.h"
#include "physics/body.h"
#include "physics/joint.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/vectors.h"

enum { SLOT_TARGET = OBJECT_FIRST_SLOT, SLOT_END };
enum { GRIP_BREAK };

typedef struct grip_options {
    sn_grip_def def;
    object_labels labels;
} grip_options;

static void read_point(lua_State *L, int index, const option *row, void *value)
{
    sn_grip_def *def = value;
    def->point = check_vec3(L, index, row->name);
    def->has_point = true;
}

static void push_point(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_vec3(L, ((const sn_grip_def *)value)->point);
}

static const option_type OPTION_POINT = {read_point, push_point};

static const option GRIP_OPTIONS[] = {
    {"point", &OPTION_POINT, offsetof(grip_options, def)},
    {"break_force", &OPTION_BREAK_FORCE, offsetof(grip_options, def.break_force)},
    OBJECT_LABEL_OPTIONS(grip_options, labels),
    {0},
};

static sn_grip_id grip_at(lua_State *L, int index)
{
    return (sn_grip_id){((const object *)lua_touserdata(L, index))->handle};
}

static void describe_grip(lua_State *L, int index, void *def)
{
    ((grip_options *)def)->def = sn_grip_describe(cast_of(L), grip_at(L, index));
}

static void update_grip(lua_State *L, int index, const void *def)
{
    sn_error error;
    check_success(L, sn_grip_update(cast_of(L), grip_at(L, index), &((const grip_options *)def)->def, &error),
                  &error);
}

static void destroy_grip(lua_State *L, int index)
{
    sn_grip_destroy(cast_of(L), grip_at(L, index));
}

static bool grip_exists(lua_State *L, const object *self)
{
    return sn_grip_is_alive(cast_of(L), (sn_grip_id){self->handle});
}

static int get_target(lua_State *L)
{
    lua_getiuservalue(L, 1, SLOT_TARGET);
    return 1;
}

static int get_joint(lua_State *L)
{
    sn_grip_def def = sn_grip_describe(cast_of(L), grip_at(L, 1));
    lua_pushstring(
        L, sn_skeleton_joint_name(sn_character_model(cast_of(L), def.character)->skeleton, def.joint));
    return 1;
}

static int get_force(lua_State *L)
{
    return return_vec3(L, sn_grip_force(cast_of(L), grip_at(L, 1)));
}

static const object_kind GRIP_KIND = {
    .name = "grip",
    .slot_count = SLOT_END - OBJECT_FIRST_SLOT,
    .properties =
        (const property[]){
            {"target", get_target, .outlives = true}, {"joint", get_joint}, {"force", get_force}, {0}},
    .events = (const char *const[]){"break", NULL},
    .options = GRIP_OPTIONS,
    .describe = describe_grip,
    .update = update_grip,
    .destroy = destroy_grip,
    .exists = grip_exists,
};

// Returns whether it is an object, and not a point of the world.
static bool read_target(lua_State *L, int index, sn_grip_def *def)
{
    if (to_object(L, index, &BODY_KIND)) {
        def->body = check_body(L, index, "the target");
        return true;
    }
    if (to_object(L, index, &CHARACTER_KIND)) {
        def->other = check_character(L, index, "the target");
        return true;
    }
    if (to_object(L, index, NULL) || !(lua_istable(L, index) || lua_isuserdata(L, index)))
        raise_type_error(L, index, "the target", "a body, a character or a point");
    if (def->has_point)
        raise_error(L, "a grip on a point of the world takes no \"point\": the target is that point");
    def->point = check_vec3(L, index, "the target");
    def->has_point = true;
    return false;
}

static int character_grab(lua_State *L)
{
    grip_options options = {.def.character = check_character_to_change(L)};
    options.def.joint = check_joint(L, 2, sn_character_model(cast_of(L), options.def.character), "the joint");
    lua_settop(L, 4);
    opt_options(L, 4, "grab", GRIP_OPTIONS, &options);
    bool holds_object = read_target(L, 3, &options.def);

    object_push_new(L, &GRIP_KIND);
    object_set_labels(L, -1, options.labels);
    if (holds_object) {
        lua_pushvalue(L, 3);
        lua_setiuservalue(L, -2, SLOT_TARGET);
    }
    sn_error error;
    sn_grip_id grip = sn_grip_create(cast_of(L), &options.def, &error);
    check_success(L, !sn_handle_is_null(grip.handle), &error);
    object_activate(L, -1, grip.handle);
    return 1;
}

void deliver_grip_break(lua_State *L, sn_grip_id grip)
{
    if (!object_push_by_handle(L, &GRIP_KIND, grip.handle))
        return;
    object_emit(L, -1, GRIP_BREAK, 0);
    object_destroy(L, -1);
}

void open_grips(lua_State *L)
{
    object_kind_register(L, &GRIP_KIND);
    object_kind_extend(L, &CHARACTER_KIND, (const luaL_Reg[]){{"grab", character_grab}, {0}}, NULL);
}
