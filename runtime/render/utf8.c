#include "render/utf8.h"

// The length of the sequence, or 0 when it is invalid: cut short, overlong, a surrogate or past Unicode.
static size_t decode(const uint8_t *bytes, size_t available, uint32_t *character)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = bytes[0];
    *character = lead;
    if (lead < 0x80)
        return 1;
    if (lead < 0xc0 || lead >= 0xf8)
        return 0;

    size_t length = 2 + (size_t)(lead >= 0xe0) + (size_t)(lead >= 0xf0);
    if (length > available)
        return 0;
    uint32_t value = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        value = value << 6 | (bytes[i] & 0x3fU);
    }
    *character = value;
    return value < smallest[length] || value > 0x10ffff || (value >= 0xd800 && value <= 0xdfff) ? 0 : length;
}

uint32_t sn_utf8_next(const char *text, size_t length, size_t *offset)
{
    uint32_t character;
    size_t used = decode((const uint8_t *)text + *offset, length - *offset, &character);
    *offset += used ? used : 1;
    return used ? character : SN_REPLACEMENT_CHARACTER;
}

size_t sn_utf8_first_invalid(const char *text, size_t length)
{
    size_t offset = 0;
    while (offset < length) {
        uint32_t character;
        size_t used = decode((const uint8_t *)text + offset, length - offset, &character);
        if (!used)
            break;
        offset += used;
    }
    return offset;
}
