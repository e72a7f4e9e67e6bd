// WAV and Ogg files. What loads must play, at any pitch, within full scale.
#include "fuzz.h"

#include "platform/mixer.h"

#include <stdlib.h>

enum { FRAMES = 512 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sn_sound *sound = sn_sound_decode(data, size, NULL);
    if (!sound)
        return 0;
    sn_mixer *mixer = sn_mixer_create();
    sn_mixer_set(mixer, 0, &(sn_voice){sound, 1, sn_sound_duration(sound) * 0.99, {1, 1}, 16, true});
    float samples[2 * FRAMES];
    sn_mixer_mix(mixer, samples, FRAMES);
    for (int i = 0; i < 2 * FRAMES; i++)
        if (!(fabsf(samples[i]) <= 1))
            abort();
    sn_mixer_destroy(mixer);
    sn_sound_destroy(sound);
    return 0;
}
