// Watches a clip's feet: when they land, when they are planted, and how fast the ground passes under them.
// Distances are in units of the body's size.
#include "animation/clip_set.h"
#include "animation/skeleton.h"

#include <stdlib.h>

enum { SAMPLE_RATE = 60, MIN_SAMPLES = 64, MAX_SAMPLES = 4096, LANDED = 160 };

static const float MIN_LIFT = 0.03f;   // a foot that rises less does not step
static const float TOUCHING = 0.03f;   // above its lowest point
static const float MAX_FLOOR = 0.1f;   // a foot that stays this far above its rest height is in the air
static const float PLANTED = 0.04f;    // contact fades out from this height
static const float LIFTED = 0.1f;      // to this one
static const float MIN_SPEED = 0.1f;   // per second
static const float SLIP_SPEED = 0.15f; // per second, and again as a share of the clip's speed

typedef struct foot_trace {
    sn_vec3 *positions; // as authored, at `count` + 1 even phases
    int count;
    float interval; // seconds
    float lowest, highest;
} foot_trace;

static void trace_feet(const sn_clip *clip, const sn_body_plan *plan, sn_pose *pose, foot_trace *traces)
{
    for (int i = 0; i <= traces[0].count; i++) {
        sn_clip_sample_at(clip, sn_clip_seek(clip, (double)i / traces[0].count), pose);
        sn_pose_update(pose);
        for (int foot = 0; foot < plan->foot_count; foot++) {
            sn_vec3 position = sn_pose_position(pose, plan->feet[foot]);
            position = sn_vec3_is_finite(position) ? position : SN_VEC3_ZERO;
            traces[foot].positions[i] = position;
            traces[foot].lowest = sn_minf(traces[foot].lowest, position.y);
            traces[foot].highest = sn_maxf(traces[foot].highest, position.y);
        }
    }
}

static sn_vec3 velocity_at(const foot_trace *trace, int sample)
{
    int before = sn_maxi(sample - 1, 0);
    int after = sn_mini(sample + 1, trace->count);
    sn_vec3 move = sn_vec3_sub(trace->positions[after], trace->positions[before]);
    float seconds = (float)(after - before) * trace->interval;
    return seconds > 0 ? sn_v3(move.x / seconds, 0, move.z / seconds) : SN_VEC3_ZERO;
}

static float touching_height(const foot_trace *trace, float size)
{
    return trace->lowest + sn_minf(TOUCHING * size, (trace->highest - trace->lowest) / 10);
}

// A footfall is the first touch after the foot has been well up, going once round the loop from its top.
// Returns how many there are, and writes the phase of the first.
static int find_footfalls(const foot_trace *trace, float size, float *first)
{
    float lift = trace->highest - trace->lowest;
    if (lift < MIN_LIFT * size)
        return 0;
    int top = 0, strides = 0;
    while (trace->positions[top].y < trace->highest)
        top++;
    float touching = touching_height(trace, size);
    bool is_up = true;
    *first = 1;
    for (int i = top; i < top + trace->count; i++) {
        float before = trace->positions[i % trace->count].y;
        float height = trace->positions[i % trace->count + 1].y;
        if (is_up && height <= touching) {
            float t = before > touching ? (before - touching) / (before - height) : 0;
            *first = sn_minf(*first, ((float)(i % trace->count) + t) / (float)trace->count);
            strides++;
        }
        is_up = height > trace->lowest + lift / 2 || (is_up && height > touching);
    }
    return strides;
}

static int compare_floats(const void *left, const void *right)
{
    float a = *(const float *)left;
    float b = *(const float *)right;
    return (a > b) - (a < b);
}

// The median, which ignores a foot that skims the ground on its way forward.
static float ground_speed(const foot_trace *trace, float size, int axis)
{
    float speeds[MAX_SAMPLES + 1];
    int count = 0;
    float touching = touching_height(trace, size);
    for (int i = 0; i <= trace->count; i++)
        if (trace->positions[i].y <= touching)
            speeds[count++] = sn_vec3_at(velocity_at(trace, i), axis);
    qsort(speeds, (size_t)count, sizeof(float), compare_floats);
    return count > 0 ? speeds[count / 2] + 0.0f : 0; // adding zero makes the two zeros one
}

// How the ground moves under a clip that walks on the spot.
static sn_vec3 find_treadmill(const foot_trace *traces, const sn_body_plan *plan)
{
    sn_vec3 sum = SN_VEC3_ZERO;
    for (int foot = 0; foot < plan->foot_count; foot++) {
        sum.x += ground_speed(&traces[foot], plan->size, 0);
        sum.z += ground_speed(&traces[foot], plan->size, 2);
    }
    sn_vec3 velocity = sn_vec3_scale(sum, 1 / (float)plan->foot_count);
    float speed = sn_vec3_length(velocity);
    return isfinite(speed) && speed > MIN_SPEED * plan->size ? velocity : SN_VEC3_ZERO;
}

static void find_contacts(sn_gait *gait, int foot, const foot_trace *trace, float rest_height, float size,
                          sn_vec3 treadmill)
{
    float ground = sn_minf(trace->lowest, rest_height + MAX_FLOOR * size);
    float slip_limit = SLIP_SPEED * (size + sn_vec3_length(gait->velocity));
    for (int i = 0; i <= trace->count; i++) {
        float height = (trace->positions[i].y - ground) / size;
        float slip = sn_vec3_distance(velocity_at(trace, i), treadmill);
        float low = 1 - sn_smoothstep((height - PLANTED) / (LIFTED - PLANTED));
        float still = 1 - sn_smoothstep(slip / slip_limit - 1);
        gait->contacts[i][foot] = (uint8_t)lroundf(255 * low * still);
    }
}

// Sums each swing backwards from its end, twice round the loop so that one may cross the seam. A foot has
// landed when it is planted, or no longer gains on the ground.
static void find_swings(sn_gait *gait, int foot, const foot_trace *trace, sn_vec3 treadmill)
{
    sn_vec3 way = sn_vec3_normalize(gait->velocity);
    float left = 0;
    for (int step = 2 * trace->count - 1; step >= 0; step--) {
        int i = step % trace->count;
        sn_vec3 move = sn_vec3_sub(trace->positions[i + 1], trace->positions[i]);
        float advance = sn_vec3_dot(sn_vec3_add_scaled(move, treadmill, -trace->interval), way);
        left = advance > 0 && gait->contacts[i][foot] < LANDED ? left + advance : 0;
        gait->swings[i][foot] = left;
    }
    gait->swings[trace->count][foot] = gait->swings[0][foot];
}

// A foot that steps backwards lands on its toes, up to a quarter of a cycle before its ankle is down. Returns
// the phase before `ankle_down` at which it ended its swing: from then on the body overtakes it.
static float toe_strike(const foot_trace *trace, float ankle_down, sn_vec3 velocity, sn_vec3 treadmill)
{
    int sample = (int)(ankle_down * (float)trace->count);
    for (int steps = 0; steps < trace->count / 2; steps++) {
        int before = (sample + trace->count - 1) % trace->count;
        sn_vec3 over_ground = sn_vec3_sub(velocity_at(trace, before), treadmill);
        if (sn_vec3_dot(over_ground, velocity) > sn_vec3_length_squared(velocity))
            return (float)sample / (float)trace->count;
        sample = before;
    }
    return ankle_down;
}

static void study_feet(sn_set_clip *clip, const sn_clip_set *set, const foot_trace *traces)
{
    const sn_body_plan *plan = &set->plan;
    sn_gait *gait = &clip->gait;
    const foot_trace *leading[2] = {&traces[0], &traces[sn_opposite_foot(set, 0)]};
    gait->strides = find_footfalls(leading[0], plan->size, &gait->footfall[0]);
    find_footfalls(leading[1], plan->size, &gait->footfall[1]);
    sn_vec3 treadmill = SN_VEC3_ZERO;
    if (gait->strides > 0 && !(clip->path && sn_vec3_length(gait->velocity) > MIN_SPEED * plan->size)) {
        treadmill = find_treadmill(traces, plan);
        gait->velocity = sn_vec3_sub(gait->velocity, treadmill);
    }
    gait->walks = gait->strides > 0 && sn_vec3_length(gait->velocity) > MIN_SPEED * plan->size;
    for (int foot = 0; foot < plan->foot_count; foot++) {
        float rest_height = clip->clip->skeleton->rest_model[plan->feet[foot]].position.y;
        find_contacts(gait, foot, &traces[foot], rest_height, plan->size, treadmill);
        if (gait->walks)
            find_swings(gait, foot, &traces[foot], treadmill);
    }
    bool goes_backwards = gait->walks && -gait->velocity.z > 0.5f * sn_vec3_length(gait->velocity);
    for (int side = 0; side < 2 && goes_backwards; side++)
        gait->footfall[side] = toe_strike(leading[side], gait->footfall[side], gait->velocity, treadmill);
}

// Summed in short steps, so that a clip that walks in a circle still goes forwards.
static sn_vec3 path_velocity(const sn_set_clip *clip)
{
    sn_vec3 travel = SN_VEC3_ZERO;
    for (int i = 0; i < MIN_SAMPLES; i++)
        travel = sn_vec3_add(travel,
                             sn_path_motion(clip, (double)i / MIN_SAMPLES, (i + 1.0) / MIN_SAMPLES).travel);
    sn_vec3 velocity = sn_vec3_scale(travel, 1 / clip->duration);
    return sn_vec3_is_finite(velocity) ? velocity : SN_VEC3_ZERO;
}

bool sn_study_gait(sn_set_clip *clip, const sn_clip_set *set, sn_pose *pose)
{
    const sn_body_plan *plan = &set->plan;
    if (clip->path)
        clip->gait.velocity = path_velocity(clip);
    if (plan->foot_count == 0)
        return true;
    int count = sn_clampi((int)(clip->duration * SAMPLE_RATE), MIN_SAMPLES, MAX_SAMPLES);
    size_t samples = (size_t)count + 1;
    sn_vec3 *positions = calloc(samples * SN_MAX_FEET, sizeof *positions);
    clip->gait.contacts = calloc(samples, sizeof *clip->gait.contacts);
    clip->gait.swings = calloc(samples, sizeof *clip->gait.swings);
    clip->gait.contact_count = count + 1;
    bool allocated = positions && clip->gait.contacts && clip->gait.swings;
    if (allocated) {
        foot_trace traces[SN_MAX_FEET];
        for (size_t foot = 0; foot < SN_MAX_FEET; foot++)
            traces[foot] = (foot_trace){positions + foot * samples, count, clip->duration / (float)count,
                                        INFINITY, -INFINITY};
        trace_feet(clip->authored, plan, pose, traces);
        study_feet(clip, set, traces);
    }
    free(positions);
    if (!clip->gait.walks) {
        free(clip->gait.swings);
        clip->gait.swings = NULL;
    }
    return allocated;
}

void sn_gait_add_contacts(const sn_gait *gait, double phase, float weight, float contacts[SN_MAX_FEET],
                          float swings[SN_MAX_FEET])
{
    float place = (float)phase * (float)(gait->contact_count - 1);
    int sample = sn_clampi((int)place, 0, gait->contact_count - 2);
    for (int foot = 0; foot < SN_MAX_FEET; foot++)
        contacts[foot] +=
            weight * (1.0f / 255) *
            sn_lerpf(gait->contacts[sample][foot], gait->contacts[sample + 1][foot], place - (float)sample);
    // A swing starts at its full length, which must not be blended with the 0 before it.
    for (int foot = 0; gait->swings && foot < SN_MAX_FEET; foot++) {
        float from = gait->swings[sample][foot], to = gait->swings[sample + 1][foot];
        swings[foot] += weight * sn_lerpf(from, sn_minf(from, to), place - (float)sample);
    }
}
