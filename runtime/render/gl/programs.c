#include "render/gl/programs.h"

#include "core/embedded.h"

#include <stdlib.h>
#include <string.h>

extern const sn_embedded_file sn_embedded_shaders[];

enum { VARIANT_BITS = 10 };

static const char *const definitions[VARIANT_BITS] = {
    "#define SKINNED\n", "#define EIGHT_BONES\n", "#define TEXTURED\n", "#define CUT_OUT\n",
    "#define BOX\n",     "#define ROLLING\n",     "#define GRID\n",     "#define HIGH_QUALITY\n",
    "#define LINES\n",   "#define IN_SCENE\n",
};

static const struct {
    const char *vertex, *fragment, *definition;
} sources[] = {
    [SN_SHADER_MESH] = {"mesh_vertex.glsl", "mesh_fragment.glsl", ""},
    [SN_SHADER_SHADOW] = {"mesh_vertex.glsl", "shadow_fragment.glsl", "#define SHADOW_PASS\n"},
    [SN_SHADER_SKY] = {"cover_vertex.glsl", "sky_fragment.glsl", ""},
    [SN_SHADER_OCCLUSION] = {"cover_vertex.glsl", "occlusion_fragment.glsl", ""},
    [SN_SHADER_SHADE] = {"cover_vertex.glsl", "occlusion_fragment.glsl", "#define SHADE_PASS\n"},
    [SN_SHADER_FINISH] = {"cover_vertex.glsl", "finish_fragment.glsl", ""},
    [SN_SHADER_FLAT] = {"flat_vertex.glsl", "flat_fragment.glsl", ""},
};

static void attach_stage(GLuint program, GLenum type, sn_shader shader, unsigned variant)
{
    const char *parts[VARIANT_BITS + 4] = {gl.is_es ? "#version 300 es\n" : "#version 330 core\n",
                                           sources[shader].definition};
    GLsizei count = 2;
    for (unsigned bit = 0; bit < VARIANT_BITS; bit++)
        if (variant & 1U << bit)
            parts[count++] = definitions[bit];
    parts[count++] = sn_embedded_find(sn_embedded_shaders, "common.glsl")->bytes;
    const char *name = type == GL_VERTEX_SHADER ? sources[shader].vertex : sources[shader].fragment;
    parts[count++] = sn_embedded_find(sn_embedded_shaders, name)->bytes;

    GLuint stage = gl.CreateShader(type);
    gl.ShaderSource(stage, count, parts, NULL);
    gl.CompileShader(stage);
    gl.AttachShader(program, stage);
    gl.DeleteShader(stage); // it lives on with the program
}

static void record_failure(sn_programs *programs, GLuint program, sn_shader shader)
{
    char log[400] = "";
    GLuint stages[2];
    GLsizei count = 0;
    gl.GetAttachedShaders(program, 2, &count, stages);
    for (GLsizei i = 0; i < count && !log[0]; i++)
        gl.GetShaderInfoLog(stages[i], sizeof log, NULL, log);
    if (!log[0])
        gl.GetProgramInfoLog(program, sizeof log, NULL, log);
    programs->failed = true;
    sn_fail(&programs->failure, "the graphics driver cannot compile %s and %s: %s", sources[shader].vertex,
            sources[shader].fragment, log);
}

static sn_program compile(sn_programs *programs, sn_shader shader, unsigned variant)
{
    GLuint id = gl.CreateProgram();
    attach_stage(id, GL_VERTEX_SHADER, shader, variant);
    attach_stage(id, GL_FRAGMENT_SHADER, shader, variant);
    gl.LinkProgram(id);
    GLint linked = GL_FALSE;
    gl.GetProgramiv(id, GL_LINK_STATUS, &linked);
    if (!linked) {
        record_failure(programs, id, shader);
        gl.DeleteProgram(id);
        return (sn_program){0};
    }

    GLuint frame = gl.GetUniformBlockIndex(id, "Frame");
    if (frame != GL_INVALID_INDEX)
        gl.UniformBlockBinding(id, frame, SN_FRAME_BINDING);
    gl.UseProgram(id);
    gl.Uniform1i(gl.GetUniformLocation(id, "base_image"), SN_UNIT_IMAGE);
    gl.Uniform1i(gl.GetUniformLocation(id, "shadow_maps"), SN_UNIT_SHADOWS);
    gl.Uniform1i(gl.GetUniformLocation(id, "bones"), SN_UNIT_BONES);
    gl.Uniform1i(gl.GetUniformLocation(id, "depth_image"), SN_UNIT_DEPTH);
    return (sn_program){id, gl.GetUniformLocation(id, "base_color"), gl.GetUniformLocation(id, "surface"),
                        gl.GetUniformLocation(id, "emissive"), gl.GetUniformLocation(id, "cascade")};
}

static void release_program(void *value)
{
    sn_program *program = value;
    gl.DeleteProgram(program->id);
    free(program);
}

void sn_programs_init(sn_programs *programs)
{
    *programs = (sn_programs){.compiled.release = release_program};
}

void sn_programs_free(sn_programs *programs)
{
    sn_cache_clear(&programs->compiled);
}

const sn_program *sn_use_program(sn_programs *programs, sn_shader shader, unsigned variant)
{
    sn_cache_key key = {shader, variant};
    sn_program *program = sn_cache_find(&programs->compiled, key);
    if (!program) {
        program = malloc(sizeof *program);
        if (!program)
            return NULL;
        *program = compile(programs, shader, variant);
        program = sn_cache_add(&programs->compiled, key, program);
    }
    if (!program || !program->id)
        return NULL;
    gl.UseProgram(program->id);
    return program;
}
