#include "simulation/tunable.h"

#include "core/color.h"

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int sn_tuned_part_count(sn_tuned_kind kind)
{
    static const int COUNTS[] = {
        [SN_TUNED_NUMBER] = 1, [SN_TUNED_BOOLEAN] = 1, [SN_TUNED_RGB] = 3, [SN_TUNED_RGBA] = 4};
    return COUNTS[kind];
}

bool sn_tuned_equal(const sn_tuned_value *a, const sn_tuned_value *b)
{
    for (int i = 0; i < sn_tuned_part_count(a->kind); i++)
        if (a->parts[i] != b->parts[i])
            return false;
    return a->kind == b->kind;
}

void sn_format_exactly(double number, char text[SN_TUNED_TEXT_SIZE])
{
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, SN_TUNED_TEXT_SIZE, "%.*g", digits, number);
        if (strtod(text, NULL) == number)
            return;
    }
}

void sn_tuned_format(const sn_tuned_value *value, char text[SN_TUNED_TEXT_SIZE])
{
    if (value->kind == SN_TUNED_NUMBER) {
        sn_format_exactly(value->parts[0], text);
    } else if (value->kind == SN_TUNED_BOOLEAN) {
        snprintf(text, SN_TUNED_TEXT_SIZE, "%s", value->parts[0] != 0 ? "true" : "false");
    } else {
        snprintf(text, SN_TUNED_TEXT_SIZE, "#");
        for (int i = 0; i < sn_tuned_part_count(value->kind); i++)
            snprintf(text + strlen(text), 3, "%02x", (uint8_t)lround(255 * value->parts[i]));
    }
}

bool sn_tuned_parse_color(const char *text, sn_tuned_value *value)
{
    sn_color color;
    if (!sn_color_parse(text, &color))
        return false;
    const float parts[] = {color.r, color.g, color.b, color.a};
    value->kind = strlen(text + 1) % 4 == 0 ? SN_TUNED_RGBA : SN_TUNED_RGB;
    for (int i = 0; i < 4; i++)
        value->parts[i] = round(255 * (double)parts[i]) / 255;
    return true;
}

void sn_write_tuned_value(sn_writer *out, const sn_tuned_value *value)
{
    sn_write_fixed(out, value->kind, 1);
    for (int i = 0; i < sn_tuned_part_count(value->kind); i++) {
        uint64_t bits;
        memcpy(&bits, &value->parts[i], sizeof bits);
        sn_write_fixed(out, bits, sizeof bits);
    }
}

static bool is_valid_part(sn_tuned_kind kind, double part)
{
    if (kind == SN_TUNED_NUMBER)
        return isfinite(part);
    return kind == SN_TUNED_BOOLEAN ? part == 0 || part == 1 : part >= 0 && part <= 1;
}

bool sn_read_tuned_value(sn_reader *in, sn_tuned_value *value)
{
    uint64_t kind = sn_read_fixed(in, 1);
    if (kind > SN_TUNED_RGBA)
        return false;
    *value = (sn_tuned_value){.kind = (sn_tuned_kind)kind};
    for (int i = 0; i < sn_tuned_part_count(value->kind); i++) {
        uint64_t bits = sn_read_fixed(in, sizeof bits);
        memcpy(&value->parts[i], &bits, sizeof bits);
        if (!is_valid_part(value->kind, value->parts[i]))
            return false;
    }
    return !in->failed;
}

void sn_write_tuning(sn_writer *out, const sn_tuning *change)
{
    sn_write_bytes(out, change->name, strlen(change->name) + 1);
    sn_write_tuned_value(out, &change->value);
}

bool sn_read_tuning(sn_reader *in, sn_tuning *change)
{
    const uint8_t *end = in->size > 0 ? memchr(in->data, '\0', in->size) : NULL;
    size_t size = end ? (size_t)(end - in->data) + 1 : 0;
    if (size < 2 || size > sizeof change->name)
        return false;
    memcpy(change->name, sn_read_bytes(in, size), size);
    return sn_read_tuned_value(in, &change->value);
}
