#include "platform/disk.h"

#include "core/hash.h"
#include "platform/descriptor.h"
#include "platform/posix/nameless_file.h"
#include "platform/posix/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <wctype.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#define UNICODE_LOCALE "UTF-8"
#include <xlocale.h>
#else
#define UNICODE_LOCALE "C.UTF-8"
#endif

sn_disk_status sn_disk_status_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (sn_disk_status){SN_FILE_MISSING};
    int64_t fields[] = {(int64_t)status.st_ino, status.st_size,        status.st_mtim.tv_sec,
                        status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    sn_file_kind other = S_ISDIR(status.st_mode) ? SN_FILE_FOLDER : SN_FILE_OTHER;
    return (sn_disk_status){S_ISREG(status.st_mode) ? SN_FILE_REGULAR : other, (uint64_t)status.st_size,
                            SN_HASH_VALUE(0, fields) | 1};
}

int sn_disk_open_to_read(const char *path)
{
    return open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
}

// A file that has no name yet gets `name` once it is whole.
static bool fill_and_close(int file, const char *replaced, const void *data, size_t size, const char *name)
{
    struct stat status;
    if (stat(replaced, &status) == 0)
        fchmod(file, status.st_mode & 0777);
    if (sn_descriptor_write(file, data, size) && fsync(file) == 0 &&
        (!name || sn_nameless_file_link(file, name)))
        return close(file) == 0;
    int failure = errno;
    close(file);
    errno = failure;
    return false;
}

bool sn_disk_write_successor(const char *path, const char *replaced, const void *data, size_t size)
{
    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, replaced);
    int file = sn_nameless_file_open(folder);
    if (file >= 0 && fill_and_close(file, replaced, data, size, path))
        return true;
    file = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    return file >= 0 && fill_and_close(file, replaced, data, size, NULL);
}

bool sn_disk_writer_has_ended(int process)
{
    return kill(process, 0) != 0 && errno == ESRCH;
}

bool sn_disk_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool sn_disk_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool sn_disk_remove(const char *path)
{
    return remove(path) == 0;
}

const void *sn_disk_map(const char *path, size_t size)
{
    int file = sn_disk_open_to_read(path);
    if (file < 0)
        return NULL;
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
    close(file);
    return bytes == MAP_FAILED ? NULL : bytes;
}

void sn_disk_unmap(const void *bytes, size_t size)
{
    munmap((void *)bytes, size);
}

FILE *sn_disk_stream_of(const void *bytes, size_t size)
{
    return size > 0 ? fmemopen((void *)bytes, size, "r") : fopen(SN_NULL_DEVICE, "r");
}

#define TEMPORARY_NAME "sinew-XXXXXX"

static const char *temporary_parent(void)
{
    const char *parent = getenv("TMPDIR");
    return parent && parent[0] == '/' ? parent : "/tmp";
}

FILE *sn_temporary_file_create(char path[SN_PATH_SIZE])
{
    if (!sn_path_join(path, temporary_parent(), TEMPORARY_NAME, NULL)) {
        errno = ENAMETOOLONG;
        return NULL;
    }
    int file = mkstemp(path);
    return file < 0 ? NULL : fdopen(file, "w+");
}

// glibc's tmpfile ignores TMPDIR.
FILE *sn_temporary_stream(void)
{
    char path[SN_PATH_SIZE];
    FILE *stream = sn_temporary_file_create(path);
    if (stream)
        unlink(path);
    return stream;
}

bool sn_file_make_executable(const char *path, sn_error *error)
{
    // Whoever may read it may run it.
    struct stat status;
    if (stat(path, &status) != 0 || chmod(path, (status.st_mode & 0777) | (status.st_mode & 0444) >> 2) != 0)
        return sn_fail(error, "cannot make it executable: %s", strerror(errno));
    return true;
}

bool sn_temporary_folder_create(char out[SN_PATH_SIZE], sn_error *error)
{
    const char *parent = temporary_parent();
    if (!sn_path_join(out, parent, TEMPORARY_NAME, error))
        return false;
    return mkdtemp(out) || sn_fail(error, "cannot make a folder in %s: %s", parent, strerror(errno));
}

bool sn_path_absolute(char out[SN_PATH_SIZE], const char *path, sn_error *error)
{
    char current[SN_PATH_SIZE] = "/";
    if (path[0] != '/' && path[0] != '\\' && !getcwd(current, sizeof current))
        return sn_fail(error, "cannot find the current folder: %s", strerror(errno));
    return sn_path_join(out, current, path, error);
}

bool sn_path_follow_links(char out[SN_PATH_SIZE], const char *path)
{
    return realpath(path, out) != NULL;
}

uint32_t sn_disk_upper_case(uint32_t character)
{
    static locale_t unicode;
    if (!unicode)
        unicode = newlocale(LC_CTYPE_MASK, UNICODE_LOCALE, (locale_t)0);
    return (uint32_t)(unicode ? towupper_l((wint_t)character, unicode) : towupper((wint_t)character));
}
