// glTF, as text and as .glb. The folder does not exist, so a URI can name no file.
#include "fuzz.h"

#include "import/import.h"
#include "use_model.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    sn_error error = {""};
    sn_model *model =
        sn_model_load_bytes("/nonexistent/fuzz/model.gltf", (sn_span){data, size}, NULL, &error);
    if (!model && !error.message[0])
        abort();
    use_model(model);
    return 0;
}
