// Joins the bodies of a step into islands by its constraints, as disjoint sets.
#include "physics/disjoint_sets.h"
#include "physics/world.h"

static void join(int32_t *parents, sn_constraint_list list)
{
    for (const sn_constraint *at = list.items; at < list.items + list.count; at++)
        if ((at->a | at->b) >= 0)
            sn_join_sets(parents, at->a, at->b);
}

const int32_t *sn_find_islands(sn_step *step)
{
    if (step->islands)
        return step->islands;
    int32_t *parents = sn_new_sets(step->world->context->scratch, step->body_count);
    join(parents, step->contacts);
    join(parents, step->joints);
    sn_flatten_sets(parents, step->body_count);
    return step->islands = parents;
}
