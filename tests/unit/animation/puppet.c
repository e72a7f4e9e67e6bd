#include "puppet.h"

#include <stdio.h>
#include <stdlib.h>

sn_skeleton *random_skeleton(sn_random *random, int joint_count, bool is_chain)
{
    sn_skeleton_joint joints[SN_MAX_JOINTS];
    char names[SN_MAX_JOINTS][16];
    for (int i = 0; i < joint_count; i++) {
        snprintf(names[i], sizeof names[i], "j%d", i);
        joints[i] = (sn_skeleton_joint){names[i], is_chain || i == 0 ? i - 1 : sn_random_index(random, i),
                                        SN_TRS_IDENTITY};
        sn_vec3 direction = sn_random_direction(random);
        joints[i].rest.position = sn_vec3_scale(direction, sn_random_range(random, 0.1f, 0.4f));
        joints[i].rest.rotation = sn_random_rotation(random);
    }
    sn_skeleton *skeleton = sn_skeleton_create(joints, joint_count, NULL);
    assert_non_null(skeleton);
    return skeleton;
}

static sn_clip *random_clip(puppet *self, sn_random *random, int clip, float swing)
{
    int joint_count = sn_skeleton_joint_count(self->skeleton);
    float duration = 0.6f + 0.3f * (float)clip, times[PUPPET_KEYS];
    sn_track tracks[PUPPET_MAX_JOINTS];
    // The root stays at rest, so that there is no root motion to take out.
    for (int joint = 0; joint < joint_count; joint++) {
        sn_vec3 centre = sn_random_vec3(random, joint > 0 ? swing / 2 : 0);
        sn_vec3 sway = sn_random_vec3(random, joint > 0 ? swing / 2 : 0);
        for (int key = 0; key < PUPPET_KEYS; key++) {
            float phase = (float)key / (PUPPET_KEYS - 1);
            times[key] = phase * duration;
            sn_vec3 turn = sn_vec3_add_scaled(centre, sway, sn_sinf(2 * SN_PI * phase));
            self->rotations[clip][joint][key] = sn_quat_mul(
                sn_skeleton_rest_local(self->skeleton, joint).rotation, sn_quat_from_rotation_vector(turn));
        }
        tracks[joint] = (sn_track){joint,           SN_TRACK_ROTATION,
                                   SN_TRACK_LINEAR, PUPPET_KEYS,
                                   times,           (const float *)self->rotations[clip][joint]};
    }
    char name[] = {(char)('0' + clip), '\0'};
    sn_clip_event_def event = {duration / 3, "beat"};
    return sn_clip_create(self->skeleton, &(sn_clip_def){name, duration, tracks, joint_count, &event, 1},
                          NULL);
}

puppet *puppet_create(uint64_t seed, int joint_count, float swing)
{
    sn_random random = {seed};
    puppet *self = calloc(1, sizeof *self);
    self->skeleton = random_skeleton(&random, joint_count, false);
    for (int clip = 0; clip < PUPPET_CLIPS; clip++)
        self->clips[clip] = random_clip(self, &random, clip, swing);
    sn_clip_set_def def = sn_default_clip_set_def();
    def.skeleton = self->skeleton;
    def.clips = (const sn_clip *const *)self->clips;
    def.clip_count = PUPPET_CLIPS;
    self->set = sn_clip_set_create(&def, NULL);
    assert_non_null(self->set);
    return self;
}

void puppet_destroy(puppet *self)
{
    sn_clip_set_destroy(self->set);
    for (int clip = 0; clip < PUPPET_CLIPS; clip++)
        sn_clip_destroy(self->clips[clip]);
    sn_skeleton_destroy(self->skeleton);
    free(self);
}

sn_pose new_pose(const sn_skeleton *skeleton, sn_simd simd)
{
    return sn_pose_init(skeleton, simd, malloc(sn_pose_size(skeleton, true)), true);
}

float largest_turn(const sn_pose *a, const sn_pose *b)
{
    float largest = 0;
    for (int joint = 0; joint < sn_skeleton_joint_count(a->skeleton); joint++) {
        float angle =
            sn_quat_angle_between(sn_pose_local(a, joint).rotation, sn_pose_local(b, joint).rotation);
        assert_true(isfinite(angle));
        largest = sn_maxf(largest, angle);
    }
    return largest;
}
