// Reads root motion off a clip's path, across any number of cycles.
#include "animation/clip_set.h"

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

static sn_ground_frame frame_at(const sn_set_clip *clip, double phase)
{
    sn_clip_cursor cursor = sn_clip_seek(clip->clip, phase);
    sn_ground_frame a = clip->path[cursor.key];
    sn_ground_frame b = clip->path[cursor.next];
    return (sn_ground_frame){sn_lerpf(a.x, b.x, cursor.t), sn_lerpf(a.z, b.z, cursor.t),
                             sn_lerpf(a.yaw, b.yaw, cursor.t)};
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
