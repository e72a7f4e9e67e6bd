#include "simulation/appearance.h"

#include <string.h>

typedef struct sn_appearance_entry {
    sn_appearance look;
    uint32_t generation; // of the object that it was set for
} entry;

sn_appearance sn_default_appearance(void)
{
    return (sn_appearance){.color = {1, 1, 1, 1}, .visible = true};
}

bool sn_appearance_is_default(const sn_appearance *look)
{
    return look->visible && !look->has_color && !look->model && sn_handle_is_null(look->materials.all) &&
           !look->materials.by_name;
}

sn_environment sn_default_environment(void)
{
    return (sn_environment){
        .sun_direction = sn_vec3_normalize(sn_v3(0.62f, 0.7f, 0.35f)),
        .sun_color = sn_rgb(0xffefd4),
        .sun_strength = 1,
        .sky_color = sn_rgb(0x3f86d8),
        .horizon_color = sn_rgb(0xcbdff0),
        .ambient = 1,
        .fog_distance = 150,
        .shadows = true,
        .grid = true,
        .sky_shadows = true,
        .exposure = 1,
    };
}

sn_appearances *sn_appearances_create(sn_heap *heap)
{
    sn_appearances *appearances = SN_HEAP_NEW(heap, sn_appearances, 1);
    appearances->heap = heap;
    appearances->environment = sn_default_environment();
    return appearances;
}

static sn_appearance find(const sn_appearance_table *table, sn_handle handle)
{
    bool known = !sn_handle_is_null(handle) && handle.index < table->count &&
                 table->entries[handle.index].generation == handle.generation;
    return known ? table->entries[handle.index].look : sn_default_appearance();
}

static void store(sn_heap *heap, sn_appearance_table *table, sn_handle handle, sn_appearance look)
{
    if (handle.index >= table->count) {
        // Most bodies of a large scene have no look of their own, and cost nothing here.
        if (sn_appearance_is_default(&look))
            return;
        uint32_t count = handle.index + handle.index / 2 + 16;
        table->entries = sn_heap_resize(heap, table->entries, count * sizeof(entry));
        memset(table->entries + table->count, 0, (count - table->count) * sizeof(entry));
        table->count = count;
    }
    sn_named_materials *old = table->entries[handle.index].look.materials.by_name,
                       *list = look.materials.by_name;
    if (list != old) {
        size_t size = list ? sizeof *list + (size_t)list->count * sizeof *list->items : 0;
        look.materials.by_name = list ? memcpy(sn_heap_alloc(heap, size), list, size) : NULL;
        sn_heap_free(heap, old);
    }
    table->entries[handle.index] = (entry){look, handle.generation};
}

sn_appearance sn_body_appearance(const sn_appearances *appearances, sn_handle body)
{
    return find(&appearances->bodies, body);
}

sn_appearance sn_character_appearance(const sn_appearances *appearances, sn_handle character)
{
    return find(&appearances->characters, character);
}

void sn_set_body_appearance(sn_appearances *appearances, sn_handle body, sn_appearance look)
{
    store(appearances->heap, &appearances->bodies, body, look);
}

void sn_set_character_appearance(sn_appearances *appearances, sn_handle character, sn_appearance look)
{
    store(appearances->heap, &appearances->characters, character, look);
}
