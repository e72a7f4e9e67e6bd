#include "host/play/host.h"

void host_quit(host *self)
{
    if (!host_is_quitting(self))
        self->exit_code = EXIT_OK;
}

bool host_recall(host *self, const char *key, sn_reader *value)
{
    return self->journal && sn_journal_recall(self->journal, self->moment, key, value);
}

void host_remember(host *self, const char *key, const void *data, size_t size)
{
    if (self->journal)
        sn_journal_add_value(self->journal, self->moment, key, data, size);
}
