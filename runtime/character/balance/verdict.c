#include "character/balance/verdict.h"
#include "character/balance/reckoning.h"
#include "character/common/upright.h"

// Past any of these no step can save it.
static const float MOST_TILT = 1.15f;     // radians from its clips
static const float SQUAT_TILT = 1.45f;    // likewise, while it is over its feet
static const float LOWEST_HIPS = 0.62f;   // of their height in the clips
static const float SQUAT_HIPS = 0.42f;    // likewise, while it is over its feet
static const float FARTHEST_THROW = 1.6f; // of the capture point beyond the assist's reach, in leg lengths

static const float STOPPED = 0.2f; // m/s, for a person
// Seconds, for a person.
static const float LEAST_QUIET = 0.25f, CALM_TIME = 0.1f, LYING_TIME = 0.35f, STUCK_TIME = 1;

float sn_hips_share(const sn_stagger *stagger, const sn_senses *senses)
{
    // On stairs it may have stepped up from a foot that is much lower.
    float floor = stagger->pendulum.floor;
    for (int side = 0; side < 2 && stagger->anatomy.has_legs; side++)
        floor = sn_minf(floor, senses->feet[side].sole.position.y);
    return (senses->limbs[0].position.y - floor) /
           sn_maxf(senses->animated_pelvis.position.y - senses->animated_floor, 1e-6f);
}

static bool is_low(const sn_stagger *stagger, const sn_senses *senses)
{
    return senses->center.y - stagger->pendulum.floor < 0.6f * stagger->anatomy.height;
}

// A foot that brushes something, as it swings level or by an ankle, has not found the ground unless
// there is some under the body.
static bool is_aloft(const sn_stagger *stagger, const sn_senses *senses)
{
    if (!senses->ground.is_touching)
        return !is_low(stagger, senses);
    sn_query_hit hit;
    return (senses->up.y < sn_cosf(MOST_TILT) || (senses->tied_limbs & stagger->anatomy.foot_limbs)) &&
           !sn_probe(senses, senses->center, sn_v3(0, -1, 0), 1.5f * stagger->anatomy.height, &hit);
}

// A grip goes slack whenever what it holds drops or turns back. It hangs on until it meets the ground.
bool sn_hangs(const sn_stagger *stagger, const sn_senses *senses)
{
    bool has_hold = senses->is_held && stagger->carrying.share == 0; // and not only a load that falls with it
    return has_hold &&
           (stagger->pull.y > 0.5f * senses->weight || (stagger->is_hanging && is_aloft(stagger, senses)));
}

bool sn_has_toppled(const sn_stagger *stagger, const sn_senses *senses)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    const sn_pendulum *pendulum = &stagger->pendulum;
    float thrown = sn_vec3_length(sn_throw_of(pendulum)) - pendulum->assist_reach;
    bool is_outrun =
        senses->ground.load > 0 && anatomy->has_legs && thrown > FARTHEST_THROW * anatomy->leg_length;
    float astray = anatomy->has_legs ? sn_clampf(2 * thrown / anatomy->leg_length, 0, 1) : 1;
    astray = sn_maxf(astray, stagger->landing.weakness); // only strong legs get up from a squat
    float most_tilt =
        senses->ground.load > 0.5f * senses->weight ? sn_lerpf(SQUAT_TILT, MOST_TILT, astray) : MOST_TILT;
    bool has_sunk = sn_hips_share(stagger, senses) < sn_lerpf(SQUAT_HIPS, LOWEST_HIPS, astray);
    return !stagger->is_hanging && (senses->up.y < sn_cosf(most_tilt) || has_sunk || is_outrun);
}

// Whether the legs are where a walking clip has them, by a measure that eases the longer it has waited.
static bool is_in_step(const sn_stagger *stagger, const sn_senses *senses)
{
    const sn_foot_sense *feet = senses->feet;
    float gap = sn_vec3_distance(sn_vec3_sub(feet[0].sole.position, feet[1].sole.position),
                                 sn_vec3_sub(feet[0].animated.position, feet[1].animated.position));
    return gap < stagger->anatomy.leg_length * (0.2f + 2 * stagger->calm_time / stagger->anatomy.tempo);
}

// A railing or a crate can hold it at a slant, or keep a foot from its place, so that it would never be calm.
static bool is_stuck(sn_stagger *stagger, const sn_senses *senses)
{
    float tempo = stagger->anatomy.tempo;
    bool is_still = senses->ground.is_touching && !senses->is_held &&
                    sn_vec3_distance(senses->velocity, senses->ground.velocity) < 0.5f * STOPPED * tempo;
    stagger->still_time = is_still ? stagger->still_time + senses->env->dt : 0;
    return sn_minf(stagger->still_time, stagger->quiet_time) > STUCK_TIME * tempo;
}

void sn_judge_recovery(sn_stagger *stagger, const sn_senses *senses)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    const sn_pendulum *pendulum = &stagger->pendulum;
    float pace = sn_vec3_length(pendulum->wanted_velocity) / anatomy->tempo;
    bool is_moving = pace > 0.15f;
    float sliding = sn_vec3_length(sn_flat(sn_vec3_sub(pendulum->ground_velocity, senses->ground.velocity)));
    float error =
        sn_vec3_length(sn_throw_of(pendulum)) * pendulum->rate + (senses->ground.is_touching ? sliding : 0);
    // One who hangs is at rest at whatever slant its grips and a wall leave it.
    bool is_upright = stagger->is_hanging ||
                      sn_vec3_length(sn_flat(senses->lean)) < (is_moving || senses->is_held ? 0.25f : 0.12f);
    bool is_calm = error < (is_moving ? 0.2f + 0.2f * pace : 0.1f) * anatomy->tempo && is_upright &&
                   sn_vec3_length(sn_flat(senses->trunk_spin)) * anatomy->tempo <
                       (is_moving ? 1.5f + 0.4f * pace : 0.6f) &&
                   (is_moving || !anatomy->has_legs || stagger->gait.is_settled ||
                    !senses->ground.is_touching || stagger->is_hanging);
    stagger->calm_time = is_calm ? stagger->calm_time + senses->env->dt : 0;
    bool is_ready = stagger->quiet_time > (stagger->is_running ? 0.5f : 1) * LEAST_QUIET * anatomy->tempo &&
                    stagger->calm_time > (stagger->is_running ? 0.3f : 1) * CALM_TIME * anatomy->tempo;
    // Once the blow itself is taken up, what the game asks beyond the legs is the controller's to do.
    is_ready |= stagger->is_overtaxed && is_calm && stagger->quiet_time > 2 * senses->env->dt;
    stagger->is_steady = senses->is_held && (stagger->is_steady ? stagger->alarm < 0.5f : is_ready);
    if (is_ready && !senses->is_held &&
        (!is_moving || !anatomy->has_legs || stagger->is_running || is_in_step(stagger, senses)))
        stagger->outcome = SN_REGAINED;
    if (is_stuck(stagger, senses))
        stagger->outcome = SN_REGAINED;
}

void sn_judge_fall(sn_stagger *stagger, const sn_senses *senses)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    // While it is high up it may only be toppling slowly, unless it is upside down or something has stopped
    // it.
    sn_vec3 velocity = sn_vec3_sub(senses->velocity, stagger->pendulum.ground_velocity);
    bool is_over =
        is_low(stagger, senses) || senses->up.y < 0 || sn_vec3_length(velocity) < STOPPED * anatomy->tempo;
    if (fabsf(velocity.y) < anatomy->tempo)
        stagger->lying_time += (is_over ? 1 : 0.25f) * senses->env->dt;
    if (stagger->lying_time > LYING_TIME * anatomy->tempo)
        stagger->outcome = SN_LANDED;
}
