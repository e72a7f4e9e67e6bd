// Windows can wait for neither a pipe nor a line at the console. A pipe is asked what it holds, because a
// read that waited on it would stall whoever else touched it. What cannot be asked, which is the console and,
// under Wine, a pipe of Unix, is read by a thread and passed on through a pipe of our own.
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

// A process reads one such input.
static struct {
    HANDLE source, writer, reader;
} relay;

// Gives UTF-8. False at the end of the input, which at the console is Ctrl-Z.
static bool read_source(char text[3 * CONSOLE_PIECE], DWORD *size)
{
    if (!is_console(relay.source))
        return ReadFile(relay.source, text, 3 * CONSOLE_PIECE, size, NULL) && *size > 0;
    WCHAR typed[CONSOLE_PIECE];
    DWORD count;
    if (!ReadConsoleW(relay.source, typed, CONSOLE_PIECE, &count, NULL) ||
        (count > 0 && typed[0] == CONTROL_Z))
        return false;
    *size = (DWORD)WideCharToMultiByte(CP_UTF8, 0, typed, (int)count, text, 3 * CONSOLE_PIECE, NULL, NULL);
    return true;
}

static DWORD WINAPI pass_on_input(void *unused)
{
    (void)unused;
    char text[3 * CONSOLE_PIECE];
    for (DWORD size, written; read_source(text, &size);)
        if (size > 0)
            WriteFile(relay.writer, text, size, &written, NULL);
    CloseHandle(relay.writer);
    return 0;
}

// A file, or a pipe that can be asked, with the bytes of that input.
static HANDLE pollable(HANDLE input)
{
    DWORD waiting;
    if (input == relay.source)
        return relay.reader;
    if (GetFileType(input) == FILE_TYPE_DISK || PeekNamedPipe(input, NULL, 0, NULL, &waiting, NULL) ||
        GetLastError() == ERROR_BROKEN_PIPE || !CreatePipe(&relay.reader, &relay.writer, NULL, 0))
        return input;
    relay.source = input;
    CloseHandle(CreateThread(NULL, 0, pass_on_input, NULL, 0, NULL));
    return relay.reader;
}

bool sn_descriptor_read_within(int file, double seconds, void *data, size_t capacity, size_t *count)
{
    HANDLE input = pollable(handle_of(file));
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
