// A file that has no name while it is written, so that a kill leaves no part of it behind.
#pragma once

#include <stdbool.h>

// Returns a descriptor, or -1 where the system or the folder's file system has no such files.
int sn_nameless_file_open(const char *folder);
bool sn_nameless_file_link(int file, const char *path);
