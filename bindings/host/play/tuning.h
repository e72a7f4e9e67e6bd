// Brings tuned values into a running game. Call these between ticks, with no Lua call live.
#pragma once

#include "host/play/instance.h"
#include "host/play/problem.h"

// Makes a change and adds it to the journal, after the moment that ran last. Top levels that read the value
// run again, as for a save. The outcome is their warnings; or else their error, and nothing has changed.
bool tuning_change(instance *self, sn_journal *journal, const sn_tuning *change, problem *outcome);

// Makes the journal's changes for this tick, unless the heap has them. Call it on arriving at any tick.
void tuning_catch_up(instance *self, const sn_journal *journal);

// Call it before applying saved files: from then on, an edited default replaces the tuned value.
void tuning_note_save(instance *self);

// Call it after: takes out of the panel what the files have stopped asking for.
void tuning_drop_unused(instance *self);
