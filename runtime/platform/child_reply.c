#include "platform/child_reply.h"

#include "core/system.h"
#include "platform/descriptor.h"
#include "platform/progress.h"

#include <stdlib.h>

int sn_child_answer(sn_child_function *run, void *user, int output)
{
    sn_child_reply reply = {0};
    sn_bytes result = {0};
    reply.succeeded = run(user, &result, &reply.error);
    reply.size = reply.succeeded ? result.size : 0;
    return !(sn_descriptor_write(output, &reply, sizeof reply) &&
             sn_descriptor_write(output, result.data, (size_t)reply.size));
}

void sn_child_make_room(const sn_child_task *task, sn_child_reply *reply, sn_bytes *result)
{
    reply->error.message[sizeof reply->error.message - 1] = '\0';
    if (!reply->succeeded)
        return;
    size_t size = (size_t)reply->size;
    *result = (sn_bytes){reply->size <= task->result_size ? calloc(1, size + 1) : NULL, size};
    if (!result->data)
        reply->succeeded = sn_fail(&reply->error, "what %s made of it is too large", task->name);
}

void sn_child_show_progress(const sn_child_task *task, double start)
{
    if (task->progress)
        sn_progress_show(start, "%s, %.0f s so far", task->progress, sn_clock_seconds() - start);
}
