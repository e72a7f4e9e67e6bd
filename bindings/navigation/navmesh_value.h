// What the files that bind navigation share.
#pragma once

#include "navigation/navigation.h"
#include "support/object.h"

extern const object_kind NAVMESH_KIND;

// A character, a body or a point.
sn_nav_goal check_goal(lua_State *L, int index, const char *what);
