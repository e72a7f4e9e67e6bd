#include "host/command/runtimes.h"

#include "host/command/packed_page.h"
#include "host/command/packed_program.h"
#include "platform/program.h"

#include <stdlib.h>

enum { LINUX, WINDOWS, WEB };

static const pack_target TARGETS[] = {
    [LINUX] = {"linux", "sinew", "Linux and OpenGL 3.3", packed_program_check_output, packed_program_write},
    [WINDOWS] = {"windows", "sinew.exe", "Windows 10 or later and OpenGL 3.3", packed_program_check_output,
                 packed_program_write},
    [WEB] = {"web", "sinew.wasm", "a browser with WebGL 2, and the folder on a web server",
             packed_page_check_output, packed_page_write},
};

// From the folder of this program: in a build or a zip, as one of the runtimes, and installed.
static const char *const RUNTIME_FOLDERS[] = {"runtimes", "..", SN_INSTALLED_RUNTIMES};

const pack_target *pack_target_at(int index)
{
    return &TARGETS[index];
}

const pack_target *pack_own_target(void)
{
#if defined(_WIN32)
    return &TARGETS[WINDOWS];
#elif defined(__linux__)
    return &TARGETS[LINUX];
#else
    return NULL;
#endif
}

static bool is_in(const char *folder, const pack_target *target, char path[SN_PATH_SIZE])
{
    return sn_path_join(path, folder, target->name, NULL) &&
           sn_path_join(path, path, target->runtime, NULL) && sn_file_kind_of(path) == SN_FILE_REGULAR;
}

static bool is_near(const char *program, const pack_target *target, char path[SN_PATH_SIZE])
{
    char own[SN_PATH_SIZE], folder[SN_PATH_SIZE];
    sn_path_folder(own, program);
    for (size_t i = 0; i < sizeof RUNTIME_FOLDERS / sizeof *RUNTIME_FOLDERS; i++)
        if (sn_path_join(folder, own, RUNTIME_FOLDERS[i], NULL) && is_in(folder, target, path))
            return true;
    return false;
}

bool runtime_find(const pack_target *target, char path[SN_PATH_SIZE], sn_error *error)
{
    if (SN_IS_RUNTIME && target == pack_own_target())
        return sn_program_path(path, error);
    char program[SN_PATH_SIZE];
    const char *chosen = getenv("SINEW_RUNTIMES");
    if (chosen ? is_in(chosen, target, path)
               : sn_program_path(program, NULL) && is_near(program, target, path))
        return true;
    return sn_fail(
        error,
        "there is no runtime for %s%s%s. To build it, run \"./dev runtimes %s\" in a checkout of Sinew on "
        "Debian; a sinew outside that checkout needs SINEW_RUNTIMES set to its build/runtimes",
        target->name, chosen ? " in " : "", chosen ? chosen : "", target->name);
}
