#include "platform/sound_parts.h"

#include <string.h>

#define OGG_FLAC "\177FLAC"

enum { OGG_SERIAL = 14, OGG_SEGMENT_COUNT = 26, OGG_HEADER_SIZE = 27, OGG_FLAC_PREFIX_SIZE = 9 };

typedef struct mp3_frame {
    size_t size;          // 0 if there is no frame
    int format;           // its version, its rate, and whether it is mono
    bool is_summary;      // an encoder's first frame, which has no sound
    uint32_t frames_left; // as a summary states it, or 0
} mp3_frame;

static bool has(const uint8_t *bytes, size_t size, size_t at, const char *magic, size_t length)
{
    return at + length <= size && memcmp(bytes + at, magic, length) == 0;
}

// Such a page holds nothing else, so it has one segment.
size_t sn_find_ogg_stream(const uint8_t *bytes, size_t size, size_t at, const char *packet)
{
    while (at < size && !(has(bytes, size, at, "OggS\0\2", 6) &&
                          has(bytes, size, at + OGG_HEADER_SIZE + 1, packet, strlen(packet))))
        at++;
    return at < size ? at : size;
}

// The packets are the plain file's blocks and frames, after a prefix.
bool sn_unwrap_ogg_flac(const uint8_t *bytes, size_t size, sn_writer *flac)
{
    size_t first = has(bytes, size, 0, "OggS", 4) ? sn_find_ogg_stream(bytes, size, 0, OGG_FLAC) : size;
    for (size_t page = first, end; page + OGG_HEADER_SIZE <= size; page = end) {
        size_t lengths = page + OGG_HEADER_SIZE, body = lengths + bytes[page + OGG_SEGMENT_COUNT];
        end = body;
        for (size_t i = lengths; i < body && i < size; i++)
            end += bytes[i];
        body += page == first ? OGG_FLAC_PREFIX_SIZE : 0;
        size_t stop = end < size ? end : size;
        if (body < stop && memcmp(bytes + page + OGG_SERIAL, bytes + first + OGG_SERIAL, 4) == 0)
            sn_write_bytes(flac, bytes + body, stop - body);
    }
    return first < size;
}

static size_t find_flac(const uint8_t *bytes, size_t size, size_t at)
{
    // The name, and the header of STREAMINFO, which may be the last block.
    while (at < size && !has(bytes, size, at, "fLaC\0\0\0\42", 8) &&
           !has(bytes, size, at, "fLaC\200\0\0\42", 8))
        at++;
    return at < size ? at : size;
}

static size_t skip_id3_tag(const uint8_t *bytes, size_t size, size_t at)
{
    enum { HEADER_SIZE = 10 };
    if (at + HEADER_SIZE > size || !has(bytes, size, at, "ID3", 3))
        return at;
    size_t length = 0;
    for (size_t i = 6; i < HEADER_SIZE; i++)
        length = length << 7 | (bytes[at + i] & 0x7f);
    return at + HEADER_SIZE + length;
}

// Layer III of MPEG 1, 2 or 2.5.
static mp3_frame read_frame(const uint8_t *bytes, size_t size, size_t at)
{
    static const int KILOBITS[2][16] = {{0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160},
                                        {0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320}};
    static const int RATES[4][4] = {{11025, 12000, 8000}, {0}, {22050, 24000, 16000}, {44100, 48000, 32000}};
    if (at + 4 > size || bytes[at] != 0xff || (bytes[at + 1] & 0xe6) != 0xe2)
        return (mp3_frame){0};
    int version = bytes[at + 1] >> 3 & 3, rate = RATES[version][bytes[at + 2] >> 2 & 3];
    bool is_mpeg1 = version == 3, is_mono = bytes[at + 3] >> 6 == 3;
    int kilobits = KILOBITS[is_mpeg1][bytes[at + 2] >> 4], padding = bytes[at + 2] >> 1 & 1;
    if (rate == 0 || kilobits == 0)
        return (mp3_frame){0};
    size_t tag = at + 4 + (is_mpeg1 ? (is_mono ? 17 : 32) : (is_mono ? 9 : 17)); // after the side information
    mp3_frame frame = {(size_t)((is_mpeg1 ? 144000 : 72000) * kilobits / rate + padding), 2 * rate + is_mono,
                       has(bytes, size, tag, "Xing", 4) || has(bytes, size, tag, "Info", 4)};
    if (frame.is_summary && tag + 12 <= size && bytes[tag + 7] & 1)
        for (size_t i = tag + 8; i < tag + 12; i++)
            frame.frames_left = frame.frames_left << 8 | bytes[i];
    return frame;
}

// Three frames in a row, as a tag's picture may hold what looks like one.
static size_t find_frames(const uint8_t *bytes, size_t size, size_t at)
{
    for (; (at = skip_id3_tag(bytes, size, at)) < size; at++) {
        mp3_frame first = read_frame(bytes, size, at), second = read_frame(bytes, size, at + first.size);
        if (first.size > 0 && second.format == first.format &&
            read_frame(bytes, size, at + first.size + second.size).format == first.format)
            return at;
    }
    return size;
}

// It ends at another summary, at a change of format, or after as many frames as it states.
static sn_sound_part first_mp3(const uint8_t *bytes, size_t size)
{
    size_t at = find_frames(bytes, size, 0);
    mp3_frame first = read_frame(bytes, size, at);
    at += first.size;
    for (uint32_t count = 0; at < size; count++) {
        mp3_frame frame = read_frame(bytes, size, at);
        bool is_over = first.frames_left > 0 && count == first.frames_left;
        size_t next =
            frame.format == first.format && !frame.is_summary && !is_over ? at : find_frames(bytes, size, at);
        frame = read_frame(bytes, size, next);
        if (next < size && (is_over || frame.is_summary || frame.format != first.format))
            return (sn_sound_part){at, next};
        at = next + frame.size;
    }
    return (sn_sound_part){size, size};
}

sn_sound_part sn_sound_first_part(const uint8_t *bytes, size_t size)
{
    size_t start = skip_id3_tag(bytes, size, 0), next = size;
    if (has(bytes, size, start, "fLaC", 4)) {
        next = find_flac(bytes, size, start + 1);
    } else if (has(bytes, size, 0, "OggS", 4)) {
        // The streams that play together all begin before any has a second page.
        size_t at = 0;
        while (has(bytes, size, at, "OggS\0\2", 6) && at + OGG_HEADER_SIZE < size)
            at += OGG_HEADER_SIZE + 1 + (size_t)bytes[at + OGG_HEADER_SIZE];
        next = sn_find_ogg_stream(bytes, size, at > 0 ? at : 1, "");
    } else {
        return first_mp3(bytes, size);
    }
    return (sn_sound_part){next, next};
}
