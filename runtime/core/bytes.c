#include "core/bytes.h"

#include <stdlib.h>
#include <string.h>

void sn_writer_free(sn_writer *writer)
{
    free(writer->data);
    *writer = (sn_writer){0};
}

void sn_write_bytes(sn_writer *writer, const void *data, size_t size)
{
    if (writer->failed || size == 0)
        return;
    if (size > writer->capacity - writer->size) {
        size_t capacity = 2 * (writer->size + size) + 64;
        uint8_t *grown = realloc(writer->data, capacity);
        if (!grown) {
            writer->failed = true;
            return;
        }
        writer->data = grown;
        writer->capacity = capacity;
    }
    memcpy(writer->data + writer->size, data, size);
    writer->size += size;
}

void sn_write_fixed(sn_writer *writer, uint64_t value, int bytes)
{
    uint8_t digits[sizeof value];
    for (int i = 0; i < bytes; i++)
        digits[i] = (uint8_t)(value >> (8 * i));
    sn_write_bytes(writer, digits, (size_t)bytes);
}

void sn_write_varint(sn_writer *writer, uint64_t value)
{
    for (; value >= 0x80; value >>= 7)
        sn_write_fixed(writer, (value & 0x7f) | 0x80, 1);
    sn_write_fixed(writer, value, 1);
}

void sn_write_float(sn_writer *writer, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    sn_write_fixed(writer, bits, sizeof bits);
}

const uint8_t *sn_read_bytes(sn_reader *reader, uint64_t size)
{
    if (reader->failed || size > reader->size) {
        reader->failed = true;
        return NULL;
    }
    const uint8_t *bytes = reader->data;
    if (size > 0)
        reader->data += size;
    reader->size -= size;
    return bytes;
}

uint64_t sn_read_fixed(sn_reader *reader, int bytes)
{
    const uint8_t *digits = sn_read_bytes(reader, (uint64_t)bytes);
    uint64_t value = 0;
    for (int i = 0; digits && i < bytes; i++)
        value |= (uint64_t)digits[i] << (8 * i);
    return value;
}

uint64_t sn_read_varint(sn_reader *reader)
{
    uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint64_t digit = sn_read_fixed(reader, 1);
        value |= (digit & 0x7f) << shift;
        if (digit < 0x80)
            return value;
    }
    reader->failed = true;
    return 0;
}

float sn_read_float(sn_reader *reader)
{
    uint32_t bits = (uint32_t)sn_read_fixed(reader, sizeof bits);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}
