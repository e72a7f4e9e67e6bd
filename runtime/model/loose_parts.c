// A rig that is posed by constraints loses them in export, and its body comes in pieces: Rigify's arms, legs
// and face each hang from the root, as do the IK feet of most animals. This finds the joint that each piece
// belongs on: the one whose bone it starts at, and which it keeps to in the clips.
#include "model/builder.h"

#include "animation/joint_name.h"
#include "model/outline.h"

#include <string.h>

enum { STUDIED_CLIPS = 8, SAMPLES_PER_CLIP = 4 };

// Of the model's size.
static const float FLOOR_LEVEL = 0.05f;
// Between a piece and its host's bone, plus how far it strays in the clips. A left or right piece is surely
// part of a body, where another may be a second figure.
static const float MAX_GAP = 0.1f, MAX_LIMB_GAP = 0.25f;

static const float STRAY_SKIN = 0.02f; // of the surface: automatic weights give a root this much by accident

typedef struct piece {
    int top;
    float area;
    bool is_attached;
    int host;
    float gap;
} piece;

typedef struct survey {
    const sn_model *model;
    float size, area;
    sn_affine *poses; // every joint, in each of `pose_count` poses
    int pose_count;
    int *sides; // by joint, from its name: SN_LEFT, SN_RIGHT or -1
    piece *pieces;
    int piece_count;
} survey;

static bool is_deform_bone(const sn_model *model, int joint)
{
    return strncmp(sn_skeleton_joint_name(model->skeleton, joint), "DEF-", 4) == 0;
}

// Whether a joint only holds the body's pieces: a root on the floor, or a control. Rigify marks all others.
static bool is_scaffold(const survey *work, int joint, bool is_rigify)
{
    const sn_model *model = work->model;
    sn_joint_name name = sn_joint_name_parse(sn_skeleton_joint_name(model->skeleton, joint));
    if (sn_skin_of(model, joint)->area > STRAY_SKIN * work->area || is_deform_bone(model, joint))
        return false;
    if (is_rigify)
        return sn_skin_of(model, joint)->area == 0;
    if (name.side >= 0 || sn_joint_name_is(&name, "foot paw hoof"))
        return false;
    return name.is_helper || sn_joint_name_is(&name, "root master armature") ||
           model->joint_rests[joint].position.y < model->bounds.min.y + FLOOR_LEVEL * work->size;
}

static bool is_loose_foot(const sn_model *model, int joint, const sn_humanoid_leg *leg)
{
    return leg->foot >= 0 && sn_skeleton_is_under(model->skeleton, leg->foot, joint) &&
           !sn_skeleton_is_under(model->skeleton, leg->shin, joint);
}

// A humanoid's feet may hang anywhere. A creature's foot with no skin still marks where its leg ends.
static bool is_wanted(const sn_model *model, int joint)
{
    const sn_humanoid *body = &model->humanoid;
    if (body->found)
        return sn_skin_area_under(model, joint) > 0 && !is_loose_foot(model, joint, &body->legs[SN_LEFT]) &&
               !is_loose_foot(model, joint, &body->legs[SN_RIGHT]);
    sn_joint_name name = sn_joint_name_parse(sn_skeleton_joint_name(model->skeleton, joint));
    return sn_skin_area_under(model, joint) > 0 || sn_joint_name_is(&name, "foot paw hoof leg");
}

static void find_pieces(survey *work, bool *scaffold)
{
    const sn_model *model = work->model;
    bool is_rigify = false;
    for (int joint = 0; joint < model->joint_count; joint++) {
        work->sides[joint] = sn_joint_name_parse(sn_skeleton_joint_name(model->skeleton, joint)).side;
        is_rigify |= is_deform_bone(model, joint);
        work->area += sn_skin_of(model, joint)->area;
    }
    for (int joint = 0; joint < model->joint_count; joint++) {
        int parent = sn_skeleton_parent(model->skeleton, joint);
        if (parent >= 0 && !scaffold[parent])
            continue;
        scaffold[joint] = is_scaffold(work, joint, is_rigify);
        if (!scaffold[joint] && is_wanted(model, joint))
            work->pieces[work->piece_count++] =
                (piece){joint, sn_skin_area_under(model, joint), false, -1, INFINITY};
    }
}

// The largest piece that belongs to neither side, or NULL.
static piece *find_trunk(const survey *work)
{
    piece *trunk = NULL;
    for (piece *each = work->pieces; each < work->pieces + work->piece_count; each++)
        if (work->sides[each->top] < 0 && (!trunk || each->area > trunk->area))
            trunk = each;
    return trunk;
}

static bool sample_poses(survey *work, sn_arena *scratch)
{
    const sn_model *model = work->model;
    int clips = sn_mini(model->clip_count, STUDIED_CLIPS);
    work->pose_count = 1 + clips * SAMPLES_PER_CLIP;
    work->poses = SN_ARENA_NEW(scratch, sn_affine, work->pose_count * model->joint_count);
    bool ok = work->poses && sn_model_sample(model, -1, 0, work->poses);
    for (int i = 0; ok && i < work->pose_count - 1; i++) {
        int clip = i / SAMPLES_PER_CLIP * model->clip_count / clips;
        float phase = ((float)(i % SAMPLES_PER_CLIP) + 0.5f) / SAMPLES_PER_CLIP;
        ok = sn_model_sample(model, clip, phase * sn_clip_duration(model->clips[clip].clip),
                             work->poses + (size_t)(i + 1) * model->joint_count);
    }
    return ok;
}

static sn_vec3 position_in(const survey *work, int pose, int joint)
{
    return sn_affine_point(&work->poses[pose * work->model->joint_count + joint], SN_VEC3_ZERO);
}

// The mean distance between a joint and where a host would carry it.
static float stray(const survey *work, int joint, int host)
{
    sn_affine to_host = sn_affine_inverse(&work->poses[host]);
    sn_vec3 socket = sn_affine_point(&to_host, position_in(work, 0, joint));
    float sum = 0;
    for (int pose = 1; pose < work->pose_count; pose++)
        sum += sn_vec3_distance(sn_affine_point(&work->poses[pose * work->model->joint_count + host], socket),
                                position_in(work, pose, joint));
    return sum / (float)work->pose_count;
}

// A file does not say where a bone ends: take it as far beyond the middle of its skin as it starts before.
// A bone's start is also its parent's end, and a piece that starts there is a sibling.
static float distance_to_bone(const sn_model *model, int joint, sn_vec3 point)
{
    const float first_share = 0.1f;
    sn_vec3 start = model->joint_rests[joint].position, from_start = sn_vec3_sub(point, start);
    sn_vec3 bone = sn_vec3_scale(sn_vec3_sub(sn_skin_of(model, joint)->center, start), 2);
    float share = sn_vec3_dot(from_start, bone) / sn_maxf(sn_vec3_length_squared(bone), 1e-20f);
    return sn_vec3_distance(from_start, sn_vec3_scale(bone, sn_clampf(share, first_share, 1)));
}

static bool are_opposite(const survey *work, int a, int b)
{
    return work->sides[a] >= 0 && work->sides[b] >= 0 && work->sides[a] != work->sides[b];
}

static void offer_hosts(const survey *work, const piece *attached)
{
    const sn_model *model = work->model;
    int count;
    const int *hosts = sn_skeleton_subtree(model->skeleton, attached->top, &count);
    for (piece *loose = work->pieces; loose < work->pieces + work->piece_count; loose++) {
        for (int i = 0; i < count && !loose->is_attached; i++) {
            if (sn_skin_of(model, hosts[i])->area == 0 || are_opposite(work, hosts[i], loose->top))
                continue;
            float gap = distance_to_bone(model, hosts[i], model->joint_rests[loose->top].position);
            if (gap < loose->gap)
                gap += stray(work, loose->top, hosts[i]);
            if (gap < loose->gap) {
                loose->gap = gap;
                loose->host = hosts[i];
            }
        }
    }
}

static piece *nearest_loose(const survey *work)
{
    piece *nearest = NULL;
    for (piece *each = work->pieces; each < work->pieces + work->piece_count; each++)
        if (!each->is_attached &&
            each->gap < (work->sides[each->top] < 0 ? MAX_GAP : MAX_LIMB_GAP) * work->size &&
            (!nearest || each->gap < nearest->gap))
            nearest = each;
    return nearest;
}

// Grows the body from its trunk, nearest piece first (Prim's algorithm).
bool sn_find_hosts(sn_model_builder *builder, int *hosts, int *count)
{
    const sn_model *model = builder->model;
    survey work = {model, sn_vec3_largest(sn_aabb_size(model->bounds)),
                   .sides = SN_ARENA_NEW(builder->scratch, int, model->joint_count),
                   .pieces = SN_ARENA_NEW(builder->scratch, piece, model->joint_count)};
    bool *scaffold = SN_ARENA_NEW(builder->scratch, bool, model->joint_count);
    if (!work.sides || !work.pieces || !scaffold)
        return false;
    find_pieces(&work, scaffold);
    piece *next = find_trunk(&work);
    *count = 0;
    if (work.piece_count < 2 || !next)
        return true;
    if (!sample_poses(&work, builder->scratch))
        return false;
    for (int joint = 0; joint < model->joint_count; joint++)
        hosts[joint] = -1;
    for (; next; next = nearest_loose(&work)) {
        next->is_attached = true;
        hosts[next->top] = next->host;
        *count += next->host >= 0;
        offer_hosts(&work, next);
    }
    return true;
}
