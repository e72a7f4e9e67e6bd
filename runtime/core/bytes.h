// Writing and reading little-endian binary data, outside the heap. A failure sticks, so a caller checks once.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// All zero is empty.
typedef struct sn_writer {
    uint8_t *data;
    size_t size, capacity;
    bool failed; // memory ran out
} sn_writer;

void sn_writer_free(sn_writer *writer);
void sn_write_bytes(sn_writer *writer, const void *data, size_t size);
void sn_write_fixed(sn_writer *writer, uint64_t value, int bytes);
void sn_write_varint(sn_writer *writer, uint64_t value); // seven bits a byte, the low ones first
void sn_write_float(sn_writer *writer, float value);

typedef struct sn_reader {
    const uint8_t *data;
    size_t size; // what is left
    bool failed; // something was read past the end, and came back as zero
} sn_reader;

const uint8_t *sn_read_bytes(sn_reader *reader, uint64_t size); // NULL past the end
uint64_t sn_read_fixed(sn_reader *reader, int bytes);
uint64_t sn_read_varint(sn_reader *reader);
float sn_read_float(sn_reader *reader);
