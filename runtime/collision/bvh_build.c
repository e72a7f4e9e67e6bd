#include "collision/bvh.h"

#include "core/assert.h"

enum {
    BINS = 12,
    FEW_ITEMS = 12,        // so few are sorted instead, and cut where the nodes come out full
    MAX_UNEVEN_DEPTH = 16, // below this, ranges are halved, which bounds the depth for any input
};

typedef struct builder {
    sn_bvh *bvh;
    uint32_t *leaf_links;
} builder;

typedef struct range {
    sn_bvh_item *items;
    int count;
} range;

typedef struct extent {
    sn_lanes low, high;
} extent;

static extent no_extent(void)
{
    return (extent){sn_lanes_splat(SN_FAR), sn_lanes_splat(-SN_FAR)};
}

static extent extend(extent box, sn_lanes low, sn_lanes high)
{
    return (extent){sn_lanes_min(box.low, low), sn_lanes_max(box.high, high)};
}

static float half_area(extent box)
{
    sn_lanes size = box.high - box.low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
}

// Twice the centre, which orders the same.
static float position_of(const sn_bvh_item *item, int axis)
{
    return item->low[axis] + item->high[axis];
}

static int split_few(range items, int axis)
{
    for (int i = 1; i < items.count; i++) {
        sn_bvh_item item = items.items[i];
        int at = i;
        for (; at > 0 && position_of(&items.items[at - 1], axis) > position_of(&item, axis); at--)
            items.items[at] = items.items[at - 1];
        items.items[at] = item;
    }
    return items.count > 4 ? 4 : 1;
}

typedef struct binning {
    int axis;
    float start, scale;
} binning;

static int bin_of(binning bins, const sn_bvh_item *item)
{
    return (int)sn_clampf((position_of(item, bins.axis) - bins.start) * bins.scale, 0, BINS - 1);
}

typedef struct cut {
    binning bins;
    int bin; // the first of the right-hand side
    float cost;
} cut;

static cut cheapest_cut(range items, binning bins)
{
    extent boxes[BINS];
    int counts[BINS] = {0};
    for (int bin = 0; bin < BINS; bin++)
        boxes[bin] = no_extent();
    for (int i = 0; i < items.count; i++) {
        int bin = bin_of(bins, &items.items[i]);
        boxes[bin] = extend(boxes[bin], items.items[i].low, items.items[i].high);
        counts[bin]++;
    }
    float right_areas[BINS];
    extent side = no_extent();
    for (int bin = BINS - 1; bin > 0; bin--) {
        side = extend(side, boxes[bin].low, boxes[bin].high);
        right_areas[bin] = half_area(side);
    }
    int best = BINS / 2, left = 0;
    float best_cost = SN_FAR;
    side = no_extent();
    for (int bin = 1; bin < BINS; bin++) {
        side = extend(side, boxes[bin - 1].low, boxes[bin - 1].high);
        left += counts[bin - 1];
        float cost = half_area(side) * (float)left + right_areas[bin] * (float)(items.count - left);
        best = cost < best_cost ? bin : best;
        best_cost = sn_minf(cost, best_cost);
    }
    return (cut){bins, best, best_cost};
}

static cut cheapest_cut_of_all(range items, extent centers)
{
    sn_lanes spread = centers.high - centers.low;
    cut best = {.cost = SN_FAR};
    for (int axis = 0; axis < 3; axis++) {
        if (!(spread[axis] > 1e-20f))
            continue;
        cut along = cheapest_cut(items, (binning){axis, centers.low[axis], BINS / spread[axis]});
        best = along.cost < best.cost ? along : best;
    }
    return best;
}

// Reorders the items, and returns how many go to the left: at least one, and not all.
static int split(const builder *build, range items, int depth)
{
    extent centers = no_extent();
    for (int i = 0; i < items.count; i++) {
        sn_lanes center = items.items[i].low + items.items[i].high;
        centers = extend(centers, center, center);
    }
    sn_lanes spread = centers.high - centers.low;
    int axis = sn_largest_axis((sn_vec3){spread[0], spread[1], spread[2]});
    if (items.count <= FEW_ITEMS)
        return split_few(items, axis);
    if (!(spread[axis] > 1e-20f) || depth > MAX_UNEVEN_DEPTH)
        return items.count / 2;

    cut best = build->bvh->is_lasting
                   ? cheapest_cut_of_all(items, centers)
                   : cheapest_cut(items, (binning){axis, centers.low[axis], BINS / spread[axis]});
    int left = 0;
    for (int i = 0; i < items.count; i++) {
        // Swapping every time costs less than a branch that cannot be predicted.
        sn_bvh_item item = items.items[i];
        items.items[i] = items.items[left];
        items.items[left] = item;
        left += bin_of(best.bins, &item) < best.bin;
    }
    return left > 0 && left < items.count ? left : items.count / 2;
}

// The range to split next: the largest that overflows a node, else a pair, which then needs no node.
static int range_to_split(const range *ranges, int count)
{
    int largest = 0, pair = -1;
    for (int i = 0; i < count; i++) {
        largest = ranges[i].count > ranges[largest].count ? i : largest;
        pair = ranges[i].count == 2 ? i : pair;
    }
    return ranges[largest].count > 4 || pair < 0 ? largest : pair;
}

static int split_in_four(const builder *build, range items, int depth, range ranges[4])
{
    if (items.count <= 4) {
        for (int i = 0; i < items.count; i++)
            ranges[i] = (range){items.items + i, 1};
        return items.count;
    }
    ranges[0] = items;
    for (int count = 1; count < 4; count++) {
        range *whole = &ranges[range_to_split(ranges, count)];
        int left = split(build, *whole, depth);
        SN_ASSERT(left > 0 && left < whole->count);
        ranges[count] = (range){whole->items + left, whole->count - left};
        whole->count = left;
    }
    return 4;
}

static extent build_node(const builder *build, uint32_t index, range items, int depth)
{
    range ranges[4];
    uint32_t count = (uint32_t)split_in_four(build, items, depth, ranges);
    sn_bvh_node *node = &build->bvh->nodes[index];
    extent whole = no_extent();
    for (uint32_t lane = 0; lane < count; lane++) {
        const sn_bvh_item *first = ranges[lane].items;
        extent box = {first->low, first->high};
        if (ranges[lane].count > 1) {
            node->children[lane] = sn_bvh_take_node(build->bvh, index * 4 + lane);
            box = build_node(build, node->children[lane], ranges[lane], depth + 1);
        } else {
            SN_ASSERT(!(first->id & SN_BVH_LEAF));
            node->children[lane] = first->id | SN_BVH_LEAF;
            if (build->leaf_links)
                build->leaf_links[first->id] = index * 4 + lane;
        }
        sn_bvh_set_lane_box(
            node, lane,
            (sn_aabb){{box.low[0], box.low[1], box.low[2]}, {box.high[0], box.high[1], box.high[2]}});
        whole = extend(whole, box.low, box.high);
    }
    return whole;
}

uint32_t sn_bvh_take_node(sn_bvh *bvh, uint32_t parent_link)
{
    uint32_t index = bvh->first_free;
    if (index == SN_BVH_NONE)
        index = (uint32_t)bvh->node_count++;
    else
        bvh->first_free = bvh->nodes[index].parent_link;
    extent none = no_extent();
    bvh->nodes[index] = (sn_bvh_node){
        .bounds = {{none.low, none.low, none.low}, {none.high, none.high, none.high}},
        .children = {SN_BVH_NONE, SN_BVH_NONE, SN_BVH_NONE, SN_BVH_NONE},
        .parent_link = parent_link,
    };
    return index;
}

void sn_bvh_build(sn_bvh *bvh, uint32_t node, sn_bvh_item *items, int count, uint32_t *leaf_links)
{
    SN_ASSERT(node < (uint32_t)bvh->node_count && bvh->nodes[node].children[0] == SN_BVH_NONE);
    builder build = {.bvh = bvh};
    build.leaf_links = leaf_links;
    build_node(&build, node, (range){items, count}, 0);
}
