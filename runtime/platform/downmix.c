#include "platform/downmix.h"

#include <string.h>

typedef enum place { LEFT, RIGHT, MIDDLE, BACK_LEFT, BACK_RIGHT, BACK, BASS } place;

// A side speaker counts as one at the back.
static const char PLACE_LETTERS[] = "LRMlrbB";
static const char *const LAYOUTS[][SN_DOWNMIX_CHANNELS] = {
    [SN_ORDER_OGG] = {"M", "LR", "LMR", "LRlr", "LMRlr", "LMRlrB", "LMRlrbB", "LMRlrlrB"},
    [SN_ORDER_WAV] = {"M", "LR", "LRM", "LRlr", "LRMlr", "LRMBlr", "LRMBblr", "LRMBlrlr"},
};

static const float WEIGHTS[][2] = {
    [LEFT] = {1, 0},
    [RIGHT] = {0, 1},
    [MIDDLE] = {0.70711f, 0.70711f},
    [BACK_LEFT] = {0.86603f, 0.5f},
    [BACK_RIGHT] = {0.5f, 0.86603f},
    [BACK] = {0.61237f, 0.61237f},
    [BASS] = {0.70711f, 0.70711f},
};

static sn_downmix downmix_for_layout(const char *layout)
{
    sn_downmix downmix = {(int)strlen(layout)};
    float sums[2] = {0};
    for (int i = 0; layout[i]; i++) {
        const float *weights = WEIGHTS[strchr(PLACE_LETTERS, layout[i]) - PLACE_LETTERS];
        memcpy(downmix.weights[i], weights, sizeof downmix.weights[i]);
        sums[0] += weights[0];
        sums[1] += weights[1];
    }
    float sum = sums[0] > sums[1] ? sums[0] : sums[1];
    // Five channels and more are seldom all loud at once, and would be too quiet with no risk of clipping.
    float gain = downmix.channel_count > 4 ? 2 : 1;
    for (int i = 0; i < 2 * downmix.channel_count; i++)
        downmix.weights[i / 2][i % 2] = gain * downmix.weights[i / 2][i % 2] / sum;
    return downmix;
}

sn_downmix sn_downmix_for(sn_channel_order order, int channel_count)
{
    return downmix_for_layout(LAYOUTS[order][channel_count > SN_DOWNMIX_CHANNELS ? 1 : channel_count - 1]);
}

sn_downmix sn_downmix_for_speakers(uint32_t mask, int channel_count)
{
    static const char SPEAKERS[] = "LRMBlrLRblr"; // by bit
    char layout[sizeof SPEAKERS] = {0};
    int count = 0;
    for (int bit = 0; SPEAKERS[bit]; bit++)
        if (mask >> bit & 1)
            layout[count++] = SPEAKERS[bit];
    return count == channel_count && count <= SN_DOWNMIX_CHANNELS
               ? downmix_for_layout(layout)
               : sn_downmix_for(SN_ORDER_WAV, channel_count);
}

void sn_downmix_frame(const sn_downmix *downmix, const float *samples, int16_t frame[2])
{
    for (int side = 0; side < 2; side++) {
        float sum = 0;
        for (int i = 0; i < downmix->channel_count; i++)
            sum += downmix->weights[i][side] * samples[i];
        frame[side] = (int16_t)(sum > 1 ? INT16_MAX : sum > -1 ? sum * INT16_MAX : -INT16_MAX);
    }
}
