// Something that watches over a run from outside it, as the debugger does.
#pragma once

#include "host/play/timeline.h"

typedef struct supervisor supervisor;
struct supervisor {
    // Called before each frame, with no Lua call live. It may move the timeline, or wait up to `seconds`.
    void (*before_frame)(supervisor *self, double seconds);

    // The run sets these. The timeline is NULL before and after it.
    timeline *timeline;
    display *display;
    bool has_ended; // no frame will follow, though sinew.quitting may
};
