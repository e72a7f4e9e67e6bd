// What the system says about the files in some folders. It only tells the watcher when to look.
#pragma once

#include <stdbool.h>

typedef enum sn_folder_event { SN_FILE_CREATED, SN_FILE_BEING_WRITTEN, SN_FILE_COMPLETED } sn_folder_event;

typedef void sn_folder_listener(void *user, int folder, const char *name, sn_folder_event event);

// Returns a number for the calls below, or -1 if there will be no events. They accept that too.
int sn_folder_events_open(void);
void sn_folder_events_close(int events);

// Returns the folder's number, which is the same each time, or -1.
int sn_folder_events_add(int events, const char *folder);

// Gives the events that are waiting. Never blocks.
void sn_folder_events_read(int events, sn_folder_listener *listener, void *user);
