#include "collision/bvh.h"

// A walk that fills its stack or queue goes on in a nested call, so no tree is too large.
enum { STACK_SIZE = 96, QUEUE_SIZE = 64 };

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

// Breadth first, so that a node seldom has to wait for the one before it.
static bool query_from(const box_query *query, uint32_t root)
{
    uint32_t queue[QUEUE_SIZE], leaves[STACK_SIZE];
    unsigned head = 0, tail = 1, leaf_count = 0;
    queue[0] = root;
    while (head != tail) {
        const sn_bvh_node *node = &query->nodes[queue[head++ % QUEUE_SIZE]];
        unsigned hits = overlapping_lanes(query, node);
        unsigned is_leaf = sn_lane_bits(*(const sn_lane_mask *)node->children);
        // Which lanes overlap cannot be predicted, so each is written and only the counts depend on it.
#pragma GCC unroll 4
        for (unsigned lane = 0; lane < 4; lane++) {
            queue[tail % QUEUE_SIZE] = leaves[leaf_count] = node->children[lane];
            tail += ((hits & ~is_leaf) >> lane) & 1;
            leaf_count += ((hits & is_leaf) >> lane) & 1;
        }
        while (tail - head > QUEUE_SIZE - 4) {
            if (!query_from(query, queue[--tail % QUEUE_SIZE]))
                return false;
        }
        if (head != tail && leaf_count <= STACK_SIZE - 4)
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
    sn_lane_mask is_crossed = enter <= leave * SLACK;
    *entry = sn_lanes_select(is_crossed, enter, sn_lanes_splat(SN_FAR));
    return sn_lane_bits(is_crossed);
}

// A sorting network, which unlike an insertion sort has no branch to mispredict.
static inline sn_lanes sort_lanes(sn_lanes keys)
{
    sn_lanes others = {keys[1], keys[0], keys[3], keys[2]};
    sn_lanes low = sn_lanes_min(keys, others), high = sn_lanes_max(keys, others);
    keys = (sn_lanes){low[0], low[2], high[0], high[2]};
    others = (sn_lanes){keys[1], keys[0], keys[3], keys[2]};
    low = sn_lanes_min(keys, others);
    high = sn_lanes_max(keys, others);
    return (sn_lanes){low[0], sn_minf(high[0], low[2]), sn_maxf(high[0], low[2]), high[2]};
}

// Returns the nearest of the crossed children, and pushes the others so that the nearer come off first.
static inline uint32_t descend(const sn_bvh_node *node, unsigned lanes, sn_lanes entry, cast_entry *stack,
                               int *size)
{
    static const uint8_t bits_in[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
    // Each distance carries its lane in its last two bits. The 1 keeps it from being denormal.
    sn_lane_mask order =
        (sn_lane_mask)sort_lanes((sn_lanes)(((sn_lane_mask)(entry + 1) & ~3) | (sn_lane_mask){0, 1, 2, 3})) &
        3;
    int later = bits_in[lanes] - 1;
#pragma GCC unroll 3
    for (int rank = 3; rank > 0; rank--) {
        stack[*size] = (cast_entry){node->children[order[rank]], entry[order[rank]]};
        *size += rank <= later;
    }
    return node->children[order[0]];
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
