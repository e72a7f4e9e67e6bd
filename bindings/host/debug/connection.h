// Messages of the Debug Adapter Protocol, on standard input and output. Every function that takes a body
// frees it, and a body may be NULL.
#pragma once

#include <cJSON.h>
#include <sinew/core/error.h>

#include "core/bytes.h"

// Start from all zero.
typedef struct connection {
    sn_writer input;
    int sequence;
    bool is_closed;  // the editor has gone, or cannot be understood
    bool is_garbled; // it is the latter
} connection;

bool connection_open(connection *self, sn_error *error);
void connection_free(connection *self);

// Waits up to `seconds` for a request, which has a "command" and a "seq". The caller deletes it. Anything
// else that arrives is complained about.
cJSON *connection_receive(connection *self, double seconds);

void connection_respond(connection *self, const cJSON *request, cJSON *body);
void connection_refuse(connection *self, const cJSON *request, const char *message);
void connection_send_event(connection *self, const char *name, cJSON *body);

// Shows a line of the debugger's own in the editor's console.
SN_PRINTF(2, 3) void connection_say(connection *self, const char *format, ...);

// Sends what the game has printed. Every other message does this first.
void connection_forward_output(connection *self);

// Fields of a JSON object, which may be NULL. One of another type counts as missing.

static inline const cJSON *field(const cJSON *object, const char *name)
{
    return cJSON_GetObjectItemCaseSensitive(object, name);
}

static inline const char *text_field(const cJSON *object, const char *name)
{
    return cJSON_GetStringValue(field(object, name));
}

static inline int int_field(const cJSON *object, const char *name, int fallback)
{
    return cJSON_IsNumber(field(object, name)) ? field(object, name)->valueint : fallback;
}

static inline cJSON *append_object(cJSON *array)
{
    cJSON *object = cJSON_CreateObject();
    cJSON_AddItemToArray(array, object);
    return object;
}
