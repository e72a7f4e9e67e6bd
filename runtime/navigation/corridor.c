#include "navigation/corridor.h"

#include "core/scratch.h"
#include "navigation/points.h"

#include <math.h>
#include <string.h>

#define FAR_SEARCH_HEIGHTS 20.0f

static sn_nav_spot locate_far(const sn_nav_map *map, sn_vec3 point)
{
    float reach = FAR_SEARCH_HEIGHTS * map->walker.height;
    return sn_navmesh_nearest(map->mesh, sn_to_nav(point), reach, reach);
}

// One who stands on what was not baked, such as a lift, steps off it on that level if it can.
static sn_nav_spot locate_feet(const sn_nav_map *map, sn_vec3 feet)
{
    sn_nav_spot spot =
        sn_navmesh_nearest(map->mesh, sn_to_nav(feet), map->walker.height, map->walker.step_height);
    bool is_level = spot.polygon && fabsf(spot.point.y - feet.y) <= map->walker.step_height;
    return is_level ? spot : sn_nav_map_locate(map, feet);
}

void sn_corridor_plan(sn_corridor *corridor, const sn_nav_map *map, const sn_context *context, sn_vec3 from,
                      sn_vec3 to)
{
    sn_nav_spot start = locate_feet(map, from), end = sn_nav_map_locate(map, to);
    bool is_on_mesh = end.polygon != 0;
    start = start.polygon ? start : locate_far(map, from);
    end = end.polygon ? end : locate_far(map, to);
    corridor->polygons.count = 0;
    corridor->reaches_goal = false;
    if (!start.polygon)
        return;
    end = end.polygon ? end : start;

    size_t mark = sn_scratch_mark(context->scratch);
    sn_polygon *route = SN_SCRATCH_NEW(context->scratch, sn_polygon, sn_navmesh_polygon_count(map->mesh));
    int length = sn_navmesh_route(map->mesh, start, end, route), count = 1;
    corridor->reaches_goal = is_on_mesh && route[length - 1] == end.polygon;
    sn_nav_point link[2];
    while (count < length && !sn_navmesh_link_ends(map->mesh, route[count - 1], route[count], link))
        count++;
    corridor->place = sn_from_nav(start.point);
    if (count < length) {
        corridor->ending = SN_ENDS_AT_LINK;
        corridor->link = sn_navmesh_link_index(map->mesh, route[count]);
        corridor->end = sn_from_nav(link[0]);
        corridor->landing = sn_from_nav(link[1]);
    } else {
        corridor->ending = corridor->reaches_goal ? SN_ENDS_AT_GOAL : SN_ENDS_SHORT;
        corridor->end = sn_from_nav(sn_navmesh_clamp(map->mesh, route[count - 1], end.point));
    }
    SN_ARRAY_RESIZE(context->heap, &corridor->polygons, count);
    memcpy(corridor->polygons.items, route, (size_t)count * sizeof *route);
    sn_scratch_release(context->scratch, mark);
}

static sn_nav_spot spot_of(const sn_corridor *corridor)
{
    return (sn_nav_spot){corridor->polygons.items[0], sn_to_nav(corridor->place)};
}

// The corridor goes back over what was crossed, as far as the polygon of its own that is farthest along.
static void rejoin(sn_u32_array *polygons, sn_heap *heap, const sn_polygon *crossed, int count)
{
    for (int along = polygons->count - 1; along >= 0; along--) {
        for (int left_at = count - 1; left_at >= 0; left_at--) {
            if (polygons->items[along] != crossed[left_at])
                continue;
            int back = count - 1 - left_at, kept = polygons->count - along;
            SN_ARRAY_RESIZE(heap, polygons, back + kept);
            memmove(polygons->items + back, polygons->items + along, (size_t)kept * sizeof *crossed);
            for (int i = 0; i < back; i++)
                polygons->items[i] = crossed[count - 1 - i];
            return;
        }
    }
}

void sn_corridor_follow(sn_corridor *corridor, const sn_nav_map *map, sn_heap *heap, sn_vec3 position)
{
    sn_polygon crossed[SN_MAX_SLIDE_POLYGONS];
    int count;
    sn_nav_spot reached =
        sn_navmesh_slide(map->mesh, spot_of(corridor), sn_to_nav(position), crossed, &count);
    if (count > 1)
        rejoin(&corridor->polygons, heap, crossed, count);
    corridor->place = sn_from_nav(reached.point);
}

int sn_corridor_corners(const sn_corridor *corridor, const sn_nav_map *map, sn_nav_point *corners,
                        int capacity)
{
    return sn_navmesh_corners(map->mesh, sn_to_nav(corridor->place), sn_to_nav(corridor->end),
                              corridor->polygons.items, corridor->polygons.count, corners, capacity);
}

sn_vec3 sn_corridor_limit(const sn_corridor *corridor, const sn_nav_map *map, sn_vec3 move)
{
    sn_polygon crossed[SN_MAX_SLIDE_POLYGONS];
    int count;
    sn_nav_spot reached = sn_navmesh_slide(map->mesh, spot_of(corridor),
                                           sn_to_nav(sn_vec3_add(corridor->place, move)), crossed, &count);
    return sn_ground_offset(corridor->place, sn_from_nav(reached.point));
}
