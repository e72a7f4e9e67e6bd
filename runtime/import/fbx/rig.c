// The file's stacks of animation as clips, and the rest pose that suits them all.
#include "import/fbx/rig.h"

#include "core/array.h"
#include "import/fbx/bake.h"
#include "import/fbx/skin.h"

#include <math.h>

bool sn_fbx_read_nodes(sn_fbx_rig *rig, const sn_fbx *fbx, sn_source_node *source_nodes)
{
    sn_arena *arena = fbx->importer->arena;
    int count = fbx->importer->source.node_count;
    *rig = (sn_fbx_rig){fbx, source_nodes, SN_ARENA_NEW(arena, sn_fbx_node, count), count};
    bool has_lights = false;
    for (int i = 0; rig->nodes && i < count; i++) {
        sn_source_node *node = &source_nodes[i];
        const sn_fbx_object *model = sn_fbx_object_named(fbx, node->name);
        rig->nodes[i] = sn_fbx_node_of(model, node->parent < 0 ? NULL : &rig->nodes[node->parent]);
        node->name = model ? model->name : node->name;
        has_lights |= model && sn_fbx_is(model, "Light");
    }
    if (has_lights)
        SN_IMPORTER_WARN(fbx->importer, "its lights are left out; export glTF to have them");
    return rig->nodes != NULL;
}

// One of the file's stacks of animation.
typedef struct take {
    const sn_fbx_object *stack;
    sn_fbx_span span;
    sn_fbx_node *nodes;
    sn_fbx_times *times;   // by node; none if it is not animated
    sn_fbx_curve *weights; // by morph, in percent
    bool is_empty;
} take;

static bool read_take_curves(const sn_fbx_rig *rig, take *self)
{
    for (int i = 0; i < rig->node_count; i++) {
        self->nodes[i] = rig->nodes[i];
        if (rig->nodes[i].parent)
            self->nodes[i].parent = self->nodes + (rig->nodes[i].parent - rig->nodes);
        if (!sn_fbx_node_read_curves(&self->nodes[i], rig->fbx, self->stack))
            return false;
    }
    for (int i = 0; i < rig->fbx->importer->source.morph_count; i++)
        if (rig->channels[i] && !sn_fbx_read_curves(rig->fbx, self->stack, rig->channels[i], "DeformPercent",
                                                    &self->weights[i], 1))
            return false;
    return true;
}

static void widen(sn_fbx_span *span, const sn_fbx_curve *curves, int count)
{
    for (const sn_fbx_curve *curve = curves; curve < curves + count; curve++)
        if (curve->count > 0)
            *span = (sn_fbx_span){fmin(span->start, curve->keys[0].time),
                                  fmax(span->stop, curve->keys[curve->count - 1].time)};
}

// The stack's own, or else that of its keys.
static sn_fbx_span find_span(const sn_fbx_rig *rig, const take *self)
{
    sn_fbx_span span = {sn_fbx_number(self->stack, "LocalStart", 0) / rig->fbx->ticks_per_second,
                        sn_fbx_number(self->stack, "LocalStop", 0) / rig->fbx->ticks_per_second};
    if (span.start == 0 && span.stop == 0) {
        span = (sn_fbx_span){INFINITY, -INFINITY};
        for (int i = 0; i < rig->node_count; i++)
            widen(&span, self->nodes[i].curves, SN_FBX_CURVE_COUNT);
        widen(&span, self->weights, rig->fbx->importer->source.morph_count);
    }
    return isfinite(span.start) && isfinite(span.stop)
               ? (sn_fbx_span){span.start, fmax(span.start, span.stop)}
               : (sn_fbx_span){0};
}

// By FbxTime::EMode, in Autodesk's FBX SDK.
static double frame_rate(const sn_fbx *fbx)
{
    enum { CUSTOM = 14, USUAL = 30 };
    static const double rates[] = {USUAL, 120,        100,        60,         50,         48,   30,
                                   30,    30 / 1.001, 30 / 1.001, 25,         24,         1000, 24 / 1.001,
                                   0,     96,         72,         60 / 1.001, 120 / 1.001};
    double mode = sn_fbx_number(&fbx->settings, "TimeMode", 0), rate = 0;
    if (mode == CUSTOM)
        rate = sn_fbx_number(&fbx->settings, "CustomFrameRate", 0);
    else if (mode >= 0 && mode < SN_COUNT_OF(rates))
        rate = rates[(int)mode];
    return rate >= 1 && isfinite(rate) ? rate : USUAL;
}

// Exporters write a single key at rest for what does not move.
static bool has_keys(const sn_fbx_node *node, const sn_fbx_node *rest)
{
    for (int i = 0; i < SN_FBX_CURVE_COUNT; i++)
        if (node->curves[i].count > 1 ||
            fabsf(sn_fbx_curve_at(&node->curves[i], 0) - rest->curves[i].constant) > 1e-4f)
            return true;
    return false;
}

static bool is_scaled_from_above(const sn_fbx_node *node, const sn_fbx_node *rest, sn_fbx_times times)
{
    sn_fbx_pose at_rest = sn_fbx_pose_at(rest, 0);
    for (int i = 0; i < times.count; i++) {
        sn_fbx_pose pose = sn_fbx_pose_at(node, times.items[i]);
        if (sn_vec3_distance(pose.local.scale, at_rest.local.scale) +
                sn_vec3_distance(pose.compensation, at_rest.compensation) >
            1e-4f)
            return true;
    }
    return false;
}

static bool has_motion(const sn_fbx_node *node)
{
    for (const sn_fbx_curve *curve = node->curves; curve < node->curves + SN_FBX_CURVE_COUNT; curve++)
        for (int i = 1; i < curve->count; i++)
            if (fabsf(curve->keys[i].value - curve->keys[0].value) > 1e-2f) // more than a bake's noise
                return true;
    return false;
}

static bool read_take(const sn_fbx_rig *rig, const sn_fbx_object *stack, take *self)
{
    sn_arena *arena = rig->fbx->importer->arena;
    int morph_count = rig->fbx->importer->source.morph_count;
    *self = (take){.stack = stack, .is_empty = true};
    self->nodes = SN_ARENA_NEW(arena, sn_fbx_node, rig->node_count);
    self->times = SN_ARENA_NEW(arena, sn_fbx_times, rig->node_count);
    self->weights = SN_ARENA_NEW(arena, sn_fbx_curve, morph_count);
    if (!self->nodes || !self->times || !self->weights || !read_take_curves(rig, self))
        return false;
    self->span = find_span(rig, self);
    self->span.frame_rate = frame_rate(rig->fbx);
    for (int i = 0; i < rig->node_count; i++) {
        sn_fbx_times times = sn_fbx_times_of_node(&self->nodes[i], self->span, arena);
        if (!times.items)
            return false;
        if (has_keys(&self->nodes[i], &rig->nodes[i]) ||
            is_scaled_from_above(&self->nodes[i], &rig->nodes[i], times))
            self->times[i] = times;
        self->is_empty &= self->times[i].count == 0;
        if (has_motion(&self->nodes[i]) && sn_fbx_is_skinned(self->nodes[i].model))
            SN_IMPORTER_WARN(rig->fbx->importer,
                             "the skinned mesh \"%.100s\" follows only its bones, and not its own keys",
                             self->nodes[i].model->name);
    }
    for (int i = 0; i < morph_count; i++)
        self->is_empty &= self->weights[i].count == 0;
    return true;
}

static bool is_split(const sn_fbx_node *node, double time)
{
    return !sn_vec3_equal(sn_fbx_pose_at(node, time).compensation, sn_vec3_splat(1));
}

static bool needs_compensator(const sn_fbx_rig *rig, int node, const take *takes, int take_count)
{
    if (rig->nodes[node].inheritance == SN_FBX_SCALE_AS_USUAL)
        return false;
    for (const take *self = takes; self < takes + take_count; self++)
        for (int i = 0; i < self->times[node].count; i++)
            if (is_split(&self->nodes[node], self->times[node].items[i]))
                return true;
    return is_split(&rig->nodes[node], 0);
}

static bool place_node(const sn_fbx_rig *rig, int index, bool has_compensator)
{
    sn_importer *importer = rig->fbx->importer;
    sn_source_node *node = &rig->source_nodes[index];
    sn_fbx_pose pose = (has_compensator ? sn_fbx_split_pose_at : sn_fbx_pose_at)(&rig->nodes[index], 0);
    node->local = pose.local;
    if (!has_compensator)
        return true;
    const char *name = sn_arena_format(importer->arena, "%.900s (scale)", node->name);
    rig->source_nodes[importer->source.node_count] =
        (sn_source_node){name, node->parent, {pose.local.position, SN_QUAT_IDENTITY, pose.compensation}};
    node->parent = importer->source.node_count++;
    node->local.position = SN_VEC3_ZERO;
    return name != NULL;
}

// A track jumps where two of its keys have one time.
static float *clip_times(const take *self, sn_fbx_times times, sn_arena *arena)
{
    float *seconds = times.items ? SN_ARENA_NEW(arena, float, times.count) : NULL;
    for (int i = 0; seconds && i < times.count; i++) {
        bool is_jump = i > 0 && times.items[i] - times.items[i - 1] < 2 * SN_FBX_INSTANT;
        seconds[i] = is_jump ? seconds[i - 1] : (float)(times.items[i] - self->span.start);
    }
    return seconds;
}

static bool add_node_tracks(const sn_fbx_rig *rig, const take *self, int node, sn_track *tracks,
                            int *track_count)
{
    sn_arena *arena = rig->fbx->importer->arena;
    int count = self->times[node].count, parent = rig->source_nodes[node].parent;
    bool has_compensator = parent >= rig->node_count;
    float *times = clip_times(self, self->times[node], arena);
    sn_vec3 *positions = SN_ARENA_NEW(arena, sn_vec3, count), *scales = SN_ARENA_NEW(arena, sn_vec3, count);
    sn_vec3 *compensations = SN_ARENA_NEW(arena, sn_vec3, count);
    sn_quat *rotations = SN_ARENA_NEW(arena, sn_quat, count);
    if (!times || !positions || !scales || !compensations || !rotations)
        return false;
    for (int i = 0; i < count; i++) {
        sn_fbx_pose pose = (has_compensator ? sn_fbx_split_pose_at
                                            : sn_fbx_pose_at)(&self->nodes[node], self->times[node].items[i]);
        positions[i] = pose.local.position;
        rotations[i] = pose.local.rotation;
        scales[i] = pose.local.scale;
        compensations[i] = pose.compensation;
    }
    tracks[(*track_count)++] = (sn_track){
        has_compensator ? parent : node, SN_TRACK_POSITION, SN_TRACK_LINEAR, count, times, &positions->x};
    tracks[(*track_count)++] =
        (sn_track){node, SN_TRACK_ROTATION, SN_TRACK_LINEAR, count, times, &rotations->x};
    tracks[(*track_count)++] = (sn_track){node, SN_TRACK_SCALE, SN_TRACK_LINEAR, count, times, &scales->x};
    if (has_compensator)
        tracks[(*track_count)++] =
            (sn_track){parent, SN_TRACK_SCALE, SN_TRACK_LINEAR, count, times, &compensations->x};
    return true;
}

static bool bake_morph(const take *self, int morph, sn_arena *arena, sn_morph_track *track)
{
    sn_fbx_times times = sn_fbx_times_of_curve(&self->weights[morph], self->span, arena);
    float *seconds = clip_times(self, times, arena), *weights = SN_ARENA_NEW(arena, float, times.count);
    for (int i = 0; seconds && weights && i < times.count; i++)
        weights[i] = sn_fbx_curve_at(&self->weights[morph], times.items[i]) / 100;
    *track = (sn_morph_track){.morph = morph, .key_count = times.count, .times = seconds, .values = weights};
    return seconds && weights;
}

static bool bake_clip(const sn_fbx_rig *rig, const take *self, sn_clip_def *clip)
{
    sn_arena *arena = rig->fbx->importer->arena;
    int morph_count = rig->fbx->importer->source.morph_count;
    sn_track *tracks = SN_ARENA_NEW(arena, sn_track, 4 * (size_t)rig->node_count);
    sn_morph_track *morph_tracks = SN_ARENA_NEW(arena, sn_morph_track, morph_count);
    *clip = (sn_clip_def){.name = self->stack->name,
                          .duration = (float)(self->span.stop - self->span.start),
                          .tracks = tracks,
                          .morph_tracks = morph_tracks};
    if (!tracks || !morph_tracks)
        return false;
    for (int i = 0; i < rig->node_count; i++)
        if (self->times[i].count > 0 && !add_node_tracks(rig, self, i, tracks, &clip->track_count))
            return false;
    for (int i = 0; i < morph_count; i++)
        if (self->weights[i].count > 0 &&
            !bake_morph(self, i, arena, &morph_tracks[clip->morph_track_count++]))
            return false;
    return true;
}

bool sn_fbx_read_motion(const sn_fbx_rig *rig)
{
    const sn_fbx *fbx = rig->fbx;
    sn_model_source *source = &fbx->importer->source;
    int count = 0;
    for (int i = 0; i < fbx->object_count; i++)
        count += sn_fbx_is(&fbx->objects[i], "AnimationStack");
    take *takes = SN_ARENA_NEW(fbx->importer->arena, take, count);
    sn_clip_def *clips = SN_ARENA_NEW(fbx->importer->arena, sn_clip_def, count);
    source->clips = clips;
    bool ok = takes && clips;
    for (int i = 0; ok && i < fbx->object_count; i++) {
        if (!sn_fbx_is(&fbx->objects[i], "AnimationStack"))
            continue;
        ok = read_take(rig, &fbx->objects[i], &takes[source->clip_count]);
        source->clip_count += !takes[source->clip_count].is_empty;
    }
    for (int i = 0; ok && i < rig->node_count; i++)
        ok = place_node(rig, i, needs_compensator(rig, i, takes, source->clip_count));
    for (int i = 0; ok && i < source->clip_count; i++)
        ok = bake_clip(rig, &takes[i], &clips[i]);
    return ok;
}
