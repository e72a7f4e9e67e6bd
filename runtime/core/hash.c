#include "core/hash.h"

#include <string.h>

// Compiled in, so that programs linking libsinew need no xxHash of their own.
#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t sn_hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, hash);
}

uint64_t sn_hash_string(uint64_t hash, const char *text)
{
    return sn_hash_bytes(hash, text, strlen(text) + 1);
}
