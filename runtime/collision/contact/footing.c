#include "collision/contact/footing.h"

#define GENTLE 0.99f        // the cosine between the face and a triangle
#define MOST_TURN 0.05f     // radians in the step, beyond which another face may come down
#define MOST_DEPTH 0.01f    // metres, beyond which another way out may be shorter
#define ROUNDING 2e-6f      // of a coordinate
#define EDGE_HANDICAP 1e-4f // metres: a corner that is this nearly the deepest point gives the normal

typedef struct search {
    const sn_nearby *nearby;
    sn_outline face;
    sn_vec3 up;    // against the face's normal
    sn_vec3 askew; // in its plane, and along none of a grid's edges
    float margin, slack;
    sn_footing *found;
    float least;          // the deepest point's separation, with its handicap
    sn_vec3 deepest_axis; // along which that point is pushed, at any length
} search;

// `on_face` is `separation` over the triangle in a lane.
static void add_point(search *self, int index, sn_vec3 on_face, float separation, sn_vec3 axis,
                      float handicap)
{
    sn_footing *found = self->found;
    const sn_triangle_lanes *block = &self->nearby->blocks[index / 4];
    sn_vec3 down = sn_vec3_negate(sn_points_at(&block->normal, index % 4));
    if (separation > self->margin + sn_maxf(sn_vec3_dot(self->nearby->pair->motion, down), 0) ||
        found->count++ >= SN_FOOTING_MAX_POINTS)
        return;
    found->points[found->count - 1] =
        (sn_footing_point){{sn_vec3_add_scaled(on_face, down, separation / 2), separation},
                           down,
                           self->nearby->triangles[index]};
    if (separation + handicap < self->least) {
        self->least = separation + handicap;
        self->deepest_axis = axis;
        found->deepest = found->count - 1;
    }
}

// A block of triangles as seen along the face's normal.
typedef struct view {
    const sn_triangle_lanes *block;
    int first;
    unsigned used;
    sn_point_lanes edges[3], outward[3];
} view;

static void add_corner(search *self, const view *seen, sn_vec3 corner)
{
    const sn_triangle_lanes *block = seen->block;
    sn_lane_mask is_over = {-1, -1, -1, -1};
    for (int k = 0; k < 3; k++)
        is_over &=
            sn_points_dot(seen->outward[k], sn_points_sub(sn_points_splat(corner), block->corners[k])) <=
            self->slack * sn_points_along(sn_points_abs(seen->edges[k]), SN_VEC3_ONE);
    for (uint64_t lanes = sn_lane_bits(is_over) & seen->used; lanes;) {
        int lane = sn_pop_bit(&lanes);
        sn_vec3 normal = sn_points_at(&block->normal, lane);
        add_point(self, seen->first + lane, corner,
                  sn_vec3_dot(sn_vec3_sub(corner, sn_points_at(&block->corners[0], lane)), normal), normal,
                  0);
    }
}

// Only where an edge enters: the triangle across it has it running the other way.
static void add_crossings(search *self, const view *seen, sn_segment side, const sn_lanes outside[3])
{
    const sn_triangle_lanes *block = seen->block;
    float inverse = 1 / sn_maxf(sn_vec3_length_squared(side.span), 1e-30f);
    for (int k = 0; k < 3; k++) {
        sn_lanes from = outside[k], to = outside[(k + 1) % 3];
        sn_lane_mask enters = (from > 0) & (to <= 0);
        sn_lanes share = from / sn_lanes_select(enters, from - to, sn_lanes_splat(1));
        sn_point_lanes crossing = sn_points_add_scaled(block->corners[k], seen->edges[k], share);
        sn_lanes along =
            sn_points_along(sn_points_sub(crossing, sn_points_splat(side.start)), side.span) * inverse;
        for (uint64_t lanes = sn_lane_bits(enters & (along > 0) & (along < 1)) & seen->used; lanes;) {
            int lane = sn_pop_bit(&lanes);
            sn_vec3 on_side = sn_segment_point(side, along[lane]);
            add_point(self, seen->first + lane, on_side,
                      sn_vec3_dot(sn_vec3_sub(on_side, sn_points_at(&crossing, lane)), self->up),
                      sn_vec3_cross(side.span, sn_points_at(&seen->edges[k], lane)), EDGE_HANDICAP);
        }
    }
}

// Of the triangles around a vertex, only the one that lies in a fixed direction from it gives it.
static void add_vertices(search *self, const view *seen, const sn_lane_mask is_under[3])
{
    sn_lane_mask leaves[3];
    for (int k = 0; k < 3; k++)
        leaves[k] = sn_points_along(seen->outward[k], self->askew) > 0;
    for (int k = 0; k < 3; k++) {
        for (uint64_t lanes = sn_lane_bits(is_under[k] & ~leaves[k] & ~leaves[(k + 2) % 3]) & seen->used;
             lanes;) {
            int lane = sn_pop_bit(&lanes);
            sn_vec3 vertex = sn_points_at(&seen->block->corners[k], lane);
            float gap = sn_vec3_dot(sn_vec3_sub(sn_points_at(self->face.corners, 0), vertex), self->up);
            add_point(self, seen->first + lane, sn_vec3_add_scaled(vertex, self->up, gap), gap, self->up,
                      EDGE_HANDICAP);
        }
    }
}

static void search_block(search *self, int index, unsigned used)
{
    const sn_triangle_lanes *block = &self->nearby->blocks[index];
    view seen;
    seen.block = block;
    seen.first = 4 * index;
    seen.used = used;
    sn_lane_mask is_under[3];
    for (int k = 0; k < 3; k++) {
        seen.edges[k] = sn_points_sub(block->corners[(k + 1) % 3], block->corners[k]);
        seen.outward[k] = sn_points_cross(seen.edges[k], sn_points_splat(self->up));
        is_under[k] = (sn_lane_mask){-1, -1, -1, -1};
    }
    for (int i = 0; i < self->face.count; i++) {
        sn_segment side = sn_outline_side(&self->face, i);
        sn_vec3 outward = sn_vec3_cross(side.span, self->face.normal);
        sn_lanes outside[3];
        for (int k = 0; k < 3; k++) {
            outside[k] = sn_points_along(block->corners[k], outward) - sn_vec3_dot(side.start, outward);
            is_under[k] &= outside[k] <= 0;
        }
        float slack = self->slack * sn_vec3_dot(sn_vec3_abs(outward), SN_VEC3_ONE);
        sn_lane_mask straddles = (sn_lanes_min(sn_lanes_min(outside[0], outside[1]), outside[2]) <= slack) &
                                 (sn_lanes_max(sn_lanes_max(outside[0], outside[1]), outside[2]) >= -slack);
        if (sn_lane_bits(straddles) & used) {
            add_corner(self, &seen, side.start);
            add_crossings(self, &seen, side, outside);
        }
    }
    add_vertices(self, &seen, is_under);
}

static bool turns_slowly(const sn_course *course)
{
    return !course || sn_vec3_length_squared(course->spins[0]) + sn_vec3_length_squared(course->spins[1]) <
                          MOST_TURN * MOST_TURN;
}

// Also requires that what the face will slide onto rises by less than the margin. Sets the slack.
static bool is_gentle_run(search *self, const sn_shape_pair *shapes)
{
    const sn_nearby *nearby = self->nearby;
    sn_point_lanes first = sn_points_splat(sn_points_at(&nearby->blocks[0].normal, 0));
    sn_lanes spread = sn_lanes_splat(0), size = spread;
    for (const sn_triangle_lanes *at = nearby->blocks; at < nearby->blocks + (nearby->count + 3) / 4; at++) {
        if (sn_lane_bits(sn_points_along(at->normal, self->up) < GENTLE))
            return false;
        sn_point_lanes bend = sn_points_sub(at->normal, first);
        spread = sn_lanes_max(spread, sn_points_dot(bend, bend));
        size = sn_lanes_max(size, sn_points_along(sn_points_abs(at->corners[0]), SN_VEC3_ONE));
    }
    self->slack = ROUNDING * sn_lanes_largest(size)[0];
    return sn_lanes_largest(spread)[0] * sn_vec3_length_squared(shapes->motion) <
               shapes->margin * shapes->margin &&
           !sn_surface_ends_at(nearby->pair->surface, nearby->triangles, nearby->count);
}

bool sn_find_footing(const sn_shape_pair *shapes, const sn_nearby *nearby, sn_footing *footing)
{
    const sn_convex *convex = nearby->pair->convex.a;
    if (convex->type <= SN_CONVEX_CAPSULE || !turns_slowly(shapes->course))
        return false;
    search self;
    sn_support_outline(convex, &SN_IDENTITY_PLACEMENT,
                       sn_vec3_negate(sn_points_at(&nearby->blocks[0].normal, 0)), &self.face);
    self.nearby = nearby;
    self.up = sn_vec3_negate(self.face.normal);
    if (self.face.count < 3 || !is_gentle_run(&self, shapes))
        return false;
    self.askew = sn_vec3_reject(sn_v3(0.83f, 0.29f, 0.47f), self.up);
    self.margin = shapes->margin;
    self.found = footing;
    self.least = SN_FAR;
    footing->count = 0;
    for (int block = 0; 4 * block < nearby->count; block++) {
        unsigned lanes = sn_lanes_in_reach(nearby, block, shapes->margin);
        if (lanes)
            search_block(&self, block, lanes);
    }
    if (footing->count > SN_FOOTING_MAX_POINTS || self.least < -MOST_DEPTH || self.least > SN_NEAR_MISS)
        return false;
    // The others are not where the two are nearest, so their own axes could trip a body that slides.
    sn_vec3 axis = sn_vec3_normalize(self.deepest_axis);
    float rise = sn_vec3_dot(axis, self.up);
    if (fabsf(rise) >= GENTLE)
        footing->points[footing->deepest].normal = sn_vec3_scale(axis, -copysignf(1, rise));
    return true;
}
