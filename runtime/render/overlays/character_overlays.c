// Skeletons, IK, balance and states.
#include "render/overlays/tools.h"

#include <sinew/animation/animator.h>
#include <sinew/character/balance.h>
#include <sinew/character/goal.h>
#include <sinew/character/inspect.h>
#include <sinew/character/ragdoll.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define REACHED 0.01f // metres, or radians, within which a goal counts as met

enum { MAX_CLIPS_LISTED = 6, WEIGHT_BAR_CELLS = 8 };

static sn_vec3 origin_of(const sn_affine *joint)
{
    return sn_affine_point(joint, SN_VEC3_ZERO);
}

void sn_overlay_skeleton(const sn_scene *scene, sn_character_id character)
{
    const sn_model *model = sn_character_model(scene->cast, character);
    const sn_affine *joints = sn_draw_list_pose(scene->list, scene->cast, character, scene->alpha);
    float longest_axis = 0.035f * sn_character_height(scene->cast, character);
    sn_color color = sn_character_is_ragdoll(scene->cast, character) ? SN_INK_SPECIAL : SN_INK_WARNING;
    for (int joint = 0; joints && joint < model->joint_count; joint++) {
        int parent = sn_skeleton_parent(model->skeleton, joint);
        sn_trs frame = sn_affine_to_trs(&joints[joint]);
        sn_transform transform = {origin_of(&joints[joint]), frame.rotation};
        float axis = longest_axis;
        if (parent != SN_NO_JOINT) {
            sn_vec3 from = origin_of(&joints[parent]);
            sn_draw_line(scene->list, from, transform.position, sn_pen_on_top(color, 2));
            axis = fminf(axis, sn_vec3_distance(from, transform.position) / 2);
        }
        sn_pen_axes(scene->list, transform, axis);
    }
}

static void draw_target(sn_draw_list *list, sn_vec3 tip, sn_vec3 target, bool reached)
{
    sn_color color = reached ? SN_INK_GOOD : SN_INK_BAD;
    sn_view_axes axes = sn_view_get_axes(&list->view);
    float radius = 0.012f * sn_vec3_distance(target, list->view.position);
    sn_pen_arc(list, target, sn_vec3_scale(axes.right, radius), sn_vec3_scale(axes.up, radius), 0, 2 * SN_PI,
               sn_pen_on_top(color, 2));
    sn_draw_line(list, tip, target, sn_pen_on_top(color, 1));
    sn_pen_dot(list, tip, 6, SN_INK_TEXT);
}

static void draw_bone(sn_draw_list *list, const sn_affine *joints, int from, int to)
{
    sn_draw_line(list, origin_of(&joints[from]), origin_of(&joints[to]), sn_pen_on_top(SN_INK_ACCENT, 3));
}

static void draw_goal(const sn_scene *scene, const sn_skeleton *skeleton, const sn_affine *joints,
                      sn_goal_id goal)
{
    sn_goal_def def = sn_goal_describe(scene->cast, goal);
    if (def.weight <= 0)
        return;
    int bones = def.root >= 0 ? SN_MAX_CHAIN_JOINTS : def.type == SN_GOAL_TWO_BONE ? 2 : 0;
    for (int joint = def.tip; bones > 0 && joint != def.root; bones--) {
        int parent = sn_skeleton_parent(skeleton, joint);
        if (parent == SN_NO_JOINT)
            break;
        draw_bone(scene->list, joints, parent, joint);
        joint = parent;
    }
    draw_target(scene->list, origin_of(&joints[def.tip]), def.target,
                sn_goal_miss(scene->cast, goal) < REACHED);
    if (def.has_pole)
        sn_pen_dot(scene->list, def.pole, 7, SN_INK_SPECIAL);
}

static void draw_foot(const sn_scene *scene, sn_character_id character, const sn_affine *joints,
                      const sn_foot_report *foot)
{
    draw_bone(scene->list, joints, foot->leg.thigh, foot->leg.shin);
    draw_bone(scene->list, joints, foot->leg.shin, foot->leg.foot);
    // The target is that of the latest tick, so it moves with the ankle that is drawn between ticks.
    sn_vec3 miss =
        sn_vec3_sub(foot->target, sn_character_joint(scene->cast, character, foot->leg.foot).position);
    sn_vec3 ankle = origin_of(&joints[foot->leg.foot]);
    draw_target(scene->list, ankle, sn_vec3_add(ankle, miss), sn_vec3_length(miss) < REACHED);
    if (!foot->has_ground)
        return;
    sn_vec3 x = sn_vec3_scale(sn_vec3_perpendicular(foot->normal),
                              0.07f * sn_character_height(scene->cast, character));
    sn_pen_arc(scene->list, foot->ground, x, sn_vec3_cross(foot->normal, x), 0, 2 * SN_PI,
               foot->locked ? sn_pen_on_top(SN_INK_WARNING, 3) : sn_pen_on_top(SN_INK_TEXT, 1));
}

void sn_overlay_ik(const sn_scene *scene, sn_character_id character)
{
    const sn_affine *joints = sn_draw_list_pose(scene->list, scene->cast, character, scene->alpha);
    if (!joints)
        return;
    sn_character_report report = sn_character_get_report(scene->cast, character);
    for (int i = 0; i < report.foot_count; i++)
        draw_foot(scene, character, joints, &report.feet[i]);
    for (sn_goal_id goal = sn_character_next_goal(scene->cast, character, (sn_goal_id){0});
         !sn_handle_is_null(goal.handle); goal = sn_character_next_goal(scene->cast, character, goal))
        draw_goal(scene, sn_character_model(scene->cast, character)->skeleton, joints, goal);
}

static void draw_ring(sn_draw_list *list, sn_vec3 center, float radius, sn_color color)
{
    sn_pen_arc(list, center, sn_v3(radius, 0, 0), sn_v3(0, 0, radius), 0, 2 * SN_PI, sn_pen_on_top(color, 3));
}

// An assist as great as its weight would be an arrow twice as long as it is tall.
void sn_overlay_balance(const sn_scene *scene, sn_character_id character)
{
    sn_balance_report report = sn_character_get_balance_report(scene->cast, character);
    if (!report.is_active)
        return;
    float height = sn_character_height(scene->cast, character);
    float weight = 9.81f * sn_character_describe(scene->cast, character).mass;
    sn_pen_dot(scene->list, report.center_of_mass, 10, SN_INK_TEXT);
    sn_draw_line(scene->list, report.center_of_mass, report.capture_point, sn_pen_on_top(SN_INK_WARNING, 1));
    draw_ring(scene->list, report.capture_point, 0.03f * height, SN_INK_WARNING);
    if (report.is_stepping)
        draw_ring(scene->list, report.next_step, 0.07f * height, SN_INK_GOOD);
    sn_pen_arrow(scene->list, report.center_of_mass, sn_vec3_scale(report.assist_force, 2 * height / weight),
                 SN_INK_SPECIAL);
    sn_vec3 tipping = sn_vec3_cross(report.assist_torque, SN_VEC3_Y);
    sn_pen_arrow(scene->list, sn_vec3_add_scaled(report.center_of_mass, SN_VEC3_Y, 0.35f * height),
                 sn_vec3_scale(tipping, 4 / weight), SN_INK_SPECIAL);
}

typedef struct card {
    char text[512];
} card;

SN_PRINTF(2, 3) static void write_on(card *self, const char *format, ...)
{
    size_t length = strlen(self->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->text + length, sizeof self->text - length, format, arguments);
    va_end(arguments);
}

static void write_layer(card *self, const sn_animator *animator, int layer)
{
    sn_layer_report report = sn_animator_layer_report(animator, layer);
    const char *state = sn_animator_state(animator, layer);
    if (layer > 0)
        write_on(self, "\n%s (%.2f): ", report.name, (double)sn_animator_layer_weight(animator, layer));
    if (report.previous && report.fade < 1)
        write_on(self, "%s → %s  %.0f%%", report.previous, state, (double)(100 * report.fade));
    else
        write_on(self, "%s  %.2f s", state ? state : "at rest", sn_animator_state_time(animator, layer));

    sn_playing_clip clips[MAX_CLIPS_LISTED];
    int count = sn_animator_playing(animator, layer, clips, MAX_CLIPS_LISTED);
    for (int i = 0; i < count; i++) {
        write_on(self, "\n");
        for (int cell = 0; cell < WEIGHT_BAR_CELLS; cell++)
            write_on(self, "%s", (float)cell + 0.5f < clips[i].weight * WEIGHT_BAR_CELLS ? "■" : "·");
        write_on(self, " %.2f %s", (double)clips[i].weight, clips[i].name);
    }
}

void sn_overlay_state(const sn_scene *scene, sn_character_id character)
{
    const sn_animator *animator = sn_character_animator(scene->cast, character);
    card self = {""};
    for (int layer = 0; layer < sn_animator_layer_count(animator); layer++)
        write_layer(&self, animator, layer);
    for (int i = 0; i < sn_animator_param_count(animator); i++) {
        sn_param_def param = sn_animator_param(animator, i);
        if (param.is_boolean)
            write_on(&self, "\n%s = %s", param.name, param.value != 0 ? "true" : "false");
        else
            write_on(&self, "\n%s = %.2f", param.name, param.value);
    }
    if (sn_character_is_ragdoll(scene->cast, character))
        write_on(&self, "\nragdoll, strength %.2f%s",
                 (double)sn_character_get_report(scene->cast, character).strength,
                 sn_character_is_settled(scene->cast, character) ? ", settled" : "");
    sn_vec3 above = sn_character_focus(scene->cast, character, scene->alpha);
    above.y += 1.05f * sn_character_height(scene->cast, character);
    sn_pen_label(scene->list, above, SN_INK_TEXT, "%s", self.text);
}
