// Reads root motion off a clip's path, across any number of cycles, and puts parts of it back in the pose.
#include "animation/clip_set.h"
#include "animation/skeleton.h"

static sn_ground_frame turned(sn_ground_frame frame, float yaw)
{
    if (yaw == 0)
        return frame;
    float sine = sn_sinf(yaw);
    float cosine = sn_cosf(yaw);
    return (sn_ground_frame){cosine * frame.x + sine * frame.z, cosine * frame.z - sine * frame.x, frame.yaw};
}

// `to` as seen from `from`.
static sn_ground_frame between(sn_ground_frame from, sn_ground_frame to)
{
    return turned((sn_ground_frame){to.x - from.x, to.z - from.z, to.yaw - from.yaw}, -from.yaw);
}

static sn_ground_frame followed_by(sn_ground_frame first, sn_ground_frame second)
{
    second = turned(second, first.yaw);
    return (sn_ground_frame){first.x + second.x, first.z + second.z, first.yaw + second.yaw};
}

static sn_ground_frame repeated(sn_ground_frame cycle, unsigned count)
{
    sn_ground_frame total = {0};
    for (; count > 0; count /= 2) {
        if (count % 2)
            total = followed_by(total, cycle);
        cycle = followed_by(cycle, cycle);
    }
    return total;
}

static inline sn_ground_frame frame_between_keys(const sn_set_clip *clip, sn_clip_cursor cursor)
{
    sn_ground_frame a = clip->path[cursor.key];
    sn_ground_frame b = clip->path[cursor.next];
    return (sn_ground_frame){sn_lerpf(a.x, b.x, cursor.t), sn_lerpf(a.z, b.z, cursor.t),
                             sn_lerpf(a.yaw, b.yaw, cursor.t)};
}

static sn_ground_frame frame_at(const sn_set_clip *clip, double phase)
{
    return frame_between_keys(clip, sn_clip_seek(clip->clip, phase));
}

sn_root_motion sn_path_motion(const sn_set_clip *clip, double from, double to)
{
    double from_cycle = floor(from);
    double to_cycle = floor(to);
    sn_ground_frame start = frame_at(clip, from - from_cycle);
    sn_ground_frame end = frame_at(clip, to - to_cycle);
    sn_ground_frame motion = between(start, end);
    if (from_cycle != to_cycle) {
        sn_ground_frame first = clip->path[0];
        sn_ground_frame last = clip->path[clip->clip->key_count - 1];
        sn_ground_frame leave = to > from ? last : first;
        sn_ground_frame enter = to > from ? first : last;
        unsigned whole_cycles = (unsigned)fmin(fabs(to_cycle - from_cycle) - 1, 1e9);
        motion = followed_by(between(start, leave), repeated(between(enter, leave), whole_cycles));
        motion = followed_by(motion, between(enter, end));
    }
    return (sn_root_motion){{motion.x, 0, motion.z}, motion.yaw};
}

static sn_quat heading_of(sn_ground_frame frame)
{
    return sn_quat_axis_angle(SN_VEC3_Y, frame.yaw);
}

// How far the pivot has come since the first key.
static sn_vec3 pivot_travel(const sn_set_clip *clip, sn_ground_frame frame)
{
    sn_vec3 swing = sn_vec3_sub(sn_quat_rotate(heading_of(frame), clip->pivot), clip->pivot);
    return sn_vec3_add(sn_v3(frame.x - clip->path[0].x, 0, frame.z - clip->path[0].z), swing);
}

sn_vec3 sn_path_travel_unturned(const sn_set_clip *clip, double from, double to)
{
    sn_vec3 within = sn_vec3_sub(pivot_travel(clip, frame_at(clip, to - floor(to))),
                                 pivot_travel(clip, frame_at(clip, from - floor(from))));
    return sn_vec3_add_scaled(within, pivot_travel(clip, frame_at(clip, 1)),
                              (float)(floor(to) - floor(from)));
}

static float lift_between_keys(const sn_set_clip *clip, sn_clip_cursor cursor)
{
    return sn_lerpf(clip->lift[cursor.key], clip->lift[cursor.next], cursor.t);
}

float sn_path_lift(const sn_set_clip *clip, double from, double to)
{
    return lift_between_keys(clip, sn_clip_seek(clip->clip, to - floor(to))) -
           lift_between_keys(clip, sn_clip_seek(clip->clip, from - floor(from))) +
           clip->lift[clip->clip->key_count - 1] * (float)(floor(to) - floor(from));
}

// From the clip in place to the one that is asked for.
static sn_transform edit_of(const sn_set_clip *clip, sn_clip_cursor cursor, unsigned edits)
{
    sn_transform edit = SN_TRANSFORM_IDENTITY;
    if (edits & (SN_EDIT_KEEP_TRAVEL | SN_EDIT_KEEP_TURN | SN_EDIT_KEEP_POSTURE)) {
        sn_ground_frame frame = frame_between_keys(clip, cursor);
        sn_quat heading = heading_of(frame);
        sn_vec3 travel = edits & SN_EDIT_KEEP_TRAVEL ? pivot_travel(clip, frame) : SN_VEC3_ZERO;
        if (edits & (SN_EDIT_KEEP_TURN | SN_EDIT_KEEP_POSTURE))
            edit = (sn_transform){
                sn_vec3_sub(sn_vec3_add(travel, clip->pivot), sn_quat_rotate(heading, clip->pivot)), heading};
        else
            edit.position = edits & SN_EDIT_DROP_TURN ? travel : sn_quat_unrotate(heading, travel);
    }
    if (edits & SN_EDIT_TAKE_LIFT)
        edit.position.y -= lift_between_keys(clip, cursor);
    return edit;
}

void sn_sample_edited(const sn_clip_set *set, const sn_set_clip *clip, sn_clip_cursor cursor, unsigned edits,
                      sn_pose *pose)
{
    sn_clip_sample_at(clip->clip, cursor, pose);
    if (edits & ~(unsigned)SN_EDIT_MIRROR) {
        sn_transform edit = edit_of(clip, cursor, edits);
        for (int i = 0; i < set->skeleton->root_count; i++) {
            int root = (int)set->skeleton->by_depth[i].joint;
            sn_trs local = sn_pose_local(pose, root);
            local.position = sn_transform_point(edit, local.position);
            local.rotation = sn_quat_mul(edit.rotation, local.rotation);
            sn_pose_set_local(pose, root, local);
        }
    }
    if (edits & SN_EDIT_MIRROR)
        sn_mirror_pose(&set->mirror, pose);
}
