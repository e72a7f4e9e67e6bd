// Contacts with one triangle of a surface. Taken alone, a triangle pushes sideways at its edges, which makes
// things stumble over a flat floor. So a normal other than the face's counts only if the surface really ends
// or bends away there: no neighbouring triangle may reach farther along it.
#include "collision/contact/contact.h"

#define ALONG_FACE 0.99999f // cosine
#define FLAT_SLOPE 0.002f   // a neighbour that drops away by less continues the plane
#define WING_SLACK 0.002f
#define GENTLE_BEND 0.8f // cosine
#define SHALLOW 0.01f    // metres

typedef struct triangle {
    const sn_part_pair *pair;
    const sn_vec3 *corners;
    sn_vec3 normal;
    float gap;         // the widest that has been found,
    sn_vec3 towards;   // along this direction, from the other shape
    sn_vec3 lowest;    // of that shape's core, over the plane
    int lowest_vertex; // if it is a hull
} triangle;

static void note_gap(triangle *self, float gap, sn_vec3 towards)
{
    if (gap > self->gap) {
        self->gap = gap;
        self->towards = towards;
    }
}

typedef enum verdict { REAL, INNER_EDGE, NEIGHBOURS_OWN } verdict;

// Judges a unit normal that points from the triangle's border towards the other shape.
static verdict judge(const triangle *self, sn_vec3 normal)
{
    float reach[3], farthest = -SN_FAR, size = 0;
    for (int k = 0; k < 3; k++) {
        reach[k] = sn_vec3_dot(normal, self->corners[k]);
        farthest = sn_maxf(farthest, reach[k]);
    }
    for (int k = 0; k < 3; k++)
        size = sn_maxf(size, farthest - reach[k]);
    bool any_real = false, any_ridge = false;
    for (int edge = 0; edge < 3; edge++) {
        int end = (edge + 1) % 3, leader = reach[edge] > reach[end] ? edge : end;
        // Where a whole edge leads, the other two only meet it at their ends.
        bool opposite_leads = reach[(edge + 2) % 3] > farthest - 1e-3f * size;
        if (reach[leader] < farthest - 1e-3f * size || opposite_leads)
            continue;
        sn_vec3 wing;
        if (!sn_surface_wing(self->pair->surface, self->pair->part_b, edge, &wing)) {
            any_real = true;
            continue;
        }
        wing = sn_vec3_normalize(
            sn_vec3_sub(sn_place_point(&self->pair->surface_place, wing), self->corners[leader]));
        bool is_ridge = sn_vec3_dot(wing, self->normal) < -FLAT_SLOPE;
        any_ridge |= is_ridge;
        if (sn_vec3_dot(wing, normal) > WING_SLACK)
            return is_ridge ? NEIGHBOURS_OWN : INNER_EDGE;
    }
    return any_real || any_ridge ? REAL : INNER_EDGE;
}

bool sn_is_normal_of_surface(const sn_part_pair *pair, sn_vec3 normal)
{
    const sn_vec3 *corners = pair->convex.b->corners;
    return judge(&(triangle){pair, corners, sn_triangle_normal(corners)}, normal) == REAL;
}

// The stretch of a segment that lies over the triangle; empty if *low > *high.
static void clip_to_prism(const triangle *self, sn_segment core, float *low, float *high)
{
    *low = 0;
    *high = 1;
    for (int k = 0; k < 3; k++) {
        sn_vec3 outward =
            sn_vec3_cross(sn_vec3_sub(self->corners[(k + 1) % 3], self->corners[k]), self->normal);
        float start = sn_vec3_dot(sn_vec3_sub(core.start, self->corners[k]), outward);
        float end = start + sn_vec3_dot(core.span, outward);
        if (start > 0 && end > 0)
            *low = 2;
        else if (start > 0)
            *low = sn_maxf(*low, start / (start - end));
        else if (end > 0)
            *high = sn_minf(*high, start / (start - end));
    }
}

// Whether a sphere or capsule lies so far beyond one side that its motion leaves it out of the margin. Most
// triangles under its box are such, and this is much less work than finding the nearest point.
static bool passes_beside(const triangle *self, float margin)
{
    const sn_convex *convex = self->pair->convex.a;
    const sn_vec3 *at = self->corners;
    sn_point_lanes corners = sn_points_of(&at[0], &at[1], &at[2], &at[0]),
                   normal = sn_points_splat(self->normal);
    sn_point_lanes outward =
        sn_points_cross(sn_points_sub(sn_points_of(&at[1], &at[2], &at[0], &at[1]), corners), normal);
    // In units of each side's length.
    sn_lanes aside = -sn_points_dot(outward, corners) - convex->half.y * sn_lanes_max(outward.y, -outward.y) +
                     sn_lanes_min(sn_points_along(outward, self->pair->motion), sn_lanes_splat(0));
    float height = sn_maxf(
              self->gap + convex->radius + sn_minf(sn_vec3_dot(self->pair->motion, self->normal), 0), 0),
          reach = convex->radius + margin;
    return sn_lane_bits(
        (aside > 0) & (aside * aside > (reach * reach - height * height) * sn_points_dot(outward, outward)));
}

static void add_face_point(const triangle *self, sn_vec3 center, float margin, sn_manifold *manifold)
{
    float radius = self->pair->convex.a->radius;
    float separation = sn_vec3_dot(sn_vec3_sub(center, self->corners[0]), self->normal) - radius;
    if (separation > margin)
        return;
    manifold->normal = sn_vec3_negate(self->normal);
    manifold->points[manifold->point_count++] =
        (sn_manifold_point){sn_vec3_add_scaled(center, self->normal, -radius - separation / 2), separation};
}

// Returns false if the nearest point of the border is no contact of its own.
static bool touch_border(triangle *self, sn_segment core, float margin, sn_manifold *manifold)
{
    sn_outline border;
    sn_triangle_outline(self->corners, self->normal, &border);
    sn_nearest_side nearest = sn_outline_nearest_side(&border, core);
    float radius = self->pair->convex.a->radius, separation = sn_vec3_length(nearest.away) - radius;
    sn_vec3 away = sn_vec3_normalize_or(nearest.away, self->normal),
            on_core = sn_vec3_add(nearest.point, nearest.away);
    note_gap(self, separation, sn_vec3_negate(away));
    if (separation > margin || (sn_vec3_dot(away, self->normal) < ALONG_FACE && judge(self, away) != REAL))
        return false;
    sn_set_single_point(manifold, sn_vec3_negate(away), sn_vec3_add_scaled(on_core, away, -radius),
                        separation);
    sn_widen_along_segments(core, radius, sn_outline_side(&border, nearest.side), 0, margin, manifold);
    return true;
}

static void collide_rounded(triangle *self, float margin, sn_manifold *manifold)
{
    sn_segment core = sn_convex_axis(self->pair->convex.a, &SN_IDENTITY_PLACEMENT);
    float low, high, rise = sn_vec3_dot(core.span, self->normal);
    clip_to_prism(self, core, &low, &high);
    bool is_over = low <= high;
    float lowest = rise < 0 ? high : low;
    bool pierces = is_over && sn_vec3_dot(sn_vec3_sub(sn_segment_point(core, lowest), self->corners[0]),
                                          self->normal) < 0;
    bool is_level = rise * rise < 2e-5f * sn_vec3_length_squared(core.span);
    bool face_is_nearest = is_over && (pierces || is_level || lowest == (rise < 0 ? 1.0f : 0.0f));
    if ((!face_is_nearest && touch_border(self, core, margin, manifold)) || !is_over)
        return;
    if (face_is_nearest || low == 0)
        add_face_point(self, sn_segment_point(core, low), margin, manifold);
    if ((face_is_nearest || high == 1) && (high - low) * self->pair->convex.a->half.y > 1e-4f)
        add_face_point(self, sn_segment_point(core, high), margin, manifold);
}

static void clip_to_face(const triangle *self, float margin, sn_manifold *manifold)
{
    sn_outline face, incident;
    sn_triangle_outline(self->corners, self->normal, &face);
    const sn_convex *convex = self->pair->convex.a;
    sn_vec3 down = sn_vec3_negate(self->normal);
    if (convex->type == SN_CONVEX_HULL)
        sn_face_outline(convex->hull, sn_polytope_facing_at(convex->hull, self->lowest_vertex, down), NULL,
                        &incident);
    else
        sn_support_outline(convex, &SN_IDENTITY_PLACEMENT, down, &incident);
    sn_clip_outlines(&face, &incident, 0, margin, manifold);
    manifold->normal = down;
}

// Whether the shape's lowest point is over a neighbour, which it would meet first. Beyond a ridge that holds
// only if it is so by the neighbour's own plane too: otherwise the shape lies across the ridge.
static bool is_neighbours(const triangle *self)
{
    const sn_part_pair *pair = self->pair;
    sn_vec3 wing;
    bool is_beyond = false;
    for (int edge = 0; edge < 3; edge++) {
        sn_vec3 start = self->corners[edge], span = sn_vec3_sub(self->corners[(edge + 1) % 3], start);
        if (sn_vec3_dot(sn_vec3_sub(self->lowest, start), sn_vec3_cross(span, self->normal)) <= 0)
            continue;
        if (!sn_surface_wing(pair->surface, pair->part_b, edge, &wing))
            return false;
        wing = sn_vec3_sub(sn_place_point(&pair->surface_place, wing), start);
        sn_vec3 next = sn_vec3_normalize(sn_vec3_cross(wing, span));
        if (sn_vec3_dot(next, self->normal) < GENTLE_BEND)
            return false;
        is_beyond = true;
        if (sn_vec3_dot(wing, self->normal) < 0 &&
            sn_vec3_dot(sn_vec3_sub(sn_convex_support(pair->convex.a, sn_vec3_negate(next)), start),
                        sn_vec3_cross(span, next)) <= 0)
            return false;
    }
    return is_beyond;
}

// A cylinder's side meets the border as a capsule's would. Returns the gap, or -SN_FAR if a rim or cap is
// nearer.
static float touch_with_side(const triangle *self, float margin, sn_manifold *manifold)
{
    const sn_convex *cylinder = self->pair->convex.a;
    sn_segment core = sn_convex_axis(cylinder, &SN_IDENTITY_PLACEMENT);
    sn_outline border;
    sn_triangle_outline(self->corners, self->normal, &border);
    sn_nearest_side nearest = sn_outline_nearest_side(&border, core);
    float radius = cylinder->half.x, gap = sn_vec3_length(nearest.away) - radius;
    if (fabsf(nearest.point.y) >= cylinder->half.y || gap < sn_maxf(-0.5f * radius, self->gap))
        return -SN_FAR;
    // Or else an end of the axis is over the face, and nearer to it.
    sn_vec3 away = sn_vec3_normalize(nearest.away);
    for (int k = 0; k < 3; k++)
        if (sn_vec3_dot(sn_vec3_sub(self->corners[k], nearest.point), away) > 1e-5f)
            return -SN_FAR;
    manifold->normal = sn_vec3_negate(away);
    if (gap <= margin) {
        sn_set_single_point(manifold, manifold->normal, sn_vec3_add_scaled(nearest.point, away, gap), gap);
        sn_widen_along_segments(core, radius, sn_outline_side(&border, nearest.side), 0, margin, manifold);
    }
    return gap;
}

static void collide_flat_sided(triangle *self, float margin, sn_manifold *manifold)
{
    const sn_convex_pair *pair = &self->pair->convex;
    // When the shape's lowest point is over the triangle, nothing is nearer.
    sn_vec3 motion = self->pair->motion;
    clip_to_face(self, margin + sn_maxf(-sn_vec3_dot(motion, self->normal), 0), manifold);
    float separation = sn_manifold_separation(manifold);
    if (self->gap > -SHALLOW && separation < self->gap + 1e-4f)
        return;
    if (separation > 0 && is_neighbours(self)) {
        // Once the shape is down to the plane, it can get here only by way of a contact with the neighbour.
        self->gap = self->gap < SN_NEAR_MISS ? SN_FAR : self->gap;
        return;
    }
    margin += sn_vec3_length(motion);
    sn_manifold own;
    own.point_count = 0;
    float gap;
    if (pair->a->type == SN_CONVEX_CYLINDER) {
        gap = touch_with_side(self, margin, &own);
    } else {
        sn_small_polytope storage_a, storage_b;
        sn_polytope_pair polytopes = {sn_convex_polytope(pair->a, &storage_a),
                                      sn_triangle_polytope(&storage_b, self->corners, self->normal),
                                      &pair->b_in_a};
        gap = sn_collide_polytopes(&polytopes, margin, &own);
    }
    if (sn_misses_overlap(&own, gap))
        gap = sn_collide_general(pair, margin, &own);
    note_gap(self, gap, own.normal);
    // What is clipped from a shape that passes beside the triangle can lie far under it.
    if (gap > 0 && sn_manifold_separation(manifold) < 0)
        manifold->point_count = 0;
    if (own.point_count == 0 || -sn_vec3_dot(own.normal, self->normal) >= ALONG_FACE)
        return;
    verdict found = judge(self, sn_vec3_negate(own.normal));
    if (found == REAL)
        *manifold = own;
    else if (found == NEIGHBOURS_OWN && sn_manifold_separation(manifold) < gap - 0.005f)
        manifold->point_count = 0;
}

float sn_collide_triangle(const sn_part_pair *pair, float margin, sn_manifold *manifold)
{
    const sn_convex *convex = pair->convex.a;
    triangle self = {pair, pair->convex.b->corners, sn_triangle_normal(pair->convex.b->corners)};
    sn_face_plane plane = {self.normal, sn_vec3_dot(self.normal, self.corners[0])};
    manifold->point_count = 0;
    self.towards = sn_vec3_negate(self.normal);
    if (convex->type == SN_CONVEX_HULL) {
        self.lowest_vertex = sn_polytope_support(convex->hull, self.towards);
        self.lowest = convex->hull->vertices[self.lowest_vertex];
    } else {
        self.lowest = sn_convex_support(convex, self.towards);
    }
    float gap = sn_height_above(plane, self.lowest) - convex->radius;
    if (gap > margin + sn_maxf(-sn_vec3_dot(pair->motion, self.normal), 0) ||
        (gap < 0 && sn_height_above(plane, sn_convex_center(convex)) < 0))
        return SN_FAR;
    self.gap = gap;
    if (convex->type <= SN_CONVEX_CAPSULE && passes_beside(&self, margin))
        return SN_FAR;
    if (convex->type <= SN_CONVEX_CAPSULE)
        collide_rounded(&self, margin + sn_vec3_length(pair->motion), manifold);
    else
        collide_flat_sided(&self, margin, manifold);
    if (manifold->point_count > 0)
        return sn_manifold_separation(manifold);
    manifold->normal = self.towards;
    return self.gap;
}
