// Joins the bodies of a step into islands by its constraints, as disjoint sets.
#include "core/scratch.h"
#include "physics/world.h"

static int32_t find_root(int32_t *parents, int32_t node)
{
    for (; parents[node] != node; node = parents[node])
        parents[node] = parents[parents[node]];
    return node;
}

static void join(int32_t *parents, sn_constraint_list list)
{
    for (int n = 0; n < list.count; n++) {
        const sn_constraint *at = &list.items[n];
        if ((at->a | at->b) < 0)
            continue;
        int32_t a = find_root(parents, at->a), b = find_root(parents, at->b);
        parents[sn_maxi(a, b)] = sn_mini(a, b);
    }
}

const int32_t *sn_find_islands(sn_step *step)
{
    if (step->islands)
        return step->islands;
    int32_t *parents = SN_SCRATCH_NEW(step->world->context->scratch, int32_t, step->body_count);
    for (int i = 0; i < step->body_count; i++)
        parents[i] = i;
    join(parents, step->contacts);
    join(parents, step->joints);
    // A parent comes before its children, so one pass takes each to its root.
    for (int i = 0; i < step->body_count; i++)
        parents[i] = parents[parents[i]];
    return step->islands = parents;
}
