// Tells the hooks which coroutine is in control. The linker sends every call that hands it over to these
// wrappers, including those of the coroutine library.
#include "support/hooks.h"

#define HAS_CLOSETHREAD (LUA_VERSION_RELEASE_NUM >= 50406)

// NOLINTBEGIN(bugprone-reserved-identifier)
int __real_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count);
int __wrap_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count);
int __real_lua_resetthread(lua_State *L);
int __wrap_lua_resetthread(lua_State *L);
int __real_lua_closethread(lua_State *L, lua_State *from);
int __wrap_lua_closethread(lua_State *L, lua_State *from);

enum { MAX_NESTED_CLOSES = 50 };

int __wrap_lua_resume(lua_State *L, lua_State *from, int argument_count, int *result_count)
{
    hook_scope scope;
    hooks_enter(&scope, L, false);
    int status = __real_lua_resume(L, from, argument_count, result_count);
    hooks_leave(&scope);
    return status;
}

// This runs the coroutine's __close metamethods. Lua does not always count how deeply one close leads to
// another, so a long chain of them would overflow the C stack.
int __wrap_lua_closethread(lua_State *L, lua_State *from)
{
    static int nested;
    if (nested >= MAX_NESTED_CLOSES && lua_checkstack(L, 1)) {
        lua_pushliteral(L, "too many coroutines are closing one another");
        return LUA_ERRRUN;
    }
    hook_scope scope;
    hooks_enter(&scope, L, false);
    nested++;
#if HAS_CLOSETHREAD
    int status = __real_lua_closethread(L, from);
#else
    (void)from;
    int status = __real_lua_resetthread(L);
#endif
    nested--;
    hooks_leave(&scope);
    return status;
}

int __wrap_lua_resetthread(lua_State *L)
{
    return __wrap_lua_closethread(L, NULL);
}
// NOLINTEND(bugprone-reserved-identifier)
