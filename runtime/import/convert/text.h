// Text as people save it, rewritten line by line in the one spelling that Assimp reads correctly. What Assimp
// would misread without a word is refused.
#pragma once

#include "import/importer.h"

#define SN_IGNORED_TILING "the tiling, offset and rotation of textures are ignored"

// bvh_text.c and obj_text.c. Each replaces `text` with a copy in the importer's arena.
bool sn_respell_bvh(sn_importer *importer, sn_span *text, sn_error *error);
bool sn_respell_obj(sn_importer *importer, sn_span *text, sn_error *error);
bool sn_respell_mtl(sn_importer *importer, sn_span *text, sn_error *error);

typedef struct sn_rewriter {
    char *rest; // of the input: single spaces between words, and \n after every line
    int line_number;
    char *start, *end; // of the output, which has room for twice the input and a few words
} sn_rewriter;

bool sn_rewriter_begin(sn_rewriter *self, sn_importer *importer, sn_span text, sn_error *error);
sn_span sn_rewriter_result(const sn_rewriter *self);

// As strsep, which Windows lacks.
char *sn_cut_at(char **rest, const char *separators);

// Both cut their result out of the input, and return NULL after the last. No word is empty.
char *sn_rewriter_next_line(sn_rewriter *self);
char *sn_next_word(char **line, const char *separators);

bool sn_starts_as_number(const char *word);

void sn_rewriter_put(sn_rewriter *self, const char *text);
void sn_rewriter_put_word(sn_rewriter *self, const char *word); // after a space, unless it starts a line
