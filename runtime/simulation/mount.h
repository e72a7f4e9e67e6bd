// Where a light or an emitter is: at a point of the world, or carried by something that moves.
#pragma once

#include <sinew/core/handle.h>
#include <sinew/core/math.h>

struct sn_simulation;

typedef enum sn_parent_kind {
    SN_PARENT_NONE,
    SN_PARENT_BODY,
    SN_PARENT_CHARACTER,
    SN_PARENT_ATTACHMENT
} sn_parent_kind;

typedef struct sn_mount {
    sn_parent_kind kind;
    sn_handle parent;
    sn_vec3 position;  // in the world; used without a parent
    sn_vec3 offset;    // in the parent's space; used with one
    sn_vec3 direction; // unit, in the parent's axes
} sn_mount;

// False once its parent has been destroyed.
bool sn_mount_is_alive(const struct sn_simulation *simulation, const sn_mount *mount);

// These are in the world, `alpha` of the way from the previous tick to the latest.
sn_vec3 sn_mount_position(const struct sn_simulation *simulation, const sn_mount *mount, float alpha);
sn_vec3 sn_mount_direction(const struct sn_simulation *simulation, const sn_mount *mount, float alpha);

// Moves it to a point of the world, and keeps its parent.
void sn_mount_move(const struct sn_simulation *simulation, sn_mount *mount, sn_vec3 position);

// Leaves it where it is, with no parent.
void sn_mount_release(const struct sn_simulation *simulation, sn_mount *mount);
