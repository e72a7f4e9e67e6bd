// A view of the developer's own. The game's camera goes on as before, so the game plays the same.
#include "render/overlays/tools.h"

#include <string.h>

#define TURN_PER_UNIT 0.004f // radians
#define SPEED 6.0f           // m/s
#define METRES_PER_NOTCH 0.6f

enum { FORWARD, LEFT, BACK, RIGHT, DOWN, UP, KEY_COUNT };

static const char *const KEYS[KEY_COUNT] = {"w", "a", "s", "d", "q", "e"};

bool sn_free_camera_button(sn_free_camera *camera, const char *name, bool down, bool paused)
{
    int key = 0;
    while (key < KEY_COUNT && strcmp(name, KEYS[key]) != 0)
        key++;
    bool turns = strcmp(name, "mouse:right") == 0;
    if (key == KEY_COUNT && !turns)
        return false;
    if (camera->mode == SN_FREE_OFF && paused && down)
        camera->mode = SN_FREE_WHILE_PAUSED;
    if (camera->mode == SN_FREE_OFF)
        return false;
    if (turns)
        camera->turning = down;
    else
        camera->keys = down ? camera->keys | 1U << key : camera->keys & ~(1U << key);
    return true;
}

static float axis(const sn_free_camera *camera, int positive, int negative)
{
    return (float)(camera->keys >> positive & 1) - (float)(camera->keys >> negative & 1);
}

void sn_free_camera_update(sn_overlays *overlays, float seconds)
{
    sn_free_camera *camera = &overlays->camera;
    if (camera->mode == SN_FREE_OFF || (camera->mode == SN_FREE_WHILE_PAUSED && !overlays->playback.paused)) {
        *camera = (sn_free_camera){0};
        return;
    }
    if (!camera->placed)
        camera->view = overlays->view;
    camera->placed = true;

    sn_view *view = &camera->view;
    view->roll = view->orthographic = 0;
    float yaw, pitch, focus = fmaxf(sn_vec3_distance(view->position, view->target), 1);
    sn_look_angles(sn_view_get_axes(view).forward, &yaw, &pitch);
    pitch = sn_clampf(pitch - camera->turn_y * TURN_PER_UNIT, -SN_MAX_PITCH, SN_MAX_PITCH);
    sn_vec3 forward = sn_look_direction(yaw - camera->turn_x * TURN_PER_UNIT, pitch);
    view->position = sn_vec3_add_scaled(view->position, forward, camera->dolly * METRES_PER_NOTCH);
    view->target = sn_vec3_add_scaled(view->position, forward, focus);
    camera->turn_x = camera->turn_y = camera->dolly = 0;

    sn_vec3 direction = {axis(camera, RIGHT, LEFT), axis(camera, UP, DOWN), axis(camera, FORWARD, BACK)};
    sn_view_fly(view, direction, (overlays->shift ? 4 * SPEED : SPEED) * fminf(seconds, 0.25f));
}
