// A crowd of stick figures is given random orders, from C alone.
#include "support/test.h"

#include <sinew/animation/animator.h>
#include <sinew/character/attachment.h>
#include <sinew/character/cast.h>
#include <sinew/character/goal.h>
#include <sinew/character/inspect.h>
#include <sinew/character/ragdoll.h>
#include <sinew/character/spring.h>
#include <sinew/model/source.h>
#include <sinew/physics/body.h>
#include <sinew/physics/world.h>

enum { CROWD = 12 };

static const float DT = 1.0f / 60;

static sn_model *create_stick_figure(void)
{
    static const struct {
        const char *name;
        int parent;
        sn_vec3 position;
    } joints[] = {
        {"hips", -1, {0, 0.95f, 0}},
        {"spine", 0, {0, 0.12f, 0}},
        {"chest", 1, {0, 0.2f, 0}},
        {"head", 2, {0, 0.3f, 0}},
        {"crown", 3, {0, 0.2f, 0}},
        {"upper_arm_l", 2, {0.2f, 0.18f, 0}},
        {"forearm_l", 5, {0.28f, 0, 0}},
        {"hand_l", 6, {0.26f, 0, 0}},
        {"upper_arm_r", 2, {-0.2f, 0.18f, 0}},
        {"forearm_r", 8, {-0.28f, 0, 0}},
        {"hand_r", 9, {-0.26f, 0, 0}},
        {"thigh_l", 0, {0.1f, -0.05f, 0}},
        {"shin_l", 11, {0, -0.42f, 0.01f}},
        {"foot_l", 12, {0, -0.42f, -0.01f}},
        {"thigh_r", 0, {-0.1f, -0.05f, 0}},
        {"shin_r", 14, {0, -0.42f, 0.01f}},
        {"foot_r", 15, {0, -0.42f, -0.01f}},
    };
    sn_source_node nodes[SN_COUNT_OF(joints)];
    for (int i = 0; i < SN_COUNT_OF(joints); i++)
        nodes[i] =
            (sn_source_node){joints[i].name, joints[i].parent,
                             (sn_trs){joints[i].position, SN_QUAT_IDENTITY, SN_VEC3_ONE}, .is_joint = true};
    static const float times[] = {0, 0.5f, 1},
                       turns[] = {0.3f, 0, 0, 0.954f, -0.3f, 0, 0, 0.954f, 0.3f, 0, 0, 0.954f};
    const sn_track kick = {11, SN_TRACK_ROTATION, SN_TRACK_LINEAR, 3, times, turns};
    sn_model_source source = sn_default_model_source();
    source.name = "stick figure";
    source.nodes = nodes;
    source.node_count = SN_COUNT_OF(nodes);
    source.clips = &(sn_clip_def){"kick", 1, &kick, 1};
    source.clip_count = 1;
    sn_model *model = sn_model_create(&source, NULL, NULL);
    assert_true(model && model->humanoid.found);
    return model;
}

typedef struct scene {
    sn_context *context;
    sn_model *model;
    sn_world *world;
    sn_cast *cast;
    sn_random random;
    sn_character_id crowd[CROWD];
    sn_body_id prop;
    size_t empty_heap;
} scene;

static sn_body_id add_box(const scene *s, sn_body_type type, sn_vec3 size, sn_vec3 position)
{
    sn_shape *shape = sn_shape_create_box(s->context->heap, size, NULL);
    sn_body_def def = sn_default_body_def();
    def.shape = shape;
    def.type = type;
    def.position = position;
    sn_body_id body = sn_body_create(s->world, &def, NULL);
    sn_shape_release(s->context->heap, shape);
    return body;
}

static sn_character_id add_character(const scene *s, int place)
{
    sn_character_def def = sn_default_character_def();
    def.model = s->model;
    def.position = sn_v3((float)(place % 4), 0.5f, (float)(place - place % 4) / 4);
    def.feet.enabled = true;
    def.wants = SN_WANT_CONTACT;
    sn_character_id id = sn_character_create(s->cast, &def, NULL);
    sn_play_options play = sn_default_play_options();
    assert_true(sn_animator_play(sn_character_animator(s->cast, id), 0, &play, NULL));
    return id;
}

static scene open_scene(int threads, sn_simd simd, uint64_t seed)
{
    scene s = {test_context_with(threads, simd), create_stick_figure(), .random = {seed}};
    s.empty_heap = sn_heap_used(s.context->heap);
    sn_world_def world = sn_default_world_def();
    s.world = sn_world_create(s.context, &world, NULL);
    s.cast = sn_cast_create(s.context, s.world);
    add_box(&s, SN_BODY_STATIC, sn_v3(400, 1, 400), sn_v3(0, -0.5f, 0));
    add_box(&s, SN_BODY_STATIC, sn_v3(2, 0.4f, 2), sn_v3(1, 0, 1));
    s.prop = add_box(&s, SN_BODY_DYNAMIC, sn_vec3_splat(0.2f), sn_v3(-2, 1, 0));
    for (int i = 0; i < CROWD; i++)
        s.crowd[i] = add_character(&s, i);
    return s;
}

static void close_scene(const scene *s)
{
    sn_cast_destroy(s->cast);
    sn_world_destroy(s->world);
    assert_int_equal(sn_heap_used(s->context->heap), s->empty_heap);
    sn_context_destroy(s->context);
    sn_model_destroy(s->model);
}

static void tick(const scene *s)
{
    sn_cast_before_physics(s->cast, DT);
    sn_world_step(s->world, DT, NULL);
    sn_cast_after_physics(s->cast, DT);
}

static void change_options(scene *s, sn_character_id id)
{
    sn_character_def def = sn_character_describe(s->cast, id);
    int change = sn_random_index(&s->random, 5);
    def.hitboxes ^= change == 0;
    def.feet.enabled ^= change == 1;
    def.controller.enabled ^= change == 2;
    def.scale = change == 3 ? sn_random_range(&s->random, 0.7f, 1.4f) : def.scale;
    def.position.y += change == 4 ? 1 : 0;
    assert_true(sn_character_update(s->cast, id, &def, NULL));
}

static void add_part(scene *s, sn_character_id id, int joint)
{
    sn_goal_def goal = sn_default_goal_def();
    sn_spring_def spring = sn_default_spring_def();
    sn_attachment_def attachment = sn_default_attachment_def();
    goal.character = spring.character = attachment.character = id;
    goal.tip = spring.root = attachment.joint = joint;
    attachment.body = s->prop;
    int part = sn_random_index(&s->random, 3);
    if (part == 0)
        sn_goal_create(s->cast, &goal, NULL);
    else if (part == 1)
        sn_spring_create(s->cast, &spring, NULL);
    else
        sn_attachment_create(s->cast, &attachment, NULL);
}

static void give_random_order(scene *s)
{
    int who = sn_random_index(&s->random, CROWD), joint = sn_random_index(&s->random, s->model->joint_count);
    sn_character_id id = s->crowd[who];
    sn_vec3 point = sn_character_joint(s->cast, id, joint).position;
    sn_ragdoll_def ragdoll = {(float)sn_random_index(&s->random, 3) / 2, joint % 2 ? joint : -1, 0.2f, 0};
    sn_recover_def recover = {joint % 2 - 1, 0.2f};
    switch (sn_random_index(&s->random, 8)) {
    case 0:
        assert_true(sn_character_ragdoll(s->cast, id, &ragdoll, NULL));
        break;
    case 1:
        assert_int_not_equal(sn_character_recover(s->cast, id, &recover, NULL), SN_RECOVER_REFUSED);
        break;
    case 2:
        assert_true(sn_character_apply_impulse(s->cast, id, sn_v3(60, 90, -40), &point, NULL));
        break;
    case 3:
        change_options(s, id);
        break;
    case 4:
        add_part(s, id, joint);
        break;
    case 5:
        sn_character_destroy(s->cast, id);
        s->crowd[who] = add_character(s, who);
        break;
    case 6:
        sn_body_destroy(s->world, sn_character_limb(s->cast, id, joint));
        break;
    default:
        sn_character_jump(s->cast, id, 3, NULL);
    }
}

static int count_events(const scene *s, sn_character_event_type type)
{
    uint32_t count;
    const sn_character_event *events = sn_cast_events(s->cast, &count);
    int found = 0;
    for (uint32_t i = 0; i < count; i++)
        found += events[i].type == type;
    return found;
}

static uint64_t play(int threads, sn_simd simd, uint64_t seed)
{
    scene s = open_scene(threads, simd, seed);
    int begun = 0, ended = 0;
    for (int step = 0; step <= 300; step++) {
        give_random_order(&s);
        for (int i = 0; i < CROWD; i++)
            sn_character_move(s.cast, s.crowd[i], sn_v3((float)(i % 3 - 1), 0, step % 120 < 60 ? 1 : -1),
                              NULL);
        tick(&s);
        begun += count_events(&s, SN_CHARACTER_CONTACT);
        ended += count_events(&s, SN_CHARACTER_SEPARATE);
        sn_error error;
        if (!sn_cast_validate(s.cast, &error) || (step % 50 == 0 && !sn_world_validate(s.world, &error)))
            fail_msg("seed %d, tick %d: %s", (int)seed, step, error.message);
    }
    uint64_t hash = sn_cast_hash(s.cast) ^ sn_world_hash(s.world);
    for (int i = 0; i < CROWD; i++)
        sn_character_destroy(s.cast, s.crowd[i]);
    tick(&s);
    assert_at_least(begun, 50);
    assert_int_equal(begun, ended + count_events(&s, SN_CHARACTER_SEPARATE));
    close_scene(&s);
    return hash;
}

TEST(random_orders_keep_every_invariant_balance_contacts_and_leak_nothing)
{
    uint64_t last = 0;
    for (uint64_t seed = 1; seed <= 6; seed++) {
        uint64_t hash = play(1, sn_simd_best(), seed);
        assert_int_not_equal(hash, last);
        last = hash;
    }
}

TEST(threads_and_simd_paths_give_the_same_bits)
{
    uint64_t expected = play(1, SN_SIMD_SCALAR, 7);
    for (int simd = 0; simd < SN_SIMD_COUNT; simd++)
        if (sn_simd_available((sn_simd)simd))
            assert_int_equal(play(2 + simd % 2, (sn_simd)simd, 7), expected);
}

TEST(a_walking_crowd_stops_growing_the_heap)
{
    scene s = open_scene(1, sn_simd_best(), 0);
    size_t warm = 0;
    for (int step = 0; step < 360; step++) {
        for (int i = 0; i < CROWD; i++)
            sn_character_move(s.cast, s.crowd[i], sn_v3(0, 0, step % 60 < 30 ? 2 : -2), NULL);
        tick(&s);
        warm = step == 240 ? sn_heap_used(s.context->heap) : warm;
    }
    assert_int_equal(sn_heap_used(s.context->heap), warm);
    close_scene(&s);
}

TEST(a_dead_character_reads_as_zeros_and_refuses_writes)
{
    scene s = open_scene(1, sn_simd_best(), 0);
    sn_character_id dead = s.crowd[3];
    sn_character_destroy(s.cast, dead);
    add_character(&s, 3);
    sn_error error;
    assert_false(sn_character_move(s.cast, dead, SN_VEC3_X, &error));
    assert_contains(error.message, "destroyed");
    assert_vec3_near(sn_character_transform(s.cast, dead).position, SN_VEC3_ZERO, 0);
    assert_int_equal(sn_cast_count(s.cast), CROWD);
    close_scene(&s);
}

TEST(a_character_gives_back_its_tag_and_the_body_of_its_capsule)
{
    scene s = open_scene(1, sn_simd_best(), 1);
    sn_character_def def = sn_character_describe(s.cast, s.crowd[0]);
    def.tag = 77;
    sn_character_id id = sn_character_create(s.cast, &def, NULL);
    assert_int_equal(sn_character_tag(s.cast, id), 77);
    sn_body_id capsule = sn_character_capsule(s.cast, id);
    assert_int_equal(sn_shape_get_type(sn_body_shape(s.world, capsule)), SN_SHAPE_CAPSULE);
    assert_true(sn_handle_equal(sn_owner_character(sn_body_owner(s.world, capsule)).handle, id.handle));
    sn_character_destroy(s.cast, id);
    close_scene(&s);
}

static sn_machine_def one_state_machine(sn_layer_def *layer, const sn_state_def *state)
{
    *layer = sn_default_layer_def();
    layer->states = state;
    layer->state_count = 1;
    return (sn_machine_def){.layers = layer, .layer_count = 1};
}

// Puts the first of the crowd high in the air, on a machine whose only state is `state`.
static sn_machine *drop_in_state(scene *s, const sn_state_def *state)
{
    sn_layer_def layer;
    sn_machine_def machine = one_state_machine(&layer, state);
    sn_character_def def = sn_character_describe(s->cast, s->crowd[0]);
    sn_machine *created = sn_machine_create(s->context->heap, "faller", &machine, NULL);
    assert_non_null(created);
    def.machine = created;
    def.position.y = 50;
    sn_character_destroy(s->cast, s->crowd[0]);
    s->crowd[0] = sn_character_create(s->cast, &def, NULL);
    assert_true(sn_character_is_alive(s->cast, s->crowd[0]));
    return created;
}

static void close_scene_and_machine(const scene *s, sn_machine *machine)
{
    sn_character_destroy(s->cast, s->crowd[0]);
    sn_machine_destroy(machine);
    close_scene(s);
}

TEST(a_ragdoll_state_takes_its_options_from_its_own_fields_or_from_a_payload)
{
    for (int in_payload = 0; in_payload < 2; in_payload++) {
        scene s = open_scene(1, sn_simd_best(), 0);
        sn_ragdoll_def ragdoll = {.strength = 0.25f, .root = -1, .gravity_delay = 0.5f};
        sn_state_def down = {.name = "down", .speed = 1};
        if (in_payload) {
            assert_true(sn_make_ragdoll_state(&down, &ragdoll, NULL));
        } else {
            down.kind = SN_STATE_RAGDOLL;
            down.ragdoll = (sn_state_ragdoll){.strength = 0.25f, .gravity_delay = 0.5f};
        }
        sn_machine *machine = drop_in_state(&s, &down);
        ragdoll = sn_default_ragdoll_def(); // the machine has its own copy
        for (int step = 0; step < 60; step++)
            tick(&s);
        assert_near(sn_character_get_report(s.cast, s.crowd[0]).strength, 0.25f, 0);
        // Gravity has acted for half of that second. Air drag takes about 1% off.
        assert_near(sn_character_velocity(s.cast, s.crowd[0]).y, -0.5f * 9.81f, 0.1f);
        close_scene_and_machine(&s, machine);
    }
}

TEST(redefining_a_state_enters_it_again_only_if_its_payload_changed)
{
    scene s = open_scene(1, sn_simd_best(), 0);
    sn_ragdoll_def ragdoll = {.strength = 0.25f, .root = -1};
    sn_state_def down = {.name = "down", .speed = 1};
    assert_true(sn_make_ragdoll_state(&down, &ragdoll, NULL));
    sn_machine *machine = drop_in_state(&s, &down);
    tick(&s);
    for (int is_changed = 0; is_changed < 2; is_changed++) {
        ragdoll.strength = is_changed ? 0.75f : 0.25f;
        sn_layer_def layer;
        sn_machine_def def = one_state_machine(&layer, &down);
        assert_true(sn_machine_redefine(machine, &def, NULL));
        tick(&s);
        assert_int_equal(sn_animator_get_status(sn_character_animator(s.cast, s.crowd[0])).entered,
                         is_changed);
        assert_near(sn_character_get_report(s.cast, s.crowd[0]).strength, ragdoll.strength, 0);
    }
    close_scene_and_machine(&s, machine);
}

TEST(a_bad_payload_is_refused)
{
    scene s = open_scene(1, sn_simd_best(), 0);
    sn_state_def down = {.name = "down", .speed = 1, .payload.size = 4};
    sn_error error;
    assert_false(sn_make_ragdoll_state(&down, &(sn_ragdoll_def){.strength = 2, .root = -1}, &error));
    assert_contains(error.message, "strength");
    assert_false(sn_make_ragdoll_state(&down, &(sn_ragdoll_def){.root = 3}, &error));
    assert_contains(error.message, "root");
    sn_layer_def layer;
    sn_machine_def def = one_state_machine(&layer, &down);
    assert_null(sn_machine_create(s.context->heap, "bad", &def, &error));
    assert_contains(error.message, "no bytes");
    close_scene(&s);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(random_orders_keep_every_invariant_balance_contacts_and_leak_nothing),
        cmocka_unit_test(threads_and_simd_paths_give_the_same_bits),
        cmocka_unit_test(a_walking_crowd_stops_growing_the_heap),
        cmocka_unit_test(a_character_gives_back_its_tag_and_the_body_of_its_capsule),
        cmocka_unit_test(a_dead_character_reads_as_zeros_and_refuses_writes),
        cmocka_unit_test(a_ragdoll_state_takes_its_options_from_its_own_fields_or_from_a_payload),
        cmocka_unit_test(redefining_a_state_enters_it_again_only_if_its_payload_changed),
        cmocka_unit_test(a_bad_payload_is_refused));
}
