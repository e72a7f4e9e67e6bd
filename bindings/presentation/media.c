#include "presentation/media.h"

#include <sinew/import/image.h>

#include <stdlib.h>
#include <string.h>

#include "core/hash.h"
#include "core/lfs.h"
#include "platform/sound_import.h"
#include "support/assets.h"
#include "support/check.h"
#include "support/game.h"

enum { MAX_FILE_BYTES = 256 << 20, KIND_COUNT = MEDIA_SOUND + 1 };

static const char *const KIND_NAMES[KIND_COUNT] = {"image", "font", "shader", "sky image", "sound"};

// For each kind, a table from the paths that scripts have given to their files.
static const char FILES_KEYS[KIND_COUNT] = {0};

typedef struct version {
    struct version *earlier;
    uint64_t hash;
    sn_bytes bytes; // kept for a font, which reads them as it goes
    sn_image image;
    sn_font *font;
    sn_game_shader *shader;
    sn_sky *sky;
    sn_sound *sound;
} version;

typedef struct media_file {
    media_content content; // first, so that the file can be found from it
    struct media_file *next;
    const char *name; // stored after the path
    media_kind kind;
    version *latest;
    char path[]; // absolute
} media_file;

struct media_store {
    media_file *files;
    sn_font *built_in_fonts[2];
    sn_speaker *speaker;
    bool speaker_tried;
};

media_store *media_store_create(void)
{
    return calloc(1, sizeof(media_store));
}

static void destroy_versions(version *self)
{
    for (version *earlier; self; self = earlier) {
        earlier = self->earlier;
        sn_image_free(&self->image);
        sn_font_destroy(self->font);
        sn_game_shader_destroy(self->shader);
        sn_sky_destroy(self->sky);
        sn_sound_destroy(self->sound);
        sn_bytes_free(&self->bytes);
        free(self);
    }
}

void media_store_destroy(media_store *store)
{
    if (!store)
        return;
    sn_speaker_close(store->speaker);
    for (media_file *file = store->files, *next; file; file = next) {
        next = file->next;
        destroy_versions(file->latest);
        free(file);
    }
    sn_font_destroy(store->built_in_fonts[SN_FONT_SANS]);
    sn_font_destroy(store->built_in_fonts[SN_FONT_MONO]);
    free(store);
}

static sn_sky *decode_sky(const sn_bytes *bytes, sn_error *error)
{
    if (sn_sky_is_radiance_file(bytes->data, bytes->size))
        return sn_sky_decode_radiance(bytes->data, bytes->size, error);
    sn_image image;
    if (!sn_image_decode(bytes->data, bytes->size, &image, error))
        return NULL;
    sn_sky *sky = sn_sky_from_image(&image, error);
    sn_image_free(&image);
    return sky;
}

static bool decode(version *self, const media_file *file, media_content *content, sn_error *error)
{
    if (!sn_check_not_lfs_pointer(self->bytes.data, self->bytes.size, error))
        return false;
    media_kind kind = file->kind;
    if (kind == MEDIA_FONT) {
        content->font = self->font = sn_font_create(self->bytes.data, self->bytes.size, error);
        return self->font != NULL;
    }
    bool decoded;
    if (kind == MEDIA_SOUND) {
        bool imports = sn_sound_needs_import(file->path, self->bytes.data, self->bytes.size);
        content->sound = self->sound =
            (imports ? sn_sound_import : sn_sound_decode)(self->bytes.data, self->bytes.size, error);
        decoded = self->sound != NULL;
    } else if (kind == MEDIA_SHADER) {
        content->shader = self->shader = sn_game_shader_create(file->name, (const char *)self->bytes.data,
                                                               self->bytes.size, file->content.shader, error);
        decoded = self->shader != NULL;
    } else if (kind == MEDIA_SKY) {
        content->sky = self->sky = decode_sky(&self->bytes, error);
        decoded = self->sky != NULL;
    } else {
        content->image = &self->image;
        decoded = sn_image_decode(self->bytes.data, self->bytes.size, &self->image, error);
    }
    sn_bytes_free(&self->bytes);
    return decoded;
}

// Brings the content into line with the disk, or leaves it as it is.
static bool refresh(media_file *file, sn_error *error)
{
    version *fresh = calloc(1, sizeof *fresh);
    if (!fresh)
        return sn_fail(error, "there is not enough memory for it");
    bool read = sn_file_read(file->path, MAX_FILE_BYTES, &fresh->bytes, error);
    fresh->hash = read ? sn_hash_bytes(0, fresh->bytes.data, fresh->bytes.size) : 0;
    bool unchanged = read && file->latest && file->latest->hash == fresh->hash;
    media_content content;
    if (!read || unchanged || !decode(fresh, file, &content, error)) {
        destroy_versions(fresh);
        return unchanged;
    }
    fresh->earlier = file->latest;
    file->latest = fresh;
    file->content = content;
    return true;
}

static void refresh_or_raise(lua_State *L, media_file *file, const char *name)
{
    sn_error error;
    if (!refresh(file, &error))
        raise_error(L, "cannot load the %s \"%.200s\": %s", KIND_NAMES[file->kind], name, error.message);
}

static int refresh_saved_file(lua_State *L)
{
    if (game_of(L)->silent) // a rewind: the accepted content is still there, and today's file may be broken
        return 0;
    refresh_or_raise(L, lua_touserdata(L, lua_upvalueindex(1)), lua_tostring(L, lua_upvalueindex(2)));
    return 0;
}

static media_file *find_or_add_file(lua_State *L, media_kind kind, const char *name)
{
    char path[SN_PATH_SIZE];
    sn_error error;
    check_success(L, sn_path_join(path, game_of(L)->folder, name, &error), &error);
    media_store *store = game_of(L)->media;
    for (media_file *file = store->files; file; file = file->next)
        if (file->kind == kind && strcmp(file->path, path) == 0)
            return file;
    size_t size = strlen(path) + 1;
    media_file *file = malloc(sizeof *file + size + strlen(name) + 1);
    if (!file)
        raise_error(L, "there is not enough memory for the %s \"%.200s\"", KIND_NAMES[kind], name);
    *file = (media_file){.next = store->files, .kind = kind};
    file->name = memcpy(file->path + size, name, strlen(name) + 1);
    memcpy(file->path, path, size);
    store->files = file;
    return file;
}

const media_content *check_media(lua_State *L, int index, media_kind kind, const char *what)
{
    index = lua_absindex(L, index);
    const char *name = check_string(L, index, what);
    int top = lua_gettop(L);
    push_registry_table(L, &FILES_KEYS[kind], NULL);
    lua_pushvalue(L, index);
    lua_rawget(L, top + 1);
    media_file *file = lua_touserdata(L, -1);
    if (!file) {
        file = find_or_add_file(L, kind, name);
        // A tick that is run again finds what it found the first time, even if the file has gone since.
        if (!file->latest || !game_of(L)->silent)
            refresh_or_raise(L, file, name);
        lua_pushlightuserdata(L, file);
        lua_pushvalue(L, index);
        lua_pushcclosure(L, refresh_saved_file, 2);
        watch_asset(L, file->path);
        lua_pushvalue(L, index);
        lua_pushlightuserdata(L, file);
        lua_rawset(L, top + 1);
    }
    lua_settop(L, top);
    return &file->content;
}

const char *media_name(const media_content *content)
{
    return content ? ((const media_file *)content)->name : NULL;
}

sn_font *media_built_in_font(lua_State *L, sn_built_in_font which)
{
    sn_font **font = &game_of(L)->media->built_in_fonts[which];
    if (!*font)
        *font = sn_font_create_built_in(which);
    if (!*font)
        raise_error(L, "there is not enough memory for a font");
    return *font;
}

sn_speaker *media_speaker(media_store *store, bool needed)
{
    if (needed && !store->speaker_tried) {
        sn_error error;
        store->speaker_tried = true;
        store->speaker = sn_speaker_open(&error);
        if (!store->speaker)
            sn_warn("%s, so the game is silent", error.message);
    }
    return store->speaker;
}
