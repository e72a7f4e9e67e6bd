#include "recast_sort.h"

#include <cstring>
#include <vector>

void sn_stable_qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    char *bytes = static_cast<char *>(items);
    std::vector<char> copy(bytes, bytes + count * size);
    std::vector<const char *> order(count);
    for (size_t i = 0; i < count; i++)
        order[i] = &copy[i * size];
    std::stable_sort(order.begin(), order.end(),
                     [=](const char *a, const char *b) { return compare(a, b) < 0; });
    for (size_t i = 0; i < count; i++)
        memcpy(bytes + i * size, order[i], size);
}
