// Windows cannot fork, so the child is this program started again. Its standard input is a temporary file
// with the task, and its standard output is one for the reply.
#include "platform/child_reply.h"

#include "core/system.h"
#include "platform/descriptor.h"
#include "platform/program.h"
#include "platform/progress.h"
#include "platform/windows/child_entry.h"

#include <errno.h>
#include <io.h>
#include <stdlib.h>
#include <string.h>
#include <windows.h>

#define CHILD_COMMAND_LINE "sinew --child-process"

// The task's `user_size` bytes follow.
typedef struct request {
    uintptr_t function; // from sn_child_run, since the two processes may be loaded at different addresses
    size_t user_size;
} request;

static bool read_exactly(int file, void *data, size_t size)
{
    size_t done = 0;
    return sn_descriptor_read(file, data, size, &done) && done == size;
}

void sn_child_serve_if_asked(void)
{
    if (strcmp(GetCommandLineA(), CHILD_COMMAND_LINE) != 0)
        return;
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    int output = sn_descriptor_copy(_fileno(stdout));
    request asked;
    void *user = read_exactly(_fileno(stdin), &asked, sizeof asked) ? malloc(asked.user_size + 1) : NULL;
    if (!user || !read_exactly(_fileno(stdin), user, asked.user_size) || !freopen("NUL", "w", stdout))
        _exit(1);
    _exit(sn_child_answer((sn_child_function *)((uintptr_t)sn_child_run + asked.function), user, output));
}

static HANDLE inheritable(FILE *file)
{
    HANDLE handle = (HANDLE)_get_osfhandle(_fileno(file));
    SetHandleInformation(handle, HANDLE_FLAG_INHERIT, HANDLE_FLAG_INHERIT);
    return handle;
}

// Whatever is in the job ends when its handle closes, so also when this process is killed.
static HANDLE create_job(const sn_child_task *task)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.ProcessMemoryLimit = task->memory + task->user_size};
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_PROCESS_MEMORY |
                                              JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                              JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
    HANDLE job = CreateJobObjectA(NULL, NULL);
    if (job)
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits);
    return job;
}

static HANDLE start(FILE *input, FILE *output, HANDLE job)
{
    char program[SN_PATH_SIZE], command_line[] = CHILD_COMMAND_LINE;
    STARTUPINFOA streams = {.cb = sizeof streams,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = inheritable(input),
                            .hStdOutput = inheritable(output)};
    PROCESS_INFORMATION child;
    if (!sn_program_path(program, NULL) || !CreateProcessA(program, command_line, NULL, NULL, TRUE,
                                                           CREATE_SUSPENDED, NULL, NULL, &streams, &child))
        return NULL;
    AssignProcessToJobObject(job, child.hProcess);
    ResumeThread(child.hThread);
    CloseHandle(child.hThread);
    return child.hProcess;
}

static double processor_seconds(HANDLE process)
{
    FILETIME created, ended, kernel, user = {0};
    GetProcessTimes(process, &created, &ended, &kernel, &user);
    return (double)((uint64_t)user.dwHighDateTime << 32 | user.dwLowDateTime) * 1e-7;
}

// Returns false if it had to be stopped.
static bool await(const sn_child_task *task, HANDLE child)
{
    enum { MILLISECONDS_BETWEEN_LOOKS = 200 };
    double start = sn_clock_seconds();
    bool is_late = false;
    while (WaitForSingleObject(child, MILLISECONDS_BETWEEN_LOOKS) == WAIT_TIMEOUT) {
        sn_child_show_progress(task, start);
        is_late = processor_seconds(child) > task->seconds ||
                  sn_clock_seconds() - start > task->seconds * SN_CHILD_CLOCK_ALLOWANCE;
        if (is_late)
            TerminateProcess(child, 1);
    }
    sn_progress_clear();
    return !is_late;
}

static bool receive(const sn_child_task *task, HANDLE child, int input, sn_bytes *result, sn_error *error)
{
    if (!await(task, child))
        return sn_fail(error, "%s took more than %d s over it", task->name, task->seconds);
    DWORD code = 1;
    GetExitCodeProcess(child, &code);
    if (code == STATUS_CONTROL_C_EXIT)
        return sn_fail(error, "%s was interrupted", task->name);
    if (code > 1)
        return sn_fail(error, "%s crashed on it (code 0x%lX)", task->name, code);
    sn_child_reply reply;
    if (_lseek(input, 0, SEEK_SET) == 0 && read_exactly(input, &reply, sizeof reply)) {
        sn_child_make_room(task, &reply, result);
        if (!reply.succeeded)
            return sn_fail(error, "%s", reply.error.message);
        if (read_exactly(input, result->data, result->size))
            return true;
    }
    return sn_fail(error, "%s stopped without an answer", task->name);
}

static bool run_with(const sn_child_task *task, FILE *input, FILE *output, sn_bytes *result, sn_error *error)
{
    request asked = {(uintptr_t)task->run - (uintptr_t)sn_child_run, task->user_size};
    if (!input || !output || !sn_descriptor_write(_fileno(input), &asked, sizeof asked) ||
        !sn_descriptor_write(_fileno(input), task->user, task->user_size) ||
        _lseek(_fileno(input), 0, SEEK_SET) != 0)
        return sn_fail(error, "cannot start %s: no temporary file (%s)", task->name, strerror(errno));
    HANDLE job = create_job(task), child = job ? start(input, output, job) : NULL;
    bool succeeded = child ? receive(task, child, _fileno(output), result, error)
                           : sn_fail(error, "cannot start %s: error %lu", task->name, GetLastError());
    if (child)
        CloseHandle(child);
    if (job)
        CloseHandle(job);
    return succeeded;
}

bool sn_child_run(const sn_child_task *task, sn_bytes *result, sn_error *error)
{
    *result = (sn_bytes){0};
    FILE *input = sn_temporary_stream(), *output = sn_temporary_stream();
    bool succeeded = run_with(task, input, output, result, error);
    if (input)
        fclose(input);
    if (output)
        fclose(output);
    if (!succeeded)
        sn_bytes_free(result);
    return succeeded;
}
