#include "collision/part_pairs.h"

#define ROUNDING 1e-4f // metres

typedef struct walk {
    const sn_part_search *search;
    sn_transform b_in_a, b_in_part;
    sn_part_pair pair;
    int batched, batches; // triangles that wait, and batches that the part has had
    uint32_t batch[SN_TRIANGLE_BATCH];
} walk;

static sn_aabb sweep_box(sn_aabb box, sn_vec3 motion, float margin)
{
    box.min = sn_vec3_add(box.min, sn_vec3_min(motion, SN_VEC3_ZERO));
    box.max = sn_vec3_add(box.max, sn_vec3_max(motion, SN_VEC3_ZERO));
    return sn_aabb_grow(box, margin);
}

static void hand_over_batch(walk *self, bool is_last)
{
    const sn_part_search *search = self->search;
    search->visit_triangles(search->user, &self->pair, self->batch, self->batched,
                            is_last && self->batches == 0);
    self->batched = 0;
    self->batches++;
}

static bool batch_triangle(void *user, uint32_t index)
{
    walk *self = user;
    if (self->batched == SN_TRIANGLE_BATCH)
        hand_over_batch(self, false);
    self->batch[self->batched++] = index;
    return true;
}

static float batch_triangle_on_path(void *user, uint32_t index, float length)
{
    batch_triangle(user, index);
    return length;
}

// The hierarchy has tested the parts along the axes of b. This tests them along those of the first part.
static bool is_beside(const sn_part_search *search, const sn_part_pair *pair, const sn_shape *second)
{
    sn_aabb reach = sweep_box(sn_solid_part(search->a, pair->part_a).shape->bounds, pair->motion,
                              search->margin + ROUNDING);
    sn_aabb box = sn_place_box(&pair->convex.b_in_a, second->bounds);
    return !sn_boxes_meet(&reach, &box);
}

static bool visit_part_of_b(void *user, uint32_t index)
{
    walk *self = user;
    const sn_part_search *search = self->search;
    sn_part_pair *pair = &self->pair;
    pair->part_b = index;
    if (!pair->surface) {
        sn_shape_child part = sn_solid_part(search->b, index);
        pair->convex.b = &part.shape->convex;
        pair->convex.b_in_a = sn_placement_from(sn_transform_mul(self->b_in_part, part.transform));
        return is_beside(search, pair, part.shape) || search->visit(search->user, pair);
    }
    sn_vec3 corners[3];
    sn_surface_corners(pair->surface, index, corners);
    for (int k = 0; k < 3; k++)
        corners[k] = sn_place_point(&pair->surface_place, corners[k]);
    sn_convex triangle = {.type = SN_CONVEX_TRIANGLE, .corners = corners};
    pair->convex.b = &triangle;
    bool go_on = search->visit(search->user, pair);
    pair->convex.b = NULL;
    return go_on;
}

static float cast_part_of_b(void *user, uint32_t index, float length)
{
    const float *travel = ((const walk *)user)->search->travel;
    if (!visit_part_of_b(user, index))
        return -1;
    return travel ? sn_minf(*travel, length) : length;
}

static bool visit_part_of_a(void *user, uint32_t index)
{
    walk *self = user;
    const sn_part_search *search = self->search;
    sn_part_pair *pair = &self->pair;
    sn_shape_child part = sn_solid_part(search->a, index);
    sn_transform frame = {SN_VEC3_ZERO, search->transform_a.rotation};
    self->b_in_part = self->b_in_a;
    if (search->a->nodes) {
        frame = sn_transform_mul(frame, part.transform);
        self->b_in_part = sn_transform_relative(part.transform, self->b_in_a);
    }
    pair->part_a = index;
    pair->convex.a = &part.shape->convex;
    pair->frame = sn_placement_from(frame);
    pair->motion = sn_unplace_vector(&pair->frame, search->motion);
    pair->surface_place = sn_placement_from(self->b_in_part);

    sn_placement part_in_b = sn_placement_inverse(&pair->surface_place);
    sn_aabb box = sn_convex_bounds(pair->convex.a, &part_in_b);
    sn_vec3 motion = sn_place_vector(&part_in_b, pair->motion);
    float distance = sn_vec3_length(motion);
    bool in_batches = pair->surface && search->visit_triangles, go_on;
    self->batched = self->batches = 0;
    if (distance <= 4 * part.shape->max_extent) {
        go_on = sn_shape_query_parts(search->b, sweep_box(box, motion, search->margin),
                                     in_batches ? batch_triangle : visit_part_of_b, self);
    } else {
        sn_ray path = {sn_aabb_center(box), sn_vec3_scale(motion, 1 / distance), distance};
        sn_vec3 half = sn_vec3_scale(sn_aabb_size(sn_aabb_grow(box, search->margin)), 0.5f);
        go_on = sn_shape_cast_parts(search->b, &path, half,
                                    in_batches ? batch_triangle_on_path : cast_part_of_b, self) >= 0;
    }
    if (self->batched > 0)
        hand_over_batch(self, true);
    return go_on;
}

bool sn_visit_part_pairs(const sn_part_search *search)
{
    walk self;
    self.search = search;
    self.b_in_a = sn_transform_relative(search->transform_a, search->transform_b);
    self.pair.surface = sn_shape_is_solid(search->b) ? NULL : search->b;
    self.pair.convex.b_in_a = SN_IDENTITY_PLACEMENT;
    if (!search->a->nodes)
        return visit_part_of_a(&self, 0);
    sn_vec3 motion_of_b = sn_quat_unrotate(search->transform_a.rotation, sn_vec3_negate(search->motion));
    sn_aabb reach = sweep_box(sn_shape_bounds(search->b, self.b_in_a), motion_of_b, search->margin);
    return sn_shape_query_parts(search->a, reach, visit_part_of_a, &self);
}
