#include "character/ragdoll/shuffle.h"
#include "character/common/upright.h"

static const float START = 0.5f; // seconds: by then a get-up clip has propped the body on its arms
static const float PULL_TIME = 0.7f;
static const float PULL_LENGTH = 0.4f, PULL_TURN = 0.6f; // the most in one pull
static const float LEAST_PULLS = 0.3f;                   // less is left to the blend from the fallen pose

// The part of a pull in which each moves.
static const float PHASES[][2] = {{0, 0.22f}, {0.24f, 0.46f}, {0.52f, 1}};

static float pull_count(const sn_shuffle *shuffle)
{
    float pulls = sn_maxf(sn_vec3_length(shuffle->shift) / PULL_LENGTH, fabsf(shuffle->turn) / PULL_TURN);
    return pulls < LEAST_PULLS ? 0 : ceilf(pulls);
}

bool sn_is_shuffling(const sn_shuffle *shuffle, float time)
{
    return time >= START && time < START + pull_count(shuffle) * PULL_TIME;
}

sn_transform sn_shuffle_offset(const sn_shuffle *shuffle, sn_shuffler part, float time)
{
    float count = pull_count(shuffle), pulls = sn_maxf(time - START, 0) / PULL_TIME, done = floorf(pulls);
    if (done >= count)
        return SN_TRANSFORM_IDENTITY;
    done += sn_smoothstep((pulls - done - PHASES[part][0]) / (PHASES[part][1] - PHASES[part][0]));
    float left = 1 - done / count;
    sn_quat turn = sn_yaw_rotation(left * shuffle->turn);
    sn_vec3 hips = sn_vec3_add_scaled(shuffle->hips, shuffle->shift, left);
    return (sn_transform){sn_vec3_sub(hips, sn_quat_rotate(turn, shuffle->hips)), turn};
}
