#include "platform/posix/address_space.h"
#include "platform/program.h"

#include <mach-o/dyld.h>
#include <mach/mach.h>
#include <stdlib.h>
#include <string.h>

bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error)
{
    char started_as[SN_PATH_SIZE];
    uint32_t size = sizeof started_as;
    return (_NSGetExecutablePath(started_as, &size) == 0 && realpath(started_as, out)) ||
           sn_fail(error, "cannot find the running program");
}

size_t sn_address_space_in_use(void)
{
    mach_task_basic_info_data_t task;
    mach_msg_type_number_t count = MACH_TASK_BASIC_INFO_COUNT;
    bool is_known =
        task_info(mach_task_self(), MACH_TASK_BASIC_INFO, (task_info_t)&task, &count) == KERN_SUCCESS;
    return is_known ? task.virtual_size : 0;
}

// The first image is the executable.
void sn_program_libraries(void (*visit)(const char *name))
{
    for (uint32_t i = 1; i < _dyld_image_count(); i++) {
        const char *name = _dyld_get_image_name(i);
        if (strstr(name, "/usr/lib/") != name && strstr(name, "/System/") != name)
            visit(name);
    }
}
