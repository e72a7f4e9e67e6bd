#include "host/play/window_input.h"

#include "simulation/controls.h"

static bool is_held(const player *devices, const char *key)
{
    return devices->held[sn_control_find(key)].x != 0;
}

static bool toggles_fullscreen(const player *devices, const sn_input_event *event)
{
    return event->type == SN_INPUT_PRESS && event->control == sn_control_find("return") &&
           (is_held(devices, "left_alt") || is_held(devices, "right_alt"));
}

static bool is_typing(const input_route *route)
{
    return sn_overlays_is_shown(route->overlays, SN_OVERLAY_CONSOLE);
}

static void type_text(void *overlays, const char *text)
{
    sn_overlays_type(overlays, text);
}

static void release_keys(const input_route *route)
{
    for (int key = 0; key < SN_KEY_COUNT; key++)
        if (route->player->held[key].x != 0)
            player_add(route->player, &(sn_input_event){.type = SN_INPUT_RELEASE, .control = (sn_control)key},
                       route->listening);
}

static bool offer_key(const input_route *route, const char *name, sn_stroke stroke)
{
    const char letter[] = {stroke.letter, '\0'};
    sn_key key = {stroke.control && stroke.letter ? letter : name, stroke.shift, stroke.control,
                  stroke.is_repeat};
    bool is_used = sn_overlays_key(route->overlays, &key);
    if (!is_typing(route))
        return is_used;
    release_keys(route);
    if (key.control && stroke.letter == 'v')
        sn_events_paste(type_text, route->overlays);
    return true;
}

// Returns true when the event was for the overlays, and is not for the game.
static bool offer_to_overlays(const input_route *route, const sn_input_event *event, sn_stroke stroke)
{
    char name[SN_CONTROL_NAME_SIZE];
    switch (event->type) {
    case SN_INPUT_PRESS:
        if (!sn_control_name(event->control, name))
            return false;
        return (event->control < SN_KEY_COUNT && offer_key(route, name, stroke)) ||
               (!stroke.is_repeat && sn_overlays_button(route->overlays, name, true));
    case SN_INPUT_RELEASE:
        if (sn_control_name(event->control, name))
            sn_overlays_button(route->overlays, name, false);
        // The game hears the release of all that it saw go down, so that no key can stick.
        return is_typing(route) && route->player->held[event->control].x == 0;
    case SN_INPUT_TEXT:
        return sn_overlays_type(route->overlays, event->text);
    case SN_INPUT_MOTION:
        return sn_overlays_mouse_move(route->overlays, route->player->pointer.x, route->player->pointer.y,
                                      event->x, event->y);
    case SN_INPUT_WHEEL:
        return sn_overlays_wheel(route->overlays, event->y);
    default:
        return false;
    }
}

void window_input_read(sn_window *window, sn_events *events, const input_route *route)
{
    sn_input_event event;
    sn_stroke stroke;
    while (!(route->overlays && sn_overlays_has_wish(route->overlays)) &&
           sn_events_poll(events, &event, &stroke)) {
        if (!stroke.is_repeat && toggles_fullscreen(route->player, &event))
            sn_window_set_fullscreen(window, !sn_window_is_fullscreen(window));
        else if (!(route->overlays && offer_to_overlays(route, &event, stroke)) && !stroke.is_repeat)
            player_add(route->player, &event, route->listening);
    }
}

void window_input_read_size(sn_window *window, const input_route *route)
{
    int width, height;
    sn_window_size(window, &width, &height);
    sn_input_event resize = {.type = SN_INPUT_RESIZE, .x = (float)width, .y = (float)height};
    if (resize.x != route->player->viewport.x || resize.y != route->player->viewport.y)
        player_add(route->player, &resize, route->listening);
}
