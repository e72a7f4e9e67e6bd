// Every model that a game has asked for, kept outside the heap. An entry stands for a recipe, and holds the
// model that the recipe gives with today's files. Earlier models are kept too, since snapshots point to them.
#pragma once

#include <sinew/model/source.h>

typedef struct model_store model_store;
typedef struct model_entry model_entry;

typedef struct model_loan {
    model_entry *lender;
    const sn_clip_rename *renames;
    int rename_count;
    bool only_renamed;
} model_loan;

// A file with options, another entry with options, or a part of another entry.
typedef struct model_recipe {
    const char *path, *folder; // absolute: the file, and the game's folder
    const char *name;          // what the script calls the file
    model_entry *base;
    const char *part; // a node of `base`, or NULL

    float scale, yaw;
    const char *const *excluded;
    const model_loan *loans;
    int excluded_count, loan_count;
} model_recipe;

// `watch` is told of each file that a model is read from.
model_store *model_store_create(void (*watch)(void *user, const char *path), void *user);
// NULL is allowed.
void model_store_destroy(model_store *store);

// The same recipe, or a source with the same contents, always gives the same entry. NULL with an error.
model_entry *model_store_get(model_store *store, const model_recipe *recipe, sn_error *error);
model_entry *model_store_get_built(model_store *store, const sn_model_source *source, sn_error *error);

// As sn_describe_piece has it, of one of the store's models. It too is known by its contents, so a save of
// that model's file never changes it.
model_entry *model_store_get_piece(model_store *store, const sn_model *whole, int origin, const int *nodes,
                                   int node_count, sn_error *error);

// Makes each entry look at its files again when it is next asked for.
void model_store_expire(model_store *store);

// During a reload, the new model, which is on trial. Otherwise the last that was accepted.
const sn_model *model_entry_model(const model_entry *entry);

// Writes its model's warnings to standard error, unless that has been done.
void model_entry_warn(model_entry *entry);

// Likewise for what will make a model a poor ragdoll.
void model_store_advise_on_fit(model_store *store, const sn_model *model);

bool model_store_has_changed_files(const model_store *store);

// Makes a new model on trial for each entry whose files have changed, or that is made from one that has, and
// calls `changed` with the name of each entry whose own files changed.
bool model_store_begin_trial(model_store *store, void (*changed)(void *user, const char *name), void *user,
                             sn_error *error);
void model_store_end_trial(model_store *store, bool accept);
