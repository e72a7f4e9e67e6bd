#include "physics/solver/machine/grouping.h"

#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "physics/disjoint_sets.h"

// Iteration passes a load through a light body only slowly, and meanwhile its contact acts as a spring. So a
// patch becomes a link if the mass that it may have to stop is this many times what its two bodies weigh.
#define BACKING_RATIO 6.0f
#define PRESSING_RATIO 20.0f // likewise, for what only touches a far heavier thing
#define DEEP_OVERLAP 0.005f  // metres
#define ANCHORED 1e30f       // the mass behind a body that joints tie to something immovable

enum { MOST_LOOPS = 1000, SHORT_LIST = 24 };
// How far a weight is followed through loose bodies, so that a lorry does not draw a whole heap into its
// machine.
enum { PRESSING_DEPTH = 3, MOST_PRESSED = 32 };

typedef struct sorter {
    const sn_step *step;
    sn_scratch *scratch;
    uint8_t *allowances;
    int count;         // of awake bodies
    int32_t *islands;  // disjoint sets
    int32_t *clusters; // sets of bodies that back each other
    float *masses;     // by body; 0 for one with no joint
    float *backings;   // by body: the mass that its joints put behind it
    float *pressures;  // by cluster: the far greater mass that touches it, or 0
    bool *is_anchored;
} sorter;

static int32_t node_body(const sorter *self, int32_t index)
{
    return index < self->count ? index : -1;
}

static int32_t some_body(const sorter *self, const sn_constraint *constraint)
{
    return node_body(self, constraint->a) >= 0 ? constraint->a : constraint->b;
}

static void connect(const sorter *self, int32_t *sets, const sn_constraint *constraint)
{
    if (node_body(self, constraint->a) >= 0 && node_body(self, constraint->b) >= 0)
        sn_join_sets(sets, constraint->a, constraint->b);
}

static bool is_in_machine(const sorter *self, const sn_constraint *joint)
{
    return self->allowances[some_body(self, joint)] != SN_WHEELS_ONLY ||
           sn_joint_type_of(joint) == SN_JOINT_WHEEL;
}

// Nets are told by counting, which is far quicker than finding that they cannot be factored.
static void exclude_nets(const sorter *self)
{
    sn_constraint_list joints = self->step->joints;
    if (joints.count <= MOST_LOOPS)
        return;
    size_t mark = sn_scratch_mark(self->scratch);
    int32_t *sets = sn_new_sets(self->scratch, self->count);
    int *loops = SN_SCRATCH_NEW_ZEROED(self->scratch, int, self->count);
    for (const sn_constraint *at = joints.items; at < joints.items + joints.count; at++)
        if (node_body(self, at->a) >= 0 && node_body(self, at->b) >= 0 && !sn_join_sets(sets, at->a, at->b))
            loops[at->a]++;
    sn_flatten_sets(sets, self->count);
    for (int i = 0; i < self->count; i++)
        loops[sets[i]] += sets[i] == i ? 0 : loops[i];
    for (int i = 0; i < self->count; i++)
        if (loops[sets[i]] > MOST_LOOPS)
            self->allowances[i] = SN_WHEELS_ONLY;
    sn_scratch_release(self->scratch, mark);
}

static float mass_of(const sorter *self, int32_t body)
{
    return self->masses[body] > 0 ? self->masses[body]
                                  : self->step->world->bodies.items[self->step->bodies[body]].mass;
}

// A limp limb swings aside, so what is beyond its joint does not back it.
static void weigh_backings(const sorter *self, const sn_constraint **joints, int count)
{
    int32_t *clusters = self->clusters;
    for (int i = 0; i < count; i++) {
        int32_t ends[2] = {node_body(self, joints[i]->a), node_body(self, joints[i]->b)};
        for (int side = 0; side < 2; side++)
            if (ends[side] >= 0)
                self->masses[ends[side]] = mass_of(self, ends[side]);
        if (joints[i]->features & SN_JOINT_IS_LIMP)
            continue;
        connect(self, clusters, joints[i]);
        if (ends[0] < 0 || ends[1] < 0)
            self->is_anchored[some_body(self, joints[i])] = true;
    }
    sn_flatten_sets(clusters, self->count);
    for (int i = 0; i < self->count; i++) {
        self->backings[clusters[i]] += self->masses[i];
        self->is_anchored[clusters[i]] |= self->is_anchored[i];
    }
    for (int i = 0; i < self->count; i++) {
        self->backings[i] = self->backings[clusters[i]];
        self->is_anchored[i] = self->is_anchored[clusters[i]];
    }
}

// Whether it is in a machine, or is pressed by one.
static bool is_involved(const sorter *self, int32_t body)
{
    return self->masses[body] > 0 || self->pressures[body] > 0;
}

static float cluster_mass(const sorter *self, int32_t body)
{
    return sn_maxf(self->backings[body], mass_of(self, body));
}

static bool may_be_guests(const sorter *self, const sn_constraint *patch)
{
    return node_body(self, patch->a) >= 0 && node_body(self, patch->b) >= 0 &&
           self->allowances[patch->a] == SN_WITH_GUESTS && self->allowances[patch->b] == SN_WITH_GUESTS;
}

// A crate under a portcullis, or a jointed table under a safe, has to pass the weight on. So its contacts are
// links too.
static void find_pressures(const sorter *self)
{
    sn_constraint_list contacts = self->step->contacts;
    for (int depth = 0, pressed = 0, before = -1; depth < PRESSING_DEPTH && pressed > before; depth++) {
        before = pressed;
        for (const sn_constraint *at = contacts.items;
             at < contacts.items + contacts.count && pressed < MOST_PRESSED; at++) {
            if (!may_be_guests(self, at) || (!is_involved(self, at->a) && !is_involved(self, at->b)))
                continue;
            int32_t ends[2] = {at->a, at->b};
            for (int side = 0; side < 2; side++) {
                float *pressure = &self->pressures[self->clusters[ends[side]]];
                float weight =
                    sn_maxf(cluster_mass(self, ends[!side]), self->pressures[self->clusters[ends[!side]]]);
                if (*pressure > 0 || weight <= PRESSING_RATIO * cluster_mass(self, ends[side]) ||
                    self->clusters[at->a] == self->clusters[at->b])
                    continue;
                *pressure = weight;
                pressed++;
            }
        }
    }
}

static bool is_pressed(const sorter *self, int32_t body)
{
    return body >= 0 && self->pressures[self->clusters[body]] > 0;
}

// To the ground, to a machine, or to what presses it.
static bool passes_pressure(const sorter *self, const sn_constraint *patch, int32_t body, int32_t other)
{
    return is_pressed(self, body) &&
           (other < 0 ||
            (may_be_guests(self, patch) && self->clusters[body] != self->clusters[other] &&
             (is_involved(self, other) || mass_of(self, other) > PRESSING_RATIO * cluster_mass(self, body))));
}

static bool is_backed(const sorter *self, int32_t body)
{
    return body >= 0 && self->masses[body] > 0 &&
           (self->is_anchored[body] || self->backings[body] > BACKING_RATIO * self->masses[body]);
}

static bool needs_link(const sorter *self, const sn_constraint *patch)
{
    int32_t ends[2] = {node_body(self, patch->a), node_body(self, patch->b)};
    if (passes_pressure(self, patch, ends[0], ends[1]) || passes_pressure(self, patch, ends[1], ends[0]))
        return true;
    if (!is_backed(self, ends[0]) && !is_backed(self, ends[1]))
        return false;
    if (ends[0] < 0 || ends[1] < 0)
        return true;
    // Two parts of one machine may have no way out of a deep overlap, and only a soft contact can give.
    if (self->clusters[ends[0]] == self->clusters[ends[1]] &&
        sn_patch_separation(&self->step->world->patches.items[patch->item]) < -DEEP_OVERLAP)
        return false;
    float alone = 0, backed = 0; // inverse masses
    for (int side = 0; side < 2; side++) {
        int32_t body = ends[side];
        if (self->allowances[body] != SN_WITH_GUESTS)
            return false;
        alone += 1 / mass_of(self, body);
        backed +=
            1 / (self->is_anchored[body] ? ANCHORED : sn_maxf(self->backings[body], mass_of(self, body)));
    }
    return alone > BACKING_RATIO * backed;
}

typedef struct keyed {
    uint64_t key;
    const sn_constraint *link;
} keyed;

static int compare_keys(const void *left, const void *right)
{
    const keyed *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->link > b->link) - (a->link < b->link);
}

// Most lists are short, and in order already.
static void sort_links(const sn_constraint **links, keyed *keys, int count)
{
    if (count > SHORT_LIST)
        qsort(keys, (size_t)count, sizeof *keys, compare_keys);
    for (int i = 1; i < count && count <= SHORT_LIST; i++) {
        keyed moved = keys[i];
        int at = i;
        for (; at > 0 && keys[at - 1].key > moved.key; at--)
            keys[at] = keys[at - 1];
        keys[at] = moved;
    }
    for (int i = 0; i < count; i++)
        links[i] = keys[i].link;
}

static int32_t node_of(const sorter *self, sn_machine *machine, int32_t *nodes, int32_t index)
{
    if (node_body(self, index) < 0)
        return -1;
    if (nodes[index] < 0) {
        nodes[index] = machine->node_count;
        machine->bodies[machine->node_count++] = index;
    }
    return nodes[index];
}

// Machines that were built alike come out with the same edges, and so can share a batch.
static void number_nodes(const sorter *self, sn_machine *machine, int32_t *nodes, keyed *keys)
{
    const sn_world *world = self->step->world;
    for (int i = 0; i < machine->joint_count; i++)
        keys[i] = (keyed){world->joints.items[machine->links[i]->item].serial, machine->links[i]};
    sort_links(machine->links, keys, machine->joint_count);
    for (int i = 0; i < machine->link_count; i++) {
        int32_t a = node_of(self, machine, nodes, machine->links[i]->a),
                b = node_of(self, machine, nodes, machine->links[i]->b);
        keys[i] = (keyed){sn_key_of_edge((sn_edge){a, b}), machine->links[i]};
    }
    sort_links(machine->links + machine->joint_count, keys + machine->joint_count,
               machine->link_count - machine->joint_count);
    for (int i = 0; i < machine->link_count; i++)
        machine->edges[i] = (sn_edge){node_of(self, machine, nodes, machine->links[i]->a),
                                      node_of(self, machine, nodes, machine->links[i]->b)};
}

// The joints come first among the links.
static void deal_links(const sorter *self, const sn_constraint **links, int joint_count, int link_count,
                       sn_grouping *result)
{
    sn_flatten_sets(self->islands, self->count);
    result->machines = SN_SCRATCH_NEW(self->scratch, sn_machine, joint_count);
    sn_machine **by_root = SN_SCRATCH_NEW_ZEROED(self->scratch, sn_machine *, self->count);
    for (int i = 0; i < link_count; i++) {
        sn_machine **machine = &by_root[self->islands[some_body(self, links[i])]];
        if (!*machine) {
            *machine = &result->machines[result->count++];
            **machine = (sn_machine){0};
        }
        (*machine)->link_count++;
        (*machine)->joint_count += i < joint_count;
    }
    const sn_constraint **dealt = SN_SCRATCH_NEW(self->scratch, const sn_constraint *, link_count);
    sn_edge *edges = SN_SCRATCH_NEW(self->scratch, sn_edge, link_count);
    for (sn_machine *machine = result->machines; machine < result->machines + result->count; machine++) {
        machine->links = dealt;
        machine->edges = edges;
        dealt += machine->link_count;
        edges += machine->link_count;
        machine->link_count = 0;
    }
    for (int i = 0; i < link_count; i++) {
        sn_machine *machine = by_root[self->islands[some_body(self, links[i])]];
        machine->links[machine->link_count++] = links[i];
    }

    int32_t *bodies = SN_SCRATCH_NEW(self->scratch, int32_t, self->count),
            *nodes = SN_SCRATCH_NEW(self->scratch, int32_t, self->count);
    for (int i = 0; i < self->count; i++)
        nodes[i] = -1;
    keyed *keys = SN_SCRATCH_NEW(self->scratch, keyed, link_count);
    for (sn_machine *machine = result->machines; machine < result->machines + result->count; machine++) {
        machine->bodies = bodies;
        number_nodes(self, machine, nodes, keys);
        bodies += machine->node_count;
    }
}

sn_grouping sn_group_machines(const sn_step *step, uint8_t *allowances)
{
    sn_scratch *scratch = step->context->scratch;
    sorter self = {step, scratch, allowances, step->awake_count};
    exclude_nets(&self);
    sn_grouping result = {.joints = step->joints, .contacts = step->contacts};
    const sn_constraint **links =
        SN_SCRATCH_NEW(scratch, const sn_constraint *, step->joints.count + step->contacts.count);
    const sn_constraint *last_joint = step->joints.items + step->joints.count;
    int count = 0;
    for (const sn_constraint *at = step->joints.items; at < last_joint; at++)
        if (is_in_machine(&self, at))
            links[count++] = at;
    int joint_count = count;
    if (joint_count == 0)
        return result;
    result.joints = (sn_constraint_list){SN_SCRATCH_NEW(scratch, sn_constraint, step->joints.count - count)};
    for (const sn_constraint *at = step->joints.items; at < last_joint && count < step->joints.count; at++)
        if (!is_in_machine(&self, at))
            result.joints.items[result.joints.count++] = *at;

    self.masses = SN_SCRATCH_NEW_ZEROED(scratch, float, self.count);
    self.backings = SN_SCRATCH_NEW_ZEROED(scratch, float, self.count);
    self.is_anchored = SN_SCRATCH_NEW_ZEROED(scratch, bool, self.count);
    self.clusters = sn_new_sets(scratch, self.count);
    self.pressures = SN_SCRATCH_NEW_ZEROED(scratch, float, self.count);
    weigh_backings(&self, links, joint_count);
    find_pressures(&self);
    result.contacts = (sn_constraint_list){SN_SCRATCH_NEW(scratch, sn_constraint, step->contacts.count)};
    for (const sn_constraint *at = step->contacts.items; at < step->contacts.items + step->contacts.count;
         at++) {
        if (needs_link(&self, at))
            links[count++] = at;
        else
            result.contacts.items[result.contacts.count++] = *at;
    }
    self.islands = sn_new_sets(scratch, self.count);
    for (int i = 0; i < count; i++)
        connect(&self, self.islands, links[i]);
    deal_links(&self, links, joint_count, count, &result);
    return result;
}

// What has to be the same in every lane of a link.
static unsigned variety_of(const sn_constraint *joint)
{
    return sn_joint_type_of(joint) << 16 | (joint->features & SN_JOINT_FLEXES);
}

bool sn_have_same_joints(const sn_machine *a, const sn_machine *b)
{
    if (a->joint_count != b->joint_count || a->node_count != b->node_count ||
        memcmp(a->edges, b->edges, (size_t)a->joint_count * sizeof *a->edges) != 0)
        return false;
    for (int i = 0; i < a->joint_count; i++)
        if (variety_of(a->links[i]) != variety_of(b->links[i]))
            return false;
    return true;
}

uint64_t sn_hash_joints(const sn_machine *machine)
{
    uint64_t hash = sn_hash_bytes((uint64_t)machine->node_count, machine->edges,
                                  (size_t)machine->joint_count * sizeof *machine->edges);
    for (int i = 0; i < machine->joint_count; i++)
        hash = hash * 31 + variety_of(machine->links[i]);
    return hash;
}
