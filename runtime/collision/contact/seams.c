#include "collision/contact/seams.h"

#define PARALLEL 0.99999f   // cosine
#define SQUARELY 0.9999f    // cosine between a contact's normal and its face's
#define UPRIGHT 0.05f       // cosine between a side and a floor
#define SHARP_SLOPE (-0.5f) // sine of the angle by which a neighbouring triangle falls away

// A part pair by role.
typedef struct sides {
    const sn_convex *ground, *mover;
    const sn_placement *ground_at, *mover_at;
    float outward; // times a manifold's normal, points out of the ground
    uint32_t part; // of the ground
} sides;

static sides sides_of(const sn_shape_pair *shapes, const sn_part_pair *pair)
{
    static const sn_placement identity = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}};
    const sn_convex_pair *parts = &pair->convex;
    if (shapes->ground == SN_GROUND_A)
        return (sides){parts->a, parts->b, &identity, &parts->b_in_a, 1, pair->part_a};
    return (sides){parts->b, parts->a, &parts->b_in_a, &identity, -1, pair->part_b};
}

// The normal of the ground's flat face that looks this way, to within a cosine; zero if it has none.
static sn_vec3 face_towards(const sn_convex *ground, const sn_placement *placement, sn_vec3 direction,
                            float least)
{
    sn_vec3 local = sn_unplace_vector(placement, direction);
    sn_vec3 face = ground->type == SN_CONVEX_TRIANGLE ? sn_triangle_normal(ground->corners)
                                                      : sn_convex_face_normal(ground, local);
    bool is_flat = ground->type > SN_CONVEX_CAPSULE && (ground->type != SN_CONVEX_CYLINDER || face.y != 0);
    return is_flat && sn_vec3_dot(face, local) > least ? sn_place_vector(placement, face) : SN_VEC3_ZERO;
}

bool sn_find_floor(const sn_shape *ground, sn_transform pose, uint32_t part, sn_vec3 outward, float least,
                   sn_floor *floor)
{
    sn_vec3 corners[3];
    sn_convex triangle = {.type = SN_CONVEX_TRIANGLE, .corners = corners};
    const sn_convex *convex = &triangle;
    if (sn_shape_is_solid(ground)) {
        sn_shape_child child = sn_solid_part(ground, part);
        convex = &child.shape->convex;
        pose = sn_transform_mul(pose, child.transform);
    } else {
        sn_surface_corners(ground, part, corners);
    }
    sn_placement place = sn_placement_from(pose);
    sn_vec3 up = face_towards(convex, &place, outward, least),
            center = sn_place_point(&place, sn_convex_center(convex));
    if (sn_vec3_equal(up, SN_VEC3_ZERO))
        return false;
    float rise = sn_convex_reach(convex, &place, up) - sn_vec3_dot(center, up);
    *floor = (sn_floor){up,         sn_vec3_add_scaled(center, up, rise), 0, 0,
                        SN_NO_PART, sn_vec3_dot(up, outward) > SQUARELY};
    return true;
}

// How far the mover is above a floor's plane; less than any height if the ground stands out of the plane.
static float height_over(const sn_floor *floor, const sides *self, const sn_placement *frame, float step)
{
    sn_vec3 up = sn_unplace_vector(frame, floor->normal);
    float level = sn_vec3_dot(sn_unplace_point(frame, floor->middle), up);
    return sn_convex_reach(self->ground, self->ground_at, up) < level + step
               ? -sn_convex_reach(self->mover, self->mover_at, sn_vec3_negate(up)) - level
               : -SN_FAR;
}

static float height_over_then(const sn_floor *floor, const sn_shape_pair *shapes, const sides *then,
                              const sn_part_pair *met, float time)
{
    sn_floor moved = *floor;
    if (time > 0 && shapes->ground == SN_GROUND_B)
        moved.middle = sn_vec3_sub(floor->middle, sn_travel_by(shapes->motion, shapes->course->sag, time));
    return height_over(&moved, then, &met->frame, SN_FAR);
}

static void lay_on_face(const sides *self, sn_vec3 face, float margin, sn_manifold *manifold)
{
    sn_outline top, bottom;
    sn_support_outline(self->ground, self->ground_at, face, &top);
    sn_support_outline(self->mover, self->mover_at, sn_vec3_negate(face), &bottom);
    sn_vec3 beside = manifold->points[0].offset;
    float radius = self->mover->radius;
    sn_clip_outlines(&top, &bottom, radius, margin, manifold);
    if (manifold->point_count == 0) {
        // It is over the crack between the pieces, or not yet over this one.
        sn_vec3 point = sn_outline_nearest_side(&bottom, (sn_segment){beside, SN_VEC3_ZERO}).point;
        float gap = sn_vec3_dot(point, face) - radius - sn_convex_reach(self->ground, self->ground_at, face);
        sn_set_single_point(manifold, face, sn_vec3_add_scaled(point, face, -radius - gap), gap);
    }
    // By the time that it is over this piece, a falling mover's course is well under the floor. A point
    // midway would shorten the lever of what rolls, and make it skid.
    for (sn_manifold_point *at = manifold->points; at < manifold->points + manifold->point_count; at++)
        at->offset = sn_vec3_add_scaled(at->offset, face, sn_minf(at->separation, 0) / 2);
    manifold->normal = sn_vec3_scale(face, self->outward);
}

void sn_level_seam(const sn_shape_pair *shapes, const sn_part_pair *start, const sn_part_pair *met,
                   float time, sn_manifold *manifold)
{
    sides then = sides_of(shapes, met), now = sides_of(shapes, start);
    const sn_shape *mover = shapes->ground == SN_GROUND_A ? shapes->b : shapes->a;
    float step = sn_flush_step(mover);
    sn_vec3 outward = sn_vec3_scale(manifold->normal, then.outward),
            face = face_towards(then.ground, then.ground_at, outward, SN_FACING);
    sn_vec3 own = sn_place_vector(&met->frame, face);
    bool has_face = !sn_vec3_equal(face, SN_VEC3_ZERO);
    float level =
        has_face ? sn_convex_reach(now.ground, now.ground_at, sn_unplace_vector(&start->frame, own)) : 0;
    sn_vec3 flush = SN_VEC3_ZERO;
    float best_rank = INFINITY;
    for (const sn_floor *floor = shapes->floors; floor < shapes->floors + shapes->floor_count; floor++) {
        float height = floor->part == now.part ? -SN_FAR : height_over(floor, &now, &start->frame, step);
        // A face that the mover is buried under, as in a press, may have the real ground behind it.
        if (height < -floor->depth - step || floor->depth > mover->min_extent + step)
            continue;
        sn_vec3 up = sn_unplace_vector(&met->frame, floor->normal);
        float alignment = sn_vec3_dot(own, floor->normal);
        if ((floor->is_firm && alignment > PARALLEL) ||
            (floor->is_seen && sn_vec3_dot(outward, up) > SN_LEANING)) {
            sn_vec3 top = face_towards(then.ground, then.ground_at, up, PARALLEL);
            if (!sn_vec3_equal(top, SN_VEC3_ZERO)) {
                // The sides of two rows of tiles are flush too, but the top is met first.
                float rank = sn_minf(floor->time, 2) - 1e-3f * sn_vec3_dot(outward, up);
                flush = rank < best_rank ? top : flush;
                best_rank = sn_minf(rank, best_rank);
                continue;
            }
        }
        // Either the floor is met first, or the contact is a graze in its plane.
        bool is_held =
            floor->time <= time || height_over_then(floor, shapes, &then, met, time) > -floor->depth - step;
        // At a ridge each of two faces lies under the other's plane, and both are real.
        bool is_ridge =
            alignment > UPRIGHT && sn_vec3_dot(sn_vec3_sub(floor->middle, start->frame.origin), own) < level;
        if (floor->is_firm && is_held && !is_ridge) {
            manifold->point_count = 0;
            return;
        }
    }
    if (!sn_vec3_equal(flush, SN_VEC3_ZERO) && sn_vec3_distance_squared(flush, outward) > SN_SAME_DIRECTION)
        lay_on_face(&then, flush, shapes->margin + sn_vec3_length(met->motion), manifold);
}

bool sn_is_on_face(const sn_shape_pair *shapes, const sn_part_pair *pair, const sn_manifold *manifold)
{
    if (!shapes->ground)
        return manifold->point_count > 1;
    sides self = sides_of(shapes, pair);
    sn_vec3 outward = sn_vec3_scale(manifold->normal, self.outward);
    return sn_vec3_dot(face_towards(self.ground, self.ground_at, outward, PARALLEL), outward) > 0;
}

bool sn_may_abut(const sn_part_pair *pair)
{
    if (pair->surface->type == SN_SHAPE_HEIGHTFIELD)
        return false;
    sn_vec3 corners[3], wing;
    sn_surface_corners(pair->surface, pair->part_b, corners);
    sn_vec3 normal = sn_triangle_normal(corners);
    for (int edge = 0; edge < 3; edge++) {
        if (!sn_surface_wing(pair->surface, pair->part_b, edge, &wing))
            return true;
        sn_vec3 along = sn_vec3_normalize(sn_vec3_sub(corners[(edge + 1) % 3], corners[edge]));
        sn_vec3 away = sn_vec3_normalize(sn_vec3_reject(sn_vec3_sub(wing, corners[edge]), along));
        if (sn_vec3_dot(away, normal) < SHARP_SLOPE)
            return true;
    }
    return false;
}
