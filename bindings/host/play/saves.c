#include "host/play/saves.h"

#include "core/hash.h"
#include "host/report.h"
#include "platform/program.h"
#include "render/utf8.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static const char magic[8] = {'S', 'I', 'N', 'E', 'W', 'S', 'A', 'V'};

enum { VERSION_SIZE = 4, HASH_SIZE = 8, HEADER_SIZE = sizeof magic + VERSION_SIZE + HASH_SIZE };

bool saves_check_name(const char *name, sn_error *error)
{
    size_t length = strlen(name);
    if (length == 0 || length > SAVE_MAX_NAME_LENGTH)
        return sn_fail(error, "a name must have 1 to %d bytes, not %zu", SAVE_MAX_NAME_LENGTH, length);
    bool is_plain = name[0] != '.' && !strpbrk(name, "/\\:*?\"<>|");
    for (size_t i = 0; i < length; i++)
        is_plain &= (unsigned char)name[i] >= ' ';
    return is_plain ||
           sn_fail(error, "\"%s\" is not a plain name: it may not start with a dot, or hold any of %s", name,
                   "/ \\ : * ? \" < > |");
}

// To Windows these are devices, with any extension.
static bool is_device(const char *name)
{
    static const char *const devices[] = {"con", "prn", "aux", "nul", "conin$", "conout$", "com", "lpt"};
    enum { FIRST_NUMBERED = 6 };
    for (size_t i = 0; i < sizeof devices / sizeof *devices; i++) {
        const char *rest = sn_path_after_any_case(name, devices[i]);
        if (rest && i >= FIRST_NUMBERED) {
            size_t digits = strspn(rest, "0123456789\u00B9\u00B2\u00B3");
            rest = digits > 0 ? rest + digits : NULL;
        }
        if (rest && strcspn(rest, ".") == strspn(rest, " "))
            return true;
    }
    return false;
}

typedef struct file_search {
    const char *wanted;
    bool found, found_in_any_case;
} file_search;

static void compare_name(void *user, const char *name)
{
    file_search *search = user;
    search->found |= strcmp(name, search->wanted) == 0;
    search->found_in_any_case |= sn_path_equals_any_case(name, search->wanted);
}

// A save stays in the file that it has. A new one is NAME.save, unless some system would take that for a
// device or for another save, or could not spell it: then it is named by a hash.
static bool find_file(char out[SN_PATH_SIZE], const char *folder, const char *name, sn_error *error)
{
    char plain[SN_PATH_SIZE], hashed[SN_PATH_SIZE];
    size_t length = strlen(name);
    snprintf(plain, sizeof plain, "%s.save", name);
    snprintf(hashed, sizeof hashed, "%016llx.save", (unsigned long long)sn_hash_bytes(0, name, length));
    if (!sn_path_join(out, folder, plain, error) || !sn_path_join(hashed, folder, hashed, error))
        return false;
    file_search search = {.wanted = plain};
    bool listed = sn_folder_list(folder, compare_name, &search, NULL);
    bool is_taken = search.found_in_any_case || (listed && sn_file_kind_of(out) != SN_FILE_MISSING);
    if (!search.found && (is_taken || is_device(name) || sn_utf8_first_invalid(name, length) < length ||
                          sn_file_kind_of(hashed) != SN_FILE_MISSING))
        memcpy(out, hashed, strlen(hashed) + 1);
    return true;
}

bool saves_path(char out[SN_PATH_SIZE], const char *identity, const char *name, sn_error *error)
{
    char root[SN_PATH_SIZE], folder[SN_PATH_SIZE];
    if (!saves_check_name(identity, error))
        return sn_fail_within(error, "give sinew.config an identity, for the folder of saved games");
    if (!sn_user_data_folder(root, error) || !sn_path_join(folder, root, identity, error))
        return false;
    if (is_device(identity) && sn_file_kind_of(folder) != SN_FILE_FOLDER)
        snprintf(folder, sizeof folder, "%s/_%s", root, identity);
    return find_file(out, folder, name, error);
}

bool saves_unwrap(sn_reader file, sn_reader *table, sn_error *error)
{
    const uint8_t *start = sn_read_bytes(&file, sizeof magic);
    uint64_t version = sn_read_fixed(&file, VERSION_SIZE);
    uint64_t hash = sn_read_fixed(&file, HASH_SIZE);
    if (file.failed || memcmp(start, magic, sizeof magic) != 0)
        return sn_fail(error, "it is damaged, or is not a saved game");
    if (version != SAVE_VERSION)
        return sn_fail(error, "it is of version %llu, and this Sinew reads version %d",
                       (unsigned long long)version, SAVE_VERSION);
    if (hash != sn_hash_bytes(0, file.data, file.size))
        return sn_fail(error, "it is damaged");
    *table = file;
    return true;
}

bool saves_read(const char *path, sn_bytes *file, sn_reader *table, sn_error *error)
{
    if (sn_file_read(path, HEADER_SIZE + SAVE_MAX_SIZE, file, error) &&
        saves_unwrap((sn_reader){.data = file->data, .size = file->size}, table, error))
        return true;
    sn_bytes_free(file);
    return false;
}

static bool set_aside_if_unreadable(const char *path, sn_error *error)
{
    sn_bytes file;
    sn_reader table;
    if (sn_file_kind_of(path) != SN_FILE_REGULAR)
        return true;
    if (saves_read(path, &file, &table, NULL)) {
        sn_bytes_free(&file);
        return true;
    }
    char aside[SN_PATH_SIZE];
    sn_path_unused(aside, path, ".damaged");
    if (!sn_file_rename(path, aside))
        return sn_fail(error, "cannot set the damaged file aside: %s", strerror(errno));
    report("the saved game that could not be read is kept as %s", aside);
    return true;
}

bool saves_write(const char *path, sn_reader table, sn_error *error)
{
    char folder[SN_PATH_SIZE];
    sn_path_folder(folder, path);
    sn_writer file = {0};
    sn_write_bytes(&file, magic, sizeof magic);
    sn_write_fixed(&file, SAVE_VERSION, VERSION_SIZE);
    sn_write_fixed(&file, sn_hash_bytes(0, table.data, table.size), HASH_SIZE);
    sn_write_bytes(&file, table.data, table.size);
    bool written = (!file.failed || sn_fail(error, "there is not enough memory")) &&
                   sn_folder_create(folder, error) && set_aside_if_unreadable(path, error) &&
                   sn_file_write(path, file.data, file.size, error);
    sn_writer_free(&file);
    return written;
}
