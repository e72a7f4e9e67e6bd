// The legs that a model stands on.
#pragma once

#include <sinew/model/model.h>

enum { SN_MAX_MODEL_LEGS = 8 };

// Other joints may lie between these three. A humanoid's foot need not be below its shin.
typedef struct sn_model_leg {
    int thigh, shin, foot;
} sn_model_leg;

// Returns how many there are: a humanoid's two, or the chains that reach the floor, or 0.
int sn_model_legs(const sn_model *model, sn_model_leg legs[SN_MAX_MODEL_LEGS]);

// Stumps are legs with no ankle, for a model that has no others. Their last joint stands for the foot, and
// for the shin and thigh too where those are missing. Returns how many there are.
int sn_model_stumps(const sn_model *model, sn_model_leg stumps[SN_MAX_MODEL_LEGS]);

// The child of a joint that is farthest from it in the rest pose, or -1.
int sn_farthest_child(const sn_model *model, int joint);
