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

uint64_t open_files_add(open_files *files, FILE *stream, bool is_pipe)
{
    open_file *idlest = &files->slots[0];
    for (int i = 1; i < OPEN_FILE_LIMIT; i++)
        if (files->slots[i].last_use < idlest->last_use)
            idlest = &files->slots[i];
    close_slot(idlest);
    files->clock++;
    *idlest = (open_file){.id = files->clock, .last_use = files->clock, .stream = stream, .is_pipe = is_pipe};
    return idlest->id;
}

FILE *open_files_find(open_files *files, uint64_t id)
{
    open_file *slot = find_slot(files, id);
    if (!slot)
        return NULL;
    slot->last_use = ++files->clock;
    return slot->stream;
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
