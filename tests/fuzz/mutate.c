// Stands in for libFuzzer: gives a target each file in the folders named, and the same mutations of them on
// every run. With no folder it mutates random bytes.
#include "fuzz.h"

#include "core/hash.h"
#include "platform/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MUTATIONS_PER_SEED = 400,
    MOST_EDITS = 4,
    LONGEST_RUN = 16,
    RANDOM_SIZE = 256,
    MAX_SEED_SIZE = 1 << 20
};

static size_t random_below(size_t limit)
{
    static uint64_t counter;
    return sn_hash_mix(++counter) % limit;
}

// In a block of its exact size, so that AddressSanitizer sees a read past its end.
static void try_input(const uint8_t *data, size_t size)
{
    uint8_t *copy = malloc(size ? size : 1);
    if (!copy)
        abort();
    LLVMFuzzerTestOneInput(memcpy(copy, data, size), size);
    free(copy);
}

// Returns the new size, which is never larger.
static size_t edit(uint8_t *data, size_t size)
{
    static const uint8_t EDGES[] = {0, 1, 0x7f, 0x80, 0xff, '0', '9', '-'};
    size_t at = random_below(size), run = random_below(LONGEST_RUN) + 1;
    run = run < size - at ? run : size - at;
    switch (random_below(6)) {
    case 0:
        data[at] ^= (uint8_t)(1 << random_below(8));
        return size;
    case 1:
        data[at] = (uint8_t)random_below(256);
        return size;
    case 2:
        data[at] = EDGES[random_below(sizeof EDGES)];
        return size;
    case 3:
        memmove(data + at, data + random_below(size - run + 1), run);
        return size;
    case 4:
        memmove(data + at, data + at + run, size - at - run);
        return size - run;
    default:
        return at;
    }
}

static void try_mutations(const uint8_t *seed, size_t seed_size)
{
    static uint8_t data[MAX_SEED_SIZE];
    try_input(seed, seed_size);
    for (int i = 0; i < MUTATIONS_PER_SEED; i++) {
        size_t size = seed_size;
        memcpy(data, seed, size);
        for (size_t edits = random_below(MOST_EDITS) + 1; edits > 0 && size > 0; edits--)
            size = edit(data, size);
        try_input(data, size);
    }
}

static void give_up(const char *path, const sn_error *error)
{
    fprintf(stderr, "%s: %s\n", path, error->message);
    exit(EXIT_FAILURE);
}

static void try_file(void *folder, const char *name)
{
    char path[SN_PATH_SIZE];
    sn_bytes seed = {0};
    sn_error error;
    if (!sn_path_join(path, folder, name, &error) || !sn_file_read(path, MAX_SEED_SIZE, &seed, &error))
        give_up(name, &error);
    puts(path);
    fflush(stdout);
    try_mutations(seed.data, seed.size);
    sn_bytes_free(&seed);
}

int main(int count, char **words)
{
    sn_error error;
    for (int i = 1; i < count; i++)
        if (!sn_folder_list(words[i], try_file, words[i], &error))
            give_up(words[i], &error);
    uint8_t noise[RANDOM_SIZE];
    for (size_t i = 0; i < sizeof noise; i++)
        noise[i] = (uint8_t)random_below(256);
    try_mutations(noise, sizeof noise);
    return 0;
}
