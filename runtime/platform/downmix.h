// Folds any number of channels into stereo, with the weights of RFC 7845, section 5.1.1.5.
#pragma once

#include <stdint.h>

enum { SN_DOWNMIX_CHANNELS = 8 };

// Ogg puts the centre between left and right. WAV and FLAC put it after them.
typedef enum sn_channel_order { SN_ORDER_OGG, SN_ORDER_WAV } sn_channel_order;

typedef struct sn_downmix {
    int channel_count;                     // those that are heard, from the first
    float weights[SN_DOWNMIX_CHANNELS][2]; // in the left and the right
} sn_downmix;

// Beyond eight channels no format gives them places, and the first two are heard.
sn_downmix sn_downmix_for(sn_channel_order order, int channel_count);

// For a WAV file that says which speakers it has, with a bit each. If those are not one for each channel, all
// at ear level, it is as `sn_downmix_for`.
sn_downmix sn_downmix_for_speakers(uint32_t mask, int channel_count);

// `samples` has one for each channel that is heard, from -1 to 1.
void sn_downmix_frame(const sn_downmix *downmix, const float *samples, int16_t frame[2]);
