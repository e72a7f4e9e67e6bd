// What library.js does for the C code.
#pragma once

#include <stdbool.h>

// Gives the browser its turn, until it is time to draw. False if the player is leaving the page, and the
// program has to end without another wait. Asyncify unwinds the stack meanwhile, so no call on it may be
// through a pointer: see cmake/web.cmake.
bool sn_page_await_frame(void);
