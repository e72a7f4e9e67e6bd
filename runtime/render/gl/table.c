#include "render/gl/table.h"

enum { WIDTH = 2048 }; // as in common.glsl

void sn_table_upload(sn_table *table, int unit, const void *texels, size_t count)
{
    if (!table->texture)
        gl.GenTextures(1, &table->texture);
    gl.ActiveTexture(GL_TEXTURE0 + (GLenum)unit);
    gl.BindTexture(GL_TEXTURE_2D, table->texture);
    int whole_rows = sn_mini((int)(count / WIDTH), gl.max_texture_size - 1), rest = (int)(count % WIDTH);
    if (table->height <= whole_rows) {
        table->height = sn_mini(2 * whole_rows + 1, gl.max_texture_size);
        gl.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, WIDTH, table->height, 0, GL_RGBA, GL_FLOAT, NULL);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
        gl.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    }
    if (whole_rows > 0)
        gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, WIDTH, whole_rows, GL_RGBA, GL_FLOAT, texels);
    if (rest > 0)
        gl.TexSubImage2D(GL_TEXTURE_2D, 0, 0, whole_rows, rest, 1, GL_RGBA, GL_FLOAT,
                         (const float *)texels + (size_t)whole_rows * WIDTH * 4);
    gl.ActiveTexture(GL_TEXTURE0);
}

void sn_table_free(sn_table *table)
{
    gl.DeleteTextures(1, &table->texture);
    *table = (sn_table){0};
}
