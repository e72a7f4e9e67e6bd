#pragma once

#include "support/object.h"

extern const object_kind JOINT_KIND;

// A float that is positive, or nil for 0.
extern const option_type OPTION_BREAK_FORCE;

typedef enum joint_event { JOINT_BREAK } joint_event;
