#include "import/fbx/rig.h"

#include "core/hash.h"

#include <string.h>

typedef struct name_slot {
    const char *name;
    int repeats;
} name_slot;

static name_slot *find_slot(name_slot *slots, size_t count, const char *name)
{
    size_t at = sn_hash_string(0, name) % count;
    while (slots[at].name && strcmp(slots[at].name, name) != 0)
        at = (at + 1) % count;
    return &slots[at];
}

// As Assimp names them: a repeat of "arm" is "arm001", and a node with no name repeats its parent's.
static const char *unique_name(name_slot *slots, size_t count, const char *name, sn_arena *arena)
{
    name_slot *first = find_slot(slots, count, name), *slot = first;
    const char *unique = name;
    while (unique && slot->name) {
        unique = sn_arena_format(arena, "%s%03d", name, ++first->repeats);
        slot = unique ? find_slot(slots, count, unique) : slot;
    }
    return slot->name = unique;
}

bool sn_fbx_read_nodes(sn_fbx_rig *rig, const sn_fbx *fbx, sn_source_node *source_nodes)
{
    sn_arena *arena = fbx->importer->arena;
    int count = fbx->importer->source.node_count;
    size_t slot_count = 2 * (size_t)count + 1;
    *rig = (sn_fbx_rig){fbx, source_nodes, SN_ARENA_NEW(arena, sn_fbx_node, count), count};
    name_slot *slots = SN_ARENA_NEW(arena, name_slot, slot_count);
    for (int i = 0; slots && rig->nodes && i < count; i++) {
        sn_source_node *node = &source_nodes[i];
        const sn_fbx_object *model = sn_fbx_object_named(fbx, node->name);
        rig->nodes[i] = sn_fbx_node_of(model, node->parent < 0 ? NULL : &rig->nodes[node->parent]);
        const char *name = model ? model->name : node->name;
        if (!name[0])
            name = node->parent < 0 ? "RootNode" : source_nodes[node->parent].name;
        node->name = unique_name(slots, slot_count, name, arena);
        if (!node->name)
            return false;
    }
    return slots && rig->nodes;
}
