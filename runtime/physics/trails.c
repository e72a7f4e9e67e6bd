// The way that a body went in the last step: a straight line, or two if something knocked it off its course.
#include "physics/world.h"

float sn_time_of_knock(const sn_world *world, const sn_body *body)
{
    // The shift is the old velocity for some of the step, and the new one for the rest.
    sn_vec3 change = sn_vec3_scale(sn_vec3_sub(body->previous_velocity, body->velocity), world->dt);
    float slack = 0.25f * body->min_extent, change_squared = sn_vec3_length_squared(change);
    if (body->type != SN_BODY_DYNAMIC || change_squared < 0.1f * slack * slack)
        return 0;
    sn_vec3 lag =
        sn_vec3_add_scaled(sn_vec3_sub(body->center, sn_previous_center(body)), body->velocity, -world->dt);
    float time = sn_clampf(sn_vec3_dot(lag, change) / change_squared, 0, 1);
    return sn_vec3_distance_squared(lag, sn_vec3_scale(change, time)) < slack * slack ? time : 0;
}

static sn_vec3 center_at_knock(const sn_world *world, const sn_body *body, float knock)
{
    return sn_vec3_add_scaled(sn_previous_center(body), body->previous_velocity, knock * world->dt);
}

sn_vec3 sn_center_on_trail(const sn_world *world, const sn_body *body, float time)
{
    float knock = sn_time_of_knock(world, body);
    if (time <= knock)
        return center_at_knock(world, body, time);
    return sn_vec3_lerp(center_at_knock(world, body, knock), body->center, (time - knock) / (1 - knock));
}

static sn_transform pose_about(const sn_body *body, sn_vec3 center)
{
    return (sn_transform){sn_vec3_add(body->position, sn_vec3_sub(center, body->center)), body->rotation};
}

bool sn_trails_meet(const sn_world *world, const sn_body *a, const sn_body *b, float *time, sn_vec3 *normal)
{
    float knock_a = sn_time_of_knock(world, a), knock_b = sn_time_of_knock(world, b), start = *time;
    const float ends[] = {sn_minf(knock_a, knock_b), sn_maxf(knock_a, knock_b), 1};
    for (int leg = 0; leg < SN_COUNT_OF(ends); leg++) {
        if (ends[leg] <= start)
            continue;
        sn_vec3 from_a = sn_center_on_trail(world, a, start), from_b = sn_center_on_trail(world, b, start);
        sn_vec3 travel = sn_vec3_sub(sn_vec3_sub(sn_center_on_trail(world, a, ends[leg]), from_a),
                                     sn_vec3_sub(sn_center_on_trail(world, b, ends[leg]), from_b));
        float distance = sn_vec3_length(travel);
        sn_shape_hit hit;
        if (distance > 1e-6f &&
            sn_shape_cast(a->shape, pose_about(a, from_a), sn_vec3_scale(travel, 1 / distance), distance,
                          b->shape, pose_about(b, from_b), &hit)) {
            *time = sn_lerpf(start, ends[leg], hit.distance / distance);
            *normal = hit.normal;
            return true;
        }
        start = ends[leg];
    }
    return false;
}

// Bodies that were made at one point would each be swept against all the others.
enum { CROWD = 256 };

typedef struct candidates {
    uint32_t after; // lower indices have been tried
    uint32_t found[32];
    int count;
    bool is_full;
    int visits_left;
} candidates;

// Keeps the lowest indices, in order.
static float note_candidate(void *user, uint32_t index, float length)
{
    candidates *self = user;
    if (self->visits_left-- == 0)
        return -1;
    int at = self->count;
    while (at > 0 && self->found[at - 1] > index)
        at--;
    if (index < self->after || (at > 0 && self->found[at - 1] == index))
        return length;
    if (self->count == SN_COUNT_OF(self->found)) {
        self->is_full = true;
        if (at == self->count)
            return length;
        self->count--;
    }
    for (int i = self->count++; i > at; i--)
        self->found[i] = self->found[i - 1];
    self->found[at] = index;
    return length;
}

static void cast_leg(const sn_world *world, const sn_body *body, sn_proxy_kind kinds, sn_vec3 from,
                     sn_vec3 to, candidates *batch)
{
    sn_vec3 travel = sn_vec3_sub(to, from);
    sn_ray path = {from, sn_vec3_normalize_or(travel, SN_VEC3_Y), sn_vec3_length(travel)};
    sn_broad_phase_cast(world->broad_phase, kinds, &path, sn_vec3_splat(body->max_extent), note_candidate,
                        batch);
}

bool sn_visit_along_trail(const sn_world *world, const sn_body *body, sn_proxy_kind kinds,
                          sn_proxy_visitor *visit, void *user)
{
    int most = kinds == SN_PROXY_MOVING && !body->bullet ? CROWD : INT32_MAX;
    float knock = kinds == SN_PROXY_STATIC ? 0 : sn_time_of_knock(world, body);
    sn_vec3 start = sn_previous_center(body),
            corner = sn_vec3_add_scaled(start, body->previous_velocity, knock * world->dt),
            end = body->center;
    // By index, because each impact narrows the search for the next and the trees' order is not fixed.
    for (candidates batch = {.is_full = true}; batch.is_full;) {
        batch =
            (candidates){.after = batch.count ? batch.found[batch.count - 1] + 1 : 0, .visits_left = most};
        cast_leg(world, body, kinds, corner, end, &batch);
        if (knock > 0 && batch.visits_left >= 0)
            cast_leg(world, body, kinds, start, corner, &batch);
        if (batch.visits_left < 0)
            return true;
        for (int i = 0; i < batch.count; i++)
            if (!visit(user, batch.found[i]))
                return false;
    }
    return true;
}
