// TrueType and OpenType fonts: layout and glyph bitmaps, with no OpenGL.
//
// A size is the em in window units. Layout uses the font's own advances, unhinted, so text takes the same
// room at every pixel density.
#pragma once

#include <sinew/core/error.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct sn_font sn_font;

typedef struct sn_glyph_bitmap {
    const uint8_t *coverage; // rows from the top; valid until the font is next used
    int width, height, pitch;
    int left, top; // from the pen to the bitmap's top left corner, y up
} sn_glyph_bitmap;

// `x` is the pen's distance from the start of the line.
typedef void sn_glyph_visitor(void *user, uint32_t glyph, float x);

// The bytes must outlive the font. The error says what is wrong, and leaves naming the file to the caller.
sn_font *sn_font_create(const void *bytes, size_t size, sn_error *error);

// One of the fonts inside the executable; NULL when memory has run out.
typedef enum sn_built_in_font { SN_FONT_SANS, SN_FONT_MONO } sn_built_in_font;
sn_font *sn_font_create_built_in(sn_built_in_font which);

void sn_font_destroy(sn_font *font);

float sn_font_line_height(const sn_font *font, float size);
float sn_font_ascent(const sn_font *font, float size);

// The length in bytes of the line that `text` starts with: up to a line feed, or, unless `wrap` is 0, as many
// words as fit in that width. `*next` is where the following line starts.
size_t sn_font_break_line(sn_font *font, float size, const char *text, size_t length, float wrap,
                          size_t *next);

// Returns the width of one line. `visit` may be NULL.
float sn_font_lay_out(sn_font *font, float size, const char *text, size_t length, sn_glyph_visitor *visit,
                      void *user);

// Of any number of lines.
void sn_font_measure(sn_font *font, float size, const char *text, size_t length, float wrap, float *width,
                     float *height);

// `shift` moves the glyph right by a fraction of a pixel. Returns false for a damaged or outsized glyph.
bool sn_font_rasterize(sn_font *font, uint32_t glyph, float pixel_size, float shift, sn_glyph_bitmap *bitmap);
