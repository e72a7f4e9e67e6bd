#include "render/kerning.h"

#include "core/array.h"

#include <hb.h>

#include <stdbool.h>
#include <stdlib.h>

// A pair is kept under the low bits of its characters, so no two pairs of ASCII share a place.
enum { KEPT_CHARACTERS = 128 };

typedef struct pair {
    uint32_t characters[2];
    int kerning;
} pair;

struct sn_kerning {
    hb_font_t *font;
    hb_buffer_t *buffer;
    pair kept[KEPT_CHARACTERS][KEPT_CHARACTERS];
};

sn_kerning *sn_kerning_create(const void *bytes, size_t size)
{
    sn_kerning *kerning = calloc(1, sizeof *kerning);
    if (!kerning)
        return NULL;
    hb_blob_t *blob = hb_blob_create(bytes, (unsigned)size, HB_MEMORY_MODE_READONLY, NULL, NULL);
    hb_face_t *face = hb_face_create(blob, 0);
    kerning->font = hb_font_create(face);
    kerning->buffer = hb_buffer_create();
    hb_face_destroy(face);
    hb_blob_destroy(blob);
    return kerning;
}

void sn_kerning_destroy(sn_kerning *kerning)
{
    if (!kerning)
        return;
    hb_buffer_destroy(kerning->buffer);
    hb_font_destroy(kerning->font);
    free(kerning);
}

// Where the second character is drawn, or 0 if the two do not stay two glyphs. Text is drawn as each
// character's own glyph, from left to right, so what would put other glyphs in their place is off.
static int place_second(sn_kerning *self, const uint32_t characters[2], bool kerns)
{
    const hb_feature_t features[] = {
        {HB_TAG('k', 'e', 'r', 'n'), kerns, 0, 2},
        {HB_TAG('l', 'i', 'g', 'a'), false, 0, 2},
        {HB_TAG('c', 'l', 'i', 'g'), false, 0, 2},
        {HB_TAG('c', 'a', 'l', 't'), false, 0, 2},
    };
    hb_buffer_clear_contents(self->buffer);
    hb_buffer_add_utf32(self->buffer, characters, 2, 0, 2);
    hb_buffer_set_direction(self->buffer, HB_DIRECTION_LTR);
    hb_buffer_set_language(self->buffer, hb_language_from_string("en", -1)); // and not the player's locale
    hb_buffer_guess_segment_properties(self->buffer);
    hb_shape(self->font, self->buffer, features, SN_COUNT_OF(features));
    unsigned count;
    const hb_glyph_position_t *glyphs = hb_buffer_get_glyph_positions(self->buffer, &count);
    return count == 2 ? glyphs[0].x_advance - glyphs[0].x_offset + glyphs[1].x_offset : 0;
}

int sn_kerning_between(sn_kerning *kerning, uint32_t first, uint32_t second)
{
    pair *kept = &kerning->kept[first % KEPT_CHARACTERS][second % KEPT_CHARACTERS];
    if (kept->characters[0] != first || kept->characters[1] != second) {
        *kept = (pair){{first, second}};
        kept->kerning =
            place_second(kerning, kept->characters, true) - place_second(kerning, kept->characters, false);
    }
    return kept->kerning;
}
