#include "collision/broad/proxies.h"

static bool includes_layer(sn_proxy_kind kinds, int layer)
{
    return kinds & (layer == 0 ? SN_PROXY_STATIC : SN_PROXY_MOVING);
}

void sn_broad_phase_query(const sn_broad_phase *broad_phase, sn_proxy_kind kinds, sn_aabb box,
                          sn_proxy_visitor *visit, void *user)
{
    for (int i = 0; i < 2; i++) {
        const sn_proxy_layer *layer = &broad_phase->layers[i];
        if (!includes_layer(kinds, i))
            continue;
        if (!sn_bvh_query(layer->tree.bvh.nodes, box, visit, user))
            return;
        for (int k = 0; k < layer->waiting.count; k++) {
            uint32_t id = layer->waiting.items[k];
            if (sn_boxes_meet(&box, &broad_phase->boxes.items[id]) && !visit(user, id))
                return;
        }
    }
}

void sn_broad_phase_cast(const sn_broad_phase *broad_phase, sn_proxy_kind kinds, const sn_ray *ray,
                         sn_vec3 half_extents, sn_cast_visitor *visit, void *user)
{
    sn_bvh_path path;
    sn_bvh_aim(&path, ray, half_extents);
    float length = ray->length;
    for (int i = 0; i < 2; i++) {
        const sn_proxy_layer *layer = &broad_phase->layers[i];
        if (!includes_layer(kinds, i))
            continue;
        if (layer->tree.leaf_count > 0 && length >= 0)
            length = sn_bvh_follow(layer->tree.bvh.nodes, &path, length, visit, user);
        for (int k = 0; k < layer->waiting.count && length >= 0; k++) {
            uint32_t id = layer->waiting.items[k];
            if (sn_cast_meets_box(&(sn_ray){ray->origin, ray->direction, length}, half_extents,
                                  broad_phase->boxes.items[id]))
                length = visit(user, id, length);
        }
    }
}
