// Files that have a path only while they are held. Linux and Windows delete them even if the process is
// killed.
#pragma once

#include "platform/path.h"

#include <stdio.h>

// Makes an empty one, and returns the stream that holds it. NULL, with errno set, on failure.
FILE *sn_scratch_file_create(char path[SN_PATH_SIZE]);
void sn_scratch_file_destroy(FILE *holder, const char *path);

// fopen, for one of these.
FILE *sn_scratch_file_open(const char *path, const char *mode);
