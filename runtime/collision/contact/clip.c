// From two facing outlines to at most four contact points. A corner of the outlines' overlap is where a side
// of the incident one enters or leaves the reference, or is a corner of the reference. All of those are
// worked out, four at a time, which is quicker than the unpredictable branches of clipping by one side after
// another.
#include "collision/contact/contact.h"

#include <string.h>

#define SAME_POINT 1e-4f // metres
#define TILTED 0.01f     // a slope
#define ROUNDING \
    1e-6f // of a coordinate: sides are moved out by this, so that none is lost between equal faces

// A lane that holds no point has the separation SN_FAR.
typedef struct candidates {
    int blocks;
    sn_point_lanes offsets[3 * SN_OUTLINE_BLOCKS];
    sn_lanes separations[3 * SN_OUTLINE_BLOCKS];
} candidates;

static inline sn_manifold_point candidate(const candidates *all, int index)
{
    return (sn_manifold_point){sn_points_at(all->offsets, index), all->separations[index >> 2][index & 3]};
}

// Zero in the lanes that hold no point.
static inline sn_lanes if_used(const candidates *all, int block, sn_lanes values)
{
    return (sn_lanes)((all->separations[block] < SN_FAR) & (sn_lane_mask)values);
}

// The first two points may be a side of the overlap and not a diagonal, as in a slanted parallelogram. Then
// the best fourth corner lies beyond one of the triangle's other sides, and without it a load would rock.
static void find_fourth_corner(const candidates *all, float to_beat, sn_manifold *manifold)
{
    sn_manifold_point *points = manifold->points;
    sn_vec3 apex = points[2].offset;
    sn_vec3 sides[] = {sn_vec3_sub(points[0].offset, apex), sn_vec3_sub(points[1].offset, apex)};
    float turn = copysignf(1, sn_vec3_dot(sn_vec3_cross(sides[0], sides[1]), manifold->normal));
    sn_vec3 outward[] = {sn_vec3_scale(sn_vec3_cross(sides[0], manifold->normal), turn),
                         sn_vec3_scale(sn_vec3_cross(manifold->normal, sides[1]), turn)};
    sn_lane_search farthest = sn_lane_search_begin();
    for (int block = 0; block < all->blocks; block++) {
        sn_point_lanes arms = sn_points_sub(all->offsets[block], sn_points_splat(apex));
        sn_lane_search_add(&farthest, if_used(all, block,
                                              sn_lanes_max(sn_points_along(arms, outward[0]),
                                                           sn_points_along(arms, outward[1]))));
    }
    float most;
    int best = sn_lane_search_end(&farthest, &most);
    if (most > to_beat) {
        points[3] = candidate(all, best);
        manifold->point_count = 4;
    }
}

// A slight lean picks the same corner every tick from among points that are equally deep, or as nearly so as
// an uneven load leaves them.
static inline sn_vec3 lean_across(sn_vec3 normal)
{
    return sn_vec3_reject(sn_v3(0.0055f, 0.0035f, 0.0025f), normal);
}

static inline void reduce_two(sn_manifold_point a, sn_manifold_point b, sn_manifold *manifold)
{
    sn_vec3 way = sn_vec3_sub(b.offset, a.offset);
    bool b_leads = sn_vec3_dot(way, lean_across(manifold->normal)) > b.separation - a.separation;
    manifold->points[b_leads] = a;
    manifold->points[!b_leads] = b;
    manifold->point_count =
        1 + (sn_vec3_length_squared(sn_vec3_cross(way, manifold->normal)) >= SAME_POINT * SAME_POINT);
}

static inline void reduce(const candidates *all, sn_manifold *manifold)
{
    sn_vec3 normal = manifold->normal, lean = lean_across(normal);
    sn_lane_search deepest = sn_lane_search_begin(), farthest = deepest, left = deepest, right = deepest;
    for (int block = 0; block < all->blocks; block++)
        sn_lane_search_add(&deepest, sn_points_along(all->offsets[block], lean) - all->separations[block]);
    float depth, length_squared, most_left, most_right;
    sn_manifold_point first = manifold->points[0] = candidate(all, sn_lane_search_end(&deepest, &depth));
    manifold->point_count = first.separation < SN_FAR;

    sn_point_lanes origin = sn_points_splat(first.offset);
    for (int block = 0; block < all->blocks; block++) {
        sn_point_lanes arm =
            sn_points_cross(sn_points_sub(all->offsets[block], origin), sn_points_splat(normal));
        sn_lane_search_add(&farthest, if_used(all, block, sn_points_dot(arm, arm)));
    }
    sn_manifold_point second = manifold->points[1] =
        candidate(all, sn_lane_search_end(&farthest, &length_squared));
    if (length_squared < SAME_POINT * SAME_POINT)
        return;

    sn_vec3 across = sn_vec3_cross(normal, sn_vec3_sub(second.offset, first.offset));
    float length = sqrtf(length_squared), rise = second.separation - first.separation;
    bool is_tilted = rise > TILTED * length;
    float least = sn_minf(0.002f * length_squared, 2 * SAME_POINT * length); // width times length
    for (int block = 0; block < all->blocks; block++) {
        sn_lanes side =
            if_used(all, block, sn_points_along(sn_points_sub(all->offsets[block], origin), across));
        // Between tilted faces, the points that matter are those that a turn about this line brings down
        // first.
        if (is_tilted) {
            sn_lanes heights = sn_lanes_max(all->separations[block] - first.separation,
                                            sn_lanes_splat(0.01f * TILTED * length));
            side = (sn_lanes)((side * side > least * least) & (sn_lane_mask)(side * rise / heights));
        }
        sn_lane_search_add(&left, side);
        sn_lane_search_add(&right, -side);
    }
    int on_left = sn_lane_search_end(&left, &most_left), on_right = sn_lane_search_end(&right, &most_right);
    float more = sn_maxf(most_left, most_right), less = sn_minf(most_left, most_right);
    manifold->points[2] = candidate(all, most_left > most_right ? on_left : on_right);
    manifold->points[3] = candidate(all, most_left > most_right ? on_right : on_left);
    manifold->point_count = 2 + (more > least) + (less > least);
    if (more > least && (less <= least || (!is_tilted && less < 0.5f * more)))
        find_fourth_corner(all, sn_maxf(less, least), manifold);
}

void sn_reduce_points(const sn_manifold_point *points, int count, sn_manifold *manifold)
{
    manifold->point_count = sn_mini(count, 1);
    if (count == 1)
        manifold->points[0] = points[0];
    if (count == 2)
        reduce_two(points[0], points[1], manifold);
    if (count <= 2)
        return;
    candidates all;
    for (all.blocks = 0; all.blocks * 4 < count; all.blocks++) {
        const sn_manifold_point *at[4];
        for (int k = 0; k < 4; k++)
            at[k] = &points[sn_mini(4 * all.blocks + k, count - 1)];
        all.offsets[all.blocks] =
            sn_points_of(&at[0]->offset, &at[1]->offset, &at[2]->offset, &at[3]->offset);
        all.separations[all.blocks] =
            (sn_lanes){at[0]->separation, at[1]->separation, at[2]->separation, at[3]->separation};
    }
    reduce(&all, manifold);
}

typedef struct clipping {
    const sn_outline *reference, *incident;
    float radius, margin;
    candidates found;
} clipping;

// `points` are on the incident outline, at these heights over the reference.
static inline void add_candidates(clipping *self, sn_point_lanes points, sn_lanes heights,
                                  sn_lane_mask is_inside)
{
    candidates *found = &self->found;
    sn_lanes separations = heights - self->radius;
    is_inside &= separations <= self->margin;
    found->offsets[found->blocks] = sn_points_add_scaled(points, sn_points_splat(self->reference->normal),
                                                         -self->radius - separations * 0.5f);
    found->separations[found->blocks] = sn_lanes_select(is_inside, separations, sn_lanes_splat(SN_FAR));
    found->blocks += sn_lane_bits(is_inside) != 0;
}

// Returns whether the incident outline lies wholly over the reference.
static inline bool clip_incident_sides(clipping *self)
{
    const sn_outline *reference = self->reference;
    sn_point_lanes outward[SN_OUTLINE_BLOCKS];
    sn_lanes slack[SN_OUTLINE_BLOCKS], zero = sn_lanes_splat(0), one = sn_lanes_splat(1);
    for (int block = 0; block * 4 < reference->count; block++) {
        outward[block] = sn_points_cross(reference->sides[block], sn_points_splat(reference->normal));
        sn_lanes length = sn_points_along(sn_points_abs(reference->sides[block]), SN_VEC3_ONE);
        slack[block] = ROUNDING * length *
                       (length + sn_points_along(sn_points_abs(reference->corners[block]), SN_VEC3_ONE));
    }
    unsigned cut = 0;
    for (int block = 0; block * 4 < self->incident->count; block++) {
        sn_point_lanes corners = self->incident->corners[block], sides = self->incident->sides[block];
        sn_lanes enter = zero, leave = one;
        // The spare sides cut nothing, and make the loop's length predictable.
        for (int i = 0; i < ((reference->count + 3) & ~3); i++) {
            sn_vec3 out = sn_points_at(outward, i);
            sn_point_lanes arms =
                sn_points_sub(corners, sn_points_splat(sn_points_at(reference->corners, i)));
            sn_lanes from = sn_points_along(arms, out) - slack[i >> 2][i & 3],
                     to = from + sn_points_along(sides, out);
            sn_lanes crossing = from / (from - to);
            enter = sn_lanes_max(
                enter, sn_lanes_select(from > zero, sn_lanes_select(to > zero, one + one, crossing), zero));
            leave = sn_lanes_min(leave, sn_lanes_select((to > zero) & (from <= zero), crossing, one));
        }
        sn_lanes heights = sn_points_along(
            sn_points_sub(corners, sn_points_splat(sn_points_at(reference->corners, 0))), reference->normal);
        sn_lanes rises = sn_points_along(sides, reference->normal);
        sn_lane_mask is_inside = enter <= leave;
        sn_lane_mask is_own = (sn_lane_mask){0, 1, 2, 3} + 4 * block < self->incident->count,
                     is_corner = is_inside & (enter == zero);
        add_candidates(self, sn_points_add_scaled(corners, sides, enter), heights + rises * enter,
                       is_inside & is_own);
        cut |= ~sn_lane_bits(is_corner) & 15;
        // A side that ends inside ends where the next one starts.
        sn_lane_mask is_repeat = {is_corner[1], is_corner[2], is_corner[3],
                                  self->incident->count <= 4 ? is_corner[0] : 0};
        if (sn_lane_bits(is_inside &= is_own & ~is_repeat))
            add_candidates(self, sn_points_add_scaled(corners, sides, leave), heights + rises * leave,
                           is_inside);
    }
    return !cut;
}

static inline void add_reference_corners(clipping *self, float facing)
{
    const sn_outline *incident = self->incident;
    sn_point_lanes normal = sn_points_splat(self->reference->normal), outward[SN_OUTLINE_BLOCKS];
    for (int block = 0; block * 4 < incident->count; block++)
        outward[block] = sn_points_cross(normal, incident->sides[block]);
    for (int block = 0; block * 4 < self->reference->count; block++) {
        sn_point_lanes corners = self->reference->corners[block];
        sn_lane_mask is_inside = {-1, -1, -1, -1};
        for (int i = 0; i < ((incident->count + 3) & ~3); i++)
            is_inside &=
                sn_points_along(sn_points_sub(corners, sn_points_splat(sn_points_at(incident->corners, i))),
                                sn_points_at(outward, i)) <= 0;
        if (!sn_lane_bits(is_inside))
            continue;
        sn_lanes heights =
            sn_points_along(sn_points_sub(corners, sn_points_splat(sn_points_at(incident->corners, 0))),
                            incident->normal) /
            facing;
        add_candidates(self, sn_points_add_scaled(corners, normal, heights), heights, is_inside);
    }
}

void sn_clip_outlines(const sn_outline *reference, const sn_outline *incident, float radius, float margin,
                      sn_manifold *manifold)
{
    clipping self;
    self.reference = reference;
    self.incident = incident;
    self.radius = radius;
    self.margin = margin;
    self.found.blocks = 0;
    bool is_whole = clip_incident_sides(&self);
    float facing = -sn_vec3_dot(incident->normal, reference->normal);
    if (!is_whole && facing > 1e-3f)
        add_reference_corners(&self, facing);
    manifold->normal = reference->normal;
    manifold->point_count = 0;
    // What tumbles mostly has only one or two.
    uint64_t used = 0;
    for (int block = 0; block < sn_mini(self.found.blocks, 3); block++)
        used |= sn_lane_bits(self.found.separations[block] < SN_FAR) << 4 * block;
    if (!used)
        return;
    sn_manifold_point first = candidate(&self.found, sn_pop_bit(&used));
    if (!used)
        manifold->points[manifold->point_count++] = first;
    else if ((used & (used - 1)) == 0)
        reduce_two(first, candidate(&self.found, sn_pop_bit(&used)), manifold);
    else
        reduce(&self.found, manifold);
}

void sn_widen_along_segments(sn_segment a, float radius_a, sn_segment b, float radius_b, float margin,
                             sn_manifold *manifold)
{
    float length_a = sn_vec3_length_squared(a.span), along = sn_vec3_dot(a.span, b.span);
    float lean = sn_vec3_dot(a.span, manifold->normal);
    if (along * along <= 0.995f * length_a * sn_vec3_length_squared(b.span) ||
        lean * lean > 0.006f * length_a)
        return;
    float ends[2] = {sn_segment_nearest(a, b.start), sn_segment_nearest(a, sn_segment_point(b, 1))};
    if (fabsf(ends[0] - ends[1]) < 0.05f)
        return;
    sn_vec3 normal = manifold->normal;
    sn_manifold_point points[3];
    int count = 0;
    float deepest = SN_FAR;
    for (int i = 0; i < 2; i++) {
        sn_vec3 on_a = sn_segment_point(a, ends[i]), on_b = sn_segment_point(b, sn_segment_nearest(b, on_a));
        float separation = sn_vec3_dot(sn_vec3_sub(on_b, on_a), normal) - radius_a - radius_b;
        if (separation <= margin)
            points[count++] =
                (sn_manifold_point){sn_vec3_add_scaled(on_a, normal, radius_a + separation / 2), separation};
        deepest = sn_minf(deepest, separation);
    }
    if (count == 2 && deepest < manifold->points[0].separation + 5 * SAME_POINT) {
        manifold->point_count = 2;
        memcpy(manifold->points, points, 2 * sizeof *points);
    }
}
