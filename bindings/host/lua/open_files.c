#include "host/lua/open_files.h"

static int close_slot(open_file *slot)
{
    open_file closing = *slot;
    *slot = (open_file){0};
    if (!closing.stream)
        return 0;
    return closing.is_pipe ? pclose(closing.stream) : fclose(closing.stream);
}

static open_file *find_slot(open_files *files, uint64_t id)
{
    for (int i = 0; i < OPEN_FILE_LIMIT && id != 0; i++)
        if (files->slots[i].id == id)
            return &files->slots[i];
    return NULL;
}

static bool is_easier_to_spare(const open_file *a, const open_file *b)
{
    bool a_is_lost = a->stream && !a->can_reopen, b_is_lost = b->stream && !b->can_reopen;
    return a_is_lost != b_is_lost ? b_is_lost : a->last_use < b->last_use;
}

uint64_t open_files_add(open_files *files, open_file file)
{
    open_file *slot = &files->slots[0];
    for (int i = 1; i < OPEN_FILE_LIMIT; i++)
        if (is_easier_to_spare(&files->slots[i], slot))
            slot = &files->slots[i];
    close_slot(slot);
    *slot = file;
    slot->id = slot->last_use = ++files->clock;
    return slot->id;
}

open_file *open_files_find(open_files *files, uint64_t id)
{
    open_file *slot = find_slot(files, id);
    if (slot)
        slot->last_use = ++files->clock;
    return slot;
}

int open_files_close(open_files *files, uint64_t id)
{
    open_file *slot = find_slot(files, id);
    return slot ? close_slot(slot) : 0;
}

void open_files_close_all(open_files *files)
{
    for (int i = 0; i < OPEN_FILE_LIMIT; i++)
        close_slot(&files->slots[i]);
}
