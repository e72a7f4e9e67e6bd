// Temporary files, in the folder that TMPDIR names or else in /tmp.
#pragma once

#include "platform/path.h"

#include <stdio.h>

// Makes a new, empty file to write and read. NULL, with errno set, on failure.
FILE *sn_temporary_file_create(char path[SN_PATH_SIZE]);
