#pragma once

#include "support/object.h"

extern const object_kind JOINT_KIND;

typedef enum joint_event { JOINT_BREAK } joint_event;
