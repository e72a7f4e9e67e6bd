#include "collision/broad_phase.h"
#include "support/test.h"

enum { COUNT = 160 };

typedef struct model {
    sn_proxy_kind kinds[COUNT]; // 0 for none
    sn_aabb boxes[COUNT];
    bool is_paired[COUNT][COUNT];
} model;

static void change_a_proxy(sn_broad_phase *broad_phase, model *expected, sn_random *random)
{
    int id = sn_random_index(random, COUNT), choice = sn_random_index(random, 20);
    sn_vec3 center = sn_random_vec3(random, 6);
    sn_aabb box = sn_aabb_around(center, sn_vec3_abs(sn_random_vec3(random, choice == 1 ? 8 : 1)));
    if (!expected->kinds[id]) {
        expected->kinds[id] = choice < 4 ? SN_PROXY_STATIC : SN_PROXY_MOVING;
        sn_broad_phase_add(broad_phase, (uint32_t)id, expected->kinds[id], expected->boxes[id] = box);
    } else if (choice == 0) {
        sn_broad_phase_remove(broad_phase, (uint32_t)id);
        expected->kinds[id] = 0;
        for (int other = 0; other < COUNT; other++)
            expected->is_paired[id][other] = expected->is_paired[other][id] = false;
    } else {
        sn_vec3 nudge = sn_vec3_scale(center, 0.05f);
        sn_aabb nudged = {sn_vec3_add(expected->boxes[id].min, nudge),
                          sn_vec3_add(expected->boxes[id].max, nudge)};
        sn_broad_phase_move(broad_phase, (uint32_t)id, expected->boxes[id] = choice < 4 ? box : nudged);
    }
}

static void check_new_pairs(sn_broad_phase *broad_phase, model *expected)
{
    sn_proxy_pairs found = sn_broad_phase_find_new_pairs(broad_phase, COUNT * COUNT, NULL, NULL);
    int next = 0;
    for (int a = 0; a < COUNT; a++) {
        for (int b = a + 1; b < COUNT; b++) {
            bool meet = expected->kinds[a] && expected->kinds[b] &&
                        ((expected->kinds[a] | expected->kinds[b]) & SN_PROXY_MOVING) &&
                        sn_aabb_overlaps(expected->boxes[a], expected->boxes[b]);
            if (meet && !expected->is_paired[a][b]) {
                assert_true(next < found.count);
                assert_int_equal(found.pairs[next].a, a);
                assert_int_equal(found.pairs[next++].b, b);
            }
            expected->is_paired[a][b] = meet;
        }
    }
    assert_int_equal(found.count, next);
}

static bool mark_found(void *user, uint32_t id)
{
    ((int *)user)[id]++;
    return true;
}

TEST(every_method_finds_the_pairs_and_boxes_that_brute_force_does)
{
    for (int method = 0; method <= SN_BROAD_PHASE_METHOD_GRID; method++) {
        sn_context *context = test_context_with(2, sn_simd_best());
        sn_broad_phase *broad_phase = sn_broad_phase_create(context, (sn_broad_phase_method)method);
        model expected = {0};
        sn_random random = {1};
        for (int round = 0; round < 200; round++) {
            for (int i = round % 7 ? 10 : 150; i > 0; i--)
                change_a_proxy(broad_phase, &expected, &random);
            int found[COUNT] = {0};
            sn_aabb box = sn_aabb_around(sn_random_vec3(&random, 5), sn_vec3_splat(2));
            sn_broad_phase_query(broad_phase, SN_PROXY_ANY, box, mark_found, found);
            for (int id = 0; id < COUNT; id++)
                assert_int_equal(found[id], expected.kinds[id] && sn_aabb_overlaps(box, expected.boxes[id]));
            check_new_pairs(broad_phase, &expected);
            assert_true(sn_broad_phase_validate(broad_phase, NULL));
        }
        sn_context_destroy(context);
    }
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(every_method_finds_the_pairs_and_boxes_that_brute_force_does));
}
