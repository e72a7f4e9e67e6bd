// From URIs, buffers and buffer views to bytes.
#include "import/gltf/document.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static int base64_value(uint8_t c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    if (c == '+' || c == '-')
        return 62;
    return c == '/' || c == '_' ? 63 : -1;
}

static bool decode_base64_in_place(uint8_t *data, size_t *size)
{
    const uint8_t *end = data + *size;
    uint32_t bits = 0;
    int bit_count = 0;
    *size = 0;
    for (const uint8_t *text = data; text < end && *text != '='; text++) {
        int value = base64_value(*text);
        if (value < 0 && !isspace(*text))
            return false;
        if (value < 0)
            continue;
        bits = (bits & 0xffff) << 6 | (uint32_t)value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data[(*size)++] = (uint8_t)(bits >> bit_count);
        }
    }
    return true;
}

static int hex_value(char c)
{
    return c <= '9' ? c - '0' : tolower((unsigned char)c) - 'a' + 10;
}

// A lone % is kept, as exporters that do not encode their paths write it.
static size_t decode_percents(const char *text, uint8_t *data)
{
    size_t size = 0;
    for (; *text; text++) {
        if (text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            data[size++] = (uint8_t)(hex_value(text[1]) * 16 + hex_value(text[2]));
            text += 2;
        } else {
            data[size++] = (uint8_t)*text;
        }
    }
    return size;
}

static bool decode_data_uri(const char *uri, uint8_t *data, sn_span *bytes, sn_error *error)
{
    static const char marker[] = ";base64";
    const size_t marker_length = sizeof marker - 1;
    const char *comma = strchr(uri, ',');
    if (!comma)
        return sn_fail(error, "its data URI has no comma");
    *bytes = (sn_span){data, decode_percents(comma + 1, data)};
    bool is_base64 = (size_t)(comma - uri) >= marker_length &&
                     strncasecmp(comma - marker_length, marker, marker_length) == 0;
    return !is_base64 || decode_base64_in_place(data, &bytes->size) ||
           sn_fail(error, "its data URI is not valid base64");
}

bool sn_gltf_is_data_uri(const char *uri)
{
    return strncasecmp(uri, "data:", 5) == 0;
}

bool sn_gltf_read_uri(sn_gltf *gltf, const char *uri, sn_span *bytes, sn_error *error)
{
    uint8_t *decoded = SN_GLTF_SCRATCH(gltf, uint8_t, strlen(uri) + 1);
    if (!decoded)
        return sn_fail(error, "out of memory");
    if (sn_gltf_is_data_uri(uri))
        return decode_data_uri(uri, decoded, bytes, error);
    if (decode_percents(uri, decoded) != strlen((const char *)decoded))
        return sn_fail(error, "its URI has a zero byte in it");
    return sn_importer_read_named_file(gltf->importer, (const char *)decoded, gltf->scratch, bytes, error);
}

static bool read_buffer(sn_gltf *gltf, int index)
{
    if (gltf->buffer_bytes[index].data)
        return true;
    const cJSON *buffer = sn_gltf_enter(gltf, &gltf->buffers, index);
    const char *uri = sn_gltf_string(gltf, buffer, "uri", NULL);
    size_t length = (size_t)sn_gltf_whole(gltf, buffer, "byteLength", 0);
    sn_span bytes = gltf->binary_chunk;
    sn_error error;
    if (gltf->failed)
        return false;
    if (uri && !sn_gltf_read_uri(gltf, uri, &bytes, &error))
        return sn_gltf_is_data_uri(uri) ? sn_gltf_fail(gltf, "%s", error.message)
                                        : sn_gltf_fail(gltf, "\"%.200s\": %s", uri, error.message);
    if (!uri && (index != 0 || !bytes.data))
        return sn_gltf_fail(gltf, "it has no URI, and is not the binary chunk of a .glb");
    if (bytes.size < length)
        return sn_gltf_fail(gltf, "it is cut short: %zu bytes of the %zu that it claims", bytes.size, length);
    gltf->buffer_bytes[index] = (sn_span){bytes.data, length};
    return true;
}

// `range` is the buffer view of that index, or its meshopt extension.
static sn_span read_range(sn_gltf *gltf, int index, const cJSON *range)
{
    int buffer = sn_gltf_required_index(gltf, range, "buffer", &gltf->buffers);
    size_t offset = (size_t)sn_gltf_whole(gltf, range, "byteOffset", 0);
    size_t length = (size_t)sn_gltf_whole(gltf, range, "byteLength", 0);
    if (gltf->failed || !read_buffer(gltf, buffer))
        return (sn_span){0};

    sn_span whole = gltf->buffer_bytes[buffer];
    sn_gltf_enter(gltf, &gltf->views, index);
    if (offset + length <= whole.size)
        return (sn_span){whole.data + offset, length};
    sn_gltf_fail(gltf, "it is out of bounds: it ends at byte %zu of a buffer of %zu", offset + length,
                 whole.size);
    return (sn_span){0};
}

bool sn_gltf_read_view(sn_gltf *gltf, int index, sn_span *bytes, size_t *stride)
{
    char place[sizeof gltf->place];
    memcpy(place, gltf->place, sizeof place);
    const cJSON *view = sn_gltf_enter(gltf, &gltf->views, index);
    const cJSON *meshopt = sn_gltf_meshopt_of(gltf, view);
    *stride = (size_t)sn_gltf_whole(gltf, view, "byteStride", 0);
    if (meshopt && !gltf->view_bytes[index].data)
        gltf->view_bytes[index] = sn_gltf_decode_meshopt(gltf, meshopt, read_range(gltf, index, meshopt));
    *bytes = meshopt ? gltf->view_bytes[index] : read_range(gltf, index, view);
    memcpy(gltf->place, place, sizeof place);
    return !gltf->failed;
}
