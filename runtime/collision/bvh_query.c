#include "collision/bvh.h"

// A walk that fills its stack goes on in a nested call, so no tree is too deep.
enum { STACK_SIZE = 96 };

typedef struct box_query {
    const sn_bvh_node *nodes;
    sn_lanes low[3], high[3];
    bool (*visit)(void *user, uint32_t id);
    void *user;
} box_query;

static unsigned overlapping_lanes(const box_query *query, const sn_bvh_node *node)
{
    sn_lane_mask overlap = (node->bounds[0][0] <= query->high[0]) & (query->low[0] <= node->bounds[1][0]);
    overlap &= (node->bounds[0][1] <= query->high[1]) & (query->low[1] <= node->bounds[1][1]);
    overlap &= (node->bounds[0][2] <= query->high[2]) & (query->low[2] <= node->bounds[1][2]);
    return sn_lane_bits(overlap);
}

static bool query_from(const box_query *query, uint32_t root)
{
    uint32_t stack[STACK_SIZE], leaves[STACK_SIZE];
    unsigned size = 1, leaf_count = 0;
    stack[0] = root;
    while (size > 0) {
        const sn_bvh_node *node = &query->nodes[stack[--size]];
        unsigned hits = overlapping_lanes(query, node);
        unsigned is_leaf = sn_lane_bits(*(const sn_lane_mask *)node->children);
        // Which lanes overlap cannot be predicted, so each is written and only the counts depend on it.
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < 4; lane++) {
            stack[size] = leaves[leaf_count] = node->children[lane];
            size += ((hits & ~is_leaf) >> lane) & 1;
            leaf_count += ((hits & is_leaf) >> lane) & 1;
        }
        while (size > STACK_SIZE - 4) {
            if (!query_from(query, stack[--size]))
                return false;
        }
        if (size > 0 && leaf_count <= STACK_SIZE - 4)
            continue;
        for (unsigned i = 0; i < leaf_count; i++) {
            if (!query->visit(query->user, leaves[i] & ~SN_BVH_LEAF))
                return false;
        }
        leaf_count = 0;
    }
    return true;
}

bool sn_bvh_query(const sn_bvh_node *nodes, sn_aabb box, bool (*visit)(void *user, uint32_t id), void *user)
{
    box_query query = {.nodes = nodes, .visit = visit, .user = user};
    for (int axis = 0; axis < 3; axis++) {
        // Even an infinite box must miss the unused lanes.
        query.low[axis] = sn_lanes_splat(sn_maxf(sn_vec3_at(box.min, axis), -SN_FAR / 2));
        query.high[axis] = sn_lanes_splat(sn_minf(sn_vec3_at(box.max, axis), SN_FAR / 2));
    }
    return query_from(&query, 0);
}

typedef struct cast_query {
    const sn_bvh_node *nodes;
    int near_side[3];
    sn_lanes near_origin[3], far_origin[3], inverse[3];
    float (*visit)(void *user, uint32_t id, float length);
    void *user;
} cast_query;

typedef struct cast_entry {
    uint32_t child;
    float distance;
} cast_entry;

// Widens the slab test by more than its rounding error.
#define SLACK 1.000002f

static unsigned crossed_lanes(const cast_query *query, const sn_bvh_node *node, float length, sn_lanes *entry)
{
    sn_lanes enter = sn_lanes_splat(0), leave = sn_lanes_splat(length);
    for (int axis = 0; axis < 3; axis++) {
        int side = query->near_side[axis];
        enter =
            sn_lanes_max(enter, (node->bounds[side][axis] - query->near_origin[axis]) * query->inverse[axis]);
        leave = sn_lanes_min(leave,
                             (node->bounds[1 - side][axis] - query->far_origin[axis]) * query->inverse[axis]);
    }
    *entry = enter;
    return sn_lane_bits(enter <= leave * SLACK);
}

// Returns the nearest of the crossed children, and pushes the others so that the nearer come off first.
static uint32_t descend(const sn_bvh_node *node, uint64_t lanes, sn_lanes entry, cast_entry *stack, int *size)
{
    int lane = sn_pop_bit(&lanes), base = *size;
    cast_entry nearest = {node->children[lane], entry[lane]};
    while (lanes) {
        lane = sn_pop_bit(&lanes);
        cast_entry next = {node->children[lane], entry[lane]};
        bool nearer = next.distance < nearest.distance;
        cast_entry later = nearer ? nearest : next;
        nearest = nearer ? next : nearest;
        int at = (*size)++;
        for (; at > base && stack[at - 1].distance < later.distance; at--)
            stack[at] = stack[at - 1];
        stack[at] = later;
    }
    return nearest.child;
}

static float cast_from(const cast_query *query, uint32_t child, float length)
{
    cast_entry stack[STACK_SIZE];
    int size = 0;
    for (;;) {
        if (child & SN_BVH_LEAF) {
            length = query->visit(query->user, child & ~SN_BVH_LEAF, length);
        } else if (size > STACK_SIZE - 4) {
            length = cast_from(query, child, length);
        } else {
            sn_lanes entry;
            unsigned lanes = crossed_lanes(query, &query->nodes[child], length, &entry);
            if (lanes) {
                child = descend(&query->nodes[child], lanes, entry, stack, &size);
                continue;
            }
        }
        do {
            if (size == 0)
                return length;
        } while (stack[--size].distance > length * SLACK);
        child = stack[size].child;
    }
}

// The padding keeps a ray that runs along a box's face inside it.
static float signed_reach(float origin, float direction, float half_extent)
{
    return copysignf(half_extent + 1e-6f + 3e-7f * fabsf(origin), direction);
}

static float finite_inverse(float direction)
{
    return 1 / copysignf(sn_maxf(fabsf(direction), 1e-20f), direction);
}

float sn_bvh_cast(const sn_bvh_node *nodes, const sn_ray *ray, sn_vec3 half_extents,
                  float (*visit)(void *user, uint32_t id, float length), void *user)
{
    cast_query query;
    query.nodes = nodes;
    query.visit = visit;
    query.user = user;
    for (int axis = 0; axis < 3; axis++) {
        float origin = sn_vec3_at(ray->origin, axis), direction = sn_vec3_at(ray->direction, axis);
        float reach = signed_reach(origin, direction, sn_vec3_at(half_extents, axis));
        query.near_side[axis] = reach < 0;
        query.near_origin[axis] = sn_lanes_splat(origin + reach);
        query.far_origin[axis] = sn_lanes_splat(origin - reach);
        query.inverse[axis] = sn_lanes_splat(finite_inverse(direction));
    }
    return cast_from(&query, 0, sn_minf(ray->length, SN_FAR / 2));
}

bool sn_cast_meets_box(const sn_ray *ray, sn_vec3 half_extents, sn_aabb box)
{
    float enter = 0, leave = ray->length;
    for (int axis = 0; axis < 3; axis++) {
        float origin = sn_vec3_at(ray->origin, axis), direction = sn_vec3_at(ray->direction, axis);
        float reach = signed_reach(origin, direction, sn_vec3_at(half_extents, axis));
        float inverse = finite_inverse(direction);
        enter =
            sn_maxf(enter, (sn_vec3_at(reach < 0 ? box.max : box.min, axis) - (origin + reach)) * inverse);
        leave =
            sn_minf(leave, (sn_vec3_at(reach < 0 ? box.min : box.max, axis) - (origin - reach)) * inverse);
    }
    return enter <= leave * SLACK;
}
