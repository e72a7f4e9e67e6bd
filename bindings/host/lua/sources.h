// The texts of a game's script files, kept outside the heap. A file is read once, and changes only when a
// save is accepted, so a tick that runs again after a rewind finds the text it found before.
#pragma once

#include "platform/file.h"

typedef struct sources sources;

// With `watched`, every path that is asked for is watched for saves, even if there is no such file yet.
sources *sources_create(bool watched);
void sources_destroy(sources *all);

// The text of a file, valid until the next call that takes `all`: the one on trial if there is one, else the
// accepted one. NULL if the file cannot be read.
const sn_bytes *sources_text(sources *all, const char *path, sn_error *error);

// The same for an asset, of which only a number is kept that changes with each save.
uint64_t sources_stamp(sources *all, const char *path);

// Reads every known file again, and puts the texts that differ on trial. Returns whether there are any. A
// file that has been deleted has no text on trial; one that is there but cannot be read counts as unchanged.
bool sources_begin_trial(sources *all);
void sources_end_trial(sources *all, bool accept);

// Watches a file whose changes someone else keeps track of.
void sources_watch(sources *all, const char *path);
// True once after a watched file has been saved.
bool sources_poll(sources *all);
