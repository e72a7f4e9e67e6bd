// The part of OpenGL that version 3.3 shares with OpenGL ES 3.0, and so with WebGL 2. Nothing is linked
// against the driver: its functions are looked up at run time, and called as `gl.Enable(...)`.
#pragma once

#include "render/renderer.h"

#define GL_GLEXT_PROTOTYPES // only their types are used
#include <SDL_opengl.h>

// clang-format off
#define SN_GL_FUNCTIONS(X) \
    X(ActiveTexture) X(AttachShader) X(BindBuffer) X(BindBufferBase) X(BindFramebuffer) \
    X(BindRenderbuffer) X(BindTexture) X(BindVertexArray) X(BlendColor) X(BlendFunc) X(BlendFuncSeparate) \
    X(BlitFramebuffer) X(BufferData) X(CheckFramebufferStatus) X(Clear) X(CompileShader) X(CreateProgram) \
    X(CreateShader) X(DeleteBuffers) X(DeleteFramebuffers) X(DeleteProgram) X(DeleteRenderbuffers) \
    X(DeleteShader) X(DeleteTextures) X(DeleteVertexArrays) X(DepthFunc) X(DepthMask) X(Disable) \
    X(DrawArrays) X(DrawArraysInstanced) X(DrawBuffers) X(DrawElementsInstanced) X(Enable) \
    X(EnableVertexAttribArray) X(Finish) X(FramebufferRenderbuffer) X(FramebufferTexture2D) \
    X(FramebufferTextureLayer) X(GenBuffers) X(GenFramebuffers) X(GenRenderbuffers) X(GenTextures) \
    X(GenVertexArrays) X(GenerateMipmap) X(GetActiveUniform) X(GetFloatv) X(GetIntegerv) \
    X(GetProgramInfoLog) X(GetProgramiv) X(GetShaderInfoLog) X(GetShaderiv) X(GetString) X(GetStringi) \
    X(GetUniformBlockIndex) X(GetUniformLocation) X(LinkProgram) X(PixelStorei) X(PolygonOffset) \
    X(ReadBuffer) X(ReadPixels) X(RenderbufferStorageMultisample) X(ShaderSource) X(TexImage2D) \
    X(TexImage3D) X(TexParameterf) X(TexParameteri) X(TexSubImage2D) X(Uniform1fv) X(Uniform1i) \
    X(Uniform2fv) X(Uniform3fv) X(Uniform4f) X(Uniform4fv) X(UniformBlockBinding) X(UniformMatrix4fv) \
    X(UseProgram) X(VertexAttribDivisor) X(VertexAttribIPointer) X(VertexAttribPointer) X(Viewport)
// clang-format on

typedef struct sn_gl {
#define SN_GL_MEMBER(name) __typeof__(gl##name) *name; // NOLINT(bugprone-macro-parentheses)
    SN_GL_FUNCTIONS(SN_GL_MEMBER)
#undef SN_GL_MEMBER

    bool is_es;
    bool draws_floats;    // a target may have half floats
    float max_anisotropy; // 0 without the extension
    int max_samples, max_texture_size;
} sn_gl;

// Of the current context, which is itself a global of the driver.
extern sn_gl gl;

// Fails, saying why, when the context is too old.
bool sn_gl_load(sn_gl_finder *find, sn_error *error);

// OpenGL takes an offset into the bound buffer as a pointer.
static inline const void *sn_gl_offset(size_t bytes)
{
    return (const void *)bytes; // NOLINT(performance-no-int-to-ptr)
}
