#include "support/test.h"

#include "platform/events.h"

#include <SDL.h>

static sn_input_event next_of_type(sn_events *events, sn_input_event_type type)
{
    sn_input_event event = {0};
    // SDL reads devices once a frame, and the frame in progress has to be drained first.
    for (int frame = 0; frame < 2; frame++)
        while (sn_events_poll(events, &event, &(sn_stroke){0}))
            if (event.type == type)
                return event;
    fail_msg("no event of type %d came", type);
    return event;
}

TEST(a_controller_is_plugged_in_played_and_unplugged)
{
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1");
    sn_events *events = sn_events_open();
    for (sn_input_event real; sn_events_poll(events, &real, &(sn_stroke){0});) {
    }
    int device = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                           SDL_CONTROLLER_BUTTON_MAX, 0);
    assert_at_least(device, 0);
    sn_input_event plugged = next_of_type(events, SN_INPUT_PAD);
    assert_near(plugged.x, 1, 0);

    SDL_Joystick *joystick = SDL_JoystickOpen(device);
    SDL_JoystickSetVirtualButton(joystick, SDL_CONTROLLER_BUTTON_B, SDL_PRESSED);
    assert_int_equal(next_of_type(events, SN_INPUT_PRESS).control,
                     sn_pad_control(plugged.control, SDL_CONTROLLER_BUTTON_B));

    SDL_JoystickSetVirtualAxis(joystick, SDL_CONTROLLER_AXIS_LEFTY, SDL_JOYSTICK_AXIS_MIN);
    sn_input_event moved;
    do
        moved = next_of_type(events, SN_INPUT_AXIS);
    while (moved.control != sn_pad_control(plugged.control, SN_PAD_LEFT_STICK) || moved.y == 0);
    assert_near(moved.y, 1, 0); // pushed away from the player

    SDL_JoystickClose(joystick);
    SDL_JoystickDetachVirtual(device);
    sn_input_event unplugged = next_of_type(events, SN_INPUT_PAD);
    assert_int_equal(unplugged.control, plugged.control);
    assert_near(unplugged.x, 0, 0);
    sn_events_close(events);
}

static int note_motors(void *motors, Uint16 low, Uint16 high)
{
    ((Uint16 *)motors)[0] = low;
    ((Uint16 *)motors)[1] = high;
    return 0;
}

TEST(rumble_reaches_the_motors_and_ends_by_itself)
{
    sn_events *events = sn_events_open();
    for (sn_input_event real; sn_events_poll(events, &real, &(sn_stroke){0});) {
    }
    Uint16 motors[2] = {0};
    int device = SDL_JoystickAttachVirtualEx(&(SDL_VirtualJoystickDesc){
        SDL_VIRTUAL_JOYSTICK_DESC_VERSION, SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
        SDL_CONTROLLER_BUTTON_MAX, .userdata = motors, .Rumble = note_motors});
    int number = next_of_type(events, SN_INPUT_PAD).control;
    sn_events_rumble(events, number, 1, 0.5f);
    assert_int_equal(motors[0], UINT16_MAX);
    assert_int_equal(motors[1], UINT16_MAX / 2);
    SDL_Delay(300);
    SDL_JoystickUpdate();
    assert_int_equal(motors[0] + motors[1], 0);
    SDL_JoystickDetachVirtual(device);
    sn_events_close(events);
}

TEST(a_held_key_is_pressed_once_and_then_repeats)
{
    sn_events *events = sn_events_open();
    for (Uint8 repeat = 0; repeat < 3; repeat++)
        SDL_PushEvent(
            &(SDL_Event){.key = {.type = SDL_KEYDOWN, .repeat = repeat, .keysym = {SDL_SCANCODE_W}}});
    int presses[2] = {0};
    sn_stroke stroke;
    for (sn_input_event event; sn_events_poll(events, &event, &stroke);)
        presses[stroke.is_repeat] += event.type == SN_INPUT_PRESS && event.control == SDL_SCANCODE_W;
    assert_int_equal(presses[false], 1);
    assert_int_equal(presses[true], 2);
    sn_events_close(events);
}

TEST(a_wheel_that_the_system_flips_is_turned_back)
{
    sn_events *events = sn_events_open();
    SDL_PushEvent(
        &(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = -2, .direction = SDL_MOUSEWHEEL_FLIPPED}});
    assert_near(next_of_type(events, SN_INPUT_WHEEL).y, 2, 0);
    sn_events_close(events);
}

TEST(an_input_method_is_on_only_while_text_is_wanted)
{
    SDL_setenv("XMODIFIERS", "@im=ibus", true);
    sn_events *events = sn_events_open();
    assert_false(SDL_IsTextInputActive());
    sn_events_want_text(events, true);
    assert_true(SDL_IsTextInputActive());
    sn_events_want_text(events, false);
    assert_false(SDL_IsTextInputActive());
    sn_events_close(events);
}

TEST(sdl_is_shut_down_by_the_last_to_close)
{
    sn_events *first = sn_events_open(), *second = sn_events_open();
    sn_events_close(first);
    assert_true(SDL_WasInit(SDL_INIT_EVENTS) && SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS));
    sn_events_close(second);
    assert_true(!SDL_WasInit(0) && !SDL_GetHint(SDL_HINT_NO_SIGNAL_HANDLERS));
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(a_controller_is_plugged_in_played_and_unplugged),
                     cmocka_unit_test(rumble_reaches_the_motors_and_ends_by_itself),
                     cmocka_unit_test(a_held_key_is_pressed_once_and_then_repeats),
                     cmocka_unit_test(a_wheel_that_the_system_flips_is_turned_back),
                     cmocka_unit_test(an_input_method_is_on_only_while_text_is_wanted),
                     cmocka_unit_test(sdl_is_shut_down_by_the_last_to_close));
}
