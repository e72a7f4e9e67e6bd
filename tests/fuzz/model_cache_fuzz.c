// An entry in the cache of converted models, with its key and checksum made right so that the rest is read.
#include "fuzz.h"

#include "import/convert/record.h"
#include "model/builder.h"
#include "use_model.h"

#include <string.h>

enum { KEY_OFFSET = 16 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    uint64_t key;
    if (size < KEY_OFFSET + sizeof key)
        return 0;
    uint8_t *record = malloc(size);
    if (!record)
        abort();
    sn_record_seal(memcpy(record, data, size), size);
    memcpy(&key, record + KEY_OFFSET, sizeof key);

    sn_error error;
    sn_import_options options = sn_default_import_options();
    sn_arena arena = sn_arena_make(0, &error);
    sn_importer importer = {
        .path = "/nonexistent/fuzz/model.fbx", .options = &options, .arena = &arena, .error = &error};
    if (sn_record_read(&importer, (sn_span){record, size}, key))
        use_model(sn_model_adopt(&importer.source, &arena, NULL, &error));
    else
        sn_arena_free(&arena);
    free(record);
    return 0;
}
