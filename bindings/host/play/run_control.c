#include "host/play/run_control.h"

#include "core/assert.h"
#include "host/play/host.h"

void run_set_paused(run_control *self, bool paused)
{
    if (!run_is_loaded(self))
        return;
    self->pause = paused ? PAUSE_ON : PAUSE_OFF;
    if (!paused)
        run_dismiss_error(self);
}

void run_hold(run_control *self, pause_state pause)
{
    SN_ASSERT(pause != PAUSE_OFF);
    if (self->pause == PAUSE_OFF)
        self->pause = pause;
}

void run_resume(run_control *self)
{
    run_dismiss_error(self);
    if (self->pause == PAUSE_UNTIL_SAVE)
        self->pause = PAUSE_OFF;
}

void run_dismiss_error(run_control *self)
{
    sn_overlays_clear_error(self->game->overlays);
    if (self->load == GAME_CANNOT_DRAW)
        self->load = GAME_LOADED;
}

void run_fail(run_control *self, const problem *error, const char *advice)
{
    game *failed = self->game;
    if (self->mode == RUN_INTERACTIVE) {
        problem_show(error, failed->overlays, advice);
        sn_overlays_mark(failed->overlays, SN_MARK_ERROR, (int64_t)sn_simulation_tick(failed->simulation));
        run_hold(self, PAUSE_UNTIL_SAVE);
        failed->host->exit_code = NOT_GIVEN; // the code that failed may have called sinew.quit
        return;
    }
    // A player has no terminal to read the message in, so their window stays to show it.
    problem_show(error, failed->overlays, "The game has stopped. Close the window to leave.");
    self->load = GAME_UNLOADED;
    self->pause = PAUSE_ON;
    failed->host->exit_code = failed->window ? NOT_GIVEN : EXIT_ERROR;
}
