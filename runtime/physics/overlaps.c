// Parts bodies that were put inside each other, by moving them and leaving their velocities alone.
//
// The solver pushes an overlap out with a velocity, and its relaxing pass takes that back. In a crowd it
// cannot: the pushes add up along chains, and contradict each other around rings, where the impulses grow
// until one contact changes its normal and the rest throw the body. So the depth of these contacts is hidden
// from the solver, which only keeps them from closing further.
//
// Overlaps that a load or a blow makes are left to the solver, as are bodies with joints.
#include "core/scratch.h"
#include "physics/solver/solver.h"

#define GIVE 0.5f       // of a push, so that contradictory ones come to a balance
#define SLOP 0.2f       // of a deep overlap: what is left for the solver, so that the bodies stay in touch
#define OPPOSED (-0.5f) // cosine

enum { ITERATIONS = 8 };

// A patch of an embedded body.
typedef struct sn_overlap {
    sn_patch *patch;
    int32_t a, b; // places in the awake list; -1 for what is not moved
    sn_vec3 normal;
    float gap, wish; // how far they may close, and how far they should part
    float mass, push;
    float hidden[SN_MANIFOLD_MAX_POINTS];
} sn_overlap;

typedef struct sn_push_out {
    sn_vec3 shift, inverse_mass;
    bool is_embedded;
} sn_push_out;

void sn_suspect_overlap(sn_world *world, uint32_t body)
{
    world->marks.items[body].may_be_embedded = true;
    world->may_have_embedded = true;
}

static bool has_joints(const sn_world *world, uint32_t body)
{
    return world->marks.items[body].is_dynamic && sn_graph_first(&world->joint_graph, body) != SN_NONE;
}

static int32_t place_if_loose(const sn_world *world, uint32_t body)
{
    const sn_body_mark *mark = &world->marks.items[body];
    return mark->is_dynamic && !has_joints(world, body) ? mark->awake_index : -1;
}

bool sn_may_be_unsnagged(const sn_world *world, const sn_pair *pair)
{
    return (world->marks.items[pair->a].may_be_embedded || world->marks.items[pair->b].may_be_embedded) &&
           place_if_loose(world, pair->a) >= 0 && place_if_loose(world, pair->b) >= 0;
}

// The depth from which an overlap is not one of resting.
static float deep_for(const sn_world *world, const sn_pair *pair)
{
    float deep = SN_CONTACT_MARGIN / 2;
    for (int side = 0; side < 2; side++) {
        const sn_body *body = &world->bodies.items[side ? pair->b : pair->a];
        deep = body->type == SN_BODY_DYNAMIC ? sn_minf(deep, body->min_extent / 2) : deep;
    }
    return deep;
}

// A forecast's separations are not those of the present.
static bool may_push(const sn_world *world, const sn_pair *pair, const sn_patch *patch)
{
    return patch->source.time == 0 && !has_joints(world, pair->a) && !has_joints(world, pair->b);
}

static bool is_deep(const sn_world *world, const sn_pair *pair)
{
    if (pair->flags & SN_PAIR_PASSING)
        return false;
    for (uint32_t at = pair->patch; at != SN_NONE; at = world->patches.items[at].next) {
        const sn_patch *patch = &world->patches.items[at];
        if (sn_patch_separation(patch) < -deep_for(world, pair) && may_push(world, pair, patch))
            return true;
    }
    return false;
}

// Marks it, and what it is deep inside. Returns whether there is any such thing.
static bool mark_if_embedded(sn_step *step, uint32_t body)
{
    const sn_world *world = step->world;
    int32_t place = place_if_loose(world, body);
    if (place < 0)
        return false;
    SN_FOR_EACH (end, &world->pair_graph, body) {
        if (!is_deep(world, sn_pair_at_link(world, end / 2)))
            continue;
        if (!step->push_outs)
            step->push_outs =
                SN_SCRATCH_NEW_ZEROED(world->context->scratch, sn_push_out, world->awake.count + 1) + 1;
        int32_t other = place_if_loose(world, sn_graph_other(&world->pair_graph, end));
        step->push_outs[place].is_embedded = true;
        step->push_outs[other].is_embedded = other >= 0;
    }
    return step->push_outs && step->push_outs[place].is_embedded;
}

static void check_suspects(sn_step *step)
{
    sn_world *world = step->world;
    world->may_have_embedded = false;
    for (int place = 0; place < world->awake.count; place++) {
        uint32_t body = world->awake.items[place];
        sn_body_mark *mark = &world->marks.items[body];
        if (!mark->may_be_embedded)
            continue;
        mark->may_be_embedded = false;
        if (mark_if_embedded(step, body) || !mark->was_embedded)
            continue;
        // In a dense crowd it got only some of its pairs. Now that it is out of those, it looks for the rest.
        mark->was_embedded = mark->is_snagged = false;
        sn_refilter_pairs(world, body);
        sn_suspect_overlap(world, body);
    }
}

// A point of the unit cube for each body, spread evenly (Roberts's R3 sequence).
static sn_vec3 scatter_point(uint32_t body)
{
    return sn_vec3_scale(
        sn_v3((float)(body * 3518319155u), (float)(body * 2882110345u), (float)(body * 2360945575u)),
        0x1p-32f);
}

// Whether its patches push against each other, as those of compounds do whose parts are interlocked.
static bool is_snagged(const sn_world *world, const sn_pair *pair)
{
    const sn_patch *patches = world->patches.items;
    for (uint32_t i = pair->patch; i != SN_NONE; i = patches[i].next)
        for (uint32_t j = patches[i].next; j != SN_NONE; j = patches[j].next)
            if (sn_vec3_dot(patches[i].normal, patches[j].normal) < OPPOSED &&
                sn_patch_separation(&patches[i]) + sn_patch_separation(&patches[j]) < -deep_for(world, pair))
                return true;
    return false;
}

// The way in which two loose bodies part if their normals are no guide, or else zero. Bodies at one point
// all have the same normal, which would string them out in a line.
static sn_vec3 way_out(const sn_world *world, const sn_pair *pair)
{
    sn_vec3 apart = sn_vec3_sub(world->bodies.items[pair->b].center, world->bodies.items[pair->a].center);
    if (!is_deep(world, pair))
        return SN_VEC3_ZERO;
    if (sn_vec3_length(apart) < SLOP * deep_for(world, pair))
        return sn_vec3_normalize(sn_vec3_sub(scatter_point(pair->b), scatter_point(pair->a)));
    // This lasts until they are free, or the normals would lead them back into the snag.
    sn_body_mark *a = &world->marks.items[pair->a], *b = &world->marks.items[pair->b];
    if (is_snagged(world, pair))
        a->is_snagged = b->is_snagged = true;
    return a->is_snagged && b->is_snagged ? sn_vec3_normalize(apart) : SN_VEC3_ZERO;
}

static void list_overlaps(sn_step *step, const sn_pair *pair, int32_t a, int32_t b)
{
    const sn_world *world = step->world;
    sn_vec3 lightness = sn_vec3_add(step->push_outs[a].inverse_mass, step->push_outs[b].inverse_mass);
    sn_vec3 way = a >= 0 && b >= 0 ? way_out(world, pair) : SN_VEC3_ZERO;
    bool has_way = !sn_vec3_equal(way, SN_VEC3_ZERO);
    float most = SN_MAX_PUSH_SPEED * step->dt, slop = SLOP * deep_for(world, pair);
    for (uint32_t at = pair->patch; at != SN_NONE; at = world->patches.items[at].next) {
        sn_patch *patch = &world->patches.items[at];
        sn_vec3 normal = has_way ? way : patch->normal;
        float separation = sn_patch_separation(patch);
        float give = sn_vec3_dot(normal, sn_vec3_mul(lightness, normal));
        sn_overlap *self = &step->overlaps[step->overlap_count++];
        *self = (sn_overlap){patch,
                             a,
                             b,
                             normal,
                             .gap = sn_maxf(separation, 0),
                             .mass = give > SN_LEAST_GIVE * sn_vec3_largest(lightness) ? 1 / give : 0};
        self->wish = -self->gap;
        if (separation >= 0 || !may_push(world, pair, patch))
            continue;
        self->wish = has_way ? most : sn_clampf(-separation - slop, 0, most);
        for (int i = 0; i < patch->point_count; i++)
            self->hidden[i] = sn_minf(patch->points[i].separation, 0);
    }
}

static float parted(const sn_push_out *push_outs, const sn_overlap *self)
{
    return sn_vec3_dot(sn_vec3_sub(push_outs[self->b].shift, push_outs[self->a].shift), self->normal);
}

static void push_apart(sn_push_out *push_outs, const sn_overlap *self, float push)
{
    sn_push_out *a = &push_outs[self->a], *b = &push_outs[self->b];
    a->shift = sn_vec3_add_scaled(a->shift, sn_vec3_mul(a->inverse_mass, self->normal), -push);
    b->shift = sn_vec3_add_scaled(b->shift, sn_vec3_mul(b->inverse_mass, self->normal), push);
}

static void find_shifts(const sn_step *step)
{
    sn_push_out *push_outs = step->push_outs;
    sn_overlap *end = step->overlaps + step->overlap_count;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
        for (sn_overlap *at = step->overlaps; at < end; at++) {
            float push = sn_maxf((at->push + (at->wish - parted(push_outs, at)) * at->mass) / (1 + GIVE), 0);
            push_apart(push_outs, at, push - at->push);
            at->push = push;
        }
    }
    for (int place = 0; place < step->awake_count; place++)
        push_outs[place].shift = sn_vec3_clamp_length(push_outs[place].shift, SN_MAX_PUSH_SPEED * step->dt);
    // What does not move has the last word, so that no crowd presses a body into the ground.
    for (int iteration = 0; iteration < ITERATIONS; iteration++)
        for (const sn_overlap *at = step->overlaps; at < end; at++)
            if (at->a < 0 || at->b < 0)
                push_apart(push_outs, at, sn_maxf(-at->gap - parted(push_outs, at), 0) * at->mass);
}

void sn_hide_overlaps(sn_step *step)
{
    const sn_world *world = step->world;
    if (world->may_have_embedded)
        check_suspects(step);
    if (!step->push_outs)
        return;
    for (int place = 0; place < world->awake.count; place++)
        step->push_outs[place].inverse_mass =
            sn_inverse_mass(&world->bodies.items[world->awake.items[place]]);
    step->overlaps = SN_SCRATCH_NEW(world->context->scratch, sn_overlap, step->contacts.count);
    for (const sn_pair *pair = world->pairs.items; pair < world->pairs.items + world->active_pairs; pair++) {
        if (pair->patch == SN_NONE || (pair->flags & SN_PAIR_PASSING))
            continue;
        int32_t a = place_if_loose(world, pair->a), b = place_if_loose(world, pair->b);
        if (step->push_outs[a].is_embedded || step->push_outs[b].is_embedded)
            list_overlaps(step, pair, a, b);
    }
    find_shifts(step);
    for (sn_overlap *at = step->overlaps; at < step->overlaps + step->overlap_count; at++) {
        // The solver must not close the part of a gap that the shifts have used.
        float used = sn_clampf(-parted(step->push_outs, at), 0, at->gap);
        for (int i = 0; i < at->patch->point_count; i++) {
            at->hidden[i] += used;
            at->patch->points[i].separation -= at->hidden[i];
        }
    }
}

void sn_part_overlaps(const sn_step *step)
{
    sn_world *world = step->world;
    if (!step->push_outs)
        return;
    for (const sn_overlap *at = step->overlaps; at < step->overlaps + step->overlap_count; at++)
        for (int i = 0; i < at->patch->point_count; i++)
            at->patch->points[i].separation += at->hidden[i] + parted(step->push_outs, at);
    for (int place = 0; place < step->awake_count; place++) {
        const sn_push_out *self = &step->push_outs[place];
        world->marks.items[step->bodies[place]].was_embedded |= self->is_embedded;
        if (!self->is_embedded && sn_vec3_equal(self->shift, SN_VEC3_ZERO))
            continue;
        step->solved[place].shift = sn_vec3_add(step->solved[place].shift, self->shift);
        sn_disturb_pairs(world, step->bodies[place], false);
        sn_suspect_overlap(world, step->bodies[place]);
    }
}
