#include "host/lua/sources.h"

#include <stdlib.h>
#include <string.h>

#include "core/system.h"
#include "platform/watcher.h"

#define SOURCE_SIZE_LIMIT ((size_t)64 << 20)

typedef struct source {
    struct source *next;
    sn_bytes accepted, on_trial;          // `data` is NULL where there is none
    uint64_t accepted_stamp, trial_stamp; // of an asset, whose bytes are not kept; else 0
    bool is_deleted;                      // on trial
    char path[];
} source;

struct sources {
    source *first;
    sn_watcher *watcher;
};

static void *allocate(size_t size)
{
    void *block = calloc(1, size);
    if (!block)
        sn_fatal("out of memory");
    return block;
}

sources *sources_create(bool watched)
{
    sources *all = allocate(sizeof *all);
    all->watcher = watched ? sn_watcher_create() : NULL;
    return all;
}

void sources_destroy(sources *all)
{
    sources_end_trial(all, false);
    while (all->first) {
        source *file = all->first;
        all->first = file->next;
        sn_bytes_free(&file->accepted);
        free(file);
    }
    sn_watcher_destroy(all->watcher);
    free(all);
}

static source *find_or_add(sources *all, const char *path)
{
    for (source *file = all->first; file; file = file->next)
        if (strcmp(file->path, path) == 0)
            return file;
    source *file = allocate(sizeof *file + strlen(path) + 1);
    memcpy(file->path, path, strlen(path));
    file->next = all->first;
    all->first = file;
    sources_watch(all, path);
    return file;
}

const sn_bytes *sources_text(sources *all, const char *path, sn_error *error)
{
    source *file = find_or_add(all, path);
    if (file->on_trial.data)
        return &file->on_trial;
    if (file->is_deleted) {
        sn_fail(error, "no such file");
        return NULL;
    }
    if (file->accepted.data || sn_file_read(path, SOURCE_SIZE_LIMIT, &file->accepted, error))
        return &file->accepted;
    return NULL;
}

uint64_t sources_stamp(sources *all, const char *path)
{
    source *file = find_or_add(all, path);
    if (file->accepted_stamp == 0)
        file->accepted_stamp = sn_file_stamp(path) | 1;
    return file->trial_stamp != 0 ? file->trial_stamp : file->accepted_stamp;
}

static bool are_equal(const sn_bytes *a, const sn_bytes *b)
{
    return a->data && b->data && a->size == b->size && memcmp(a->data, b->data, a->size) == 0;
}

bool sources_begin_trial(sources *all)
{
    bool any = false;
    for (source *file = all->first; file; file = file->next) {
        if (file->accepted_stamp != 0) {
            file->trial_stamp = sn_file_stamp(file->path);
            any |= file->trial_stamp != 0 && file->trial_stamp != file->accepted_stamp;
            continue;
        }
        sn_bytes_free(&file->on_trial);
        bool is_read = sn_file_read(file->path, SOURCE_SIZE_LIMIT, &file->on_trial, NULL);
        file->is_deleted = !is_read && file->accepted.data && sn_file_kind_of(file->path) != SN_FILE_REGULAR;
        if (!is_read || are_equal(&file->on_trial, &file->accepted))
            sn_bytes_free(&file->on_trial);
        any |= file->on_trial.data || file->is_deleted;
    }
    return any;
}

void sources_end_trial(sources *all, bool accept)
{
    for (source *file = all->first; file; file = file->next) {
        if (accept && file->trial_stamp != 0)
            file->accepted_stamp = file->trial_stamp;
        file->trial_stamp = 0;
        if (accept && (file->on_trial.data || file->is_deleted)) {
            sn_bytes replaced = file->accepted;
            file->accepted = file->on_trial;
            file->on_trial = replaced;
        }
        sn_bytes_free(&file->on_trial);
        file->is_deleted = false;
    }
}

void sources_watch(sources *all, const char *path)
{
    if (all->watcher)
        sn_watcher_add(all->watcher, path);
}

bool sources_poll(sources *all)
{
    return all->watcher && sn_watcher_poll(all->watcher);
}
