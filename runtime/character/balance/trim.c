#include "character/balance/trim.h"
#include "character/common/upright.h"

// For a person.
static const float LONGEST_BLOW = 0.4f, GAP = 0.1f;                          // seconds
static const float RELEASE_TIME = 0.2f, LEAK_TIME = 8, RESPONSE_TIME = 0.5f; // seconds
// Metres for each metre of error. Across its way it sways at each step, which a high gain would feed.
static const float GAIN = 0.35f, SIDE_GAIN = 0.15f;
static const float MOST_ERROR = 0.5f, SLOWEST = 0.15f; // m/s
static const float FARTHEST = 0.18f;                   // leg lengths

void sn_adjust_trim(sn_trim *trim, const sn_senses *senses, const sn_pendulum *pendulum, float quiet_time,
                    bool is_wandering)
{
    float tempo = senses->anatomy->tempo, dt = senses->env->dt;
    trim->pressed_time = fabsf(quiet_time) < GAP * tempo ? trim->pressed_time + dt : 0;
    bool is_pressed = trim->pressed_time > LONGEST_BLOW * tempo;
    trim->due = sn_vec3_lerp(pendulum->wanted_velocity, trim->due, sn_decay(dt, RESPONSE_TIME * tempo));
    // What it tows stops pulling when it stops.
    bool is_hauling =
        senses->is_held && (is_wandering || sn_vec3_length(pendulum->wanted_velocity) > SLOWEST * tempo);
    bool is_on = senses->anatomy->has_legs && (is_pressed || is_hauling);
    // The leak keeps two that are tied together from winding each other up.
    trim->offset = sn_vec3_scale(trim->offset, sn_decay(dt, (is_on ? LEAK_TIME : RELEASE_TIME) * tempo));
    if (!is_on || !senses->ground.is_touching)
        return;
    sn_vec3 error = sn_vec3_clamp_length(sn_vec3_sub(pendulum->velocity, trim->due), MOST_ERROR * tempo);
    sn_vec3 aside = sn_vec3_reject(error, sn_vec3_normalize(pendulum->wanted_velocity));
    sn_vec3 rate = sn_vec3_add_scaled(sn_vec3_scale(error, GAIN), aside, SIDE_GAIN - GAIN);
    trim->offset = sn_vec3_clamp_length(sn_vec3_add_scaled(trim->offset, rate, dt),
                                        FARTHEST * senses->anatomy->leg_length);
}
