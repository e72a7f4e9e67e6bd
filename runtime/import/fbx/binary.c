// A record is: where it ends, how many values it has, their size, its key, the values, and then its children.
#include "import/fbx/records.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

#define MAGIC "Kaydara FBX Binary"

enum { VERSION_AT = 23, FIRST_VERSION_OF_64_BITS = 7500, DEFLATE_BEST_RATIO = 1032 };

typedef struct reader {
    sn_fbx_text file;
    size_t at, offset_size;
    sn_arena *arena;
    bool failed;
} reader;

static sn_fbx_text take(reader *self, uint64_t size)
{
    self->failed |= size > self->file.size - self->at;
    if (self->failed)
        return (sn_fbx_text){0};
    self->at += (size_t)size;
    return (sn_fbx_text){self->file.start + self->at - size, (size_t)size};
}

static uint64_t take_unsigned(reader *self, size_t size)
{
    uint64_t number = 0;
    sn_fbx_text bytes = take(self, size);
    if (bytes.start)
        memcpy(&number, bytes.start, size);
    return number;
}

// A capital is a number, and its small letter an array of them. 0 for any other type.
static size_t size_of(char type)
{
    static const char types[] = "BCYIFLDbcyifld";
    static const size_t sizes[] = {1, 1, 2, 4, 4, 8, 8};
    const char *found = type ? strchr(types, type) : NULL;
    return found ? sizes[(found - types) % 7] : 0;
}

static double load_number(const char *bytes, char type)
{
    union {
        int8_t c;
        int16_t y;
        int32_t i;
        int64_t l;
        float f;
        double d;
    } number = {.l = 0};
    memcpy(&number, bytes, size_of(type));
    switch (type | ' ') {
    case 'y':
        return number.y;
    case 'i':
        return number.i;
    case 'l':
        return (double)number.l;
    case 'f':
        return number.f;
    case 'd':
        return number.d;
    default:
        return number.c;
    }
}

static void read_value(reader *self, sn_fbx_value *value)
{
    char type = (char)take_unsigned(self, 1);
    if (type == 'S' || type == 'R') {
        value->kind = SN_FBX_STRING;
        value->text = take(self, take_unsigned(self, 4));
    } else if (size_of(type) == 0) {
        self->failed = true;
    } else if (type >= 'a') {
        value->kind = SN_FBX_ARRAY;
        value->item_type = type;
        value->count = (uint32_t)take_unsigned(self, 4);
        value->is_deflated = take_unsigned(self, 4) != 0;
        value->text = take(self, take_unsigned(self, 4));
    } else {
        uint64_t bits = take_unsigned(self, size_of(type));
        value->number = load_number((const char *)&bits, type);
        value->integer = (int64_t)bits;
    }
}

// A list of records ends with one of zeros.
static void read_children(reader *self, sn_fbx_record *parent, uint64_t end, int depth)
{
    self->failed |= depth > SN_FBX_MAX_DEPTH;
    for (sn_fbx_record **link = &parent->children; self->at < end && !self->failed; link = &(*link)->next) {
        uint64_t own_end = take_unsigned(self, self->offset_size);
        if (own_end == 0)
            return;
        uint64_t count = take_unsigned(self, self->offset_size);
        take(self, self->offset_size);
        sn_fbx_record *record = *link = SN_ARENA_NEW(self->arena, sn_fbx_record, 1);
        if (!record || own_end > end || own_end < self->at) {
            self->failed = true;
            return;
        }
        record->key = take(self, take_unsigned(self, 1));
        for (sn_fbx_value **value = &record->values; count > 0 && !self->failed; count--) {
            *value = SN_ARENA_NEW(self->arena, sn_fbx_value, 1);
            self->failed = *value == NULL;
            if (*value) {
                read_value(self, *value);
                value = &(*value)->next;
            }
        }
        self->failed |= self->at > own_end;
        read_children(self, record, own_end, depth + 1);
        self->at = (size_t)own_end;
    }
}

bool sn_fbx_is_binary(const char *bytes, size_t size)
{
    return size >= strlen(MAGIC) && memcmp(bytes, MAGIC, strlen(MAGIC)) == 0;
}

bool sn_fbx_parse_binary(sn_fbx_text file, sn_arena *arena, sn_fbx_record *root)
{
    reader self = {.file = file, .arena = arena};
    take(&self, VERSION_AT);
    self.offset_size = take_unsigned(&self, 4) >= FIRST_VERSION_OF_64_BITS ? 8 : 4;
    read_children(&self, root, file.size, 0);
    return !self.failed;
}

sn_fbx_numbers sn_fbx_decode_binary_array(const sn_fbx_value *array, sn_arena *arena)
{
    size_t item_size = size_of(array->item_type);
    uint64_t size = (uint64_t)array->count * item_size;
    if (size > INT_MAX || size > (uint64_t)array->text.size * (array->is_deflated ? DEFLATE_BEST_RATIO : 1))
        return (sn_fbx_numbers){0};
    double *items = SN_ARENA_NEW(arena, double, array->count);
    const char *bytes = array->is_deflated ? (char *)items : array->text.start;
    if (!items || (array->is_deflated && stbi_zlib_decode_buffer((char *)items, (int)size, array->text.start,
                                                                 (int)array->text.size) != (int)size))
        return (sn_fbx_numbers){0};
    for (size_t i = array->count; i-- > 0;) // backwards, as they may be widened in place
        items[i] = load_number(bytes + i * item_size, array->item_type);
    return (sn_fbx_numbers){items, array->count};
}
