// Take each leg as a line from hip to ankle. The gap between them then runs from the gap between the hips to
// that between the ankles, and must not come near zero. Seen from above, the swinging ankle must keep out of
// a disc round the planted one, and out of the shadow that the disc casts away from the swinging hip. So a
// foot crosses over in front or behind, and must uncross before it can change from one to the other.
#include "character/balance/crossing.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

static const float THICKNESS = 0.16f;     // of a leg's length
static const float STEP_DOWN = 0.1f;      // likewise
static const float MOST_THICKNESS = 0.6f; // of the width of the hips
static const float BEHIND = 1.3f;         // how much more room it needs behind, where its knee and toes lead
static const float MID_ROOM = 1.5f, END_ROOM = 0.6f; // of the disc's radius: in mid swing, and at its ends
static const float MOST_SWERVE = 80;                 // m/s^2
static const float KNEE_OUT = 0.65f;                 // radians
enum { SAMPLES = 10, ROUNDS = 3 };

// Its X is outwards from the planted leg, and its Z is ahead.
typedef struct keep_out {
    sn_vec3 out, ahead;
    float radius, sine; // of the disc, and of half the shadow's angle
} keep_out;

static keep_out keep_out_for(const sn_senses *senses, int side)
{
    float hips = sn_maxf(sn_vec3_distance(senses->feet[0].hip, senses->feet[1].hip), 1e-6f);
    float radius = THICKNESS * senses->anatomy->leg_length;
    return (keep_out){sn_quat_rotate(senses->heading, sn_v3(side == SN_LEFT ? 1 : -1, 0, 0)),
                      sn_quat_rotate(senses->heading, SN_VEC3_Z), radius,
                      sn_minf(radius / hips, MOST_THICKNESS)};
}

static sn_vec3 to_local(const keep_out *zone, sn_vec3 vector)
{
    return sn_v3(sn_vec3_dot(vector, zone->out), 0, sn_vec3_dot(vector, zone->ahead));
}

static sn_vec3 to_world(const keep_out *zone, sn_vec3 local)
{
    return sn_vec3_add_scaled(sn_vec3_scale(zone->out, local.x), zone->ahead, local.z);
}

// The shortest move out of the zone, which is zero from outside it.
static sn_vec3 way_out(const keep_out *zone, sn_vec3 point)
{
    float stretch = point.z < 0 ? BEHIND : 1;
    point.z /= stretch;
    sn_vec3 normal = sn_vec3_normalize_or(point, SN_VEC3_X);
    if (normal.x < zone->sine)
        normal = sn_v3(zone->sine, 0, copysignf(sqrtf(1 - zone->sine * zone->sine), point.z));
    sn_vec3 move = sn_vec3_scale(normal, sn_maxf(zone->radius - sn_vec3_dot(point, normal), 0));
    move.z *= stretch;
    return move;
}

static sn_vec3 nearest_clear(const sn_senses *senses, int side, sn_vec3 landing)
{
    keep_out zone = keep_out_for(senses, side);
    const sn_sole *sole = &senses->anatomy->soles[side];
    sn_vec3 other = sn_flat(senses->feet[!side].sole.position),
            point = to_local(&zone, sn_vec3_sub(landing, other));
    // It goes in front, unless it has good reason to go behind.
    float way = point.z < -0.3f * sole->half_length ? -1 : 1;
    float overlap = 2.4f * sole->half_width - point.x, lack = 2.1f * sole->half_length - way * point.z;
    if (overlap > 0 && lack > 0)
        point = sn_vec3_add(point, overlap < lack ? sn_v3(overlap, 0, 0) : sn_v3(0, 0, way * lack));
    return sn_vec3_add(other, to_world(&zone, sn_vec3_add(point, way_out(&zone, point))));
}

// A leg that is crossed has no length to spare for reaching down, so on a grade it crosses on the upper side.
sn_vec3 sn_clear_of_other_leg(const sn_senses *senses, int side, sn_vec3 landing)
{
    keep_out zone = keep_out_for(senses, side);
    sn_vec3 other = senses->feet[!side].sole.position, clear = nearest_clear(senses, side, landing);
    sn_vec3 local = to_local(&zone, sn_vec3_sub(clear, other));
    if (local.x > 0 || sn_vec3_distance(clear, landing) < 0.5f * zone.radius ||
        sn_drop_to(senses, sn_raised(clear, other.y), 0) < STEP_DOWN * senses->anatomy->leg_length)
        return clear;
    local.z *= -0.3f;
    sn_vec3 mirrored = nearest_clear(senses, side, sn_vec3_add(sn_flat(other), to_world(&zone, local)));
    return sn_drop_to(senses, sn_raised(mirrored, other.y), 0) < 0 ? mirrored : clear;
}

// The least acceleration that moves a path by 1 at `peak`, and leaves its ends alone, has the shape of a
// clamped beam under a point load. Times are shares of the path's.
static float bump(float time, float peak)
{
    if (time > peak)
        return bump(1 - time, 1 - peak);
    return time * time * (3 * peak - time * (1 + 2 * peak)) / (2 * peak * peak * peak * (1 - peak));
}

static float bump_slope(float time, float peak)
{
    return 3 * time * (2 * peak - time * (1 + 2 * peak)) / (2 * peak * peak * peak * (1 - peak));
}

// The move that the path needs most, and when. Passing on the wrong side of the other leg comes first.
static sn_vec3 worst_of(const keep_out *zone, const sn_vec3 *path, float *when)
{
    sn_vec3 worst = SN_VEC3_ZERO;
    for (int i = 1; i <= SAMPLES; i++) {
        if (path[i - 1].z * path[i].z < 0) {
            float share = path[i - 1].z / (path[i - 1].z - path[i].z),
                  x = sn_lerpf(path[i - 1].x, path[i].x, share);
            if (x < 0.5f * zone->radius) {
                *when = ((float)i - 1 + share) / SAMPLES;
                return sn_v3(zone->radius - x, 0, 0);
            }
        }
        // Near its ends a path can hardly be moved, and they are clear already.
        float time = (float)i / SAMPLES;
        keep_out wider = *zone;
        wider.radius *= sn_lerpf(END_ROOM, MID_ROOM, 4 * time * (1 - time));
        sn_vec3 move = way_out(&wider, path[i]);
        if (i < SAMPLES - 1 && sn_vec3_length_squared(move) > sn_vec3_length_squared(worst)) {
            worst = move;
            *when = time;
        }
    }
    return worst;
}

sn_swerve sn_swerve_round_leg(const sn_senses *senses, int side, sn_vec3 ankle, sn_vec3 velocity,
                              sn_vec3 goal, float time)
{
    float dt = senses->env->dt;
    sn_swerve swerve = {0};
    if (time < 4 * dt)
        return swerve;
    keep_out zone = keep_out_for(senses, side);
    sn_vec3 path[SAMPLES + 1];
    for (int i = 0; i <= SAMPLES; i++) {
        float s = (float)i / SAMPLES;
        sn_vec3 point = sn_vec3_add_scaled(sn_vec3_lerp(ankle, goal, sn_smoothstep(s)), velocity,
                                           time * s * (1 - s) * (1 - s));
        path[i] = to_local(&zone, sn_vec3_sub(point, senses->feet[!side].ankle));
    }
    for (int round = 0; round < ROUNDS; round++) {
        float when = 0.5f;
        sn_vec3 move = worst_of(&zone, path, &when);
        when = sn_clampf(when, 2 * dt / time, 0.8f);
        for (int i = 1; i < SAMPLES; i++)
            path[i] = sn_vec3_add_scaled(path[i], move, bump((float)i / SAMPLES, when));
        swerve.offset = sn_vec3_add_scaled(swerve.offset, move, bump(dt / time, when));
        swerve.velocity = sn_vec3_add_scaled(swerve.velocity, move, bump_slope(dt / time, when) / time);
    }
    float share = sn_minf(MOST_SWERVE * dt / sn_maxf(sn_vec3_length(swerve.velocity), 1e-9f), 1);
    return (sn_swerve){to_world(&zone, sn_vec3_scale(swerve.offset, share)),
                       to_world(&zone, sn_vec3_scale(swerve.velocity, share))};
}

float sn_knee_swivel(const sn_senses *senses, int side, sn_vec3 ankle)
{
    keep_out zone = keep_out_for(senses, side);
    sn_vec3 point =
        sn_vec3_scale(to_local(&zone, sn_vec3_sub(ankle, senses->feet[!side].ankle)), 1 / zone.radius);
    float share = sn_clampf(0.7f - 0.5f * point.x, 0, 1) * sn_clampf(-0.7f * point.z, 0, 1);
    return (side == SN_LEFT ? -KNEE_OUT : KNEE_OUT) * share;
}
