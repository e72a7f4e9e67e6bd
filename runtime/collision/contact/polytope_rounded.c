// A box or hull against a sphere or capsule. The nearest point is nearly always on the face that separates
// them best, or on the next one round. Each guess is checked, and GJK takes what is left.
#include "collision/contact/contact.h"

#define OUTERMOST 1e-5f // metres by which the polytope may reach past a nearest point
#define TOO_NEAR 1e-4f  // metres: nearer to the core, rounding would decide the normal

enum { FACES_TRIED = 3 };

typedef struct meeting {
    const sn_polytope *polytope;
    sn_segment core;
    float radius, margin;
    int face;
    sn_outline outline; // of that face
} meeting;

static void turn_to(meeting *self, int face)
{
    self->face = face;
    sn_face_outline(self->polytope, face, NULL, &self->outline);
}

static void clip_core(const meeting *self, sn_manifold *manifold)
{
    sn_outline core;
    sn_segment_outline(self->core, &core);
    sn_clip_outlines(&self->outline, &core, self->radius, self->margin, manifold);
}

// Gives a capsule a second point, if it lies along a face or along the edge that it touches.
static void widen(meeting *self, int side, sn_manifold *manifold)
{
    float rise = sn_vec3_dot(self->core.span, manifold->normal),
          room = self->margin - manifold->points[0].separation;
    sn_segment edge = sn_outline_side(&self->outline, side);
    int face = sn_polytope_facing(self->polytope, manifold->normal);
    if (sn_vec3_dot(self->polytope->planes[face].normal, manifold->normal) >= SN_FACING) {
        sn_manifold patch;
        if (face != self->face)
            turn_to(self, face);
        clip_core(self, &patch);
        sn_prefer_patch(manifold, &patch);
    }
    if (manifold->point_count == 1 && fabsf(rise) <= room)
        sn_widen_along_segments(edge, 0, self->core, self->radius, self->margin, manifold);
}

// False if the nearest point was not found.
static bool touch_edge(meeting *self, bool is_sphere, sn_manifold *manifold, float *gap)
{
    for (int tried = 0; tried < FACES_TRIED; tried++) {
        sn_nearest_side nearest = sn_outline_nearest_side(&self->outline, self->core);
        float distance = sn_vec3_length(nearest.away);
        if (distance < TOO_NEAR)
            return false;
        sn_vec3 normal = manifold->normal = sn_vec3_scale(nearest.away, 1 / distance);
        float overshoot = sn_polytope_reach(self->polytope, normal) - sn_vec3_dot(nearest.point, normal);
        *gap = distance - self->radius - sn_maxf(overshoot, 0);
        if (*gap > self->margin)
            return true;
        if (overshoot <= OUTERMOST) {
            sn_set_single_point(manifold, normal, nearest.point, distance - self->radius);
            if (!is_sphere)
                widen(self, nearest.side, manifold);
            return true;
        }
        int next = sn_polytope_facing(self->polytope, normal);
        if (next == self->face)
            return false;
        turn_to(self, next);
    }
    return false;
}

float sn_collide_polytope_rounded(const sn_convex_pair *pair, float margin, sn_manifold *manifold)
{
    sn_small_polytope storage;
    meeting self;
    self.polytope = sn_convex_polytope(pair->a, &storage);
    self.core = sn_convex_axis(pair->b, &pair->b_in_a);
    self.radius = pair->b->radius;
    self.margin = margin;
    sn_vec3 ends[2] = {self.core.start, sn_segment_point(self.core, 1)};
    float height;
    int face = sn_polytope_separating_face(self.polytope, ends, 2, &height);
    sn_vec3 normal = manifold->normal = self.polytope->planes[face].normal;
    float gap = height - self.radius;
    if (gap > margin)
        return gap;

    turn_to(&self, face);
    float rise = sn_vec3_dot(self.core.span, normal);
    bool is_sphere = pair->b->type == SN_CONVEX_SPHERE;
    if (height > 0 && sn_outline_covers(&self.outline, ends[rise < 0])) {
        if (is_sphere)
            sn_set_single_point(manifold, normal, sn_vec3_add_scaled(ends[0], normal, -height), gap);
        else
            clip_core(&self, manifold);
        if (manifold->point_count > 0)
            return gap;
    }
    return touch_edge(&self, is_sphere, manifold, &gap) ? gap : sn_collide_general(pair, margin, manifold);
}
