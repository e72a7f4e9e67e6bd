// The tools drawn over a game: overlays, the timeline, the free camera, the console, the tuning
// panel, notices and the error panel.
//
// It lives outside the heap, so it keeps its state through a rewind; it needs no OpenGL; and it never changes
// the simulation itself: what the user asks for comes back as a request for the main loop to carry out.
#pragma once

#include "render/draw_list.h"
#include "simulation/tunable.h"

#include <sinew/core/handle.h>

#include <stdint.h>

typedef struct sn_overlays sn_overlays;

typedef enum sn_overlay {
    SN_OVERLAY_HELP, // F1, and so on in order
    SN_OVERLAY_SHAPES,
    SN_OVERLAY_BOUNDS,
    SN_OVERLAY_CONTACTS,
    SN_OVERLAY_JOINTS,
    SN_OVERLAY_SKELETONS,
    SN_OVERLAY_IK,
    SN_OVERLAY_MOTION,
    SN_OVERLAY_STATES,
    SN_OVERLAY_PROFILE,
    SN_OVERLAY_TIMELINE,
    SN_OVERLAY_TUNING,     // F12
    SN_OVERLAY_CONSOLE,    // the key left of 1
    SN_OVERLAY_BALANCE,    // it has no key of its own, and is shown with SN_OVERLAY_MOTION too
    SN_OVERLAY_NAVIGATION, // Shift+F8
    SN_OVERLAY_COUNT
} sn_overlay;

// Indexed by sn_overlay, and ended by NULL.
extern const char *const sn_overlay_names[SN_OVERLAY_COUNT + 1];

typedef enum sn_mark { SN_MARK_RELOAD, SN_MARK_HAND_OFF, SN_MARK_ERROR } sn_mark;

// Where the main loop stands in time.
typedef struct sn_playback {
    int64_t first_tick, last_tick; // the ticks that can be gone to
    int64_t tick;
    float tick_rate;
    float speed; // the overlays' slow motion, on top of the game's time scale
    bool paused;
} sn_playback;

typedef struct sn_overlays_request {
    bool pause, play;
    bool rerun; // start afresh, and replay the inputs up to this tick
    bool seek;
    int64_t tick; // to seek to. One past last_tick is a single step.
    float speed;  // 0 leaves it as it is

    bool write_tuned; // into the source

    // While a body is dragged: pull this point of it (in its own space) towards the target on every tick.
    sn_handle pulled_body;
    sn_vec3 pulled_point, pull_target;
} sn_overlays_request;

// A key that has gone down, or that repeats while it is held.
typedef struct sn_key {
    const char *name; // as scripts have it; with Ctrl, a letter is the one printed on the key
    bool shift, control, is_repeat;
} sn_key;

enum { SN_CONSOLE_LINE_SIZE = 4096 };

typedef enum sn_console_wish { SN_CONSOLE_NOTHING, SN_CONSOLE_RUN, SN_CONSOLE_COMPLETE } sn_console_wish;

// Whose text it is in the console: the game's, Sinew's, the typed line, or a list of completions.
typedef enum sn_text_role { SN_TEXT_OUTPUT, SN_TEXT_REPORT, SN_TEXT_ECHO, SN_TEXT_HINT } sn_text_role;

// What one tick cost.
typedef struct sn_tick_profile {
    float script_ms, animation_ms, physics_ms, collector_ms, history_ms;
    uint64_t garbage_bytes; // allocated by Lua during the tick
    uint64_t lua_bytes, heap_bytes, history_bytes;
} sn_tick_profile;

// NULL when memory has run out.
sn_overlays *sn_overlays_create(void);
void sn_overlays_destroy(sn_overlays *overlays);

// Whose meshes and agents SN_OVERLAY_NAVIGATION shows. It must outlive the overlays' drawing.
struct sn_navigation;
void sn_overlays_set_navigation(sn_overlays *overlays, const struct sn_navigation *navigation);

void sn_overlays_show(sn_overlays *overlays, sn_overlay overlay, bool on);
bool sn_overlays_is_shown(const sn_overlays *overlays, sn_overlay overlay);

// The game reads this key. If it is the console's or the tuning panel's, they need Ctrl with it from now on.
void sn_overlays_yield_key(sn_overlays *overlays, const char *name);

// The player's input, offered before the game sees it. True means that it was used, and is not for the game.
// Buttons have the names that scripts use: "f1", "left_shift", "mouse:left". Positions are in window units.
// Offer a key's press to sn_overlays_key first, and if that leaves it and it is no repeat, as a button.
bool sn_overlays_key(sn_overlays *overlays, const sn_key *key);
bool sn_overlays_type(sn_overlays *overlays, const char *text);
bool sn_overlays_button(sn_overlays *overlays, const char *name, bool down);
bool sn_overlays_mouse_move(sn_overlays *overlays, float x, float y, float dx, float dy);
bool sn_overlays_wheel(sn_overlays *overlays, float notches);

// True while the tools need the mouse pointer, even if the game has captured it.
bool sn_overlays_wants_pointer(const sn_overlays *overlays);

// Call it after each tick, silent reruns included: gathers trails and hand-offs.
void sn_overlays_observe(sn_overlays *overlays, const struct sn_simulation *simulation);

// Call it after each tick but those of silent reruns.
void sn_overlays_profile(sn_overlays *overlays, const sn_tick_profile *profile);

// Call it once a frame, after the input and before the ticks. `seconds` is the last frame's real duration.
sn_overlays_request sn_overlays_update(sn_overlays *overlays, const struct sn_simulation *simulation,
                                       const sn_playback *playback, float seconds);

// Adds all that is shown, and replaces the list's view while the free camera is on.
void sn_overlays_draw(sn_overlays *overlays, sn_draw_list *list, const struct sn_simulation *simulation,
                      float alpha);

// Adds to the console's scrollback. The text is copied, and may be any bytes.
void sn_overlays_print(sn_overlays *overlays, sn_text_role role, const char *text, size_t length);

// Gives a line to run, or the start of one to complete. While one waits, offer no more input.
bool sn_overlays_has_wish(const sn_overlays *overlays);
sn_console_wish sn_overlays_take_wish(sn_overlays *overlays, char text[SN_CONSOLE_LINE_SIZE]);

// Answers SN_CONSOLE_COMPLETE with what could stand from byte `from` on, each ended by a line feed.
void sn_overlays_complete(sn_overlays *overlays, size_t from, const char *choices);

// Fills the tuning panel, with rows in order and then NULL. Take its changes first.
void sn_overlays_set_tunable(sn_overlays *overlays, int index, const sn_tunable *tunable);
bool sn_overlays_take_tuning(sn_overlays *overlays, sn_tuning *change);

// Marks a tick on the timeline. Hand-offs between animation and physics are found by sn_overlays_observe.
void sn_overlays_mark(sn_overlays *overlays, sn_mark mark, int64_t tick);

// Shows text for as long as it takes to read. Any lines after the first are warnings. It is copied, and may
// be any bytes.
void sn_overlays_toast(sn_overlays *overlays, const char *text);

// Shows the error panel until it is cleared. The texts are copied; all but `message` may be NULL.
void sn_overlays_show_error(sn_overlays *overlays, const char *message, const char *source_line,
                            const char *traceback, const char *advice);
void sn_overlays_clear_error(sn_overlays *overlays);
