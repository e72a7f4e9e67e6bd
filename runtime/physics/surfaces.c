// A triangle has no inside: it lets go of a part whose centre has passed it. Contacts are soft, so a heavy
// load could press a light body that far. The centre is therefore kept in front, whatever the load.
// It is kept out of kinematic solids too, whose blows can drive it deeper in each step.
#include "collision/part_pairs.h"
#include "core/jobs.h"
#include "core/scratch.h"
#include "physics/world.h"

// As shares of a part's least half extent.
#define DEEP 0.25f     // a body that has sunk less is in no danger
#define CLEARANCE 0.2f // what is kept between the centre and the triangle

enum { MAX_LIFTS = 4 }; // for the faces of a hollow
enum { GRAIN = 512, AHEAD = 8 };

typedef struct crossing {
    const sn_shape *surface;
    sn_vec3 from, to; // in the surface's frame
    float first;      // the share of the way at which a triangle's front is met
    sn_vec3 lift;     // takes `to` back to that triangle's plane
} crossing;

static bool try_triangle(void *user, uint32_t triangle)
{
    crossing *self = user;
    sn_vec3 corners[3], way = sn_vec3_sub(self->to, self->from);
    sn_surface_corners(self->surface, triangle, corners);
    sn_vec3 normal = sn_triangle_normal(corners);
    float before = sn_vec3_dot(sn_vec3_sub(self->from, corners[0]), normal),
          after = before + sn_vec3_dot(way, normal);
    if (before < 0 || after >= -1e-6f || before >= self->first * (before - after))
        return true;
    float share = before / (before - after);
    sn_vec3 point = sn_vec3_add_scaled(self->from, way, share);
    for (int k = 0; k < 3; k++) {
        // The slack leaves no crack between neighbours.
        sn_vec3 inward =
            sn_vec3_normalize(sn_vec3_cross(normal, sn_vec3_sub(corners[(k + 1) % 3], corners[k])));
        if (sn_vec3_dot(sn_vec3_sub(point, corners[k]), inward) < -1e-4f)
            return true;
    }
    self->first = share;
    self->lift = sn_vec3_scale(normal, -after);
    return true;
}

static void find_entry(crossing *self)
{
    sn_vec3 way = sn_vec3_sub(self->to, self->from);
    sn_ray ray = {self->from, sn_vec3_normalize_or(way, SN_VEC3_Y), sn_vec3_length(way)};
    sn_shape_hit hit;
    if (ray.length == 0 || !sn_shape_raycast(self->surface, SN_TRANSFORM_IDENTITY, ray, &hit))
        return;
    float depth = sn_vec3_dot(sn_vec3_sub(hit.point, self->to), hit.normal);
    if (depth > 1e-6f) {
        self->first = hit.distance / ray.length;
        self->lift = sn_vec3_scale(hit.normal, depth);
    }
}

static void find_crossing(crossing *self)
{
    self->first = 1;
    if (sn_shape_is_solid(self->surface)) {
        find_entry(self);
        return;
    }
    sn_aabb box = sn_aabb_grow(sn_aabb_include((sn_aabb){self->from, self->from}, self->to), 1e-4f);
    sn_shape_query_parts(self->surface, box, try_triangle, self);
}

float sn_cross_surface(const sn_shape *surface, sn_vec3 from, sn_vec3 to, sn_vec3 *normal)
{
    crossing self = {surface, from, to};
    find_crossing(&self);
    *normal = sn_vec3_normalize(self.lift);
    return self.first;
}

// How far to move a point that went from `from` to `to`, for it to have passed no triangle's front.
static sn_vec3 find_lift(const sn_shape *surface, sn_vec3 from, sn_vec3 to)
{
    crossing self = {surface, from, to};
    for (int lifts = 0; lifts <= MAX_LIFTS; lifts++) {
        find_crossing(&self);
        if (self.first == 1)
            return sn_vec3_sub(self.to, to);
        self.to = sn_vec3_add(self.to, self.lift);
    }
    return sn_vec3_sub(from, to);
}

// Returns how far it was moved.
static float hold_above(sn_body *body, const sn_body *surface, sn_vec3 inward)
{
    float moved = 0;
    for (int i = 0; i < body->shape->part_count; i++) {
        sn_shape_child part = sn_solid_part(body->shape, (uint32_t)i);
        sn_vec3 center = sn_transform_point(part.transform, sn_convex_center(&part.shape->convex));
        sn_vec3 from = sn_transform_point(body->previous, center);
        sn_vec3 to = sn_vec3_add_scaled(sn_transform_point(sn_pose_of(body), center), inward,
                                        CLEARANCE * part.shape->min_extent);
        sn_vec3 lift = find_lift(
            surface->shape,
            sn_quat_unrotate(surface->previous.rotation, sn_vec3_sub(from, surface->previous.position)),
            sn_quat_unrotate(surface->rotation, sn_vec3_sub(to, surface->position)));
        sn_shift_body(body, sn_quat_rotate(surface->rotation, lift));
        moved += sn_vec3_length(lift);
    }
    return moved;
}

static bool is_deep(const sn_body *body, const sn_patch *patch)
{
    return sn_patch_separation(patch) < -DEEP * body->min_extent;
}

// Whether it has sunk into the level, which a kinematic solid must not press it through.
static bool is_crushed(const sn_world *world, uint32_t index)
{
    SN_FOR_EACH (end, &world->pair_graph, index)
        if (world->bodies.items[sn_graph_other(&world->pair_graph, end)].type == SN_BODY_STATIC &&
            sn_pair_separation(world, sn_pair_at_link(world, end / 2)) <
                -DEEP * world->bodies.items[index].min_extent)
            return true;
    return false;
}

static void note_lift(sn_world *world, uint32_t index, float moved)
{
    if (moved == 0)
        return;
    world->marks.items[index].odometer += sn_odometer_units(moved);
    sn_disturb_pairs(world, index, false);
    sn_refit_body(world, index);
    sn_sweep_lifted_body(world, index);
}

static void hold_body(sn_world *world, uint32_t index)
{
    sn_body *body = &world->bodies.items[index];
    float moved = 0;
    SN_FOR_EACH (end, &world->pair_graph, index) {
        const sn_pair *pair = sn_pair_at_link(world, end / 2);
        const sn_body *surface = &world->bodies.items[pair->a + pair->b - index];
        if ((pair->flags & SN_PAIR_PASSING) ||
            (sn_shape_is_solid(surface->shape) &&
             (surface->type != SN_BODY_KINEMATIC || is_crushed(world, index))))
            continue;
        for (uint32_t at = pair->patch; at != SN_NONE; at = world->patches.items[at].next)
            if (is_deep(body, &world->patches.items[at]))
                moved += hold_above(
                    body, surface, sn_vec3_scale(world->patches.items[at].normal, pair->a == index ? 1 : -1));
    }
    note_lift(world, index, moved);
}

// A moving surface can also get past a centre that was not deep, when a heap or a wild spin misleads the
// sweep.
static void hold_if_passed(sn_world *world, sn_encounter at)
{
    sn_body *body = &world->bodies.items[at.body];
    const sn_body *surface = &world->bodies.items[at.kinematic];
    if (sn_shape_is_solid(surface->shape) || body->shape->nodes ||
        ((body->wants | surface->wants) & SN_WANT_FILTER))
        return;
    sn_vec3 center = sn_convex_center(&body->shape->convex), normal;
    if (sn_cross_surface(
            surface->shape,
            sn_transform_unpoint(surface->previous, sn_transform_point(body->previous, center)),
            sn_transform_unpoint(sn_pose_of(surface), sn_transform_point(sn_pose_of(body), center)),
            &normal) < 1 &&
        !is_crushed(world, at.body))
        note_lift(world, at.body,
                  hold_above(body, surface, sn_quat_rotate(surface->rotation, sn_vec3_negate(normal))));
}

typedef struct sounding {
    const sn_step *step;
    bool *is_deep; // by contact
} sounding;

// The place of the dynamic body, if the other is ground; else -1.
static int32_t grounded_body(const sn_step *step, const sn_constraint *contact)
{
    bool is_a_dynamic = (uint32_t)contact->a < (uint32_t)step->awake_count,
         is_b_dynamic = (uint32_t)contact->b < (uint32_t)step->awake_count;
    return is_a_dynamic == is_b_dynamic ? -1 : is_a_dynamic ? contact->a : contact->b;
}

static void sound_contacts(void *data, int begin, int end, int worker)
{
    (void)worker;
    const sounding *self = data;
    const sn_step *step = self->step;
    const sn_world *world = step->world;
    for (int i = begin; i < end; i++) {
        const sn_constraint *at = &step->contacts.items[i];
        int32_t place = grounded_body(step, at),
                ahead = i + AHEAD < end ? grounded_body(step, at + AHEAD) : -1;
        if (ahead >= 0) {
            __builtin_prefetch(&world->patches.items[at[AHEAD].item].points[0].separation);
            __builtin_prefetch(&world->bodies.items[step->bodies[ahead]].min_extent);
        }
        self->is_deep[i] =
            place >= 0 && is_deep(&world->bodies.items[step->bodies[place]], &world->patches.items[at->item]);
    }
}

void sn_hold_above_surfaces(const sn_step *step)
{
    const sn_context *context = step->world->context;
    sounding self = {step, SN_SCRATCH_NEW(context->scratch, bool, step->contacts.count)};
    sn_jobs_for(context->jobs, step->contacts.count, GRAIN, sound_contacts, &self);
    for (int i = 0; i < step->contacts.count; i++)
        if (self.is_deep[i])
            hold_body(step->world, step->bodies[grounded_body(step, &step->contacts.items[i])]);
    for (int i = 0; i < step->encounter_count; i++)
        if (sn_is_awake(step->world, step->encounters[i].body))
            hold_if_passed(step->world, step->encounters[i]);
}
