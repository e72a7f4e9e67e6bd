#include "render/gl/transparent.h"

enum { QUAD_ATTRIBUTES = sizeof(sn_quad) / sizeof(float[4]) };

void sn_transparent_pass_init(sn_transparent_pass *pass)
{
    *pass = (sn_transparent_pass){0};
    gl.GenBuffers(1, &pass->quad_buffer);
    gl.GenVertexArrays(1, &pass->vertex_array);
    gl.BindVertexArray(pass->vertex_array);
    for (GLuint location = 0; location < QUAD_ATTRIBUTES; location++) {
        gl.EnableVertexAttribArray(location);
        gl.VertexAttribDivisor(location, 1);
    }
}

void sn_transparent_pass_free(sn_transparent_pass *pass)
{
    gl.DeleteBuffers(1, &pass->quad_buffer);
    gl.DeleteVertexArrays(1, &pass->vertex_array);
    sn_sprite_quads_free(&pass->quads);
}

static void draw_quads(const sn_transparent_pass *pass, const sn_frame *frame, const sn_sprite_style *style,
                       size_t first, size_t count)
{
    static const sn_wrap_mode clamped[2] = {SN_WRAP_CLAMP, SN_WRAP_CLAMP};
    unsigned variant =
        frame->variant | (style->image ? SN_VARIANT_TEXTURED : 0U) | (style->lit ? SN_VARIANT_LIT : 0U);
    if (!sn_use_program(frame->programs, SN_SHADER_SPRITE, variant) ||
        (style->image && !sn_bind_image(frame->uploads, style->image, SN_IMAGE_LIT, clamped, style->nearest)))
        return;
    gl.BindVertexArray(pass->vertex_array);
    gl.BindBuffer(GL_ARRAY_BUFFER, pass->quad_buffer);
    for (GLuint location = 0; location < QUAD_ATTRIBUTES; location++)
        gl.VertexAttribPointer(location, 4, GL_FLOAT, GL_FALSE, sizeof(sn_quad),
                               sn_gl_offset(first * sizeof(sn_quad) + location * sizeof(float[4])));
    gl.DrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, (GLsizei)count);
    frame->stats->draw_calls++;
    frame->stats->sprites += (int)count;
}

static bool can_share_call(const sn_sprite_style *a, const sn_sprite_style *b)
{
    return a->image == b->image && a->lit == b->lit && a->nearest == b->nearest;
}

void sn_draw_transparent(sn_transparent_pass *pass, sn_mesh_passes *meshes, const sn_frame *frame)
{
    sn_panes panes;
    sn_queue_transparent_meshes(meshes, frame, &panes);
    sn_sprite_quads_fill(&pass->quads, frame->list, &panes);
    if (pass->quads.quads.count > 0) {
        gl.BindBuffer(GL_ARRAY_BUFFER, pass->quad_buffer);
        gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(pass->quads.quads.count * sizeof(sn_quad)),
                      pass->quads.quads.items, GL_STREAM_DRAW);
    }
    const sn_quad_run *runs = pass->quads.runs.items;
    for (size_t next = 0; next < pass->quads.runs.count;) {
        const sn_quad_run *first = &runs[next];
        sn_draw_transparent_meshes(meshes, frame, first->rank);
        size_t count = 0;
        do
            count += runs[next++].count;
        while (next < pass->quads.runs.count && runs[next].rank > sn_next_mesh_rank(meshes) &&
               can_share_call(&first->group->style, &runs[next].group->style));
        draw_quads(pass, frame, &first->group->style, first->first, count);
    }
    sn_draw_transparent_meshes(meshes, frame, 0);
}
