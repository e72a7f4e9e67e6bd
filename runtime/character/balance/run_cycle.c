#include "character/balance/run_cycle.h"
#include "character/common/upright.h"

static const float PERIOD = 0.6f; // seconds, for a person
static const float DUTY = 0.3f;   // of that, for which a foot is down
static const float TRAIL = 0.2f;  // of its reach: a foot goes that much farther behind the hip than ahead
static const float FARTHEST = 0.42f, HIGHEST = 0.3f; // leg lengths

// Half of the way that the hip goes over a planted foot.
static float reach_at(const sn_senses *senses, sn_vec3 velocity)
{
    return sn_minf(0.5f * DUTY * PERIOD * senses->anatomy->tempo * sn_vec3_length(velocity),
                   FARTHEST * senses->anatomy->leg_length);
}

static float wrapped(float phase)
{
    return phase - floorf(phase);
}

sn_run_cycle sn_join_run_cycle(const sn_senses *senses, sn_vec3 way)
{
    bool is_left_ahead =
        sn_vec3_dot(sn_vec3_sub(senses->feet[SN_LEFT].ankle, senses->feet[SN_RIGHT].ankle), way) > 0;
    return (sn_run_cycle){is_left_ahead ? 0.9f : 0.4f};
}

void sn_advance_run_cycle(sn_run_cycle *cycle, const sn_senses *senses)
{
    cycle->phase = wrapped(cycle->phase + senses->env->dt / (PERIOD * senses->anatomy->tempo));
}

void sn_match_run_cycle(sn_run_cycle *cycle, const sn_senses *senses, int side, sn_vec3 velocity)
{
    float ahead = sn_vec3_dot(sn_vec3_sub(senses->feet[side].ankle, senses->feet[side].hip),
                              sn_vec3_normalize(velocity));
    float done = sn_clampf(0.5f - 0.5f * ahead / sn_maxf(reach_at(senses, velocity), 1e-6f), 0, 1);
    cycle->phase = DUTY * done + 0.5f * (float)side;
}

sn_vec3 sn_run_cycle_foot(const sn_run_cycle *cycle, const sn_senses *senses, int side, sn_vec3 velocity)
{
    float phase = wrapped(cycle->phase + 0.5f * (float)side), reach = reach_at(senses, velocity);
    sn_vec3 way = sn_vec3_normalize(velocity);
    if (phase < DUTY)
        return sn_vec3_scale(way, reach * (1 - 2 * phase / DUTY - TRAIL));
    // It follows through behind, and is already on its way back when it lands.
    float done = (phase - DUTY) / (1 - DUTY), angle = SN_PI * done;
    return sn_raised(sn_vec3_scale(way, -reach * (sn_cosf(angle) + 0.5f * sn_sinf(2 * angle) + TRAIL)),
                     HIGHEST * senses->anatomy->leg_length * sn_sinf(angle) * (1.4f - done));
}
