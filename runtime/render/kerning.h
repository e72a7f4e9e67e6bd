// The kerning in a font's GPOS table or else its `kern` table, through HarfBuzz, a pair of characters at a
// time.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct sn_kerning sn_kerning;

// The bytes are the font's file, and must outlive it. NULL when memory has run out.
sn_kerning *sn_kerning_create(const void *bytes, size_t size);
void sn_kerning_destroy(sn_kerning *kerning);

// How far the second character moves to the right when it follows the first, in the font's units.
int sn_kerning_between(sn_kerning *kerning, uint32_t first, uint32_t second);
