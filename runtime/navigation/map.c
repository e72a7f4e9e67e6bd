#include "navigation/map.h"

#include <sinew/physics/query.h>

#include "core/assert.h"
#include "core/scratch.h"
#include "navigation/points.h"

#include <math.h>

#define PROBE_SIZE 0.9f // of the walker's

void sn_nav_map_set_mesh(sn_nav_map *map, sn_heap *heap, sn_navmesh *mesh, const sn_survey *survey,
                         const sn_body_id *doors, const sn_body_id *lifts)
{
    sn_walker walker = survey->walker;
    if (!map->probe) {
        sn_heap_open_reserve(heap);
        map->probe = sn_shape_create_capsule(heap, PROBE_SIZE * walker.radius,
                                             PROBE_SIZE * sn_maxf(walker.height, 2 * walker.radius), NULL);
        sn_heap_close_reserve(heap);
        SN_ASSERT(map->probe);
    }
    map->mesh = mesh;
    map->walker = walker;
    map->cell = sn_survey_cell(survey);
    map->door_count = survey->door_count;
    map->version++;
    SN_ARRAY_RESIZE(heap, &map->lifts, survey->link_count);
    for (int i = 0; i < survey->link_count; i++)
        map->lifts.items[i] = lifts[i];
    for (int i = 0; i < survey->door_count; i++) {
        sn_aabb bounds = sn_shape_bounds(survey->doors[i].shape, survey->doors[i].transform);
        map->doors[i] = (sn_nav_door){doors[i], sn_aabb_center(bounds)};
        map->doors[i].middle.y = bounds.min.y + walker.height / 2;
    }
}

static bool is_the_door(void *door, sn_body_id body, uint64_t tag)
{
    (void)tag;
    return sn_handle_equal(body.handle, ((const sn_nav_door *)door)->body.handle);
}

void sn_nav_map_prepare(sn_nav_map *map, const sn_world *world)
{
    uint64_t shut = 0;
    for (int i = 0; i < map->door_count; i++) {
        sn_query_filter filter = sn_default_query_filter();
        filter.accept = is_the_door;
        filter.user = &map->doors[i];
        sn_body_id found;
        if (sn_world_overlap(world, map->probe, (sn_transform){map->doors[i].middle, SN_QUAT_IDENTITY},
                             &filter, &found, 1))
            shut |= (uint64_t)1 << i;
    }
    map->shut_doors = shut;
    sn_navmesh_shut_doors(map->mesh, shut);
}

sn_nav_spot sn_nav_map_locate(const sn_nav_map *map, sn_vec3 point)
{
    // A point in the air belongs to the ground under it, though a ledge beside it may be nearer.
    sn_walker walker = map->walker;
    float depth = 0.75f * walker.height, slack = walker.step_height + 0.1f * walker.height;
    sn_nav_spot spot = sn_navmesh_nearest(map->mesh, sn_to_nav(point), walker.height, 2 * depth);
    sn_vec3 found = sn_from_nav(spot.point);
    if (spot.polygon && fabsf(found.y - point.y) <= slack &&
        sn_ground_distance(found, point) <= 2 * walker.radius)
        return spot;
    sn_nav_spot under =
        sn_navmesh_nearest(map->mesh, (sn_nav_point){point.x, point.y - depth, point.z}, 0, depth);
    if (under.polygon && under.point.y <= point.y && point.y - under.point.y <= 2 * depth &&
        sn_ground_distance(sn_from_nav(under.point), point) <= walker.radius)
        return under;
    // Detour gives any polygon whose box is within reach.
    if (sn_ground_distance(found, point) > walker.height || fabsf(found.y - point.y) > 2 * depth)
        spot.polygon = 0;
    return spot;
}

sn_nav_spot sn_nav_map_slide(const sn_nav_map *map, sn_nav_spot from, sn_vec3 to)
{
    sn_polygon crossed[SN_MAX_SLIDE_POLYGONS];
    int count;
    sn_nav_spot reached = sn_navmesh_slide(map->mesh, from, sn_to_nav(to), crossed, &count);
    reached.point = sn_navmesh_clamp(map->mesh, reached.polygon, reached.point); // for its height
    return reached;
}

int sn_nav_map_path(const sn_nav_map *map, sn_scratch *scratch, sn_vec3 from, sn_vec3 to,
                    sn_nav_point *corners, int capacity)
{
    sn_nav_spot start = sn_nav_map_locate(map, from), end = sn_nav_map_locate(map, to);
    if (!start.polygon || !end.polygon)
        return 0;
    size_t mark = sn_scratch_mark(scratch);
    sn_polygon *route = SN_SCRATCH_NEW(scratch, sn_polygon, sn_navmesh_polygon_count(map->mesh));
    int length = sn_navmesh_route(map->mesh, start, end, route), count = 0;
    if (route[length - 1] == end.polygon)
        count = sn_navmesh_corners(map->mesh, start.point, end.point, route, length, corners, capacity);
    sn_scratch_release(scratch, mark);
    return count;
}
