#include "render/gl/functions.h"

#include <string.h>

sn_gl gl;

// WebGL's names may come without the prefix.
static bool has_extension(const char *name)
{
    GLint count = 0;
    gl.GetIntegerv(GL_NUM_EXTENSIONS, &count);
    for (GLint i = 0; i < count; i++) {
        const char *offered = (const char *)gl.GetStringi(GL_EXTENSIONS, (GLuint)i);
        if (offered && strcmp(offered + (strncmp(offered, "GL_", 3) == 0 ? 3 : 0), name) == 0)
            return true;
    }
    return false;
}

static void read_capabilities(void)
{
    gl.draws_floats =
        !gl.is_es || has_extension("EXT_color_buffer_float") || has_extension("EXT_color_buffer_half_float");
    if (has_extension("EXT_texture_filter_anisotropic"))
        gl.GetFloatv(GL_MAX_TEXTURE_MAX_ANISOTROPY_EXT, &gl.max_anisotropy);
    gl.GetIntegerv(GL_MAX_SAMPLES, &gl.max_samples);
    gl.GetIntegerv(GL_MAX_TEXTURE_SIZE, &gl.max_texture_size);
}

bool sn_gl_load(sn_gl_finder *find, sn_error *error)
{
    gl = (sn_gl){0};
#define ENTRY(name) {"gl" #name, &gl.name},
    const struct {
        const char *name;
        void *pointer;
    } entries[] = {SN_GL_FUNCTIONS(ENTRY)};
    for (size_t i = 0; i < sizeof entries / sizeof entries[0]; i++) {
        void *function = find(entries[i].name);
        if (!function)
            return sn_fail(error, "cannot draw: OpenGL 3.3 is needed, and the graphics driver has no %s",
                           entries[i].name);
        memcpy(entries[i].pointer, (const void *)&function, sizeof function);
    }

    const char *version = (const char *)gl.GetString(GL_VERSION);
    GLint major = 0, minor = 0;
    gl.GetIntegerv(GL_MAJOR_VERSION, &major);
    gl.GetIntegerv(GL_MINOR_VERSION, &minor);
    gl.is_es = version && strstr(version, "OpenGL ES");
    if (10 * major + minor < (gl.is_es ? 30 : 33))
        return sn_fail(
            error, "cannot draw: OpenGL 3.3 or OpenGL ES 3.0 is needed, and the graphics driver has only %s",
            version ? version : "an older one");
    read_capabilities();
    return true;
}
