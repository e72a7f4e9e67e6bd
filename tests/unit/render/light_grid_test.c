#include "support/test.h"

#include "core/random.h"
#include "render/light_grid.h"

#include <stdlib.h>

enum { WIDTH = 160, HEIGHT = 90, LIGHTS = 400 };

static void scatter_lights(sn_draw_list *list, sn_random *random)
{
    sn_light_item *lights = SN_BUFFER_ADD(&list->lights, sn_light_item, LIGHTS);
    for (int i = 0; i < LIGHTS; i++) {
        lights[i] = (sn_light_item){.position = sn_random_vec3(random, i % 10 ? 25 : 400)};
        lights[i].direction = sn_random_direction(random);
        lights[i].range = sn_random_range(random, 0.5f, i % 10 ? 8 : 100);
        lights[i].angle = i % 2 ? SN_PI : sn_random_range(random, 0.1f, SN_PI / 2);
    }
}

static bool reaches(const sn_light_item *light, sn_vec3 point)
{
    sn_vec3 ray = sn_vec3_sub(point, light->position);
    return sn_vec3_length(ray) < light->range &&
           sn_vec3_dot(sn_vec3_normalize(ray), light->direction) >= cosf(light->angle);
}

static bool cell_lists(const sn_light_grid *grid, int cell, int light)
{
    for (uint32_t i = grid->starts[cell]; i < grid->starts[cell + 1]; i++)
        if (((const uint16_t *)grid->lights.items)[i] == light)
            return true;
    return false;
}

TEST(a_cell_lists_every_light_that_reaches_it_and_few_others)
{
    sn_random random = {3};
    sn_draw_list *list = sn_draw_list_create();
    sn_light_grid *grid = calloc(1, sizeof *grid);
    int reaching = 0, listed = 0;
    for (int trial = 0; trial < 10; trial++) {
        sn_draw_list_begin(list, WIDTH, HEIGHT);
        sn_view view = {sn_random_vec3(&random, 10)};
        view.fov = sn_random_range(&random, 0.4f, 1.6f);
        sn_draw_list_set_view(list, view);
        scatter_lights(list, &random);
        sn_light_grid_fill(grid, list);
        for (int sample = 0; sample < 1000; sample++) {
            float x = sn_random_range(&random, 0, 1), y = sn_random_range(&random, 0, 1);
            sn_vec3 ray = sn_view_ray(&view, WIDTH, HEIGHT, x * WIDTH, (1 - y) * HEIGHT);
            ray = sn_vec3_scale(ray, exp2f(sn_random_range(&random, -3, 9)));
            int slice = sn_light_grid_slice(sn_vec3_dot(ray, sn_view_get_axes(&view).forward));
            int cell = sn_light_grid_cell((int)(x * SN_GRID_COLUMNS), (int)(y * SN_GRID_ROWS), slice);
            listed += (int)(grid->starts[cell + 1] - grid->starts[cell]);
            for (int i = 0; i < LIGHTS; i++) {
                if (reaches((const sn_light_item *)list->lights.items + i, sn_vec3_add(view.position, ray))) {
                    assert_true(cell_lists(grid, cell, i));
                    reaching++;
                }
            }
        }
    }
    print_message("of %d lights, a point is listed %.2f and reached by %.2f\n", LIGHTS, listed / 1e4,
                  reaching / 1e4);
    assert_in_range(reaching, 1000, listed);
    assert_at_most(listed, 4 * reaching);
    sn_light_grid_free(grid);
    free(grid);
    sn_draw_list_destroy(list);
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_cell_lists_every_light_that_reaches_it_and_few_others));
}
