#include "model/influences.h"

#include "core/assert.h"

bool sn_influences_add(sn_influences *influences, uint16_t bone, float weight)
{
    uint16_t *bones = influences->bones;
    float *weights = influences->weights;
    if (!(weight > 0))
        return true;
    int place = 0;
    while (place < SN_MAX_INFLUENCES && weights[place] > 0 && bones[place] != bone)
        place++;
    bool has_room = place < SN_MAX_INFLUENCES;
    if (has_room)
        weight += weights[place];
    else if (weight <= weights[--place])
        return false;

    for (; place > 0 && weights[place - 1] < weight; place--) {
        bones[place] = bones[place - 1];
        weights[place] = weights[place - 1];
    }
    bones[place] = bone;
    weights[place] = weight;
    return has_room;
}

int sn_influences_normalize(sn_influences *influences)
{
    float sum = 0;
    int count = 0;
    for (; count < SN_MAX_INFLUENCES && influences->weights[count] > 0; count++) {
        SN_ASSERT(count == 0 || influences->weights[count] <= influences->weights[count - 1]);
        sum += influences->weights[count];
    }
    for (int i = 0; i < count; i++)
        influences->weights[i] /= sum;
    return count;
}
