// The values that a game offers for tuning, as plain data, and their stored form.
#pragma once

#include "core/bytes.h"

enum { SN_MAX_TUNABLES = 1000, SN_TUNABLE_NAME_SIZE = 64, SN_TUNED_TEXT_SIZE = 96 };

// The numbers are part of the recording format.
typedef enum sn_tuned_kind {
    SN_TUNED_NOTHING, // as a change: back to the default
    SN_TUNED_NUMBER,
    SN_TUNED_BOOLEAN,
    SN_TUNED_RGB,
    SN_TUNED_RGBA,
} sn_tuned_kind;

typedef struct sn_tuned_value {
    sn_tuned_kind kind;
    double parts[4]; // a boolean is 0 or 1, and a colour's parts are from 0 to 1
} sn_tuned_value;

// A change that the developer makes.
typedef struct sn_tuning {
    char name[SN_TUNABLE_NAME_SIZE];
    sn_tuned_value value;
} sn_tuning;

typedef struct sn_tunable {
    char name[SN_TUNABLE_NAME_SIZE];
    sn_tuned_value given; // the script's default
    sn_tuned_value tuned; // of the same kind, or nothing
    double low, high;     // of a number; both 0 if the script gives no range
    bool needs_restart;   // only the start of the game has read it
} sn_tunable;

static inline const sn_tuned_value *sn_tunable_value(const sn_tunable *tunable)
{
    return tunable->tuned.kind == SN_TUNED_NOTHING ? &tunable->given : &tunable->tuned;
}

int sn_tuned_part_count(sn_tuned_kind kind);
bool sn_tuned_equal(const sn_tuned_value *a, const sn_tuned_value *b);

// As in "2.5", "true" or "#ff8800".
void sn_tuned_format(const sn_tuned_value *value, char text[SN_TUNED_TEXT_SIZE]);

// Reads a colour as sn_color_parse does. Its alpha is 1 if the text has none.
bool sn_tuned_parse_color(const char *text, sn_tuned_value *value);

// The shortest decimal that reads back as exactly this number.
void sn_format_exactly(double number, char text[SN_TUNED_TEXT_SIZE]);

// The bytes are untrusted: a read returns false when they are malformed.
void sn_write_tuned_value(sn_writer *out, const sn_tuned_value *value);
bool sn_read_tuned_value(sn_reader *in, sn_tuned_value *value);
void sn_write_tuning(sn_writer *out, const sn_tuning *change);
bool sn_read_tuning(sn_reader *in, sn_tuning *change);
