#include "render/gl/target.h"

static bool defs_match(sn_target_def a, sn_target_def b)
{
    return a.width == b.width && a.height == b.height && a.samples == b.samples &&
           a.color_format == b.color_format && a.depth == b.depth;
}

// OpenGL ES wants the type that goes with a format, even when no texels are given.
static GLenum texel_type(GLenum format)
{
    switch (format) {
    case GL_DEPTH_COMPONENT24:
        return GL_UNSIGNED_INT;
    case GL_RGBA16F:
        return GL_HALF_FLOAT;
    case GL_RGB10_A2:
        return GL_UNSIGNED_INT_2_10_10_10_REV;
    default:
        return GL_UNSIGNED_BYTE;
    }
}

static GLuint attach_texture(const sn_target_def *def, GLenum attachment, GLenum format)
{
    GLuint texture;
    gl.GenTextures(1, &texture);
    gl.BindTexture(GL_TEXTURE_2D, texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, (GLint)format, def->width, def->height, 0,
                  attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA, texel_type(format), NULL);
    GLint filter = attachment == GL_DEPTH_ATTACHMENT ? GL_NEAREST : GL_LINEAR;
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, filter);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filter);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    gl.BindTexture(GL_TEXTURE_2D, 0);
    gl.FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static GLuint attach(const sn_target_def *def, GLenum attachment, GLenum format)
{
    if (def->samples == 0)
        return attach_texture(def, attachment, format);
    GLuint buffer;
    gl.GenRenderbuffers(1, &buffer);
    gl.BindRenderbuffer(GL_RENDERBUFFER, buffer);
    gl.RenderbufferStorageMultisample(GL_RENDERBUFFER, def->samples, format, def->width, def->height);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static bool create(sn_target *target, sn_target_def def)
{
    target->def = def;
    gl.GenFramebuffers(1, &target->framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (def.color_format) {
        target->color = attach(&def, GL_COLOR_ATTACHMENT0, def.color_format);
    } else {
        gl.DrawBuffers(1, &(GLenum){GL_NONE});
        gl.ReadBuffer(GL_NONE);
    }
    if (def.depth)
        target->depth = attach(&def, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    return gl.CheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
}

bool sn_target_bind(sn_target *target, sn_target_def def)
{
    if (!target->framebuffer || !defs_match(target->def, def)) {
        sn_target_free(target);
        if (!create(target, def)) {
            sn_target_free(target);
            return false;
        }
    }
    gl.BindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    gl.Viewport(0, 0, def.width, def.height);
    return true;
}

void sn_target_free(sn_target *target)
{
    gl.DeleteFramebuffers(1, &target->framebuffer);
    const GLuint attachments[2] = {target->color, target->depth};
    if (target->def.samples == 0)
        gl.DeleteTextures(2, attachments);
    else
        gl.DeleteRenderbuffers(2, attachments);
    *target = (sn_target){0};
}

bool sn_target_copy_depth(const sn_target *source, sn_target *copy, int unit)
{
    int width = source->def.width, height = source->def.height;
    if (!sn_target_bind(copy, (sn_target_def){width, height, .depth = true}))
        return false;
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl.BindTexture(GL_TEXTURE_2D, copy->depth);
    gl.ActiveTexture(GL_TEXTURE0);
    return true;
}

void sn_target_copy(const sn_target *source, GLuint framebuffer, int width, int height)
{
    // Filtering is dear in software, and whole multiples do without it.
    bool whole = width % source->def.width == 0 && height % source->def.height == 0;
    gl.BindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    gl.BlitFramebuffer(0, 0, source->def.width, source->def.height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                       whole ? GL_NEAREST : GL_LINEAR);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.Viewport(0, 0, width, height);
}
