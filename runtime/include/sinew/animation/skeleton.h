// A skeleton: named joints, their parents and their rest pose. Immutable, and outside the heap.
#pragma once

#include <sinew/core/error.h>
#include <sinew/core/math.h>

#include <stdbool.h>

enum { SN_MAX_JOINTS = 1024, SN_NO_JOINT = -1 };

// Scales, then rotates, then translates.
typedef struct sn_trs {
    sn_vec3 position;
    sn_quat rotation;
    sn_vec3 scale;
} sn_trs;

#define SN_TRS_IDENTITY ((sn_trs){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}})

typedef struct sn_skeleton_joint {
    const char *name; // unique in the skeleton
    int parent;       // an earlier joint, or SN_NO_JOINT. There may be several roots
    sn_trs rest;      // relative to the parent; a root is relative to model space
} sn_skeleton_joint;

typedef struct sn_skeleton sn_skeleton;

// Copies the joints, which keep their indices. Rest rotations are normalised.
sn_skeleton *sn_skeleton_create(const sn_skeleton_joint *joints, int joint_count, sn_error *error);
void sn_skeleton_destroy(sn_skeleton *skeleton);

int sn_skeleton_joint_count(const sn_skeleton *skeleton);
const char *sn_skeleton_joint_name(const sn_skeleton *skeleton, int joint);
int sn_skeleton_parent(const sn_skeleton *skeleton, int joint);
sn_trs sn_skeleton_rest_local(const sn_skeleton *skeleton, int joint);
sn_trs sn_skeleton_rest_model(const sn_skeleton *skeleton, int joint);

// Returns the joint's index, or SN_NO_JOINT with an error that suggests the nearest name. `error` may be
// NULL.
int sn_skeleton_find(const sn_skeleton *skeleton, const char *name, sn_error *error);

// Whether `joint` is `ancestor` or lies below it. Constant time.
bool sn_skeleton_is_under(const sn_skeleton *skeleton, int joint, int ancestor);

// Lists `root` and every joint below it, parents before children. The list lives as long as the skeleton.
const int *sn_skeleton_subtree(const sn_skeleton *skeleton, int root, int *count);
