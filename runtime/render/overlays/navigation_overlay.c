// Navigation meshes, and what their agents mean to do.
#include "navigation/navigation.h"
#include "navigation/points.h"
#include "render/overlays/tools.h"

#include <sinew/character/inspect.h>

enum { MAX_DRAWN_CORNERS = 64, ARC_SEGMENTS = 8 };

#define LIFT 0.05f // metres, to keep lines out of the ground

static sn_vec3 lifted(sn_vec3 point)
{
    return sn_v3(point.x, point.y + LIFT, point.z);
}

static void draw_jump(sn_draw_list *list, sn_vec3 from, sn_vec3 to)
{
    float height = sn_vec3_length(sn_vec3_sub(to, from));
    sn_vec3 last = from;
    for (int i = 1; i <= ARC_SEGMENTS; i++) {
        float t = (float)i / ARC_SEGMENTS;
        sn_vec3 next = sn_vec3_lerp(from, to, t);
        next.y += height * t * (1 - t);
        sn_draw_line(list, last, next, (sn_line_style){SN_INK_SPECIAL, 2});
        last = next;
    }
}

static void draw_edge(void *list, sn_nav_point a, sn_nav_point b, sn_nav_edge kind)
{
    sn_line_style style = {kind == SN_EDGE_SHUT ? SN_INK_BAD : SN_INK_ACCENT, 2};
    if (kind == SN_EDGE_INNER)
        style = (sn_line_style){sn_color_with_alpha(SN_INK_ACCENT, 0.35f), 1};
    if (kind == SN_EDGE_LINK)
        draw_jump(list, sn_from_nav(a), sn_from_nav(b));
    else
        sn_draw_line(list, lifted(sn_from_nav(a)), lifted(sn_from_nav(b)), style);
}

static void draw_agent(const sn_scene *scene, const sn_agent *agent, const sn_nav_map *map)
{
    if (agent->corridor.polygons.count == 0 || agent->planned_version != map->version)
        return;
    sn_color color =
        agent->corridor.reaches_goal && agent->state != SN_AGENT_STUCK ? SN_INK_GOOD : SN_INK_BAD;
    sn_nav_point corners[MAX_DRAWN_CORNERS];
    int count = sn_corridor_corners(&agent->corridor, map, corners, MAX_DRAWN_CORNERS);
    sn_vec3 feet = lifted(sn_character_transform_at(scene->cast, agent->character, scene->alpha).position);
    for (int i = 1; i < count; i++)
        sn_draw_line(scene->list, i == 1 ? feet : lifted(sn_from_nav(corners[i - 1])),
                     lifted(sn_from_nav(corners[i])), sn_pen_on_top(color, 2));
    sn_pen_dot(scene->list, lifted(agent->corridor.end), 7, color);
    sn_pen_arrow(scene->list, feet, sn_vec3_scale(agent->velocity, 0.3f), SN_INK_WARNING);
}

void sn_overlay_navigation(const sn_navigation *navigation, const sn_scene *scene)
{
    for (int i = 0; i < navigation->maps.slots.count; i++) {
        const sn_nav_map *map = navigation->maps.slots.items[i];
        if (!map)
            continue;
        sn_navmesh_shut_doors(map->mesh, map->shut_doors);
        sn_navmesh_visit_edges(map->mesh, draw_edge, scene->list);
    }
    sn_handle handle = SN_HANDLE_NULL;
    while (handle = sn_roster_next(&navigation->agents, handle), !sn_handle_is_null(handle)) {
        const sn_agent *agent = sn_navigation_agent(navigation, handle);
        if (agent)
            draw_agent(scene, agent, sn_roster_find(&navigation->maps, agent->map));
    }
}
