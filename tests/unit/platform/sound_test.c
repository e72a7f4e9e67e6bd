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

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_wav_that_claims_gigabytes_plays_what_it_has_and_allocates_no_more));
}
