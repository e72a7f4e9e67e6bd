// The "pose" event. One pose value serves every call, and is empty between them.
#include <sinew/animation/pose.h>

#include "character/character.h"
#include "character/open.h"
#include "support/check.h"
#include "support/events.h"
#include "support/game.h"
#include "support/vectors.h"

static const float MAX_OFFSET = 1e6f;
static const char POSE_KEY = 0;
static const object_kind POSE_KIND;

typedef struct pose_call {
    sn_character_id character;
    sn_pose *pose;
    bool has_model_space; // the model-space matrices are up to date
    struct pose_call **lent_to;
} pose_call;

static pose_call *check_pose(lua_State *L)
{
    pose_call *call = *(pose_call **)check_object(L, 1, &POSE_KIND, "self")->payload;
    if (!call)
        raise_error(L, "a pose can be used only inside its \"pose\" handler");
    return call;
}

static int check_pose_joint(lua_State *L, const pose_call *call)
{
    return check_joint(L, 2, sn_character_model(cast_of(L), call->character), "joint");
}

// If the call asks for model space, brings the model-space matrices up to date.
static bool is_in_model_space(lua_State *L, int index, pose_call *call)
{
    static const char *const spaces[] = {"local", "model", NULL};
    if (lua_isnoneornil(L, index) || check_choice(L, index, "space", spaces) == 0)
        return false;
    if (!call->has_model_space)
        sn_pose_update(call->pose);
    call->has_model_space = true;
    return true;
}

static int pose_get(lua_State *L)
{
    pose_call *call = check_pose(L);
    int joint = check_pose_joint(L, call);
    sn_trs place =
        is_in_model_space(L, 3, call) ? sn_pose_model(call->pose, joint) : sn_pose_local(call->pose, joint);
    push_vec3(L, place.position);
    push_quat(L, place.rotation);
    return 2;
}

static int pose_set(lua_State *L)
{
    pose_call *call = check_pose(L);
    int joint = check_pose_joint(L, call);
    bool in_model = is_in_model_space(L, 5, call);
    sn_trs place = in_model ? sn_pose_model(call->pose, joint) : sn_pose_local(call->pose, joint);
    place.position = opt_vec3(L, 3, "position", place.position);
    place.rotation = opt_quat(L, 4, "rotation", place.rotation);
    if (sn_vec3_largest(sn_vec3_abs(place.position)) > MAX_OFFSET)
        raise_error(L, "a joint's position must be within %g of its origin", MAX_OFFSET);
    if (in_model)
        sn_pose_place_joint(call->pose, joint, &place.position, place.rotation);
    else
        sn_pose_set_local(call->pose, joint, place);
    call->has_model_space = false;
    return 0;
}

static int pose_rotate(lua_State *L)
{
    pose_call *call = check_pose(L);
    int joint = check_pose_joint(L, call);
    sn_quat turn = check_quat(L, 3, "rotation");
    if (is_in_model_space(L, 4, call)) {
        sn_pose_rotate(call->pose, joint, turn);
        return 0;
    }
    sn_trs local = sn_pose_local(call->pose, joint);
    local.rotation = sn_quat_normalize(sn_quat_mul(local.rotation, turn));
    sn_pose_set_local(call->pose, joint, local);
    call->has_model_space = false;
    return 0;
}

static const object_kind POSE_KIND = {
    .name = "pose",
    .payload_size = sizeof(pose_call *),
    .methods = (const luaL_Reg[]){{"get", pose_get}, {"set", pose_set}, {"rotate", pose_rotate}, {0}},
};

static int call_handlers(lua_State *L)
{
    pose_call *call = lua_touserdata(L, 1);
    if (!push_character(L, call->character))
        return 0;
    lua_rawgetp(L, LUA_REGISTRYINDEX, &POSE_KEY);
    call->lent_to = (pose_call **)((object *)lua_touserdata(L, -1))->payload;
    *call->lent_to = call;
    object_emit(L, 2, CHARACTER_POSE, 1);
    return 0;
}

static void run_pose_hook(void *user, sn_character_id character, sn_pose *pose)
{
    pose_call call = {character, pose};
    call_in_step(user, call_handlers, &call);
    if (call.lent_to)
        *call.lent_to = NULL;
}

void open_character_pose(lua_State *L)
{
    object_kind_register(L, &POSE_KIND);
    object_push_new(L, &POSE_KIND);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &POSE_KEY);
    sn_cast_set_pose_hook(cast_of(L), run_pose_hook, game_of(L));
}
