#include "render/font.h"

#include "core/embedded.h"
#include "render/kerning.h"
#include "render/utf8.h"

#include <ft2build.h>
#include FT_FREETYPE_H
#include FT_ADVANCES_H
#include FT_OUTLINE_H

#include <math.h>
#include <stdlib.h>

enum { SPACES_PER_TAB = 4, MAX_GLYPH_EMS = 4, SUBPIXELS = 64 };

struct sn_font {
    FT_Library library;
    FT_Face face;
    sn_kerning *kerning;
};

// The position of the pen along a line, in the font's units.
typedef struct pen {
    double x;
    uint32_t character; // the latest
    FT_UInt glyph;
    double glyph_x;
} pen;

static bool open_face(sn_font *font, const void *bytes, size_t size, sn_error *error)
{
    if (FT_Init_FreeType(&font->library))
        return sn_fail(error, "out of memory");
    if (FT_New_Memory_Face(font->library, bytes, (FT_Long)size, 0, &font->face))
        return sn_fail(error, "it is damaged, or not a TrueType or OpenType font");
    if (!FT_IS_SCALABLE(font->face) || font->face->units_per_EM == 0)
        return sn_fail(error, "it has no outlines: it is damaged, or a bitmap font");
    if (!font->face->charmap &&
        (font->face->num_charmaps == 0 || FT_Set_Charmap(font->face, font->face->charmaps[0])))
        return sn_fail(error, "it is damaged: it has no table of characters");
    font->kerning = sn_kerning_create(bytes, size);
    return font->kerning || sn_fail(error, "out of memory");
}

sn_font *sn_font_create(const void *bytes, size_t size, sn_error *error)
{
    sn_font *font = calloc(1, sizeof *font);
    if (!font) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    if (open_face(font, bytes, size, error))
        return font;
    sn_font_destroy(font);
    return NULL;
}

sn_font *sn_font_create_built_in(sn_built_in_font which)
{
    extern const sn_embedded_file sn_embedded_fonts[];
    const sn_embedded_file *file =
        sn_embedded_find(sn_embedded_fonts, which == SN_FONT_MONO ? "DejaVuSansMono.ttf" : "DejaVuSans.ttf");
    return sn_font_create(file->bytes, file->size, NULL);
}

void sn_font_destroy(sn_font *font)
{
    if (!font)
        return;
    sn_kerning_destroy(font->kerning);
    if (font->library)
        FT_Done_FreeType(font->library);
    free(font);
}

static float from_font_units(const sn_font *font, float size, double units)
{
    return (float)(units * (double)size / font->face->units_per_EM);
}

float sn_font_line_height(const sn_font *font, float size)
{
    return ceilf(fmaxf(from_font_units(font, size, font->face->height), size * 1.2f));
}

float sn_font_ascent(const sn_font *font, float size)
{
    return from_font_units(font, size, font->face->ascender);
}

// Returns whether the character has a glyph to draw.
static bool advance(sn_font *font, pen *at, uint32_t character)
{
    if (character < ' ' && character != '\t')
        return false;
    FT_UInt glyph = FT_Get_Char_Index(font->face, character == '\t' ? ' ' : character);
    int kerning = at->glyph ? sn_kerning_between(font->kerning, at->character, character) : 0;
    FT_Fixed width = 0;
    FT_Get_Advance(font->face, glyph, FT_LOAD_NO_SCALE, &width);
    at->character = character;
    at->glyph = glyph;
    at->glyph_x = at->x + kerning;
    at->x = at->glyph_x + (double)width * (character == '\t' ? SPACES_PER_TAB : 1);
    return character > ' ';
}

size_t sn_font_break_line(sn_font *font, float size, const char *text, size_t length, float wrap,
                          size_t *next)
{
    pen at = {0};
    size_t last_space = 0;
    for (size_t offset = 0; offset < length;) {
        size_t start = offset;
        uint32_t character = sn_utf8_next(text, length, &offset);
        if (character == '\n') {
            *next = offset;
            return start;
        }
        if (character == ' ')
            last_space = start;
        bool visible = wrap > 0 && advance(font, &at, character);
        if (visible && start > 0 && from_font_units(font, size, at.x) > wrap) {
            *next = last_space ? last_space + 1 : start;
            return last_space ? last_space : start;
        }
    }
    *next = length;
    return length;
}

float sn_font_lay_out(sn_font *font, float size, const char *text, size_t length, sn_glyph_visitor *visit,
                      void *user)
{
    pen at = {0};
    for (size_t offset = 0; offset < length;)
        if (advance(font, &at, sn_utf8_next(text, length, &offset)) && visit)
            visit(user, at.glyph, from_font_units(font, size, at.glyph_x));
    return from_font_units(font, size, at.x);
}

void sn_font_measure(sn_font *font, float size, const char *text, size_t length, float wrap, float *width,
                     float *height)
{
    *width = *height = 0;
    do {
        size_t next;
        size_t line = sn_font_break_line(font, size, text, length, wrap, &next);
        *width = fmaxf(*width, sn_font_lay_out(font, size, text, line, NULL, NULL));
        *height += sn_font_line_height(font, size);
        text += next;
        length -= next;
    } while (length > 0);
}

bool sn_font_rasterize(sn_font *font, uint32_t glyph, float pixel_size, float shift, sn_glyph_bitmap *bitmap)
{
    // Light hinting snaps to the pixel grid vertically only, which keeps the unhinted advances true.
    FT_F26Dot6 em = lroundf(pixel_size * SUBPIXELS);
    if (FT_Set_Char_Size(font->face, 0, em, 72, 72) ||
        FT_Load_Glyph(font->face, glyph, FT_LOAD_TARGET_LIGHT | FT_LOAD_NO_BITMAP))
        return false;
    FT_GlyphSlot slot = font->face->glyph;
    if (slot->format != FT_GLYPH_FORMAT_OUTLINE)
        return false;
    FT_BBox box;
    FT_Outline_Get_CBox(&slot->outline, &box);
    if (box.xMax - box.xMin > em * MAX_GLYPH_EMS || box.yMax - box.yMin > em * MAX_GLYPH_EMS)
        return false;
    FT_Outline_Translate(&slot->outline, lroundf(shift * SUBPIXELS), 0);
    if (FT_Render_Glyph(slot, FT_RENDER_MODE_NORMAL))
        return false;
    *bitmap = (sn_glyph_bitmap){slot->bitmap.buffer, (int)slot->bitmap.width, (int)slot->bitmap.rows,
                                slot->bitmap.pitch,  slot->bitmap_left,       slot->bitmap_top};
    return true;
}
