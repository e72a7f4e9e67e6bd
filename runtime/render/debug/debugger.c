// Hands input to the debugger's parts, and draws them in order.
#include "render/debug/tools.h"

#include <sinew/character/cast.h>
#include <sinew/character/inspect.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABELLED_CHARACTERS = 12 };

const char *const sn_overlay_names[SN_OVERLAY_COUNT + 1] = {"help",   "shapes",    "bounds",   "contacts",
                                                            "joints", "skeletons", "ik",       "motion",
                                                            "states", "profile",   "timeline", NULL};

sn_debugger *sn_debugger_create(void)
{
    sn_debugger *debugger = calloc(1, sizeof *debugger);
    if (!debugger)
        return NULL;
    debugger->view = sn_default_view();
    debugger->area = (sn_rect){0, 0, 1, 1};
    debugger->playback = (sn_playback){.tick_rate = 60, .speed = 1};
    return debugger;
}

void sn_debugger_destroy(sn_debugger *debugger)
{
    free(debugger);
}

void sn_debugger_show(sn_debugger *debugger, sn_overlay overlay, bool on)
{
    // With the timeline gone, nothing would say why the game stands still or how to get its camera back.
    if (overlay == SN_OVERLAY_TIMELINE && !on && debugger->shown[overlay]) {
        debugger->request = (sn_debugger_request){.play = !debugger->error.shown, .speed = 1};
        debugger->camera = (sn_free_camera){0};
        debugger->selection = (sn_selection){0};
        debugger->scrubbing = false;
    }
    debugger->shown[overlay] = on;
}

static bool press_function_key(sn_debugger *debugger, const char *name)
{
    for (int overlay = 0; overlay < SN_OVERLAY_COUNT; overlay++) {
        char key[16];
        snprintf(key, sizeof key, "f%d", overlay + 1);
        if (strcmp(name, key) == 0) {
            sn_debugger_show(debugger, (sn_overlay)overlay, !debugger->shown[overlay]);
            return true;
        }
    }
    return false;
}

static void use_left_button(sn_debugger *debugger, bool down)
{
    sn_selection *selection = &debugger->selection;
    if (!down) {
        debugger->scrubbing = selection->held = selection->pulling = false;
    } else if (!sn_timeline_click(debugger)) {
        selection->clicked = selection->held = true;
        selection->click = debugger->pointer;
    }
}

bool sn_debugger_button(sn_debugger *debugger, const char *name, bool down)
{
    if (strcmp(name, "left_shift") == 0 || strcmp(name, "right_shift") == 0)
        debugger->shift = down;
    if (down && press_function_key(debugger, name))
        return true;
    if (!debugger->shown[SN_OVERLAY_TIMELINE])
        return false;
    if (strcmp(name, "mouse:left") == 0) {
        use_left_button(debugger, down);
        return true;
    }
    return sn_free_camera_button(&debugger->camera, name, down, debugger->playback.paused) ||
           (down && sn_timeline_key(debugger, name));
}

bool sn_debugger_mouse_move(sn_debugger *debugger, float x, float y, float dx, float dy)
{
    debugger->pointer = (sn_vec2){x, y};
    if (debugger->scrubbing)
        sn_timeline_scrub(debugger);
    if (debugger->camera.turning) {
        debugger->camera.turn_x += dx;
        debugger->camera.turn_y += dy;
    }
    return debugger->shown[SN_OVERLAY_TIMELINE] &&
           (debugger->scrubbing || debugger->selection.held || debugger->camera.mode != SN_FREE_OFF);
}

bool sn_debugger_wheel(sn_debugger *debugger, float notches)
{
    if (debugger->camera.mode == SN_FREE_OFF)
        return false;
    debugger->camera.dolly += notches;
    return true;
}

bool sn_debugger_wants_pointer(const sn_debugger *debugger)
{
    return debugger->shown[SN_OVERLAY_TIMELINE] || debugger->error.shown;
}

sn_debugger_request sn_debugger_update(sn_debugger *debugger, const sn_simulation *simulation,
                                       const sn_playback *playback, float seconds)
{
    debugger->playback = *playback;
    debugger->toast_seconds -= seconds;
    debugger->frame_seconds =
        sn_lerpf(debugger->frame_seconds, seconds, debugger->frame_seconds > 0 ? 0.05f : 1);
    // New input has replaced whatever came after the last tick.
    sn_timeline_unmark(debugger, SN_MARK_HAND_OFF, playback->last_tick + 1, INT64_MAX);
    sn_timeline_unmark(debugger, SN_MARK_ERROR, playback->last_tick + 1, INT64_MAX);
    sn_timeline_unmark(debugger, SN_MARK_RELOAD, playback->last_tick + 1, INT64_MAX);
    sn_free_camera_update(debugger, seconds);
    sn_selection_update(debugger, simulation);

    sn_debugger_request request = debugger->request;
    debugger->request = (sn_debugger_request){0};
    return request;
}

static void draw_physics(const sn_debugger *debugger, const sn_scene *scene)
{
    if (debugger->shown[SN_OVERLAY_SHAPES])
        sn_overlay_shapes(scene);
    if (debugger->shown[SN_OVERLAY_BOUNDS])
        sn_overlay_bounds(scene);
    if (debugger->shown[SN_OVERLAY_CONTACTS])
        sn_overlay_contacts(scene, (sn_body_id){0});
    if (debugger->shown[SN_OVERLAY_JOINTS])
        sn_overlay_joints(scene);
}

// Labels on a whole crowd would hide it, so only the first few in the picture get them.
static void draw_characters(const sn_debugger *debugger, const sn_scene *scene)
{
    const bool *shown = debugger->shown;
    if (!shown[SN_OVERLAY_SKELETONS] && !shown[SN_OVERLAY_IK] && !shown[SN_OVERLAY_MOTION] &&
        !shown[SN_OVERLAY_STATES])
        return;
    int labelled = 0;
    for (sn_character_id id = sn_cast_next(scene->cast, (sn_character_id){0}); !sn_handle_is_null(id.handle);
         id = sn_cast_next(scene->cast, id)) {
        sn_vec2 at;
        if (!sn_pen_project(scene->list, sn_aabb_center(sn_character_bounds(scene->cast, id)),
                            debugger->area.height, &at))
            continue;
        if (shown[SN_OVERLAY_SKELETONS])
            sn_overlay_skeleton(scene, id);
        if (shown[SN_OVERLAY_IK])
            sn_overlay_ik(scene, id);
        if (!sn_pen_project(scene->list, sn_aabb_center(sn_character_bounds(scene->cast, id)), 100, &at) ||
            labelled++ >= MAX_LABELLED_CHARACTERS)
            continue;
        if (shown[SN_OVERLAY_MOTION])
            sn_overlay_motion(debugger, scene, id);
        if (shown[SN_OVERLAY_STATES])
            sn_overlay_state(scene, id);
    }
}

void sn_debugger_draw(sn_debugger *debugger, sn_draw_list *list, const sn_simulation *simulation, float alpha)
{
    if (debugger->camera.mode != SN_FREE_OFF && debugger->camera.placed)
        sn_draw_list_set_view(list, debugger->camera.view);
    debugger->view = list->view;
    debugger->area = sn_draw_list_area(list);
    debugger->playback.tick = (int64_t)sn_simulation_tick(simulation);
    if (debugger->playback.last_tick < debugger->playback.tick)
        debugger->playback.last_tick = debugger->playback.tick;

    sn_scene scene = {list, simulation, sn_simulation_world(simulation), sn_simulation_cast(simulation),
                      alpha};
    draw_physics(debugger, &scene);
    draw_characters(debugger, &scene);
    sn_selection_draw(&debugger->selection, &scene);
    if (debugger->shown[SN_OVERLAY_PROFILE])
        sn_overlay_profile(debugger, &scene);
    if (debugger->shown[SN_OVERLAY_TIMELINE])
        sn_timeline_draw(debugger, list);
    if (debugger->shown[SN_OVERLAY_HELP])
        sn_overlay_help(debugger, list);
    sn_notices_draw(debugger, list);
}
