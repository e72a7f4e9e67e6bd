// Tells when files have been saved. It watches folders, because many editors save by writing another file and
// renaming it, or by deleting the file and creating it again.
#pragma once

#include <stdbool.h>

typedef struct sn_watcher sn_watcher;

sn_watcher *sn_watcher_create(void);
void sn_watcher_destroy(sn_watcher *watcher);

// Starts to watch a file, which need not exist yet. Adding one twice is harmless.
void sn_watcher_add(sn_watcher *watcher, const char *path);

// True once after a watched file has been written and closed, or replaced. Deleting a file is not a save,
// and neither is a change to any other file in its folder. Never blocks.
bool sn_watcher_poll(sn_watcher *watcher);
