#include "render/gl/morphs.h"

void sn_upload_morphed(GLuint buffer, const sn_draw_list *list)
{
    if (list->morphed.count == 0)
        return;
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(list->morphed.count * sizeof(sn_vertex)), list->morphed.items,
                  GL_STREAM_DRAW);
}

void sn_point_at_morphed(GLuint buffer, const sn_mesh_item *item)
{
    size_t first = item->first_morphed * sizeof(sn_vertex);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.VertexAttribPointer(SN_ATTRIBUTE_POSITION, 3, GL_FLOAT, GL_FALSE, sizeof(sn_vertex),
                           sn_gl_offset(first + offsetof(sn_vertex, position)));
    gl.VertexAttribPointer(SN_ATTRIBUTE_NORMAL, 3, GL_FLOAT, GL_FALSE, sizeof(sn_vertex),
                           sn_gl_offset(first + offsetof(sn_vertex, normal)));
}
