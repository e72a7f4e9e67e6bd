#include "render/gl/programs.h"

#include "core/array.h"
#include "core/embedded.h"
#include "core/hash.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

extern const sn_embedded_file sn_embedded_shaders[];

enum { MOST_FILES = 5, LOG_SIZE = 2048 };

static const char *const variant_names[] = {
    "SKINNED", "EIGHT_BONES", "NORMAL_MAP", "ROUGHNESS_MAP", "OCCLUSION_MAP", "EMISSION_MAP", "TEXTURED",
    "CUT_OUT", "ADDITIVE",    "PHYSICAL",   "BOX",           "ROLLING",       "GRID",         "HIGH_QUALITY",
    "LIGHTS",  "SKY_SHADOWS", "SKY_IMAGE",  "BLOOM",         "TONE_NEUTRAL",  "TONE_FILMIC",  "TONE_NONE",
    "LINES",   "IN_SCENE",    "LIT",        "COARSE",        "BRIGHT",        "ENLARGE",
};
_Static_assert(1 << (SN_COUNT_OF(variant_names) - 1) == SN_VARIANT_ENLARGE, "each variant needs its name");

#define COVER                         \
    {                                 \
        "tone", "sky", "cover_vertex" \
    }

// The files of each stage, which follow common.glsl.
static const struct {
    const char *name;
    const char *stages[2][MOST_FILES];
} sources[] = {
    [SN_SHADER_MESH] = {"MESH", {{"mesh_vertex"}, {"tone", "sky", "lighting", "surface", "mesh_fragment"}}},
    [SN_SHADER_SHADOW] = {"SHADOW", {{"mesh_vertex"}, {"surface", "shadow_fragment"}}},
    [SN_SHADER_SPRITE] = {"SPRITE", {{"sky", "lighting", "sprite_vertex"}, {"tone", "sprite_fragment"}}},
    [SN_SHADER_SKY] = {"SKY", {COVER, {"tone", "sky", "sky_fragment"}}},
    [SN_SHADER_FLAT] = {"FLAT", {{"flat_vertex"}, {"flat_fragment"}}},
    [SN_SHADER_OCCLUSION] = {"OCCLUSION", {COVER, {"occlusion_fragment"}}},
    [SN_SHADER_SHADE] = {"SHADE", {COVER, {"occlusion_fragment"}}},
    [SN_SHADER_BLOOM] = {"BLOOM", {COVER, {"bloom_fragment"}}},
    [SN_SHADER_FINISH] = {"FINISH", {COVER, {"tone", "finish_fragment"}}},
    [SN_SHADER_EFFECT] = {"EFFECT", {COVER, {"effect_fragment"}}},
};

static const char *const sampler_names[SN_UNIT_FIRST_OF_GAME] = {
    "base_image",  "normal_image",      "roughness_image", "occlusion_image", "emission_image",
    "shadow_maps", "local_shadow_maps", "light_table",     "sky_image",       "blurred_sky",
    "bones",       "depth_image",       "bloom_image",
};

typedef struct recipe {
    sn_shader shader;
    unsigned variant;
    const sn_game_shader *game; // or NULL
} recipe;

static const char *embedded(const char *name)
{
    char file[64];
    snprintf(file, sizeof file, "%s.glsl", name);
    return sn_embedded_find(sn_embedded_shaders, file)->bytes;
}

static void define(char header[LOG_SIZE], const char *name, const char *suffix)
{
    size_t used = strlen(header);
    snprintf(header + used, LOG_SIZE - used, "#define %s%s\n", name, suffix);
}

static void write_header(recipe of, char header[LOG_SIZE])
{
    snprintf(header, LOG_SIZE, "#version %s\n", gl.is_es ? "300 es" : "330 core");
    define(header, sources[of.shader].name, "_PASS");
    for (int bit = 0; bit < SN_COUNT_OF(variant_names); bit++)
        if (of.variant & 1U << bit)
            define(header, variant_names[bit], "");
    if (!of.game || of.shader == SN_SHADER_EFFECT)
        return;
    define(header, "GAME_SHADER", "");
    if (sn_game_shader_declares(of.game, "surface"))
        define(header, "GAME_SURFACE", "");
    if (of.game->displaces)
        define(header, "GAME_DISPLACE", "");
}

// A game's text comes last, after the definitions are gone, so that it may use their names.
static void write_footer(const char *header, char footer[LOG_SIZE])
{
    size_t used = 0;
    for (const char *at = header; (at = strstr(at, "#define ")); at++)
        used += (size_t)snprintf(footer + used, LOG_SIZE - used, "#undef %.*s\n", (int)strcspn(at + 8, "\n"),
                                 at + 8);
    snprintf(footer + used, LOG_SIZE - used, "#line %d\n", SN_GAME_FIRST_LINE);
}

// Writes the log if it is still empty and the stage does not compile.
static void attach_stage(GLuint program, GLenum type, recipe of, char log[LOG_SIZE])
{
    char header[LOG_SIZE], footer[LOG_SIZE];
    write_header(of, header);
    const char *parts[MOST_FILES + 4] = {header, embedded("common")};
    GLsizei count = 2;
    const char *const *files = sources[of.shader].stages[type == GL_FRAGMENT_SHADER];
    for (int i = 0; i < MOST_FILES && files[i]; i++)
        parts[count++] = embedded(files[i]);
    if (of.game && (type == GL_FRAGMENT_SHADER || (of.game->displaces && of.shader != SN_SHADER_EFFECT))) {
        write_footer(header, footer);
        parts[count++] = footer;
        parts[count++] = of.game->text;
    }

    GLuint stage = gl.CreateShader(type);
    gl.ShaderSource(stage, count, parts, NULL);
    gl.CompileShader(stage);
    GLint compiled = GL_FALSE;
    gl.GetShaderiv(stage, GL_COMPILE_STATUS, &compiled);
    if (!compiled && !log[0])
        gl.GetShaderInfoLog(stage, LOG_SIZE, NULL, log);
    gl.AttachShader(program, stage);
    gl.DeleteShader(stage); // it lives on with the program
}

static GLuint link_program(recipe of, char log[LOG_SIZE])
{
    GLuint id = gl.CreateProgram();
    attach_stage(id, GL_FRAGMENT_SHADER, of, log);
    attach_stage(id, GL_VERTEX_SHADER, of, log);
    gl.LinkProgram(id);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(id, GL_LINK_STATUS, &linked);
    if (linked)
        return id;
    if (!log[0])
        gl.GetProgramInfoLog(id, LOG_SIZE, NULL, log);
    gl.DeleteProgram(id);
    return 0;
}

static void list_game_uniforms(sn_program *program)
{
    GLint count = 0;
    gl.GetProgramiv(program->id, GL_ACTIVE_UNIFORMS, &count);
    for (GLint i = 0; i < count; i++) {
        char name[sizeof SN_GAME_PREFIX + SN_UNIFORM_NAME_SIZE] = "";
        GLint size;
        GLenum type;
        gl.GetActiveUniform(program->id, (GLuint)i, sizeof name, NULL, &size, &type, name);
        bool is_the_games = strncmp(name, SN_GAME_PREFIX, strlen(SN_GAME_PREFIX)) == 0;
        sn_game_uniform *uniform =
            is_the_games ? SN_BUFFER_ADD(&program->game_uniforms, sn_game_uniform, 1) : NULL;
        if (!uniform)
            continue;
        *uniform = (sn_game_uniform){.location = gl.GetUniformLocation(program->id, name), .type = type};
        snprintf(uniform->name, sizeof uniform->name, "%s", name + strlen(SN_GAME_PREFIX));
    }
}

static sn_program prepare(GLuint id, const sn_game_shader *game)
{
    GLuint frame = gl.GetUniformBlockIndex(id, "Frame");
    if (frame != GL_INVALID_INDEX)
        gl.UniformBlockBinding(id, frame, SN_FRAME_BINDING);
    gl.UseProgram(id);
    for (int unit = 0; unit < SN_UNIT_FIRST_OF_GAME; unit++)
        gl.Uniform1i(gl.GetUniformLocation(id, sampler_names[unit]), unit);
    sn_program program = {id,
                          gl.GetUniformLocation(id, "base_color"),
                          gl.GetUniformLocation(id, "surface"),
                          gl.GetUniformLocation(id, "emissive"),
                          gl.GetUniformLocation(id, "layers"),
                          gl.GetUniformLocation(id, "map_from_world"),
                          game};
    if (game)
        list_game_uniforms(&program);
    return program;
}

static bool has_its_function(recipe of)
{
    if (of.shader == SN_SHADER_EFFECT)
        return sn_game_shader_declares(of.game, "effect");
    return of.game->displaces || sn_game_shader_declares(of.game, "surface");
}

// Its id is 0 if it fails, and `error` then says why.
static sn_program compile(recipe of, sn_error *error)
{
    char log[LOG_SIZE] = "";
    GLuint id = link_program(of, log);
    if (id && (!of.game || has_its_function(of)))
        return prepare(id, of.game);
    gl.DeleteProgram(id);
    if (!of.game) {
        sn_fail(error, "the graphics driver cannot compile the shaders of the %s pass: %s",
                sources[of.shader].name, log);
        return (sn_program){0};
    }
    sn_game_shader_explain(of.game, log, error);
    bool names_a_line =
        error->message[sn_mini((int)strlen(of.game->name) + 1, sizeof error->message - 1)] != ' ';
    if (!names_a_line && (!has_its_function(of) || strstr(log, SN_GAME_PREFIX)))
        sn_fail(error, "%s: it must define %s", of.game->name,
                of.shader == SN_SHADER_EFFECT ? "`vec3 effect(vec2 uv)`"
                                              : "`void surface(inout Surface s)`, `vec3 displace(vec3 "
                                                "position, vec3 normal, vec2 uv)` or both");
    return (sn_program){0};
}

static void release_program(void *value)
{
    sn_program *program = value;
    gl.DeleteProgram(program->id);
    sn_buffer_free(&program->game_uniforms);
    free(program);
}

static void release_nothing(void *value)
{
    (void)value;
}

void sn_programs_init(sn_programs *programs)
{
    *programs = (sn_programs){.compiled.release = release_program, .said.release = release_nothing};
}

void sn_programs_free(sn_programs *programs)
{
    sn_cache_clear(&programs->compiled);
    sn_cache_clear(&programs->said);
    sn_buffer_free(&programs->complaints);
}

void sn_programs_complain(sn_programs *programs, const sn_game_shader *game, const sn_error *complaint)
{
    sn_cache_key key = {(uintptr_t)game, sn_hash_string(0, complaint->message)};
    if (sn_cache_find(&programs->said, key) || !sn_cache_add(&programs->said, key, programs))
        return;
    sn_error *kept = SN_BUFFER_ADD(&programs->complaints, sn_error, 1);
    if (kept)
        *kept = *complaint;
}

// `error` is written only by the call that compiles it.
static const sn_program *use(sn_programs *programs, recipe of, sn_error *error)
{
    // A game's shaders are kept until exit, so their addresses are never reused.
    sn_cache_key key = {(uintptr_t)of.game, (uint64_t)of.shader << 32 | of.variant};
    sn_program *program = sn_cache_find(&programs->compiled, key);
    if (!program) {
        program = malloc(sizeof *program);
        if (!program)
            return NULL;
        *program = compile(of, error);
        program = sn_cache_add(&programs->compiled, key, program);
    }
    if (!program || !program->id)
        return NULL;
    gl.UseProgram(program->id);
    return program;
}

const sn_program *sn_use_program(sn_programs *programs, sn_shader shader, unsigned variant)
{
    const sn_program *program = use(programs, (recipe){shader, variant}, &programs->failure);
    programs->failed |= !program;
    return program;
}

const sn_program *sn_use_game_program(sn_programs *programs, sn_shader shader, unsigned variant,
                                      const sn_game_shader *game)
{
    for (const sn_game_shader *version = game; version; version = version->earlier) {
        sn_error error;
        error.message[0] = '\0';
        const sn_program *program = use(programs, (recipe){shader, variant, version}, &error);
        if (program)
            return program;
        if (version == game && error.message[0])
            sn_programs_complain(programs, game, &error);
    }
    return NULL;
}
