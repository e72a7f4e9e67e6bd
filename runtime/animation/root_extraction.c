// Splits a clip into a path over the ground and a clip that plays in place.
//
// A root joint's travel and turning are meant, so all of them are taken. Hips also sway and swing, and that
// must stay in the pose or the feet would slide: while the hips keep close to a steady line, only the line is
// taken. Distances are in units of the body's size.
#include "animation/clip_set.h"
#include "animation/skeleton.h"

#include <stdlib.h>

static const float STILL = 1e-4f;
static const float GROUND_LEVEL = 0.25f; // a joint under the hips and this low is a root joint
static const float SWAY = 0.2f;          // the most that hips stray from their line
static const float SWING_ANGLE = 0.6f;
static const float LOOP_GAP = 0.02f; // less travel than this in a cycle is a badly closed loop
static const float LOOP_GAP_ANGLE = 0.02f;
static const float SHUFFLE = 0.3f; // less than this in a one-shot is a change of stance
static const float SHUFFLE_ANGLE = 0.7f;
static const float LYING_HEIGHT = 0.5f;
static const float FALL_TRAVEL = 2.0f;    // a body that ends up lying is carried no farther by falling alone
static const float UPRIGHT_COSINE = 0.3f; // past this tilt, a heading means little
static const float CLOSED_COSINE = 0.999f;
static const float OFF_CENTRE = 0.25f;
static const float BOB = 0.1f; // feet that leave their level by less are only stepping

typedef struct extraction {
    const sn_clip *clip;
    const sn_body_plan *plan;
    sn_pose *pose;
    sn_ground_frame *path;
    int last; // key
    sn_vec3 pivot;
    int carrier;               // the highest joint of the trunk that moves
    bool moved[SN_MAX_JOINTS]; // those that the path is taken out of
} extraction;

// What following a joint showed, beside its path.
typedef struct joint_course {
    float first_height, last_height;
    bool tumbles, ends_upright;
} joint_course;

static void pose_key(const extraction *work, int key)
{
    sn_clip_sample_key(work->clip, key, work->pose);
    sn_pose_update(work->pose);
}

static joint_course follow(extraction *work, int joint)
{
    joint_course course = {0};
    sn_quat undo_first = SN_QUAT_IDENTITY;
    float yaw = 0;
    for (int key = 0; key <= work->last; key++) {
        pose_key(work, key);
        sn_vec3 position = sn_pose_position(work->pose, joint);
        sn_quat rotation = sn_pose_rotation(work->pose, joint);
        if (key == 0) {
            undo_first = sn_quat_inverse(rotation);
            course.first_height = position.y;
        }
        sn_quat turn = sn_quat_mul(rotation, undo_first);
        course.ends_upright = sn_quat_rotate(turn, SN_VEC3_Y).y > UPRIGHT_COSINE;
        course.tumbles |= !course.ends_upright;
        course.last_height = position.y;
        if (course.ends_upright && key > 0)
            yaw += sn_wrap_angle(sn_quat_twist_angle(turn, SN_VEC3_Y) - yaw);
        work->path[key] = (sn_ground_frame){position.x, position.z, yaw};
    }
    return course;
}

static float distance(sn_ground_frame a, sn_ground_frame b)
{
    return sn_vec3_length(sn_v3(a.x - b.x, 0, a.z - b.z));
}

static bool path_moves(const extraction *work)
{
    bool moves = false;
    for (int key = 1; key <= work->last; key++) {
        sn_ground_frame frame = work->path[key];
        if (!isfinite(frame.x + frame.z + frame.yaw))
            return false;
        moves |=
            distance(frame, work->path[0]) > STILL * work->plan->size || fabsf(frame.yaw) > SN_STILL_ANGLE;
    }
    return moves;
}

static bool is_animated(const extraction *work, int joint)
{
    sn_clip_block block = work->clip->blocks[joint / SN_POSE_LANES];
    return block.position != SN_CONSTANT_ROWS || block.rotation != SN_CONSTANT_ROWS;
}

// Only the top few joints of a trunk are ever root joints, which also bounds the work.
static int find_carrier(extraction *work)
{
    enum { MOST_TRIED = 8 };
    int trunk[SN_MAX_JOINTS];
    int count = 0;
    for (int joint = work->plan->trunk; joint != SN_NO_JOINT; joint = work->clip->skeleton->parents[joint])
        trunk[count++] = joint;
    for (int i = count - 1; i >= 0; i--) {
        if (!is_animated(work, trunk[i]) || (i > 0 && i < count - MOST_TRIED))
            continue;
        follow(work, trunk[i]);
        if (path_moves(work))
            return trunk[i];
    }
    return SN_NO_JOINT;
}

// Whether the limbs end as they began.
static bool is_cycle(const extraction *work, int hips)
{
    const sn_skeleton *skeleton = work->clip->skeleton;
    sn_pose first = {skeleton, work->clip->first, NULL, work->pose->simd};
    pose_key(work, work->last);
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        float cosine =
            sn_quat_dot(sn_pose_local(&first, joint).rotation, sn_pose_local(work->pose, joint).rotation);
        if (!sn_skeleton_is_under(skeleton, hips, joint) && fabsf(cosine) < CLOSED_COSINE)
            return false;
    }
    return true;
}

static sn_ground_frame on_line(const extraction *work, sn_ground_frame from, sn_ground_frame to, int key)
{
    float t = work->clip->times[key] / work->clip->duration;
    return (sn_ground_frame){sn_lerpf(from.x, to.x, t), sn_lerpf(from.z, to.z, t),
                             sn_lerpf(from.yaw, to.yaw, t)};
}

static void keep_steady_part(extraction *work, joint_course course)
{
    float size = work->plan->size;
    sn_ground_frame first = work->path[0];
    sn_ground_frame last = work->path[work->last];
    float sway = 0;
    float swing = 0;
    for (int key = 0; key <= work->last; key++) {
        sn_ground_frame line = on_line(work, first, last, key);
        sway = sn_maxf(sway, distance(work->path[key], line));
        swing = sn_maxf(swing, fabsf(work->path[key].yaw - line.yaw));
    }
    bool follows_travel = sway > SWAY * size;
    bool follows_turn = swing > SWING_ANGLE && !course.tumbles;
    if (!course.ends_upright)
        last.yaw = 0;
    if (work->plan->foot_count > 0) {
        bool cycle = is_cycle(work, work->plan->hips);
        if (distance(first, last) < (cycle ? LOOP_GAP : SHUFFLE) * size) {
            last = (sn_ground_frame){first.x, first.z, last.yaw};
            follows_travel = sway > FALL_TRAVEL * size;
        }
        if (fabsf(last.yaw) < (cycle ? LOOP_GAP_ANGLE : SHUFFLE_ANGLE) || course.tumbles) {
            last.yaw = 0;
            follows_turn &= sway > FALL_TRAVEL * size;
        }
    }
    for (int key = 0; key <= work->last; key++) {
        sn_ground_frame line = on_line(work, first, last, key);
        sn_ground_frame *frame = &work->path[key];
        *frame = (sn_ground_frame){follows_travel ? frame->x : line.x, follows_travel ? frame->z : line.z,
                                   follows_turn ? frame->yaw : line.yaw};
    }
}

// Turns the path of a joint into that of the ground frame which holds the joint still.
static void move_to_origin(extraction *work, int joint)
{
    sn_vec3 rest = work->clip->skeleton->rest_model[joint].position;
    sn_ground_frame anchor = work->path[0];
    if (distance(anchor, (sn_ground_frame){rest.x, rest.z, 0}) > OFF_CENTRE * work->plan->size)
        anchor = (sn_ground_frame){rest.x, rest.z, 0};
    work->pivot = sn_v3(anchor.x, 0, anchor.z);
    for (int key = 0; key <= work->last; key++) {
        sn_ground_frame *frame = &work->path[key];
        sn_vec3 offset = sn_quat_rotate(sn_quat_axis_angle(SN_VEC3_Y, frame->yaw), work->pivot);
        frame->x -= offset.x;
        frame->z -= offset.z;
    }
}

static bool is_root_joint(const sn_body_plan *plan, const sn_skeleton *skeleton, int joint)
{
    return plan->hips == SN_NO_JOINT ||
           (joint != plan->hips && skeleton->rest_model[joint].position.y < GROUND_LEVEL * plan->size);
}

// Leaves the path in `work`. Returns whether there is one.
static bool find_path(extraction *work)
{
    const sn_body_plan *plan = work->plan;
    work->carrier = find_carrier(work);
    if (work->carrier == SN_NO_JOINT)
        return false;
    bool is_root = is_root_joint(plan, work->clip->skeleton, work->carrier);
    int joint = is_root ? work->carrier : plan->hips;
    joint_course course = follow(work, joint);
    for (int key = 0; is_root && course.tumbles && key <= work->last; key++)
        work->path[key].yaw = 0;
    if (!is_root) {
        bool falls = plan->foot_count > 0 && course.last_height < LYING_HEIGHT * course.first_height;
        if (falls && distance(work->path[0], work->path[work->last]) < FALL_TRAVEL * plan->size)
            return false;
        keep_steady_part(work, course);
    }
    if (!path_moves(work))
        return false;
    move_to_origin(work, joint);
    return true;
}

// Rigs animated with IK hang their feet beside the hips or from controls that stay behind, and those travel
// on their own.
static void find_moved_joints(extraction *work)
{
    const sn_skeleton *skeleton = work->clip->skeleton;
    sn_vec3 starts[SN_MAX_JOINTS];
    pose_key(work, 0);
    for (int joint = 0; joint < skeleton->joint_count; joint++)
        starts[joint] = sn_pose_position(work->pose, joint);
    pose_key(work, work->last);
    float travel = sn_maxf(distance(work->path[0], work->path[work->last]) / 2, STILL * work->plan->size);
    bool is_carried[SN_MAX_JOINTS]; // it is moved, or below a joint that is
    for (int joint = 0; joint < skeleton->joint_count; joint++) {
        int parent = skeleton->parents[joint];
        is_carried[joint] = parent != SN_NO_JOINT && is_carried[parent];
        work->moved[joint] = joint == work->carrier ||
                             (!is_carried[joint] && !sn_skeleton_is_under(skeleton, work->carrier, joint) &&
                              sn_vec3_distance(starts[joint], sn_pose_position(work->pose, joint)) > travel);
        is_carried[joint] |= work->moved[joint];
    }
}

static void take_path_out(void *user, int key, sn_pose *pose)
{
    const extraction *work = user;
    sn_ground_frame frame = work->path[key];
    sn_transform ground = {{frame.x, 0, frame.z}, sn_quat_axis_angle(SN_VEC3_Y, frame.yaw)};
    sn_pose_update(pose);
    for (int joint = 0; joint < pose->skeleton->joint_count; joint++) {
        if (!work->moved[joint])
            continue;
        sn_transform authored = {sn_pose_position(pose, joint), sn_pose_rotation(pose, joint)};
        sn_transform in_place = sn_transform_relative(ground, authored);
        sn_pose_place_joint(pose, joint, &in_place.position, in_place.rotation);
    }
}

bool sn_extract_root_motion(sn_set_clip *clip, const sn_body_plan *plan, sn_pose *pose)
{
    if (clip->duration == 0)
        return true;
    extraction work = {clip->authored, plan, pose, .last = clip->authored->key_count - 1};
    work.path = calloc((size_t)work.last + 1, sizeof *work.path);
    if (!work.path)
        return false;
    if (!find_path(&work)) {
        free(work.path);
        return true;
    }
    clip->path = work.path;
    clip->pivot = work.pivot;
    clip->is_cycle = is_cycle(&work, work.carrier);
    find_moved_joints(&work);
    clip->clip = sn_clip_create_edited(clip->authored, take_path_out, &work);
    return clip->clip != NULL;
}

// A clip that walks round a bend or steps round on the spot changes its heading by however little it turns.
bool sn_turn_is_posture(const sn_set_clip *clip, const sn_body_plan *plan)
{
    sn_ground_frame last = clip->path[clip->clip->key_count - 1];
    bool goes_on =
        distance(clip->path[0], last) > SHUFFLE * plan->size || (clip->is_cycle && clip->gait.strides > 0);
    return fabsf(sn_wrap_angle(last.yaw)) < (goes_on ? LOOP_GAP_ANGLE : SHUFFLE_ANGLE);
}

// Writes the height of the lowest of some joints above where it began. Returns the most that it strays.
static float trace_height(const sn_clip *clip, const int *joints, int count, sn_pose *pose, float *lift)
{
    float first = 0, most = 0;
    for (int key = 0; key < clip->key_count; key++) {
        sn_clip_sample_key(clip, key, pose);
        sn_pose_update(pose);
        float height = INFINITY;
        for (int i = 0; i < count; i++)
            height = sn_minf(height, sn_pose_position(pose, joints[i]).y);
        first = key == 0 ? height : first;
        lift[key] = height - first;
        if (!isfinite(lift[key]))
            return 0;
        most = sn_maxf(most, fabsf(lift[key]));
    }
    return most;
}

// All of a root joint's rise is meant. Without one the body is as high as its lowest foot, so that a crouch
// before a jump stays in the pose.
bool sn_extract_lift(sn_set_clip *clip, const sn_body_plan *plan, sn_pose *pose)
{
    const sn_clip *authored = clip->authored;
    if (clip->duration == 0 || plan->trunk == SN_NO_JOINT)
        return true;
    float *lift = calloc((size_t)authored->key_count, sizeof *lift);
    if (!lift)
        return false;
    int root = plan->trunk;
    while (root != SN_NO_JOINT && !is_root_joint(plan, authored->skeleton, root))
        root = authored->skeleton->parents[root];
    bool has_feet = plan->foot_count > 0;
    if ((root != SN_NO_JOINT && trace_height(authored, &root, 1, pose, lift) > STILL * plan->size) ||
        trace_height(authored, has_feet ? plan->feet : &plan->trunk, has_feet ? plan->foot_count : 1, pose,
                     lift) > BOB * plan->size)
        clip->lift = lift;
    else
        free(lift);
    return true;
}
