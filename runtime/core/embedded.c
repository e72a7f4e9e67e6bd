#include "core/embedded.h"

#include <string.h>

const sn_embedded_file *sn_embedded_find(const sn_embedded_file *list, const char *path)
{
    for (; list->path; list++)
        if (strcmp(list->path, path) == 0)
            return list;
    return NULL;
}
