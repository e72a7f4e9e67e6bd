#include "character/balance/reckoning.h"
#include "character/balance/hauling.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

static float find_floor(const sn_stagger *stagger, const sn_senses *senses)
{
    if (stagger->anatomy.has_legs && senses->ground.is_touching && !stagger->is_falling) {
        float sum = 0, count = 0;
        for (int side = 0; side < 2; side++) {
            const sn_foot_sense *foot = &senses->feet[side];
            if (stagger->gait.legs[side].is_swinging || !foot->ground.is_touching)
                continue;
            sum += foot->ground.point.y +
                   sn_rise_along(foot->ground.normal, sn_vec3_sub(foot->sole.position, foot->ground.point));
            count++;
        }
        if (count > 0)
            return sum / count;
    }
    sn_query_hit hit;
    float reach = 1.5f * stagger->anatomy.height;
    return sn_probe(senses, senses->center, sn_v3(0, -1, 0), reach, &hit) ? hit.point.y
                                                                          : senses->center.y - reach;
}

void sn_model_pendulum(sn_stagger *stagger, const sn_balance_def *def, const sn_senses *senses,
                       sn_vec3 wanted_velocity)
{
    const sn_anatomy *anatomy = senses->anatomy;
    const sn_underfoot *ground = &senses->ground;
    sn_pendulum *pendulum = &stagger->pendulum;
    pendulum->floor = find_floor(stagger, senses);
    pendulum->height =
        sn_clampf(senses->center.y - pendulum->floor, 0.5f * anatomy->height, 1.2f * anatomy->height);
    pendulum->rate = sqrtf(senses->gravity / pendulum->height);
    pendulum->wanted_velocity = sn_vec3_add(sn_flat(wanted_velocity), stagger->approach);
    if (anatomy->has_legs && !stagger->is_running && !stagger->gait.is_airborne) {
        // It climbs with the same power whatever it bears, and so more slowly.
        float burden = anatomy->mass / stagger->anatomy.mass;
        sn_vec3 walk = sn_vec3_clamp_length(pendulum->wanted_velocity, SN_BRISK_WALK * anatomy->tempo);
        pendulum->wanted_velocity = sn_vec3_scale(
            sn_mind_the_grade(senses, sn_vec3_scale(walk, burden), pendulum->floor), 1 / burden);
    }
    bool is_on_ice = ground->is_touching && ground->friction < SN_ICE;
    if (ground->is_touching) {
        pendulum->ground_velocity = ground->velocity;
        stagger->ground_friction = ground->friction;
    }
    if (is_on_ice) { // the feet slide along under it, and no step can change its speed
        pendulum->ground_velocity = sn_raised(sn_flat(senses->velocity), ground->velocity.y);
        pendulum->wanted_velocity = SN_VEC3_ZERO;
    }

    sn_vec3 haul = sn_way_of_haul(senses, stagger->pull, pendulum->wanted_velocity);
    pendulum->wanted_velocity =
        sn_vec3_scale(pendulum->wanted_velocity, sn_haul_pace(senses, stagger->pull, haul));
    stagger->is_hauling_by_one_side = !sn_vec3_equal(haul, SN_VEC3_ZERO) && !senses->load.is_in_both_hands &&
                                      senses->load.wearer < 0 && !senses->load.is_mounted;

    // A steady pull is leaned against as if the centre of mass lay that way. On ice the feet do not
    // resist it, so only its torque about the centre of mass tips the body.
    sn_vec3 pulled = sn_vec3_add_scaled(sn_tipping_of(stagger->pull_torque), sn_flat(stagger->pull),
                                        is_on_ice ? 0 : 0.7f * pendulum->height);
    float weight = senses->weight + sn_maxf(-stagger->pull.y, 0);
    pendulum->center =
        sn_vec3_add(sn_flat(senses->center),
                    sn_vec3_clamp_length(sn_vec3_scale(pulled, 1 / weight), 0.3f * anatomy->leg_length));
    pendulum->velocity = sn_flat(sn_vec3_sub(senses->velocity, pendulum->ground_velocity));
    sn_adjust_trim(&stagger->trim, senses, pendulum, stagger->quiet_time,
                   !stagger->gait.is_settled && stagger->carrying.share == 1);
    pendulum->center = sn_vec3_add(pendulum->center, stagger->trim.offset);
    pendulum->center = sn_limit_lean(senses, pendulum, haul);
    sn_vec3 unwound = sn_vec3_add_scaled(pendulum->velocity, sn_tipping_of(senses->spin),
                                         1 / (anatomy->mass * pendulum->height));
    pendulum->capture = sn_vec3_add_scaled(pendulum->center, unwound, 1 / pendulum->rate);

    float grip = is_on_ice ? 0 : sn_minf(ground->friction, sqrtf(ground->friction * SN_SOLE_FRICTION));
    pendulum->most_force =
        sn_minf(def->assist * stagger->anatomy.mass * senses->gravity, grip * ground->load);
    pendulum->most_torque = pendulum->most_force * pendulum->height;
    pendulum->assist_reach =
        2 * sn_minf(def->assist * (stagger->anatomy.mass / anatomy->mass), grip) * pendulum->height;
}

sn_vec3 sn_throw_of(const sn_pendulum *pendulum)
{
    sn_vec3 ahead = sn_vec3_sub(pendulum->capture, pendulum->center);
    sn_vec3 wanted = sn_vec3_scale(pendulum->wanted_velocity, 1 / pendulum->rate);
    // Any speed up to the wanted one will do, since a controller reaches that at once.
    float share = sn_vec3_dot(ahead, wanted) / sn_maxf(sn_vec3_length_squared(wanted), 1e-9f);
    return sn_vec3_add_scaled(ahead, wanted, -sn_clampf(share, 0, 1));
}
