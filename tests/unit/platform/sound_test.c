#include "support/test.h"

#include "platform/sound.h"
#include "tones.h"

#include <SDL.h>

#include <stdlib.h>
#include <string.h>

static size_t largest_request;

static void *note_request(size_t size)
{
    largest_request = SDL_max(largest_request, size);
    return malloc(size);
}

TEST(a_wav_that_claims_gigabytes_plays_what_it_has_and_allocates_no_more)
{
    tone_file file = tone_as_wav(440, 0.25, 8000, 1, 16);
    uint8_t *data_chunk = memmem(file.bytes, file.size, "data", 4);
    memset(data_chunk + 4, 0xff, 4);
    SDL_SetMemoryFunctions(note_request, calloc, realloc, free);
    sn_sound *sound = sn_sound_decode(file.bytes, file.size, NULL);
    assert_non_null(sound);
    assert_near(sn_sound_duration(sound), 0.25, 0);
    assert_in_range(largest_request, 1, file.size);
    sn_sound_destroy(sound);
    free(file.bytes);
}

// One frame of 16 bits, with a single channel at half of full scale.
static void hear_wav_channel(int channel_count, uint8_t speakers, int channel, float heard[2])
{
    uint8_t file[68 + 16] =
        "RIFF\x4c\0\0\0WAVEfmt \x28\0\0\0\xfe\xff?\0\x40\x1f\0\0\0\0\0\0?\0\x10\0\x16\0\x10\0?\0\0\0"
        "\1\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71"
        "data?";
    file[22] = (uint8_t)channel_count;
    file[32] = file[64] = (uint8_t)(2 * channel_count);
    file[40] = speakers;
    file[68 + 2 * channel + 1] = 0x40;
    sn_sound *sound = sn_sound_decode(file, sizeof file, NULL);
    assert_non_null(sound);
    sn_sound_reader *reader = sn_sound_reader_create(sound);
    assert_true(sn_sound_reader_next(reader, heard));
    sn_sound_reader_destroy(reader);
    sn_sound_destroy(sound);
}

TEST(a_surround_wav_is_folded_by_the_weights_of_rfc_7845_and_its_own_speakers)
{
    const float weights[6][2] = {{0.529f, 0},      {0, 0.529f},      {0.374f, 0.374f},
                                 {0.374f, 0.374f}, {0.458f, 0.265f}, {0.265f, 0.458f}};
    float heard[2];
    for (int channel = 0; channel < 6; channel++) {
        hear_wav_channel(6, channel % 2 ? 0x3f : 0, channel, heard);
        for (int side = 0; side < 2; side++)
            assert_near(2 * heard[side], weights[channel][side], 1e-3);
    }
    hear_wav_channel(4, 0x0f, 2, heard); // 3.1, whose third is the centre, where a quad's is back left
    assert_true(heard[0] > 0.1f && heard[0] == heard[1]);
}

int main(void)
{
    return RUN_TESTS(
        cmocka_unit_test(a_wav_that_claims_gigabytes_plays_what_it_has_and_allocates_no_more),
        cmocka_unit_test(a_surround_wav_is_folded_by_the_weights_of_rfc_7845_and_its_own_speakers));
}
