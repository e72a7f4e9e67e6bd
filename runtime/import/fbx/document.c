#include "import/fbx/document.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_PROPERTY_VALUE = 4 };

typedef struct id_entry {
    int64_t id;
    sn_fbx_object *object;
} id_entry;

static const sn_fbx_record *find_property(const sn_fbx_record *holder, const char *name)
{
    const sn_fbx_record *list = sn_fbx_child(holder, "Properties70");
    const sn_fbx_record *last = NULL;
    for (const sn_fbx_record *property = list ? list->children : NULL; property; property = property->next)
        if (sn_fbx_text_is(sn_fbx_value_at(property, 0)->text, name))
            last = property;
    return last;
}

static const sn_fbx_record *property_of(const sn_fbx_object *object, const char *name)
{
    const sn_fbx_record *property = find_property(object->record, name);
    return property ? property : find_property(object->defaults, name);
}

double sn_fbx_number(const sn_fbx_object *object, const char *name, double fallback)
{
    const sn_fbx_record *property = property_of(object, name);
    return property ? sn_fbx_value_at(property, FIRST_PROPERTY_VALUE)->number : fallback;
}

sn_vec3 sn_fbx_vector(const sn_fbx_object *object, const char *name, float fallback)
{
    const sn_fbx_record *property = property_of(object, name);
    float parts[3];
    for (int i = 0; i < 3; i++)
        parts[i] = property ? (float)sn_fbx_value_at(property, FIRST_PROPERTY_VALUE + i)->number : fallback;
    return sn_v3(parts[0], parts[1], parts[2]);
}

bool sn_fbx_is(const sn_fbx_object *object, const char *type)
{
    sn_fbx_text key = object->record->key;
    return sn_fbx_text_is(key, type) || sn_fbx_text_is(sn_fbx_value_at(object->record, 2)->text, type);
}

const sn_fbx_link *sn_fbx_next_of(const sn_fbx_link *link, const char *type)
{
    while (link && !sn_fbx_is(link->object, type))
        link = link->next;
    return link;
}

// Text spells it "Class::name", and a binary file "name", a zero, a one and "Class".
static const char *read_name(const sn_fbx_record *record, bool is_binary, sn_arena *arena)
{
    sn_fbx_text text = sn_fbx_value_at(record, 1)->text;
    const char *name = sn_arena_format(arena, "%.*s", (int)text.size, text.start ? text.start : "");
    const char *separator = name && !is_binary ? strstr(name, "::") : NULL;
    return separator ? separator + 2 : name;
}

static const sn_fbx_record *find_template(const sn_fbx_record *definitions, sn_fbx_text type)
{
    for (const sn_fbx_record *item = definitions ? definitions->children : NULL; item; item = item->next) {
        sn_fbx_text name = sn_fbx_value_at(item, 0)->text;
        if (name.start && name.size == type.size && memcmp(name.start, type.start, type.size) == 0)
            return sn_fbx_child(item, "PropertyTemplate");
    }
    return NULL;
}

static bool read_objects(sn_fbx *fbx, const sn_fbx_record *root, bool is_binary)
{
    const sn_fbx_record *list = sn_fbx_child(root, "Objects"),
                        *definitions = sn_fbx_child(root, "Definitions");
    size_t count = 0;
    for (const sn_fbx_record *record = list ? list->children : NULL; record; record = record->next)
        count++;
    fbx->objects = SN_ARENA_NEW(fbx->importer->arena, sn_fbx_object, count);
    for (const sn_fbx_record *record = list ? list->children : NULL; record && fbx->objects;
         record = record->next) {
        const char *name = read_name(record, is_binary, fbx->importer->arena);
        if (!name)
            return false;
        fbx->objects[fbx->object_count++] =
            (sn_fbx_object){record, find_template(definitions, record->key), name};
    }
    return fbx->objects != NULL;
}

static int compare_ids(const void *a, const void *b)
{
    int64_t first = ((const id_entry *)a)->id, second = ((const id_entry *)b)->id;
    return (first > second) - (first < second);
}

static sn_fbx_object *find_object(const sn_fbx *fbx, const id_entry *ids, const sn_fbx_value *id)
{
    const id_entry *found =
        bsearch(&(id_entry){id->integer}, ids, (size_t)fbx->object_count, sizeof *ids, compare_ids);
    return found && id->integer != 0 ? found->object : NULL;
}

// A connection is: its kind, the member, the owner, and the owner's property.
static bool read_links(sn_fbx *fbx, const sn_fbx_record *list)
{
    id_entry *ids = SN_ARENA_NEW(fbx->importer->arena, id_entry, fbx->object_count);
    if (!ids)
        return false;
    for (int i = 0; i < fbx->object_count; i++)
        ids[i] = (id_entry){sn_fbx_value_at(fbx->objects[i].record, 0)->integer, &fbx->objects[i]};
    qsort(ids, (size_t)fbx->object_count, sizeof *ids, compare_ids);
    int rank = 0;
    for (const sn_fbx_record *record = list ? list->children : NULL; record; record = record->next) {
        sn_fbx_object *member = find_object(fbx, ids, sn_fbx_value_at(record, 1));
        sn_fbx_object *owner = find_object(fbx, ids, sn_fbx_value_at(record, 2));
        if (!member || !owner)
            continue;
        sn_fbx_link *link = SN_ARENA_NEW(fbx->importer->arena, sn_fbx_link, 1);
        if (!link)
            return false;
        *link = (sn_fbx_link){member, sn_fbx_value_at(record, 3)->text};
        *(owner->members ? &owner->last_member->next : &owner->members) = link;
        owner->last_member = link;
        if (!sn_fbx_is(member, "AnimationCurveNode") || sn_fbx_is(owner, "AnimationLayer"))
            member->owner = owner;
        member->rank = rank++;
    }
    return true;
}

static void read_header(sn_fbx *fbx, const sn_fbx_record *root)
{
    enum { OLD_TIME_CODE = 127, FIRST_HEADER_WITH_TIME_CODES = 1004 };
    const sn_fbx_record *header = sn_fbx_child(root, "FBXHeaderExtension");
    const sn_fbx_record *time_code = sn_fbx_child(sn_fbx_child(header, "OtherFlags"), "TCDefinition");
    bool has_new_ticks =
        time_code && sn_fbx_value_at(time_code, 0)->number != OLD_TIME_CODE &&
        sn_fbx_value_at(sn_fbx_child(header, "FBXHeaderVersion"), 0)->number >= FIRST_HEADER_WITH_TIME_CODES;
    fbx->ticks_per_second = has_new_ticks ? 141120000.0 : 46186158000.0;
    fbx->version = sn_fbx_value_at(sn_fbx_child(header, "FBXVersion"), 0)->number;
    fbx->settings.record = sn_fbx_child(root, "GlobalSettings");
}

// Assimp passes over a record whose key it does not know. An alias is the object's index and underscores. It
// is as long as the name, so that no record has to move.
static bool disguise(const sn_fbx *fbx, const char *original, char *copy)
{
    for (int i = 0; i < fbx->object_count; i++) {
        const sn_fbx_object *object = &fbx->objects[i];
        if ((sn_fbx_is(object, "AnimationStack") || sn_fbx_is(object, "BlendShape")) &&
            object->record->key.size > 0)
            copy[object->record->key.start - original] = '_';
        if (!sn_fbx_is(object, "Model"))
            continue;
        sn_fbx_text name = sn_fbx_value_at(object->record, 1)->text;
        char digits[16];
        size_t length = (size_t)snprintf(digits, sizeof digits, "%x", (unsigned)i);
        if (length >= name.size)
            return false;
        memcpy(memset(copy + (name.start - original), '_', name.size), digits, length);
    }
    return true;
}

const sn_fbx_object *sn_fbx_object_named(const sn_fbx *fbx, const char *alias)
{
    char *end;
    unsigned long index = strtoul(alias, &end, 16);
    return end > alias && *end == '_' && index < (unsigned long)fbx->object_count ? &fbx->objects[index]
                                                                                  : NULL;
}

bool sn_fbx_open(sn_fbx *fbx, sn_importer *importer, sn_span *file)
{
    *fbx = (sn_fbx){.importer = importer};
    sn_fbx_text text = {(const char *)file->data, file->size};
    sn_fbx_record root = {0};
    bool is_binary = sn_fbx_is_binary(text.start, text.size);
    char *copy = SN_ARENA_NEW(importer->arena, char, text.size + 1);
    if (!copy || !(is_binary ? sn_fbx_parse_binary : sn_fbx_parse_text)(text, importer->arena, &root) ||
        !read_objects(fbx, &root, is_binary) || !read_links(fbx, sn_fbx_child(&root, "Connections")) ||
        !disguise(fbx, text.start, memcpy(copy, text.start, text.size)))
        return false;
    read_header(fbx, &root);
    file->data = (const uint8_t *)copy;
    return true;
}

static sn_vec3 axis_setting(const sn_fbx *fbx, const char *name, const char *sign_name, int fallback)
{
    double axis = sn_fbx_number(&fbx->settings, name, fallback);
    return sn_vec3_scale(sn_v3(axis == 0, axis == 1, axis == 2),
                         sn_fbx_number(&fbx->settings, sign_name, 1) < 0 ? -1.0f : 1.0f);
}

// An FBX file names its up and front axes, and gives its unit in centimetres.
sn_trs sn_fbx_root(const sn_fbx *fbx)
{
    sn_vec3 up = axis_setting(fbx, "UpAxis", "UpAxisSign", 1);
    sn_vec3 front = axis_setting(fbx, "FrontAxis", "FrontAxisSign", 2);
    double unit = sn_fbx_number(&fbx->settings, "UnitScaleFactor", 1);
    return (sn_trs){SN_VEC3_ZERO, sn_quat_inverse(sn_quat_look(front, up)),
                    sn_vec3_splat(unit > 0 && unit < 1e9 ? (float)(unit / 100) : 0.01f)};
}
