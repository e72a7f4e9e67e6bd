#include "render/gl/uploads.h"

#include "render/gl/programs.h"

#include <stdlib.h>

enum { MESH_IDLE_FRAMES = 1800, IMAGE_IDLE_FRAMES = 7200 };
enum { VERTICES, INFLUENCES, INDICES, BUFFER_COUNT };

typedef struct gpu_mesh {
    GLuint vertex_array, buffers[BUFFER_COUNT];
} gpu_mesh;

static void release_mesh(void *value)
{
    gpu_mesh *mesh = value;
    gl.DeleteVertexArrays(1, &mesh->vertex_array);
    gl.DeleteBuffers(BUFFER_COUNT, mesh->buffers);
    free(mesh);
}

static void release_image(void *value)
{
    gl.DeleteTextures(1, value);
    free(value);
}

void sn_uploads_init(sn_uploads *uploads)
{
    *uploads = (sn_uploads){.meshes.release = release_mesh, .images.release = release_image};
}

void sn_uploads_free(sn_uploads *uploads)
{
    sn_cache_clear(&uploads->meshes);
    sn_cache_clear(&uploads->images);
    gl.DeleteTextures(2, uploads->sky_textures);
}

void sn_uploads_age(sn_uploads *uploads)
{
    sn_cache_age(&uploads->meshes, MESH_IDLE_FRAMES);
    sn_cache_age(&uploads->images, IMAGE_IDLE_FRAMES);
}

static void fill_buffer(GLenum target, GLuint buffer, const void *items, int count, size_t item_size)
{
    gl.BindBuffer(target, buffer);
    gl.BufferData(target, (GLsizeiptr)((size_t)count * item_size), items, GL_STATIC_DRAW);
}

static void set_attribute(GLuint location, GLint count, GLenum type, size_t stride, size_t offset)
{
    gl.EnableVertexAttribArray(location);
    if (type == GL_UNSIGNED_SHORT)
        gl.VertexAttribIPointer(location, count, type, (GLsizei)stride, sn_gl_offset(offset));
    else
        gl.VertexAttribPointer(location, count, type, type != GL_FLOAT, (GLsizei)stride,
                               sn_gl_offset(offset));
}

static void upload_influences(const gpu_mesh *gpu, const sn_mesh *mesh)
{
    fill_buffer(GL_ARRAY_BUFFER, gpu->buffers[INFLUENCES], mesh->influences, mesh->vertex_count,
                sizeof(sn_influences));
    for (size_t half = 0; half < 2; half++) {
        GLuint location = SN_ATTRIBUTE_BONES + 2 * (GLuint)half;
        set_attribute(location, 4, GL_UNSIGNED_SHORT, sizeof(sn_influences),
                      offsetof(sn_influences, bones) + half * 4 * sizeof(uint16_t));
        set_attribute(location + 1, 4, GL_FLOAT, sizeof(sn_influences),
                      offsetof(sn_influences, weights) + half * 4 * sizeof(float));
    }
}

static void upload_mesh(gpu_mesh *gpu, const sn_mesh *mesh)
{
    gl.GenVertexArrays(1, &gpu->vertex_array);
    gl.GenBuffers(BUFFER_COUNT, gpu->buffers);
    gl.BindVertexArray(gpu->vertex_array);

    size_t stride = sizeof(sn_vertex);
    fill_buffer(GL_ARRAY_BUFFER, gpu->buffers[VERTICES], mesh->vertices, mesh->vertex_count, stride);
    set_attribute(SN_ATTRIBUTE_POSITION, 3, GL_FLOAT, stride, offsetof(sn_vertex, position));
    set_attribute(SN_ATTRIBUTE_NORMAL, 3, GL_FLOAT, stride, offsetof(sn_vertex, normal));
    set_attribute(SN_ATTRIBUTE_UV, 2, GL_FLOAT, stride, offsetof(sn_vertex, uv));
    set_attribute(SN_ATTRIBUTE_COLOR, 4, GL_UNSIGNED_BYTE, stride, offsetof(sn_vertex, color));
    set_attribute(SN_ATTRIBUTE_SECOND_UV, 2, GL_FLOAT, stride, offsetof(sn_vertex, second_uv));
    set_attribute(SN_ATTRIBUTE_TANGENT, 4, GL_BYTE, stride, offsetof(sn_vertex, tangent));
    if (mesh->influences)
        upload_influences(gpu, mesh);
    for (GLuint location = SN_ATTRIBUTE_INSTANCE; location < SN_ATTRIBUTE_SECOND_UV; location++) {
        gl.EnableVertexAttribArray(location);
        gl.VertexAttribDivisor(location, 1);
    }
    fill_buffer(GL_ELEMENT_ARRAY_BUFFER, gpu->buffers[INDICES], mesh->indices, mesh->triangle_count,
                3 * sizeof(uint32_t));
}

bool sn_bind_mesh(sn_uploads *uploads, sn_cache_key key, const sn_mesh *mesh)
{
    gpu_mesh *gpu = sn_cache_find(&uploads->meshes, key);
    if (gpu) {
        gl.BindVertexArray(gpu->vertex_array);
        return true;
    }
    gpu = malloc(sizeof *gpu);
    if (!gpu)
        return false;
    upload_mesh(gpu, mesh);
    return sn_cache_add(&uploads->meshes, key, gpu) != NULL;
}

static void upload_image(GLuint *texture, const sn_image *image, sn_image_use use)
{
    gl.GenTextures(1, texture);
    gl.BindTexture(GL_TEXTURE_2D, *texture);
    gl.TexImage2D(GL_TEXTURE_2D, 0, use == SN_IMAGE_LIT ? GL_SRGB8_ALPHA8 : GL_RGBA8, image->width,
                  image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    gl.GenerateMipmap(GL_TEXTURE_2D);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
}

bool sn_bind_image(sn_uploads *uploads, const sn_image *image, sn_image_use use, const sn_wrap_mode wrap[2],
                   bool nearest)
{
    // Images are kept until exit, so their addresses are never reused.
    sn_cache_key key = {(uintptr_t)image, use};
    GLuint *texture = sn_cache_find(&uploads->images, key);
    if (!texture) {
        texture = malloc(sizeof *texture);
        if (!texture)
            return false;
        upload_image(texture, image, use);
        texture = sn_cache_add(&uploads->images, key, texture);
        if (!texture)
            return false;
    }
    static const GLint wrap_modes[] = {[SN_WRAP_REPEAT] = GL_REPEAT,
                                       [SN_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                       [SN_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl.BindTexture(GL_TEXTURE_2D, *texture);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_modes[wrap[0]]);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_modes[wrap[1]]);
    gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, nearest ? GL_NEAREST : GL_LINEAR);
    if (gl.max_anisotropy > 1 && use != SN_IMAGE_FLAT)
        gl.TexParameterf(GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY_EXT, nearest ? 1 : uploads->anisotropy);
    return true;
}

static void begin_sky_texture(GLenum target, GLuint texture, int unit, GLint filter)
{
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl.BindTexture(target, texture);
    gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    gl.TexParameteri(target, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void sn_bind_sky(sn_uploads *uploads, const sn_sky *sky)
{
    if (uploads->sky == sky) // skies are kept until exit
        return;
    uploads->sky = sky;
    gl.DeleteTextures(2, uploads->sky_textures);
    gl.GenTextures(2, uploads->sky_textures);
    begin_sky_texture(GL_TEXTURE_2D, uploads->sky_textures[0], SN_UNIT_SKY, GL_LINEAR_MIPMAP_LINEAR);
    GLint uploaded = 0;
    for (const sn_sky_level *level = sky->levels; level < sky->levels + sky->level_count; level++)
        if (sn_maxi(level->width, level->height) <= gl.max_texture_size)
            gl.TexImage2D(GL_TEXTURE_2D, uploaded++, GL_RGB9_E5, level->width, level->height, 0, GL_RGB,
                          GL_UNSIGNED_INT_5_9_9_9_REV, level->texels);
    begin_sky_texture(GL_TEXTURE_2D_ARRAY, uploads->sky_textures[1], SN_UNIT_BLURRED_SKY, GL_LINEAR);
    gl.TexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGB9_E5, SN_SKY_BLUR_WIDTH, SN_SKY_BLUR_HEIGHT, SN_SKY_LAYERS, 0,
                  GL_RGB, GL_UNSIGNED_INT_5_9_9_9_REV, sky->blurred);
    gl.ActiveTexture(GL_TEXTURE0);
}
