#include "render/gl/surfaces.h"

#include "core/hint.h"

#include <string.h>

static const sn_uniform *find_value(const sn_uniforms *values, const char *name)
{
    for (int i = 0; i < values->count; i++)
        if (strcmp(values->items[i].name, name) == 0)
            return &values->items[i];
    return NULL;
}

static void complain_of_strangers(const sn_frame *frame, const sn_game_shader *game,
                                  const sn_uniforms *values)
{
    for (const sn_uniform *value = values->items; value < values->items + values->count; value++) {
        if (sn_game_shader_declares(game, value->name))
            continue;
        sn_hint hint = sn_hint_for(value->name);
        for (int i = 0; i < game->name_count; i++)
            sn_hint_offer(&hint, game->names[i]);
        sn_error error;
        sn_fail(&error, "%s has no uniform \"%s\"%s", game->name, value->name, sn_hint_text(&hint));
        sn_programs_complain(frame->programs, game, &error);
    }
}

// 0 for an image, and -1 for what a game cannot set.
static int numbers_in(GLenum type)
{
    switch (type) {
    case GL_SAMPLER_2D:
        return 0;
    case GL_FLOAT:
    case GL_INT:
    case GL_BOOL:
        return 1;
    case GL_FLOAT_VEC2:
    case GL_FLOAT_VEC3:
    case GL_FLOAT_VEC4:
        return 2 + (int)(type - GL_FLOAT_VEC2);
    default:
        return -1;
    }
}

// NULL, with a complaint, if the value does not suit the uniform.
static const sn_uniform *check_value(const sn_frame *frame, const sn_program *program,
                                     const sn_game_uniform *uniform, const sn_uniform *value)
{
    static const char *const needs[] = {"another type: float, int, bool, vec2, vec3, vec4 or sampler2D",
                                        "the path of an image",
                                        "a number or a boolean",
                                        "a list of 2 numbers",
                                        "a vec3 or a colour",
                                        "a list of 4 numbers or a colour"};
    int count = numbers_in(uniform->type);
    if (!value || value->count == count || (value->kind == SN_UNIFORM_COLOR && count == 3))
        return value;
    sn_error error;
    sn_fail(&error, "%s: the uniform \"%s\" needs %s", program->game->name, uniform->name, needs[count + 1]);
    sn_programs_complain(frame->programs, program->game, &error);
    return NULL;
}

static void set_numbers(const sn_game_uniform *uniform, const float numbers[4])
{
    if (uniform->type == GL_INT)
        gl.Uniform1i(uniform->location, (GLint)sn_clampf(numbers[0], -2e9f, 2e9f));
    else if (numbers_in(uniform->type) == 1)
        gl.Uniform1fv(uniform->location, 1, numbers);
    else if (uniform->type == GL_FLOAT_VEC2)
        gl.Uniform2fv(uniform->location, 1, numbers);
    else if (uniform->type == GL_FLOAT_VEC3)
        gl.Uniform3fv(uniform->location, 1, numbers);
    else if (uniform->type == GL_FLOAT_VEC4)
        gl.Uniform4fv(uniform->location, 1, numbers);
}

// Samplers with no image share the unit after the last.
static void set_image(const sn_frame *frame, const sn_game_uniform *uniform, const sn_uniform *value,
                      int *used)
{
    static const sn_wrap_mode repeating[2] = {SN_WRAP_REPEAT, SN_WRAP_REPEAT};
    int unit = SN_UNIT_FIRST_OF_GAME + (value ? (*used)++ : SN_MAX_UNIFORM_IMAGES);
    gl.Uniform1i(uniform->location, unit);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    if (value)
        sn_bind_image(frame->uploads, *value->image, SN_IMAGE_DATA, repeating, false);
    gl.ActiveTexture(GL_TEXTURE0);
}

void sn_set_game_uniforms(const sn_frame *frame, const sn_program *program, const sn_uniforms *values,
                          bool as_srgb)
{
    complain_of_strangers(frame, program->game, values);
    const sn_game_uniform *uniforms = program->game_uniforms.items;
    int images = 0;
    for (size_t i = 0; i < program->game_uniforms.count; i++) {
        const sn_uniform *value =
            check_value(frame, program, &uniforms[i], find_value(values, uniforms[i].name));
        // Shaders written for other engines declare the time for themselves.
        float numbers[4] = {strcmp(uniforms[i].name, "time") == 0 ? frame->uniforms.time : 0};
        if (value)
            memcpy(numbers, value->numbers, sizeof numbers);
        if (value && value->kind == SN_UNIFORM_COLOR && !as_srgb)
            sn_color_to_linear((sn_color){numbers[0], numbers[1], numbers[2], numbers[3]}, numbers);
        if (uniforms[i].type == GL_SAMPLER_2D)
            set_image(frame, &uniforms[i], value, &images);
        else
            set_numbers(&uniforms[i], numbers);
    }
}

static bool bind_layers(const sn_frame *frame, const sn_program *program, unsigned variant,
                        const sn_surface *surface)
{
    float rows[SN_LAYER_COUNT][2][4] = {0};
    bool bound = true;
    for (int kind = 0; kind < SN_LAYER_COUNT; kind++) {
        const sn_surface_layer *layer = &surface->layers[kind];
        if (!(variant & (unsigned)SN_VARIANT_FIRST_LAYER << kind))
            continue;
        for (int row = 0; row < 2; row++)
            memcpy(rows[kind][row], layer->map.uv_matrix[row], sizeof layer->map.uv_matrix[row]);
        rows[kind][0][3] = layer->map.uses_second_uv;
        rows[kind][1][3] = layer->map.strength;
        bool is_color = kind == SN_LAYER_COLOR || kind == SN_MAP_EMISSION;
        gl.ActiveTexture(GL_TEXTURE0 +
                         (GLenum)(kind == SN_LAYER_COLOR ? SN_UNIT_IMAGE : SN_UNIT_FIRST_MAP + kind));
        bound &= sn_bind_image(frame->uploads, layer->image, is_color ? SN_IMAGE_LIT : SN_IMAGE_DATA,
                               layer->map.wrap, layer->map.nearest);
        gl.ActiveTexture(GL_TEXTURE0);
    }
    gl.Uniform4fv(program->layers, 2 * SN_LAYER_COUNT, &rows[0][0][0]);
    return bound;
}

bool sn_shader_shapes_shadow(const sn_surface *surface)
{
    return surface->shader &&
           (surface->shader->displaces || surface->shader->discards || surface->blend != SN_BLEND_OPAQUE);
}

static float cutoff_of(const sn_surface *surface)
{
    if (surface->blend == SN_BLEND_OPAQUE)
        return -1;
    return surface->blend == SN_BLEND_MASK ? surface->cutoff : SN_LEAST_SHADOW_ALPHA;
}

const sn_program *sn_use_surface(const sn_frame *frame, sn_shader shader, unsigned variant,
                                 const sn_surface *surface)
{
    bool runs_game_shader = shader == SN_SHADER_MESH || sn_shader_shapes_shadow(surface);
    const sn_program *program =
        runs_game_shader ? sn_use_game_program(frame->programs, shader, variant, surface->shader) : NULL;
    if (program)
        sn_set_game_uniforms(frame, program,
                             (const sn_uniforms *)frame->list->uniforms.items + surface->uniforms, false);
    else
        program = sn_use_program(frame->programs, shader, variant);
    if (!program)
        return NULL;
    gl.Uniform4fv(program->base_color, 1, surface->color);
    gl.Uniform4f(program->surface, surface->roughness, surface->metallic, cutoff_of(surface),
                 surface->blend >= SN_BLEND_ALPHA ? 1 : 0);
    gl.Uniform4f(program->emissive, surface->emissive[0], surface->emissive[1], surface->emissive[2],
                 surface->unlit ? 1 : 0);
    return bind_layers(frame, program, variant, surface) ? program : NULL;
}
