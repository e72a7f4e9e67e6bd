// The sound device, fed by a mixer on a thread of its own.
#pragma once

#include "platform/mixer.h"

typedef struct sn_speaker sn_speaker;

// Fails, saying why, when there is no device.
sn_speaker *sn_speaker_open(sn_error *error);
void sn_speaker_close(sn_speaker *speaker);

// Sets every channel at once. While paused, each keeps its place.
void sn_speaker_play(sn_speaker *speaker, const sn_voice voices[SN_MIXER_CHANNELS], bool paused);
