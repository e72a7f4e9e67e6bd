#include "render/gl/target.h"

static bool defs_match(sn_target_def a, sn_target_def b)
{
    return a.width == b.width && a.height == b.height && a.samples == b.samples &&
           a.color_format == b.color_format && a.depth == b.depth;
}

static GLuint attach_texture(const sn_target_def *def, GLenum attachment, GLenum format)
{
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, (GLint)format, def->width, def->height, 0,
                 attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glBindTexture(GL_TEXTURE_2D, 0);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    return texture;
}

static GLuint attach(const sn_target_def *def, GLenum attachment, GLenum format)
{
    if (def->samples == 0)
        return attach_texture(def, attachment, format);
    GLuint buffer;
    glGenRenderbuffers(1, &buffer);
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, def->samples, format, def->width, def->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    return buffer;
}

static bool create(sn_target *target, sn_target_def def)
{
    target->def = def;
    glGenFramebuffers(1, &target->framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    if (def.color_format) {
        target->color = attach(&def, GL_COLOR_ATTACHMENT0, def.color_format);
    } else {
        glDrawBuffer(GL_NONE);
        glReadBuffer(GL_NONE);
    }
    if (def.depth)
        target->depth = attach(&def, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    return glCheckFramebufferStatus(GL_FRAMEBUFFER) == GL_FRAMEBUFFER_COMPLETE;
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
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    glViewport(0, 0, def.width, def.height);
    return true;
}

void sn_target_free(sn_target *target)
{
    glDeleteFramebuffers(1, &target->framebuffer);
    const GLuint attachments[2] = {target->color, target->depth};
    if (target->def.samples == 0)
        glDeleteTextures(2, attachments);
    else
        glDeleteRenderbuffers(2, attachments);
    *target = (sn_target){0};
}

void sn_target_copy(const sn_target *source, GLuint framebuffer, int width, int height)
{
    // Filtering is dear in software, and whole multiples do without it.
    bool whole = width % source->def.width == 0 && height % source->def.height == 0;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, source->framebuffer);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, framebuffer);
    glBlitFramebuffer(0, 0, source->def.width, source->def.height, 0, 0, width, height, GL_COLOR_BUFFER_BIT,
                      whole ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glViewport(0, 0, width, height);
}
