#include "host/play/frames.h"

#include "host/report.h"

bool frame_draw(display *screen, run_control *control, float alpha)
{
    lua_State *L = screen->game->L;
    if (control->load != GAME_LOADED) {
        display_draw_nothing(screen);
        return true;
    }
    if (display_draw_game(screen, L, alpha))
        return true;
    problem error;
    problem_take(&error, L);
    control->load = GAME_CANNOT_DRAW;
    run_fail(control, &error, "Fix it and save: the game goes on from here.");
    return false;
}

bool frame_save(display *screen, run_control *control, sn_playback playback, float alpha, const char *path)
{
    sn_error error;
    frame_draw(screen, control, alpha);
    playback.paused = run_is_paused(control); // an error in sinew.draw pauses
    if (display_save_drawn(screen, &playback, alpha, path, &error))
        return true;
    report("cannot save a screenshot: %s", error.message);
    return false;
}
