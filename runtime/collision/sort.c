#include "collision/sort.h"

#include <string.h>

enum { FEW_KEYS = 48 };

static void insertion_sort(uint64_t *keys, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        uint64_t key = keys[i];
        size_t at = i;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
}

static void distribute_by_byte(const uint64_t *from, uint64_t *to, size_t count, int shift)
{
    size_t starts[257] = {0};
    for (size_t i = 0; i < count; i++)
        starts[((from[i] >> shift) & 255) + 1]++;
    for (int i = 1; i < 256; i++)
        starts[i] += starts[i - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[(from[i] >> shift) & 255]++] = from[i];
}

void sn_sort_keys(uint64_t *keys, uint64_t *spare, size_t count)
{
    if (count <= FEW_KEYS) {
        insertion_sort(keys, count);
        return;
    }
    uint64_t varying = 0;
    for (size_t i = 1; i < count; i++)
        varying |= keys[i] ^ keys[0];

    uint64_t *from = keys, *to = spare;
    for (int shift = 0; shift < 64; shift += 8) {
        if (((varying >> shift) & 255) == 0)
            continue;
        distribute_by_byte(from, to, count, shift);
        uint64_t *filled = to;
        to = from;
        from = filled;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}

uint32_t sn_sortable_float(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits >> 31 ? ~bits : bits | 0x80000000U;
}
