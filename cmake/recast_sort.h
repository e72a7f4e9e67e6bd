// Read before each of Recast's and Detour's files. They sort with ties, which glibc's qsort keeps in order
// and those of other systems do not.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <stdlib.h>

void sn_stable_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *));

#define qsort sn_stable_qsort
