// The names by which a world and the things in it are known. An all-zero id is null.
#pragma once

#include <sinew/core/handle.h>

typedef struct sn_world sn_world;

typedef struct sn_body_id {
    sn_handle handle;
} sn_body_id;

typedef struct sn_joint_id {
    sn_handle handle;
} sn_joint_id;
