#include <stdlib.h>
#include <string.h>

#include <sinew/animation/animator.h>

#include "animation/winding.h"
#include "puppet.h"

enum { STATES = 5, LAYERS = 3, JOINTS = 27 };

static const char *const NAMES[] = {"0", "1", "2", "3", "4"};
static const sn_blend_point POINTS[] = {{0, 0, "0"}, {1, 0, "1"}, {0, 1, "2"}, {2, 2, "3"}};
static const sn_param_def PARAMS[] = {{"x"}, {"y"}};

// In every layer, trigger "n" goes to state "n". States play a clip each, but for a blend and an empty one.
typedef struct design {
    sn_state_def states[STATES];
    sn_transition_def transitions[STATES];
    sn_layer_def layers[LAYERS];
    sn_machine_def def;
} design;

static const sn_machine_def *draft(design *self, int layer_count, float fade, int inertial_bits)
{
    for (int i = 0; i < STATES; i++) {
        self->states[i] = sn_default_state_def();
        self->states[i].name = NAMES[i];
        self->states[i].clip = i < 3 ? NAMES[i] : NULL;
        self->transitions[i] = (sn_transition_def){.to = NAMES[i],
                                                   .trigger = NAMES[i],
                                                   .fade = fade,
                                                   .mode = (sn_fade_mode)(inertial_bits >> i & 1)};
    }
    self->states[3].blend = (sn_blend_def){{"x", "y"}, POINTS, 4};
    for (int i = 0; i < LAYERS; i++)
        self->layers[i] = (sn_layer_def){i ? NAMES[i] : NULL, i == 1 ? "j2" : NULL, i == 2, i ? 0.7f : 1, "0",
                                         self->states,        self->transitions,    STATES, STATES};
    self->def = (sn_machine_def){PARAMS, self->layers, 2, layer_count};
    return &self->def;
}

typedef struct stage {
    sn_context *context;
    puppet *doll;
    sn_machine *machine;
    sn_animator *animator;
    sn_pose pose, before;
} stage;

static stage set_stage(int layer_count, float fade, int inertial_bits)
{
    stage self = {test_context(), puppet_create(1, JOINTS, 0.8f)};
    design plan;
    self.machine =
        sn_machine_create(self.context->heap, "test", draft(&plan, layer_count, fade, inertial_bits), NULL);
    self.animator =
        sn_animator_create(self.context->heap, &(sn_animator_def){self.doll->set, NULL, self.machine}, NULL);
    assert_non_null(self.animator);
    self.pose = new_pose(self.doll->skeleton, sn_simd_best());
    self.before = new_pose(self.doll->skeleton, sn_simd_best());
    sn_animator_evaluate(self.animator, &self.pose);
    return self;
}

static void clear_stage(stage *self)
{
    sn_animator_destroy(self->animator);
    sn_machine_destroy(self->machine);
    free(self->pose.local);
    free(self->before.local);
    puppet_destroy(self->doll);
    sn_context_destroy(self->context);
}

// Returns the largest turn of a joint.
static float step(stage *self, double dt)
{
    sn_pose_copy(&self->before, &self->pose);
    sn_animator_step(self->animator, dt, NULL);
    sn_animator_evaluate(self->animator, &self->pose);
    return largest_turn(&self->before, &self->pose);
}

TEST(a_transition_starts_from_the_pose_on_screen_however_fades_are_stacked)
{
    sn_random random = {1};
    for (int inertial_bits = 0; inertial_bits < 32; inertial_bits++) {
        stage self = set_stage(1 + inertial_bits % LAYERS, 0.5f, inertial_bits);
        for (int round = 0; round < 60; round++) {
            for (int ticks = 1 + sn_random_index(&random, 4); ticks > 0; ticks--)
                step(&self, 1.0 / 60);
            sn_animator_trigger(self.animator, NAMES[sn_random_index(&random, STATES)], 0, NULL);
            assert_at_most(step(&self, 1e-6), 1e-4);
        }
        clear_stage(&self);
    }
}

TEST(an_inertial_transition_keeps_each_joints_speed_and_ends_on_the_new_clip)
{
    stage self = set_stage(1, 0.3f, 31);
    step(&self, 0.02);
    const float dt = 1e-4f;
    step(&self, dt);
    sn_quat spins[JOINTS];
    for (int joint = 0; joint < JOINTS; joint++)
        spins[joint] = sn_quat_relative(sn_pose_local(&self.before, joint).rotation,
                                        sn_pose_local(&self.pose, joint).rotation);
    sn_animator_trigger(self.animator, "2", 0, NULL);
    float speed = step(&self, dt) / dt;
    assert_at_least(speed, 2);
    for (int joint = 0; joint < JOINTS; joint++)
        assert_quat_near(sn_quat_mul(sn_pose_local(&self.before, joint).rotation, spins[joint]),
                         sn_pose_local(&self.pose, joint).rotation, 0.05 * speed * dt);
    step(&self, 0.3);
    sn_clip_sample(self.doll->clips[2], 0.3f + dt, &self.before);
    assert_at_most(largest_turn(&self.before, &self.pose), 1e-5);
    clear_stage(&self);
}

TEST(endless_interruptions_stop_allocating)
{
    stage self = set_stage(1, 0.5f, 2);
    size_t used = 0;
    for (int tick = 0; tick < 600; tick++) {
        if (tick % 3 == 0)
            sn_animator_trigger(self.animator, NAMES[tick % 2], 0, NULL);
        step(&self, 1.0 / 60);
        used = tick < 60 ? sn_heap_used(self.context->heap) : used;
        assert_int_equal(sn_heap_used(self.context->heap), used);
    }
    assert_at_most((double)sn_animator_size(self.animator),
                   3.0 * (double)sn_pose_size(self.doll->skeleton, false) + sizeof(sn_windings) + 1536);
    clear_stage(&self);
}

TEST(every_simd_path_evaluates_the_same_bits)
{
    sn_random random = {2};
    stage self = set_stage(LAYERS, 0.2f, 5);
    for (int tick = 0; tick < 300; tick++) {
        if (tick % 4 == 0)
            sn_animator_trigger(self.animator, NAMES[sn_random_index(&random, STATES)], 0, NULL);
        sn_animator_set_param(self.animator, tick % 2, sn_random_range(&random, -1, 3), NULL);
        step(&self, 1.0 / 60);
        for (sn_simd simd = 0; simd < SN_SIMD_COUNT; simd++) {
            self.before.simd = sn_simd_available(simd) ? simd : SN_SIMD_SCALAR;
            sn_animator_evaluate(self.animator, &self.before);
            assert_memory_equal(self.before.local, self.pose.local, sn_pose_size(self.doll->skeleton, false));
        }
    }
    clear_stage(&self);
}

TEST(redefining_a_machine_unchanged_leaves_its_animators_as_they_were)
{
    sn_random random = {3};
    stage plain = set_stage(LAYERS, 0.2f, 9), redefined = set_stage(LAYERS, 0.2f, 9);
    for (int tick = 0; tick < 200; tick++) {
        const char *trigger = NAMES[sn_random_index(&random, STATES)];
        for (int i = 0; i < 2 && tick % 5 == 0; i++) {
            sn_animator_trigger((i ? plain : redefined).animator, trigger, 0.1, NULL);
            sn_animator_set_param((i ? plain : redefined).animator, 0, tick / 200.0, NULL);
        }
        design plan;
        assert_true(sn_machine_redefine(redefined.machine, draft(&plan, LAYERS, 0.2f, 9), NULL));
        step(&plain, 1.0 / 60);
        step(&redefined, 1.0 / 60);
        assert_int_equal(sn_animator_hash(plain.animator, 0), sn_animator_hash(redefined.animator, 0));
        assert_memory_equal(plain.pose.local, redefined.pose.local,
                            sn_pose_size(plain.doll->skeleton, false));
    }
    clear_stage(&plain);
    clear_stage(&redefined);
}

static void keep_warning(void *user, const char *message)
{
    sn_fail(user, "%s", message);
}

TEST(a_state_that_only_leads_to_itself_is_warned_of)
{
    stage self = set_stage(1, 0, 0);
    design plan;
    sn_error warning = {""};
    draft(&plan, 1, 0, 0);
    plan.def.warn = keep_warning;
    plan.def.warn_user = &warning;
    assert_true(sn_machine_redefine(self.machine, &plan.def, NULL));
    assert_string_equal(warning.message, "");
    plan.transitions[2].from = &NAMES[2];
    plan.transitions[2].from_count = 1;
    assert_true(sn_machine_redefine(self.machine, &plan.def, NULL));
    assert_contains(warning.message, "state \"2\" is unreachable");
    clear_stage(&self);
}

static void redefine_at_random(sn_machine *machine, sn_random *random)
{
    design plan;
    int layer_count = 1 + sn_random_index(random, LAYERS);
    draft(&plan, layer_count, 0.2f, sn_random_index(random, 32));
    int changed = sn_random_index(random, 3);
    plan.states[changed].clip = NAMES[sn_random_index(random, STATES)]; // "4" is no clip
    plan.states[changed].loop = (sn_choice)sn_random_index(random, 3);
    plan.states[changed].speed_param = "x";
    plan.states[4].kind = layer_count == 1 ? (sn_state_kind)sn_random_index(random, 3) : SN_STATE_ANIMATED;
    plan.transitions[changed].at_end = sn_random_index(random, 2);
    for (int i = 0; i < LAYERS; i++)
        plan.layers[i].state_count = plan.layers[i].transition_count = 1 + sn_random_index(random, STATES);
    sn_machine_redefine(machine, &plan.def, NULL);
}

static void check_event(void *user, const sn_animator_event *event)
{
    (void)user;
    assert_int_equal(strlen(event->name), event->type == SN_ANIMATOR_STATE ? 1 : 4);
}

static void check_that_choosing_does_nothing(sn_animator *animator)
{
    uint64_t hash = sn_animator_hash(animator, 0);
    for (int chosen = 0; chosen < 2; chosen++) {
        sn_animator_status status = sn_animator_get_status(animator);
        assert_false(status.entered || status.cut);
        assert_int_equal(sn_animator_hash(animator, 0), hash);
        sn_animator_choose(animator, 1.0 / 60, NULL);
    }
}

TEST(any_order_of_edits_keeps_poses_sound_and_leaks_nothing)
{
    sn_random random = {4};
    sn_context *context = test_context();
    size_t empty = sn_heap_used(context->heap);
    puppet *dolls[] = {puppet_create(1, JOINTS, 3), puppet_create(2, 5, 3)};
    sn_pose poses[] = {new_pose(dolls[0]->skeleton, sn_simd_best()),
                       new_pose(dolls[1]->skeleton, sn_simd_best())};
    design plan;
    sn_machine *machine = sn_machine_create(context->heap, "test", draft(&plan, LAYERS, 0.2f, 5), NULL);
    sn_clip_events *events = sn_clip_events_create(context->heap, dolls[0]->set, NULL);
    sn_animator *animator = sn_animator_create(context->heap, &(sn_animator_def){dolls[0]->set}, NULL);
    int quiet_steps = 0;
    for (int round = 0, doll = 0; round < 20000; round++) {
        int action = sn_random_index(&random, 40), pick = sn_random_index(&random, 60);
        float amount = sn_random_range(&random, -2, 2);
        if (action == 0) {
            sn_animator_def def = {dolls[pick % 2]->set, events, pick % 5 ? machine : NULL, true};
            doll = sn_animator_update(animator, &def, NULL) ? pick % 2 : doll;
        } else if (action < 3) {
            redefine_at_random(machine, &random);
        } else if (action < 6) {
            sn_play_options options = {fabsf(amount), pick % 2,          pick % 3,
                                       amount,        (float)(pick % 5), .then_resume = pick > 30};
            assert_true(sn_animator_play(animator, pick % PUPPET_CLIPS, &options, NULL));
        } else if (action < 8) {
            sn_animator_set_speed(animator, pick % 4 ? amount : 5000 * amount, NULL);
        } else if (action < 12) {
            sn_animator_set_param(animator, pick % 2, pick % 3 ? amount : 1e29 * amount, NULL);
        } else if (action < 24) {
            sn_animator_trigger(animator, NAMES[pick % STATES], 0, NULL);
        } else if (!sn_animator_must_choose(animator)) {
            check_that_choosing_does_nothing(animator);
            sn_animator_advance(animator, 1.0 / 60);
            quiet_steps++;
        } else {
            sn_animator_step(animator, 1.0 / 60, &(sn_animator_hooks){.notify = check_event});
        }
        sn_animator_evaluate(animator, &poses[doll]);
        sn_quat rotation = sn_pose_local(&poses[doll], 3).rotation;
        assert_near(sn_quat_dot(rotation, rotation), 1, 1e-4);
        assert_true(sn_vec3_is_finite(sn_animator_get_motion(animator).root.travel));
    }
    assert_at_least(quiet_steps, 1000);
    sn_animator_destroy(animator);
    sn_machine_destroy(machine);
    sn_clip_events_destroy(events);
    assert_int_equal(sn_heap_used(context->heap), empty);
    for (int i = 0; i < 2; i++) {
        free(poses[i].local);
        puppet_destroy(dolls[i]);
    }
    sn_context_destroy(context);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(a_state_that_only_leads_to_itself_is_warned_of),
        cmocka_unit_test(a_transition_starts_from_the_pose_on_screen_however_fades_are_stacked),
        cmocka_unit_test(an_inertial_transition_keeps_each_joints_speed_and_ends_on_the_new_clip),
        cmocka_unit_test(endless_interruptions_stop_allocating),
        cmocka_unit_test(every_simd_path_evaluates_the_same_bits),
        cmocka_unit_test(redefining_a_machine_unchanged_leaves_its_animators_as_they_were),
        cmocka_unit_test(any_order_of_edits_keeps_poses_sound_and_leaks_nothing));
}
