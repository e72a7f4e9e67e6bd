#include "host/play/tuner.h"

#include "core/hint.h"
#include "host/play/tuned_literal.h"
#include "host/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_SCRIPT_SIZE ((size_t)64 << 20)

static tunables *tunables_of(const timeline *line)
{
    return line->instance->host.tunables;
}

// The console

static void print_tunable(const tunable *self)
{
    const sn_tunable *plain = &self->plain;
    char value[SN_TUNED_TEXT_SIZE], given[SN_TUNED_TEXT_SIZE];
    sn_tuned_format(sn_tunable_value(plain), value);
    sn_tuned_format(&plain->given, given);
    print_output("%s = %s", plain->name, value);
    if (plain->low < plain->high)
        print_output(", from %g to %g", plain->low, plain->high);
    if (tunable_is_tuned(self))
        print_output(", default %s", given);
    print_output("\n");
}

// Names may have spaces in them, so it is the longest that the text starts with.
static const tunable *find_named(const tunables *all, const char *text)
{
    const tunable *best = NULL;
    char word[SN_TUNABLE_NAME_SIZE];
    snprintf(word, sizeof word, "%.*s", (int)strcspn(text, " \t"), text);
    sn_hint hint = sn_hint_for(word);
    for (int i = 0; i < all->all.count; i++) {
        const tunable *each = &all->all.items[i];
        size_t length = strlen(each->plain.name);
        if (!each->is_offered)
            continue;
        sn_hint_offer(&hint, each->plain.name);
        if (strncmp(text, each->plain.name, length) == 0 && strchr(" \t", text[length]) &&
            (!best || length > strlen(best->plain.name)))
            best = each;
    }
    if (!best)
        report("the game has not called sinew.tune for \"%s\"%s", word, sn_hint_text(&hint));
    return best;
}

static bool parse_number(const sn_tunable *of, const char *text, sn_tuned_value *value, sn_error *error)
{
    char *end;
    double number = strtod(text, &end);
    *value = (sn_tuned_value){SN_TUNED_NUMBER, {number + 0.0}}; // which makes -0 into 0
    if (*end || !isfinite(number))
        return sn_fail(error, "a number");
    return of->low == of->high || (number >= of->low && number <= of->high) ||
           sn_fail(error, "from %g to %g", of->low, of->high);
}

static bool parse_color(const sn_tunable *of, const char *text, sn_tuned_value *value, sn_error *error)
{
    char bare[16];
    text += strspn(text, "\"'");
    snprintf(bare, sizeof bare, "%.*s", (int)strcspn(text, "\"'"), text);
    bool has_alpha = of->given.kind == SN_TUNED_RGBA;
    if (!sn_tuned_parse_color(bare, value) || (value->kind == SN_TUNED_RGBA && !has_alpha))
        return sn_fail(error, has_alpha ? "a colour such as #ff880080" : "a colour such as #ff8800");
    value->kind = of->given.kind;
    return true;
}

// The error says what the value must be.
static bool parse_value(const sn_tunable *of, const char *text, sn_tuned_value *value, sn_error *error)
{
    *value = (sn_tuned_value){0};
    if (strcmp(text, "default") == 0)
        return true;
    if (of->given.kind == SN_TUNED_NUMBER)
        return parse_number(of, text, value, error);
    if (of->given.kind != SN_TUNED_BOOLEAN)
        return parse_color(of, text, value, error);
    *value = (sn_tuned_value){SN_TUNED_BOOLEAN, {strcmp(text, "true") == 0}};
    return value->parts[0] != 0 || strcmp(text, "false") == 0 || sn_fail(error, "true or false");
}

static void print_all(const tunables *all)
{
    int count = 0;
    for (int i = 0; i < all->all.count; i++) {
        if (all->all.items[i].is_offered) {
            print_tunable(&all->all.items[i]);
            count++;
        }
    }
    if (count == 0)
        report("the game has not called sinew.tune");
}

void tuner_command(timeline *line, const char *text)
{
    if (!*text) {
        print_all(tunables_of(line));
        return;
    }
    const tunable *named = find_named(tunables_of(line), text);
    if (!named)
        return;
    sn_tunable plain = named->plain;
    text += strlen(plain.name);
    text += strspn(text, " \t=");
    sn_tuning change;
    sn_error error;
    memcpy(change.name, plain.name, sizeof change.name);
    if (!*text)
        print_tunable(named);
    else if (!parse_value(&plain, text, &change.value, &error))
        report("\"%s\" must be %s, not %s", plain.name, error.message, text);
    else if (timeline_tune(line, &change) && plain.needs_restart)
        report("only the start of the game has read \"%s\": :restart to see the change", plain.name);
}

// The panel

void tuner_obey_panel(timeline *line)
{
    for (sn_tuning change; sn_overlays_take_tuning(line->instance->game.overlays, &change);)
        if (run_is_loaded(line->control))
            timeline_tune(line, &change);
}

// The source

static bool write_one(const char *folder, const tunable *value, sn_error *error)
{
    char joined[SN_PATH_SIZE], path[SN_PATH_SIZE];
    if (!value->file[0])
        return sn_fail(error, "it is not in a file");
    if (value->is_in_several_files)
        return sn_fail(error, "%s and another file both give it a default; keep one call", value->file);
    if (!sn_path_join(joined, folder, value->file, error) || !sn_path_follow_links(path, joined))
        return sn_fail(error, "there is no file %s", value->file);
    sn_bytes old = {0};
    sn_writer changed = {0};
    bool written =
        (sn_file_read(path, MAX_SCRIPT_SIZE, &old, error) || sn_fail_within(error, "%s", value->file)) &&
        tuned_literal_replace((const char *)old.data, old.size, value, &changed, error) &&
        (sn_file_write(path, changed.data, changed.size, error) || sn_fail_within(error, "%s", value->file));
    sn_bytes_free(&old);
    sn_writer_free(&changed);
    return written;
}

void tuner_write(timeline *line)
{
    tunables *all = tunables_of(line);
    int written = 0;
    char refusal[1024] = "";
    for (int i = 0; i < all->all.count; i++) {
        tunable *each = &all->all.items[i];
        if (!each->is_offered || !tunable_is_tuned(each))
            continue;
        char text[SN_TUNED_TEXT_SIZE];
        sn_tuned_format(&each->plain.tuned, text);
        sn_error error;
        if (write_one(line->instance->game.folder, each, &error)) {
            report("wrote %s = %s into %s", each->plain.name, text, each->file);
            timeline_note_edit(line);
            each->plain.given = each->plain.tuned;
            written++;
        } else {
            snprintf(refusal, sizeof refusal, "cannot write %s = %s: %s", each->plain.name, text,
                     error.message);
            report("%s", refusal);
        }
    }
    if (written > 0)
        timeline_reload(line);
    else if (!refusal[0])
        report("no value differs from its default");

    char summary[sizeof refusal + 64];
    snprintf(summary, sizeof summary, "Wrote %d value%s into the source%s%s", written,
             written == 1 ? "" : "s", refusal[0] ? "\n" : "", refusal);
    sn_overlays_toast(line->instance->game.overlays, summary);
}
