#include "tones.h"

#include "support/test.h"

#include <vorbis/vorbisenc.h>

#include <stdlib.h>
#include <string.h>

static double sample_of(double hertz, int rate, long frame, int channel)
{
    return channel == 0 ? TONE_AMPLITUDE * sin(2 * (double)SN_PI * hertz * (double)frame / rate) : 0;
}

static void append(tone_file *file, const void *bytes, size_t size)
{
    uint8_t *grown = realloc(file->bytes, file->size + size);
    if (!grown)
        abort();
    memcpy(grown + file->size, bytes, size);
    *file = (tone_file){grown, file->size + size};
}

static void append_number(tone_file *file, long value, int size)
{
    const uint8_t bytes[4] = {(uint8_t)value, (uint8_t)(value >> 8), (uint8_t)(value >> 16),
                              (uint8_t)(value >> 24)};
    append(file, bytes, (size_t)size);
}

tone_file tone_as_wav(double hertz, double seconds, int rate, int channels, int bits)
{
    long frames = lround(seconds * rate), frame_size = channels * bits / 8;
    tone_file file = {0};
    append(&file, "RIFF", 4);
    append_number(&file, 36 + frames * frame_size, 4);
    append(&file, "WAVEfmt \x10\0\0\0\1\0", 14);
    append_number(&file, channels, 2);
    append_number(&file, rate, 4);
    append_number(&file, rate * frame_size, 4);
    append_number(&file, frame_size, 2);
    append_number(&file, bits, 2);
    append(&file, "data", 4);
    append_number(&file, frames * frame_size, 4);
    for (long i = 0; i < frames * channels; i++) {
        long value = lround(ldexp(sample_of(hertz, rate, i / channels, (int)(i % channels)), bits - 1));
        append_number(&file, bits == 8 ? value + 128 : value, bits / 8);
    }
    return file;
}

static void append_pages(tone_file *file, ogg_stream_state *stream,
                         int (*next)(ogg_stream_state *, ogg_page *))
{
    for (ogg_page page; next(stream, &page);) {
        append(file, page.header, (size_t)page.header_len);
        append(file, page.body, (size_t)page.body_len);
    }
}

tone_file tone_chain(tone_file first, tone_file second)
{
    append(&first, second.bytes, second.size);
    free(second.bytes);
    return first;
}

tone_file tone_as_ogg(double hertz, double seconds, int rate, int channels)
{
    return tone_in_ogg_channel(hertz, seconds, rate, channels, 0);
}

tone_file tone_in_ogg_channel(double hertz, double seconds, int rate, int channels, int channel)
{
    vorbis_info info;
    vorbis_comment comment;
    vorbis_dsp_state encoder;
    vorbis_block block;
    ogg_stream_state stream;
    ogg_packet packets[3];
    vorbis_info_init(&info);
    assert_int_equal(vorbis_encode_setup_vbr(&info, channels, rate, 0.6f), 0);
    int is_coupled = channels <= 2; // libvorbis leaks when it sets up coupled 5.1
    assert_int_equal(vorbis_encode_ctl(&info, OV_ECTL_COUPLING_SET, &is_coupled), 0);
    assert_int_equal(vorbis_encode_setup_init(&info), 0);
    vorbis_comment_init(&comment);
    vorbis_analysis_init(&encoder, &info);
    vorbis_block_init(&encoder, &block);
    ogg_stream_init(&stream, rate); // the links of a chain need different numbers
    vorbis_analysis_headerout(&encoder, &comment, &packets[0], &packets[1], &packets[2]);
    for (int i = 0; i < 3; i++)
        ogg_stream_packetin(&stream, &packets[i]);
    tone_file file = {0};
    append_pages(&file, &stream, ogg_stream_flush);

    for (int done = 0, count = 1; count > 0; done += count) {
        count = sn_mini(1024, (int)lround(seconds * rate) - done);
        float **samples = vorbis_analysis_buffer(&encoder, 1024);
        for (int i = 0; i < count * channels; i++)
            samples[i % channels][i / channels] =
                (float)sample_of(hertz, rate, done + i / channels, i % channels - channel);
        vorbis_analysis_wrote(&encoder, count);
        while (vorbis_analysis_blockout(&encoder, &block) == 1) {
            vorbis_analysis(&block, &packets[0]);
            ogg_stream_packetin(&stream, &packets[0]);
        }
        append_pages(&file, &stream, ogg_stream_pageout);
    }
    ogg_stream_clear(&stream);
    vorbis_block_clear(&block);
    vorbis_dsp_clear(&encoder);
    vorbis_comment_clear(&comment);
    vorbis_info_clear(&info);
    return file;
}
