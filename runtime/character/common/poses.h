// Operations on whole poses, and on a model's joints.
#pragma once

#include "character/common/environment.h"
#include <sinew/animation/pose.h>
#include <sinew/core/error.h>
#include <sinew/model/model.h>

// Free it with sn_heap_free(pose.local).
sn_pose sn_create_pose(const sn_environment *env, const sn_model *model, bool with_model);
sn_pose sn_scratch_pose(const sn_environment *env, const sn_model *model, sn_scratch *scratch);

// A joint of a pose that is scaled by `scale` and stands at `place`.
sn_transform sn_placed_joint(sn_transform place, float scale, const sn_pose *pose, int joint);

// Both move the whole of a pose, and leave its model space stale.
void sn_shift_roots(sn_pose *pose, sn_vec3 shift);
void sn_tilt_roots(sn_pose *pose, sn_quat tilt);

// The joint of `to` that has the name of a joint of `from`, or -1.
int sn_same_joint(const sn_model *from, int joint, const sn_model *to);

// `what` names the joint in the error.
bool sn_check_joint(const sn_model *model, int joint, const char *what, sn_error *error);
