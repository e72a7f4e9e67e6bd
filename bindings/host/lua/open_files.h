// The C streams behind Lua's file handles. A handle lives in the heap and holds only an id, a path and a
// position, so a restored one finds its stream here, or opens the file again.
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

enum { OPEN_FILE_LIMIT = 64 };

typedef struct open_file {
    uint64_t id; // 0 for a free slot
    uint64_t last_use;
    FILE *stream;
    long position; // what its handle was last told; a handle that says otherwise has been rewound
    bool is_pipe, can_reopen;
} open_file;

typedef struct open_files {
    open_file slots[OPEN_FILE_LIMIT];
    uint64_t clock;
} open_files;

// Takes over a stream and returns its id, which is never used again. When the slots are full, the stream that
// has been idle longest is closed, if possible one that can be opened again: a rewind can leave streams that
// no handle will ever close.
uint64_t open_files_add(open_files *files, open_file file);

// NULL if it has been closed.
open_file *open_files_find(open_files *files, uint64_t id);

// Returns what fclose or pclose did, or 0 if it was closed already.
int open_files_close(open_files *files, uint64_t id);
void open_files_close_all(open_files *files);
