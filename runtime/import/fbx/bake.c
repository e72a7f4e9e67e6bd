// The times are those of the file's keys. Where the motion between two of them is not straight, as with Euler
// angles or a swing about a pivot, the interval is halved until straight lines follow it. Cubic curves are
// cut only on the file's frames, which are what the animator saw, and what other engines sample.
#include "import/fbx/bake.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BAKED_INTERVAL (1.01 / 24) // keys this close are the frames of a baked clip, and are left as they are
#define BAKED_FRAMES 2.01 // likewise cubic keys that are never farther apart: a bake on every other frame
#define LEAST_INTERVAL (1.0 / 120)
#define TOLERANCE 5e-4f     // of an interval's travel, a scale, a radian or a morph's weight
#define MOST_DEGREES 179.0f // between two rotations, which are joined the short way

typedef struct baker {
    const sn_fbx_node *node;    // or else NULL, and
    const sn_fbx_curve *weight; // a morph's, in percent
    sn_fbx_span span;
    sn_arena *arena;
    sn_fbx_times times;
    int capacity;
    bool is_cubic, has_sparse_keys, failed;
} baker;

static void add_time(baker *self, double time)
{
    if (self->times.count == self->capacity && !self->failed) {
        double *items = SN_ARENA_NEW(self->arena, double, 2 * (size_t)self->capacity + 8);
        self->failed = items == NULL;
        if (items && self->times.count > 0)
            memcpy(items, self->times.items, (size_t)self->times.count * sizeof *items);
        self->times.items = items;
        self->capacity = 2 * self->capacity + 8;
    }
    if (!self->failed && time >= self->span.start && time <= self->span.stop)
        self->times.items[self->times.count++] = time;
}

static void add_keys(baker *self, const sn_fbx_curve *curves, int count)
{
    for (const sn_fbx_curve *curve = curves; curve < curves + count; curve++) {
        for (int i = 0; curve->varies && i < curve->count; i++) {
            double jump;
            add_time(self, curve->keys[i].time);
            self->is_cubic |= sn_fbx_key_is_cubic(&curve->keys[i]);
            self->has_sparse_keys |=
                i > 0 &&
                (curve->keys[i].time - curve->keys[i - 1].time) * self->span.frame_rate > BAKED_FRAMES;
            if (sn_fbx_curve_jumps(curve, i, &jump))
                add_time(self, jump);
        }
    }
}

static bool follows(sn_vec3 from, sn_vec3 to, sn_vec3 actual, float share, float tolerance)
{
    float rounding = 1e-6f * sn_vec3_length(actual);
    return !(sn_vec3_distance(sn_vec3_lerp(from, to, share), actual) > tolerance + rounding);
}

static float degrees_turned(const sn_fbx_node *node, double start, double stop)
{
    float most = 0;
    for (int i = SN_FBX_ROTATION; i < SN_FBX_ROTATION + 3; i++)
        most = sn_maxf(
            most, fabsf(sn_fbx_curve_at(&node->curves[i], stop) - sn_fbx_curve_at(&node->curves[i], start)));
    return most;
}

// The places tried are uneven, so that a curve that crosses the line half way does not pass for it.
static const float SHARES[] = {0.5f, 0.2113f, 0.7887f};

static bool turns_evenly(sn_quat from, sn_quat to, sn_quat actual, float share)
{
    sn_quat error = sn_quat_mul(sn_quat_inverse(sn_quat_slerp(from, to, share)), actual);
    return !(2 * sn_vec3_length(sn_v3(error.x, error.y, error.z)) > TOLERANCE);
}

static bool is_weight_straight(const sn_fbx_curve *weight, double start, double stop)
{
    float from = sn_fbx_curve_at(weight, start), to = sn_fbx_curve_at(weight, stop);
    for (int i = 0; i < 3; i++) {
        float actual = sn_fbx_curve_at(weight, start + (stop - start) * SHARES[i]);
        if (fabsf(from + (to - from) * SHARES[i] - actual) > TOLERANCE * sn_maxf(100, fabsf(actual)))
            return false;
    }
    return true;
}

static bool is_node_straight(const sn_fbx_node *node, double start, double stop, float travel)
{
    if (degrees_turned(node, start, stop) > MOST_DEGREES)
        return false;
    sn_fbx_pose from = sn_fbx_split_pose_at(node, start), to = sn_fbx_split_pose_at(node, stop);
    for (int i = 0; i < 3; i++) {
        sn_fbx_pose actual = sn_fbx_split_pose_at(node, start + (stop - start) * SHARES[i]);
        if (!turns_evenly(from.local.rotation, to.local.rotation, actual.local.rotation, SHARES[i]) ||
            !follows(from.local.position, to.local.position, actual.local.position, SHARES[i],
                     TOLERANCE * travel) ||
            !follows(from.local.scale, to.local.scale, actual.local.scale, SHARES[i],
                     TOLERANCE * sn_vec3_length(actual.local.scale)) ||
            !follows(from.compensation, to.compensation, actual.compensation, SHARES[i],
                     TOLERANCE * sn_vec3_length(actual.compensation)) ||
            !follows(sn_vec3_mul(from.local.scale, from.compensation),
                     sn_vec3_mul(to.local.scale, to.compensation),
                     sn_vec3_mul(actual.local.scale, actual.compensation), SHARES[i], TOLERANCE))
            return false;
    }
    return true;
}

static void subdivide(baker *self, double start, double stop, float travel)
{
    double middle = (start + stop) / 2, rate = self->span.frame_rate;
    if (self->is_cubic)
        middle = round(middle * rate) / rate;
    if (self->failed || !(fmin(middle - start, stop - middle) >= LEAST_INTERVAL) ||
        (self->node ? is_node_straight(self->node, start, stop, travel)
                    : is_weight_straight(self->weight, start, stop)))
        return;
    subdivide(self, start, middle, travel);
    add_time(self, middle);
    subdivide(self, middle, stop, travel);
}

static int compare_times(const void *a, const void *b)
{
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void sort_times(baker *self)
{
    if (self->failed)
        return;
    double *items = self->times.items;
    qsort(items, (size_t)self->times.count, sizeof *items, compare_times);
    int kept = 0;
    for (int i = 0; i < self->times.count; i++)
        if (kept == 0 || items[i] > items[kept - 1])
            items[kept++] = items[i];
    self->times.count = kept;
}

static baker begin(const sn_fbx_node *node, sn_fbx_span span, sn_arena *arena)
{
    baker self = {.node = node, .span = span, .arena = arena};
    add_time(&self, span.start);
    add_time(&self, span.stop);
    return self;
}

static float travel_between(const sn_fbx_node *node, double start, double stop)
{
    return sn_vec3_distance(sn_fbx_split_pose_at(node, start).local.position,
                            sn_fbx_split_pose_at(node, stop).local.position);
}

static sn_fbx_times finish(baker *self)
{
    sort_times(self);
    for (int i = 1, count = self->times.count; i < count && !self->failed; i++) {
        double start = self->times.items[i - 1], stop = self->times.items[i];
        if (self->is_cubic ? self->has_sparse_keys : stop - start > BAKED_INTERVAL)
            subdivide(self, start, stop, self->node ? travel_between(self->node, start, stop) : 0);
    }
    sort_times(self);
    return self->times;
}

sn_fbx_times sn_fbx_times_of_node(const sn_fbx_node *node, sn_fbx_span span, sn_arena *arena)
{
    baker self = begin(node, span, arena);
    add_keys(&self, node->curves, SN_FBX_CURVE_COUNT);
    for (const sn_fbx_node *heir = node; heir->inheritance != SN_FBX_SCALE_AS_USUAL; heir = heir->parent) {
        add_keys(&self, heir->parent->curves + SN_FBX_SCALING, 3);
        sort_times(&self);
    }
    return finish(&self);
}

sn_fbx_times sn_fbx_times_of_curve(const sn_fbx_curve *curve, sn_fbx_span span, sn_arena *arena)
{
    baker self = begin(NULL, span, arena);
    self.weight = curve;
    add_keys(&self, curve, 1);
    return finish(&self);
}
