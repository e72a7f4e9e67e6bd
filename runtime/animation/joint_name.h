// What a joint's name says about it, across the conventions of Blender, Mixamo, 3ds Max, Unreal and motion
// capture.
#pragma once

#include <stdbool.h>

typedef struct sn_joint_name {
    char key[48];   // lower-case letters, without namespace, side, numbers or tags: "mixamorig:LeftUpLeg" is
                    // "upleg"
    int side;       // 0 for left, 1 for right, or -1
    bool is_helper; // an IK control, a pole target, a twist joint or the like
    bool is_tip;    // only marks where its parent ends
} sn_joint_name;

sn_joint_name sn_joint_name_parse(const char *text);

// Whether the key ends in one of some words, which are separated by spaces.
bool sn_joint_name_is(const sn_joint_name *name, const char *words);
