// FBX, BVH and OBJ: converted by Assimp in a child process, and cached.
#pragma once

#include "import/importer.h"

typedef enum sn_convert_format {
    SN_CONVERT_NONE,
    SN_CONVERT_FBX,
    SN_CONVERT_BVH,
    SN_CONVERT_OBJ
} sn_convert_format;

sn_convert_format sn_convert_format_of(const char *path);

// Fills the importer's source from the cache, or else by converting.
bool sn_import_converted(sn_importer *importer, sn_span file);
