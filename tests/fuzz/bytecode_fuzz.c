// The reader of Lua's dumps, and the writers that trust what it found. What they write must read back.
#include "fuzz.h"

#include <stdlib.h>
#include <string.h>

#include "host/reload/bytecode.h"

enum { MAX_FUNCTIONS = 256, MAX_WRITTEN = 1 << 20, MAX_UPVALUES = 255 };

typedef struct output {
    unsigned char bytes[MAX_WRITTEN];
    size_t size;
} output;

static void append(void *context, const void *bytes, size_t size)
{
    output *out = context;
    if (size > MAX_WRITTEN - out->size)
        abort();
    memcpy(out->bytes + out->size, bytes, size);
    out->size += size;
}

static void find_variables(const bytecode *code, int function)
{
    bytecode_variable variable;
    for (int i = 0; i < MAX_UPVALUES && bytecode_find_variable(code, function, i, &variable); i++) {
        const unsigned char *name = (const unsigned char *)variable.name;
        if (name < code->bytes || name + variable.name_length > code->bytes + code->size ||
            variable.owner >= function)
            abort();
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static bytecode_function functions[MAX_FUNCTIONS], functions_again[MAX_FUNCTIONS + 1];
    static const uint64_t TAGS[MAX_FUNCTIONS] = {0};
    static output out;
    bytecode code, again;
    if (size > MAX_WRITTEN / 2 || !bytecode_read(&code, data, size, functions, MAX_FUNCTIONS))
        return 0;
    bytecode_writer writer = {.chunk_name = "@fuzz", .tags = TAGS, .write = append, .context = &out};
    for (int i = 0; i < code.function_count; i++) {
        find_variables(&code, i);
        out.size = 0;
        if (i == 0)
            bytecode_write_chunk(&code, &writer);
        else
            bytecode_write_factory(&code, i, &writer);
        if (!bytecode_read(&again, out.bytes, out.size, functions_again, MAX_FUNCTIONS + 1) ||
            again.function_count != functions[i].descendants + (i == 0 ? 1 : 2))
            abort();
    }
    return 0;
}
