// Ice pushes only upwards, so the body turns about its centre of mass x with the torque W (x - p). The
// centre of pressure p is put where that rights the trunk, and the feet are slid to either side of it.
#include "character/balance/gliding.h"
#include "character/common/upright.h"

static const float RIGHTING_RATE = 4;  // rad/s, for a person
static const float FARTHEST = 0.25f;   // leg lengths from the centre of mass to p
static const float MOST_SLIDE = 0.15f; // leg lengths from a foot to where its leg aims

bool sn_plan_glide(sn_gait *gait, const sn_senses *senses, const sn_pendulum *pendulum)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_foot_sense *feet = senses->feet;
    bool glides = sn_holds_on_ice(senses) && !gait->is_landing;
    for (int side = 0; side < 2; side++)
        glides &= !gait->legs[side].is_swinging && !feet[side].is_pinned;
    gait->legs[0].is_gliding = gait->legs[1].is_gliding = glides;
    if (!glides)
        return false;

    float rate = RIGHTING_RATE / anatomy->tempo;
    sn_vec3 torque = sn_vec3_add_scaled(sn_vec3_scale(senses->spin, 2 * rate), senses->lean,
                                        anatomy->trunk_inertia * rate * rate);
    sn_vec3 lead = sn_vec3_add_scaled(sn_vec3_sub(pendulum->center, sn_flat(senses->center)),
                                      sn_tipping_of(torque), 1 / senses->weight);
    gait->pressure =
        sn_vec3_add(sn_flat(senses->center), sn_vec3_clamp_length(lead, FARTHEST * anatomy->leg_length));
    gait->is_settled = true;
    for (int side = 0; side < 2; side++) {
        sn_vec3 apart = sn_vec3_sub(feet[side].animated.position, feet[!side].animated.position);
        sn_vec3 way = sn_vec3_sub(sn_vec3_add_scaled(gait->pressure, apart, 0.5f), feet[side].sole.position);
        gait->legs[side].slide = sn_vec3_clamp_length(sn_flat(way), MOST_SLIDE * anatomy->leg_length);
    }
    return true;
}
