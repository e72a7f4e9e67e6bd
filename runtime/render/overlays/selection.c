// Clicking a body shows what it is doing, and dragging pulls it.
#include "render/overlays/tools.h"

#include <sinew/character/cast.h>
#include <sinew/physics/body.h>
#include <sinew/physics/inspect.h>
#include <sinew/physics/query.h>

#define REACH 1000.0f      // metres
#define DRAG_DISTANCE 4.0f // window units that a click may wander
#define ARROW_SECONDS 0.25f

static sn_vec3 ray_through(const sn_overlays *overlays, sn_vec2 point)
{
    return sn_view_ray(&overlays->view, overlays->area.width, overlays->area.height, point.x, point.y);
}

static sn_vec3 ray_origin(const sn_overlays *overlays, sn_vec2 point)
{
    return sn_view_ray_origin(&overlays->view, overlays->area.width, overlays->area.height, point.x, point.y);
}

static void pick(sn_overlays *overlays, const sn_world *world)
{
    sn_selection *selection = &overlays->selection;
    sn_query_hit hit;
    selection->body = (sn_body_id){0};
    if (!sn_world_raycast(world, ray_origin(overlays, selection->click),
                          ray_through(overlays, selection->click), REACH, NULL, &hit) ||
        sn_body_get_type(world, hit.body) == SN_BODY_STATIC)
        return;
    selection->body = hit.body;
    selection->local_point = sn_transform_unpoint(sn_body_transform(world, hit.body), hit.point);
    selection->depth = sn_vec3_dot(sn_vec3_sub(hit.point, overlays->view.position),
                                   sn_view_get_axes(&overlays->view).forward);
}

void sn_selection_update(sn_overlays *overlays, const sn_simulation *simulation)
{
    sn_selection *selection = &overlays->selection;
    const sn_world *world = sn_simulation_world(simulation);
    if (selection->clicked)
        pick(overlays, world);
    selection->clicked = false;

    // A mere click must not pull, since a pull is new input, which ends the replay of a rewound game.
    float wander = hypotf(overlays->pointer.x - selection->click.x, overlays->pointer.y - selection->click.y);
    selection->pulling = selection->held && (selection->pulling || wander > DRAG_DISTANCE) &&
                         sn_body_get_type(world, selection->body) == SN_BODY_DYNAMIC;
    if (!selection->pulling)
        return;
    sn_vec3 ray = ray_through(overlays, overlays->pointer);
    float distance = selection->depth / sn_vec3_dot(ray, sn_view_get_axes(&overlays->view).forward);
    selection->target = sn_vec3_add_scaled(ray_origin(overlays, overlays->pointer), ray, distance);
    overlays->request.pulled_body = selection->body.handle;
    overlays->request.pulled_point = selection->local_point;
    overlays->request.pull_target = selection->target;
}

static void count_contact(void *count, const sn_contact_info *contact)
{
    *(uint32_t *)count += contact->point_count;
}

void sn_selection_draw(const sn_selection *selection, const sn_scene *scene)
{
    sn_body_id body = selection->body;
    if (!sn_body_is_alive(scene->world, body))
        return;
    sn_transform transform = sn_body_transform_at(scene->world, body, scene->alpha);
    const sn_shape *shape = sn_body_shape(scene->world, body);
    sn_vec3 velocity = sn_body_velocity(scene->world, body);
    sn_pen_shape(scene->list, shape, transform, sn_pen_on_top(SN_INK_TEXT, 2));
    sn_pen_arrow(scene->list, transform.position, sn_vec3_scale(velocity, ARROW_SECONDS), SN_INK_ACCENT);
    sn_overlay_contacts(scene, body);
    if (selection->pulling)
        sn_draw_line(scene->list, sn_transform_point(transform, selection->local_point), selection->target,
                     sn_pen_on_top(SN_INK_SPECIAL, 2));

    uint32_t points = 0;
    sn_body_visit_contacts(scene->world, body, count_contact, &points);
    sn_vec3 at = transform.position, top = {at.x, sn_shape_bounds(shape, transform).max.y, at.z};
    sn_pen_label(scene->list, top, SN_INK_TEXT,
                 "%s, %.4g kg, %s\nposition %7.2f %7.2f %7.2f\nvelocity %7.2f %7.2f %7.2f\nspin %.2f rad/s, "
                 "%u contact points",
                 sn_shape_type_name(sn_shape_get_type(shape)), (double)sn_body_mass(scene->world, body),
                 sn_body_is_awake(scene->world, body) ? "awake" : "asleep", (double)at.x, (double)at.y,
                 (double)at.z, (double)velocity.x, (double)velocity.y, (double)velocity.z,
                 (double)sn_vec3_length(sn_body_angular_velocity(scene->world, body)), points);
}
