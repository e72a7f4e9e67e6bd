// Plays one humanoid's clips on another of different names, proportions and rest pose.
#pragma once

#include "model/arena.h"

#include <sinew/animation/clip.h>
#include <sinew/model/model.h>

typedef struct sn_retargeter sn_retargeter;

// Both models are humanoids. `twins` gives, for each joint of the target, the source joint whose local
// rotation suits it as it is, or -1: what is not part of the humanoid, such as fingers, moves only through
// those.
sn_retargeter *sn_retargeter_create(const sn_model *source, const sn_model *target, const int *twins,
                                    sn_arena *scratch);

// Sets the tracks of `def`, in `arena`.
bool sn_retarget_clip(sn_retargeter *retargeter, const sn_clip *clip, sn_arena *arena, sn_clip_def *def);
