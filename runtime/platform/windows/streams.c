// Windows can wait for neither a pipe nor a line at the console. A pipe is asked what it holds, because a
// read that waited on it would stall whoever else touched it. The console is read by a thread.
#include "platform/descriptor.h"
#include "platform/terminal.h"

#include "core/system.h"

#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <windows.h>

enum { CONSOLE_PIECE = 1024, CONTROL_Z = 26 };

static HANDLE handle_of(int file)
{
    return (HANDLE)_get_osfhandle(file);
}

static bool is_console(HANDLE handle)
{
    DWORD mode;
    return GetConsoleMode(handle, &mode);
}

static DWORD WINAPI pass_on_typing(void *pipe)
{
    HANDLE console =
        CreateFileA("CONIN$", GENERIC_READ, FILE_SHARE_READ | FILE_SHARE_WRITE, NULL, OPEN_EXISTING, 0, NULL);
    WCHAR typed[CONSOLE_PIECE];
    char text[3 * CONSOLE_PIECE];
    DWORD count, written;
    while (ReadConsoleW(console, typed, CONSOLE_PIECE, &count, NULL) &&
           (count == 0 || typed[0] != CONTROL_Z)) {
        int size = WideCharToMultiByte(CP_UTF8, 0, typed, (int)count, text, sizeof text, NULL, NULL);
        if (size > 0)
            WriteFile(pipe, text, (DWORD)size, &written, NULL);
    }
    CloseHandle(pipe);
    return 0;
}

// What is typed at the process's one console, as UTF-8.
static HANDLE typing_pipe(void)
{
    static HANDLE reader;
    HANDLE writer;
    if (!reader && CreatePipe(&reader, &writer, NULL, 0))
        CloseHandle(CreateThread(NULL, 0, pass_on_typing, writer, 0, NULL));
    return reader;
}

bool sn_descriptor_read_within(int file, double seconds, void *data, size_t capacity, size_t *count)
{
    HANDLE input = is_console(handle_of(file)) ? typing_pipe() : handle_of(file);
    DWORD waiting = (DWORD)capacity, got = 0;
    *count = 0;
    for (double end = sn_clock_seconds() + seconds; GetFileType(input) == FILE_TYPE_PIPE; Sleep(1)) {
        if (!PeekNamedPipe(input, NULL, 0, NULL, &waiting, NULL))
            return false;
        if (waiting > 0)
            break;
        if (sn_clock_seconds() >= end)
            return true;
    }
    ReadFile(input, data, waiting < capacity ? waiting : (DWORD)capacity, &got, NULL);
    *count = got;
    return got > 0;
}

int sn_descriptor_copy(int file)
{
    HANDLE copy, self = GetCurrentProcess();
    bool copied = DuplicateHandle(self, handle_of(file), self, &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return copied ? _open_osfhandle((intptr_t)copy, _O_NOINHERIT) : -1;
}

// Copies of a handle share their position, so every writer is at the end already.
bool sn_descriptor_redirect(int stream, int file)
{
    static const DWORD NAMES[] = {STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE};
    return _dup2(file, stream) == 0 && SetStdHandle(NAMES[stream], handle_of(stream));
}

// _isatty would also say so of NUL.
bool sn_is_terminal(FILE *stream)
{
    return _fileno(stream) >= 0 && is_console(handle_of(_fileno(stream)));
}

// Such a write only ever fails.
void sn_survive_broken_pipes(void)
{
}
