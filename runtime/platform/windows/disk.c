// The manifest makes UTF-8 the process's code page, so the narrow functions take our paths as they are.
#include "platform/disk.h"

#include "core/hash.h"
#include "platform/descriptor.h"
#include "platform/scratch_file.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <sys/stat.h>
#include <windows.h>

enum { SHARE_ALL = FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE };

// Sets errno from the last error, and returns false.
static bool fail(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
        errno = ENOENT;
        break;
    case ERROR_ACCESS_DENIED:
    case ERROR_WRITE_PROTECT:
        errno = EACCES;
        break;
    case ERROR_SHARING_VIOLATION:
        errno = EBUSY;
        break;
    case ERROR_ALREADY_EXISTS:
    case ERROR_FILE_EXISTS:
        errno = EEXIST;
        break;
    case ERROR_DIR_NOT_EMPTY:
        errno = ENOTEMPTY;
        break;
    case ERROR_DISK_FULL:
        errno = ENOSPC;
        break;
    case ERROR_FILENAME_EXCED_RANGE:
        errno = ENAMETOOLONG;
        break;
    default:
        errno = EIO;
    }
    return false;
}

// It can neither read nor write, so it is in no other program's way.
static HANDLE open_to_ask(const char *path)
{
    return CreateFileA(path, 0, SHARE_ALL, NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
}

static sn_disk_status status_from(DWORD attributes, FILETIME created, FILETIME written, DWORD high, DWORD low)
{
    DWORD fields[] = {created.dwLowDateTime,
                      created.dwHighDateTime,
                      written.dwLowDateTime,
                      written.dwHighDateTime,
                      high,
                      low};
    return (sn_disk_status){attributes & FILE_ATTRIBUTE_DIRECTORY ? SN_FILE_FOLDER : SN_FILE_REGULAR,
                            (uint64_t)high << 32 | low, SN_HASH_VALUE(0, fields) | 1};
}

static sn_disk_status status_behind_link(const char *path)
{
    BY_HANDLE_FILE_INFORMATION file;
    HANDLE handle = open_to_ask(path);
    bool found = handle != INVALID_HANDLE_VALUE && GetFileInformationByHandle(handle, &file);
    if (handle != INVALID_HANDLE_VALUE)
        CloseHandle(handle);
    return found ? status_from(file.dwFileAttributes, file.ftCreationTime, file.ftLastWriteTime,
                               file.nFileSizeHigh, file.nFileSizeLow)
                 : (sn_disk_status){SN_FILE_MISSING};
}

// A name such as NUL or CON means a device, in any folder.
static bool is_device(const char *path)
{
    char full[SN_PATH_SIZE] = "";
    GetFullPathNameA(path, sizeof full, full, NULL);
    return strncmp(full, "\\\\.\\", 4) == 0;
}

// An editor cannot replace a file that is open, so only a link is opened.
sn_disk_status sn_disk_status_of(const char *path)
{
    WIN32_FILE_ATTRIBUTE_DATA file;
    if (is_device(path))
        return (sn_disk_status){SN_FILE_OTHER, 0, 1};
    if (!GetFileAttributesExA(path, GetFileExInfoStandard, &file)) {
        fail();
        return (sn_disk_status){SN_FILE_MISSING};
    }
    if (file.dwFileAttributes & FILE_ATTRIBUTE_REPARSE_POINT)
        return status_behind_link(path);
    return status_from(file.dwFileAttributes, file.ftCreationTime, file.ftLastWriteTime, file.nFileSizeHigh,
                       file.nFileSizeLow);
}

int sn_disk_open_to_read(const char *path)
{
    HANDLE file = CreateFileA(path, GENERIC_READ, SHARE_ALL, NULL, OPEN_EXISTING, 0, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return _open_osfhandle((intptr_t)file, _O_RDONLY | _O_NOINHERIT);
    fail();
    return -1;
}

// A file takes its permissions from its folder.
bool sn_disk_write_successor(const char *path, const char *replaced, const void *data, size_t size)
{
    (void)replaced;
    int file = _open(path, _O_WRONLY | _O_CREAT | _O_TRUNC | _O_BINARY | _O_NOINHERIT, _S_IREAD | _S_IWRITE);
    if (file < 0)
        return false;
    bool written = sn_descriptor_write(file, data, size) && _commit(file) == 0;
    return _close(file) == 0 && written;
}

bool sn_disk_writer_has_ended(int process)
{
    HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, (DWORD)process);
    if (!handle)
        return GetLastError() == ERROR_INVALID_PARAMETER;
    bool has_ended = WaitForSingleObject(handle, 0) == WAIT_OBJECT_0;
    CloseHandle(handle);
    return has_ended;
}

bool sn_disk_make_folder(const char *path)
{
    return CreateDirectoryA(path, NULL) || fail();
}

// A virus scanner or an indexer holds a new file for a moment.
bool sn_disk_rename(const char *from, const char *to)
{
    enum { TRIES = 20, MILLISECONDS_BETWEEN_TRIES = 10 };
    for (int tries = 1; !MoveFileExA(from, to, MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH); tries++) {
        fail();
        if (tries == TRIES || (errno != EBUSY && errno != EACCES))
            return false;
        Sleep(MILLISECONDS_BETWEEN_TRIES);
    }
    return true;
}

bool sn_disk_remove(const char *path)
{
    DWORD attributes = GetFileAttributesA(path);
    bool is_folder = attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_DIRECTORY);
    return (is_folder ? RemoveDirectoryA(path) : DeleteFileA(path)) || fail();
}

const void *sn_disk_map(const char *path, size_t size)
{
    int file = sn_disk_open_to_read(path);
    if (file < 0)
        return NULL;
    HANDLE mapping = CreateFileMappingA((HANDLE)_get_osfhandle(file), NULL, PAGE_READONLY, 0, 0, NULL);
    const void *bytes = mapping ? MapViewOfFile(mapping, FILE_MAP_READ, 0, 0, size) : NULL;
    if (!bytes)
        fail();
    if (mapping)
        CloseHandle(mapping);
    _close(file);
    return bytes;
}

void sn_disk_unmap(const void *bytes, size_t size)
{
    (void)size;
    UnmapViewOfFile(bytes);
}

// The C library has no stream over memory.
FILE *sn_disk_stream_of(const void *bytes, size_t size)
{
    FILE *writer = sn_temporary_stream(), *reader = NULL;
    if (writer && sn_descriptor_write(_fileno(writer), bytes, size) &&
        _lseek(_fileno(writer), 0, SEEK_SET) == 0)
        reader = _fdopen(sn_descriptor_copy(_fileno(writer)), "rb");
    if (writer)
        fclose(writer);
    return reader;
}

// A name that this process has not given before. An earlier process of the same number may have.
static bool next_temporary_name(char out[SN_PATH_SIZE])
{
    static unsigned count;
    char parent[SN_PATH_SIZE], name[64];
    snprintf(name, sizeof name, "sinew-%lu-%u", GetCurrentProcessId(), count++);
    return GetTempPathA(sizeof parent, parent) > 0 && sn_path_join(out, parent, name, NULL);
}

// tmpfile() would use the root of the drive, where players may not write. The system deletes this file even
// after a kill.
FILE *sn_scratch_file_create(char path[SN_PATH_SIZE])
{
    int file = -1;
    while (file < 0 && next_temporary_name(path)) {
        file = _open(path,
                     _O_RDWR | _O_CREAT | _O_EXCL | _O_BINARY | _O_NOINHERIT | _O_TEMPORARY | _O_SHORT_LIVED,
                     _S_IREAD | _S_IWRITE);
        if (file < 0 && errno != EEXIST)
            break;
    }
    return file < 0 ? NULL : _fdopen(file, "w+b");
}

void sn_scratch_file_destroy(FILE *holder, const char *path)
{
    (void)path;
    fclose(holder);
}

// fopen refuses a file that is to be deleted.
FILE *sn_scratch_file_open(const char *path, const char *mode)
{
    HANDLE file = CreateFileA(path, GENERIC_READ | GENERIC_WRITE, SHARE_ALL, NULL,
                              mode[0] == 'w' ? TRUNCATE_EXISTING : OPEN_EXISTING, 0, NULL);
    if (file != INVALID_HANDLE_VALUE)
        return _fdopen(_open_osfhandle((intptr_t)file, _O_NOINHERIT | (mode[0] == 'a' ? _O_APPEND : 0)),
                       mode);
    fail();
    return NULL;
}

FILE *sn_temporary_stream(void)
{
    char path[SN_PATH_SIZE];
    return sn_scratch_file_create(path);
}

bool sn_temporary_folder_create(char out[SN_PATH_SIZE], sn_error *error)
{
    while (next_temporary_name(out)) {
        if (sn_disk_make_folder(out))
            return true;
        if (errno != EEXIST)
            return sn_fail(error, "cannot make the folder %s: %s", out, strerror(errno));
    }
    return sn_fail(error, "there is no folder for temporary files: set TEMP");
}

// Its name says that it can be run.
bool sn_file_make_executable(const char *path, sn_error *error)
{
    (void)path, (void)error;
    return true;
}

bool sn_path_absolute(char out[SN_PATH_SIZE], const char *path, sn_error *error)
{
    char full[SN_PATH_SIZE];
    DWORD length = GetFullPathNameA(path[0] ? path : ".", sizeof full, full, NULL);
    if (length == 0 || length >= sizeof full)
        return sn_fail(error, "the path is too long, or is not one that Windows accepts");
    return sn_path_join(out, "", full, error);
}

// The answer starts with \\?\ and a drive, or with \\?\UNC\ and a server.
bool sn_path_follow_links(char out[SN_PATH_SIZE], const char *path)
{
    static const char SHARE[] = "\\\\?\\UNC\\", DRIVE[] = "\\\\?\\";
    char real[SN_PATH_SIZE];
    HANDLE file = open_to_ask(path);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD length = GetFinalPathNameByHandleA(file, real, sizeof real, 0);
    CloseHandle(file);
    if (length == 0 || length >= sizeof real) // some virtual drives cannot say
        return sn_path_absolute(out, path, NULL);
    bool is_shared = strncmp(real, SHARE, strlen(SHARE)) == 0;
    return sn_path_join(out, is_shared ? "//" : "", real + strlen(is_shared ? SHARE : DRIVE), NULL);
}

uint32_t sn_disk_upper_case(uint32_t character)
{
    WCHAR given = (WCHAR)character, upper;
    return LCMapStringW(LOCALE_INVARIANT, LCMAP_UPPERCASE, &given, 1, &upper, 1) == 1 ? upper : character;
}
