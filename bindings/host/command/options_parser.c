#include "host/command/options_parser.h"

#include "core/hint.h"
#include "host/command/runtimes.h"

#include <errno.h>
#include <stddef.h>
#include <stdlib.h>
#include <string.h>

typedef enum value_kind { FLAG, INTEGER, NUMBER, TEXT, CHOICE } value_kind;

typedef struct option {
    const char *name, *alias;
    const char *value; // its name in the help; for a choice, the choices in the order of their enum
    value_kind kind;
    size_t offset;
    unsigned group;
    const char *help;
    int64_t low, high;
} option;

#define AT(field) offsetof(options, field)

// clang-format off
static const option table[] = {
    {"--headless", NULL, "", FLAG, AT(headless), OPTIONS_RUN, "no window, no sound, no waiting for the clock", 0, 0},
    {"--ticks", NULL, "N", INTEGER, AT(ticks), OPTIONS_RUN, "stop after N ticks", 0, INT64_MAX},
    {"--fps", NULL, "N", NUMBER, AT(fps), OPTIONS_RUN, "with --headless: draw N frames a simulated second", 1, 100000},
    {"--seed", NULL, "N", INTEGER, AT(seed), OPTIONS_ENGINE, "seed math.random; 0 without a window, else random",
     0, INT64_MAX},
    {"--screenshot", NULL, "FILE.png", TEXT, AT(screenshot), OPTIONS_RUN, "save the last frame", 0, 0},
    {"--frames", NULL, "DIR", TEXT, AT(frames), OPTIONS_RUN, "save every frame, as 000001.png and so on", 0, 0},
    {"--record", NULL, "FILE", TEXT, AT(record), OPTIONS_RUN, "record the input and a hash of every tick", 0, 0},
    {"--replay", NULL, "FILE", TEXT, AT(replay), OPTIONS_RUN, "play a recording, and check its hashes", 0, 0},
    {"--console", NULL, "", FLAG, AT(console), OPTIONS_DEVELOP, "read Lua and commands from standard input", 0, 0},
    {"--trace", NULL, "FILE", TEXT, AT(trace), OPTIONS_RUN, "write the time of every stage, for Perfetto", 0, 0},
    {"--profile", NULL, "FILE", TEXT, AT(profile), OPTIONS_RUN, "write time and garbage by Lua function, for speedscope",
     0, 0},
    {"--history", NULL, "MIB", INTEGER, AT(history_mib), OPTIONS_DEVELOP,
     "memory for rewinding, 256 at first; 0 for none", 0, 1 << 20},
    {"--fullscreen", NULL, "", FLAG, AT(fullscreen), OPTIONS_RUN, "start in full screen", 0, 0},
    {"--quality", NULL, "auto|low|high", CHOICE, AT(quality), OPTIONS_RUN, "of the picture in a window", 0, 0},
    {"--threads", NULL, "N", INTEGER, AT(threads), OPTIONS_ENGINE, "threads to use; never changes the result",
     1, SN_MAX_THREADS},
    {"--simd", NULL, "scalar|sse2|avx2|neon", CHOICE, AT(simd), OPTIONS_ENGINE,
     "instructions to use; never changes the result", 0, 0},
    {"--copy", NULL, "DIR", TEXT, AT(copy), OPTIONS_DEMO, "copy the demo into a new folder, to start from it", 0, 0},
    {"--output", "-o", "FILE", TEXT, AT(output), OPTIONS_PACK, "the executable to write, or for the web a folder", 0, 0},
    {"--target", NULL, PACK_TARGET_NAMES, CHOICE, AT(target), OPTIONS_PACK, "the players' system; this one at first", 0, 0},
    {"--filter", NULL, "TEXT", TEXT, AT(filter), OPTIONS_TEST, "run only the tests whose name contains TEXT", 0, 0},
    {"--licences", "--licenses", "", FLAG, AT(licences), OPTIONS_PLAYER, "show the licences of the engine's parts", 0, 0},
    {"--help", "-h", "", FLAG, AT(help), OPTIONS_HELP, "show this help", 0, 0},
};
// clang-format on

enum { OPTION_COUNT = sizeof table / sizeof *table };

static const option *find(const char *name, unsigned groups, sn_error *error)
{
    sn_hint hint = sn_hint_for(name);
    for (const option *entry = table; entry < table + OPTION_COUNT; entry++) {
        if (!(entry->group & (groups | OPTIONS_HELP)))
            continue;
        if (strcmp(name, entry->name) == 0 || (entry->alias && strcmp(name, entry->alias) == 0))
            return entry;
        sn_hint_offer(&hint, entry->name);
    }
    sn_fail(error, "unknown option %s%s", name, sn_hint_text(&hint));
    return NULL;
}

static bool parse_choice(const option *entry, const char *text, int *index, sn_error *error)
{
    const char *choice = entry->value;
    for (*index = 0; *choice; ++*index) {
        size_t length = strcspn(choice, "|");
        if (strlen(text) == length && strncmp(text, choice, length) == 0)
            return true;
        choice += length + (choice[length] == '|');
    }
    return sn_fail(error, "%s takes one of %s, not \"%s\"", entry->name, entry->value, text);
}

static bool fail_range(const option *entry, const char *text, sn_error *error)
{
    const char *noun = entry->kind == INTEGER ? "a whole number" : "a number";
    if (entry->high == INT64_MAX)
        return sn_fail(error, "%s takes %s, %d or more, not \"%s\"", entry->name, noun, (int)entry->low,
                       text);
    return sn_fail(error, "%s takes %s from %d to %d, not \"%s\"", entry->name, noun, (int)entry->low,
                   (int)entry->high, text);
}

static bool parse_value(const option *entry, const char *text, void *field, sn_error *error)
{
    char *end;
    errno = 0;
    if (entry->kind == CHOICE)
        return parse_choice(entry, text, field, error);
    if (entry->kind == TEXT) {
        *(const char **)field = text;
        return true;
    }
    bool in_range;
    if (entry->kind == INTEGER) {
        int64_t value = *(int64_t *)field = strtoll(text, &end, 10);
        in_range = value >= entry->low && value <= entry->high;
    } else {
        double value = *(double *)field = strtod(text, &end);
        in_range = value >= (double)entry->low && value <= (double)entry->high;
    }
    return (in_range && !*end && !errno) || fail_range(entry, text, error);
}

// Parses "--name", "--name=value" or "--name value". Returns the number of words used, or 0.
static int parse_option(options *parsed, const char *const *words, int count, unsigned groups,
                        sn_error *error)
{
    char name[64];
    const char *equals = strchr(words[0], '=');
    snprintf(name, sizeof name, "%.*s", (int)strcspn(words[0], "="), words[0]);
    const option *entry = find(name, groups, error);
    if (!entry)
        return 0;
    void *field = (char *)parsed + entry->offset;
    if (entry->kind == FLAG) {
        *(bool *)field = true;
        return equals ? sn_fail(error, "%s takes no value", name) : 1;
    }
    const char *value = equals ? equals + 1 : count > 1 ? words[1] : "";
    if (!*value || (!equals && strncmp(value, "--", 2) == 0))
        return sn_fail(error, "%s needs a value: %s %s", name, name, entry->value);
    if (!parse_value(entry, value, field, error))
        return 0;
    return equals ? 1 : 2;
}

static bool check_together(const options *parsed, sn_error *error)
{
    if (parsed->simd != NOT_GIVEN && !sn_simd_available((sn_simd)parsed->simd))
        return sn_fail(error, "this processor has no %s; the best that it has is --simd %s",
                       sn_simd_name((sn_simd)parsed->simd), sn_simd_name(sn_simd_best()));
    if (parsed->fps > 0 && !parsed->headless && !parsed->frames)
        return sn_fail(error, "--fps needs --headless: a window draws at the rate of its display");
    return true;
}

bool options_parse(options *parsed, const char *const *words, int count, unsigned groups, sn_error *error)
{
    *parsed = (options){.ticks = NOT_GIVEN,
                        .seed = NOT_GIVEN,
                        .threads = NOT_GIVEN,
                        .history_mib = NOT_GIVEN,
                        .simd = NOT_GIVEN,
                        .quality = NOT_GIVEN,
                        .target = NOT_GIVEN};
    for (int i = 0, used; i < count; i += used) {
        if (strcmp(words[i], "--") == 0) {
            parsed->arguments = words + i + 1;
            parsed->argument_count = count - i - 1;
            break;
        }
        used = 1;
        if (words[i][0] == '-')
            used = parse_option(parsed, words + i, count - i, groups, error);
        else if (parsed->operand_count < MAX_OPERANDS)
            parsed->operands[parsed->operand_count++] = words[i];
        else
            return sn_fail(error, "there are more than %d paths", MAX_OPERANDS);
        if (!used)
            return false;
    }
    if (!check_together(parsed, error))
        return false;
    parsed->headless |= parsed->frames != NULL;
    return true;
}

void options_describe(FILE *out, unsigned groups)
{
    for (const option *entry = table; entry < table + OPTION_COUNT; entry++) {
        if (!(entry->group & groups))
            continue;
        char usage[64];
        snprintf(usage, sizeof usage, "%s%s%s %s", entry->alias ? entry->alias : "", entry->alias ? ", " : "",
                 entry->name, entry->value);
        fprintf(out, "  %-30s%s\n", usage, entry->help);
    }
}
