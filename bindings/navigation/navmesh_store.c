// A mesh's file is "SINEWNAV", a four-byte version, the survey's key and a hash of the rest as eight bytes
// each, and then Detour's tile. All are little-endian. A file that does not fit is passed over, and the mesh
// baked again.
#include "navigation/navmesh_store.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/hash.h"
#include "platform/program.h"

#define MAGIC "SINEWNAV"
#define PACKED_NAME ".navmeshes/%016" PRIx64

// The cache is a fixed number of files, so that exporting a level all day does not fill the disk.
enum { FORMAT_VERSION = 1, CACHE_FILES = 256, MAX_FILE_BYTES = 256 << 20, MAX_GIB = 2 };

typedef struct stored_mesh {
    uint64_t key;
    sn_navmesh *mesh;
    sn_bytes file;
    struct stored_mesh *next;
} stored_mesh;

struct navmesh_store {
    stored_mesh *first;
    uint64_t bytes;
};

navmesh_store *navmesh_store_create(void)
{
    return calloc(1, sizeof(navmesh_store));
}

void navmesh_store_destroy(navmesh_store *store)
{
    while (store && store->first) {
        stored_mesh *each = store->first;
        store->first = each->next;
        sn_navmesh_destroy(each->mesh);
        sn_bytes_free(&each->file);
        free(each);
    }
    free(store);
}

// Takes over the file.
static bool open_mesh(stored_mesh *entry, sn_bytes file)
{
    sn_reader reader = {file.data, file.size};
    const uint8_t *magic = sn_read_bytes(&reader, strlen(MAGIC));
    bool fits = magic && memcmp(magic, MAGIC, strlen(MAGIC)) == 0 &&
                sn_read_fixed(&reader, 4) == FORMAT_VERSION && sn_read_fixed(&reader, 8) == entry->key;
    uint64_t hash = sn_read_fixed(&reader, 8);
    if (fits && hash == sn_hash_bytes(0, reader.data, reader.size))
        entry->mesh = sn_navmesh_create(reader.data, reader.size);
    if (entry->mesh)
        entry->file = file;
    else
        sn_bytes_free(&file);
    return entry->mesh != NULL;
}

static bool read_mesh(stored_mesh *entry, const char *folder, const char *name)
{
    char path[SN_PATH_SIZE];
    sn_bytes file;
    return sn_path_join(path, folder, name, NULL) && sn_file_read(path, MAX_FILE_BYTES, &file, NULL) &&
           open_mesh(entry, file);
}

static bool bake_mesh(stored_mesh *entry, const sn_survey *survey, sn_error *error)
{
    size_t size;
    uint8_t *tile = sn_survey_bake(survey, &size, error);
    if (!tile)
        return false;
    sn_writer file = {0};
    sn_write_bytes(&file, MAGIC, strlen(MAGIC));
    sn_write_fixed(&file, FORMAT_VERSION, 4);
    sn_write_fixed(&file, entry->key, 8);
    sn_write_fixed(&file, sn_hash_bytes(0, tile, size), 8);
    sn_write_bytes(&file, tile, size);
    free(tile);
    return open_mesh(entry, (sn_bytes){file.data, file.size}) || sn_fail(error, "out of memory");
}

static bool find_mesh(stored_mesh *entry, const sn_survey *survey, const char *game_folder, sn_error *error)
{
    char name[64], cache[SN_PATH_SIZE], path[SN_PATH_SIZE];
    snprintf(name, sizeof name, PACKED_NAME, entry->key);
    if (read_mesh(entry, game_folder, name))
        return true;
    snprintf(name, sizeof name, "%02x.navmesh", (unsigned)(entry->key % CACHE_FILES));
    bool has_cache = sn_user_cache_folder(cache, "navmeshes");
    if (has_cache && read_mesh(entry, cache, name))
        return true;
    if (!bake_mesh(entry, survey, error))
        return false;
    // A cache that cannot be written costs only time.
    if (has_cache && sn_folder_create(cache, NULL) && sn_path_join(path, cache, name, NULL))
        sn_file_write(path, entry->file.data, entry->file.size, NULL);
    return true;
}

sn_navmesh *navmesh_store_get(navmesh_store *store, const sn_survey *survey, const char *game_folder,
                              sn_error *error)
{
    stored_mesh found = {.key = sn_survey_key(survey), .next = store->first};
    for (const stored_mesh *each = store->first; each; each = each->next)
        if (each->key == found.key)
            return each->mesh;
    if (store->bytes >> 30 >= MAX_GIB) {
        sn_fail(error, "a game's different navigation meshes may take %d GiB in all", MAX_GIB);
        return NULL;
    }
    stored_mesh *entry = malloc(sizeof *entry);
    if (!(entry ? find_mesh(&found, survey, game_folder, error) : sn_fail(error, "out of memory")) ||
        !entry) {
        free(entry);
        return NULL;
    }
    *entry = found;
    store->first = entry;
    store->bytes += 2 * entry->file.size;
    return entry->mesh;
}

void navmesh_store_visit(const navmesh_store *store,
                         void (*visit)(void *user, const char *path, const void *bytes, size_t size),
                         void *user)
{
    for (const stored_mesh *each = store->first; each; each = each->next) {
        char name[64];
        snprintf(name, sizeof name, PACKED_NAME, each->key);
        visit(user, name, each->file.data, each->file.size);
    }
}
