#include "core/color.h"

#include <sinew/core/trig.h>

#include <math.h>
#include <string.h>

static int hex_digit(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    if (c >= 'a' && c <= 'f')
        return c - 'a' + 10;
    if (c >= 'A' && c <= 'F')
        return c - 'A' + 10;
    return -1;
}

bool sn_color_parse(const char *text, sn_color *color)
{
    if (text[0] != '#')
        return false;
    const char *digits = text + 1;
    size_t length = strlen(digits);
    if (length != 3 && length != 4 && length != 6 && length != 8)
        return false;

    size_t width = length <= 4 ? 1 : 2;
    float channels[4] = {0, 0, 0, 1};
    for (size_t i = 0; i < length / width; i++) {
        int high = hex_digit(digits[i * width]);
        int low = hex_digit(digits[i * width + width - 1]);
        if (high < 0 || low < 0)
            return false;
        channels[i] = (float)(high * 16 + low) / 255;
    }
    *color = (sn_color){channels[0], channels[1], channels[2], channels[3]};
    return true;
}

sn_color sn_palette_color(uint32_t index)
{
    static const uint32_t palette[] = {0xe07a5f, 0x5b9bd5, 0xf2c14e, 0x6fb98f, 0xb583c9, 0xf09a4a,
                                       0x4fb3bf, 0xe06c8a, 0xa3c159, 0x7f8bd9, 0xd9b38c, 0xcf5c52};
    return sn_rgb(palette[index % (sizeof palette / sizeof palette[0])]);
}

static float decode_srgb(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

static float encode_srgb(float value)
{
    if (value <= 0.0031308f)
        return fmaxf(value, 0) * 12.92f;
    return value >= 1 ? 1 : 1.055f * (float)sn_pow((double)value, 1 / 2.4) - 0.055f;
}

sn_color sn_color_from_linear(const float linear[3])
{
    return (sn_color){encode_srgb(linear[0]), encode_srgb(linear[1]), encode_srgb(linear[2]), 1};
}

void sn_color_to_linear(sn_color color, float linear[4])
{
    linear[0] = decode_srgb(color.r);
    linear[1] = decode_srgb(color.g);
    linear[2] = decode_srgb(color.b);
    linear[3] = color.a;
}
