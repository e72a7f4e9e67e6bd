// Reads and rearranges the output of lua_dump. The format is private to Lua 5.4, so the reader checks its
// header and every length, and the reloader tries the whole mechanism once before it relies on it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// One function of a dump. Functions are numbered as they appear in the source, the main chunk being 0.
typedef struct bytecode_function {
    int parent;      // -1 for the main chunk
    int descendants; // they follow it directly
    int closure_pc;  // the parent's instruction that makes closures of it
    int upvalue_count, local_count, upvalue_name_count;
    size_t start, after_source, upvalues, locals, upvalue_names, end; // offsets into the dump
} bytecode_function;

typedef struct bytecode {
    const unsigned char *bytes; // not owned
    size_t size;
    bytecode_function *functions; // the caller's storage
    int function_count;
} bytecode;

// Fills `functions`. Returns false if the dump is damaged, of another format, or has more than `capacity`.
bool bytecode_read(bytecode *code, const void *dump, size_t size, bytecode_function *functions, int capacity);

// The variable that an upvalue captures.
typedef struct bytecode_variable {
    const char *name; // points into the dump, and is not terminated
    size_t name_length;
    int owner; // the function that declares it, or -1 for the chunk's _ENV
    int local; // its number among that function's locals
} bytecode_variable;

// False when the dump has no such upvalue, or was stripped of its names.
bool bytecode_find_variable(const bytecode *code, int function, int upvalue, bytecode_variable *variable);

// A dump is written with a tag after the chunk name of each function, behind a zero byte where no message
// shows it. That is how a closure tells which function of which version of which file it runs.
typedef struct bytecode_writer {
    const char *chunk_name;
    const uint64_t *tags; // one for each function
    void (*write)(void *context, const void *bytes, size_t size);
    void *context;
} bytecode_writer;

void bytecode_write_chunk(const bytecode *code, const bytecode_writer *writer);

// Writes a chunk that returns a new closure of `function` at each call, its upvalues waiting to be joined.
void bytecode_write_factory(const bytecode *code, int function, const bytecode_writer *writer);

// The tag in the `source` and `srclen` of a lua_Debug, or 0.
uint64_t bytecode_tag(const char *source, size_t length);
