#include "host/reload/bytecode.h"

#include <limits.h>
#include <string.h>

// Signature, version 5.4, format 0, conversion check, then the sizes of an instruction, integer and number.
static const unsigned char SIGNATURE[] = {0x1b, 'L',  'u',  'a',  0x54, 0, 0x19, 0x93,
                                          '\r', '\n', 0x1a, '\n', 4,    8, 8};

enum {
    HEADER_SIZE = sizeof SIGNATURE + 16, // a sample integer and a sample number follow
    MAX_NESTING = 250,                   // Lua's compiler stops at 200
    TAG_SIZE = 1 + sizeof(uint64_t),
    UPVALUE_SIZE = 3, // whether it is a register of the parent, its index there, its kind
    OP_RETURN1 = 72,
    OP_CLOSURE = 79,
    OPCODE_MASK = 0x7f,
    OPERAND_BX_SHIFT = 15,
};

enum {
    CONSTANT_NIL = 0,
    CONSTANT_FALSE = 1,
    CONSTANT_TRUE = 17,
    CONSTANT_INTEGER = 3,
    CONSTANT_FLOAT = 19,
    CONSTANT_SHORT_STRING = 4,
    CONSTANT_LONG_STRING = 20,
};

// After a failure every read gives zero, so that loops end and one check at the end is enough.
typedef struct reader {
    const unsigned char *bytes;
    size_t size, at;
    bool failed;
} reader;

static void skip(reader *in, size_t size)
{
    if (size > in->size - in->at)
        in->failed = true;
    else
        in->at += size;
}

static int read_byte(reader *in)
{
    skip(in, 1);
    return in->failed ? 0 : in->bytes[in->at - 1];
}

// Seven bits to a byte, the highest first. The last byte has its top bit set.
static int read_count(reader *in)
{
    int value = 0;
    while (!in->failed && value <= INT_MAX >> 7) {
        int byte = read_byte(in);
        value = value << 7 | (byte & 0x7f);
        if (byte & 0x80)
            return value;
    }
    in->failed = true;
    return 0;
}

// Returns the length of the string, which ends where the reader now is.
static size_t skip_string(reader *in)
{
    int stored = read_count(in); // the length plus one, or zero for no string
    size_t length = stored > 0 ? (size_t)stored - 1 : 0;
    skip(in, length);
    return in->failed ? 0 : length;
}

static void skip_constants(reader *in)
{
    for (int left = read_count(in); left > 0 && !in->failed; left--) {
        int type = read_byte(in);
        if (type == CONSTANT_INTEGER || type == CONSTANT_FLOAT)
            skip(in, 8);
        else if (type == CONSTANT_SHORT_STRING || type == CONSTANT_LONG_STRING)
            skip_string(in);
        else if (type != CONSTANT_NIL && type != CONSTANT_FALSE && type != CONSTANT_TRUE)
            in->failed = true;
    }
}

static void read_debug_information(reader *in, bytecode_function *function)
{
    skip(in, (size_t)read_count(in)); // one line delta for each instruction
    for (int left = read_count(in); left > 0 && !in->failed; left--) {
        read_count(in); // an instruction
        read_count(in); // and its line
    }
    function->local_count = read_count(in);
    function->locals = in->at;
    for (int i = 0; i < function->local_count && !in->failed; i++) {
        skip_string(in);
        read_count(in);
        read_count(in);
    }
    function->upvalue_name_count = read_count(in);
    function->upvalue_names = in->at;
    for (int i = 0; i < function->upvalue_name_count && !in->failed; i++)
        skip_string(in);
}

// The compiler emits one OP_CLOSURE for each child, in order. Returns the next one's position from `pc` on.
static int find_closure(reader *in, size_t code, int instruction_count, int pc, int child)
{
    for (; pc < instruction_count && !in->failed; pc++) {
        uint32_t instruction;
        memcpy(&instruction, in->bytes + code + (size_t)pc * sizeof instruction, sizeof instruction);
        if ((instruction & OPCODE_MASK) == OP_CLOSURE && instruction >> OPERAND_BX_SHIFT == (uint32_t)child)
            return pc;
    }
    in->failed = true;
    return 0;
}

static void read_function(reader *in, bytecode *code, int capacity, int parent, int closure_pc, int depth)
{
    if (code->function_count == capacity || depth > MAX_NESTING) {
        in->failed = true;
        return;
    }
    int index = code->function_count++;
    bytecode_function *function = &code->functions[index];
    *function = (bytecode_function){.parent = parent, .closure_pc = closure_pc, .start = in->at};
    skip_string(in);
    function->after_source = in->at;
    read_count(in); // first line
    read_count(in); // last line
    skip(in, 3);    // parameter count, whether it takes varargs, stack size

    int instruction_count = read_count(in);
    size_t instructions = in->at;
    skip(in, (size_t)instruction_count * sizeof(uint32_t));
    skip_constants(in);

    function->upvalue_count = read_count(in);
    function->upvalues = in->at;
    skip(in, (size_t)function->upvalue_count * UPVALUE_SIZE);

    int child_count = read_count(in);
    for (int child = 0, pc = 0; child < child_count && !in->failed; child++) {
        pc = find_closure(in, instructions, instruction_count, pc, child);
        read_function(in, code, capacity, index, pc, depth + 1);
    }
    function->descendants = code->function_count - 1 - index;
    read_debug_information(in, function);
    function->end = in->at;
}

bool bytecode_read(bytecode *code, const void *dump, size_t size, bytecode_function *functions, int capacity)
{
    *code = (bytecode){.bytes = dump, .size = size, .functions = functions};
    if (size <= HEADER_SIZE || memcmp(dump, SIGNATURE, sizeof SIGNATURE) != 0)
        return false;
    reader in = {.bytes = dump, .size = size, .at = HEADER_SIZE + 1}; // past the chunk's upvalue count
    read_function(&in, code, capacity, -1, 0, 0);
    return !in.failed && in.at == size;
}

// Locals take registers in the order they are listed, so a register belongs to the nth local in scope. A
// `local function` comes into scope one instruction after its closure is made, yet can capture itself.
static int find_local(const bytecode *code, const bytecode_function *owner, int slot, int pc)
{
    reader in = {.bytes = code->bytes, .size = code->size, .at = owner->locals};
    for (int local = 0; local < owner->local_count; local++) {
        skip_string(&in);
        int first_pc = read_count(&in);
        int end_pc = read_count(&in);
        if (first_pc - 1 <= pc && pc < end_pc && slot-- == 0)
            return local;
    }
    return -1;
}

bool bytecode_find_variable(const bytecode *code, int function, int upvalue, bytecode_variable *variable)
{
    const bytecode_function *user = &code->functions[function];
    if (upvalue >= user->upvalue_name_count)
        return false;
    reader in = {.bytes = code->bytes, .size = code->size, .at = user->upvalue_names};
    for (int i = 0; i <= upvalue; i++)
        variable->name_length = skip_string(&in);
    variable->name = (const char *)code->bytes + in.at - variable->name_length;

    for (; user->parent >= 0; user = &code->functions[user->parent]) {
        if (upvalue >= user->upvalue_count)
            return false;
        const unsigned char *capture = code->bytes + user->upvalues + (size_t)upvalue * UPVALUE_SIZE;
        if (capture[0]) {
            variable->owner = user->parent;
            variable->local = find_local(code, &code->functions[user->parent], capture[1], user->closure_pc);
            return variable->local >= 0;
        }
        upvalue = capture[1];
    }
    variable->owner = -1;
    variable->local = 0;
    return true;
}

static void write_bytes(const bytecode_writer *out, const void *bytes, size_t size)
{
    out->write(out->context, bytes, size);
}

static void write_range(const bytecode *code, size_t from, size_t to, const bytecode_writer *out)
{
    write_bytes(out, code->bytes + from, to - from);
}

static void write_count(const bytecode_writer *out, size_t value)
{
    unsigned char digits[10];
    size_t first = sizeof digits;
    do {
        digits[--first] = value & 0x7f;
        value >>= 7;
    } while (value != 0);
    digits[sizeof digits - 1] |= 0x80;
    write_bytes(out, digits + first, sizeof digits - first);
}

static void write_source(const bytecode_writer *out, int function)
{
    size_t length = strlen(out->chunk_name);
    write_count(out, length + TAG_SIZE + 1);
    write_bytes(out, out->chunk_name, length + 1);
    write_bytes(out, &out->tags[function], sizeof out->tags[function]);
}

// Copies a function from offset `from` to its end, tagging those nested in it.
static void write_rest(const bytecode *code, int function, size_t from, const bytecode_writer *out)
{
    for (int i = function + 1; i <= function + code->functions[function].descendants; i++) {
        write_range(code, from, code->functions[i].start, out);
        write_source(out, i);
        from = code->functions[i].after_source;
    }
    write_range(code, from, code->functions[function].end, out);
}

void bytecode_write_chunk(const bytecode *code, const bytecode_writer *writer)
{
    write_range(code, 0, code->functions[0].start, writer);
    write_source(writer, 0);
    write_rest(code, 0, code->functions[0].after_source, writer);
}

void bytecode_write_factory(const bytecode *code, int function, const bytecode_writer *writer)
{
    // One upvalue; no source and no lines; no parameters, no varargs, two registers; two instructions.
    static const unsigned char OPENING[] = {1, 0x80, 0x80, 0x80, 0, 0, 2, 0x82};
    static const uint32_t INSTRUCTIONS[] = {OP_CLOSURE, OP_RETURN1};
    // No constants; one upvalue; one child.
    static const unsigned char MIDDLE[] = {0x80, 0x81, 1, 0, 0, 0x81};
    static const unsigned char FIRST_UPVALUE_OF_PARENT[UPVALUE_SIZE] = {0, 0, 0};
    static const unsigned char NO_DEBUG_INFORMATION[] = {0x80, 0x80, 0x80, 0x80};

    write_range(code, 0, HEADER_SIZE, writer);
    write_bytes(writer, OPENING, sizeof OPENING);
    write_bytes(writer, INSTRUCTIONS, sizeof INSTRUCTIONS);
    write_bytes(writer, MIDDLE, sizeof MIDDLE);

    const bytecode_function *child = &code->functions[function];
    write_source(writer, function);
    write_range(code, child->after_source, child->upvalues, writer);
    for (int i = 0; i < child->upvalue_count; i++)
        write_bytes(writer, FIRST_UPVALUE_OF_PARENT, UPVALUE_SIZE);
    write_rest(code, function, child->upvalues + (size_t)child->upvalue_count * UPVALUE_SIZE, writer);

    write_bytes(writer, NO_DEBUG_INFORMATION, sizeof NO_DEBUG_INFORMATION);
}

uint64_t bytecode_tag(const char *source, size_t length)
{
    uint64_t tag = 0;
    if (length > TAG_SIZE && source[0] == '@' && source[length - TAG_SIZE] == '\0')
        memcpy(&tag, source + length - sizeof tag, sizeof tag);
    return tag;
}
