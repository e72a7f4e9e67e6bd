// character:attach, and the value that it returns.
#include <sinew/character/attachment.h>

#include "character/character.h"
#include "character/open.h"
#include "model/model.h"
#include "physics/body.h"
#include "support/check.h"
#include "support/game.h"

enum { SLOT_OBJECT = OBJECT_FIRST_SLOT, SLOT_END };

static const option OFFSET_OPTIONS[] = {
    {"position", &OPTION_VEC3, offsetof(sn_transform, position)},
    {"rotation", &OPTION_QUAT, offsetof(sn_transform, rotation)},
    {0},
};

static sn_attachment_id attachment_at(lua_State *L, int index)
{
    return (sn_attachment_id){((const object *)lua_touserdata(L, index))->handle};
}

static void describe_offset(lua_State *L, int index, void *def)
{
    *(sn_transform *)def = sn_attachment_describe(cast_of(L), attachment_at(L, index)).offset;
}

static void update_offset(lua_State *L, int index, const void *def)
{
    const sn_transform *offset = def;
    sn_error error;
    check_success(L, sn_attachment_set_offset(cast_of(L), attachment_at(L, index), *offset, &error), &error);
}

static void destroy_attachment(lua_State *L, int index)
{
    lua_getiuservalue(L, index, SLOT_OBJECT);
    const object *held = to_object(L, -1, NULL);
    if (held && held->kind->attach && object_is_alive(L, held))
        held->kind->attach(L, lua_gettop(L), attachment_at(L, index).handle, false);
    sn_attachment_destroy(cast_of(L), attachment_at(L, index));
}

static bool attachment_exists(lua_State *L, const object *self)
{
    return sn_attachment_is_alive(cast_of(L), (sn_attachment_id){self->handle});
}

static int get_object(lua_State *L)
{
    lua_getiuservalue(L, 1, SLOT_OBJECT);
    return 1;
}

static int get_joint(lua_State *L)
{
    sn_attachment_def def = sn_attachment_describe(cast_of(L), attachment_at(L, 1));
    lua_pushstring(
        L, sn_skeleton_joint_name(sn_character_model(cast_of(L), def.character)->skeleton, def.joint));
    return 1;
}

const object_kind ATTACHMENT_KIND = {
    .name = "attachment",
    .slot_count = SLOT_END - OBJECT_FIRST_SLOT,
    .properties = (const property[]){{"object", get_object, .outlives = true}, {"joint", get_joint}, {0}},
    .options = OFFSET_OPTIONS,
    .describe = describe_offset,
    .update = update_offset,
    .destroy = destroy_attachment,
    .exists = attachment_exists,
};

static int character_attach(lua_State *L)
{
    sn_attachment_def def = sn_default_attachment_def();
    def.character = check_character_to_change(L);
    def.model = to_model(L, 2);
    const object *held = to_object(L, 2, NULL);
    def.is_bare = held && held->kind->attach;
    if (def.is_bare)
        check_object(L, 2, held->kind, "what is attached");
    else if (to_object(L, 2, &BODY_KIND))
        def.body = check_body(L, 2, "what is attached");
    else if (!def.model)
        raise_type_error(L, 2, "what is attached", "a body or a model, or a light or particles");
    def.joint = check_joint(L, 3, sn_character_model(cast_of(L), def.character), "the joint");
    opt_options(L, 4, "attach", OFFSET_OPTIONS, &def.offset);

    object_push_new(L, &ATTACHMENT_KIND);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, SLOT_OBJECT);
    sn_error error;
    sn_attachment_id attachment = sn_attachment_create(cast_of(L), &def, &error);
    check_success(L, !sn_handle_is_null(attachment.handle), &error);
    object_activate(L, -1, attachment.handle);
    if (def.is_bare)
        held->kind->attach(L, 2, attachment.handle, true);
    return 1;
}

void open_attachments(lua_State *L)
{
    object_kind_register(L, &ATTACHMENT_KIND);
    object_kind_extend(L, &CHARACTER_KIND, (const luaL_Reg[]){{"attach", character_attach}, {0}}, NULL);
}
