#include "platform/program.h"

#include "platform/windows/child_entry.h"

#include <fcntl.h>
#include <io.h>
#include <stdlib.h>
#include <windows.h>

static UINT earlier_code_page;
static bool is_unheard;

static void restore_console(void)
{
    fflush(NULL);
    SetConsoleOutputCP(earlier_code_page);
}

static bool is_connected(FILE *stream)
{
    return _fileno(stream) >= 0 && GetFileType((HANDLE)_get_osfhandle(_fileno(stream))) != FILE_TYPE_UNKNOWN;
}

// A packed game has no console of its own. It prints to the one that started it, or else to nowhere.
static void connect_output(void)
{
    bool has_output = is_connected(stdout), has_errors = is_connected(stderr);
    bool has_console = (!has_output || !has_errors) && AttachConsole(ATTACH_PARENT_PROCESS);
    if (!has_output)
        freopen(has_console ? "CONOUT$" : "NUL", "w+b", stdout);
    if (!has_errors)
        freopen(has_console ? "CONOUT$" : "NUL", "w+b", stderr);
    is_unheard = !has_errors && !has_console;
}

static void prepare_console(void)
{
    DWORD mode;
    HANDLE console = (HANDLE)_get_osfhandle(_fileno(stderr));
    if (GetConsoleMode(console, &mode)) // for the line of progress
        SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
    earlier_code_page = GetConsoleOutputCP();
    if (earlier_code_page && SetConsoleOutputCP(CP_UTF8))
        atexit(restore_console);
}

// Every stream is binary, so that a game reads and writes the same bytes on every system.
void sn_program_start(void)
{
    _fmode = _O_BINARY;
    for (int stream = 0; stream < 3; stream++)
        _setmode(stream, _O_BINARY);
    sn_child_serve_if_asked();
    connect_output();
    setvbuf(stderr, NULL, _IONBF, 0);
    prepare_console();
}

void sn_program_alert(const char *title, const char *message)
{
    if (is_unheard)
        MessageBoxA(NULL, message, title, MB_OK | MB_ICONERROR);
}

bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error)
{
    char path[SN_PATH_SIZE];
    DWORD length = GetModuleFileNameA(NULL, path, sizeof path);
    if (length == 0 || length >= sizeof path)
        return sn_fail(error, "cannot find the running program");
    return sn_path_join(out, "", path, error);
}

// It is linked statically to all but Windows itself.
void sn_program_libraries(void (*visit)(const char *name))
{
    (void)visit;
}
