// sinew.gfx: drawing in the world, and the window.
#include "presentation/gfx.h"

#include <sinew/animation/clip.h>

#include "model/model.h"
#include "physics/shape.h"
#include "platform/window.h"
#include "presentation/open.h"
#include "support/check.h"
#include "support/color.h"
#include "support/game.h"
#include "support/material_option.h"
#include "support/vectors.h"

const option_range RANGE_LINE_WIDTH = {0, 1000};

sn_draw_list *check_draw_list(lua_State *L, const char *what)
{
    if (!game_of(L)->draw_list)
        raise_error(L, "%s can be called only in sinew.draw", what);
    return game_of(L)->draw_list;
}

sn_vec2 picture_size(lua_State *L)
{
    const game *self = game_of(L);
    if (self->draw_list) {
        sn_rect area = sn_draw_list_area(self->draw_list);
        return (sn_vec2){area.width, area.height};
    }
    sn_input_vector viewport = sn_input_viewport(sn_simulation_input(self->simulation));
    return (sn_vec2){viewport.x, viewport.y};
}

static int gfx_size(lua_State *L)
{
    sn_vec2 size = picture_size(L);
    lua_pushinteger(L, (lua_Integer)size.x);
    lua_pushinteger(L, (lua_Integer)size.y);
    return 2;
}

static int gfx_line(lua_State *L)
{
    static const option rows[] = {
        {"color", &OPTION_COLOR, offsetof(sn_line_style, color)},
        {"width", &OPTION_FLOAT, offsetof(sn_line_style, width), &RANGE_LINE_WIDTH},
        {"on_top", &OPTION_BOOLEAN, offsetof(sn_line_style, on_top)},
        {0},
    };
    sn_draw_list *list = check_draw_list(L, "gfx.line");
    sn_vec3 from = check_position(L, 1, "the start"), to = check_position(L, 2, "the end");
    sn_line_style style = {sn_rgb(0xffffff), 2};
    opt_options(L, 3, "gfx.line", rows, &style);
    sn_draw_line(list, from, to, style);
    return 0;
}

typedef struct shape_style {
    sn_written_color color;
    sn_handle material;
} shape_style;

static int gfx_shape(lua_State *L)
{
    static const option rows[] = {
        {"color", &OPTION_WRITTEN_COLOR, offsetof(shape_style, color)},
        {"material", &OPTION_ONE_MATERIAL, offsetof(shape_style, material)},
        {0},
    };
    sn_draw_list *list = check_draw_list(L, "gfx.shape");
    const sn_shape *shape = check_shape(L, 1, "shape");
    sn_transform transform = check_transform(L, 2);
    shape_style style = {.color.value = sn_rgb(0xe8e8e8)};
    opt_options(L, 4, "gfx.shape", rows, &style);
    const sn_game_material *material =
        sn_roster_find(&sn_simulation_appearances(game_of(L)->simulation)->materials, style.material);
    if (material)
        sn_draw_shape_of(list, shape, transform, style.color, material);
    else
        sn_draw_shape(list, shape, transform, style.color.value, SN_FINISH_PLAIN);
    return 0;
}

typedef struct model_style {
    sn_color color;
    float scale, time;
    const char *clip;
    sn_material_choice materials;
} model_style;

// Leaves the look's joints and morph weights on the stack.
static void pose_model(lua_State *L, const sn_model *model, const model_style *style, sn_model_look *look)
{
    if (!model->clip_set)
        raise_error(L, "the model has no clips");
    sn_error error;
    int clip = sn_clip_set_find(model->clip_set, style->clip, &error);
    check_success(L, clip != SN_NO_CLIP, &error);
    sn_affine *joints = push_buffer(L, (size_t)model->joint_count, sizeof *joints);
    if (!sn_model_sample(model, clip, style->time, joints))
        raise_error(L, "there is not enough memory to pose the model");
    for (int i = 0; i < model->joint_count; i++)
        joints[i] = sn_affine_mul(&look->transform, &joints[i]);
    look->joints = joints;
    if (model->morph_count > 0) {
        float *weights = push_buffer(L, (size_t)model->morph_count, sizeof *weights);
        sn_model_sample_morphs(model, clip, style->time, weights);
        look->morph_weights = weights;
    }
}

static int gfx_model(lua_State *L)
{
    static const option_range range_scale = {1e-4f, 1e4f};
    static const option rows[] = {
        {"color", &OPTION_COLOR, offsetof(model_style, color)},
        {"material", &OPTION_MATERIALS, offsetof(model_style, materials)},
        {"scale", &OPTION_FLOAT, offsetof(model_style, scale), &range_scale},
        {"clip", &OPTION_STRING, offsetof(model_style, clip)},
        {"time", &OPTION_FLOAT, offsetof(model_style, time), &RANGE_NOT_NEGATIVE},
        {0},
    };
    sn_draw_list *list = check_draw_list(L, "gfx.model");
    const sn_model *model = check_model(L, 1, "model");
    sn_transform transform = check_transform(L, 2);
    model_style style = {sn_rgb(0xffffff), 1};
    opt_options(L, 4, "gfx.model", rows, &style);
    sn_model_look look = {sn_affine_place(transform, sn_vec3_splat(style.scale)), style.color};
    check_material_names(L, &style.materials, model);
    look.materials = style.materials;
    look.appearances = sn_simulation_appearances(game_of(L)->simulation);
    if (style.clip)
        pose_model(L, model, &style, &look);
    sn_draw_model(list, model, &look);
    return 0;
}

// NULL when there is none, or while a tick is run again.
static sn_window *window_to_change(lua_State *L)
{
    return game_of(L)->silent ? NULL : game_of(L)->window;
}

static int gfx_set_fullscreen(lua_State *L)
{
    bool on = check_boolean(L, 1, "on");
    if (window_to_change(L))
        sn_window_set_fullscreen(window_to_change(L), on);
    return 0;
}

static int gfx_set_vsync(lua_State *L)
{
    bool on = check_boolean(L, 1, "on");
    if (window_to_change(L))
        sn_window_set_vsync(window_to_change(L), on);
    return 0;
}

void open_gfx(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"size", gfx_size},
        {"line", gfx_line},
        {"shape", gfx_shape},
        {"model", gfx_model},
        {"set_fullscreen", gfx_set_fullscreen},
        {"set_vsync", gfx_set_vsync},
        {0},
    };
    module_add(L, "gfx", functions, NULL);
}
