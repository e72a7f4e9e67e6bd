// Shapes, bounds, contacts and joints.
#include "render/overlays/tools.h"

#include <sinew/physics/body.h>
#include <sinew/physics/inspect.h>
#include <sinew/physics/joint.h>

#define DEEP_PENETRATION 0.02f // metres at which a contact is fully red
#define NORMAL_LENGTH 0.15f
#define JOINT_SIZE 0.25f

// Awake bodies have a warm colour, and each sleeping island has a cool colour of its own.
static sn_color color_of(const sn_world *world, sn_body_id body, const sn_body_def *def)
{
    static const uint32_t asleep[] = {0x2563eb, 0x7c3aed, 0x0891b2, 0x1e3a8a, 0xa78bfa, 0x38bdf8, 0x0f766e};
    if (def->sensor)
        return SN_INK_WARNING;
    if (def->type != SN_BODY_DYNAMIC)
        return def->type == SN_BODY_STATIC ? sn_rgb(0x15803d) : SN_INK_SPECIAL;
    if (sn_body_is_awake(world, body))
        return sn_rgb(0xff5a1f);
    return sn_rgb(asleep[sn_body_island(world, body) % (sizeof asleep / sizeof *asleep)]);
}

void sn_overlay_shapes(const sn_scene *scene)
{
    sn_body_id body;
    for (uint32_t cursor = 0; sn_world_next_body(scene->world, &cursor, &body);) {
        sn_body_def def = sn_body_describe(scene->world, body);
        // A character's capsule and limbs are inside its skin.
        sn_line_style style = {color_of(scene->world, body, &def), 1.5f, .on_top = def.owner != 0};
        if (def.enabled)
            sn_pen_shape(scene->list, def.shape, sn_body_transform_at(scene->world, body, scene->alpha),
                         style);
    }
}

void sn_overlay_bounds(const sn_scene *scene)
{
    sn_body_id body;
    for (uint32_t cursor = 0; sn_world_next_body(scene->world, &cursor, &body);) {
        sn_body_def def = sn_body_describe(scene->world, body);
        if (def.enabled)
            sn_pen_box(scene->list, SN_TRANSFORM_IDENTITY, sn_body_fat_bounds(scene->world, body),
                       (sn_line_style){color_of(scene->world, body, &def), 1});
    }
}

static void draw_contact(void *list, const sn_contact_info *contact)
{
    for (uint32_t i = 0; i < contact->point_count; i++) {
        float depth = sn_clampf(-contact->points[i].separation / DEEP_PENETRATION, 0, 1);
        sn_color color = sn_color_mix(sn_rgb(0xffe600), sn_rgb(0xff0000), depth);
        sn_vec3 point = contact->points[i].position;
        sn_pen_dot(list, point, 5, color);
        sn_draw_line(list, point, sn_vec3_add_scaled(point, contact->normal, NORMAL_LENGTH),
                     sn_pen_on_top(color, 1.5f));
    }
}

// Which body is `a` is arbitrary, so the normal is turned to point out of the ground, where it is easiest to
// read.
static void draw_contact_upwards(void *list, const sn_contact_info *contact)
{
    sn_contact_info upwards = *contact;
    if (upwards.normal.y < 0)
        upwards.normal = sn_vec3_negate(upwards.normal);
    draw_contact(list, &upwards);
}

void sn_overlay_contacts(const sn_scene *scene, sn_body_id only)
{
    if (sn_handle_is_null(only.handle))
        sn_world_visit_contacts(scene->world, draw_contact_upwards, scene->list);
    else
        sn_body_visit_contacts(scene->world, only, draw_contact, scene->list);
}

static sn_vec3 along(sn_transform frame, float distance)
{
    return sn_transform_point(frame, sn_v3(0, 0, distance));
}

static sn_vec3 around(sn_transform frame, float angle, float radius)
{
    return sn_transform_point(frame, sn_v3(radius * cosf(angle), radius * sinf(angle), 0));
}

// The range as a sector, and the angle as a hand on it.
static void draw_angle(sn_draw_list *list, const sn_joint_def *def, sn_transform frame, float angle,
                       float radius)
{
    sn_line_style limit = sn_pen_on_top(SN_INK_WARNING, 1.5f);
    sn_vec3 x = sn_quat_rotate(frame.rotation, sn_v3(radius, 0, 0)),
            y = sn_quat_rotate(frame.rotation, sn_v3(0, radius, 0));
    sn_pen_arc(list, frame.position, x, y, def->limited ? def->lower : -SN_PI,
               def->limited ? def->upper : SN_PI, limit);
    if (def->limited) {
        sn_draw_line(list, frame.position, around(frame, def->lower, radius), limit);
        sn_draw_line(list, frame.position, around(frame, def->upper, radius), limit);
    }
    sn_draw_line(list, frame.position, around(frame, angle, 1.2f * radius), sn_pen_on_top(SN_INK_GOOD, 2));
}

static void draw_cone(sn_draw_list *list, sn_transform frame, float swing, float size)
{
    sn_line_style limit = sn_pen_on_top(SN_INK_WARNING, 1);
    sn_transform rim = {along(frame, size * cosf(swing)), frame.rotation};
    float radius = size * sinf(swing);
    sn_pen_arc(list, rim.position, sn_quat_rotate(frame.rotation, sn_v3(radius, 0, 0)),
               sn_quat_rotate(frame.rotation, sn_v3(0, radius, 0)), 0, 2 * SN_PI, limit);
    for (int i = 0; i < 4; i++)
        sn_draw_line(list, frame.position, around(rim, (float)i * SN_PI / 2, radius), limit);
}

static void draw_travel(sn_draw_list *list, sn_vec3 from, sn_vec3 to)
{
    sn_draw_line(list, from, to, sn_pen_on_top(SN_INK_WARNING, 1.5f));
    sn_pen_dot(list, from, 6, SN_INK_WARNING);
    sn_pen_dot(list, to, 6, SN_INK_WARNING);
}

static void draw_freedom(sn_draw_list *list, const sn_joint_def *def, sn_transform a, sn_transform b,
                         float angle, float size)
{
    sn_vec3 direction = sn_vec3_normalize(sn_vec3_sub(a.position, b.position));
    switch (def->type) {
    case SN_JOINT_HINGE:
        draw_angle(list, def, b, angle, size);
        break;
    case SN_JOINT_CONE:
        draw_cone(list, b, def->swing, size);
        if (def->limited)
            draw_angle(list, def, b, angle, size / 2);
        break;
    case SN_JOINT_SLIDER:
        if (def->limited)
            draw_travel(list, along(b, def->lower), along(b, def->upper));
        break;
    case SN_JOINT_WHEEL:
        direction = sn_quat_rotate(b.rotation, sn_vec3_normalize(def->up));
        if (def->limited)
            draw_travel(list, sn_vec3_add_scaled(b.position, direction, def->lower),
                        sn_vec3_add_scaled(b.position, direction, def->upper));
        break;
    case SN_JOINT_DISTANCE:
        if (def->limited)
            draw_travel(list, sn_vec3_add_scaled(b.position, direction, def->length + def->lower),
                        sn_vec3_add_scaled(b.position, direction, def->length + def->upper));
        return;
    default:
        sn_pen_axes(list, a, size / 2);
        return;
    }
    sn_draw_line(list, a.position, along(a, 1.2f * size), sn_pen_on_top(SN_INK_ACCENT, 2));
}

static void draw_joint(const sn_scene *scene, sn_joint_id joint)
{
    sn_joint_def def = sn_joint_describe(scene->world, joint);
    sn_transform body_a = sn_body_transform_at(scene->world, def.a, scene->alpha);
    sn_transform a = sn_transform_mul(body_a, def.frame_a), b = def.frame_b;
    sn_line_style arm = sn_pen_on_top(sn_color_with_alpha(SN_INK_TEXT, 0.6f), 1);
    sn_draw_line(scene->list, body_a.position, a.position, arm);
    if (!sn_handle_is_null(def.b.handle)) {
        sn_transform body_b = sn_body_transform_at(scene->world, def.b, scene->alpha);
        b = sn_transform_mul(body_b, def.frame_b);
        sn_draw_line(scene->list, body_b.position, b.position, arm);
    }
    // Between anchors that should be one point, this line is the joint's error.
    bool apart = def.type == SN_JOINT_DISTANCE || def.type == SN_JOINT_SLIDER || def.type == SN_JOINT_WHEEL;
    sn_draw_line(scene->list, a.position, b.position, sn_pen_on_top(apart ? SN_INK_GOOD : SN_INK_BAD, 2));
    float size = sn_body_owner(scene->world, def.a) ? JOINT_SIZE / 2 : JOINT_SIZE;
    draw_freedom(scene->list, &def, a, b, sn_joint_get_state(scene->world, joint).angle, size);
    sn_pen_dot(scene->list, b.position, 6, SN_INK_TEXT);
    sn_pen_dot(scene->list, a.position, 4, SN_INK_ACCENT);
}

void sn_overlay_joints(const sn_scene *scene)
{
    sn_joint_id joint;
    for (uint32_t cursor = 0; sn_world_next_joint(scene->world, &cursor, &joint);)
        draw_joint(scene, joint);
}
