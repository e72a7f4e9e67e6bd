// The curves that animate one number, and the properties that they drive in one of the file's clips.
#pragma once

#include "import/fbx/document.h"

#define SN_FBX_INSTANT 1e-8 // seconds

// The flags of a key, from FbxAnimCurveDef in Autodesk's FBX SDK. They say how the curve goes on to the next.
enum {
    SN_FBX_CONSTANT = 0x2,
    SN_FBX_CUBIC = 0x8,
    SN_FBX_CONSTANT_NEXT = 0x100,
    SN_FBX_TCB = 0x200,
    SN_FBX_USER = 0x400,
    SN_FBX_CLAMP = 0x1000,
    SN_FBX_TIME_INDEPENDENT = 0x2000,
    SN_FBX_CLAMP_PROGRESSIVE = 0x4000,
    SN_FBX_WEIGHTED_RIGHT = 0x1000000,
    SN_FBX_WEIGHTED_NEXT_LEFT = 0x2000000,
};

typedef struct sn_fbx_tangent {
    float slope;  // a second
    float weight; // how far its handle reaches, as a share of the time to the neighbouring key
} sn_fbx_tangent;

typedef struct sn_fbx_key {
    double time; // seconds
    float value;
    uint32_t flags;
    float attributes[3]; // as stored, and their meaning depends on the flags
    sn_fbx_tangent left, right;
} sn_fbx_key;

static inline bool sn_fbx_key_is_cubic(const sn_fbx_key *key)
{
    return (key->flags & (SN_FBX_CUBIC | SN_FBX_CONSTANT)) == SN_FBX_CUBIC;
}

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
