// Limbs that have passed through a body, and will collide with it again once they are out of it. Sooner, they
// would be shot out, or would trap it between them.
#pragma once

#include "character/common/environment.h"
#include "core/array.h"

typedef struct sn_parting {
    sn_body_id limb, other;
    sn_body_id trunk; // of the limb's character. All of its limbs part from `other` at the same time
    float gap;        // metres that count as apart
} sn_parting;

typedef struct sn_partings {
    SN_ARRAY(sn_parting) pairs;
} sn_partings;

// Either body may be gone. sn_set_passing on the same two overrules it.
void sn_begin_parting(const sn_environment *env, sn_parting parting);
void sn_cancel_parting(const sn_environment *env, sn_body_id a, sn_body_id b);

// Before the step, on the stepping thread.
void sn_finish_partings(const sn_environment *env);
