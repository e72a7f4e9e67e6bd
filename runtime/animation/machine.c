#include "animation/animator.h"

sn_state_def sn_default_state_def(void)
{
    return (sn_state_def){.speed = 1};
}

sn_transition_def sn_default_transition_def(void)
{
    return (sn_transition_def){.fade = SN_DEFAULT_FADE};
}

sn_layer_def sn_default_layer_def(void)
{
    return (sn_layer_def){.weight = 1};
}

sn_machine *sn_machine_create(sn_heap *heap, const char *name, const sn_machine_def *def, sn_error *error)
{
    if (!name) {
        sn_fail(error, "a state machine needs a name");
        return NULL;
    }
    sn_machine *machine = SN_HEAP_NEW(heap, sn_machine, 1);
    machine->heap = heap;
    machine->name = sn_name_pool_add(&machine->names, heap, name);
    if (sn_machine_redefine(machine, def, error))
        return machine;
    sn_machine_destroy(machine);
    return NULL;
}

bool sn_machine_redefine(sn_machine *machine, const sn_machine_def *def, sn_error *error)
{
    sn_graph *graph = sn_graph_create(machine, def, error);
    bool fits = graph != NULL;
    const sn_clip_set *checked = NULL;
    for (const sn_animator *user = machine->first_user; user && fits; user = user->next_user) {
        fits = user->def.clips == checked || sn_graph_fits(graph, user->def.clips, error);
        checked = user->def.clips;
    }
    if (!fits) {
        sn_graph_destroy(machine->heap, graph);
        return sn_fail_within(error, "state machine \"%s\"", machine->name);
    }
    sn_graph *old = machine->graph;
    machine->graph = graph;
    for (sn_animator *user = machine->first_user; user; user = user->next_user)
        sn_animator_bind(user, user->def);
    sn_graph_destroy(machine->heap, old);
    return true;
}

void sn_machine_destroy(sn_machine *machine)
{
    if (!machine)
        return;
    sn_graph_destroy(machine->heap, machine->graph);
    sn_name_pool_clear(&machine->names, machine->heap);
    sn_heap_free(machine->heap, machine);
}

const char *sn_machine_name(const sn_machine *machine)
{
    return machine->name;
}

int sn_machine_state_count(const sn_machine *machine)
{
    return machine->graph->layers[0].state_count;
}

sn_state_payload sn_machine_state_payload(const sn_machine *machine, int state)
{
    bool exists = state >= 0 && state < sn_machine_state_count(machine);
    return exists ? machine->graph->layers[0].states[state].payload : (sn_state_payload){0};
}
