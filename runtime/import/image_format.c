#include "import/image_format.h"

#include "core/array.h"

#include <string.h>

typedef struct signature {
    const char *format; // with its article
    size_t at;
    const char *magic;
    size_t size;
} signature;

#define SIGNATURE(format, at, magic)         \
    {                                        \
        format, at, magic, sizeof(magic) - 1 \
    }

static const signature unread_formats[] = {
    SIGNATURE("a KTX2 (Basis Universal)", 0, "\xabKTX 20"),
    SIGNATURE("a KTX", 0, "\xabKTX 11"),
    SIGNATURE("a Basis Universal", 0, "sB\x13\0"),
    SIGNATURE("an AVIF", 4, "ftypavi"),
    SIGNATURE("a HEIF", 4, "ftyphei"),
    SIGNATURE("a HEIF", 4, "ftypmif1"),
    SIGNATURE("a DDS", 0, "DDS "),
    SIGNATURE("a GIF", 0, "GIF8"),
    SIGNATURE("a TIFF", 0, "II*\0"),
    SIGNATURE("a TIFF", 0, "MM\0*"),
    SIGNATURE("a TIFF", 0, "II+\0"),
    SIGNATURE("a Photoshop", 0, "8BPS"),
    SIGNATURE("a GIMP", 0, "gimp xcf"),
    SIGNATURE("an OpenEXR", 0, "v/1\x01"),
    SIGNATURE("a Radiance HDR", 0, "#?R"),
    SIGNATURE("a JPEG XL", 0, "\xff\x0a"),
    SIGNATURE("a JPEG XL", 4, "JXL "),
    SIGNATURE("a JPEG 2000", 4, "jP  "),
    SIGNATURE("a JPEG 2000", 0, "\xff\x4f\xff\x51"),
    SIGNATURE("a QOI", 0, "qoif"),
    SIGNATURE("an SVG", 0, "<svg"),
};

static bool matches(const uint8_t *bytes, size_t size, signature known)
{
    return size >= known.at + known.size && memcmp(bytes + known.at, known.magic, known.size) == 0;
}

#define HAS(bytes, size, at, magic) matches(bytes, size, (signature)SIGNATURE(NULL, at, magic))

bool sn_image_is_webp(const void *bytes, size_t size)
{
    return HAS(bytes, size, 0, "RIFF") && HAS(bytes, size, 8, "WEBP");
}

// TGA has no magic: its second and third bytes say whether it has a palette, and how it is packed.
bool sn_image_is_tga(const void *data, size_t size)
{
    const uint8_t *bytes = data;
    return size >= 18 && bytes[1] <= 1 && (bytes[2] & ~8) >= 1 && (bytes[2] & ~8) <= 3;
}

// The marker that starts the frame says how it is coded (ITU T.81, table B.1).
static const char *unread_kind_of_jpeg(const uint8_t *bytes, size_t size)
{
    for (size_t at = 2; at + 5 <= size && bytes[at] == 0xff;
         at += 2 + ((size_t)bytes[at + 2] << 8 | bytes[at + 3])) {
        int marker = bytes[at + 1];
        if (marker >> 4 != 0xc || marker == 0xc4 || marker == 0xc8 || marker == 0xcc)
            continue;
        if (marker > 0xc8)
            return "an arithmetic-coded JPEG";
        if (marker > 0xc2)
            return "a lossless or hierarchical JPEG";
        return bytes[at + 4] == 12 ? "a 12-bit JPEG" : NULL;
    }
    return NULL;
}

static const char *unread_kind_of_bmp(const uint8_t *bytes, size_t size)
{
    enum {
        HEADER_SIZE_AT = 14,
        COMPRESSION_AT = 30,
        OLDEST_HEADER = 12,
        BIT_FIELDS = 3,
        LAST_COMPRESSION = 6
    };
    if (size <= COMPRESSION_AT || bytes[HEADER_SIZE_AT] == OLDEST_HEADER)
        return NULL;
    int header = bytes[HEADER_SIZE_AT], compression = bytes[COMPRESSION_AT];
    if (compression > 0 && compression != BIT_FIELDS && compression <= LAST_COMPRESSION)
        return "a compressed BMP";
    return header == 16 || header == 52 || header == 64 ? "an OS/2 or Adobe BMP" : NULL;
}

// stb_image reads more formats, but their decoders are much less used and tested.
bool sn_image_check_format(const void *data, size_t size, sn_error *error)
{
    const uint8_t *bytes = data;
    bool is_jpeg = HAS(bytes, size, 0, "\xff\xd8"), is_bmp = HAS(bytes, size, 0, "BM");
    const char *unread = is_jpeg ? unread_kind_of_jpeg(bytes, size) : NULL;
    if (is_bmp)
        unread = unread_kind_of_bmp(bytes, size);
    for (size_t i = 0; i < SN_COUNT_OF(unread_formats) && !unread; i++)
        if (matches(bytes, size, unread_formats[i]))
            unread = unread_formats[i].format;
    if (unread)
        return sn_fail(error, "it is %s image, which Sinew does not read; save it as PNG", unread);
    return is_jpeg || is_bmp || sn_image_is_tga(bytes, size) || HAS(bytes, size, 0, "\x89PNG") ||
           sn_fail(error, "it is not a PNG, JPEG, WebP, BMP or TGA image");
}
