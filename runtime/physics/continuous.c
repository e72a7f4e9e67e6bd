// Continuous collision. Speculative contacts stop most fast bodies inside the solver; one that still went
// into or through something is put back where it first touched, with its velocity, and meets it in the next
// step.
#include "physics/world.h"

typedef struct sweeping {
    const sn_world *world;
    uint32_t index;
    const sn_body *body;
    sn_sweep sweep;
    float fraction;
    bool is_serial, needs_serial;
} sweeping;

static sn_sweep sweep_of(const sn_body *body)
{
    return (sn_sweep){body->local_center, sn_transform_point(body->previous, body->local_center),
                      body->center, body->previous.rotation, body->rotation};
}

static bool try_body(void *user, uint32_t index)
{
    sweeping *self = user;
    const sn_world *world = self->world;
    const sn_body *other = &world->bodies.items[index];
    if (other->sensor || !sn_may_pair(world, self->index, index))
        return true;
    sn_sweep sweep = sweep_of(other);
    sn_impact impact;
    if (!sn_shape_time_of_impact(self->body->shape, &self->sweep, other->shape, &sweep, self->fraction,
                                 &impact))
        return true;
    if ((self->body->wants | other->wants) & SN_WANT_FILTER) {
        self->needs_serial = !self->is_serial;
        uint32_t link = sn_graph_find(&world->pair_graph, self->index, index);
        bool is_passing = link != SN_NONE && (sn_pair_at_link(world, link)->flags & SN_PAIR_PASSING);
        if (self->needs_serial || is_passing || !sn_ask_filter(world, self->index, index, impact.normal))
            return !self->needs_serial;
    }
    self->fraction = impact.fraction;
    return true;
}

typedef struct candidates {
    uint32_t after; // lower indices have been tried
    uint32_t found[32];
    int count;
    bool is_full;
} candidates;

// Keeps the lowest indices, in order.
static float note_candidate(void *user, uint32_t index, float length)
{
    candidates *self = user;
    if (index < self->after)
        return length;
    if (self->count == SN_COUNT_OF(self->found)) {
        self->is_full = true;
        if (index > self->found[self->count - 1])
            return length;
        self->count--;
    }
    int at = self->count++;
    for (; at > 0 && self->found[at - 1] > index; at--)
        self->found[at] = self->found[at - 1];
    self->found[at] = index;
    return length;
}

bool sn_sweep_body(const sn_world *world, uint32_t body, bool is_serial)
{
    sn_body *mover = &world->bodies.items[body];
    if (mover->bullet && !is_serial)
        return false;
    sweeping self = {world, body, mover, sweep_of(mover), 1, is_serial, false};
    sn_vec3 travel = sn_vec3_sub(self.sweep.center_end, self.sweep.center_start);
    sn_ray path = {self.sweep.center_start, sn_vec3_normalize_or(travel, SN_VEC3_Y), sn_vec3_length(travel)};

    // Bodies are tried by index, because each impact narrows the search for the next and the trees' order is
    // not fixed.
    for (candidates batch = {.is_full = true}; batch.is_full;) {
        batch = (candidates){.after = batch.count ? batch.found[batch.count - 1] + 1 : 0};
        sn_broad_phase_cast(world->broad_phase, mover->bullet ? SN_PROXY_ANY : SN_PROXY_STATIC, path,
                            sn_vec3_splat(mover->max_extent), note_candidate, &batch);
        for (int i = 0; i < batch.count; i++)
            if (!try_body(&self, batch.found[i]))
                return false;
    }
    if (self.fraction < 1) {
        sn_transform pose = sn_sweep_transform(&self.sweep, self.fraction);
        mover->position = pose.position;
        mover->rotation = pose.rotation;
        mover->center = sn_vec3_lerp(self.sweep.center_start, self.sweep.center_end, self.fraction);
    }
    return true;
}
