// Hands input to the overlays' parts, and draws them in order.
#include "render/overlays/tools.h"

#include <sinew/character/cast.h>
#include <sinew/character/inspect.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LABELLED_CHARACTERS = 12 };

const char *const sn_overlay_names[SN_OVERLAY_COUNT + 1] = {
    "help",   "shapes",  "bounds",   "contacts", "joints",  "skeletons", "ik",         "motion",
    "states", "profile", "timeline", "tuning",   "console", "balance",   "navigation", NULL};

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

void sn_overlays_set_navigation(sn_overlays *overlays, const struct sn_navigation *navigation)
{
    overlays->navigation = navigation;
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
    overlays->tuning.is_dragging &= on || overlay != SN_OVERLAY_TUNING;
    overlays->shown[overlay] = on;
}

bool sn_overlays_is_shown(const sn_overlays *overlays, sn_overlay overlay)
{
    return overlays->shown[overlay];
}

// Returns SN_OVERLAY_COUNT for a key that is no overlay's.
static sn_overlay overlay_of_key(const char *name)
{
    static const char *const KEYS[SN_OVERLAY_COUNT] = {"f1", "f2",  "f3",  "f4",  "f5", "f6", "f7", "f8",
                                                       "f9", "f10", "f11", "f12", "`",  "",   ""};
    sn_overlay overlay = name[0] == 'f' || name[0] == '`' ? 0 : SN_OVERLAY_COUNT;
    while (overlay < SN_OVERLAY_COUNT && strcmp(name, KEYS[overlay]) != 0)
        overlay++;
    return overlay;
}

void sn_overlays_yield_key(sn_overlays *overlays, const char *name)
{
    sn_overlay overlay = overlay_of_key(name);
    if (overlay == SN_OVERLAY_TUNING || overlay == SN_OVERLAY_CONSOLE)
        overlays->needs_control[overlay] = true;
}

static bool toggle(sn_overlays *overlays, const sn_key *key, bool with_control)
{
    sn_overlay overlay = overlay_of_key(key->name);
    overlay = overlay == SN_OVERLAY_MOTION && key->shift ? SN_OVERLAY_NAVIGATION : overlay;
    if (overlay == SN_OVERLAY_COUNT || (overlays->needs_control[overlay] && !with_control))
        return false;
    sn_overlays_show(overlays, overlay, !overlays->shown[overlay]);
    overlays->key_types_nothing = overlay == SN_OVERLAY_CONSOLE;
    return true;
}

bool sn_overlays_key(sn_overlays *overlays, const sn_key *key)
{
    bool is_typing = overlays->shown[SN_OVERLAY_CONSOLE];
    overlays->key_types_nothing &= key->is_repeat;
    if (key->shift && overlay_of_key(key->name) == SN_OVERLAY_CONSOLE) // a tilde
        return is_typing;
    if (!key->is_repeat && toggle(overlays, key, key->control || is_typing))
        return true;
    if (!is_typing)
        return sn_tuning_has_pointer(overlays) && sn_tuning_key(overlays, key);
    if (strcmp(key->name, "escape") == 0)
        sn_overlays_show(overlays, SN_OVERLAY_CONSOLE, false);
    else
        sn_console_key(overlays, key);
    return true;
}

bool sn_overlays_has_wish(const sn_overlays *overlays)
{
    return overlays->console.wish != SN_CONSOLE_NOTHING;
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
    bool is_left = strcmp(name, "mouse:left") == 0, is_typing = overlays->shown[SN_OVERLAY_CONSOLE];
    overlays->key_types_nothing &= down || overlay_of_key(name) != SN_OVERLAY_CONSOLE;
    overlays->tuning.is_dragging &= down || !is_left;
    if (down && sn_tuning_has_pointer(overlays) && (is_left || strcmp(name, "mouse:right") == 0)) {
        sn_tuning_click(overlays, is_left);
        return true;
    }
    if (!overlays->shown[SN_OVERLAY_TIMELINE])
        return is_typing && strncmp(name, "mouse:", strlen("mouse:")) == 0;
    if (is_left) {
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
    if (overlays->tuning.is_dragging)
        sn_tuning_drag(overlays);
    if (overlays->camera.turning) {
        overlays->camera.turn_x += dx;
        overlays->camera.turn_y += dy;
    }
    // The pointer is freed for these two, and a game that steers by it would spin.
    if (overlays->shown[SN_OVERLAY_CONSOLE] || overlays->shown[SN_OVERLAY_TUNING])
        return true;
    return overlays->shown[SN_OVERLAY_TIMELINE] &&
           (overlays->scrubbing || overlays->selection.held || overlays->camera.mode != SN_FREE_OFF);
}

bool sn_overlays_wheel(sn_overlays *overlays, float notches)
{
    if (sn_tuning_has_pointer(overlays))
        sn_tuning_scroll(overlays, notches);
    else if (overlays->shown[SN_OVERLAY_CONSOLE])
        sn_console_scroll(overlays, notches);
    else if (overlays->camera.mode != SN_FREE_OFF)
        overlays->camera.dolly += notches;
    else
        return false;
    return true;
}

bool sn_overlays_wants_pointer(const sn_overlays *overlays)
{
    return overlays->shown[SN_OVERLAY_TIMELINE] || overlays->shown[SN_OVERLAY_TUNING] ||
           overlays->shown[SN_OVERLAY_CONSOLE] || overlays->error.shown;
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
        !shown[SN_OVERLAY_STATES] && !shown[SN_OVERLAY_BALANCE])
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
        if (shown[SN_OVERLAY_BALANCE] || shown[SN_OVERLAY_MOTION])
            sn_overlay_balance(scene, id);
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
    if (overlays->shown[SN_OVERLAY_NAVIGATION] && overlays->navigation)
        sn_overlay_navigation(overlays->navigation, &scene);
    draw_physics(overlays, &scene);
    draw_characters(overlays, &scene);
    sn_selection_draw(&overlays->selection, &scene);
    if (overlays->shown[SN_OVERLAY_PROFILE])
        sn_overlay_profile(overlays, &scene);
    if (overlays->shown[SN_OVERLAY_TIMELINE])
        sn_timeline_draw(overlays, list);
    if (overlays->shown[SN_OVERLAY_TUNING])
        sn_tuning_draw(overlays, list);
    sn_notices_draw(overlays, list);
    if (overlays->shown[SN_OVERLAY_CONSOLE])
        sn_console_draw(overlays, list);
    if (overlays->shown[SN_OVERLAY_HELP])
        sn_overlay_help(overlays, list);
}
