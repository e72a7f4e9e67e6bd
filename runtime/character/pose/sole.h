// The skin of a foot, packed so that its extent in a pose takes a few vector instructions for every four
// points.
#pragma once

#include "model/outline.h"

enum { SN_MAX_SOLE_POINTS = 40, SN_SOLE_LANES = 4, SN_MAX_SOLE_TERMS = 40 };

// What one joint adds to each of a group of points: their offsets from it times its weights, and those
// weights.
typedef struct sn_sole_term {
    float weighted[4][SN_SOLE_LANES];
    int joint;
    bool ends_group;
} sn_sole_term;

typedef struct sn_packed_sole {
    int count;
    sn_sole_term terms[SN_MAX_SOLE_TERMS];
} sn_packed_sole;

typedef struct sn_sole_span {
    float back, front;
} sn_sole_span;

// If a foot has too many joints for all of its points to fit, the last are left out.
void sn_pack_sole(sn_packed_sole *sole, const sn_outline_point *const *points, int count);

// Both are in model space. The span is along `forward`, which is horizontal.
float sn_sole_lowest(const sn_packed_sole *sole, const sn_pose *pose);
sn_sole_span sn_sole_span_in(const sn_packed_sole *sole, const sn_pose *pose, sn_vec3 forward);
