#include "collision/bvh.h"

#include <string.h>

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

// Writes the children in some lanes, and returns how many they are. It needs room for four.
static inline unsigned pick_children(const sn_bvh_node *node, unsigned lanes, uint32_t *picked)
{
    // The first three of the lanes, and how many there are.
    static const uint8_t picks[16][4] = {{0, 0, 0, 0}, {0, 0, 0, 1}, {1, 0, 0, 1}, {0, 1, 0, 2},
                                         {2, 0, 0, 1}, {0, 2, 0, 2}, {1, 2, 0, 2}, {0, 1, 2, 3},
                                         {3, 0, 0, 1}, {0, 3, 0, 2}, {1, 3, 0, 2}, {0, 1, 3, 3},
                                         {2, 3, 0, 2}, {0, 2, 3, 3}, {1, 2, 3, 3}, {0, 1, 2, 4}};
    const uint8_t *pick = picks[lanes];
    picked[0] = node->children[pick[0]];
    picked[1] = node->children[pick[1]];
    picked[2] = node->children[pick[2]];
    picked[3] = node->children[3];
    return pick[3];
}

// Breadth first, so that a node seldom has to wait for the one before it.
static bool query_from(const box_query *query, uint32_t root)
{
    uint32_t queue[QUEUE_SIZE], leaves[STACK_SIZE];
    unsigned head = 0, tail = 1, leaf_count = 0;
    queue[0] = root;
    while (head != tail) {
        const sn_bvh_node *node = &query->nodes[queue[head++]];
        unsigned hits = overlapping_lanes(query, node);
        unsigned is_leaf = sn_lane_bits(*(const sn_lane_mask *)node->children);
        // Which lanes overlap cannot be predicted, so four are written and only the counts depend on it.
        tail += pick_children(node, hits & ~is_leaf, &queue[tail]);
        leaf_count += pick_children(node, hits & is_leaf, &leaves[leaf_count]);
        if (tail > QUEUE_SIZE - 4) {
            while (tail - head > QUEUE_SIZE / 2) {
                if (!query_from(query, queue[--tail]))
                    return false;
            }
            memmove(queue, queue + head, (tail - head) * sizeof *queue);
            tail -= head;
            head = 0;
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

typedef struct cast_entry {
    uint32_t child;
    float distance;
} cast_entry;

// Widens the slab test by more than its rounding error.
#define SLACK 1.000002f

static inline sn_lanes time_at(const sn_bvh_node *node, const sn_bvh_slab_side *side)
{
    return (*(const sn_lanes *)((const char *)node + side->offset) - side->origin) * side->inverse;
}

// Returns the lanes whose boxes the path misses, and when it enters the others.
static inline sn_lane_mask cross_node(const sn_bvh_path *path, const sn_bvh_node *node, float length,
                                      sn_lanes *enter)
{
    *enter = sn_lanes_max(sn_lanes_max(time_at(node, &path->entries[0]), time_at(node, &path->entries[1])),
                          sn_lanes_max(time_at(node, &path->entries[2]), sn_lanes_splat(0)));
    sn_lanes leave =
        sn_lanes_min(sn_lanes_min(time_at(node, &path->exits[0]), time_at(node, &path->exits[1])),
                     sn_lanes_min(time_at(node, &path->exits[2]), sn_lanes_splat(length)));
    // `enter` is not negative, so the two compare as integers, which is quicker.
    return (sn_lane_mask)leave < (sn_lane_mask)*enter;
}

// Pushes the children that are crossed so that the nearer come off first, and returns how many. It has no
// branch to mispredict: every child is written to the place that its rank gives it, and those missed rank
// last.
static inline int push_crossed(const sn_bvh_node *node, sn_lane_mask is_missed, sn_lanes enter,
                               cast_entry *top)
{
    static const uint8_t zeros_in[16] = {4, 3, 3, 2, 3, 2, 2, 1, 3, 2, 2, 1, 2, 1, 1, 0};
    // Floats that are not negative sort as integers. The lane, in the last two bits, breaks ties.
    sn_lane_mask keys = (((sn_lane_mask)enter | is_missed) & ~3) | (sn_lane_mask){0, 1, 2, 3};
    sn_lane_mask ranks = -(keys < (sn_lane_mask){keys[1], keys[2], keys[3], keys[0]}) -
                         (keys < (sn_lane_mask){keys[2], keys[3], keys[0], keys[1]}) -
                         (keys < (sn_lane_mask){keys[3], keys[0], keys[1], keys[2]});
    sn_lanes entries[2];
    sn_lanes_interleave(*(const sn_lanes *)node->children, enter, entries);
#pragma GCC unroll 4
    for (size_t lane = 0; lane < 4; lane++)
        memcpy(&top[(uint32_t)ranks[lane]], (const char *)entries + lane * sizeof *top, sizeof *top);
    return zeros_in[sn_lane_bits(is_missed)];
}

// Goes down by the nearest children, as far as a leaf or until the stack is full. SN_BVH_NONE at a dead end.
static inline uint32_t descend(const sn_bvh_node *nodes, uint32_t child, const sn_bvh_path *path,
                               float length, cast_entry **top, const cast_entry *end)
{
    while (!(child & SN_BVH_LEAF)) {
        const sn_bvh_node *node = &nodes[child];
        sn_lanes enter;
        sn_lane_mask is_missed = cross_node(path, node, length, &enter);
        unsigned lanes = sn_lane_bits(is_missed) ^ 15;
        if (lanes == 0)
            return SN_BVH_NONE;
        if ((lanes & (lanes - 1)) == 0) {
            child = node->children[__builtin_ctz(lanes)];
        } else if (*top <= end - 4) {
            *top += push_crossed(node, is_missed, enter, *top) - 1;
            child = (*top)->child;
        } else {
            break;
        }
    }
    return child;
}

static float cast_from(const sn_bvh_node *nodes, uint32_t child, const sn_bvh_path *restrict path,
                       float length, float (*visit)(void *user, uint32_t id, float length), void *user)
{
    cast_entry stack[STACK_SIZE], *top = stack;
    for (;;) {
        // Adding zero clears the sign of a negative zero.
        child = descend(nodes, child, path, length * SLACK + 0.0f, &top, stack + STACK_SIZE);
        if (child != SN_BVH_NONE)
            length = child & SN_BVH_LEAF ? visit(user, child & ~SN_BVH_LEAF, length)
                                         : cast_from(nodes, child, path, length, visit, user);
        do {
            if (top == stack)
                return length;
        } while ((--top)->distance > length * SLACK);
        child = top->child;
    }
}

// The padding keeps a ray that runs along a box's face inside it.
static inline void find_slabs(const sn_ray *ray, sn_vec3 half_extents, sn_lanes *near_origin,
                              sn_lanes *far_origin, sn_lanes *inverse)
{
    sn_lanes origin = sn_lanes_from(ray->origin), direction = sn_lanes_from(ray->direction);
    sn_lanes reach =
        sn_lanes_copysign(sn_lanes_from(half_extents) + 1e-6f + 3e-7f * sn_lanes_abs(origin), direction);
    *near_origin = origin + reach;
    *far_origin = origin - reach;
    *inverse =
        1 / sn_lanes_copysign(sn_lanes_max(sn_lanes_abs(direction), sn_lanes_splat(1e-20f)), direction);
}

void sn_bvh_aim(sn_bvh_path *path, const sn_ray *ray, sn_vec3 half_extents)
{
    sn_lanes near_origin, far_origin, inverse;
    find_slabs(ray, half_extents, &near_origin, &far_origin, &inverse);
    const int row = sizeof(sn_lanes);
    sn_lane_mask is_backwards = (sn_lane_mask)inverse >> 31, lows = {0, row, 2 * row};
    sn_lane_mask near_offset = lows + (is_backwards & 3 * row), far_offset = lows + (~is_backwards & 3 * row);
    sn_lanes far_inverse = inverse * SLACK;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; axis++) {
        sn_bvh_slab_side *entry = &path->entries[axis], *exit = &path->exits[axis];
        entry->origin = sn_lanes_splat(near_origin[axis]);
        entry->inverse = sn_lanes_splat(inverse[axis]);
        entry->offset = (uint32_t)near_offset[axis];
        exit->origin = sn_lanes_splat(far_origin[axis]);
        exit->inverse = sn_lanes_splat(far_inverse[axis]);
        exit->offset = (uint32_t)far_offset[axis];
    }
}

float sn_bvh_follow(const sn_bvh_node *nodes, const sn_bvh_path *path, float length,
                    float (*visit)(void *user, uint32_t id, float length), void *user)
{
    return cast_from(nodes, 0, path, sn_minf(length, SN_FAR / 2), visit, user);
}

bool sn_cast_meets_box(const sn_ray *ray, sn_vec3 half_extents, sn_aabb box)
{
    sn_lanes near_origin, far_origin, inverse, low = sn_lanes_from(box.min), high = sn_lanes_from(box.max);
    find_slabs(ray, half_extents, &near_origin, &far_origin, &inverse);
    sn_lanes enter = (sn_lanes_select(inverse < 0, high, low) - near_origin) * inverse;
    sn_lanes leave = (sn_lanes_select(inverse < 0, low, high) - far_origin) * inverse;
    return sn_maxf(sn_maxf(enter[0], enter[1]), sn_maxf(enter[2], 0)) <=
           sn_minf(sn_minf(leave[0], leave[1]), sn_minf(leave[2], ray->length)) * SLACK;
}
