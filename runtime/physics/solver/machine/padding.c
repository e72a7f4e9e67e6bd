// Lets machines with the same joints share a batch though they touch different things, as cars on rough
// ground do. Each is given every patch that the others have, and those that it lacks do nothing.
#include <stdlib.h>
#include <string.h>

#include "physics/solver/machine/grouping.h"

enum { LEAST_PADDED = 4 };       // machines: fewer would save little
enum { MOST_PADDED_NODES = 24 }; // however they are linked, so few are never too costly to factor

static const sn_constraint absent_patch = {SN_NONE, -1, -1, .kind = 1};

typedef struct member {
    uint64_t family;
    sn_machine *machine;
} member;

// Within a family, those with about as many patches come together.
static int compare_members(const void *left, const void *right)
{
    const member *a = left, *b = right;
    if (a->family != b->family)
        return a->family < b->family ? -1 : 1;
    if (a->machine->link_count != b->machine->link_count)
        return a->machine->link_count - b->machine->link_count;
    return (a->machine > b->machine) - (a->machine < b->machine);
}

// Each machine's patches are in the order of their edges' keys, so this is a merge.
static void pad_together(sn_scratch *scratch, const member *members, int count)
{
    int joint_count = members[0].machine->joint_count, most = joint_count, total = joint_count,
        next[SN_LANES];
    for (int i = 0; i < count; i++)
        most += members[i].machine->link_count - joint_count;
    sn_edge *edges = SN_SCRATCH_NEW(scratch, sn_edge, most);
    const sn_constraint **links[SN_LANES];
    memcpy(edges, members[0].machine->edges, (size_t)joint_count * sizeof *edges);
    for (int i = 0; i < count; i++) {
        links[i] = SN_SCRATCH_NEW(scratch, const sn_constraint *, most);
        for (next[i] = 0; next[i] < joint_count; next[i]++)
            links[i][next[i]] = members[i].machine->links[next[i]];
    }
    for (;; total++) {
        uint64_t keys[SN_LANES], least = UINT64_MAX;
        for (int i = 0; i < count; i++) {
            const sn_machine *machine = members[i].machine;
            keys[i] = next[i] < machine->link_count ? sn_key_of_edge(machine->edges[next[i]]) : UINT64_MAX;
            if (keys[i] < least) {
                least = keys[i];
                edges[total] = machine->edges[next[i]];
            }
        }
        if (least == UINT64_MAX)
            break;
        for (int i = 0; i < count; i++)
            links[i][total] = keys[i] == least ? members[i].machine->links[next[i]++] : &absent_patch;
    }
    for (int i = 0; i < count; i++) {
        members[i].machine->links = links[i];
        members[i].machine->edges = edges;
        members[i].machine->link_count = total;
    }
}

void sn_pad_machines(sn_scratch *scratch, const sn_grouping *grouping)
{
    bool has_patches = false;
    for (int i = 0; i < grouping->count; i++)
        has_patches |= grouping->machines[i].link_count > grouping->machines[i].joint_count;
    if (!has_patches || grouping->count < LEAST_PADDED)
        return;
    member *members = SN_SCRATCH_NEW(scratch, member, grouping->count);
    int count = 0;
    for (sn_machine *machine = grouping->machines; machine < grouping->machines + grouping->count; machine++)
        if (machine->node_count <= MOST_PADDED_NODES)
            members[count++] = (member){sn_hash_joints(machine), machine};
    qsort(members, (size_t)count, sizeof *members, compare_members);
    for (int first = 0, end = 0; first < count; first = end) {
        while (end < count && sn_have_same_joints(members[first].machine, members[end].machine))
            end++;
        for (int at = first; at < end && end - first >= LEAST_PADDED; at += SN_LANES)
            pad_together(scratch, members + at, sn_mini(SN_LANES, end - at));
    }
}
