#include "render/gl/canvas.h"

#include <math.h>
#include <string.h>

enum { BATCH_VERTICES = 6 * 16384 };

static void flush_for_atlas(void *canvas)
{
    sn_canvas_flush(canvas);
}

void sn_canvas_init(sn_canvas *canvas)
{
    *canvas = (sn_canvas){0};
    sn_atlas_init(&canvas->atlas, flush_for_atlas, canvas);
    gl.GenVertexArrays(1, &canvas->vertex_array);
    gl.GenBuffers(1, &canvas->vertex_buffer);
    gl.BindVertexArray(canvas->vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, canvas->vertex_buffer);
    GLsizei stride = sizeof(sn_flat_vertex);
    gl.VertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, stride,
                           sn_gl_offset(offsetof(sn_flat_vertex, position)));
    gl.VertexAttribPointer(1, 2, GL_FLOAT, GL_FALSE, stride, sn_gl_offset(offsetof(sn_flat_vertex, uv)));
    gl.VertexAttribPointer(2, 4, GL_UNSIGNED_BYTE, GL_TRUE, stride,
                           sn_gl_offset(offsetof(sn_flat_vertex, color)));
    for (GLuint location = 0; location < 3; location++)
        gl.EnableVertexAttribArray(location);
}

void sn_canvas_free(sn_canvas *canvas)
{
    sn_atlas_free(&canvas->atlas);
    gl.DeleteVertexArrays(1, &canvas->vertex_array);
    gl.DeleteBuffers(1, &canvas->vertex_buffer);
    sn_buffer_free(&canvas->vertices);
}

void sn_canvas_begin(sn_canvas *canvas, const sn_frame *frame, int width, int height)
{
    canvas->frame = frame;
    canvas->width = (float)width;
    canvas->height = (float)height;
    canvas->scale = (float)height / (float)frame->list->height;
}

void sn_canvas_flush(sn_canvas *canvas)
{
    size_t count = canvas->vertices.count;
    canvas->vertices.count = 0;
    if (count == 0 || !sn_use_program(canvas->frame->programs, SN_SHADER_FLAT, canvas->variant))
        return;
    if (!(canvas->variant & SN_VARIANT_TEXTURED))
        gl.BindTexture(GL_TEXTURE_2D, canvas->atlas.texture);
    gl.BindVertexArray(canvas->vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, canvas->vertex_buffer);
    gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(count * sizeof(sn_flat_vertex)), canvas->vertices.items,
                  GL_STREAM_DRAW);
    gl.DrawArrays(GL_TRIANGLES, 0, (GLsizei)count);
    canvas->frame->stats->draw_calls++;
}

static uint8_t to_byte(float fraction)
{
    return (uint8_t)lrintf(fraction * 255);
}

void sn_canvas_add_quad(sn_canvas *canvas, const sn_flat_vertex corners[4], sn_color color)
{
    static const int order[6] = {0, 1, 2, 0, 2, 3};
    if (canvas->vertices.count >= BATCH_VERTICES)
        sn_canvas_flush(canvas);
    sn_flat_vertex *vertices = SN_BUFFER_ADD(&canvas->vertices, sn_flat_vertex, 6);
    const uint8_t bytes[4] = {to_byte(color.r), to_byte(color.g), to_byte(color.b), to_byte(color.a)};
    for (int i = 0; vertices && i < 6; i++) {
        vertices[i] = corners[order[i]];
        memcpy(vertices[i].color, bytes, sizeof bytes);
    }
}
