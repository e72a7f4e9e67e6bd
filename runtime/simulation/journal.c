#include "simulation/journal.h"

#include "core/assert.h"
#include "simulation/input_state.h"

#include <string.h>

enum { INJECTED_BIT = 0x80 };

static sn_journal_entry *all_entries(const sn_journal *journal)
{
    return (sn_journal_entry *)(void *)journal->entries.data;
}

static size_t entry_count(const sn_journal *journal)
{
    return journal->entries.size / sizeof(sn_journal_entry);
}

// The index of the first entry of this moment or a later one.
static size_t first_entry(const sn_journal *journal, uint64_t moment)
{
    size_t low = 0, high = entry_count(journal);
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all_entries(journal)[middle].moment < moment)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void sn_journal_free(sn_journal *journal)
{
    sn_writer_free(&journal->entries);
    sn_writer_free(&journal->bytes);
    sn_writer_free(&journal->digests);
}

uint64_t sn_journal_length(const sn_journal *journal)
{
    return journal->digests.size / sizeof(uint32_t);
}

bool sn_journal_failed(const sn_journal *journal)
{
    return journal->entries.failed || journal->bytes.failed || journal->digests.failed;
}

void sn_journal_begin(sn_journal *journal, uint64_t moment)
{
    SN_ASSERT(moment <= sn_journal_length(journal) || sn_journal_failed(journal));
    if (moment == sn_journal_length(journal))
        sn_write_fixed(&journal->digests, 0, sizeof(uint32_t));
    for (size_t i = first_entry(journal, moment), end = first_entry(journal, moment + 1); i < end; i++)
        all_entries(journal)[i].recalled = false;
}

void sn_journal_cut(sn_journal *journal, uint64_t moment)
{
    if (moment >= sn_journal_length(journal))
        return;
    size_t kept = first_entry(journal, moment), used = 0;
    for (size_t i = 0; i < kept; i++) {
        size_t end = all_entries(journal)[i].offset + all_entries(journal)[i].size;
        used = end > used ? end : used;
    }
    journal->entries.size = kept * sizeof(sn_journal_entry);
    journal->bytes.size = used;
    journal->digests.size = (size_t)moment * sizeof(uint32_t);
}

// Makes an entry of the bytes written since `offset`. Edited code may ask for a new value in an old moment,
// so an entry does not always go at the end.
static void add_entry(sn_journal *journal, uint64_t moment, int kind, size_t offset)
{
    if (journal->bytes.failed)
        return;
    sn_journal_entry entry = {.moment = moment,
                              .offset = offset,
                              .size = (uint32_t)(journal->bytes.size - offset),
                              .kind = (uint8_t)kind,
                              .recalled = true};
    size_t place = first_entry(journal, moment + 1), later = entry_count(journal) - place;
    sn_write_bytes(&journal->entries, &entry, sizeof entry);
    if (journal->entries.failed)
        return;
    sn_journal_entry *slot = all_entries(journal) + place;
    memmove(slot + 1, slot, later * sizeof entry);
    SN_ASSERT(place == 0 || slot[-1].moment <= moment);
    *slot = entry;
}

static bool has_vector(int type)
{
    return type != SN_INPUT_PRESS && type != SN_INPUT_RELEASE && type != SN_INPUT_TEXT &&
           type != SN_INPUT_FOCUS_LOST;
}

void sn_journal_add_input(sn_journal *journal, uint64_t moment, const sn_input_event *event)
{
    sn_writer *out = &journal->bytes;
    size_t offset = out->size;
    sn_write_fixed(out, event->type | (event->injected ? INJECTED_BIT : 0), 1);
    sn_write_varint(out, event->control);
    if (has_vector(event->type)) {
        sn_write_float(out, event->x);
        sn_write_float(out, event->y);
    }
    sn_write_bytes(out, event->text, strlen(event->text));
    add_entry(journal, moment, SN_ENTRY_INPUT, offset);
}

static bool read_input(sn_reader in, sn_input_event *event)
{
    uint64_t type = sn_read_fixed(&in, 1), control = sn_read_varint(&in);
    *event = (sn_input_event){.type = (uint8_t)(type & (INJECTED_BIT - 1)),
                              .injected = type & INJECTED_BIT,
                              .control = (sn_control)control};
    if (has_vector(event->type)) {
        event->x = sn_read_float(&in);
        event->y = sn_read_float(&in);
    }
    if (in.failed || control >= SN_CONTROL_COUNT || in.size >= sizeof event->text)
        return false;
    memcpy(event->text, in.data, in.size);
    return sn_input_event_valid(event);
}

static void write_vec3(sn_writer *out, sn_vec3 v)
{
    sn_write_float(out, v.x);
    sn_write_float(out, v.y);
    sn_write_float(out, v.z);
}

static sn_vec3 read_vec3(sn_reader *in)
{
    sn_vec3 v;
    v.x = sn_read_float(in);
    v.y = sn_read_float(in);
    v.z = sn_read_float(in);
    return v;
}

void sn_journal_add_pull(sn_journal *journal, uint64_t moment, const sn_pull *pull)
{
    sn_writer *out = &journal->bytes;
    size_t offset = out->size;
    sn_write_fixed(out, pull->body.index, 4);
    sn_write_fixed(out, pull->body.generation, 4);
    write_vec3(out, pull->point);
    write_vec3(out, pull->target);
    add_entry(journal, moment, SN_ENTRY_PULL, offset);
}

static bool read_pull(sn_reader in, sn_pull *pull)
{
    pull->body.index = (uint32_t)sn_read_fixed(&in, 4);
    pull->body.generation = (uint32_t)sn_read_fixed(&in, 4);
    pull->point = read_vec3(&in);
    pull->target = read_vec3(&in);
    return !in.failed && in.size == 0 && sn_pull_valid(pull);
}

void sn_journal_add_value(sn_journal *journal, uint64_t moment, const char *key, const void *data,
                          size_t size)
{
    size_t offset = journal->bytes.size;
    sn_write_bytes(&journal->bytes, key, strlen(key) + 1);
    sn_write_bytes(&journal->bytes, data, size);
    add_entry(journal, moment, SN_ENTRY_VALUE, offset);
}

static bool read_tuning(sn_reader in, sn_tuning *change)
{
    return sn_read_tuning(&in, change) && in.size == 0;
}

static bool is_tuning(const sn_journal *journal, const sn_journal_entry *entry, sn_tuning *change)
{
    return entry->kind == SN_ENTRY_TUNING && read_tuning(sn_journal_stored(journal, entry), change);
}

void sn_journal_add_tuning(sn_journal *journal, uint64_t moment, const sn_tuning *change)
{
    size_t kept = first_entry(journal, moment + 1);
    for (size_t i = kept; i < entry_count(journal); i++) {
        sn_tuning later;
        if (!is_tuning(journal, &all_entries(journal)[i], &later) || strcmp(later.name, change->name) != 0)
            all_entries(journal)[kept++] = all_entries(journal)[i];
    }
    journal->entries.size = kept * sizeof(sn_journal_entry);

    size_t offset = journal->bytes.size;
    sn_write_tuning(&journal->bytes, change);
    add_entry(journal, moment, SN_ENTRY_TUNING, offset);
}

bool sn_journal_tuning(const sn_journal *journal, uint64_t moment, int number, sn_tuning *change)
{
    size_t count;
    const sn_journal_entry *entries = sn_journal_entries(journal, moment, &count);
    for (size_t i = 0; i < count; i++)
        if (is_tuning(journal, &entries[i], change) && number-- == 0)
            return true;
    return false;
}

bool sn_journal_has_tunings(const sn_journal *journal)
{
    for (size_t i = 0; i < entry_count(journal); i++)
        if (all_entries(journal)[i].kind == SN_ENTRY_TUNING)
            return true;
    return false;
}

bool sn_journal_add_stored(sn_journal *journal, uint64_t moment, int kind, sn_reader stored)
{
    sn_input_event event;
    sn_pull pull;
    sn_tuning change;
    bool valid = (kind == SN_ENTRY_INPUT && read_input(stored, &event)) ||
                 (kind == SN_ENTRY_PULL && read_pull(stored, &pull)) ||
                 (kind == SN_ENTRY_TUNING && read_tuning(stored, &change)) ||
                 (kind == SN_ENTRY_VALUE && memchr(stored.data, '\0', stored.size));
    if (!valid || stored.size > UINT32_MAX)
        return false;
    size_t offset = journal->bytes.size;
    sn_write_bytes(&journal->bytes, stored.data, stored.size);
    add_entry(journal, moment, kind, offset);
    return true;
}

bool sn_journal_recall(sn_journal *journal, uint64_t moment, const char *key, sn_reader *value)
{
    for (size_t i = first_entry(journal, moment), end = first_entry(journal, moment + 1); i < end; i++) {
        sn_journal_entry *entry = &all_entries(journal)[i];
        sn_reader stored = sn_journal_stored(journal, entry);
        if (entry->kind != SN_ENTRY_VALUE || entry->recalled || strcmp((const char *)stored.data, key) != 0)
            continue;
        sn_read_bytes(&stored, strlen(key) + 1);
        entry->recalled = true;
        *value = stored;
        return true;
    }
    return false;
}

void sn_journal_feed(const sn_journal *journal, uint64_t moment, sn_simulation *simulation)
{
    size_t count;
    const sn_journal_entry *entries = sn_journal_entries(journal, moment, &count);
    for (size_t i = 0; i < count; i++) {
        sn_reader stored = sn_journal_stored(journal, &entries[i]);
        sn_input_event event;
        sn_pull pull;
        sn_error full; // a full queue drops the same events on every run
        if (entries[i].kind == SN_ENTRY_INPUT && read_input(stored, &event))
            sn_input_queue(sn_simulation_input(simulation), &event, &full);
        else if (entries[i].kind == SN_ENTRY_PULL && read_pull(stored, &pull))
            sn_pull_apply(&pull, simulation);
    }
}

const sn_journal_entry *sn_journal_entries(const sn_journal *journal, uint64_t moment, size_t *count)
{
    size_t first = first_entry(journal, moment);
    *count = first_entry(journal, moment + 1) - first;
    return *count ? all_entries(journal) + first : NULL;
}

sn_reader sn_journal_stored(const sn_journal *journal, const sn_journal_entry *entry)
{
    SN_ASSERT(entry->offset + entry->size <= journal->bytes.size);
    return (sn_reader){.data = journal->bytes.data + entry->offset, .size = entry->size};
}

uint32_t sn_digest_of(uint64_t hash)
{
    return (uint32_t)hash ? (uint32_t)hash : 1;
}

uint32_t sn_journal_digest(const sn_journal *journal, uint64_t moment)
{
    uint32_t digest = 0;
    if (moment < sn_journal_length(journal))
        memcpy(&digest, journal->digests.data + moment * sizeof digest, sizeof digest);
    return digest;
}

void sn_journal_set_digest(sn_journal *journal, uint64_t moment, uint32_t digest)
{
    if (moment < sn_journal_length(journal))
        memcpy(journal->digests.data + moment * sizeof digest, &digest, sizeof digest);
}
