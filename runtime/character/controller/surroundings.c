#include "character/controller/surroundings.h"

#include "character/controller/terrain.h"
#include "core/assert.h"

#include <sinew/character/cast.h>
#include <sinew/physics/query.h>

#include <string.h>

typedef struct gathering {
    sn_surroundings *around;
    const sn_surroundings_query *query;
} gathering;

// When there are more neighbours than fit, level bodies are kept first, and then the nearest.
static bool matters_more(const sn_neighbour *a, const sn_neighbour *b, sn_vec3 center)
{
    if ((a->type == SN_BODY_DYNAMIC) != (b->type == SN_BODY_DYNAMIC))
        return b->type == SN_BODY_DYNAMIC;
    float to_a =
        sn_vec3_distance_squared(center, sn_vec3_min(sn_vec3_max(center, a->bounds.min), a->bounds.max));
    float to_b =
        sn_vec3_distance_squared(center, sn_vec3_min(sn_vec3_max(center, b->bounds.min), b->bounds.max));
    return to_a != to_b ? to_a < to_b : a->body.handle.index < b->body.handle.index;
}

static bool make_room(sn_surroundings *around, const sn_neighbour *newcomer, sn_vec3 center)
{
    int least = 0;
    for (int i = 1; i < around->count; i++)
        if (matters_more(&around->neighbours[least], &around->neighbours[i], center))
            least = i;
    if (!matters_more(newcomer, &around->neighbours[least], center))
        return false;
    sn_surroundings_remove(around, least);
    return true;
}

static bool add_neighbour(void *user, sn_body_id body)
{
    const gathering *task = user;
    sn_surroundings *around = task->around;
    const sn_world *world = around->world;
    sn_neighbour found = {
        .body = body, .owner = sn_body_owner(world, body), .type = sn_body_get_type(world, body)};
    if (found.owner) {
        bool is_own = sn_handle_equal(sn_owner_character(found.owner).handle,
                                      sn_owner_character(task->query->self).handle);
        bool is_hitbox =
            found.type == SN_BODY_KINEMATIC || (!is_own && !sn_owner_is_capsule(found.owner) &&
                                                sn_body_describe(world, body).contacts != SN_CONTACTS_ALL);
        if (is_own || is_hitbox)
            return true;
    }
    found.shape = sn_body_shape(world, body);
    found.transform = found.type == SN_BODY_KINEMATIC ? sn_body_predict(world, body, task->query->dt)
                                                      : sn_body_transform(world, body);
    found.bounds = sn_shape_bounds(found.shape, found.transform);
    // A kinematic body may be near only in the course of the step.
    if (found.type != SN_BODY_KINEMATIC && !sn_aabb_overlaps(found.bounds, task->query->bounds))
        return true;
    if (around->count == SN_MAX_NEIGHBOURS && !make_room(around, &found, sn_aabb_center(task->query->bounds)))
        return true;
    found.wants = sn_body_wants(world, body);

    int at = around->count++;
    for (; at > 0 && around->neighbours[at - 1].body.handle.index > body.handle.index; at--)
        around->neighbours[at] = around->neighbours[at - 1];
    around->neighbours[at] = found;
    return true;
}

void sn_surroundings_gather(sn_surroundings *around, const sn_world *world,
                            const sn_surroundings_query *query)
{
    around->world = world;
    around->bounds = query->bounds;
    around->dt = query->dt;
    around->count = 0;
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = query->as_body;
    gathering task = {around, query};
    sn_world_visit_bounds(world, query->bounds, &filter, add_neighbour, &task);
    around->wants = 0;
    for (int i = 0; i < around->count; i++)
        around->wants |= around->neighbours[i].wants;
}

void sn_surroundings_remove(sn_surroundings *around, int index)
{
    SN_ASSERT(index >= 0 && index < around->count);
    around->count--;
    memmove(&around->neighbours[index], &around->neighbours[index + 1],
            (size_t)(around->count - index) * sizeof(sn_neighbour));
}

const sn_neighbour *sn_surroundings_find(const sn_surroundings *around, sn_body_id body)
{
    for (int i = 0; i < around->count; i++)
        if (sn_handle_equal(around->neighbours[i].body.handle, body.handle))
            return &around->neighbours[i];
    return NULL;
}

void sn_surroundings_skip(sn_surroundings *around, sn_body_id body)
{
    const sn_neighbour *neighbour = sn_surroundings_find(around, body);
    if (neighbour)
        sn_surroundings_remove(around, (int)(neighbour - around->neighbours));
}

// Adds to a list that is sorted by distance, and drops the farthest when it is full.
static int add_surfaces(const sn_neighbour *neighbour, const sn_shape *shape, sn_vec3 center, float margin,
                        sn_surface *surfaces, int count, int capacity)
{
    SN_ASSERT(capacity > 0 && count <= capacity);
    sn_contact_plane planes[SN_MAX_SURFACES_OF_BODY];
    int found = sn_shape_contact_planes(shape, (sn_transform){center, SN_QUAT_IDENTITY}, neighbour->shape,
                                        neighbour->transform, margin, planes, SN_MAX_SURFACES_OF_BODY);
    for (int i = 0; i < found; i++) {
        const sn_contact_plane *plane = &planes[i];
        if (count == capacity && plane->separation >= surfaces[count - 1].distance)
            continue;
        int at = count < capacity ? count++ : count - 1;
        for (; at > 0 && surfaces[at - 1].distance > plane->separation; at--)
            surfaces[at] = surfaces[at - 1];
        surfaces[at] =
            (sn_surface){neighbour, plane->point, plane->normal, plane->face_normal, plane->separation};
    }
    return count;
}

int sn_neighbour_surfaces(const sn_neighbour *neighbour, const sn_shape *shape, sn_vec3 center, float margin,
                          sn_surface *surfaces, int capacity)
{
    return add_surfaces(neighbour, shape, center, margin, surfaces, 0, capacity);
}

int sn_surroundings_surfaces(const sn_surroundings *around, sn_neighbour_kinds kinds, const sn_shape *shape,
                             sn_vec3 center, float margin, sn_surface *surfaces, int capacity)
{
    sn_aabb reach = sn_aabb_grow(sn_aabb_around(center, sn_vec3_scale(sn_shape_size(shape), 0.5f)), margin);
    int count = 0;
    for (int i = 0; i < around->count; i++) {
        const sn_neighbour *neighbour = &around->neighbours[i];
        if (sn_neighbour_is(neighbour, kinds) && sn_aabb_overlaps(neighbour->bounds, reach))
            count = add_surfaces(neighbour, shape, center, margin, surfaces, count, capacity);
    }
    return count;
}

bool sn_neighbour_raycast(const sn_neighbour *neighbour, sn_ray ray, sn_surface *hit)
{
    sn_surface ground;
    if (ray.direction.y == -1 && sn_is_terrain(neighbour) &&
        sn_terrain_under(neighbour, ray.origin, &ground)) {
        bool is_hit = ground.distance >= 0 && ground.distance <= ray.length;
        if (is_hit)
            *hit = ground;
        return is_hit;
    }
    sn_shape_hit found;
    if (!sn_shape_raycast(neighbour->shape, neighbour->transform, ray, &found))
        return false;
    *hit = (sn_surface){neighbour, found.point, found.normal, found.face_normal, found.distance};
    return true;
}

bool sn_surroundings_raycast(const sn_surroundings *around, sn_neighbour_kinds kinds, sn_ray ray,
                             sn_surface *hit)
{
    sn_vec3 end = sn_vec3_add_scaled(ray.origin, ray.direction, ray.length);
    sn_aabb reach = {sn_vec3_min(ray.origin, end), sn_vec3_max(ray.origin, end)};
    bool found = false;
    for (int i = 0; i < around->count; i++) {
        const sn_neighbour *neighbour = &around->neighbours[i];
        if (neighbour->owner || !sn_neighbour_is(neighbour, kinds) ||
            !sn_aabb_overlaps(neighbour->bounds, reach))
            continue;
        if (sn_neighbour_raycast(neighbour, ray, hit)) {
            ray.length = hit->distance;
            found = true;
        }
    }
    return found;
}
