// For testing with a Lua that comes only as a shared library, where the linker cannot wrap Lua's own calls.
// These definitions take the place of the library's, and lead to the same wrappers.
#include <dlfcn.h>
#include <lua.h>

// NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses)
#define INTERPOSE(type, name, parameters, arguments)   \
    type __wrap_##name parameters;                     \
    type __real_##name parameters;                     \
    type name parameters;                              \
    type name parameters                               \
    {                                                  \
        return __wrap_##name arguments;                \
    }                                                  \
    type __real_##name parameters                      \
    {                                                  \
        static type(*real) parameters;                 \
        if (!real)                                     \
            *(void **)&real = dlsym(RTLD_NEXT, #name); \
        return real arguments;                         \
    }

INTERPOSE(double, pow, (double x, double y), (x, y))
INTERPOSE(int, lua_resume, (lua_State * L, lua_State *from, int count, int *results),
          (L, from, count, results))
INTERPOSE(int, lua_closethread, (lua_State * L, lua_State *from), (L, from))
INTERPOSE(const void *, lua_topointer, (lua_State * L, int index), (L, index))
// NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses)
