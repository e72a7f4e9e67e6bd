// A record is `Key: value, value { children }`, and an array is `Key: *count { a: item, item }`.
#include "import/fbx/records.h"

#include <stdlib.h>
#include <string.h>

#define SPACES " \t\r\n\f\v"

typedef struct reader {
    const char *at;
    sn_arena *arena;
} reader;

static char skip_to_token(reader *self)
{
    self->at += strspn(self->at, SPACES ",");
    while (*self->at == ';') {
        self->at += strcspn(self->at, "\r\n");
        self->at += strspn(self->at, SPACES ",");
    }
    return *self->at;
}

static sn_fbx_text word_at(const char *at)
{
    return (sn_fbx_text){at, strcspn(at, SPACES ",;:{}\"")};
}

// The place after the colon, if a key starts here.
static const char *after_key(const char *at)
{
    at += word_at(at).size;
    at += strspn(at, " \t");
    return *at == ':' ? at + 1 : NULL;
}

static bool read_value(reader *self, sn_fbx_value *value)
{
    const char *start = self->at, *end;
    if (*start == '"') {
        end = strchr(start + 1, '"');
        value->kind = SN_FBX_STRING;
    } else if (*start == '*') {
        end = strchr(start, '}');
        start = end ? memchr(start, ':', (size_t)(end - start)) : NULL;
        value->kind = SN_FBX_ARRAY;
    } else {
        value->number = strtod(start, NULL);
        value->integer = (int64_t)strtoull(start, NULL, 10);
        self->at += word_at(start).size;
        return true;
    }
    if (!end)
        return false;
    if (start)
        value->text = (sn_fbx_text){start + 1, (size_t)(end - start - 1)};
    self->at = end + 1;
    return true;
}

static bool read_values(reader *self, sn_fbx_record *record)
{
    for (sn_fbx_value **link = &record->values;; link = &(*link)->next) {
        char next = skip_to_token(self);
        if (next == '\0' || next == '{' || next == '}' || after_key(self->at))
            return true;
        *link = SN_ARENA_NEW(self->arena, sn_fbx_value, 1);
        if (!*link || !read_value(self, *link))
            return false;
    }
}

static bool read_children(reader *self, sn_fbx_record *parent, int depth)
{
    for (sn_fbx_record **link = &parent->children; depth <= SN_FBX_MAX_DEPTH; link = &(*link)->next) {
        char next = skip_to_token(self);
        if (next == '\0' || next == '}') {
            self->at += next == '}';
            return true;
        }
        const char *values = after_key(self->at);
        sn_fbx_record *record = *link = values ? SN_ARENA_NEW(self->arena, sn_fbx_record, 1) : NULL;
        if (!record)
            return false;
        record->key = word_at(self->at);
        self->at = values;
        if (!read_values(self, record))
            return false;
        if (*self->at != '{')
            continue;
        self->at++;
        if (!read_children(self, record, depth + 1))
            return false;
    }
    return false;
}

bool sn_fbx_parse_text(sn_fbx_text file, sn_arena *arena, sn_fbx_record *root)
{
    return read_children(&(reader){file.start, arena}, root, 0);
}

sn_fbx_numbers sn_fbx_decode_text_array(const sn_fbx_value *array, sn_arena *arena)
{
    size_t most = 1, count = 0;
    for (size_t i = 0; i < array->text.size; i++)
        most += array->text.start[i] == ',';
    double *items = array->text.start ? SN_ARENA_NEW(arena, double, most) : NULL;
    reader self = {array->text.start};
    while (items && count < most && skip_to_token(&self) != '}' && word_at(self.at).size > 0) {
        items[count++] = strtod(self.at, NULL);
        self.at += word_at(self.at).size;
    }
    return (sn_fbx_numbers){items, count};
}
