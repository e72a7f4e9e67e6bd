#include "model/model_definition.h"

#include <limits.h>

#include <sinew/model/limits.h>

#include "core/hint.h"
#include "model/model_value.h"
#include "support/check.h"

typedef struct model_fields {
    const char *name;
    int joints, clips, meshes;
} model_fields;

typedef struct joint_fields {
    const char *name;
    int parent;
    sn_trs local;
} joint_fields;

static const option MODEL_FIELDS[] = {
    {"name", &OPTION_STRING, offsetof(model_fields, name)},
    {"joints", &OPTION_ANY_TABLE, offsetof(model_fields, joints)},
    {"clips", &OPTION_ANY_TABLE, offsetof(model_fields, clips)},
    {"meshes", &OPTION_ANY_TABLE, offsetof(model_fields, meshes)},
    {0},
};

static const option JOINT_FIELDS[] = {
    {"name", &OPTION_STRING, offsetof(joint_fields, name), .required = true},
    {"parent", &OPTION_ANY, offsetof(joint_fields, parent)},
    {"position", &OPTION_VEC3, offsetof(joint_fields, local.position)},
    {"rotation", &OPTION_QUAT, offsetof(joint_fields, local.rotation)},
    {"scale", &OPTION_VEC3, offsetof(joint_fields, local.scale)},
    {0},
};

// Pops a value into the list of those that must not be collected.
static void keep(const model_definition *self)
{
    lua_rawseti(self->L, self->kept, (lua_Integer)lua_rawlen(self->L, self->kept) + 1);
}

void *definition_new_array(const model_definition *self, size_t count, size_t item_size)
{
    void *array = push_buffer(self->L, count, item_size);
    keep(self);
    return array;
}

const char *definition_keep_name(const model_definition *self, const char *name)
{
    if (!name)
        return NULL;
    name = lua_pushstring(self->L, name);
    keep(self);
    return name;
}

const char *push_part_label(lua_State *L, const char *whole, const char *part)
{
    luaL_checkstack(L, LUA_MINSTACK, whole);
    return lua_pushfstring(L, "%s: %s", whole, part);
}

int definition_check_joint(const model_definition *self, int index, const char *what)
{
    lua_State *L = self->L;
    const char *name = check_string(L, index, what);
    lua_pushvalue(L, index);
    if (lua_rawget(L, self->joint_indices) == LUA_TNIL) {
        sn_hint hint = sn_hint_for(name);
        for (int i = 0; i < self->joint_count; i++)
            sn_hint_offer(&hint, self->nodes[i].name);
        raise_error(L, "%s: there is no joint \"%.100s\"%s", what, name, sn_hint_text(&hint));
    }
    int joint = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    return joint;
}

void check_one_for_each(lua_State *L, int list, const char *what, int count, const char *each)
{
    int length = check_list(L, list, what, INT_MAX);
    if (length != count)
        raise_error(L, "%s has %d values, and needs one for each of the %d %s", what, length, count, each);
}

// A parent may come after its child, so parents are looked up once every name is known.
static void read_joints(const model_definition *self, int list)
{
    lua_State *L = self->L;
    lua_newtable(L);
    int parents = lua_gettop(L);
    for (int i = 0; i < self->joint_count; i++, lua_settop(L, parents)) {
        joint_fields fields = {.local = SN_TRS_IDENTITY};
        const char *label = lua_pushfstring(L, "joints[%d]", i + 1);
        lua_rawgeti(L, list, i + 1);
        read_options(L, -1, label, JOINT_FIELDS, &fields);
        if (!fields.name[0])
            raise_error(L, "%s has an empty name", label);
        if (lua_getfield(L, self->joint_indices, fields.name) != LUA_TNIL)
            raise_error(L, "two joints are named \"%.100s\"", fields.name);
        lua_pushinteger(L, i);
        lua_setfield(L, self->joint_indices, fields.name);
        self->nodes[i] =
            (sn_source_node){definition_keep_name(self, fields.name), -1, fields.local, .is_joint = true};
        if (fields.parent) {
            lua_pushvalue(L, fields.parent);
            lua_rawseti(L, parents, i + 1);
        }
    }
    for (int i = 0; i < self->joint_count; i++, lua_settop(L, parents)) {
        const char *label = lua_pushfstring(L, "the parent of joint \"%s\"", self->nodes[i].name);
        if (lua_rawgeti(L, parents, i + 1) != LUA_TNIL)
            self->nodes[i].parent = definition_check_joint(self, -1, label);
    }
}

model_entry *check_model_definition(lua_State *L, int index)
{
    int top = lua_gettop(L);
    model_fields fields = {.name = "the model"};
    read_options(L, index, "sinew.model", MODEL_FIELDS, &fields);
    lua_newtable(L);
    lua_newtable(L);
    model_definition self = {L, .kept = lua_gettop(L) - 1, .joint_indices = lua_gettop(L)};
    sn_model_source source = sn_default_model_source();
    source.name = fields.name;
    self.joint_count = fields.joints ? check_list(L, fields.joints, "joints", SN_MAX_JOINTS) : 0;
    source.mesh_count = fields.meshes ? check_list(L, fields.meshes, "meshes", SN_MAX_MODEL_MESHES) : 0;
    source.node_count = self.joint_count + source.mesh_count;
    if (source.node_count == 0)
        raise_error(L, "sinew.model needs joints or meshes");
    source.nodes = self.nodes = definition_new_array(&self, source.node_count, sizeof *self.nodes);
    read_joints(&self, fields.joints);
    definition_read_meshes(&self, fields.meshes, &source);
    if (fields.clips)
        definition_read_clips(&self, fields.clips, &source);

    sn_error error;
    model_entry *entry = model_store_get_built(model_store_of(L), &source, &error);
    if (!entry)
        raise_error(L, "sinew.model: %s", error.message);
    lua_settop(L, top);
    return entry;
}
