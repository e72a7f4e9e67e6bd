#include "support/test.h"

#include "render/draw_items.h"
#include "render/overlays.h"
#include "simulation/camera.h"

#include <sinew/physics/body.h>
#include <sinew/physics/joint.h>
#include <sinew/simulation/simulation.h>

#include <stdlib.h>
#include <string.h>

enum { WIDTH = 800, HEIGHT = 600 };

typedef struct bench {
    sn_context *context;
    sn_simulation *simulation;
    sn_world *world;
    sn_overlays *overlays;
    sn_draw_list *list;
    sn_playback playback;
} bench;

static bench open_bench(sn_overlay overlay)
{
    bench self = {test_context(), .overlays = sn_overlays_create(), .list = sn_draw_list_create(),
                  .playback = {.tick_rate = 60, .speed = 1}};
    self.simulation = sn_simulation_create(self.context);
    self.world = sn_simulation_world(self.simulation);
    sn_simulation_camera(self.simulation)->view = (sn_view){{0, 0, 10}, {0, 0, 0}, SN_PI / 2};
    sn_overlays_show(self.overlays, overlay, true);
    return self;
}

static void close_bench(bench *self)
{
    sn_draw_list_destroy(self->list);
    sn_overlays_destroy(self->overlays);
    sn_context_destroy(self->context);
}

static sn_body_id add_ball(bench *self, sn_body_type type, sn_vec3 position)
{
    sn_body_def def = sn_default_body_def();
    def.shape = sn_shape_create_sphere(self->context->heap, 1, NULL);
    def.type = type;
    def.position = position;
    def.gravity_scale = 0;
    return sn_body_create(self->world, &def, NULL);
}

static void step(bench *self, int count)
{
    for (int i = 0; i < count; i++) {
        sn_simulation_begin_tick(self->simulation);
        sn_simulation_step(self->simulation);
        sn_simulation_end_tick(self->simulation);
    }
}

static sn_overlays_request frame(bench *self)
{
    sn_overlays_request request = sn_overlays_update(self->overlays, self->simulation, &self->playback, 0.1f);
    sn_draw_list_begin(self->list, WIDTH, HEIGHT);
    sn_draw_simulation(self->list, self->simulation, 1);
    sn_overlays_draw(self->overlays, self->list, self->simulation, 1);
    return request;
}

// The colour of the line that starts nearest to a point.
static sn_color color_near(const bench *self, sn_vec3 point)
{
    const sn_line_item *lines = self->list->lines.items, *nearest = lines;
    assert_at_least((double)self->list->lines.count, 1);
    for (size_t i = 0; i < self->list->lines.count; i++)
        if (sn_vec3_distance(lines[i].from, point) < sn_vec3_distance(nearest->from, point))
            nearest = &lines[i];
    assert_vec3_near(nearest->from, point, 0.1);
    return nearest->style.color;
}

TEST(a_light_contact_is_yellow_and_a_deep_one_red)
{
    bench self = open_bench(SN_OVERLAY_CONTACTS);
    for (int i = 0; i < 2; i++) {
        add_ball(&self, SN_BODY_STATIC, sn_v3(5 * (float)i, -1, 0));
        add_ball(&self, SN_BODY_DYNAMIC, sn_v3(5 * (float)i, i ? 0.9f : 0.9995f, 0));
    }
    step(&self, 1);
    frame(&self);
    assert_at_least(color_near(&self, SN_VEC3_ZERO).g, 0.8);
    assert_near(color_near(&self, sn_v3(5, 0, 0)).g, 0, 0);
    close_bench(&self);
}

TEST(wireframes_lie_on_their_shapes_and_tell_sleeping_islands_apart)
{
    bench self = open_bench(SN_OVERLAY_SHAPES);
    add_ball(&self, SN_BODY_DYNAMIC, sn_v3(-3, 0, 0));
    add_ball(&self, SN_BODY_DYNAMIC, sn_v3(3, 0, 0));
    frame(&self);
    const sn_line_item *lines = self.list->lines.items;
    for (size_t i = 0; i < self.list->lines.count; i++)
        assert_near(sn_vec3_distance(lines[i].to, sn_v3(copysignf(3, lines[i].to.x), 0, 0)), 1, 1e-5);
    sn_color awake = color_near(&self, sn_v3(4, 0, 0));
    step(&self, 120);
    frame(&self);
    sn_color left = color_near(&self, sn_v3(-2, 0, 0)), right = color_near(&self, sn_v3(4, 0, 0));
    assert_true(awake.r > awake.b && left.r < left.b && right.r < right.b);
    assert_true(left.r != right.r);
    close_bench(&self);
}

TEST(a_slider_shows_the_ends_of_its_travel)
{
    bench self = open_bench(SN_OVERLAY_JOINTS);
    sn_joint_def def = sn_default_joint_def(SN_JOINT_SLIDER);
    def.a = add_ball(&self, SN_BODY_DYNAMIC, SN_VEC3_Y);
    def.limited = true;
    def.lower = -1;
    def.upper = 2;
    assert_true(sn_joint_def_place(self.world, &def, SN_VEC3_Y, SN_VEC3_Y, SN_VEC3_X, NULL));
    sn_joint_create(self.world, &def, NULL);
    frame(&self);
    assert_near(color_near(&self, sn_v3(-1, 1, 0)).g, color_near(&self, sn_v3(2, 1, 0)).g, 0);
    close_bench(&self);
}

TEST(a_click_only_selects_and_a_drag_pulls_at_the_depth_of_the_click)
{
    bench self = open_bench(SN_OVERLAY_TIMELINE);
    sn_body_id ball = add_ball(&self, SN_BODY_DYNAMIC, SN_VEC3_ZERO);
    frame(&self);
    sn_overlays_mouse_move(self.overlays, 400, 300, 0, 0);
    assert_true(sn_overlays_button(self.overlays, "mouse:left", true));
    assert_true(sn_handle_is_null(frame(&self).pulled_body));
    assert_at_least((double)self.list->lines.count, 1);

    sn_overlays_mouse_move(self.overlays, 500, 300, 100, 0);
    sn_overlays_request request = frame(&self);
    assert_true(sn_handle_equal(request.pulled_body, ball.handle));
    assert_vec3_near(request.pulled_point, SN_VEC3_Z, 1e-4);
    assert_vec3_near(request.pull_target, sn_v3(3, 0, 1), 1e-4);

    sn_body_destroy(self.world, ball);
    assert_true(sn_handle_is_null(frame(&self).pulled_body));
    close_bench(&self);
}

TEST(the_free_camera_flies_while_paused_and_gives_the_view_back)
{
    bench self = open_bench(SN_OVERLAY_TIMELINE);
    frame(&self);
    assert_false(sn_overlays_button(self.overlays, "w", true));
    self.playback.paused = true;
    frame(&self);
    assert_true(sn_overlays_button(self.overlays, "w", true));
    frame(&self);
    assert_at_most(sn_draw_list_view(self.list).position.z, 9.9);
    assert_vec3_near(sn_simulation_camera(self.simulation)->view.position, sn_v3(0, 0, 10), 0);
    self.playback.paused = false;
    frame(&self);
    assert_vec3_near(sn_draw_list_view(self.list).position, sn_v3(0, 0, 10), 0);
    close_bench(&self);
}

TEST(the_timelines_keys_are_the_games_until_it_is_shown)
{
    bench self = open_bench(SN_OVERLAY_HELP);
    assert_false(sn_overlays_button(self.overlays, "-", true));
    assert_false(sn_overlays_key(self.overlays, &(sn_key){"f13"}));
    assert_true(sn_overlays_key(self.overlays, &(sn_key){"f11"}));
    for (int i = 0; i < 2; i++)
        assert_true(sn_overlays_button(self.overlays, "-", true));
    assert_near(frame(&self).speed, 0.25, 0);
    sn_overlays_key(self.overlays, &(sn_key){"f11"});
    assert_near(frame(&self).speed, 1, 0);
    close_bench(&self);
}

TEST(an_error_is_shown_as_written_however_long)
{
    bench self = open_bench(SN_OVERLAY_PROFILE);
    char message[5000] = "%s%n\xff";
    memset(message + 5, 'x', sizeof message - 6);
    sn_overlays_show_error(self.overlays, message, NULL, message, NULL);
    frame(&self);
    assert_non_null(memmem(self.list->characters.items, self.list->characters.count, message, 100));
    sn_overlays_clear_error(self.overlays);
    frame(&self);
    assert_null(memmem(self.list->characters.items, self.list->characters.count, message, 4));
    close_bench(&self);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_light_contact_is_yellow_and_a_deep_one_red),
                     cmocka_unit_test(wireframes_lie_on_their_shapes_and_tell_sleeping_islands_apart),
                     cmocka_unit_test(a_slider_shows_the_ends_of_its_travel),
                     cmocka_unit_test(a_click_only_selects_and_a_drag_pulls_at_the_depth_of_the_click),
                     cmocka_unit_test(the_free_camera_flies_while_paused_and_gives_the_view_back),
                     cmocka_unit_test(the_timelines_keys_are_the_games_until_it_is_shown),
                     cmocka_unit_test(an_error_is_shown_as_written_however_long));
}
