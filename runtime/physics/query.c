// Each query asks the broad phase for candidates and the shapes for the answer.
#include <sinew/physics/query.h>

#include "collision/raycast.h"
#include "collision/shapecast.h"
#include "physics/world.h"

typedef struct query {
    const sn_world *world;
    const sn_query_filter *filter;
    sn_ray ray;
    uint32_t count, capacity;
    void *results;
} query;

typedef struct shape_query {
    query base;
    const sn_shape *shape;
    sn_transform transform;
} shape_query;

typedef struct bounds_query {
    query base;
    bool (*visit)(void *user, sn_body_id body);
    void *user;
} bounds_query;

sn_query_filter sn_default_query_filter(void)
{
    return (sn_query_filter){.categories = UINT64_MAX};
}

void sn_world_prepare_queries(sn_world *world)
{
    sn_broad_phase_commit(world->broad_phase);
}

static bool passes_filter(const sn_world *world, const sn_query_filter *filter, uint32_t index)
{
    const sn_body *body = &world->bodies.items[index];
    if ((body->sensor && !filter->sensors) || !(body->category & filter->categories))
        return false;
    sn_body_id id = sn_id_of(world, index);
    for (uint32_t i = 0; i < filter->except_count; i++)
        if (sn_handle_equal(filter->except[i].handle, id.handle))
            return false;
    if (sn_find_body(world, filter->as_body) && !sn_may_meet(world, filter->as_body.handle.index, index))
        return false;
    return !filter->accept || filter->accept(filter->user, id, body->tag);
}

// NULL if the filter leaves it out.
static inline const sn_body *candidate(const query *self, uint32_t index)
{
    const sn_body *body = &self->world->bodies.items[index];
    return (self->filter ? passes_filter(self->world, self->filter, index) : !body->sensor) ? body : NULL;
}

static bool comes_before(const sn_query_hit *a, const sn_query_hit *b)
{
    return a->distance < b->distance ||
           (a->distance == b->distance && a->body.handle.index < b->body.handle.index);
}

static inline float keep_nearest(query *self, sn_query_hit found)
{
    sn_query_hit *nearest = self->results;
    if (self->count++ == 0 || comes_before(&found, nearest))
        *nearest = found;
    return nearest->distance;
}

static inline __attribute__((always_inline)) bool ray_hits(const query *self, uint32_t index, float length,
                                                           sn_query_hit *hit)
{
    const sn_body *body = &self->world->bodies.items[index];
    if (sn_ray_passes_by(&self->ray, body->shape, body->position) || !candidate(self, index))
        return false;
    sn_ray ray = {self->ray.origin, self->ray.direction, length};
    sn_transform pose = sn_pose_of(body);
    sn_vec3 normal;
    uint32_t part = 0;
    if (!sn_shape_stop_ray(body->shape, &pose, &ray, &normal, &part))
        return false;
    *hit = (sn_query_hit){sn_id_of(self->world, index),
                          body->tag,
                          sn_vec3_add_scaled(ray.origin, ray.direction, ray.length),
                          normal,
                          ray.length,
                          part};
    return true;
}

static float cast_ray(void *user, uint32_t index, float length)
{
    sn_query_hit hit;
    return ray_hits(user, index, length, &hit) ? keep_nearest(user, hit) : length;
}

static inline bool is_sound_ray(sn_ray ray)
{
    return sn_vec3_largest(sn_vec3_abs(ray.origin)) < 1e9f && sn_vec3_is_finite(ray.origin) &&
           fabsf(sn_vec3_length_squared(ray.direction) - 1) < 0.01f && ray.length >= 0;
}

static bool is_sound_place(const sn_shape *shape, sn_transform transform)
{
    return shape && sn_vec3_is_finite(transform.position) &&
           sn_vec3_largest(sn_vec3_abs(transform.position)) < 1e9f &&
           fabsf(sn_quat_dot(transform.rotation, transform.rotation) - 1) < 0.01f;
}

bool sn_world_raycast(const sn_world *world, sn_vec3 origin, sn_vec3 direction, float distance,
                      const sn_query_filter *filter, sn_query_hit *hit)
{
    query self = {world, filter, .ray = {origin, direction, sn_minf(distance, 1e10f)}, .results = hit};
    if (is_sound_ray(self.ray) && distance >= 0)
        sn_broad_phase_cast(world->broad_phase, SN_PROXY_ANY, &self.ray, SN_VEC3_ZERO, cast_ray, &self);
    return self.count > 0;
}

// The broad phase goes roughly from near to far, so a hit seldom has far to move.
static float list_ray_hit(void *user, uint32_t index, float length)
{
    query *self = user;
    sn_query_hit *hits = self->results, hit;
    if (!ray_hits(self, index, length, &hit))
        return length;
    uint32_t at = self->count < self->capacity ? self->count : self->capacity;
    for (; at > 0 && comes_before(&hit, &hits[at - 1]); at--)
        if (at < self->capacity)
            hits[at] = hits[at - 1];
    if (at < self->capacity)
        hits[at] = hit;
    self->count++;
    return length;
}

uint32_t sn_world_raycast_all(const sn_world *world, sn_vec3 origin, sn_vec3 direction, float distance,
                              const sn_query_filter *filter, sn_query_hit *hits, uint32_t capacity)
{
    query self = {world, filter, .ray = {origin, direction, sn_minf(distance, 1e10f)}, .capacity = capacity,
                  .results = hits};
    if (is_sound_ray(self.ray) && distance >= 0)
        sn_broad_phase_cast(world->broad_phase, SN_PROXY_ANY, &self.ray, SN_VEC3_ZERO, list_ray_hit, &self);
    return self.count;
}

static float cast_shape(void *user, uint32_t index, float length)
{
    shape_query *self = user;
    const sn_body *body = candidate(&self->base, index);
    sn_penetration inside;
    sn_shape_hit found;
    if (!body)
        return length;
    bool starts_inside = false;
    bool is_hit = sn_shape_sweep(self->shape, self->transform, self->base.ray.direction, length, body->shape,
                                 sn_pose_of(body), &found, &starts_inside);
    if (starts_inside &&
        sn_shape_penetration(self->shape, self->transform, body->shape, sn_pose_of(body), &inside) &&
        inside.depth > 1e-4f)
        found = (sn_shape_hit){0, inside.points[0], inside.normal, inside.normal,
                               sn_shape_part_near(body->shape, sn_pose_of(body), inside.points[0],
                                                  inside.depth + SN_CONTACT_MARGIN)};
    else if (!is_hit)
        return length;
    return keep_nearest(&self->base, (sn_query_hit){sn_id_of(self->base.world, index), body->tag, found.point,
                                                    found.normal, found.distance, found.part});
}

bool sn_world_shapecast(const sn_world *world, const sn_shape *shape, sn_transform start, sn_vec3 direction,
                        float distance, const sn_query_filter *filter, sn_query_hit *hit)
{
    if (!is_sound_place(shape, start) || !is_sound_ray((sn_ray){start.position, direction, distance}))
        return false;
    sn_aabb box = sn_aabb_grow(sn_shape_bounds(shape, start), SN_TOUCH_DISTANCE);
    sn_ray path = {sn_aabb_center(box), direction, sn_minf(distance, 8 * SN_MAX_COORDINATE)};
    shape_query self = {{world, filter, path, .results = hit}, shape, start};
    sn_broad_phase_cast(world->broad_phase, SN_PROXY_ANY, &path, sn_vec3_scale(sn_aabb_size(box), 0.5f),
                        cast_shape, &self);
    return self.base.count > 0;
}

// The results are a binary heap with the highest index on top, until they are sorted at the end.
static void sift_down(sn_body_id *heap, uint32_t size, sn_body_id id)
{
    uint32_t at = 0;
    for (uint32_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && heap[child + 1].handle.index > heap[child].handle.index;
        if (heap[child].handle.index < id.handle.index)
            break;
        heap[at] = heap[child];
    }
    heap[at] = id;
}

static bool overlap_body(void *user, uint32_t index)
{
    shape_query *overlap = user;
    query *self = &overlap->base;
    const sn_body *body = candidate(self, index);
    if (!body || !sn_shape_overlap(overlap->shape, overlap->transform, body->shape, sn_pose_of(body)))
        return true;
    sn_body_id *heap = self->results;
    uint32_t at = self->count++;
    if (at < self->capacity) {
        for (; at > 0 && heap[(at - 1) / 2].handle.index < index; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
        heap[at] = sn_id_of(self->world, index);
    } else if (self->capacity > 0 && index < heap[0].handle.index) {
        sift_down(heap, self->capacity, sn_id_of(self->world, index));
    }
    return true;
}

uint32_t sn_world_overlap(const sn_world *world, const sn_shape *shape, sn_transform transform,
                          const sn_query_filter *filter, sn_body_id *bodies, uint32_t capacity)
{
    shape_query self = {{world, filter, .capacity = capacity, .results = bodies}, shape, transform};
    if (is_sound_place(shape, transform))
        sn_broad_phase_query(world->broad_phase, SN_PROXY_ANY, sn_shape_bounds(shape, transform),
                             overlap_body, &self);
    for (uint32_t size = self.base.count < capacity ? self.base.count : capacity; size > 1; size--) {
        sn_body_id highest = bodies[0];
        sift_down(bodies, size - 1, bodies[size - 1]);
        bodies[size - 1] = highest;
    }
    return self.base.count;
}

static bool visit_body(void *user, uint32_t index)
{
    const bounds_query *self = user;
    return !candidate(&self->base, index) || self->visit(self->user, sn_id_of(self->base.world, index));
}

void sn_world_visit_bounds(const sn_world *world, sn_aabb box, const sn_query_filter *filter,
                           bool (*visit)(void *user, sn_body_id body), void *user)
{
    bounds_query self = {{world, filter}, visit, user};
    sn_broad_phase_query(world->broad_phase, SN_PROXY_ANY, box, visit_body, &self);
}

bool sn_world_filter_accepts(const sn_world *world, sn_body_id a, sn_body_id b, sn_vec3 normal)
{
    return !sn_find_body(world, a) || !sn_find_body(world, b) ||
           sn_ask_filter(world, a.handle.index, b.handle.index, normal);
}
