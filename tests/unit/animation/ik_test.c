// Targets are made by posing the chain at random, so each is known to be within reach.
#include <stdlib.h>

#include <sinew/animation/ik.h>

#include "puppet.h"

typedef float chain_solver(const sn_chain_ik *ik, sn_pose *pose);
static chain_solver *const SOLVERS[] = {sn_solve_fabrik, sn_solve_ccd};

static sn_pose random_chain(sn_random *random, int count)
{
    return new_pose(random_skeleton(random, count, true), sn_simd_best());
}

// Bones of 0.4 m that hang straight down from the origin.
static sn_pose hanging_chain(int count)
{
    static const char *const names[] = {"a", "b", "c", "d", "e", "f"};
    sn_skeleton_joint joints[6];
    for (int i = 0; i < count; i++) {
        joints[i] = (sn_skeleton_joint){names[i], i - 1, SN_TRS_IDENTITY};
        joints[i].rest.position.y = i > 0 ? -0.4f : 0;
    }
    return new_pose(sn_skeleton_create(joints, count, NULL), sn_simd_best());
}

static void free_chain(sn_pose pose)
{
    sn_skeleton_destroy((sn_skeleton *)pose.skeleton);
    free(pose.local);
}

static void reset(sn_pose *pose)
{
    sn_pose_set_rest(pose);
    sn_pose_update(pose);
}

static void turn_from_rest(sn_pose *pose, int joint, sn_quat turn)
{
    sn_trs local = sn_skeleton_rest_local(pose->skeleton, joint);
    local.rotation = sn_quat_mul(local.rotation, turn);
    sn_pose_set_local(pose, joint, local);
}

static sn_vec3 take_target(sn_pose *pose, int tip)
{
    sn_pose_update(pose);
    sn_vec3 target = sn_pose_position(pose, tip);
    reset(pose);
    return target;
}

// Also checks that model space was left up to date.
static void check_bone_lengths(sn_pose *pose)
{
    int tip = sn_skeleton_joint_count(pose->skeleton) - 1;
    sn_vec3 before = sn_pose_position(pose, tip);
    sn_pose_update(pose);
    assert_vec3_near(sn_pose_position(pose, tip), before, 1e-6);
    for (int joint = 1; joint <= tip; joint++)
        assert_near(sn_vec3_distance(sn_pose_position(pose, joint), sn_pose_position(pose, joint - 1)),
                    sn_vec3_length(sn_skeleton_rest_local(pose->skeleton, joint).position), 1e-5);
}

static sn_two_bone_ik leg_to(sn_vec3 target)
{
    sn_two_bone_ik ik = sn_default_two_bone_ik();
    ik.middle = 1;
    ik.tip = 2;
    ik.target = target;
    return ik;
}

static sn_chain_ik chain_to(int tip, sn_vec3 target)
{
    sn_chain_ik ik = sn_default_chain_ik();
    ik.tip = tip;
    ik.target = target;
    return ik;
}

TEST(two_bones_reach_any_target_in_range_with_the_middle_towards_the_pole)
{
    sn_random random = {1};
    for (int round = 0; round < 2000; round++) {
        int count = round % 2 ? 3 : 5; // with twist joints between
        sn_pose pose = random_chain(&random, count);
        turn_from_rest(&pose, 0, sn_random_rotation(&random));
        turn_from_rest(&pose, count / 2, sn_random_rotation(&random));
        sn_two_bone_ik ik = leg_to(take_target(&pose, count - 1));
        ik.middle = count / 2;
        ik.tip = count - 1;
        ik.has_pole = true;
        ik.pole = sn_random_vec3(&random, 3);
        assert_at_most(sn_solve_two_bone_ik(&ik, &pose), 1e-4);
        check_bone_lengths(&pose);
        sn_vec3 root = sn_pose_position(&pose, 0), line = sn_vec3_normalize(sn_vec3_sub(ik.target, root));
        sn_vec3 knee = sn_vec3_reject(sn_vec3_sub(sn_pose_position(&pose, ik.middle), root), line);
        sn_vec3 side = sn_vec3_normalize(sn_vec3_reject(sn_vec3_sub(ik.pole, root), line));
        assert_vec3_near(knee, sn_vec3_scale(side, sn_vec3_length(knee)), 2e-4);
        free_chain(pose);
    }
}

TEST(a_knee_never_flips_as_its_target_goes_from_the_hip_to_far_out_of_reach)
{
    sn_pose pose = hanging_chain(3);
    sn_vec3 knee = SN_VEC3_ZERO;
    for (int step = 0; step <= 1500; step++) {
        reset(&pose);
        float depth = (float)step * 1e-3f;
        sn_two_bone_ik ik = leg_to(sn_v3(0, -depth, 0));
        ik.has_pole = true;
        ik.pole = sn_v3(1, 0, 0);
        assert_near(sn_solve_two_bone_ik(&ik, &pose), sn_maxf(depth - 0.8f, 0), 1e-4);
        assert_at_least(sn_pose_position(&pose, 1).x, -1e-4);
        if (step > 0)
            assert_vec3_near(sn_pose_position(&pose, 1), knee, 0.021); // the last millimetre is worth 2 cm
        knee = sn_pose_position(&pose, 1);
    }
    free_chain(pose);
}

TEST(soft_reach_eases_the_knee_straight_and_bend_limits_hold)
{
    sn_pose pose = hanging_chain(3);
    float knee = 0;
    for (int step = 600; step <= 1500; step++) {
        reset(&pose);
        sn_two_bone_ik ik = leg_to(sn_v3(0, (float)step * -1e-3f, 0));
        ik.softness = 0.1f;
        float miss = sn_solve_two_bone_ik(&ik, &pose);
        assert_true(step > 720 || miss < 1e-5f);
        if (step > 600)
            assert_near(sn_pose_position(&pose, 1).z, knee, 1.5e-3);
        knee = sn_pose_position(&pose, 1).z;
    }
    for (int far = 0; far < 2; far++) {
        reset(&pose);
        sn_two_bone_ik ik = leg_to(sn_v3(0, far ? -5 : -0.01f, 0));
        ik.min_bend = 0.2f;
        ik.max_bend = 2;
        sn_solve_two_bone_ik(&ik, &pose);
        assert_near(sn_quat_angle_between(SN_QUAT_IDENTITY, sn_pose_local(&pose, 1).rotation), far ? 0.2 : 2,
                    1e-4);
    }
    free_chain(pose);
}

TEST(half_weight_turns_each_joint_half_way)
{
    sn_pose full = hanging_chain(3), half = hanging_chain(3);
    for (int solver = 0; solver < 3; solver++) {
        for (int i = 0; i < 2; i++) {
            sn_pose *pose = i ? &half : &full;
            reset(pose);
            sn_two_bone_ik leg = leg_to(sn_v3(0.2f, -0.4f, 0.3f));
            sn_chain_ik chain = chain_to(2, leg.target);
            leg.weight = chain.weight = i ? 0.5f : 1;
            assert_true((solver < 2 ? SOLVERS[solver](&chain, pose) : sn_solve_two_bone_ik(&leg, pose)) >= 0);
        }
        for (int joint = 0; joint < 2; joint++)
            assert_quat_near(sn_pose_local(&half, joint).rotation,
                             sn_quat_slerp(SN_QUAT_IDENTITY, sn_pose_local(&full, joint).rotation, 0.5f),
                             1e-4);
    }
    free_chain(full);
    free_chain(half);
}

TEST(chains_end_within_a_millimetre_of_any_reachable_target)
{
    sn_random random = {2};
    for (int round = 0; round < 4000; round++) {
        int tip = 1 + sn_random_index(&random, 12);
        sn_pose pose = random_chain(&random, tip + 1);
        for (int joint = 0; joint < tip; joint++)
            turn_from_rest(&pose, joint, sn_random_rotation(&random));
        sn_chain_ik ik = chain_to(tip, take_target(&pose, tip));
        ik.has_pole = round % 4 > 1;
        ik.pole = sn_random_vec3(&random, 2);
        assert_at_most(SOLVERS[round % 2](&ik, &pose), 1e-3);
        check_bone_lengths(&pose);
        free_chain(pose);
    }
}

TEST(a_straight_chain_reaches_along_its_own_line_from_the_root_to_full_stretch)
{
    sn_pose pose = hanging_chain(6);
    for (int step = -1100; step <= 1100; step++) {
        for (int i = 0; i < 4; i++) {
            reset(&pose);
            float distance = (float)step * 2e-3f;
            sn_chain_ik ik = chain_to(5, i < 2 ? sn_v3(0, distance, 0) : sn_v3(distance, 0, 0));
            assert_near(SOLVERS[i % 2](&ik, &pose), sn_maxf(fabsf(distance) - 2, 0), 1e-3);
        }
    }
    free_chain(pose);
}

// Each tick solves afresh from the animated pose, so nothing else keeps a chain from jittering.
TEST(a_chain_moves_smoothly_as_its_target_does)
{
    sn_pose pose = hanging_chain(6);
    for (int variant = 0; variant < 4; variant++) {
        sn_vec3 before[6];
        for (int step = 0; step < 4000; step++) {
            reset(&pose);
            float t = (float)step * 1e-3f; // the target moves about 1.5 mm a step
            sn_chain_ik ik =
                chain_to(5, sn_v3(0.9f + 0.6f * sn_sinf(2 * t), -1.1f * sn_cosf(0.7f * t), sn_sinf(t) / 2));
            ik.has_pole = variant > 1;
            ik.pole = sn_v3(0, 0, -3);
            SOLVERS[variant % 2](&ik, &pose);
            for (int joint = 0; joint < 6; joint++) {
                if (step > 0)
                    assert_vec3_near(sn_pose_position(&pose, joint), before[joint], 0.01);
                before[joint] = sn_pose_position(&pose, joint);
            }
        }
    }
    free_chain(pose);
}

static sn_ik_limit random_limit(sn_random *random, int joint, sn_quat *allowed_turn)
{
    sn_ik_limit limit = {joint, joint % 2 == 1, .axis = sn_random_direction(random)};
    limit.swing = sn_random_range(random, 0.3f, 1.5f);
    limit.low = sn_random_range(random, -0.5f, 0);
    limit.high = sn_random_range(random, 0.5f, 2);
    *allowed_turn =
        sn_quat_axis_angle(limit.axis, limit.is_hinge ? sn_random_range(random, limit.low, limit.high)
                                                      : sn_random_range(random, 0, limit.swing));
    return limit;
}

static void check_limit(const sn_pose *pose, sn_ik_limit limit)
{
    sn_quat turn = sn_quat_relative(sn_skeleton_rest_local(pose->skeleton, limit.joint).rotation,
                                    sn_pose_local(pose, limit.joint).rotation);
    float angle = sn_clampf(sn_quat_twist_angle(turn, limit.axis), limit.low, limit.high);
    if (limit.is_hinge)
        assert_quat_near(turn, sn_quat_axis_angle(limit.axis, angle), 1e-4);
    else
        assert_quat_near(turn, SN_QUAT_IDENTITY, limit.swing + 1e-4);
}

// With limits the problem has local minima, so a rare miss is allowed. A broken limit never is.
TEST(limited_chains_keep_their_limits_and_nearly_always_arrive)
{
    sn_random random = {3};
    int misses = 0;
    for (int round = 0; round < 1000; round++) {
        int tip = 2 + sn_random_index(&random, 5);
        sn_pose pose = random_chain(&random, tip + 1);
        sn_ik_limit limits[8];
        for (int joint = 0; joint < tip; joint++) {
            sn_quat turn;
            limits[joint] = random_limit(&random, joint, &turn);
            turn_from_rest(&pose, joint, turn);
        }
        sn_chain_ik ik = chain_to(tip, take_target(&pose, tip));
        ik.limits = limits;
        ik.limit_count = tip;
        misses += !(SOLVERS[round % 2](&ik, &pose) <= 1e-3f);
        for (int joint = 0; joint < tip; joint++)
            check_limit(&pose, limits[joint]);
        free_chain(pose);
    }
    assert_at_most(misses, 10);
}

TEST(look_at_aims_exactly_and_stops_at_its_greatest_angle)
{
    sn_random random = {4};
    for (int round = 0; round < 500; round++) {
        sn_pose pose = random_chain(&random, 4);
        sn_look_at_ik ik = sn_default_look_at_ik();
        ik.root = round % 4;
        ik.tip = 3;
        ik.target = sn_vec3_scale(sn_random_direction(&random), 5);
        sn_vec3 forward = sn_quat_unrotate(sn_pose_rotation(&pose, 3), SN_VEC3_Z);
        assert_at_most(sn_solve_look_at(&ik, &pose), 1e-3);
        assert_vec3_near(sn_quat_rotate(sn_pose_rotation(&pose, 3), forward),
                         sn_vec3_normalize(sn_vec3_sub(ik.target, sn_pose_position(&pose, 3))), 1e-3);
        check_bone_lengths(&pose);
        reset(&pose);
        ik.max_angle = 0.5f;
        sn_solve_look_at(&ik, &pose);
        assert_at_least(sn_quat_rotate(sn_pose_rotation(&pose, 3), forward).z, cos(0.5) - 1e-4);
        free_chain(pose);
    }
}

TEST(look_at_shares_the_turn_and_passes_on_what_a_limit_holds_back)
{
    sn_pose pose = hanging_chain(3);
    sn_look_at_ik ik = sn_default_look_at_ik();
    ik.tip = 2;
    ik.target = sn_v3(5 * sn_sinf(0.9f), -0.8f, 5 * sn_cosf(0.9f));
    sn_solve_look_at(&ik, &pose);
    for (int joint = 0; joint < 3; joint++)
        assert_quat_near(sn_pose_local(&pose, joint).rotation, sn_quat_axis_angle(SN_VEC3_Y, 0.3f), 1e-4);
    reset(&pose);
    ik.limits = &(sn_ik_limit){2, .swing = 0.1f};
    ik.limit_count = 1;
    assert_at_most(sn_solve_look_at(&ik, &pose), 1e-3);
    check_limit(&pose, *ik.limits);
    free_chain(pose);
}

TEST(bones_of_no_length_and_targets_on_a_joint_give_finite_poses)
{
    sn_pose pose = hanging_chain(3);
    for (int variant = 0; variant < 4 * 4 * 4; variant++) {
        sn_pose_set_rest(&pose);
        for (int joint = 1; joint <= 2; joint++)
            if (variant & joint)
                sn_pose_set_local(&pose, joint, SN_TRS_IDENTITY);
        sn_pose_update(&pose);
        int place = variant / 4 % 4, solver = variant / 16;
        sn_vec3 target = place < 3 ? sn_pose_position(&pose, place) : sn_v3(1e30f, 0, 0);
        sn_two_bone_ik leg = leg_to(target);
        sn_chain_ik chain = chain_to(2, target);
        leg.has_pole = chain.has_pole = true;
        if (solver < 2)
            SOLVERS[solver](&chain, &pose);
        else if (solver == 2)
            sn_solve_two_bone_ik(&leg, &pose);
        else
            sn_solve_look_at(&(sn_look_at_ik){0, 2, target, .max_angle = SN_PI, .weight = 1}, &pose);
        for (int joint = 0; joint < 3; joint++) {
            sn_quat rotation = sn_pose_local(&pose, joint).rotation;
            assert_near(sn_quat_dot(rotation, rotation), 1, 1e-5);
        }
    }
    free_chain(pose);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(a_chain_moves_smoothly_as_its_target_does),
        cmocka_unit_test(two_bones_reach_any_target_in_range_with_the_middle_towards_the_pole),
        cmocka_unit_test(a_knee_never_flips_as_its_target_goes_from_the_hip_to_far_out_of_reach),
        cmocka_unit_test(soft_reach_eases_the_knee_straight_and_bend_limits_hold),
        cmocka_unit_test(half_weight_turns_each_joint_half_way),
        cmocka_unit_test(chains_end_within_a_millimetre_of_any_reachable_target),
        cmocka_unit_test(a_straight_chain_reaches_along_its_own_line_from_the_root_to_full_stretch),
        cmocka_unit_test(limited_chains_keep_their_limits_and_nearly_always_arrive),
        cmocka_unit_test(look_at_aims_exactly_and_stops_at_its_greatest_angle),
        cmocka_unit_test(look_at_shares_the_turn_and_passes_on_what_a_limit_holds_back),
        cmocka_unit_test(bones_of_no_length_and_targets_on_a_joint_give_finite_poses));
}
