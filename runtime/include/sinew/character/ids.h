// The names by which a cast and the things in it are known. An all-zero id is null.
#pragma once

#include <sinew/core/handle.h>

typedef struct sn_cast sn_cast;

typedef struct sn_character_id {
    sn_handle handle;
} sn_character_id;

typedef struct sn_attachment_id {
    sn_handle handle;
} sn_attachment_id;

typedef struct sn_goal_id {
    sn_handle handle;
} sn_goal_id;

typedef struct sn_grip_id {
    sn_handle handle;
} sn_grip_id;

typedef struct sn_spring_id {
    sn_handle handle;
} sn_spring_id;
