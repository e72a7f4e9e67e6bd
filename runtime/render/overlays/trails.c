// What characters did on earlier ticks, kept by tick so that a rewound game has its trails too.
#include "render/overlays/tools.h"

#include "core/hash.h"
#include "simulation/camera.h"

#include <sinew/animation/animator.h>
#include <sinew/character/cast.h>
#include <sinew/character/inspect.h>
#include <sinew/character/ragdoll.h>
#include <sinew/physics/body.h>

#define TRAIL_SECONDS 2.5
#define ARROW_SECONDS 0.35f
#define PLANTED 0.95f       // of a clip's contact
#define SLIDING_SPEED 0.25f // m/s at which a planted foot is fully red

static void record(sn_trail_tick *now, const sn_simulation *simulation, sn_character_id character)
{
    const sn_cast *cast = sn_simulation_cast(simulation);
    sn_trail_point *point = &now->points[now->count++];
    *point = (sn_trail_point){character.handle, sn_character_transform(cast, character).position};
    point->ground_velocity = sn_body_point_velocity(sn_simulation_world(simulation),
                                                    sn_character_ground(cast, character), point->root);

    int foot_count;
    const int *feet = sn_clip_set_feet(sn_character_model(cast, character)->clip_set, &foot_count);
    sn_animator_motion motion = sn_animator_get_motion(sn_character_animator(cast, character));
    bool stands = !sn_character_is_ragdoll(cast, character);
    point->foot_count = (uint8_t)foot_count;
    for (int i = 0; i < foot_count; i++) {
        point->feet[i] = sn_character_joint(cast, character, feet[i]).position;
        if (stands && motion.contacts[i] > PLANTED)
            point->planted |= (uint8_t)(1U << i);
    }
}

static const sn_trail_tick *find_tick(const sn_overlays *overlays, uint64_t tick)
{
    const sn_trail_tick *found = &overlays->trails[tick % SN_TRAIL_TICKS];
    return found->tick == tick ? found : NULL;
}

void sn_overlays_observe(sn_overlays *overlays, const sn_simulation *simulation)
{
    const sn_cast *cast = sn_simulation_cast(simulation);
    uint64_t tick = sn_simulation_tick(simulation);
    sn_trail_tick *now = &overlays->trails[tick % SN_TRAIL_TICKS];
    now->tick = tick;
    now->ragdolls = 0;
    now->count = 0;

    sn_character_id followed = {sn_simulation_camera(simulation)->rig.subject.character};
    if (sn_character_is_alive(cast, followed))
        record(now, simulation, followed);
    for (sn_character_id id = sn_cast_next(cast, (sn_character_id){0}); !sn_handle_is_null(id.handle);
         id = sn_cast_next(cast, id)) {
        if (sn_character_is_ragdoll(cast, id))
            now->ragdolls += sn_hash_mix(id.handle.index + UINT64_C(1));
        if (now->count < SN_TRAIL_CHARACTERS && !sn_handle_equal(id.handle, followed.handle))
            record(now, simulation, id);
    }

    const sn_trail_tick *before = find_tick(overlays, tick - 1);
    if (!before)
        return;
    sn_timeline_unmark(overlays, SN_MARK_HAND_OFF, (int64_t)tick, (int64_t)tick);
    if (before->ragdolls != now->ragdolls)
        sn_overlays_mark(overlays, SN_MARK_HAND_OFF, (int64_t)tick);
}

static const sn_trail_point *find_point(const sn_overlays *overlays, uint64_t tick, sn_character_id character)
{
    const sn_trail_tick *found = find_tick(overlays, tick);
    for (int i = 0; found && i < found->count; i++)
        if (sn_handle_equal(found->points[i].character, character.handle))
            return &found->points[i];
    return NULL;
}

static float level_speed(sn_vec3 velocity)
{
    return hypotf(velocity.x, velocity.z);
}

// A planted foot leaves a green dot if it holds, and a red streak if it slides.
static void draw_step(sn_draw_list *list, const sn_trail_point *from, const sn_trail_point *to, float dt,
                      float opacity)
{
    sn_draw_line(list, from->root, to->root, sn_pen_on_top(sn_color_with_alpha(SN_INK_ACCENT, opacity), 2));
    for (int i = 0; i < sn_mini(from->foot_count, to->foot_count); i++) {
        sn_line_style style = sn_pen_on_top(sn_color_with_alpha(SN_INK_TEXT, 0.7f * opacity), 1);
        if ((from->planted & to->planted) >> i & 1) {
            sn_vec3 velocity = sn_vec3_scale(sn_vec3_sub(to->feet[i], from->feet[i]), 1 / dt);
            float slide = level_speed(sn_vec3_sub(velocity, to->ground_velocity)) / SLIDING_SPEED;
            style = sn_pen_on_top(sn_color_mix(SN_INK_GOOD, SN_INK_BAD, fminf(slide, 1)), 6);
        }
        sn_draw_line(list, from->feet[i], to->feet[i], style);
    }
}

void sn_overlay_motion(const sn_overlays *overlays, const sn_scene *scene, sn_character_id character)
{
    uint64_t tick = sn_simulation_tick(scene->simulation);
    double dt = sn_simulation_dt(scene->simulation);
    int length = (int)(TRAIL_SECONDS / dt);
    for (int age = length - 1; age >= 0; age--) {
        const sn_trail_point *to = find_point(overlays, tick - (uint64_t)age, character);
        const sn_trail_point *from = find_point(overlays, tick - (uint64_t)age - 1, character);
        if (from && to)
            draw_step(scene->list, from, to, (float)dt, fminf(3 * (1 - (float)age / (float)length), 1));
    }

    sn_character_report report = sn_character_get_report(scene->cast, character);
    sn_vec3 feet = sn_character_transform_at(scene->cast, character, scene->alpha).position;
    float height = sn_character_height(scene->cast, character);
    sn_pen_arrow(scene->list, sn_vec3_add_scaled(feet, SN_VEC3_Y, 0.5f * height),
                 sn_vec3_scale(report.velocity, ARROW_SECONDS), SN_INK_ACCENT);
    sn_pen_arrow(scene->list, sn_vec3_add_scaled(feet, SN_VEC3_Y, 0.55f * height),
                 sn_vec3_scale(report.animation_velocity, ARROW_SECONDS), SN_INK_WARNING);

    sn_vec2 at;
    if (!sn_pen_project(scene->list, feet, 0, &at))
        return;
    sn_rect area = {at.x - 9 * SN_PEN_COLUMN - 6, at.y + 20, 18 * SN_PEN_COLUMN + 12, 2 * SN_PEN_ROW + 6};
    sn_pen_panel(scene->list, area);
    sn_pen_print(scene->list, area.x + 6, area.y + 4, SN_INK_ACCENT, "real     %5.2f m/s",
                 (double)level_speed(report.velocity));
    sn_pen_print(scene->list, area.x + 6, area.y + 4 + SN_PEN_ROW, SN_INK_WARNING, "animated %5.2f m/s",
                 (double)level_speed(report.animation_velocity));
}
