// Clips from other models: copied by joint name where the two rigs are of one build, else retargeted.
#include "model/builder.h"

#include "core/hint.h"
#include "model/build_morphs.h"
#include "model/retarget.h"
#include "model/source_check.h"

#include <string.h>

// The cosine of the angle within which two bones lie the same way in their parents' spaces. It allows for the
// collar bones and thighs of 3ds Max, which slide as the trunk bends.
#define SAME_DIRECTION 0.94f
#define SAME_LENGTH 0.02f // of the thigh

typedef struct clip_loan {
    sn_model_builder *builder;
    const sn_model *source, *target;
    int *namesakes; // by source joint: the target's of the same name, or -1
    int *twins;     // by target joint: the source's of the same name, parent and axes, or -1
    float ratio;    // of the target's size to the source's
    sn_retargeter *retargeter;
    sn_pose sampled; // of the source
} clip_loan;

static const char *parent_name(const sn_skeleton *skeleton, int joint)
{
    int parent = sn_skeleton_parent(skeleton, joint);
    return parent < 0 ? "" : sn_skeleton_joint_name(skeleton, parent);
}

static bool has_same_parent(const clip_loan *loan, int source, int target)
{
    return strcmp(parent_name(loan->source->skeleton, source), parent_name(loan->target->skeleton, target)) ==
           0;
}

// The hips' offset is a pose, not a bone, and exporters put what they like above them.
static bool is_twin(const clip_loan *loan, int source, int target)
{
    sn_vec3 a = sn_vec3_normalize(sn_skeleton_rest_local(loan->source->skeleton, source).position);
    sn_vec3 b = sn_vec3_normalize(sn_skeleton_rest_local(loan->target->skeleton, target).position);
    return target == loan->target->humanoid.hips ||
           (has_same_parent(loan, source, target) &&
            (sn_vec3_equal(a, b) || sn_vec3_dot(a, b) > SAME_DIRECTION));
}

// Returns how many joints share a name.
static int match_names(clip_loan *loan)
{
    for (int i = 0; i < loan->target->joint_count; i++)
        loan->twins[i] = -1;
    float source_length = 0, target_length = 0;
    int count = 0;
    for (int i = 0; i < loan->source->joint_count; i++) {
        int target = sn_model_find_joint(loan->target, sn_skeleton_joint_name(loan->source->skeleton, i));
        loan->namesakes[i] = target;
        count += target >= 0;
        if (target < 0 || !is_twin(loan, i, target))
            continue;
        loan->twins[target] = i;
        if (sn_skeleton_parent(loan->source->skeleton, i) >= 0 && target != loan->target->humanoid.hips) {
            source_length += sn_vec3_length(sn_skeleton_rest_local(loan->source->skeleton, i).position);
            target_length += sn_vec3_length(sn_skeleton_rest_local(loan->target->skeleton, target).position);
        }
    }
    loan->ratio = source_length > 0 && target_length > 0 ? target_length / source_length : 1;
    return count;
}

static bool has_twins_up_to_hips(const clip_loan *loan, int joint)
{
    const sn_skeleton *skeleton = loan->target->skeleton;
    for (; joint >= 0;
         joint = joint == loan->target->humanoid.hips ? -1 : sn_skeleton_parent(skeleton, joint))
        if (loan->twins[joint] < 0)
            return false;
    return true;
}

static bool has_same_bone(const clip_loan *loan, int joint, float tolerance)
{
    if (joint < 0 || loan->twins[joint] < 0)
        return true;
    sn_vec3 lent = sn_skeleton_rest_local(loan->source->skeleton, loan->twins[joint]).position;
    sn_vec3 own = sn_skeleton_rest_local(loan->target->skeleton, joint).position;
    return fabsf(loan->ratio * sn_vec3_length(lent) - sn_vec3_length(own)) <= tolerance;
}

// Mixamo's characters share names and axes, but the height of one's hips does not suit another's legs.
static bool has_same_legs(const clip_loan *loan)
{
    const sn_model *target = loan->target;
    bool is_same = true;
    for (const sn_humanoid_leg *leg = target->humanoid.legs; leg < target->humanoid.legs + 2; leg++) {
        float tolerance = SAME_LENGTH * sn_vec3_distance(target->joint_rests[leg->thigh].position,
                                                         target->joint_rests[leg->shin].position);
        bool is_attached = leg->foot >= 0 && sn_skeleton_is_under(target->skeleton, leg->foot, leg->shin);
        is_same = is_same && has_same_bone(loan, leg->thigh, tolerance) &&
                  has_same_bone(loan, leg->shin, tolerance) &&
                  has_same_bone(loan, is_attached ? leg->foot : -1, tolerance) &&
                  has_same_bone(loan, leg->toe, tolerance);
    }
    return is_same;
}

// Shared names are not enough: motion capture and Mixamo both have a "LeftUpLeg", with different axes.
static bool needs_retargeting(const clip_loan *loan)
{
    const sn_humanoid *body = &loan->target->humanoid;
    if (!body->found || !loan->source->humanoid.found)
        return false;
    bool is_same_rig = has_twins_up_to_hips(loan, body->head);
    for (int side = 0; side < 2; side++)
        is_same_rig = is_same_rig && has_twins_up_to_hips(loan, body->arms[side].forearm) &&
                      has_twins_up_to_hips(loan, body->legs[side].shin);
    return !is_same_rig || !has_same_legs(loan);
}

// Such a track says nothing but the source's bone length, which the target should not take.
static bool only_holds_rest_position(const sn_skeleton *skeleton, const sn_track *track)
{
    if (track->channel != SN_TRACK_POSITION || sn_skeleton_parent(skeleton, track->joint) < 0)
        return false;
    sn_vec3 rest = sn_skeleton_rest_local(skeleton, track->joint).position;
    bool is_cubic = track->curve == SN_TRACK_CUBIC;
    for (size_t at = 0; at < sn_track_float_count(track); at += 3) {
        sn_vec3 value = sn_v3(track->values[at], track->values[at + 1], track->values[at + 2]);
        if (sn_vec3_distance(value, is_cubic && at / 3 % 3 != 1 ? SN_VEC3_ZERO : rest) >
            1e-4f * sn_vec3_length(rest))
            return false;
    }
    return true;
}

static float *copy_scaled(const float *from, size_t count, float factor, sn_arena *arena)
{
    float *copy = SN_ARENA_NEW(arena, float, count);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = from[i] * factor;
    return copy;
}

// The keys of a root joint are in model space, so they take the turn that options have given the target.
static void turn_keys(const clip_loan *loan, const sn_track *track, float *values)
{
    float yaw = loan->target->storage->yaw - loan->source->storage->yaw;
    if (yaw == 0 || track->channel == SN_TRACK_SCALE ||
        sn_skeleton_parent(loan->target->skeleton, track->joint) >= 0)
        return;
    sn_quat turn = sn_quat_axis_angle(SN_VEC3_Y, yaw);
    bool is_rotation = track->channel == SN_TRACK_ROTATION;
    for (size_t i = 0; i < sn_track_float_count(track) / (is_rotation ? 4 : 3); i++) {
        if (is_rotation)
            ((sn_quat *)values)[i] = sn_quat_mul(turn, ((sn_quat *)values)[i]);
        else
            ((sn_vec3 *)values)[i] = sn_quat_rotate(turn, ((sn_vec3 *)values)[i]);
    }
}

// The namesake in the source of a target joint, or -1.
static int source_of(const clip_loan *loan, int target)
{
    return sn_model_find_joint(loan->source, sn_skeleton_joint_name(loan->target->skeleton, target));
}

// Where a source joint is, in the target's model space.
static sn_transform lent_place(const clip_loan *loan, const sn_pose *pose, int source)
{
    float yaw = loan->target->storage->yaw - loan->source->storage->yaw;
    return sn_transform_mul((sn_transform){SN_VEC3_ZERO, sn_quat_axis_angle(SN_VEC3_Y, yaw)},
                            (sn_transform){sn_vec3_scale(sn_pose_position(pose, source), loan->ratio),
                                           sn_pose_rotation(pose, source)});
}

// A joint's parent in the target: it rides on the nearest joint above that the source has too.
static sn_transform parent_place(const clip_loan *loan, const sn_pose *pose, int target)
{
    const sn_transform *rests = loan->target->joint_rests;
    int parent = sn_skeleton_parent(loan->target->skeleton, target), shared = parent;
    while (shared >= 0 && source_of(loan, shared) < 0)
        shared = sn_skeleton_parent(loan->target->skeleton, shared);
    if (shared < 0)
        return parent < 0 ? SN_TRANSFORM_IDENTITY : rests[parent];
    return sn_transform_mul(lent_place(loan, pose, source_of(loan, shared)),
                            sn_transform_relative(rests[shared], rests[parent]));
}

// Makes the position and rotation tracks of a joint that has another parent in the target.
static bool bake_joint(clip_loan *loan, const sn_clip *clip, int source, sn_track tracks[2])
{
    int count = sn_clip_key_count(clip), target = loan->namesakes[source];
    float *times = SN_ARENA_NEW(loan->builder->arena, float, count);
    sn_vec3 *positions = SN_ARENA_NEW(loan->builder->arena, sn_vec3, count);
    sn_quat *rotations = SN_ARENA_NEW(loan->builder->arena, sn_quat, count);
    if (!times || !positions || !rotations)
        return false;
    sn_pose *pose = &loan->sampled;
    for (int key = 0; key < count; key++) {
        times[key] = sn_clip_key_time(clip, key);
        sn_clip_sample_key(clip, key, pose);
        sn_pose_update(pose);
        sn_transform local =
            sn_transform_relative(parent_place(loan, pose, target), lent_place(loan, pose, source));
        positions[key] = local.position;
        rotations[key] = sn_quat_normalize(local.rotation);
    }
    tracks[0] = (sn_track){target, SN_TRACK_POSITION, SN_TRACK_LINEAR, count, times, (float *)positions};
    tracks[1] = (sn_track){target, SN_TRACK_ROTATION, SN_TRACK_LINEAR, count, times, (float *)rotations};
    return true;
}

static bool is_reparented(const clip_loan *loan, int source)
{
    return loan->namesakes[source] >= 0 && !has_same_parent(loan, source, loan->namesakes[source]);
}

static bool copy_tracks(clip_loan *loan, int clip, sn_clip_def *def)
{
    const sn_clip_def *from = &loan->source->storage->clip_defs[clip];
    sn_arena *arena = loan->builder->arena;
    sn_track *tracks = SN_ARENA_NEW(arena, sn_track, from->track_count + 2 * loan->source->joint_count);
    def->tracks = tracks;
    for (int i = 0; tracks && i < from->track_count; i++) {
        sn_track track = from->tracks[i];
        if (loan->namesakes[track.joint] < 0 ||
            (is_reparented(loan, track.joint) && track.channel != SN_TRACK_SCALE) ||
            only_holds_rest_position(loan->source->skeleton, &track))
            continue;
        float factor = track.channel == SN_TRACK_POSITION ? loan->ratio : 1;
        track.joint = loan->namesakes[track.joint];
        track.times = copy_scaled(track.times, (size_t)track.key_count, 1, arena);
        float *values = copy_scaled(track.values, sn_track_float_count(&track), factor, arena);
        if (!track.times || !values)
            return false;
        turn_keys(loan, &track, values);
        track.values = values;
        tracks[def->track_count++] = track;
    }
    for (int joint = 0; tracks && joint < loan->source->joint_count; joint++) {
        if (!is_reparented(loan, joint))
            continue;
        if (!bake_joint(loan, loan->source->clips[clip].clip, joint, &tracks[def->track_count]))
            return false;
        def->track_count += 2;
    }
    return tracks != NULL;
}

static bool copy_events(const sn_clip_def *from, sn_arena *arena, sn_clip_def *def)
{
    sn_clip_event_def *events = SN_ARENA_NEW(arena, sn_clip_event_def, from->event_count);
    for (int i = 0; events && i < from->event_count; i++) {
        events[i] = (sn_clip_event_def){from->events[i].time, sn_arena_string(arena, from->events[i].name)};
        if (!events[i].name)
            return false;
    }
    def->events = events;
    def->event_count = from->event_count;
    return events != NULL;
}

static bool check_renames(const sn_borrowed_clips *borrowed, sn_error *error)
{
    for (int i = 0; i < borrowed->rename_count; i++) {
        const char *name = borrowed->renames[i].from;
        if (sn_model_find_clip(borrowed->model, name) >= 0)
            continue;
        sn_hint hint = sn_hint_for(name);
        for (int clip = 0; clip < borrowed->model->clip_count; clip++)
            sn_hint_offer(&hint, borrowed->model->clips[clip].name);
        return sn_fail(error, "it has no clip \"%s\"%s", name, sn_hint_text(&hint));
    }
    return true;
}

static bool is_mannequin(const sn_model *model)
{
    return strcmp(model->name, "sinew.mannequin") == 0;
}

// NULL if the clip was not asked for by name.
static const char *given_name(const sn_borrowed_clips *borrowed, const char *name)
{
    for (int i = 0; i < borrowed->rename_count; i++)
        if (strcmp(borrowed->renames[i].from, name) == 0)
            return borrowed->renames[i].to;
    return NULL;
}

static bool insists_on(const sn_borrowed_clips *borrowed, const char *name)
{
    for (int i = 0; i < borrowed->model->clip_count; i++) {
        const char *own = borrowed->model->clips[i].name, *given = given_name(borrowed, own);
        if (!given && (borrowed->only_renamed || is_mannequin(borrowed->model)))
            continue;
        if (strcmp(given ? given : own, name) == 0)
            return true;
    }
    return false;
}

bool sn_clip_gives_way(const sn_model_builder *builder, const sn_model *owner, const char *name)
{
    for (int i = 0; name && is_mannequin(owner) && i < builder->options->borrowed_count; i++)
        if (insists_on(&builder->options->borrowed[i], name))
            return true;
    return false;
}

// NULL if the clip is not wanted.
static const char *new_name(const sn_model_builder *builder, const sn_borrowed_clips *borrowed,
                            const char *name)
{
    const char *given = given_name(borrowed, name);
    if (given || borrowed->only_renamed)
        return given;
    bool is_taken = is_mannequin(borrowed->model) && sn_model_find_clip(builder->model, name) >= 0;
    return is_taken || sn_clip_gives_way(builder, borrowed->model, name) ? NULL : name;
}

static bool borrow_clip(clip_loan *loan, int index, const char *name)
{
    sn_model_builder *builder = loan->builder;
    if (sn_model_find_clip(loan->target, name) >= 0)
        return sn_fail(
            builder->error,
            "its clip \"%s\" would clash with one of that name; rename it with as = { [\"%s\"] = \"...\" }",
            name, loan->source->clips[index].name);
    const sn_clip_def *from = &loan->source->storage->clip_defs[index];
    sn_clip_def def = {.name = sn_arena_string(builder->arena, name), .duration = from->duration};
    return def.name && copy_events(from, builder->arena, &def) &&
           sn_borrow_morph_tracks(builder, loan->source, from, &def) &&
           (loan->retargeter
                ? sn_retarget_clip(loan->retargeter, loan->source->clips[index].clip, builder->arena, &def)
                : copy_tracks(loan, index, &def)) &&
           sn_builder_add_clip(builder, &def);
}

// Above the hips, the retargeter's placing of the hips already holds whatever a twin would add.
static bool prepare_retargeting(clip_loan *loan)
{
    for (int i = 0; i < loan->target->joint_count; i++)
        if (!sn_skeleton_is_under(loan->target->skeleton, i, loan->target->humanoid.hips))
            loan->twins[i] = -1;
    loan->retargeter = sn_retargeter_create(loan->source, loan->target, loan->twins, loan->builder->scratch);
    return loan->retargeter != NULL;
}

static bool borrow_from(sn_model_builder *builder, const sn_borrowed_clips *borrowed)
{
    clip_loan loan = {.builder = builder, .source = borrowed->model, .target = builder->model};
    if (loan.source->clip_count == 0)
        return sn_fail(builder->error, "it has no clips");
    loan.namesakes = SN_ARENA_NEW(builder->scratch, int, loan.source->joint_count);
    loan.twins = SN_ARENA_NEW(builder->scratch, int, loan.target->joint_count);
    void *pose = SN_ARENA_NEW(builder->scratch, char, sn_pose_size(loan.source->skeleton, true));
    if (!loan.namesakes || !loan.twins || !pose || !check_renames(borrowed, builder->error))
        return false;
    loan.sampled = sn_pose_init(loan.source->skeleton, SN_SIMD_SCALAR, pose, true);
    int namesake_count = match_names(&loan);
    if (needs_retargeting(&loan)) {
        if (!prepare_retargeting(&loan))
            return false;
    } else if (namesake_count == 0 && !sn_models_share_a_morph(loan.source, loan.target)) {
        return sn_fail(
            builder->error,
            "no joint has the same name in both, and they cannot be retargeted, as %s is not a humanoid",
            loan.source->humanoid.found ? loan.target->name : loan.source->name);
    }
    for (int i = 0; i < loan.source->clip_count; i++) {
        const char *name = new_name(builder, borrowed, loan.source->clips[i].name);
        if (name && !borrow_clip(&loan, i, name))
            return false;
    }
    return true;
}

bool sn_build_borrowed_clips(sn_model_builder *builder)
{
    for (int i = 0; i < builder->options->borrowed_count; i++)
        if (!borrow_from(builder, &builder->options->borrowed[i]))
            return sn_fail_within(builder->error, "clips from %s", builder->options->borrowed[i].model->name);
    return true;
}
