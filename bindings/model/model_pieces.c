// The methods of a model that take its nodes by index, for levels, where names may repeat.
#include "model/model_value.h"

#include <sinew/model/limits.h>

#include "model/piece.h"
#include "support/check.h"
#include "support/vectors.h"

static int check_node_index(lua_State *L, int index, const sn_model *model)
{
    return check_int_in(L, index, "a node's index", 1, model->node_count) - 1;
}

int model_piece(lua_State *L)
{
    const model_value *self = check_model_value(L, 1, "self");
    int origin = check_node_index(L, 2, self->model);
    int count = check_list(L, 3, "the nodes", SN_MAX_MODEL_NODES);
    int *nodes = push_buffer(L, count, sizeof *nodes);
    for (int i = 0; i < count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, 3, i + 1);
        nodes[i] = check_node_index(L, -1, self->model);
    }
    sn_error error;
    push_model_entry(L, model_store_get_piece(model_store_of(L), self->model, origin, nodes, count, &error),
                     &error);
    return 1;
}

int model_place(lua_State *L)
{
    const sn_model *model = check_model(L, 1, "self");
    int node = check_node_index(L, 2, model), clip = check_clip(L, 3, model);
    float time = check_float(L, 4, "time");
    sn_affine matrix = sn_model_place_node(model, node, clip, time);
    sn_trs place = sn_affine_to_trs(&matrix);
    push_vec3(L, place.position);
    push_quat(L, place.rotation);
    return 2;
}

void add_node_clips(lua_State *L, const sn_model *model)
{
    int list = lua_gettop(L);
    for (int i = 0; i < model->node_count; i++, lua_pop(L, 1)) {
        lua_rawgeti(L, list, i + 1);
        lua_newtable(L);
        lua_setfield(L, -2, "clips");
    }
    uint8_t *channels = push_buffer(L, model->node_count, sizeof *channels);
    for (int clip = 0; clip < model->clip_count; clip++) {
        sn_model_find_keyed_nodes(model, clip, channels);
        for (int joint = 0; joint < model->joint_count; joint++, lua_settop(L, list + 1)) {
            int node = model->joint_nodes[joint];
            lua_rawgeti(L, list, node + 1);
            if (channels[node] & 1 << SN_TRACK_SCALE) {
                lua_pushboolean(L, true);
                lua_setfield(L, -2, "changes_scale");
            }
            int stretcher =
                channels[node] & 1 << SN_TRACK_ROTATION ? sn_model_find_stretcher(model, node, clip) : -1;
            if (stretcher >= 0) {
                lua_pushstring(L, model->nodes[stretcher].name);
                lua_setfield(L, -2, "stretched_by");
            }
            if (channels[node] & ~(1 << SN_TRACK_SCALE)) {
                lua_getfield(L, -1, "clips");
                lua_pushstring(L, model->clips[clip].name);
                lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
            }
            channels[node] = 0;
        }
    }
    lua_settop(L, list);
}
