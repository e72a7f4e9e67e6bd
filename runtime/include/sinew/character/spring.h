// Spring bones, for hair, tails and capes: each bone swings after the pose on a spring and damper, and is
// kept out of the body. They push nothing, and end with their character.
#pragma once

#include <sinew/character/character.h>

typedef struct sn_spring_def {
    sn_character_id character;
    int root;            // this joint and all below it swing
    float hertz;         // of the pull towards the pose; 0 hangs free
    float damping;       // ratio: 1 is critical
    float drag;          // 1/s: the air's hold, which makes a cape trail
    float gravity_scale; // of the world's gravity
    sn_vec3 pull;        // m/s^2 in world space, besides gravity: say wind
    float radius;        // metres at scale 1 that the bones keep from the body
    bool collide;
    float max_distance; // metres from the cast's viewpoint, beyond which it rests
    bool has_max_angle;
    float max_angle; // radians that each bone may turn from the pose, at its own joint
} sn_spring_def;

sn_spring_def sn_default_spring_def(void);

sn_spring_id sn_spring_create(sn_cast *cast, const sn_spring_def *def, sn_error *error);
void sn_spring_destroy(sn_cast *cast, sn_spring_id id);
bool sn_spring_is_alive(const sn_cast *cast, sn_spring_id id);

sn_spring_def sn_spring_describe(const sn_cast *cast, sn_spring_id id);
// Changes any option but the character and the root.
bool sn_spring_update(sn_cast *cast, sn_spring_id id, const sn_spring_def *def, sn_error *error);
