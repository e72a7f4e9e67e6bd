// The text of BVH, OBJ and MTL files, on its way to Assimp.
#include "fuzz.h"

#include "import/convert/text.h"

#include <stdlib.h>
#include <string.h>

typedef bool respell_function(sn_importer *importer, sn_span *text, sn_error *error);

static void respell(respell_function *function, sn_span text)
{
    sn_error error = {""};
    sn_arena arena = sn_arena_make(SN_MAX_MODEL_BYTES, &error);
    sn_importer importer = {.arena = &arena, .error = &error};
    bool accepted = function(&importer, &text, &error);
    if (accepted ? memchr(text.data, '\0', text.size) || memchr(text.data, '\r', text.size)
                 : !error.message[0])
        abort();
    sn_arena_free(&arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    respell(sn_respell_bvh, (sn_span){data, size});
    respell(sn_respell_obj, (sn_span){data, size});
    respell(sn_respell_mtl, (sn_span){data, size});
    return 0;
}
