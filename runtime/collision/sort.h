// Sorting in linear time.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Sorts `keys` upwards. `spare` is working space for as many keys.
void sn_sort_keys(uint64_t *keys, uint64_t *spare, size_t count);

// An integer that orders as the float does.
uint32_t sn_sortable_float(float value);
