#include "platform/folder_events.h"

#include <sys/inotify.h>
#include <unistd.h>

int sn_folder_events_open(void)
{
    return inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
}

void sn_folder_events_close(int events)
{
    if (events >= 0)
        close(events);
}

int sn_folder_events_add(int events, const char *folder)
{
    return inotify_add_watch(events, folder, IN_MODIFY | IN_CLOSE_WRITE | IN_CREATE | IN_MOVED_TO);
}

static sn_folder_event kind_of(const struct inotify_event *event)
{
    if (event->mask & (IN_CLOSE_WRITE | IN_MOVED_TO))
        return SN_FILE_COMPLETED;
    return event->mask & IN_MODIFY ? SN_FILE_BEING_WRITTEN : SN_FILE_CREATED;
}

void sn_folder_events_read(int events, sn_folder_listener *listener, void *user)
{
    _Alignas(struct inotify_event) char buffer[4096];
    ssize_t size;
    while ((size = read(events, buffer, sizeof buffer)) > 0) {
        for (const char *at = buffer; at < buffer + size;) {
            const struct inotify_event *event = (const struct inotify_event *)(const void *)at;
            if (event->len > 0)
                listener(user, event->wd, event->name, kind_of(event));
            at += sizeof *event + event->len;
        }
    }
}
