// Libraries that are loaded only when a file needs them, so that a packed game starts without them.
#pragma once

#include <dlfcn.h>
#include <stdbool.h>
#include <string.h>

// `function` points to a function pointer. `library` is from dlopen, and may be NULL.
static inline bool sn_find_function(void *library, const char *name, void *function)
{
    void *address = library ? dlsym(library, name) : NULL;
    memcpy(function, &address, sizeof address);
    return address != NULL;
}
