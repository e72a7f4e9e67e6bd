// A game's own GLSL, made ready to follow the engine's in one program. It needs no OpenGL.
//
// Every name that it declares at its top level gets a prefix, so that none can collide with the engine's.
// Its lines stay where they are, for errors.
#pragma once

#include <sinew/core/error.h>

#include <stddef.h>

#define SN_GAME_PREFIX "game0"

typedef struct sn_game_shader {
    const char *name;                     // its path, for messages
    const struct sn_game_shader *earlier; // what the file held before it was last saved, or NULL
    char *text;
    char **names; // those that it declares, without the prefix
    int name_count;
    bool displaces, discards, reads_depth;
} sn_game_shader;

// `name` and `earlier` must outlive it. Only the graphics driver can tell whether it compiles.
sn_game_shader *sn_game_shader_create(const char *name, const char *text, size_t size,
                                      const sn_game_shader *earlier, sn_error *error);
void sn_game_shader_destroy(sn_game_shader *shader);

bool sn_game_shader_declares(const sn_game_shader *shader, const char *name);

// The game's lines are numbered from here, which tells them from the engine's in any driver's log.
enum { SN_GAME_FIRST_LINE = 100001 };

// Turns a driver's log into "water.glsl:3: what is wrong".
void sn_game_shader_explain(const sn_game_shader *shader, const char *log, sn_error *error);
