#include "platform/speaker.h"

#include "platform/descriptor.h"
#include "platform/sdl.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __EMSCRIPTEN__ // a page mixes between frames, so a buffer has to outlast a slow one
enum { BUFFER_FRAMES = 2048 };
#else
enum { BUFFER_FRAMES = 512 };
#endif

struct sn_speaker {
    SDL_AudioDeviceID device;
    sn_mixer *mixer;
};

static void SDLCALL fill(void *mixer, Uint8 *bytes, int size)
{
    sn_mixer_mix(mixer, (float *)(void *)bytes, size / (int)(2 * sizeof(float)));
}

static SDL_AudioDeviceID open_device(sn_mixer *mixer, sn_error *error)
{
    SDL_AudioSpec format = {.freq = SN_MIXER_RATE,
                            .format = AUDIO_F32SYS,
                            .channels = 2,
                            .samples = BUFFER_FRAMES,
                            .callback = fill,
                            .userdata = mixer};
    bool started = sn_sdl_start(SDL_INIT_AUDIO);
    SDL_AudioDeviceID device = started ? SDL_OpenAudioDevice(NULL, 0, &format, NULL, 0) : 0;
    if (!device)
        sn_fail(error, "there is no sound device (%s)", SDL_GetError());
    if (started && !device)
        sn_sdl_stop(SDL_INIT_AUDIO);
    return device;
}

// ALSA writes a page of its own complaints to standard error for each card that it does not find.
static SDL_AudioDeviceID open_device_quietly(sn_mixer *mixer, sn_error *error)
{
    int saved = dup(STDERR_FILENO), nowhere = saved < 0 ? -1 : open(SN_NULL_DEVICE, O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDERR_FILENO);
        close(nowhere);
    }
    SDL_AudioDeviceID device = open_device(mixer, error);
    if (saved >= 0) {
        dup2(saved, STDERR_FILENO);
        close(saved);
    }
    return device;
}

sn_speaker *sn_speaker_open(sn_error *error)
{
    sn_speaker *speaker = calloc(1, sizeof *speaker);
    sn_mixer *mixer = sn_mixer_create();
    if (speaker && mixer) {
        *speaker = (sn_speaker){open_device_quietly(mixer, error), mixer};
        if (speaker->device)
            return speaker;
    } else {
        sn_fail(error, "there is no memory left for sound");
    }
    sn_mixer_destroy(mixer);
    free(speaker);
    return NULL;
}

void sn_speaker_close(sn_speaker *speaker)
{
    if (!speaker)
        return;
    SDL_CloseAudioDevice(speaker->device);
    sn_sdl_stop(SDL_INIT_AUDIO);
    sn_mixer_destroy(speaker->mixer);
    free(speaker);
}

void sn_speaker_play(sn_speaker *speaker, const sn_voice voices[SN_MIXER_CHANNELS], bool paused)
{
    SDL_LockAudioDevice(speaker->device);
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        sn_mixer_set(speaker->mixer, i, &voices[i]);
    SDL_UnlockAudioDevice(speaker->device);
    SDL_PauseAudioDevice(speaker->device, paused);
}
