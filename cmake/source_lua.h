// LUA_USER_H for a Lua that Sinew compiles. It does by renaming what the linker's --wrap does to a system's
// Lua: the file that defines a function has it as __real_, and all others call __wrap_.
#pragma once

#ifdef lapi_c
#define lua_topointer __real_lua_topointer
#else
#define lua_topointer __wrap_lua_topointer
#endif

#ifdef ldo_c
#define lua_resume __real_lua_resume
#else
#define lua_resume __wrap_lua_resume
#endif

#ifdef lstate_c
#define lua_resetthread __real_lua_resetthread
#define lua_closethread __real_lua_closethread
#else
#define lua_resetthread __wrap_lua_resetthread
#define lua_closethread __wrap_lua_closethread
#endif

#if defined(LUA_CORE) || defined(LUA_LIB)
#include <math.h>
#include <stdio.h>

double __wrap_pow(double x, double y);
#define pow __wrap_pow

#ifdef _WIN32 // where tmpnam() names a file in the root of the drive
#include <stdlib.h>
#define LUA_TMPNAMBUFSIZE 1024
#define lua_tmpnam(out, failed)                                       \
    {                                                                 \
        char *name = _tempnam(NULL, "lua_");                          \
        failed = !name || snprintf(out, sizeof out, "%s", name) <= 0; \
        free(name);                                                   \
    }
#endif

// Each C library writes %p in its own way, and a script can see the text.
int allocator_format_pointer(char *out, size_t size, const char *format, const void *pointer);
#undef l_sprintf
#define l_sprintf(out, size, format, value) \
    _Generic(value, void *: allocator_format_pointer, const void *: allocator_format_pointer, default: snprintf)( \
        out, size, format, value)
#endif
