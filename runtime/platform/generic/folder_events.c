// Only Linux says when a writer has closed a file. Elsewhere the watcher has to wait for a file to hold still
// anyway, and so it only sweeps. That also holds no folder open, which on Windows would stop it being
// renamed.
#include "platform/folder_events.h"

int sn_folder_events_open(void)
{
    return -1;
}

void sn_folder_events_close(int events)
{
    (void)events;
}

int sn_folder_events_add(int events, const char *folder)
{
    (void)events, (void)folder;
    return -1;
}

void sn_folder_events_read(int events, sn_folder_listener *listener, void *user)
{
    (void)events, (void)listener, (void)user;
}
