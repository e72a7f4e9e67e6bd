// A character's members for going limp, getting up and reaching its limbs.
#include <sinew/animation/clip_set.h>
#include <sinew/character/balance.h>
#include <sinew/character/ragdoll.h>

#include "character/character.h"
#include "character/open.h"
#include "character/ragdoll_options.h"
#include "model/model_value.h"
#include "physics/body.h"
#include "support/check.h"
#include "support/game.h"

static const option RAGDOLL_OPTIONS[] = {
    SHARED_RAGDOLL_OPTIONS,
    {"fade", &OPTION_FLOAT, offsetof(ragdoll_options, def.fade), &RANGE_NOT_NEGATIVE},
    {0},
};

// A game that sets `rig` has taken the fitting in hand.
void advise_on_ragdoll(lua_State *L, sn_character_id character)
{
    if (!sn_character_is_ragdoll(cast_of(L), character))
        return;
    sn_character_def def = sn_character_describe(cast_of(L), character);
    if (def.limb_override_count == 0)
        model_store_advise_on_fit(model_store_of(L), def.model);
}

static int character_ragdoll(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    ragdoll_options options = {.def = sn_default_ragdoll_def()};
    opt_options(L, 2, "ragdoll", RAGDOLL_OPTIONS, &options);
    read_ragdoll_parts(L, &options);
    sn_error error;
    check_success(L, sn_character_ragdoll(cast_of(L), character, &options.def, &error), &error);
    advise_on_ragdoll(L, character);
    return 0;
}

typedef struct recover_options {
    sn_recover_def def;
    const char *clip;
} recover_options;

static const option RECOVER_OPTIONS[] = {
    {"clip", &OPTION_STRING, offsetof(recover_options, clip)},
    {"fade", &OPTION_FLOAT, offsetof(recover_options, def.fade), &RANGE_NOT_NEGATIVE},
    {0},
};

static int character_recover(lua_State *L)
{
    sn_character_id character = check_character_to_change(L);
    recover_options options = {.def = sn_default_recover_def()};
    opt_options(L, 2, "recover", RECOVER_OPTIONS, &options);
    sn_error error;
    if (options.clip) {
        options.def.clip =
            sn_clip_set_find(sn_character_model(cast_of(L), character)->clip_set, options.clip, &error);
        check_success(L, options.def.clip != SN_NO_CLIP, &error);
    }
    sn_recover_result result = sn_character_recover(cast_of(L), character, &options.def, &error);
    check_success(L, result != SN_RECOVER_REFUSED, &error);
    lua_pushboolean(L, result == SN_RECOVER_DONE);
    return 1;
}

static void push_limb(lua_State *L, sn_body_id limb)
{
    if (sn_body_is_alive(world_of(L), limb))
        push_body(L, limb, sn_body_owner(world_of(L), limb));
    else
        lua_pushnil(L);
}

static int character_limb(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    int joint = check_joint(L, 2, sn_character_model(cast_of(L), character), "the joint");
    sn_character_keep_limbs(cast_of(L), character);
    push_limb(L, sn_character_limb(cast_of(L), character, joint));
    return 1;
}

static int character_limbs(lua_State *L)
{
    sn_character_id character = check_character(L, 1, "self");
    sn_character_keep_limbs(cast_of(L), character);
    int count = sn_character_limb_count(cast_of(L), character);
    lua_createtable(L, count, 0);
    for (int i = 0; i < count; i++) {
        push_limb(L, sn_character_limb_at(cast_of(L), character, i));
        lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
    }
    return 1;
}

static int get_is_ragdoll(lua_State *L)
{
    lua_pushboolean(L, sn_character_is_ragdoll(cast_of(L), character_at(L, 1)));
    return 1;
}

static int get_settled(lua_State *L)
{
    lua_pushboolean(L, sn_character_is_settled(cast_of(L), character_at(L, 1)));
    return 1;
}

static int get_face_up(lua_State *L)
{
    lua_pushboolean(L, sn_character_is_face_up(cast_of(L), character_at(L, 1)));
    return 1;
}

void open_ragdolls(lua_State *L)
{
    static const luaL_Reg methods[] = {{"ragdoll", character_ragdoll},
                                       {"recover", character_recover},
                                       {"limb", character_limb},
                                       {"limbs", character_limbs},
                                       {0}};
    static const property properties[] = {
        {"is_ragdoll", get_is_ragdoll}, {"settled", get_settled}, {"face_up", get_face_up}, {0}};
    object_kind_extend(L, &CHARACTER_KIND, methods, properties);
}
