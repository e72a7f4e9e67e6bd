// Colours as people write them: sRGB, with straight alpha.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct sn_color {
    float r, g, b, a; // 0 to 1
} sn_color;

// A colour that a script reads back in the form in which it gave it.
typedef struct sn_written_color {
    sn_color value;
    char text[10]; // empty unless it was a string
    bool is_given;
} sn_written_color;

// An opaque colour from 0xRRGGBB.
static inline sn_color sn_rgb(uint32_t hex)
{
    return (sn_color){(float)(hex >> 16 & 255) / 255, (float)(hex >> 8 & 255) / 255, (float)(hex & 255) / 255,
                      1};
}

static inline sn_color sn_color_with_alpha(sn_color color, float alpha)
{
    color.a = alpha;
    return color;
}

static inline sn_color sn_color_mix(sn_color from, sn_color to, float t)
{
    return (sn_color){from.r + (to.r - from.r) * t, from.g + (to.g - from.g) * t,
                      from.b + (to.b - from.b) * t, from.a + (to.a - from.a) * t};
}

// Reads "#rgb", "#rgba", "#rrggbb" or "#rrggbbaa". Leaves `color` alone when the text is none of them.
bool sn_color_parse(const char *text, sn_color *color);

// One of a dozen colours that go well together; neighbouring indices differ clearly.
sn_color sn_palette_color(uint32_t index);

// Encodes a colour whose parts are clamped to 0 to 1, the same on every machine.
sn_color sn_color_from_linear(const float linear[3]);

// Decodes sRGB, and leaves alpha as it is.
void sn_color_to_linear(sn_color color, float linear[4]);
