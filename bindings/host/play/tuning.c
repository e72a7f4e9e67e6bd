#include "host/play/tuning.h"

#include "host/lua/state.h"
#include "host/reload/reload.h"
#include "host/report.h"

#include <string.h>

static bool apply(instance *self, const sn_tuning *change, problem *outcome)
{
    *outcome = (problem){0};
    const tunable *known = tunables_find(self->host.tunables, change->name);
    if (!known || !known->is_read_at_top_level) {
        tunables_set(self->host.tunables, self->game.context->heap, change);
        return true;
    }
    sn_snapshot *before = sn_snapshot_take(self->snapshots);
    if (!before) {
        *outcome = (problem){.text = "there is not enough memory to run the top level safely"};
        return false;
    }
    tunables_set(self->host.tunables, self->game.context->heap, change);
    bool applied = reload_retune(self->game.L, change->name);
    problem_take(outcome, self->game.L);
    if (!applied)
        sn_snapshot_restore(self->snapshots, before);
    sn_snapshot_release(self->snapshots, before);
    return applied;
}

static int count_applied(const instance *self)
{
    const tunables *all = self->host.tunables;
    return all->moment == instance_tick(self) ? all->applied : 0;
}

static void count_one_more(instance *self)
{
    self->host.tunables->applied = count_applied(self) + 1;
    self->host.tunables->moment = instance_tick(self);
}

bool tuning_change(instance *self, sn_journal *journal, const sn_tuning *change, problem *outcome)
{
    if (!apply(self, change, outcome))
        return false;
    sn_journal_add_tuning(journal, instance_tick(self), change);
    count_one_more(self);
    return true;
}

void tuning_catch_up(instance *self, const sn_journal *journal)
{
    for (sn_tuning change; sn_journal_tuning(journal, instance_tick(self), count_applied(self), &change);) {
        problem outcome;
        if (!apply(self, &change, &outcome))
            report("the recorded change to \"%s\" does not fit this code: %s", change.name, outcome.text);
        count_one_more(self);
    }
}

void tuning_note_save(instance *self)
{
    self->host.tunables->code_version++;
}

// A call in a function may not come for a long time, so the text decides. A name that the game puts together
// returns when it is next asked for.
void tuning_drop_unused(instance *self)
{
    tunables *all = self->host.tunables;
    for (int i = 0; i < all->all.count; i++) {
        tunable *each = &all->all.items[i];
        char path[SN_PATH_SIZE], quoted[2][SN_TUNABLE_NAME_SIZE + 2];
        if (each->read_version == all->code_version || !each->file[0] ||
            !sn_path_join(path, self->game.folder, each->file, NULL))
            continue;
        snprintf(quoted[0], sizeof quoted[0], "\"%s\"", each->plain.name);
        snprintf(quoted[1], sizeof quoted[1], "'%s'", each->plain.name);
        const sn_bytes *text = sources_text(self->scripts->sources, path, NULL);
        each->is_offered = text && (strstr((const char *)text->data, quoted[0]) ||
                                    strstr((const char *)text->data, quoted[1]));
    }
}
