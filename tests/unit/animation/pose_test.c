#include <stdlib.h>

#include "puppet.h"

TEST(blends_are_within_a_milliradian_of_slerp_at_any_angle_and_weight)
{
    sn_random random = {1};
    sn_skeleton *skeleton = random_skeleton(&random, 36, false);
    sn_pose from = new_pose(skeleton, sn_simd_best()), to = new_pose(skeleton, sn_simd_best());
    sn_pose blend = new_pose(skeleton, sn_simd_best());
    for (int percent = 0; percent <= 100; percent++) {
        for (int joint = 0; joint < 36; joint++) {
            sn_trs local = sn_pose_local(&from, joint);
            sn_quat turn = sn_quat_axis_angle(sn_random_direction(&random), (float)joint / 35 * 3.14f);
            local.rotation = sn_quat_scale(sn_quat_mul(local.rotation, turn), percent % 2 ? -1 : 1);
            sn_pose_set_local(&to, joint, local);
        }
        float weight = (float)percent / 100;
        sn_pose_blend(&blend, &from, &to, weight, NULL);
        for (int joint = 0; joint < 36; joint++)
            assert_quat_near(sn_pose_local(&blend, joint).rotation,
                             sn_quat_slerp(sn_pose_local(&from, joint).rotation,
                                           sn_pose_local(&to, joint).rotation, weight),
                             1e-3);
    }
    free(from.local), free(to.local), free(blend.local);
    sn_skeleton_destroy(skeleton);
}

TEST(samples_follow_slerp_between_the_source_keys)
{
    puppet *doll = puppet_create(2, 21, 3);
    sn_pose pose = new_pose(doll->skeleton, sn_simd_best());
    for (int i = 0; i < 200; i++) {
        float place = (float)i / 200 * (PUPPET_KEYS - 1);
        int clip = i % PUPPET_CLIPS, key = (int)place;
        sn_clip_sample(doll->clips[clip], (float)i / 200 * sn_clip_duration(doll->clips[clip]), &pose);
        for (int joint = 0; joint < 21; joint++) {
            const sn_quat *keys = doll->rotations[clip][joint];
            assert_quat_near(sn_pose_local(&pose, joint).rotation,
                             sn_quat_slerp(keys[key], keys[key + 1], place - (float)key), 1e-4);
        }
    }
    free(pose.local);
    puppet_destroy(doll);
}

static sn_vec3 carried_to_model_space(const sn_pose *pose, int joint, sn_vec3 point)
{
    for (; joint != SN_NO_JOINT; joint = sn_skeleton_parent(pose->skeleton, joint)) {
        sn_trs local = sn_pose_local(pose, joint);
        point = sn_vec3_add(local.position, sn_quat_rotate(local.rotation, sn_vec3_mul(local.scale, point)));
    }
    return point;
}

TEST(model_space_applies_each_ancestor_in_turn_with_the_same_bits_on_every_path)
{
    sn_random random = {3};
    for (int count = 1; count <= PUPPET_MAX_JOINTS; count++) {
        sn_skeleton *skeleton = random_skeleton(&random, count, count % 5 == 0);
        sn_pose pose = new_pose(skeleton, SN_SIMD_SCALAR);
        for (int joint = 0; joint < count; joint++) {
            sn_trs local = sn_pose_local(&pose, joint);
            local.scale = sn_vec3_add(SN_VEC3_ONE, sn_random_vec3(&random, count % 2 ? 0.2f : 0));
            sn_pose_set_local(&pose, joint, local);
        }
        for (int joint = 0; joint < count; joint++)
            sn_pose_update_joint(&pose, joint);
        for (int joint = 0; joint < count; joint++)
            assert_vec3_near(sn_pose_position(&pose, joint),
                             carried_to_model_space(&pose, joint, SN_VEC3_ZERO), 1e-5);
        for (sn_simd simd = 0; simd < SN_SIMD_COUNT; simd++) {
            if (!sn_simd_available(simd))
                continue;
            sn_pose other = new_pose(skeleton, simd);
            sn_pose_copy(&other, &pose);
            sn_pose_update(&other);
            assert_memory_equal(other.model, pose.model, (size_t)count * sizeof(sn_joint_matrix));
            free(other.local);
        }
        free(pose.local);
        sn_skeleton_destroy(skeleton);
    }
}

// It moves or scales one joint, and leaves the rest of them at rest.
static sn_clip *clip_of_one_joint(const sn_skeleton *skeleton, sn_random *random)
{
    sn_vec3 keys[2];
    for (int key = 0; key < 2; key++)
        keys[key] = sn_vec3_add(SN_VEC3_ONE, sn_random_vec3(random, 0.2f));
    sn_track track = {sn_random_index(random, sn_skeleton_joint_count(skeleton)),
                      SN_TRACK_POSITION,
                      SN_TRACK_LINEAR,
                      2,
                      (float[]){0, 1},
                      (const float *)keys};
    track.channel = sn_random_index(random, 2) ? SN_TRACK_POSITION : SN_TRACK_SCALE;
    track.key_count = 1 + sn_random_index(random, 2);
    return sn_clip_create(skeleton, &(sn_clip_def){"one", 1, &track, 1}, NULL);
}

static void change_at_random(sn_pose *pose, sn_pose *other, sn_random random)
{
    int action = sn_random_index(&random, 9);
    int joint = sn_random_index(&random, sn_skeleton_joint_count(pose->skeleton));
    float amount = sn_random_range(&random, 0, 1);
    sn_trs local = sn_pose_local(other, joint);
    local.position.x += amount;
    if (action < 3) {
        sn_clip *clip = clip_of_one_joint(pose->skeleton, &random);
        sn_clip_sample(clip, amount, pose);
        sn_clip_destroy(clip);
    } else if (action == 3) {
        sn_pose_blend(pose, pose, other, amount, NULL);
    } else if (action == 4) {
        sn_pose_blend(pose, other, other, amount, NULL);
    } else if (action == 5) {
        sn_pose_set_local(pose, joint, local);
    } else if (action == 6) {
        sn_pose_set_position(pose, joint, local.position);
    } else if (action == 7) {
        sn_pose_copy(pose, other);
    } else {
        sn_pose_swap(pose, other);
    }
    sn_pose_update(pose);
    sn_pose_update(other);
}

TEST(passing_over_resting_blocks_changes_no_bit)
{
    sn_random random = {4};
    for (int count = 30; count < SN_MAX_JOINTS; count += 900) { // the larger has more blocks than bits
        sn_skeleton *skeleton = random_skeleton(&random, count, false);
        sn_pose quick[2], plain[2];
        for (int i = 0; i < 2; i++) {
            quick[i] = new_pose(skeleton, sn_simd_best());
            plain[i] = new_pose(skeleton, sn_simd_best());
        }
        for (uint64_t round = 0; round < 400; round++) {
            int changed = sn_random_index(&random, 2);
            plain[0].resting = plain[1].resting = 0;
            change_at_random(&quick[changed], &quick[!changed], (sn_random){round});
            change_at_random(&plain[changed], &plain[!changed], (sn_random){round});
            assert_memory_equal(quick[changed].local, plain[changed].local, sn_pose_size(skeleton, false));
            plain[changed].resting = 0;
            sn_pose_update(&plain[changed]);
            assert_memory_equal(quick[changed].model, plain[changed].model,
                                (size_t)count * sizeof(sn_joint_matrix));
        }
        for (int i = 0; i < 2; i++)
            free(quick[i].local), free(plain[i].local);
        sn_skeleton_destroy(skeleton);
    }
}

TEST(a_cycle_of_parents_and_unsorted_keys_are_refused_by_name)
{
    sn_error error;
    sn_skeleton_joint joints[] = {{"egg", 1, SN_TRS_IDENTITY}, {"hen", 0, SN_TRS_IDENTITY}};
    assert_null(sn_skeleton_create(joints, 2, &error));
    assert_contains(error.message, "egg");
    joints[0].parent = SN_NO_JOINT;
    sn_skeleton *skeleton = sn_skeleton_create(joints, 2, &error);
    sn_track track = {1, SN_TRACK_POSITION, SN_TRACK_LINEAR, 2, (float[]){1, 0}, (float[6]){0}};
    assert_null(sn_clip_create(skeleton, &(sn_clip_def){"peck", 1, &track, 1}, &error));
    assert_contains(error.message, "peck");
    assert_contains(error.message, "hen");
    sn_skeleton_destroy(skeleton);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(blends_are_within_a_milliradian_of_slerp_at_any_angle_and_weight),
        cmocka_unit_test(samples_follow_slerp_between_the_source_keys),
        cmocka_unit_test(model_space_applies_each_ancestor_in_turn_with_the_same_bits_on_every_path),
        cmocka_unit_test(passing_over_resting_blocks_changes_no_bit),
        cmocka_unit_test(a_cycle_of_parents_and_unsorted_keys_are_refused_by_name));
}
