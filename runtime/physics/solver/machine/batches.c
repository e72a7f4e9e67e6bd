// Plans the factoring of each shape of machine once, and lays machines of one shape side by side.
#include <string.h>

#include "core/hash.h"
#include "core/jobs.h"
#include "physics/solver/machine/grouping.h"
#include "physics/solver/machine/links.h"

// The products of two blocks that factoring may take: what a ladder or a scissor lift of any length needs,
// and besides that enough for a wall of about 10 by 10.
enum { PRODUCTS_PER_BODY = 6, SPARE_PRODUCTS = 4000 };

// More than a link or a node takes of scratch memory, with its terms and its part of the matrix.
enum { LINK_BYTES = 16384 };

enum { JOINT_GRAIN = 256, AHEAD = 12 }; // joints

typedef struct shape {
    const sn_machine *model;
    uint64_t hash;
    struct shape *next_in_bucket;
    bool is_affordable;
    sn_elimination plan;
    const sn_machine *waiting[SN_LANES]; // for a batch
    int waiting_count;
} shape;

typedef struct catalogue {
    const sn_step *step;
    sn_scratch *scratch;
    shape *shapes, **buckets;
    int count, bucket_count;
} catalogue;

static bool are_alike(const sn_machine *a, const sn_machine *b)
{
    return a->link_count == b->link_count && sn_have_same_joints(a, b) &&
           memcmp(a->edges, b->edges, (size_t)a->link_count * sizeof *a->edges) == 0;
}

static shape *shape_of(catalogue *self, const sn_machine *machine)
{
    uint64_t hash =
        sn_hash_bytes(sn_hash_joints(machine), machine->edges + machine->joint_count,
                      (size_t)(machine->link_count - machine->joint_count) * sizeof *machine->edges);
    shape **bucket = &self->buckets[hash % (uint64_t)self->bucket_count];
    for (shape *at = *bucket; at; at = at->next_in_bucket)
        if (at->hash == hash && are_alike(at->model, machine))
            return at;
    shape *added = &self->shapes[self->count++];
    *added = (shape){machine, hash, *bucket};
    added->is_affordable =
        sn_plan_elimination(self->scratch, machine->node_count, machine->edges, machine->link_count,
                            PRODUCTS_PER_BODY * machine->node_count + SPARE_PRODUCTS, &added->plan);
    return *bucket = added;
}

// The world counts as one more node.
static bool has_loops(const sn_machine *machine)
{
    int nodes = 0, anchors = 0;
    for (int i = 0; i < machine->joint_count; i++) {
        nodes = sn_maxi(nodes, sn_maxi(machine->edges[i].a, machine->edges[i].b) + 1);
        anchors |= machine->edges[i].a < 0 || machine->edges[i].b < 0;
    }
    return machine->joint_count >= nodes + anchors;
}

static void find_source(const sn_batch *batch, int link, sn_link_source *source)
{
    source->count = batch->count;
    source->is_patch = link >= batch->machines[0]->joint_count;
    source->has_loops = batch->has_loops;
    for (int lane = 0; lane < batch->count; lane++)
        source->constraints[lane] = batch->machines[lane]->links[link];
}

static sn_batch *allocate_batch(const catalogue *self, shape *of)
{
    const sn_machine *model = of->model;
    int lanes = of->waiting_count > SN_LANES / 2 ? SN_LANES : SN_LANES / 2;
    int doubles = lanes * (SN_PIVOT_DOUBLES * model->node_count + SN_BLOCK_DOUBLES * of->plan.block_count);
    sn_batch *batch = SN_SCRATCH_NEW(self->scratch, sn_batch, 1);
    *batch = (sn_batch){.count = of->waiting_count,
                        .plan = &of->plan,
                        .link_count = model->link_count,
                        .has_loops = has_loops(model),
                        .unused.turn = SN_QUAT_IDENTITY};
    batch->nodes = SN_SCRATCH_NEW(self->scratch, sn_node, model->node_count);
    batch->links = SN_SCRATCH_NEW(self->scratch, sn_machine_link *, model->link_count);
    batch->matrix = SN_SCRATCH_NEW(self->scratch, double, doubles);
    for (int lane = 0; lane < batch->count; lane++) {
        batch->machines[lane] = of->waiting[lane];
        for (int n = 0; n < model->node_count; n++)
            self->step->is_jointed[of->waiting[lane]->bodies[n]] = true;
    }
    size_t size = 0;
    for (int i = 0; i < model->link_count; i++) {
        sn_link_source source;
        find_source(batch, i, &source);
        size += sn_link_size(&source);
    }
    batch->link_memory = sn_scratch_alloc(self->scratch, size);
    of->waiting_count = 0;
    return batch;
}

static void bind_nodes(const sn_step *step, sn_batch *batch)
{
    memset(batch->nodes, 0, (size_t)batch->plan->node_count * sizeof *batch->nodes);
    for (int n = 0; n < batch->plan->node_count; n++) {
        sn_node *node = &batch->nodes[batch->plan->places[n]];
        for (int lane = 0; lane < SN_LANES; lane++) {
            bool is_used = lane < batch->count;
            node->indices[lane] = batch->machines[is_used ? lane : 0]->bodies[n];
            node->bodies[lane] = (float *)(is_used ? &step->solved[node->indices[lane]] : &batch->unused);
        }
    }
}

static bool has_locks(const sn_step *step, const sn_node *node)
{
    bool any = false;
    for (int lane = 0; lane < SN_LANES; lane++)
        any |= step->world->bodies.items[step->bodies[node->indices[lane]]].locks != 0;
    return any;
}

// A pin's node has no other neighbour left when it is eliminated, and nothing else joins the two.
static void find_pins(const sn_step *step, sn_batch *batch)
{
    const sn_elimination *plan = batch->plan;
    for (int i = 0; i < batch->link_count; i++) {
        sn_machine_link *link = batch->links[i];
        int node = sn_mini(link->nodes[0], link->nodes[1]);
        link->is_pin = node >= 0 && link->holds[SN_LINEAR].reach != SN_HOLDS_NOTHING && !link->can_snap &&
                       plan->column_starts[node + 1] == plan->column_starts[node] + 1 &&
                       plan->block_edges[link->block] == 1 && !has_locks(step, &batch->nodes[node]);
        if (!link->is_pin)
            continue;
        batch->nodes[node].pin = link;
        batch->nodes[node].is_leaf =
            batch->nodes[node].link_count == 1 && link->holds[SN_LINEAR].reach == SN_HOLDS_ALL;
    }
}

static void count_ends(sn_batch *batch, const sn_machine_link *link)
{
    for (int side = 0; side < 2; side++) {
        if (link->nodes[side] < 0)
            continue;
        batch->nodes[link->nodes[side]].link_count++;
        batch->nodes[link->nodes[side]].joint_count += !link->is_patch;
    }
}

static void find_chains(sn_batch *batch)
{
    int joint_count = batch->machines[0]->joint_count;
    for (int i = 0; i < joint_count; i++) {
        sn_machine_link *link = batch->links[i];
        const sn_joint_link *joint = (sn_joint_link *)link;
        link->is_in_chain = link->holds[SN_LINEAR].reach == SN_HOLDS_ALL &&
                            link->holds[SN_ANGULAR].reach != SN_HOLDS_ALL && !joint->spring && !joint->muscle;
        for (int side = 0; side < 2; side++)
            link->is_in_chain &= link->nodes[side] >= 0 && batch->nodes[link->nodes[side]].joint_count == 2;
    }
}

void sn_fill_batch(const sn_step *step, sn_batch *batch)
{
    bind_nodes(step, batch);
    char *memory = batch->link_memory;
    for (int i = 0; i < batch->link_count; i++) {
        sn_link_source source;
        find_source(batch, i, &source);
        sn_machine_link *link = batch->links[i] = sn_make_link(step, &source, &memory);
        sn_edge edge = batch->machines[0]->edges[i];
        link->nodes[0] = edge.a < 0 ? -1 : batch->plan->places[edge.a];
        link->nodes[1] = edge.b < 0 ? -1 : batch->plan->places[edge.b];
        link->block = batch->plan->edge_blocks[i];
        count_ends(batch, link);
        batch->has_bundles |= link->bundle_count > 0;
        batch->has_wheels |= !link->is_patch && ((sn_joint_link *)link)->type == SN_JOINT_WHEEL;
        batch->can_snap |= link->can_snap;
    }
    find_chains(batch);
    // The joints of a loop have to share what rounding leaves it short by.
    if (!batch->has_loops)
        find_pins(step, batch);
}

// A machine that would cost too much first loses its guests, and then is left to iteration. Returns whether
// that changed anything.
static bool cut_down(const sn_machine *machine, uint8_t *allowances)
{
    bool has_guests = false, has_changed = false;
    for (int i = machine->joint_count; i < machine->link_count; i++)
        has_guests |= machine->edges[i].a >= 0 && machine->edges[i].b >= 0;
    for (int i = 0; i < machine->node_count; i++) {
        uint8_t lowered = has_guests ? SN_ALONE : SN_WHEELS_ONLY,
                *allowance = &allowances[machine->bodies[i]];
        has_changed |= *allowance < lowered;
        *allowance = *allowance < lowered ? lowered : *allowance;
    }
    return has_changed;
}

// Writes each machine's shape, or NULL for one that is still too much with nothing left to cut. Returns false
// if they have to be grouped again.
static bool find_shapes(catalogue *self, const sn_grouping *grouping, uint8_t *allowances, shape **shapes)
{
    bool is_final = true;
    size_t room = sn_scratch_room(self->scratch) / 2;
    for (int i = 0; i < grouping->count; i++) {
        const sn_machine *machine = &grouping->machines[i];
        shape *found = shape_of(self, machine);
        bool starts_batch = found->waiting_count % SN_LANES == 0;
        size_t bytes =
            starts_batch ? (size_t)(machine->link_count + found->plan.block_count / 4) * LINK_BYTES : 0;
        shapes[i] = found->is_affordable && bytes <= room ? found : NULL;
        if (shapes[i]) {
            found->waiting_count++;
            room -= bytes;
        } else if (cut_down(machine, allowances)) {
            is_final = false;
        }
    }
    for (int i = 0; i < self->count; i++)
        self->shapes[i].waiting_count = 0;
    return is_final;
}

static sn_machines fill_batches(catalogue *self, const sn_grouping *grouping, shape **shapes)
{
    sn_machines result = {SN_SCRATCH_NEW(self->scratch, sn_batch *, grouping->count), 0, grouping->joints,
                          grouping->contacts};
    for (int i = 0; i < grouping->count; i++) {
        const sn_machine *machine = &grouping->machines[i];
        if (!shapes[i]) {
            // Wheels alone that make a net: only a machine can solve them, so they go slack.
            for (int n = machine->joint_count; n < machine->link_count; n++)
                if (machine->links[n]->item != SN_NONE)
                    result.contacts.items[result.contacts.count++] = *machine->links[n];
            continue;
        }
        shapes[i]->waiting[shapes[i]->waiting_count++] = machine;
        if (shapes[i]->waiting_count == SN_LANES)
            result.batches[result.batch_count++] = allocate_batch(self, shapes[i]);
    }
    for (int i = 0; i < self->count; i++)
        if (self->shapes[i].waiting_count > 0)
            result.batches[result.batch_count++] = allocate_batch(self, &self->shapes[i]);
    return result;
}

typedef struct straining {
    const sn_joint *records;
    const sn_constraint *joints;
    float *strains; // on a and b, for each joint
} straining;

static void read_strains(void *data, int begin, int end, int worker)
{
    (void)worker;
    const straining *self = data;
    for (int i = begin; i < end; i++) {
        if (i + AHEAD < end)
            __builtin_prefetch(&self->records[self->joints[i + AHEAD].item].impulses.force);
        const sn_joint *joint = &self->records[self->joints[i].item];
        float force = sn_vec3_length(joint->impulses.force);
        for (int side = 0; side < 2; side++)
            self->strains[2 * i + side] = force * joint->levers[side];
    }
}

static void note_iterated_joints(const sn_step *step, sn_constraint_list joints)
{
    sn_scratch *scratch = step->context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    straining job = {step->world->joints.items, joints.items,
                     SN_SCRATCH_NEW(scratch, float, 2 * joints.count)};
    sn_jobs_for(step->context->jobs, joints.count, JOINT_GRAIN, read_strains, &job);
    for (int i = 0; i < joints.count; i++) {
        int32_t ends[2] = {joints.items[i].a, joints.items[i].b};
        for (int side = 0; side < 2; side++) {
            if (ends[side] < 0 || ends[side] >= step->awake_count)
                continue;
            step->is_jointed[ends[side]] = true;
            step->strains[ends[side]] += job.strains[2 * i + side];
        }
    }
    sn_scratch_release(scratch, mark);
}

sn_machines sn_find_machines(sn_step *step)
{
    if (step->joints.count == 0)
        return (sn_machines){.contacts = step->contacts};
    sn_scratch *scratch = step->context->scratch;
    uint8_t *allowances = SN_SCRATCH_NEW_ZEROED(scratch, uint8_t, step->awake_count);
    step->is_jointed = SN_SCRATCH_NEW_ZEROED(scratch, bool, step->awake_count);
    step->strains = SN_SCRATCH_NEW_ZEROED(scratch, float, step->awake_count);
    for (size_t mark = sn_scratch_mark(scratch);; sn_scratch_release(scratch, mark)) {
        sn_grouping grouping = sn_group_machines(step, allowances);
        sn_pad_machines(scratch, &grouping);
        catalogue self = {step,
                          scratch,
                          SN_SCRATCH_NEW(scratch, shape, grouping.count),
                          SN_SCRATCH_NEW_ZEROED(scratch, shape *, grouping.count + 1),
                          0,
                          grouping.count + 1};
        shape **shapes = SN_SCRATCH_NEW(scratch, shape *, grouping.count);
        if (!find_shapes(&self, &grouping, allowances, shapes))
            continue;
        note_iterated_joints(step, grouping.joints);
        return fill_batches(&self, &grouping, shapes);
    }
}
