// The tree of records that an FBX file is, whether binary or text. Arrays are decoded only when asked for.
#pragma once

#include "model/arena.h"

#include <stdint.h>

// Within the file's bytes, and not terminated.
typedef struct sn_fbx_text {
    const char *start;
    size_t size;
} sn_fbx_text;

typedef enum sn_fbx_kind { SN_FBX_NUMBER, SN_FBX_STRING, SN_FBX_ARRAY } sn_fbx_kind;

typedef struct sn_fbx_value {
    sn_fbx_kind kind;
    char item_type; // of an array: as a binary file spells it, or 0 for text
    bool is_deflated;
    uint32_t count;
    double number;
    int64_t integer;  // the same number, exact enough for an object's id
    sn_fbx_text text; // of a string, or an array's items
    struct sn_fbx_value *next;
} sn_fbx_value;

typedef struct sn_fbx_record {
    sn_fbx_text key;
    sn_fbx_value *values;
    struct sn_fbx_record *children, *next;
} sn_fbx_record;

typedef struct sn_fbx_numbers {
    const double *items;
    size_t count;
} sn_fbx_numbers;

enum { SN_FBX_MAX_DEPTH = 64 };

// binary.c and text.c. A zero must follow the bytes. Each returns false if the file is damaged, or out of
// memory.
bool sn_fbx_is_binary(const char *bytes, size_t size);
bool sn_fbx_parse_binary(sn_fbx_text file, sn_arena *arena, sn_fbx_record *root);
bool sn_fbx_parse_text(sn_fbx_text file, sn_arena *arena, sn_fbx_record *root);
sn_fbx_numbers sn_fbx_decode_binary_array(const sn_fbx_value *array, sn_arena *arena);
sn_fbx_numbers sn_fbx_decode_text_array(const sn_fbx_value *array, sn_arena *arena);

// records.c. A record may be NULL, and so is what it lacks; a value that it lacks is the number 0.
bool sn_fbx_text_is(sn_fbx_text text, const char *other);
const sn_fbx_record *sn_fbx_child(const sn_fbx_record *record, const char *key);
const sn_fbx_value *sn_fbx_value_at(const sn_fbx_record *record, int index);

// The array of the child with that key. It is empty if it is absent or damaged.
sn_fbx_numbers sn_fbx_array(const sn_fbx_record *record, const char *key, sn_arena *arena);
