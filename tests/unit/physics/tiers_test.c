// Islands that are sorted by their refinement, and packed into pieces.
#include <sinew/physics/body.h>
#include <sinew/physics/world.h>

#include "support/test.h"

enum { TOWERS = 240, KINDS = 3, STOREYS = 6, STEPS = 20 };

// The top of each kind is of another weight, so their refinements differ. Writes how far each top sinks.
static void load_towers(int threads, int first, int count, float *sags)
{
    static const float top_densities[KINDS] = {1e3f, 3e4f, 2e5f};
    sn_context *context = test_context_with(threads, sn_simd_best());
    sn_world_def world_def = sn_default_world_def();
    sn_world *world = sn_world_create(context, &world_def, NULL);
    sn_body_def def = sn_default_body_def();
    def.type = SN_BODY_STATIC;
    def.shape = sn_shape_create_box(context->heap, sn_v3(100, 2, 100), NULL);
    def.position.y = -1;
    sn_body_create(world, &def, NULL);

    def.type = SN_BODY_DYNAMIC;
    def.shape = sn_shape_create_box(context->heap, SN_VEC3_ONE, NULL);
    sn_body_id tops[TOWERS];
    for (int tower = first; tower < first + count; tower++) {
        int row = tower / 16;
        for (int storey = 0; storey < STOREYS; storey++) {
            def.position = sn_v3(2 * (float)row, 0.5f + (float)storey, 2 * (float)(tower % 16));
            def.density = storey + 1 < STOREYS ? 1e3f : top_densities[tower % KINDS];
            tops[tower] = sn_body_create(world, &def, NULL);
        }
    }
    for (int step = 0; step < STEPS; step++)
        sn_world_step(world, 1.0f / 60, NULL);
    for (int tower = first; tower < first + count; tower++)
        sags[tower] = STOREYS - 0.5f - sn_body_transform(world, tops[tower]).position.y;
    sn_context_destroy(context);
}

// With one halving too few, it would sink four times as far.
TEST(a_tower_among_many_sinks_as_far_as_it_does_alone_on_any_number_of_threads)
{
    float alone[KINDS], together[TOWERS], shared[TOWERS];
    for (int kind = 0; kind < KINDS; kind++)
        load_towers(1, kind, 1, alone);
    load_towers(1, 0, TOWERS, together);
    load_towers(3, 0, TOWERS, shared);
    for (int tower = 0; tower < TOWERS; tower++)
        assert_float_equal(together[tower] / alone[tower % KINDS], 1, 0.02f);
    assert_memory_equal(together, shared, sizeof shared);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(a_tower_among_many_sinks_as_far_as_it_does_alone_on_any_number_of_threads));
}
