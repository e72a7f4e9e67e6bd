// A file counts as saved when its status has changed and then held still. Events from its folder say when to
// look, and whether a writer still has it open. A slow sweep covers the places that send no events: network
// and container mounts, the targets of links, folders that were themselves replaced, and systems other than
// Linux.
#include "platform/watcher.h"

#include <stdlib.h>
#include <string.h>

#include "core/system.h"
#include "platform/disk.h"
#include "platform/folder_events.h"

// Seconds.
static const double SWEEP_INTERVAL = 0.1;
static const double SETTLE_TIME = 0.01;    // lets the files of one "save all" arrive together
static const double BLIND_PATIENCE = 0.05; // with no events, holding still is the only sign of the end
static const double EMPTY_PATIENCE = 0.15; // some editors empty a file, close it, and then write it
static const double WRITER_PATIENCE = 1;   // some programs never close what they write

typedef struct watched_file {
    struct watched_file *next;
    int folder;              // its number in events, or -1
    uint64_t reported, seen; // digests of its status; 0 while it is missing
    double seen_at;
    bool is_empty, is_being_written;
    char path[];
} watched_file;

struct sn_watcher {
    int events; // or -1
    watched_file *first;
    double now, next_sweep; // as of the last poll
};

sn_watcher *sn_watcher_create(void)
{
    sn_watcher *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        sn_fatal("out of memory");
    watcher->events = sn_folder_events_open();
    return watcher;
}

void sn_watcher_destroy(sn_watcher *watcher)
{
    if (!watcher)
        return;
    while (watcher->first) {
        watched_file *file = watcher->first;
        watcher->first = file->next;
        free(file);
    }
    sn_folder_events_close(watcher->events);
    free(watcher);
}

static void watch_folder(const sn_watcher *watcher, watched_file *file)
{
    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, file->path);
    file->folder = sn_folder_events_add(watcher->events, folder);
}

static void look_at(const sn_watcher *watcher, watched_file *file, double now)
{
    sn_disk_status status = sn_disk_status_of(file->path);
    if (status.stamp != file->seen) {
        file->is_empty = status.kind != SN_FILE_MISSING && status.size == 0;
        file->seen = status.stamp;
        file->seen_at = now;
        watch_folder(watcher, file); // it may be a new folder of the same name
    }
}

void sn_watcher_add(sn_watcher *watcher, const char *path)
{
    for (const watched_file *file = watcher->first; file; file = file->next)
        if (strcmp(file->path, path) == 0)
            return;
    watched_file *file = calloc(1, sizeof *file + strlen(path) + 1);
    if (!file)
        sn_fatal("out of memory");
    memcpy(file->path, path, strlen(path) + 1);
    file->next = watcher->first;
    watcher->first = file;
    watch_folder(watcher, file);
    look_at(watcher, file, 0);
    file->reported = file->seen;
}

static void note_event(void *user, int folder, const char *name, sn_folder_event event)
{
    sn_watcher *watcher = user;
    for (watched_file *file = watcher->first; file; file = file->next) {
        if (file->folder != folder || strcmp(sn_path_name(file->path), name) != 0)
            continue;
        file->is_being_written = event == SN_FILE_BEING_WRITTEN;
        if (event == SN_FILE_COMPLETED)
            file->reported = 0; // on a coarse clock, two saves can leave the same status
        look_at(watcher, file, watcher->now);
    }
}

static bool has_settled(const watched_file *file, double now)
{
    double usual = file->folder < 0 ? BLIND_PATIENCE : SETTLE_TIME;
    double patience = file->is_being_written ? WRITER_PATIENCE : (file->is_empty ? EMPTY_PATIENCE : usual);
    return now - file->seen_at >= patience;
}

bool sn_watcher_poll(sn_watcher *watcher)
{
    double now = watcher->now = sn_clock_seconds();
    bool sweeps = now >= watcher->next_sweep;
    if (sweeps)
        watcher->next_sweep = now + SWEEP_INTERVAL;
    sn_folder_events_read(watcher->events, note_event, watcher);

    bool any_saved = false;
    bool all_settled = true;
    for (watched_file *file = watcher->first; file; file = file->next) {
        if (sweeps || file->seen != file->reported)
            look_at(watcher, file, now);
        if (file->seen != 0 && file->seen != file->reported) {
            any_saved = true;
            all_settled = all_settled && has_settled(file, now);
        }
    }
    if (!any_saved || !all_settled)
        return false;
    for (watched_file *file = watcher->first; file; file = file->next) {
        file->reported = file->seen;
        file->is_being_written = false;
    }
    return true;
}
