// The curves that animate one number, and the properties that they drive in one of the file's clips.
#pragma once

#include "import/fbx/document.h"

#define SN_FBX_INSTANT 1e-8 // seconds

// Its flags say how the curve goes on to the next key: in a step, or else in a straight line, as tangents are
// ignored.
typedef struct sn_fbx_key {
    double time; // seconds
    float value;
    uint32_t flags;
} sn_fbx_key;

typedef struct sn_fbx_curve {
    const sn_fbx_key *keys;
    int count;
    float constant; // if it has no keys
    bool varies;
} sn_fbx_curve;

// Sets a property's `count` curves, 1 or 3, as a stack animates it. If it does not, they keep their
// constants. Returns false for a damaged curve, with the importer's error.
bool sn_fbx_read_curves(const sn_fbx *fbx, const sn_fbx_object *stack, const sn_fbx_object *object,
                        const char *property, sn_fbx_curve *curves, int count);

float sn_fbx_curve_at(const sn_fbx_curve *curve, double time);

// Whether it jumps between this key and the next. If so, `time` is an instant from the key at the jump, on
// its other side.
bool sn_fbx_curve_jumps(const sn_fbx_curve *curve, int key, double *time);
