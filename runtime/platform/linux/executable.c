#include "platform/posix/address_space.h"
#include "platform/program.h"

#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <unistd.h>

// A chroot may have no /proc. The name that the program was started by will do, since it never changes
// folder.
bool sn_program_path(char out[SN_PATH_SIZE], sn_error *error)
{
    ssize_t length = readlink("/proc/self/exe", out, SN_PATH_SIZE - 1);
    if (length >= 0)
        out[length] = '\0';
    const char *started_as = (const char *)getauxval(AT_EXECFN); // NOLINT(performance-no-int-to-ptr)
    return length >= 0 || realpath(started_as, out) ||
           sn_fail(error, "cannot find the running program: %s", strerror(errno));
}

size_t sn_address_space_in_use(void)
{
    char text[64] = "";
    int file = open("/proc/self/statm", O_RDONLY);
    bool ok = file >= 0 && read(file, text, sizeof text - 1) > 0;
    if (file >= 0)
        close(file);
    return ok ? strtoull(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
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
