// Hands input to the overlays' parts, and draws them in order.
#include "render/overlays/tools.h"

#include <sinew/character/cast.h>
#include <sinew/character/inspect.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABELLED_CHARACTERS = 12 };

const char *const sn_overlay_names[SN_OVERLAY_COUNT + 1] = {"help",   "shapes",    "bounds",   "contacts",
                                                            "joints", "skeletons", "ik",       "motion",
                                                            "states", "profile",   "timeline", NULL};

sn_overlays *sn_overlays_create(void)
{
    sn_overlays *overlays = calloc(1, sizeof *overlays);
    if (!overlays)
        return NULL;
    overlays->view = sn_default_view();
    overlays->area = (sn_rect){0, 0, 1, 1};
    overlays->playback = (sn_playback){.tick_rate = 60, .speed = 1};
    return overlays;
}

void sn_overlays_destroy(sn_overlays *overlays)
{
    free(overlays);
}

void sn_overlays_show(sn_overlays *overlays, sn_overlay overlay, bool on)
{
    // With the timeline gone, nothing would say why the game stands still or how to get its camera back.
    if (overlay == SN_OVERLAY_TIMELINE && !on && overlays->shown[overlay]) {
        overlays->request = (sn_overlays_request){.play = !overlays->error.shown, .speed = 1};
        overlays->camera = (sn_free_camera){0};
        overlays->selection = (sn_selection){0};
        overlays->scrubbing = false;
    }
    overlays->shown[overlay] = on;
}

static bool press_function_key(sn_overlays *overlays, const char *name)
{
    for (int overlay = 0; overlay < SN_OVERLAY_COUNT; overlay++) {
        char key[16];
        snprintf(key, sizeof key, "f%d", overlay + 1);
        if (strcmp(name, key) == 0) {
            sn_overlays_show(overlays, (sn_overlay)overlay, !overlays->shown[overlay]);
            return true;
        }
    }
    return false;
}

static void use_left_button(sn_overlays *overlays, bool down)
{
    sn_selection *selection = &overlays->selection;
    if (!down) {
        overlays->scrubbing = selection->held = selection->pulling = false;
    } else if (!sn_timeline_click(overlays)) {
        selection->clicked = selection->held = true;
        selection->click = overlays->pointer;
    }
}

bool sn_overlays_button(sn_overlays *overlays, const char *name, bool down)
{
    if (strcmp(name, "left_shift") == 0 || strcmp(name, "right_shift") == 0)
        overlays->shift = down;
    if (down && press_function_key(overlays, name))
        return true;
    if (!overlays->shown[SN_OVERLAY_TIMELINE])
        return false;
    if (strcmp(name, "mouse:left") == 0) {
        use_left_button(overlays, down);
        return true;
    }
    return sn_free_camera_button(&overlays->camera, name, down, overlays->playback.paused) ||
           (down && sn_timeline_key(overlays, name));
}

bool sn_overlays_mouse_move(sn_overlays *overlays, float x, float y, float dx, float dy)
{
    overlays->pointer = (sn_vec2){x, y};
    if (overlays->scrubbing)
        sn_timeline_scrub(overlays);
    if (overlays->camera.turning) {
        overlays->camera.turn_x += dx;
        overlays->camera.turn_y += dy;
    }
    return overlays->shown[SN_OVERLAY_TIMELINE] &&
           (overlays->scrubbing || overlays->selection.held || overlays->camera.mode != SN_FREE_OFF);
}

bool sn_overlays_wheel(sn_overlays *overlays, float notches)
{
    if (overlays->camera.mode == SN_FREE_OFF)
        return false;
    overlays->camera.dolly += notches;
    return true;
}

bool sn_overlays_wants_pointer(const sn_overlays *overlays)
{
    return overlays->shown[SN_OVERLAY_TIMELINE] || overlays->error.shown;
}

sn_overlays_request sn_overlays_update(sn_overlays *overlays, const sn_simulation *simulation,
                                       const sn_playback *playback, float seconds)
{
    overlays->playback = *playback;
    overlays->toast_seconds -= seconds;
    overlays->frame_seconds =
        sn_lerpf(overlays->frame_seconds, seconds, overlays->frame_seconds > 0 ? 0.05f : 1);
    // New input has replaced whatever came after the last tick.
    sn_timeline_unmark(overlays, SN_MARK_HAND_OFF, playback->last_tick + 1, INT64_MAX);
    sn_timeline_unmark(overlays, SN_MARK_ERROR, playback->last_tick + 1, INT64_MAX);
    sn_timeline_unmark(overlays, SN_MARK_RELOAD, playback->last_tick + 1, INT64_MAX);
    sn_free_camera_update(overlays, seconds);
    sn_selection_update(overlays, simulation);

    sn_overlays_request request = overlays->request;
    overlays->request = (sn_overlays_request){0};
    return request;
}

static void draw_physics(const sn_overlays *overlays, const sn_scene *scene)
{
    if (overlays->shown[SN_OVERLAY_SHAPES])
        sn_overlay_shapes(scene);
    if (overlays->shown[SN_OVERLAY_BOUNDS])
        sn_overlay_bounds(scene);
    if (overlays->shown[SN_OVERLAY_CONTACTS])
        sn_overlay_contacts(scene, (sn_body_id){0});
    if (overlays->shown[SN_OVERLAY_JOINTS])
        sn_overlay_joints(scene);
}

// Labels on a whole crowd would hide it, so only the first few in the picture get them.
static void draw_characters(const sn_overlays *overlays, const sn_scene *scene)
{
    const bool *shown = overlays->shown;
    if (!shown[SN_OVERLAY_SKELETONS] && !shown[SN_OVERLAY_IK] && !shown[SN_OVERLAY_MOTION] &&
        !shown[SN_OVERLAY_STATES])
        return;
    int labelled = 0;
    for (sn_character_id id = sn_cast_next(scene->cast, (sn_character_id){0}); !sn_handle_is_null(id.handle);
         id = sn_cast_next(scene->cast, id)) {
        sn_vec2 at;
        if (!sn_pen_project(scene->list, sn_aabb_center(sn_character_bounds(scene->cast, id)),
                            overlays->area.height, &at))
            continue;
        if (shown[SN_OVERLAY_SKELETONS])
            sn_overlay_skeleton(scene, id);
        if (shown[SN_OVERLAY_IK])
            sn_overlay_ik(scene, id);
        if (!sn_pen_project(scene->list, sn_aabb_center(sn_character_bounds(scene->cast, id)), 100, &at) ||
            labelled++ >= MAX_LABELLED_CHARACTERS)
            continue;
        if (shown[SN_OVERLAY_MOTION])
            sn_overlay_motion(overlays, scene, id);
        if (shown[SN_OVERLAY_STATES])
            sn_overlay_state(scene, id);
    }
}

void sn_overlays_draw(sn_overlays *overlays, sn_draw_list *list, const sn_simulation *simulation, float alpha)
{
    if (overlays->camera.mode != SN_FREE_OFF && overlays->camera.placed)
        sn_draw_list_set_view(list, overlays->camera.view);
    overlays->view = list->view;
    overlays->area = sn_draw_list_area(list);
    overlays->playback.tick = (int64_t)sn_simulation_tick(simulation);
    if (overlays->playback.last_tick < overlays->playback.tick)
        overlays->playback.last_tick = overlays->playback.tick;

    sn_scene scene = {list, simulation, sn_simulation_world(simulation), sn_simulation_cast(simulation),
                      alpha};
    draw_physics(overlays, &scene);
    draw_characters(overlays, &scene);
    sn_selection_draw(&overlays->selection, &scene);
    if (overlays->shown[SN_OVERLAY_PROFILE])
        sn_overlay_profile(overlays, &scene);
    if (overlays->shown[SN_OVERLAY_TIMELINE])
        sn_timeline_draw(overlays, list);
    if (overlays->shown[SN_OVERLAY_HELP])
        sn_overlay_help(overlays, list);
    sn_notices_draw(overlays, list);
}
