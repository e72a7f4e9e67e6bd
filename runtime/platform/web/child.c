#include "platform/child.h"

bool sn_child_run(const sn_child_task *task, sn_bytes *result, sn_error *error)
{
    *result = (sn_bytes){0};
    return sn_fail(error, "%s cannot run in a browser", task->name);
}
