// How far a limb can go from the fixed or heavy thing that it is tied to, directly or by a rope. A get-up is
// animation, which would pull with any force, so it has to know this beforehand.
#pragma once

#include "character/ragdoll/posture.h"
#include "character/ragdoll/state.h"

enum { SN_MAX_LEASHES = 8 };

typedef struct sn_leash {
    int limb;
    sn_vec3 point; // metres, in the space of the limb's joint
    sn_vec3 post;  // the other end, in the world
    float length;  // metres
    bool is_fast;  // the post is fixed, or too heavy to lift
} sn_leash;

typedef struct sn_leashes {
    int count;
    sn_leash items[SN_MAX_LEASHES];
} sn_leashes;

sn_leashes sn_find_leashes(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure);

// Whether a limb is tied so closely to something fast that it cannot move at all.
bool sn_is_tied_fast(const sn_leashes *leashes, const sn_figure *figure, int limb);

// Where a figure that stands at `place` would have to go, horizontally, to be within their reach.
sn_vec3 sn_place_in_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure,
                          sn_transform place);

// Whether those that are fast let it stand there, if need be in a crouch, or hang upright.
bool sn_leashes_let_stand(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure,
                          sn_transform place);

// The metres by which the figure's pose has to move to be within their reach: sideways, and down.
sn_vec3 sn_way_into_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure);

// The radians about Y that line its feet up with their posts, if both are tied fast.
float sn_turn_into_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure);

// The same leashes in the space and the units of the figure's postures.
sn_leashes sn_leashes_for_posture(const sn_leashes *leashes, const sn_figure *figure);

// Whether a posture is far outside those, as when a post is hauled away.
bool sn_is_torn_from_leashes(const sn_leashes *leashes, const sn_posture *posture);

// Asks a posture to keep within those.
void sn_keep_to_leashes(const sn_leashes *leashes, const sn_posture *posture, sn_demands *demands);
