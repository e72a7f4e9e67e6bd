// Each paired joint of the target turns, in model space, as its source joint has turned from its rest pose.
// That is right once the two rest poses agree, so the target's limbs are first swung to lie along the
// source's: an A pose becomes a T pose. The pelvis then follows the source's, scaled by leg length, and each
// leg is bent to put its ankle at the scaled place, so that feet stay planted whatever the proportions of
// thigh and shin. Last, the skin is kept as far from the floor as the source's is: each boot by its leg, a
// large head or hand by its neck or arm, and the rest by the hips.
#include "model/retarget.h"

#include "model/outline.h"
#include "model/stance.h"

enum { KEYS_PER_SECOND = 60, MOST_ADDED_KEYS = 1 << 14 };

// A stance narrower than this, in radians, has its soles flat; a wider one, as in motion capture, has them
// tilted.
#define WIDEST_FLAT_STANCE 0.25f

#define NEAR_FLOOR 0.5f         // leg lengths: higher skin keeps the place that the joints give it
#define MAX_CLEARING_SWING 0.6f // radians

typedef struct joint_pairing {
    int source;     // or -1: the joint keeps its place on its parent
    sn_quat offset; // target rotation = source rotation * offset
    int twin;
    bool is_placed; // its position is set too: the hips, and feet that are not below their shins
} joint_pairing;

typedef struct posed_figure {
    const sn_model *model;
    const sn_humanoid *body;
    sn_transform *rests; // the stance's; the source's are turned to face as the target does
    sn_transform *pose;  // likewise, for the key in hand
    sn_vec3 ankles[2];   // in the space of each shin
    sn_stance stance;
} posed_figure;

struct sn_retargeter {
    posed_figure source, target;
    sn_quat turn; // from the source's facing to the target's
    joint_pairing *pairings;
    sn_transform *wanted; // by target joint: what `pairings` asks of the pose
    sn_pose sampled;
    sn_pose skinned; // the target's pose, with the matrices that place its skin
};

static sn_vec3 rest_offset(const posed_figure *figure, int from, int to)
{
    return sn_vec3_sub(figure->rests[to].position, figure->rests[from].position);
}

static sn_vec3 ankle_of(const posed_figure *figure, const sn_transform *pose, int side)
{
    const sn_humanoid_leg *leg = &figure->body->legs[side];
    return leg->foot >= 0 ? pose[leg->foot].position
                          : sn_transform_point(pose[leg->shin], figure->ankles[side]);
}

static sn_vec3 pelvis_of(const posed_figure *figure)
{
    const sn_humanoid_leg *legs = figure->body->legs;
    return sn_vec3_lerp(figure->pose[legs[SN_LEFT].thigh].position,
                        figure->pose[legs[SN_RIGHT].thigh].position, 0.5f);
}

static bool init_figure(posed_figure *figure, const sn_model *model, sn_quat turn, sn_arena *scratch)
{
    *figure = (struct posed_figure){.model = model, .body = &model->humanoid};
    figure->pose = SN_ARENA_NEW(scratch, sn_transform, model->joint_count);
    if (!figure->pose || !sn_find_stance(model, &figure->stance, scratch))
        return false;
    figure->rests = figure->stance.joints;
    for (int i = 0; i < model->joint_count; i++)
        figure->rests[i] = sn_transform_mul((sn_transform){SN_VEC3_ZERO, turn}, figure->rests[i]);
    for (int side = 0; side < 2; side++)
        figure->ankles[side] = sn_ankle_in_shin(model, side);
    return true;
}

// `swing` takes the target joint from its own rest pose to the source's.
static void pair(sn_retargeter *r, int source, int target, sn_quat swing)
{
    if (source < 0 || target < 0)
        return;
    r->pairings[target].source = source;
    r->pairings[target].offset = sn_quat_relative(r->source.rests[source].rotation,
                                                  sn_quat_mul(swing, r->target.rests[target].rotation));
}

static sn_quat swing_further(sn_quat swing, sn_vec3 target_bone, sn_vec3 source_bone)
{
    return sn_quat_mul(sn_quat_between(sn_quat_rotate(swing, target_bone), source_bone), swing);
}

// A limb's upper and lower joints, then the one at its end or -1.
typedef struct limb {
    int upper, lower, end;
} limb;

// Returns the swing of the lower bone.
static sn_quat pair_limb(sn_retargeter *r, limb from, limb to)
{
    sn_quat swing = sn_quat_between(rest_offset(&r->target, to.upper, to.lower),
                                    rest_offset(&r->source, from.upper, from.lower));
    pair(r, from.upper, to.upper, swing);
    if (from.end >= 0 && to.end >= 0)
        swing = swing_further(swing, rest_offset(&r->target, to.lower, to.end),
                              rest_offset(&r->source, from.lower, from.end));
    pair(r, from.lower, to.lower, swing);
    return swing;
}

static void pair_arm(sn_retargeter *r, int side)
{
    const sn_humanoid_arm *from = &r->source.body->arms[side], *to = &r->target.body->arms[side];
    pair(r, from->shoulder, to->shoulder, SN_QUAT_IDENTITY);
    sn_quat swing = pair_limb(r, (limb){from->upper_arm, from->forearm, from->hand},
                              (limb){to->upper_arm, to->forearm, to->hand});
    pair(r, from->hand, to->hand, swing);
}

static sn_vec3 whole_leg(const posed_figure *figure, int side)
{
    return sn_vec3_sub(ankle_of(figure, figure->rests, side),
                       figure->rests[figure->body->legs[side].thigh].position);
}

static void pair_leg(sn_retargeter *r, int side)
{
    const sn_humanoid_leg *from = &r->source.body->legs[side], *to = &r->target.body->legs[side];
    pair_limb(r, (limb){from->thigh, from->shin, from->foot}, (limb){to->thigh, to->shin, to->foot});
    sn_quat splay = sn_quat_between(whole_leg(&r->target, side), whole_leg(&r->source, side));
    if (r->source.stance.has_level_feet || r->target.stance.has_level_feet ||
        sn_quat_angle_between(splay, SN_QUAT_IDENTITY) < WIDEST_FLAT_STANCE)
        splay = SN_QUAT_IDENTITY;
    pair(r, from->foot >= 0 ? from->foot : from->shin, to->foot, splay);
    pair(r, from->toe, to->toe, splay);
    if (to->foot >= 0 && !sn_skeleton_is_under(r->target.model->skeleton, to->foot, to->shin))
        r->pairings[to->foot].is_placed = true;
}

static int steps_between(const posed_figure *figure, int top, int bottom)
{
    int steps = 0;
    for (; top != bottom; top = sn_skeleton_parent(figure->model->skeleton, top))
        steps++;
    return steps;
}

// Pairs the joints above `base` up to `top` with those at the same fraction of the source's chain.
static void pair_chain(sn_retargeter *r, int source_base, int source_top, int base, int top)
{
    int source_steps = steps_between(&r->source, source_top, source_base),
        steps = steps_between(&r->target, top, base);
    for (int step = 0; step < steps; step++, top = sn_skeleton_parent(r->target.model->skeleton, top)) {
        int source = source_top;
        for (int i = (2 * step * source_steps + steps - 1) / (2 * steps); i > 0; i--)
            source = sn_skeleton_parent(r->source.model->skeleton, source);
        pair(r, source, top, SN_QUAT_IDENTITY);
    }
}

sn_retargeter *sn_retargeter_create(const sn_model *source, const sn_model *target, const int *twins,
                                    sn_arena *scratch)
{
    sn_retargeter *r = SN_ARENA_NEW(scratch, sn_retargeter, 1);
    void *pose_memory = SN_ARENA_NEW(scratch, char, sn_pose_size(source->skeleton, true));
    void *target_memory = SN_ARENA_NEW(scratch, char, sn_pose_size(target->skeleton, true));
    if (!r || !pose_memory || !target_memory)
        return NULL;
    r->turn = sn_quat_axis_angle(SN_VEC3_Y, sn_model_facing(target) - sn_model_facing(source));
    r->sampled = sn_pose_init(source->skeleton, SN_SIMD_SCALAR, pose_memory, true);
    r->skinned = sn_pose_init(target->skeleton, SN_SIMD_SCALAR, target_memory, true);
    r->pairings = SN_ARENA_NEW(scratch, joint_pairing, target->joint_count);
    r->wanted = SN_ARENA_NEW(scratch, sn_transform, target->joint_count);
    if (!r->pairings || !r->wanted || !init_figure(&r->source, source, r->turn, scratch) ||
        !init_figure(&r->target, target, SN_QUAT_IDENTITY, scratch))
        return NULL;

    for (int i = 0; i < target->joint_count; i++)
        r->pairings[i] = (joint_pairing){.source = -1, .twin = twins[i]};
    const sn_humanoid *from = r->source.body, *to = r->target.body;
    pair(r, from->hips, to->hips, SN_QUAT_IDENTITY);
    r->pairings[to->hips].is_placed = true;
    pair_chain(r, from->hips, from->chest, to->hips, to->chest);
    pair_chain(r, from->chest, from->head, to->chest, to->head);
    for (int side = 0; side < 2; side++) {
        pair_arm(r, side);
        pair_leg(r, side);
    }
    return r;
}

static sn_transform parent_of(const posed_figure *figure, int joint)
{
    int parent = sn_skeleton_parent(figure->model->skeleton, joint);
    return parent < 0 ? SN_TRANSFORM_IDENTITY : figure->pose[parent];
}

static void pose_target(sn_retargeter *r)
{
    posed_figure *target = &r->target;
    for (int i = 0; i < target->model->joint_count; i++) {
        const joint_pairing *pairing = &r->pairings[i];
        sn_trs rest = sn_skeleton_rest_local(target->model->skeleton, i);
        sn_quat local =
            pairing->twin < 0 ? rest.rotation : sn_pose_local(&r->sampled, pairing->twin).rotation;
        target->pose[i] = sn_transform_mul(parent_of(target, i), (sn_transform){rest.position, local});
        if (pairing->source >= 0)
            target->pose[i].rotation = r->wanted[i].rotation;
        if (pairing->is_placed)
            target->pose[i].position = r->wanted[i].position;
        sn_transform placed = sn_transform_relative(parent_of(target, i), target->pose[i]);
        sn_pose_set_local(&r->skinned, i,
                          (sn_trs){placed.position, sn_quat_normalize(placed.rotation), rest.scale});
    }
    sn_pose_update(&r->skinned);
}

// The knee keeps to the side that the source's rotations put it on.
static void reach(sn_retargeter *r, int side, sn_vec3 hip_to_ankle)
{
    const sn_humanoid_leg *leg = &r->target.body->legs[side];
    const sn_transform *pose = r->target.pose;
    sn_vec3 thigh = sn_vec3_sub(pose[leg->shin].position, pose[leg->thigh].position);
    sn_vec3 shin = sn_quat_rotate(pose[leg->shin].rotation, r->target.ankles[side]);
    sn_vec3 aim = sn_vec3_normalize(hip_to_ankle);
    sn_vec3 bend = sn_vec3_reject(thigh, sn_vec3_normalize(sn_vec3_add(thigh, shin)));
    float upper = sn_vec3_length(thigh), lower = sn_vec3_length(shin);
    float span = sn_clampf(sn_vec3_length(hip_to_ankle), fabsf(upper - lower), upper + lower);
    sn_vec3 knee = sn_quat_rotate(sn_quat_between(sn_vec3_add(thigh, shin), aim), thigh);
    if (sn_vec3_length(bend) > 0.01f * upper && span > 0) {
        float along = (upper * upper - lower * lower + span * span) / (2 * span);
        float out = sqrtf(sn_maxf(upper * upper - along * along, 0));
        knee =
            sn_vec3_add_scaled(sn_vec3_scale(aim, along), sn_vec3_normalize(sn_vec3_reject(knee, aim)), out);
    }
    sn_vec3 knee_to_ankle = sn_vec3_sub(sn_vec3_scale(aim, span), knee);
    sn_quat shin_turn = sn_quat_between(shin, knee_to_ankle);
    r->wanted[leg->thigh].rotation = sn_quat_mul(sn_quat_between(thigh, knee), pose[leg->thigh].rotation);
    r->wanted[leg->shin].rotation = sn_quat_mul(shin_turn, pose[leg->shin].rotation);
    if (leg->foot >= 0)
        r->wanted[leg->foot].position =
            sn_vec3_add(sn_vec3_add(pose[leg->thigh].position, knee), sn_quat_rotate(shin_turn, shin));
}

// The height of the lowest skin at or below a joint, or of all of it for -1. Infinite if there is none.
static float lowest_under(const sn_model *model, const sn_pose *pose, int root)
{
    float lowest = INFINITY;
    for (int joint = sn_maxi(root, 0); joint < model->joint_count; joint++)
        if (root < 0 || sn_skeleton_is_under(model->skeleton, joint, root))
            lowest = sn_minf(lowest, sn_lowest_skin(model, joint, pose, SN_VEC3_Y));
    return lowest;
}

// A boot may be skinned to the shin, but a knee on the floor is no reason to lift the ankle.
static float sole_height(const posed_figure *figure, const sn_pose *pose, int side)
{
    const sn_humanoid_leg *leg = &figure->body->legs[side];
    float sole = leg->foot >= 0 ? lowest_under(figure->model, pose, leg->foot) : INFINITY;
    return sole < INFINITY ? sole : lowest_under(figure->model, pose, leg->shin);
}

// How far to raise skin that is at `height`, where the source's is at `wanted`. A source with no mesh, and
// one that is high in the air, say only that the floor is at 0.
static float lift_to_match(const sn_retargeter *r, float height, float wanted)
{
    if (height == INFINITY)
        return 0;
    if (wanted == INFINITY)
        return sn_maxf(-height, 0);
    float nearness = 1 - sn_smoothstep(wanted / sn_maxf(NEAR_FLOOR * r->target.stance.leg_length, 1e-9f));
    return sn_maxf(nearness * (sn_maxf(wanted, 0) - height), -height);
}

static void shift_body(sn_retargeter *r, float rise)
{
    for (int i = 0; i < r->target.model->joint_count; i++)
        r->wanted[i].position.y += rise;
    pose_target(r);
}

// The hips come down as far as a straight leg needs, and the legs take up the rest.
static void place_soles(sn_retargeter *r, float ratio)
{
    posed_figure *target = &r->target;
    sn_vec3 ankles[2];
    float drop = 0;
    for (int side = 0; side < 2; side++) {
        float lift = lift_to_match(r, sole_height(target, &r->skinned, side),
                                   ratio * sole_height(&r->source, &r->sampled, side));
        ankles[side] = sn_vec3_add_scaled(ankle_of(target, target->pose, side), SN_VEC3_Y, lift);
        drop = sn_minf(drop, lift);
    }
    shift_body(r, drop);
    for (int side = 0; side < 2; side++)
        reach(r, side, sn_vec3_sub(ankles[side], target->pose[target->body->legs[side].thigh].position));
    pose_target(r);
}

// Turns a head or an arm about its first joint, towards the sky, to bring its skin out of the floor.
static void swing_clear(sn_retargeter *r, int root)
{
    const sn_model *model = r->target.model;
    float depth = -lowest_under(model, &r->skinned, root), area = 0;
    if (!(depth > 0))
        return;
    sn_vec3 arm = SN_VEC3_ZERO;
    int count;
    const int *below = sn_skeleton_subtree(model->skeleton, root, &count);
    for (int i = 0; i < count; i++) {
        const sn_joint_skin *skin = sn_skin_of(model, below[i]);
        sn_vec3 center = sn_transform_point(r->target.pose[below[i]],
                                            sn_transform_unpoint(model->joint_rests[below[i]], skin->center));
        arm = sn_vec3_add_scaled(arm, sn_vec3_sub(center, r->target.pose[root].position), skin->area);
        area += skin->area;
    }
    float angle = sn_minf(depth * area / sn_maxf(sn_vec3_length(arm), 1e-20f), MAX_CLEARING_SWING);
    sn_quat swing =
        sn_quat_from_rotation_vector(sn_vec3_scale(sn_vec3_cross(sn_vec3_normalize(arm), SN_VEC3_Y), angle));
    for (int i = 0; i < count; i++)
        if (r->pairings[below[i]].source >= 0)
            r->wanted[below[i]].rotation = sn_quat_mul(swing, r->wanted[below[i]].rotation);
    pose_target(r);
}

static void clear_floor(sn_retargeter *r, float ratio)
{
    const sn_model *model = r->target.model;
    place_soles(r, ratio);
    swing_clear(r, model->humanoid.head);
    for (int side = 0; side < 2; side++)
        swing_clear(r, model->humanoid.arms[side].upper_arm);
    shift_body(r, lift_to_match(r, lowest_under(model, &r->skinned, -1),
                                ratio * lowest_under(r->source.model, &r->sampled, -1)));
}

static void retarget_pose(sn_retargeter *r, const sn_clip *clip, float time)
{
    posed_figure *source = &r->source, *target = &r->target;
    sn_clip_sample(clip, time, &r->sampled);
    sn_pose_update(&r->sampled);
    for (int i = 0; i < source->model->joint_count; i++)
        source->pose[i] = sn_transform_mul(
            (sn_transform){SN_VEC3_ZERO, r->turn},
            (sn_transform){sn_pose_position(&r->sampled, i), sn_pose_rotation(&r->sampled, i)});
    for (int i = 0; i < target->model->joint_count; i++)
        if (r->pairings[i].source >= 0)
            r->wanted[i] =
                (sn_transform){SN_VEC3_ZERO, sn_quat_mul(source->pose[r->pairings[i].source].rotation,
                                                         r->pairings[i].offset)};
    pose_target(r);

    float ratio = source->stance.leg_length > 0 ? target->stance.leg_length / source->stance.leg_length : 1;
    sn_vec3 pelvis = sn_vec3_scale(pelvis_of(source), ratio);
    pelvis.y += target->stance.ankle_height - source->stance.ankle_height * ratio;
    r->wanted[target->body->hips].position = sn_vec3_sub(pelvis, pelvis_of(target));
    pose_target(r);

    for (int side = 0; side < 2; side++) {
        sn_vec3 hip = source->pose[source->body->legs[side].thigh].position;
        reach(r, side, sn_vec3_scale(sn_vec3_sub(ankle_of(source, source->pose, side), hip), ratio));
    }
    pose_target(r);
    clear_floor(r, ratio);
}

// `values` gets the writable keys of each track.
static bool make_tracks(const sn_retargeter *r, sn_track shared, sn_arena *arena, sn_clip_def *def,
                        float ***values)
{
    int joint_count = r->target.model->joint_count;
    sn_track *tracks = SN_ARENA_NEW(arena, sn_track, 2 * joint_count);
    *values = SN_ARENA_NEW(arena, float *, 2 * joint_count);
    if (!tracks || !*values)
        return false;
    def->tracks = tracks;
    def->track_count = 0;
    for (int i = 0; i < 2 * joint_count; i++) {
        const joint_pairing *pairing = &r->pairings[i / 2];
        shared.joint = i / 2;
        shared.channel = i % 2 ? SN_TRACK_POSITION : SN_TRACK_ROTATION;
        if (i % 2 ? !pairing->is_placed : pairing->source < 0 && pairing->twin < 0)
            continue;
        shared.values = (*values)[def->track_count] =
            SN_ARENA_NEW(arena, float, (size_t)shared.key_count *(i % 2 ? 3 : 4));
        if (!shared.values)
            return false;
        tracks[def->track_count++] = shared;
    }
    return true;
}

bool sn_retarget_clip(sn_retargeter *r, const sn_clip *clip, sn_arena *arena, sn_clip_def *def)
{
    // A whole number of keys to each of the source's, so that none of its extremes falls between two.
    float duration = sn_clip_duration(clip);
    int spans = sn_maxi(sn_clip_key_count(clip) - 1, 1);
    int parts = (int)ceilf(duration * KEYS_PER_SECOND / (float)spans - 0.01f);
    spans *= duration > 0 ? sn_clampi(parts, 1, 1 + MOST_ADDED_KEYS / spans) : 0;
    float *times = SN_ARENA_NEW(arena, float, spans + 1), **values;
    if (!times || !make_tracks(r, (sn_track){.key_count = spans + 1, .times = times}, arena, def, &values))
        return false;

    for (int key = 0; key <= spans; key++) {
        times[key] = spans > 0 ? duration * ((float)key / (float)spans) : 0;
        retarget_pose(r, clip, times[key]);
        for (int i = 0; i < def->track_count; i++) {
            int joint = def->tracks[i].joint;
            sn_transform local = sn_transform_relative(parent_of(&r->target, joint), r->target.pose[joint]);
            if (def->tracks[i].channel == SN_TRACK_POSITION)
                ((sn_vec3 *)values[i])[key] = local.position;
            else
                ((sn_quat *)values[i])[key] = sn_quat_normalize(local.rotation);
        }
    }
    return true;
}
