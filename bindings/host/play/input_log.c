#include "host/play/input_log.h"

#include "core/assert.h"
#include "core/system.h"
#include "host/play/host.h"
#include "host/report.h"

#include <inttypes.h>

void input_log_start_replay(input_log *self, sn_recording *recording, const char *path)
{
    SN_ASSERT(self->is_kept && sn_journal_length(&self->journal) == 0);
    self->journal = recording->journal;
    recording->journal = (sn_journal){0};
    self->replay = recording->simulation_version == SN_SIMULATION_VERSION ? REPLAY_CHECKED : REPLAY_UNCHECKED;
    if (self->replay == REPLAY_UNCHECKED)
        report("%s was recorded with simulation version %" PRIu32 ", and this is version %d: "
               "its inputs will play, but its hashes cannot be checked",
               path, recording->simulation_version, SN_SIMULATION_VERSION);
}

bool input_log_is_replaying(const input_log *self)
{
    return self->replay == REPLAY_CHECKED || self->replay == REPLAY_UNCHECKED;
}

void input_log_stop_replay(input_log *self)
{
    if (input_log_is_replaying(self))
        self->replay = REPLAY_OFF;
}

uint64_t input_log_last_tick(const input_log *self, uint64_t now)
{
    uint64_t length = sn_journal_length(&self->journal);
    return self->is_kept && length > now ? length - 1 : now;
}

static void begin_moment(input_log *self, host *scripts, uint64_t moment)
{
    SN_ASSERT(!scripts->journal); // the moment before has ended
    sn_journal_begin(&self->journal, moment);
    scripts->journal = self->is_kept ? &self->journal : NULL;
    scripts->moment = moment;
}

void input_log_begin_load(input_log *self, game *running)
{
    begin_moment(self, running->host, 0);
}

bool input_log_begin_tick(input_log *self, game *running, player *devices, const sn_pull *pull)
{
    uint64_t moment = self->is_kept ? sn_simulation_tick(running->simulation) + 1 : 0;
    bool pulling = pull->body.generation != 0 && sn_pull_valid(pull);
    bool has_new_input = !running->silent && (devices->took_over || pulling);
    bool is_new = !self->is_kept || moment >= sn_journal_length(&self->journal) || has_new_input;
    if (is_new) {
        sn_journal_cut(&self->journal, moment);
        input_log_stop_replay(self);
    }
    begin_moment(self, running->host, moment);
    if (is_new)
        player_commit(devices, sn_simulation_input(running->simulation), &self->journal, moment);
    else
        player_discard(devices);
    if (is_new && pulling)
        sn_journal_add_pull(&self->journal, moment, pull);
    if (sn_journal_failed(&self->journal))
        sn_fatal("there is no memory left for the journal of inputs");
    sn_journal_feed(&self->journal, moment, running->simulation);
    return is_new;
}

static void report_divergence(uint64_t moment)
{
    if (moment == 0)
        report("the replay diverges before tick 0: the game loads differently than when it was recorded");
    else
        report("the replay diverges at tick %" PRIu64, moment - 1);
}

bool input_log_end_moment(input_log *self, game *running, bool succeeded)
{
    uint64_t moment = running->host->moment;
    running->host->journal = NULL;
    if (self->replay != REPLAY_CHECKED && !self->recording.path)
        return true;
    uint32_t expected = sn_journal_digest(&self->journal, moment);
    uint32_t digest = succeeded ? sn_digest_of(sn_simulation_hash(running->simulation)) : 0;
    bool is_last = moment + 1 == sn_journal_length(&self->journal);
    bool quits_early = host_is_quitting(running->host) && !is_last;
    bool diverges =
        self->replay == REPLAY_CHECKED && succeeded && ((expected && digest != expected) || quits_early);
    if (diverges) {
        report_divergence(moment);
        self->replay = REPLAY_DIVERGED;
    }
    if (self->replay != REPLAY_CHECKED)
        sn_journal_set_digest(&self->journal, moment, digest);
    if (self->recording.path && (succeeded || moment > 0) && (!running->silent || digest != expected))
        record_file_add(&self->recording, &self->journal, moment);
    return !diverges;
}

void input_log_amend(input_log *self, uint64_t moment)
{
    input_log_stop_replay(self);
    if (self->recording.path)
        record_file_add(&self->recording, &self->journal, moment);
}

bool input_log_finish_replay(input_log *self, uint64_t now)
{
    if (!input_log_is_replaying(self) || now < input_log_last_tick(self, now))
        return false;
    if (self->replay == REPLAY_CHECKED)
        report("the replay matches the recording, through all its %" PRIu64 " ticks", now);
    else
        report("the replay has played all its %" PRIu64 " ticks", now);
    self->replay = REPLAY_OFF;
    return true;
}
