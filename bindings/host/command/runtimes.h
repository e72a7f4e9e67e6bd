// The systems that `sinew pack` makes games for, and the runtime that it copies for each.
#pragma once

#include "core/bytes.h"
#include "platform/file.h"

typedef struct pack_target pack_target;

struct pack_target {
    const char *name;    // as --target takes it, and of its folder among the runtimes
    const char *runtime; // the file in that folder
    const char *needs;   // what players must have

    // Refuses a path that holds anything but an earlier pack.
    bool (*check_output)(const char *path, sn_error *error);
    // Writes the game, and gives its size in bytes.
    bool (*write)(const char *runtime, const sn_writer *archive, const char *path, size_t *size,
                  sn_error *error);
};

// The choices of --target, in the order of the table that pack_target_at reads.
#define PACK_TARGET_NAMES "linux|windows|web"

const pack_target *pack_target_at(int index);

// The one that this program runs on, or NULL if there is no runtime for it.
const pack_target *pack_own_target(void);

// The error says how to get a runtime that is missing.
bool runtime_find(const pack_target *target, char path[SN_PATH_SIZE], sn_error *error);
