#include "host/debug/connection.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/system.h"
#include "platform/channel.h"

#define LENGTH_HEADER "Content-Length:"

enum { LONGEST_HEADER = 1024, LONGEST_MESSAGE = 16 << 20 };

bool connection_open(connection *self, sn_error *error)
{
    *self = (connection){0};
    return sn_channel_open(error);
}

void connection_free(connection *self)
{
    sn_writer_free(&self->input);
}

// Sending

// The length of the UTF-8 sequence that starts here, or 0 if it is not valid.
static int sequence_length(const unsigned char *text)
{
    unsigned first = text[0];
    int length = first < 0x80   ? 1
                 : first < 0xc2 ? 0
                 : first < 0xe0 ? 2
                 : first < 0xf0 ? 3
                 : first < 0xf5 ? 4
                                : 0;
    unsigned low = first == 0xe0 ? 0xa0 : first == 0xf0 ? 0x90 : 0x80;
    unsigned high = first == 0xed ? 0x9f : first == 0xf4 ? 0x8f : 0xbf;
    for (int i = 1; i < length; i++, low = 0x80, high = 0xbf)
        if (text[i] < low || text[i] > high)
            return 0;
    return length;
}

// A Lua string may hold any bytes, but an editor may refuse a message that is not UTF-8.
static void replace_invalid_bytes(char *text)
{
    while (*text) {
        int length = sequence_length((unsigned char *)text);
        if (length == 0)
            *text = '?';
        text += length;
    }
}

static void send(connection *self, const char *type, cJSON *message, cJSON *body)
{
    cJSON_AddNumberToObject(message, "seq", ++self->sequence);
    cJSON_AddStringToObject(message, "type", type);
    cJSON_AddItemToObject(message, "body", body ? body : cJSON_CreateObject());
    char *text = cJSON_PrintUnformatted(message), header[64];
    if (!text)
        sn_fatal("there is no memory left for a message to the editor");
    replace_invalid_bytes(text);
    snprintf(header, sizeof header, LENGTH_HEADER " %zu\r\n\r\n", strlen(text));
    if (!sn_channel_write(header, strlen(header)) || !sn_channel_write(text, strlen(text)))
        self->is_closed = true;
    cJSON_free(text);
    cJSON_Delete(message);
}

static void send_event(connection *self, const char *name, cJSON *body)
{
    cJSON *message = cJSON_CreateObject();
    cJSON_AddStringToObject(message, "event", name);
    send(self, "event", message, body);
}

static void send_output(connection *self, const char *category, const char *text)
{
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "category", category);
    cJSON_AddStringToObject(body, "output", text);
    send_event(self, "output", body);
}

static void forward(connection *self, sn_captured stream, const char *category)
{
    sn_writer text = {0};
    sn_channel_take_captured(stream, &text);
    if (text.size == 0)
        return;
    for (size_t i = 0; i < text.size; i++)
        text.data[i] = text.data[i] == '\0' ? '?' : text.data[i];
    sn_write_bytes(&text, "", 1);
    send_output(self, category, text.failed ? "(some output was lost)\n" : (const char *)text.data);
    sn_writer_free(&text);
}

void connection_forward_output(connection *self)
{
    forward(self, SN_CAPTURED_OUTPUT, "stdout");
    forward(self, SN_CAPTURED_ERRORS, "stderr");
}

void connection_send_event(connection *self, const char *name, cJSON *body)
{
    connection_forward_output(self);
    send_event(self, name, body);
}

void connection_say(connection *self, const char *format, ...)
{
    char line[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    memcpy(line + strlen(line), "\n", sizeof "\n");
    connection_forward_output(self);
    send_output(self, "console", line);
}

static void send_response(connection *self, const cJSON *request, const char *problem, cJSON *body)
{
    connection_forward_output(self);
    cJSON *message = cJSON_CreateObject();
    cJSON_AddNumberToObject(message, "request_seq", int_field(request, "seq", 0));
    cJSON_AddStringToObject(message, "command", text_field(request, "command"));
    cJSON_AddBoolToObject(message, "success", !problem);
    if (problem)
        cJSON_AddStringToObject(message, "message", problem);
    send(self, "response", message, body);
}

void connection_respond(connection *self, const cJSON *request, cJSON *body)
{
    send_response(self, request, NULL, body);
}

void connection_refuse(connection *self, const cJSON *request, const char *message)
{
    send_response(self, request, message, NULL);
}

// Receiving

// Editors differ in which of the two they show.
static void complain(connection *self, const char *problem)
{
    char line[256];
    snprintf(line, sizeof line, "sinew: a message to the debugger %s\n", problem);
    sn_channel_complain(line);
    send_output(self, "important", line);
}

// There is no telling where the next message starts.
static void give_up(connection *self, const char *problem)
{
    complain(self, problem);
    self->is_closed = self->is_garbled = true;
}

// -1 if it states none that is sound.
static long stated_length(const char *header)
{
    for (const char *line = header; *line; line += strcspn(line, "\n"), line += strspn(line, "\n")) {
        if (strncasecmp(line, LENGTH_HEADER, strlen(LENGTH_HEADER)) != 0)
            continue;
        char *end;
        long length = strtol(line + strlen(LENGTH_HEADER), &end, 10);
        bool is_number = end > line + strlen(LENGTH_HEADER) && end[strspn(end, " \t")] == '\r';
        return is_number && length <= LONGEST_MESSAGE ? length : -1;
    }
    return -1;
}

// Returns whether a whole message had arrived. It is NULL if it was not JSON.
static bool take_message(connection *self, cJSON **message)
{
    sn_writer *input = &self->input;
    if (input->size == 0)
        return false;
    char header[LONGEST_HEADER + 1] = "";
    memcpy(header, input->data, input->size < LONGEST_HEADER ? input->size : LONGEST_HEADER);
    char *end = strstr(header, "\r\n\r\n");
    if (!end && input->size < LONGEST_HEADER)
        return false;
    if (end)
        end[2] = '\0';
    long length = end ? stated_length(header) : -1;
    if (length < 0) {
        give_up(self, "does not start with a Content-Length of up to 16 MiB");
        return false;
    }
    size_t start = (size_t)(end + 4 - header), total = start + (size_t)length;
    if (input->size < total)
        return false;
    *message = cJSON_ParseWithLength((const char *)input->data + start, (size_t)length);
    memmove(input->data, input->data + total, input->size - total);
    input->size -= total;
    return true;
}

static bool is_request(const cJSON *message)
{
    const char *type = text_field(message, "type");
    return type && strcmp(type, "request") == 0 && text_field(message, "command") &&
           cJSON_IsNumber(field(message, "seq"));
}

cJSON *connection_receive(connection *self, double seconds)
{
    while (!self->is_closed) {
        cJSON *message = NULL;
        size_t had = self->input.size;
        if (take_message(self, &message)) {
            if (is_request(message))
                return message;
            complain(self, message ? "is not a request with a \"seq\" and a \"command\"" : "is not JSON");
            cJSON_Delete(message);
        } else if (self->is_closed) {
            break;
        } else if (sn_channel_read(&self->input, seconds) && !self->input.failed) {
            if (self->input.size == had)
                break;
        } else if (had > 0) {
            give_up(self, "was cut short");
        } else {
            self->is_closed = true;
        }
    }
    return NULL;
}
