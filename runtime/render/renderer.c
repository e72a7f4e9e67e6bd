#include "render/renderer.h"

#include "core/system.h"
#include "render/gl/canvas.h"
#include "render/gl/finishing.h"
#include "render/gl/lights.h"
#include "render/gl/occlusion.h"
#include "render/gl/target.h"
#include "render/gl/transparent.h"
#include "render/resolution.h"

#include <stb_image_write.h>

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { HIGH_QUALITY_SAMPLES = 4, HIGH_QUALITY_ANISOTROPY = 8 };

struct sn_renderer {
    bool high_quality; // in the window
    bool warned;
    GLuint frame_buffer, empty_vertex_array;
    sn_programs programs;
    sn_uploads uploads;
    sn_mesh_passes meshes;
    sn_shadow_maps sun_shadows;
    sn_local_shadows local_shadows;
    sn_light_table lights;
    sn_transparent_pass transparent;
    sn_finishing finishing;
    sn_canvas canvas;
    sn_occlusion occlusion;
    sn_resolution resolution; // at low quality
    sn_target scene, screenshot;
    uint64_t pictures;
    sn_render_stats stats;
};

static bool is_software_renderer(void)
{
    static const char *const names[] = {"llvmpipe", "softpipe", "SwiftShader", "Software", "Basic Render"};
    const char *renderer = (const char *)gl.GetString(GL_RENDERER);
    for (size_t i = 0; renderer && i < sizeof names / sizeof names[0]; i++)
        if (strstr(renderer, names[i]))
            return true;
    return false;
}

sn_renderer *sn_renderer_create(sn_gl_finder *find, sn_quality quality, sn_error *error)
{
    if (!sn_gl_load(find, error))
        return NULL;
    sn_renderer *renderer = calloc(1, sizeof *renderer);
    if (!renderer) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    renderer->high_quality =
        quality == SN_QUALITY_AUTO ? !is_software_renderer() : quality == SN_QUALITY_HIGH;
    gl.PixelStorei(GL_UNPACK_ALIGNMENT, 1);
    gl.DepthFunc(GL_LEQUAL);
    gl.GenBuffers(1, &renderer->frame_buffer);
    gl.GenVertexArrays(1, &renderer->empty_vertex_array);
    sn_programs_init(&renderer->programs);
    sn_uploads_init(&renderer->uploads);
    sn_mesh_passes_init(&renderer->meshes);
    sn_transparent_pass_init(&renderer->transparent);
    sn_canvas_init(&renderer->canvas);
    return renderer;
}

void sn_renderer_destroy(sn_renderer *renderer)
{
    if (!renderer)
        return;
    sn_target_free(&renderer->scene);
    sn_target_free(&renderer->screenshot);
    sn_occlusion_free(&renderer->occlusion);
    sn_finishing_free(&renderer->finishing);
    sn_transparent_pass_free(&renderer->transparent);
    sn_light_table_free(&renderer->lights);
    sn_local_shadows_free(&renderer->local_shadows);
    sn_shadow_maps_free(&renderer->sun_shadows);
    sn_canvas_free(&renderer->canvas);
    sn_mesh_passes_free(&renderer->meshes);
    sn_uploads_free(&renderer->uploads);
    sn_programs_free(&renderer->programs);
    gl.DeleteBuffers(1, &renderer->frame_buffer);
    gl.DeleteVertexArrays(1, &renderer->empty_vertex_array);
    free(renderer);
}

static sn_frame begin_frame(sn_renderer *renderer, const sn_draw_list *list, bool high_quality)
{
    sn_frame frame = {list,         &renderer->programs, &renderer->uploads, &renderer->stats,
                      high_quality, ++renderer->pictures};
    sn_frame_prepare(&frame);
    gl.BindBufferBase(GL_UNIFORM_BUFFER, SN_FRAME_BINDING, renderer->frame_buffer);
    gl.BufferData(GL_UNIFORM_BUFFER, sizeof frame.uniforms, &frame.uniforms, GL_STREAM_DRAW);
    sn_uploads_age(&renderer->uploads);
    renderer->uploads.anisotropy = high_quality ? sn_minf(HIGH_QUALITY_ANISOTROPY, gl.max_anisotropy) : 1;
    renderer->stats = (sn_render_stats){0};
    renderer->programs.failed = false;
    return frame;
}

static sn_target_def scene_def(const sn_renderer *renderer, const sn_frame *frame, int width, int height)
{
    GLenum format = gl.draws_floats ? GL_RGBA16F : GL_RGB10_A2; // linear values need more than eight bits
    if (frame->high_quality)
        return (sn_target_def){width, height, sn_mini(HIGH_QUALITY_SAMPLES, gl.max_samples), format, true};
    int rows = sn_mini(height, sn_resolution_rows(&renderer->resolution));
    return (sn_target_def){(width * rows + height - 1) / height, rows, 0, format, true};
}

static void prepare_light(sn_renderer *renderer, const sn_frame *frame)
{
    sn_draw_sun_shadows(&renderer->sun_shadows, &renderer->meshes, frame);
    sn_draw_local_shadows(&renderer->local_shadows, &renderer->meshes, frame);
    sn_light_table_upload(&renderer->lights, frame, &renderer->local_shadows);
    if (frame->list->environment.sky_image)
        sn_bind_sky(&renderer->uploads, *frame->list->environment.sky_image);
}

static bool draw_scene(sn_renderer *renderer, const sn_frame *frame, sn_target_def def)
{
    gl.Disable(GL_BLEND);
    gl.Enable(GL_DEPTH_TEST);
    gl.DepthMask(GL_TRUE);
    sn_mesh_passes_begin(&renderer->meshes, frame);
    prepare_light(renderer, frame);
    if (!sn_target_bind(&renderer->scene, def))
        return false;

    gl.Clear(GL_DEPTH_BUFFER_BIT);
    sn_draw_opaque_meshes(&renderer->meshes, frame);
    gl.DepthMask(GL_FALSE);
    gl.BindVertexArray(renderer->empty_vertex_array);
    if (frame->high_quality && frame->list->environment.shadows)
        sn_occlusion_apply(&renderer->occlusion, frame, &renderer->scene);
    bool is_coarse = !frame->high_quality && !frame->list->environment.sky_image;
    sn_frame_cover(frame, SN_SHADER_SKY, frame->variant | (is_coarse ? SN_VARIANT_COARSE : 0U));

    gl.Enable(GL_BLEND);
    gl.BlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    sn_canvas_begin(&renderer->canvas, frame, def.width, def.height);
    sn_canvas_draw_lines(&renderer->canvas, false);
    gl.BlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    sn_draw_transparent(&renderer->transparent, &renderer->meshes, frame);
    return true;
}

static bool draw_picture(sn_renderer *renderer, const sn_draw_list *list, bool high_quality,
                         GLuint framebuffer, int width, int height, sn_error *error)
{
    sn_frame frame = begin_frame(renderer, list, high_quality);
    bool drawn = draw_scene(renderer, &frame, scene_def(renderer, &frame, width, height));
    gl.Disable(GL_DEPTH_TEST);
    gl.Disable(GL_BLEND);
    gl.BindVertexArray(renderer->empty_vertex_array);
    if (!drawn ||
        !sn_finish_scene(&renderer->finishing, &frame, &renderer->scene, framebuffer, width, height))
        return sn_fail(error, "the graphics driver cannot draw a picture of %d by %d pixels", width, height);

    // 2D is blended as sRGB, as it is in the tools that its art is made with.
    gl.Enable(GL_BLEND);
    gl.BlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
    sn_canvas_begin(&renderer->canvas, &frame, width, height);
    sn_canvas_draw_lines(&renderer->canvas, true);
    sn_canvas_draw_flats(&renderer->canvas);
    return !renderer->programs.failed || sn_fail(error, "%s", renderer->programs.failure.message);
}

void sn_renderer_draw(sn_renderer *renderer, const sn_draw_list *list, int pixel_width, int pixel_height)
{
    if (pixel_width <= 0 || pixel_height <= 0)
        return;
    sn_error error;
    double start = sn_clock_seconds();
    bool drawn = draw_picture(renderer, list, renderer->high_quality, 0, pixel_width, pixel_height, &error);
    if (!renderer->high_quality) {
        gl.Finish();
        sn_resolution_adapt(&renderer->resolution, sn_clock_seconds() - start);
    }
    if (!drawn && !renderer->warned) {
        sn_warn("%s", error.message);
        renderer->warned = true;
    }
}

// OpenGL ES reads only RGBA, and from the bottom row up.
static uint8_t *read_pixels(int width, int height)
{
    size_t count = (size_t)width * (size_t)height;
    uint8_t *rgba = malloc(4 * count), *rgb = rgba ? malloc(3 * count) : NULL;
    if (rgb) {
        gl.ReadPixels(0, 0, width, height, GL_RGBA, GL_UNSIGNED_BYTE, rgba);
        for (size_t y = 0, columns = (size_t)width; y < (size_t)height; y++)
            for (size_t x = 0; x < columns; x++)
                memcpy(rgb + 3 * (y * columns + x), rgba + 4 * (count - (y + 1) * columns + x), 3);
    }
    free(rgba);
    return rgb;
}

uint8_t *sn_renderer_capture(sn_renderer *renderer, const sn_draw_list *list, sn_error *error)
{
    int width = list->width, height = list->height;
    if (!sn_target_bind(&renderer->screenshot, (sn_target_def){width, height, 0, GL_RGBA8})) {
        sn_fail(error, "the graphics driver cannot draw a picture of %d by %d pixels", width, height);
        return NULL;
    }
    if (!draw_picture(renderer, list, true, renderer->screenshot.framebuffer, width, height, error))
        return NULL;

    uint8_t *pixels = read_pixels(width, height);
    if (!pixels)
        sn_fail(error, "out of memory");
    return pixels;
}

static void write_to_file(void *file, void *bytes, int size)
{
    (void)fwrite(bytes, 1, (size_t)size, file); // the stream remembers a failure
}

static bool write_png(const char *path, const uint8_t *pixels, int width, int height, sn_error *error)
{
    FILE *file = fopen(path, "wb");
    if (!file)
        return sn_fail(error, "cannot write %s: %s", path, strerror(errno));
    bool written = stbi_write_png_to_func(write_to_file, file, width, height, 3, pixels, 0) && !ferror(file);
    written = fclose(file) == 0 && written;
    return written || sn_fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool sn_renderer_save_png(sn_renderer *renderer, const sn_draw_list *list, const char *path, sn_error *error)
{
    uint8_t *pixels = sn_renderer_capture(renderer, list, error);
    bool saved = pixels && write_png(path, pixels, list->width, list->height, error);
    free(pixels);
    return saved;
}

bool sn_renderer_take_complaint(sn_renderer *renderer, sn_error *complaint)
{
    sn_buffer *waiting = &renderer->programs.complaints;
    if (waiting->count == 0)
        return false;
    sn_error *first = waiting->items;
    *complaint = *first;
    memmove(first, first + 1, --waiting->count * sizeof *first);
    return true;
}

sn_render_stats sn_renderer_stats(const sn_renderer *renderer)
{
    return renderer->stats;
}
