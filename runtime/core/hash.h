#pragma once

#include <stddef.h>
#include <stdint.h>

// Folds bytes into a running hash; start from 0. The same on every run and machine. A struct that is hashed
// whole must have no padding and no pointers.
uint64_t sn_hash_bytes(uint64_t hash, const void *bytes, size_t size);
uint64_t sn_hash_string(uint64_t hash, const char *text);

#define SN_HASH_VALUE(hash, value) sn_hash_bytes(hash, &(value), sizeof(value))

// Spreads the bits of an integer key, for hash tables (SplitMix64's finaliser).
static inline uint64_t sn_hash_mix(uint64_t key)
{
    key = (key ^ (key >> 30)) * 0xbf58476d1ce4e5b9u;
    key = (key ^ (key >> 27)) * 0x94d049bb133111ebu;
    return key ^ (key >> 31);
}
