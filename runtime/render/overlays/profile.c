// Graphs of what the latest ticks cost.
#include "render/overlays/tools.h"

#include <sinew/character/cast.h>
#include <sinew/physics/world.h>

#define BAR_WIDTH 1.0f
#define GRAPH_WIDTH (BAR_WIDTH * SN_PROFILE_TICKS)
#define TIME_HEIGHT 80.0f
#define GARBAGE_HEIGHT 28.0f
#define MIB (1024.0 * 1024.0)

enum { STAGE_COUNT = 5, TEXT_ROWS = STAGE_COUNT + 8 };

static const struct {
    const char *name;
    uint32_t color;
} STAGES[STAGE_COUNT] = {{"physics", 0xff8a4c},
                         {"animation", 0x4ade80},
                         {"script", 0x5cc8ff},
                         {"collector", 0xe879f9},
                         {"history", 0x9aa7b5}};

void sn_overlays_profile(sn_overlays *overlays, const sn_tick_profile *profile)
{
    overlays->profiles[overlays->profile_count++ % SN_PROFILE_TICKS] = *profile;
}

static float stage_ms(const sn_tick_profile *tick, int stage)
{
    const float times[STAGE_COUNT] = {tick->physics_ms, tick->animation_ms, tick->script_ms,
                                      tick->collector_ms, tick->history_ms};
    return times[stage];
}

// The oldest is 0. A tick that has not happened yet is all zero.
static const sn_tick_profile *tick_at(const sn_overlays *overlays, int column)
{
    return &overlays->profiles[(overlays->profile_count + (uint64_t)column) % SN_PROFILE_TICKS];
}

typedef struct summary {
    float mean_ms[STAGE_COUNT], worst_ms[STAGE_COUNT];
    float worst_tick_ms;
    float mean_garbage, worst_garbage; // bytes
} summary;

static summary summarize(const sn_overlays *overlays)
{
    summary sum = {0};
    float count = sn_clampf((float)overlays->profile_count, 1, SN_PROFILE_TICKS);
    for (int column = 0; column < SN_PROFILE_TICKS; column++) {
        const sn_tick_profile *tick = tick_at(overlays, column);
        float total = 0;
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            total += stage_ms(tick, stage);
            sum.mean_ms[stage] += stage_ms(tick, stage) / count;
            sum.worst_ms[stage] = fmaxf(sum.worst_ms[stage], stage_ms(tick, stage));
        }
        sum.worst_tick_ms = fmaxf(sum.worst_tick_ms, total);
        sum.mean_garbage += (float)tick->garbage_bytes / count;
        sum.worst_garbage = fmaxf(sum.worst_garbage, (float)tick->garbage_bytes);
    }
    return sum;
}

// A power of two, so that the graph's scale seldom changes.
static float ceiling_of(float value)
{
    return exp2f(ceilf(log2f(fmaxf(value, 1))));
}

static void draw_times(const sn_overlays *overlays, sn_draw_list *list, float x, float y, float worst_ms)
{
    float top_ms = ceiling_of(worst_ms), scale = TIME_HEIGHT / top_ms;
    sn_draw_rect(list, (sn_rect){x, y, GRAPH_WIDTH, TIME_HEIGHT}, 0, (sn_color){0, 0, 0, 0.35f});
    for (int column = 0; column < SN_PROFILE_TICKS; column++) {
        float bottom = y + TIME_HEIGHT;
        for (int stage = 0; stage < STAGE_COUNT; stage++) {
            float height = stage_ms(tick_at(overlays, column), stage) * scale;
            bottom -= height;
            sn_draw_rect(list, (sn_rect){x + (float)column * BAR_WIDTH, bottom, BAR_WIDTH, height}, 0,
                         sn_rgb(STAGES[stage].color));
        }
    }
    float budget_ms = 1000 / overlays->playback.tick_rate;
    if (budget_ms < top_ms)
        sn_draw_rect(list, (sn_rect){x, y + TIME_HEIGHT - budget_ms * scale, GRAPH_WIDTH, 1}, 0, SN_INK_BAD);
    sn_pen_print(list, x + 3, y + 1, SN_INK_DIM, "%.0f ms", (double)top_ms);
}

static void draw_garbage(const sn_overlays *overlays, sn_draw_list *list, float x, float y, float worst)
{
    float scale = GARBAGE_HEIGHT / ceiling_of(fmaxf(worst, 1024));
    sn_draw_rect(list, (sn_rect){x, y, GRAPH_WIDTH, GARBAGE_HEIGHT}, 0, (sn_color){0, 0, 0, 0.35f});
    for (int column = 0; column < SN_PROFILE_TICKS; column++) {
        float height = (float)tick_at(overlays, column)->garbage_bytes * scale;
        sn_draw_rect(list,
                     (sn_rect){x + (float)column * BAR_WIDTH, y + GARBAGE_HEIGHT - height, BAR_WIDTH, height},
                     0, SN_INK_WARNING);
    }
}

void sn_overlay_profile(const sn_overlays *overlays, const sn_scene *scene)
{
    sn_draw_list *list = scene->list;
    summary sum = summarize(overlays);
    float x = overlays->area.width - GRAPH_WIDTH - 2 * SN_PEN_MARGIN, y = 2 * SN_PEN_MARGIN;
    sn_pen_panel(list, (sn_rect){x - SN_PEN_MARGIN, SN_PEN_MARGIN, GRAPH_WIDTH + 2 * SN_PEN_MARGIN,
                                 TIME_HEIGHT + GARBAGE_HEIGHT + TEXT_ROWS * SN_PEN_ROW + 3 * SN_PEN_MARGIN});
    draw_times(overlays, list, x, y, sum.worst_tick_ms);
    y += TIME_HEIGHT + 4;
    sn_pen_print(list, x, y, SN_INK_DIM, "ms per tick        mean  worst");
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        y += SN_PEN_ROW;
        sn_pen_print(list, x, y, sn_rgb(STAGES[stage].color), "%-16s %6.2f %6.2f", STAGES[stage].name,
                     (double)sum.mean_ms[stage], (double)sum.worst_ms[stage]);
    }
    y += SN_PEN_ROW + 4;
    draw_garbage(overlays, list, x, y, sum.worst_garbage);
    y += GARBAGE_HEIGHT + 4;
    sn_pen_print(list, x, y, SN_INK_WARNING, "Lua garbage, KiB %6.1f %6.1f", (double)sum.mean_garbage / 1024,
                 (double)sum.worst_garbage / 1024);

    const sn_tick_profile *last = tick_at(overlays, SN_PROFILE_TICKS - 1);
    sn_world_stats world = sn_world_get_stats(scene->world);
    sn_pen_print(list, x, y + SN_PEN_ROW + 4, SN_INK_TEXT,
                 "frame %21.1f ms\nLua %22.1f MiB\nheap %21.1f MiB\nhistory %18.1f MiB\n%u bodies, %u "
                 "awake\n%u contacts, %u characters",
                 (double)(1000 * overlays->frame_seconds), (double)last->lua_bytes / MIB,
                 (double)last->heap_bytes / MIB, (double)last->history_bytes / MIB, world.bodies, world.awake,
                 world.contacts, sn_cast_count(scene->cast));
}
