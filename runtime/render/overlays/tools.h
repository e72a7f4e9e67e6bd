// The state that the overlays share, and what each file offers the others.
#pragma once

#include "render/overlays.h"
#include "render/overlays/line_editor.h"
#include "render/overlays/pen.h"
#include "render/overlays/scrollback.h"

#include <sinew/animation/clip_set.h>
#include <sinew/simulation/simulation.h>

enum {
    SN_TRAIL_TICKS = 4096, // how far back a rewound tick still has its trails
    SN_TRAIL_CHARACTERS = 8,
    SN_PROFILE_TICKS = 240,
    SN_MAX_MARKS = 256,
};

// Where a character was after one tick.
typedef struct sn_trail_point {
    sn_handle character;
    sn_vec3 root, feet[SN_MAX_FEET];
    sn_vec3 ground_velocity;
    uint8_t foot_count, planted; // a bit for each foot
} sn_trail_point;

typedef struct sn_trail_tick {
    uint64_t tick;
    uint64_t ragdolls; // a hash of which characters are ragdolls
    int count;
    sn_trail_point points[SN_TRAIL_CHARACTERS];
} sn_trail_tick;

typedef struct sn_timeline_mark {
    sn_mark kind;
    int64_t tick;
} sn_timeline_mark;

typedef struct sn_free_camera {
    enum { SN_FREE_OFF, SN_FREE_WHILE_PAUSED, SN_FREE_ON } mode;
    bool placed; // it has taken over the game's view
    bool turning;
    unsigned keys; // a bit for each movement key that is held
    sn_view view;
    float turn_x, turn_y, dolly; // since the last frame
} sn_free_camera;

typedef struct sn_selection {
    sn_body_id body;
    bool clicked; // at `click`, since the last frame
    bool held, pulling;
    sn_vec2 click;
    sn_vec3 local_point; // where it was clicked
    sn_vec3 target;
    float depth; // of that point, along the view
} sn_selection;

typedef struct sn_console {
    sn_line_editor editor;
    sn_scrollback lines;
    int rows_back; // how far it is scrolled
    sn_console_wish wish;
    char asked[SN_CONSOLE_LINE_SIZE]; // the text of the wish
} sn_console;

typedef struct sn_tuning_row {
    sn_tunable tunable;
    bool is_changed; // and the main loop has yet to hear
} sn_tuning_row;

typedef struct sn_tuning_panel {
    sn_tuning_row rows[SN_MAX_TUNABLES];
    int count, scrolled;
    bool is_dragging;
    int dragged_row, dragged_part;
} sn_tuning_panel;

struct sn_overlays {
    const struct sn_navigation *navigation; // or NULL
    bool shown[SN_OVERLAY_COUNT];
    sn_rect area; // of the last picture
    sn_view view; // likewise
    sn_vec2 pointer;
    bool shift;
    bool needs_control[SN_OVERLAY_COUNT]; // the game has its own use for the key
    bool key_types_nothing;               // the key that is down has opened or closed the console

    sn_playback playback;
    sn_overlays_request request; // gathered since the last frame
    bool scrubbing;
    sn_timeline_mark marks[SN_MAX_MARKS];
    int mark_count;

    sn_free_camera camera;
    sn_selection selection;
    sn_console console;
    sn_tuning_panel tuning;

    sn_trail_tick trails[SN_TRAIL_TICKS];       // by tick, modulo the length
    sn_tick_profile profiles[SN_PROFILE_TICKS]; // by count, likewise
    uint64_t profile_count;
    float frame_seconds; // smoothed

    char toast[1024];
    float toast_seconds;
    struct {
        bool shown;
        char message[1024], source_line[256], traceback[2048], advice[256];
    } error;
};

// What an overlay draws from, and into.
typedef struct sn_scene {
    sn_draw_list *list;
    const sn_simulation *simulation;
    const sn_world *world;
    const sn_cast *cast;
    float alpha;
} sn_scene;

// physics_overlays.c
void sn_overlay_shapes(const sn_scene *scene);
void sn_overlay_bounds(const sn_scene *scene);
void sn_overlay_contacts(const sn_scene *scene, sn_body_id only); // a null id for all
void sn_overlay_joints(const sn_scene *scene);

// character_overlays.c
void sn_overlay_skeleton(const sn_scene *scene, sn_character_id character);
void sn_overlay_balance(const sn_scene *scene, sn_character_id character);
void sn_overlay_ik(const sn_scene *scene, sn_character_id character);
void sn_overlay_state(const sn_scene *scene, sn_character_id character);

// trails.c
void sn_overlay_motion(const sn_overlays *overlays, const sn_scene *scene, sn_character_id character);

// navigation_overlay.c
void sn_overlay_navigation(const struct sn_navigation *navigation, const sn_scene *scene);

// profile.c
void sn_overlay_profile(const sn_overlays *overlays, const sn_scene *scene);

// timeline.c. The first two return whether they used the press.
bool sn_timeline_key(sn_overlays *overlays, const char *name);
bool sn_timeline_click(sn_overlays *overlays);
void sn_timeline_scrub(sn_overlays *overlays);
void sn_timeline_draw(const sn_overlays *overlays, sn_draw_list *list);
void sn_timeline_unmark(sn_overlays *overlays, sn_mark kind, int64_t first, int64_t last);

// free_camera.c
bool sn_free_camera_button(sn_free_camera *camera, const char *name, bool down, bool paused);
void sn_free_camera_update(sn_overlays *overlays, float seconds);

// selection.c
void sn_selection_update(sn_overlays *overlays, const sn_simulation *simulation);
void sn_selection_draw(const sn_selection *selection, const sn_scene *scene);

// console.c
sn_rect sn_console_area(const sn_overlays *overlays); // of no height while it is closed
void sn_console_key(sn_overlays *overlays, const sn_key *key);
void sn_console_scroll(sn_overlays *overlays, float notches);
void sn_console_draw(sn_overlays *overlays, sn_draw_list *list);

// tuning_panel.c. Keys, clicks and the wheel are for it while it has the pointer.
bool sn_tuning_has_pointer(const sn_overlays *overlays);
bool sn_tuning_key(sn_overlays *overlays, const sn_key *key);
void sn_tuning_click(sn_overlays *overlays, bool is_left);
void sn_tuning_drag(sn_overlays *overlays);
void sn_tuning_scroll(sn_overlays *overlays, float notches);
void sn_tuning_draw(const sn_overlays *overlays, sn_draw_list *list);

// notices.c
void sn_overlay_help(const sn_overlays *overlays, sn_draw_list *list);
void sn_notices_draw(const sn_overlays *overlays, sn_draw_list *list);
