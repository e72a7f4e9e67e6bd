#include "support/test.h"

#include "platform/window.h"
#include "render/renderer.h"
#include "render/resolution.h"
#include "simulation/lights.h"
#include "simulation/particles.h"

#include <sinew/simulation/simulation.h>

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 160, HEIGHT = 100 };

typedef struct studio {
    sn_context *context;
    sn_window *window;
    sn_renderer *renderer;
    sn_draw_list *list;
    sn_shape *box;
} studio;

// One context serves every test, since a software renderer takes a while over each shader.
static studio shared;

static sn_draw_list *begin(sn_view view)
{
    sn_draw_list_begin(shared.list, WIDTH, HEIGHT);
    sn_draw_list_set_view(shared.list, view);
    return shared.list;
}

static uint8_t *capture(void)
{
    sn_error error;
    uint8_t *pixels = sn_renderer_capture(shared.renderer, shared.list, &error);
    if (!pixels)
        fail_msg("%s", error.message);
    return pixels;
}

static sn_render_stats draw_boxes(int count, sn_view view)
{
    sn_draw_list *list = begin(view);
    for (int i = 0; i < count; i++) {
        div_t place = div(i, 100);
        sn_transform at = {{(float)place.rem - 50, 0, (float)-place.quot}, SN_QUAT_IDENTITY};
        sn_draw_shape(list, shared.box, at, sn_palette_color((uint32_t)i), SN_FINISH_MARKED);
    }
    free(capture());
    return sn_renderer_stats(shared.renderer);
}

TEST(five_thousand_boxes_take_a_handful_of_draw_calls)
{
    sn_render_stats stats = draw_boxes(5000, (sn_view){{0, 80, 30}, {0, 0, -25}, 1.2f});
    assert_int_equal(stats.instances, 5000);
    assert_at_most(stats.draw_calls, 8);
}

TEST(culling_drops_most_of_what_is_out_of_view_and_nothing_that_is_in_it)
{
    const sn_view views[] = {
        {{0, 2, -20}, {5, 0, -25}, 0.8f}, {{-30, 15, 0}, {-30, 0, -0.1f}, 1.5f}, {{0, 1, 5}, {0, 1, 9}, 1}};
    for (int i = 0; i < SN_COUNT_OF(views); i++) {
        int inside = 0, nearly = 0;
        for (int box = 0; box < 5000; box++) {
            div_t place = div(box, 100);
            float x, y;
            if (!sn_view_to_screen(&views[i], WIDTH, HEIGHT,
                                   sn_v3((float)place.rem - 50, 0, (float)-place.quot), &x, &y))
                continue;
            float outside = fmaxf(fabsf(x / WIDTH - 0.5f), fabsf(y / HEIGHT - 0.5f));
            inside += outside < 0.5f;
            nearly += outside < 0.7f;
        }
        sn_render_stats stats = draw_boxes(5000, views[i]);
        assert_in_range(stats.instances, inside, nearly);
        assert_int_equal(stats.instances + stats.culled, 5000);
    }
}

static sn_render_stats draw_simulation(const sn_simulation *simulation, sn_vec3 box)
{
    sn_draw_list *list = begin(sn_default_view());
    sn_draw_shape(list, shared.box, (sn_transform){box, SN_QUAT_IDENTITY}, sn_rgb(0xffffff), SN_FINISH_PLAIN);
    sn_draw_simulation(list, simulation, 1);
    free(capture());
    return sn_renderer_stats(shared.renderer);
}

TEST(fifty_thousand_particles_of_fifty_emitters_take_one_draw_call)
{
    sn_simulation *simulation = sn_simulation_create(shared.context);
    draw_simulation(simulation, SN_VEC3_ZERO);
    int without = draw_simulation(simulation, SN_VEC3_ZERO).draw_calls;
    sn_emitter_def def = sn_default_emitter_def();
    def.style.size = (sn_spread){0.01f, 0.01f};
    for (int i = 0; i < 50; i++) {
        def.blend = i % 2 ? SN_BLEND_ALPHA : SN_BLEND_ADDITIVE;
        sn_emitter *emitter = sn_emitter_find(simulation, sn_emitter_create(simulation, &def, NULL));
        sn_emitter_burst(simulation, emitter, 1000, sn_v3(0, 1, (float)-i), SN_VEC3_Y);
    }
    sn_render_stats stats = draw_simulation(simulation, SN_VEC3_ZERO);
    assert_int_equal(stats.sprites, 50000);
    assert_int_equal(stats.draw_calls, without + 1);
}

TEST(a_shadow_map_is_drawn_again_only_when_something_in_it_moves)
{
    sn_simulation *simulation = sn_simulation_create(shared.context);
    sn_environment *environment = &sn_simulation_appearances(simulation)->environment;
    environment->shadows = environment->sky_shadows = false;
    sn_light_def def = sn_default_light_def();
    def.range = 4;
    for (int i = 0; i < 2; i++) {
        def.mount.position = sn_v3(0, 3, -20 * (float)i);
        sn_light_create(simulation, &def, NULL);
    }
    assert_int_equal(draw_simulation(simulation, SN_VEC3_ZERO).shadow_maps, 12);
    assert_int_equal(draw_simulation(simulation, SN_VEC3_ZERO).shadow_maps, 0);
    assert_int_equal(draw_simulation(simulation, sn_v3(0.1f, 0, 0)).shadow_maps, 1);
}

TEST(a_slanted_edge_is_anti_aliased)
{
    sn_draw_list *list = begin((sn_view){{0, 0, 1.5f}, {0, 0, 0}, 1});
    sn_environment dark = {SN_VEC3_Y, .sky_color = sn_rgb(0xffffff), .horizon_color = sn_rgb(0xffffff),
                           .exposure = 1};
    sn_draw_list_set_environment(list, &dark);
    sn_draw_shape(list, shared.box, (sn_transform){{0}, sn_quat_axis_angle(SN_VEC3_Z, 0.3f)}, sn_rgb(0),
                  SN_FINISH_PLAIN);
    uint8_t *pixels = capture();
    int between = 0;
    for (int i = 0; i < 3 * WIDTH * HEIGHT; i += 3)
        between += pixels[i] > 40 && pixels[i] < 200;
    float side = 0.5f * HEIGHT / (2 * 1.25f * tanf(0.5f));
    assert_in_range(between, (int)side, (int)(4 * side));
    free(pixels);
}

TEST(text_that_overflows_the_atlas_is_drawn_as_it_is_alone)
{
    uint8_t *pictures[2];
    for (int crowded = 0; crowded < 2; crowded++) {
        sn_draw_list *list = begin(sn_default_view());
        sn_draw_rect(list, sn_draw_list_area(list), 0, sn_rgb(0));
        sn_text_style style = sn_default_text_style(), unseen = {.size = 100};
        sn_draw_text(list, "before", 6, 5, 5, &style);
        for (int i = 0; crowded && i < 600; i++) {
            unseen.size += 0.25f;
            sn_draw_text(list, "W@", 2, 0, 0, &unseen);
        }
        sn_draw_text(list, "after \xff", 7, 5, 50, &style);
        pictures[crowded] = capture();
    }
    assert_non_null(memchr(pictures[0], 255, (size_t)3 * WIDTH * HEIGHT));
    assert_memory_equal(pictures[0], pictures[1], (size_t)3 * WIDTH * HEIGHT);
    free(pictures[0]);
    free(pictures[1]);
}

TEST(low_quality_settles_on_the_largest_size_that_keeps_up)
{
    const struct {
        double seconds_per_megapixel;
        int rows;
    } machines[] = {{0.005, 1080}, {0.03, 720}, {0.05, 540}, {0.1, 360}, {1, 360}};
    sn_resolution resolution = {0};
    for (int i = 0; i < SN_COUNT_OF(machines); i++) {
        for (int frame = 0; frame < 400; frame++) {
            double rows = sn_resolution_rows(&resolution), hiccup = frame % 50 == 49 ? 1 : 0;
            sn_resolution_adapt(&resolution,
                                machines[i].seconds_per_megapixel * rows * rows * 16 / 9e6 + hiccup);
            if (frame > 200)
                assert_int_equal(sn_resolution_rows(&resolution), machines[i].rows);
        }
    }
}

int main(void)
{
    sn_error error;
    shared.window = sn_window_open(&(sn_window_def){"", WIDTH, HEIGHT, .offscreen = true}, &error);
    shared.renderer =
        shared.window ? sn_renderer_create(sn_window_find_gl_function, SN_QUALITY_AUTO, &error) : NULL;
    if (!shared.renderer) {
        print_error("%s\n", error.message);
        return 1;
    }
    shared.context = test_context();
    shared.list = sn_draw_list_create();
    shared.box = sn_shape_create_box(shared.context->heap, sn_vec3_splat(0.5f), NULL);
    int result =
        RUN_TESTS(cmocka_unit_test(low_quality_settles_on_the_largest_size_that_keeps_up),
                  cmocka_unit_test(five_thousand_boxes_take_a_handful_of_draw_calls),
                  cmocka_unit_test(culling_drops_most_of_what_is_out_of_view_and_nothing_that_is_in_it),
                  cmocka_unit_test(fifty_thousand_particles_of_fifty_emitters_take_one_draw_call),
                  cmocka_unit_test(a_shadow_map_is_drawn_again_only_when_something_in_it_moves),
                  cmocka_unit_test(a_slanted_edge_is_anti_aliased),
                  cmocka_unit_test(text_that_overflows_the_atlas_is_drawn_as_it_is_alone));
    sn_renderer_destroy(shared.renderer);
    sn_draw_list_destroy(shared.list);
    sn_window_close(shared.window);
    sn_context_destroy(shared.context);
    return result;
}
