#include "import/gltf/document.h"

#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// An object is searched each time that something refers to it. What is inside "extras" is never searched.
enum { MAX_MEMBERS = 256 };

bool sn_gltf_fail(sn_gltf *gltf, const char *format, ...)
{
    if (gltf->failed)
        return false;
    gltf->failed = true;
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    sn_fail(&gltf->fault, "%s%s%s", gltf->place, gltf->place[0] ? ": " : "", text);
    return sn_fail(gltf->importer->error, "%s", gltf->fault.message);
}

bool sn_gltf_forgive(sn_gltf *gltf, const char *outcome)
{
    if (!gltf->fault.message[0])
        return false;
    SN_IMPORTER_WARN(gltf->importer, "%s, so %s", gltf->fault.message, outcome);
    gltf->fault.message[0] = '\0';
    gltf->failed = false;
    return true;
}

const cJSON *sn_gltf_enter(sn_gltf *gltf, const sn_gltf_list *list, int index)
{
    snprintf(gltf->place, sizeof gltf->place, "%s %d", list->noun, index);
    return list->items[index];
}

void *sn_gltf_allocate(sn_gltf *gltf, sn_arena *arena, size_t count, size_t size)
{
    void *memory = gltf->failed ? NULL : sn_arena_allocate(arena, count, size);
    gltf->failed = memory == NULL;
    return memory;
}

// Of two members with one key, glTF takes the last, where cJSON would take the first.
const cJSON *sn_gltf_member(sn_gltf *gltf, const cJSON *object, const char *key)
{
    const cJSON *found = NULL;
    int count = 0;
    for (const cJSON *item = cJSON_IsObject(object) ? object->child : NULL; item; item = item->next) {
        if (++count > MAX_MEMBERS) {
            sn_gltf_fail(gltf, "an object has more than %d members", MAX_MEMBERS);
            return NULL;
        }
        if (strcmp(item->string, key) == 0)
            found = item;
    }
    return found;
}

static const cJSON *member(sn_gltf *gltf, const cJSON *object, const char *key, int type,
                           const char *type_name)
{
    const cJSON *value = sn_gltf_member(gltf, object, key);
    if (!value || cJSON_IsNull(value))
        return NULL;
    if (value->type & type)
        return value;
    sn_gltf_fail(gltf, "\"%s\" is not %s", key, type_name);
    return NULL;
}

const cJSON *sn_gltf_object(sn_gltf *gltf, const cJSON *object, const char *key)
{
    return member(gltf, object, key, cJSON_Object, "an object");
}

const cJSON *sn_gltf_array(sn_gltf *gltf, const cJSON *object, const char *key)
{
    return member(gltf, object, key, cJSON_Array, "an array");
}

const cJSON *sn_gltf_extension(sn_gltf *gltf, const cJSON *object, const char *name)
{
    return sn_gltf_object(gltf, sn_gltf_object(gltf, object, "extensions"), name);
}

const char *sn_gltf_string(sn_gltf *gltf, const cJSON *object, const char *key, const char *fallback)
{
    const cJSON *value = member(gltf, object, key, cJSON_String, "a string");
    return value ? value->valuestring : fallback;
}

bool sn_gltf_boolean(sn_gltf *gltf, const cJSON *object, const char *key)
{
    return cJSON_IsTrue(member(gltf, object, key, cJSON_True | cJSON_False, "true or false"));
}

static bool is_whole(const cJSON *value)
{
    return cJSON_IsNumber(value) && value->valuedouble >= 0 && value->valuedouble <= INT_MAX &&
           value->valuedouble == floor(value->valuedouble);
}

int sn_gltf_whole(sn_gltf *gltf, const cJSON *object, const char *key, int fallback)
{
    const cJSON *value = member(gltf, object, key, cJSON_Number, "a number");
    if (!value)
        return fallback;
    if (is_whole(value))
        return (int)value->valuedouble;
    sn_gltf_fail(gltf, "\"%s\" is %g, not a whole number from 0 to %d", key, value->valuedouble, INT_MAX);
    return fallback;
}

float sn_gltf_number_of(sn_gltf *gltf, const cJSON *value, const char *key)
{
    if (cJSON_IsNumber(value) && fabs(value->valuedouble) <= (double)SN_MAX_MODEL_NUMBER)
        return (float)value->valuedouble;
    sn_gltf_fail(gltf, "\"%s\" holds what is not a number, or is too large a one", key);
    return 0;
}

float sn_gltf_number(sn_gltf *gltf, const cJSON *object, const char *key, float fallback)
{
    const cJSON *value = member(gltf, object, key, cJSON_Number, "a number");
    return value ? sn_gltf_number_of(gltf, value, key) : fallback;
}

bool sn_gltf_numbers(sn_gltf *gltf, const cJSON *object, const char *key, float *numbers, int count)
{
    const cJSON *array = sn_gltf_array(gltf, object, key);
    if (!array)
        return false;
    if (cJSON_GetArraySize(array) != count)
        return sn_gltf_fail(gltf, "\"%s\" has %d numbers, not %d", key, cJSON_GetArraySize(array), count);
    for (const cJSON *value = array->child; value; value = value->next)
        *numbers++ = sn_gltf_number_of(gltf, value, key);
    return true;
}

const char *sn_gltf_name(sn_gltf *gltf, const cJSON *object)
{
    const char *name = sn_gltf_string(gltf, object, "name", NULL);
    if (!name || gltf->failed)
        return NULL;
    name = sn_arena_string(gltf->importer->arena, name);
    gltf->failed = name == NULL;
    return name;
}

const char *sn_gltf_extras(sn_gltf *gltf, const cJSON *object)
{
    const cJSON *extras = sn_gltf_member(gltf, object, "extras");
    if (!extras || gltf->failed)
        return NULL;
    char *text = cJSON_PrintUnformatted(extras);
    const char *copy = text ? sn_arena_string(gltf->importer->arena, text) : NULL;
    cJSON_free(text);
    if (!copy)
        sn_gltf_fail(gltf, "there is no memory for its extras");
    return copy;
}

// cJSON's arrays are linked lists, and glTF refers to everything by index.
sn_gltf_list sn_gltf_list_of(sn_gltf *gltf, const cJSON *object, const char *key, const char *noun)
{
    const cJSON *array = sn_gltf_array(gltf, object, key);
    sn_gltf_list list = {.items = SN_GLTF_SCRATCH(gltf, const cJSON *, cJSON_GetArraySize(array)),
                         .noun = noun};
    for (const cJSON *item = array ? array->child : NULL; item && !gltf->failed; item = item->next) {
        if (cJSON_IsObject(item))
            list.items[list.count++] = item;
        else
            sn_gltf_fail(gltf, "%s %d is not an object", noun, list.count);
    }
    return list;
}

int sn_gltf_index_of(sn_gltf *gltf, const cJSON *value, const sn_gltf_list *list)
{
    if (!is_whole(value))
        sn_gltf_fail(gltf, "the index of its %s is not a whole number from 0 up", list->noun);
    else if (value->valuedouble >= list->count)
        sn_gltf_fail(gltf, "it refers to %s %.0f, but the file has %d", list->noun, value->valuedouble,
                     list->count);
    return gltf->failed ? -1 : (int)value->valuedouble;
}

int sn_gltf_index(sn_gltf *gltf, const cJSON *object, const char *key, const sn_gltf_list *list)
{
    const cJSON *value = member(gltf, object, key, cJSON_Number, "a number");
    return value ? sn_gltf_index_of(gltf, value, list) : -1;
}

int sn_gltf_required_index(sn_gltf *gltf, const cJSON *object, const char *key, const sn_gltf_list *list)
{
    int index = sn_gltf_index(gltf, object, key, list);
    if (index < 0)
        sn_gltf_fail(gltf, "\"%s\" is missing", key);
    return index;
}
