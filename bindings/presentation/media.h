// The images, fonts, shaders, skies and sounds that a game names by path. They are outside the heap, and
// every version that a file has had lasts until the store ends, so snapshots, the renderer and the mixer may
// all point to them.
#pragma once

#include <lua.h>

#include "platform/speaker.h"
#include "render/font.h"
#include "render/game_shader.h"
#include "render/sky.h"

#include <sinew/model/model.h>

typedef enum media_kind { MEDIA_IMAGE, MEDIA_FONT, MEDIA_SHADER, MEDIA_SKY, MEDIA_SOUND } media_kind;

// What a file holds now. Its address stays the same when the file is saved again.
typedef union media_content {
    const sn_image *image;
    sn_font *font;
    const sn_game_shader *shader;
    const sn_sky *sky;
    const sn_sound *sound;
} media_content;

typedef struct media_store media_store;

// NULL when memory has run out.
media_store *media_store_create(void);
void media_store_destroy(media_store *store);

// The file that the string at `index` names, loaded on first use. A failure raises an error that names it.
const media_content *check_media(lua_State *L, int index, media_kind kind, const char *what);

// The path that a script first gave for it. NULL gives NULL.
const char *media_name(const media_content *content);

sn_font *media_built_in_font(lua_State *L, sn_built_in_font which);

// Opens the speaker the first time that it is `needed`, and is NULL until then. With no sound device it warns
// once, and stays NULL.
sn_speaker *media_speaker(media_store *store, bool needed);
