#include "platform/program.h"

#include <errno.h>
#include <ftw.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error)
{
    ssize_t length = readlink("/proc/self/exe", out, SN_PATH_SIZE - 1);
    if (length < 0)
        return sn_fail(error, "cannot find the running program: %s", strerror(errno));
    out[length] = '\0';
    return true;
}

// The executable comes first, so this ends the walk at once.
static int visit_libraries(struct dl_phdr_info *program, size_t size, void *user)
{
    (void)size;
    void (**visit)(const char *name) = user;
    uintptr_t strings = 0;
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
    if (strings < program->dlpi_addr) // some loaders relocate the entry and some do not
        strings += program->dlpi_addr;
    for (const ElfW(Dyn) *entry = _DYNAMIC; entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_NEEDED)
            (*visit)((const char *)(strings + entry->d_un.d_val)); // NOLINT(performance-no-int-to-ptr)
    return 1;
}

void sn_program_libraries(void (*visit)(const char *name))
{
    dl_iterate_phdr(visit_libraries, (void *)&visit);
}

bool sn_file_make_executable(const char *path, sn_error *error)
{
    // Whoever may read it may run it.
    struct stat status;
    if (stat(path, &status) != 0 || chmod(path, (status.st_mode & 0777) | (status.st_mode & 0444) >> 2) != 0)
        return sn_fail(error, "cannot make it executable: %s", strerror(errno));
    return true;
}

bool sn_user_data_folder(char out[SN_PATH_SIZE], sn_error *error)
{
    const char *data = getenv("XDG_DATA_HOME"), *home = getenv("HOME");
    if (data && data[0] == '/')
        return sn_path_join(out, data, "sinew", error);
    if (home && home[0] == '/')
        return sn_path_join(out, home, ".local/share/sinew", error);
    return sn_fail(error, "there is no folder for saved games: set HOME or XDG_DATA_HOME");
}

bool sn_user_cache_folder(char out[SN_PATH_SIZE], const char *name)
{
    const char *cache = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    char folder[SN_PATH_SIZE];
    bool found = cache && cache[0] == '/'
                     ? sn_path_join(folder, cache, "sinew", NULL)
                     : home && home[0] == '/' && sn_path_join(folder, home, ".cache/sinew", NULL);
    return found && sn_path_join(out, folder, name, NULL);
}

bool sn_temporary_folder_create(char out[SN_PATH_SIZE], sn_error *error)
{
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/')
        parent = "/tmp";
    if (!sn_path_join(out, parent, "sinew-XXXXXX", error))
        return false;
    return mkdtemp(out) || sn_fail(error, "cannot make a folder in %s: %s", parent, strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void sn_temporary_folder_remove(const char *path)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}
