#include "model/model_store.h"

#include <stdlib.h>
#include <string.h>

#include <sinew/import/import.h>
#include <sinew/model/limits.h>

#include "core/hash.h"
#include "model/arena.h"
#include "model/builder.h"
#include "model/fit_advice.h"
#include "model/piece.h"
#include "model/source_check.h"
#include "model/source_codec.h"
#include "platform/program.h"

enum { MAX_MODELS = 16384, MAX_GIB = 4, MAX_RECIPE_BYTES = 256 << 20, BUCKET_COUNT = 1024 };

typedef struct used_file {
    const char *path;
    uint64_t hash;
    struct used_file *next;
} used_file;

// One version of an entry's model. Each save of its file makes another.
typedef struct version {
    sn_model *model;
    used_file *files;
    uint64_t ingredients; // a digest of the versions of other entries that it was made from
    int serial;
    bool has_warned, has_advised;
    struct version *earlier; // in the whole store
} version;

struct model_entry {
    uint64_t key;
    model_recipe recipe; // all zero for a model that a script built
    version *accepted, *on_trial;
    bool is_expired;
    model_entry *next, *next_in_bucket;
};

// An entry comes after those that it is made from.
struct model_store {
    sn_arena arena;
    model_entry *first, *last, *buckets[BUCKET_COUNT];
    version *latest;
    uint64_t model_bytes;
    const sn_image *hashed_images; // those of the model that a piece was last cut from
    uint64_t images_hash;
    void (*watch)(void *user, const char *path);
    void *user;
};

model_store *model_store_create(void (*watch)(void *user, const char *path), void *user)
{
    model_store *store = calloc(1, sizeof *store);
    if (store)
        *store = (model_store){.arena = sn_arena_make(MAX_RECIPE_BYTES, NULL), .watch = watch, .user = user};
    return store;
}

void model_store_destroy(model_store *store)
{
    if (!store)
        return;
    for (version *each = store->latest; each; each = each->earlier)
        sn_model_destroy(each->model);
    sn_arena_free(&store->arena);
    free(store);
}

static version *current(const model_entry *entry)
{
    return entry->on_trial ? entry->on_trial : entry->accepted;
}

const sn_model *model_entry_model(const model_entry *entry)
{
    return current(entry)->model;
}

void model_entry_warn(model_entry *entry)
{
    version *shown = current(entry);
    for (int i = 0; !shown->has_warned && i < shown->model->warning_count; i++)
        sn_warn("%s: %s", shown->model->name, shown->model->warnings[i]);
    shown->has_warned = true;
}

static void advise(void *model, const char *advice)
{
    sn_warn("%s: %s", ((const sn_model *)model)->name, advice);
}

void model_store_advise_on_fit(model_store *store, const sn_model *model)
{
    version *shown = store->latest;
    while (shown && shown->model != model)
        shown = shown->earlier;
    if (shown && !shown->has_advised) {
        shown->has_advised = true;
        sn_advise_on_fit(model, advise, shown->model);
    }
}

static uint64_t hash_name(uint64_t hash, const char *name)
{
    return name ? sn_hash_bytes(hash, name, strlen(name) + 1) : sn_hash_mix(hash + 1);
}

static uint64_t key_of(const model_recipe *recipe)
{
    uint64_t base = recipe->base ? recipe->base->key : 0;
    uint64_t hash = hash_name(hash_name(base, recipe->path), recipe->part);
    hash = SN_HASH_VALUE(SN_HASH_VALUE(hash, recipe->scale), recipe->excluded_count);
    hash = SN_HASH_VALUE(hash, recipe->yaw);
    for (int i = 0; i < recipe->excluded_count; i++)
        hash = hash_name(hash, recipe->excluded[i]);
    for (int i = 0; i < recipe->loan_count; i++) {
        const model_loan *loan = &recipe->loans[i];
        hash = SN_HASH_VALUE(SN_HASH_VALUE(hash, loan->lender->key), loan->only_renamed);
        for (int j = 0; j < loan->rename_count; j++)
            hash = hash_name(hash_name(hash, loan->renames[j].from), loan->renames[j].to);
    }
    return hash;
}

static uint64_t ingredients_of(const model_recipe *recipe)
{
    uint64_t hash = recipe->base ? SN_HASH_VALUE(0, current(recipe->base)->serial) : 0;
    for (int i = 0; i < recipe->loan_count; i++)
        hash = SN_HASH_VALUE(hash, current(recipe->loans[i].lender)->serial);
    return hash;
}

// A file that cannot be read, as in the middle of a save, counts as unchanged.
static bool has_changed_files(const model_entry *entry)
{
    for (const used_file *file = current(entry)->files; file; file = file->next) {
        uint64_t hash = sn_model_file_hash(file->path);
        if (hash != 0 && hash != file->hash)
            return true;
    }
    return false;
}

static bool copy_name(sn_arena *arena, const char **name)
{
    return !*name || (*name = sn_arena_string(arena, *name)) != NULL;
}

static bool copy_loan(sn_arena *arena, model_loan *loan)
{
    sn_clip_rename *renames = SN_ARENA_NEW(arena, sn_clip_rename, loan->rename_count);
    for (int i = 0; renames && i < loan->rename_count; i++) {
        renames[i] = loan->renames[i];
        if (!copy_name(arena, &renames[i].from) || !copy_name(arena, &renames[i].to))
            return false;
    }
    loan->renames = renames;
    return renames != NULL;
}

static bool copy_recipe(sn_arena *arena, model_recipe *recipe)
{
    const char **excluded = SN_ARENA_NEW(arena, const char *, recipe->excluded_count);
    model_loan *loans = SN_ARENA_NEW(arena, model_loan, recipe->loan_count);
    bool ok = excluded && loans && copy_name(arena, &recipe->path) && copy_name(arena, &recipe->folder) &&
              copy_name(arena, &recipe->name) && copy_name(arena, &recipe->part);
    for (int i = 0; ok && i < recipe->excluded_count; i++) {
        excluded[i] = recipe->excluded[i];
        ok = copy_name(arena, &excluded[i]);
    }
    for (int i = 0; ok && i < recipe->loan_count; i++) {
        loans[i] = recipe->loans[i];
        ok = copy_loan(arena, &loans[i]);
    }
    recipe->excluded = excluded;
    recipe->loans = loans;
    return ok;
}

typedef struct file_notes {
    model_store *store;
    used_file *files;
} file_notes;

static void note_file(void *user, const char *path, uint64_t hash)
{
    file_notes *notes = user;
    notes->store->watch(notes->store->user, path);
    used_file *file = SN_ARENA_NEW(&notes->store->arena, used_file, 1);
    if (file && copy_name(&notes->store->arena, &path)) {
        *file = (used_file){path, hash, notes->files};
        notes->files = file;
    }
}

static sn_model *load_file(const model_recipe *recipe, sn_model_options options, file_notes *notes,
                           sn_error *error)
{
    char cache[SN_PATH_SIZE];
    sn_import_options import = {.model = options,
                                .name = recipe->name,
                                .game_folder = recipe->folder,
                                .cache_folder = sn_user_cache_folder(cache, "models") ? cache : NULL,
                                .on_file = note_file,
                                .user = notes};
    return sn_model_load(recipe->path, &import, error);
}

static sn_model *derive(const model_recipe *recipe, sn_model_options options, sn_error *error)
{
    const sn_model *base = model_entry_model(recipe->base);
    int node = recipe->part ? sn_model_find_node(base, recipe->part) : -1;
    sn_model *model = NULL;
    if (!recipe->part)
        model = sn_model_create_variant(base, &options, error);
    else if (node >= 0)
        model = sn_model_create_part(base, node, error);
    else
        sn_fail(error, "it has no node \"%.100s\", which the game uses as a part", recipe->part);
    if (!model)
        sn_fail_within(error, "%s", base->name);
    return model;
}

static bool has_room(const model_store *store, sn_error *error)
{
    if (store->latest && (store->latest->serial >= MAX_MODELS || store->model_bytes >> 30 >= MAX_GIB))
        return sn_fail(error, "a game may make at most %d different models, in %d GiB; use one again",
                       MAX_MODELS, MAX_GIB);
    return true;
}

// Takes over the model, which may be NULL after an error.
static version *add_version(model_store *store, sn_model *model, sn_error *error)
{
    version *added = model ? SN_ARENA_NEW(&store->arena, version, 1) : NULL;
    if (!added) {
        if (model)
            sn_fail(error, "out of memory");
        sn_model_destroy(model);
        return NULL;
    }
    *added = (version){.model = model, .earlier = store->latest};
    added->serial = store->latest ? store->latest->serial + 1 : 1;
    store->model_bytes += sn_model_size(model);
    return store->latest = added;
}

static version *follow_recipe(model_store *store, const model_recipe *recipe, sn_error *error)
{
    if (!has_room(store, error))
        return NULL;
    sn_borrowed_clips *borrowed = calloc((size_t)recipe->loan_count + 1, sizeof *borrowed);
    if (!borrowed) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    for (int i = 0; i < recipe->loan_count; i++) {
        const model_loan *loan = &recipe->loans[i];
        borrowed[i] = (sn_borrowed_clips){model_entry_model(loan->lender), loan->renames, loan->rename_count,
                                          loan->only_renamed};
    }
    sn_model_options options = {.scale = recipe->scale,
                                .yaw = recipe->yaw,
                                .excluded = recipe->excluded,
                                .borrowed = borrowed,
                                .excluded_count = recipe->excluded_count,
                                .borrowed_count = recipe->loan_count};
    file_notes notes = {store};
    sn_model *model =
        recipe->path ? load_file(recipe, options, &notes, error) : derive(recipe, options, error);
    free(borrowed);
    version *made = add_version(store, model, error);
    if (made) {
        made->files = notes.files;
        made->ingredients = ingredients_of(recipe);
    }
    return made;
}

static model_entry *find(const model_store *store, uint64_t key)
{
    model_entry *entry = store->buckets[key % BUCKET_COUNT];
    while (entry && entry->key != key)
        entry = entry->next_in_bucket;
    return entry;
}

// `made` may be NULL after an error.
static model_entry *add_entry(model_store *store, uint64_t key, model_recipe recipe, version *made,
                              sn_error *error)
{
    if (!made)
        return NULL;
    model_entry *entry = SN_ARENA_NEW(&store->arena, model_entry, 1);
    if (!entry || !copy_recipe(&store->arena, &recipe)) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    model_entry **bucket = &store->buckets[key % BUCKET_COUNT];
    *entry = (model_entry){.key = key, .recipe = recipe, .accepted = made, .next_in_bucket = *bucket};
    *(store->last ? &store->last->next : &store->first) = entry;
    return store->last = *bucket = entry;
}

model_entry *model_store_get(model_store *store, const model_recipe *recipe, sn_error *error)
{
    uint64_t key = key_of(recipe);
    model_entry *entry = find(store, key);
    if (!entry)
        return add_entry(store, key, *recipe, follow_recipe(store, recipe, error), error);
    if (current(entry)->ingredients != ingredients_of(recipe) ||
        (entry->is_expired && has_changed_files(entry))) {
        version *made = follow_recipe(store, recipe, error);
        if (!made)
            return NULL;
        entry->accepted = made;
        entry->on_trial = NULL;
    }
    entry->is_expired = false;
    return entry;
}

static bool hash_source(const sn_model_source *source, uint64_t *hash, sn_error *error)
{
    size_t size;
    uint8_t *bytes = sn_source_encode(source, &size);
    if (!bytes)
        return sn_fail(error, "out of memory");
    *hash = sn_hash_bytes(*hash, bytes, size);
    free(bytes);
    return true;
}

model_entry *model_store_get_built(model_store *store, const sn_model_source *source, sn_error *error)
{
    uint64_t key = 0;
    if (!sn_source_check(source, error) || !hash_source(source, &key, error))
        return NULL;
    model_entry *entry = find(store, key);
    if (entry || !has_room(store, error))
        return entry;
    version *made = add_version(store, sn_model_create(source, NULL, error), error);
    return add_entry(store, key, (model_recipe){0}, made, error);
}

// A level's thousands of pieces share its images, which are hashed once.
static bool hash_piece(model_store *store, sn_model_source piece, uint64_t *key, sn_error *error)
{
    if (piece.images != store->hashed_images) {
        store->hashed_images = piece.images;
        store->images_hash = 0;
        for (const sn_image *image = piece.images; image < piece.images + piece.image_count; image++)
            store->images_hash = sn_hash_bytes(SN_HASH_VALUE(store->images_hash, image->width), image->pixels,
                                               (size_t)image->width * (size_t)image->height * 4);
    }
    *key = piece.image_count > 0 ? store->images_hash : 0;
    piece.image_count = 0;
    return hash_source(&piece, key, error);
}

model_entry *model_store_get_piece(model_store *store, const sn_model *whole, int origin, const int *nodes,
                                   int node_count, sn_error *error)
{
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, error);
    sn_model_source piece;
    uint64_t key;
    bool is_described = sn_describe_piece(whole, origin, nodes, node_count, &arena, &piece) &&
                        hash_piece(store, piece, &key, error);
    model_entry *entry = is_described ? find(store, key) : NULL;
    if (!is_described || entry || !has_room(store, error)) {
        sn_arena_free(&arena);
        return entry;
    }
    version *made = add_version(store, sn_model_adopt(&piece, &arena, NULL, error), error);
    return add_entry(store, key, (model_recipe){0}, made, error);
}

void model_store_expire(model_store *store)
{
    for (model_entry *entry = store->first; entry; entry = entry->next)
        entry->is_expired = true;
}

bool model_store_has_changed_files(const model_store *store)
{
    for (const model_entry *entry = store->first; entry; entry = entry->next)
        if (!entry->is_expired && has_changed_files(entry))
            return true;
    return false;
}

bool model_store_begin_trial(model_store *store, void (*changed)(void *user, const char *name), void *user,
                             sn_error *error)
{
    for (model_entry *entry = store->first; entry; entry = entry->next) {
        if (entry->is_expired)
            continue;
        bool was_saved = has_changed_files(entry);
        if (!was_saved && current(entry)->ingredients == ingredients_of(&entry->recipe))
            continue;
        entry->on_trial = follow_recipe(store, &entry->recipe, error);
        if (!entry->on_trial)
            return false;
        if (was_saved)
            changed(user, entry->recipe.name);
    }
    return true;
}

void model_store_end_trial(model_store *store, bool accept)
{
    for (model_entry *entry = store->first; entry; entry = entry->next) {
        if (accept && entry->on_trial)
            entry->accepted = entry->on_trial;
        entry->on_trial = NULL;
    }
}
