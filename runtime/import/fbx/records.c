#include "import/fbx/records.h"

#include <string.h>

bool sn_fbx_text_is(sn_fbx_text text, const char *other)
{
    return text.start && text.size == strlen(other) && memcmp(text.start, other, text.size) == 0;
}

const sn_fbx_record *sn_fbx_child(const sn_fbx_record *record, const char *key)
{
    const sn_fbx_record *child = record ? record->children : NULL;
    while (child && !sn_fbx_text_is(child->key, key))
        child = child->next;
    return child;
}

const sn_fbx_value *sn_fbx_value_at(const sn_fbx_record *record, int index)
{
    static const sn_fbx_value zero;
    const sn_fbx_value *value = record ? record->values : NULL;
    for (; value && index > 0; index--)
        value = value->next;
    return value ? value : &zero;
}

sn_fbx_numbers sn_fbx_array(const sn_fbx_record *record, const char *key, sn_arena *arena)
{
    const sn_fbx_value *array = sn_fbx_value_at(sn_fbx_child(record, key), 0);
    if (array->kind != SN_FBX_ARRAY)
        return (sn_fbx_numbers){0};
    return (array->item_type ? sn_fbx_decode_binary_array : sn_fbx_decode_text_array)(array, arena);
}
