// What jumping and riding share.
#include "navigation/points.h"
#include "navigation/walk.h"

int sn_list_landings(const sn_walk *now, sn_vec3 places[SN_LANDING_CHOICES])
{
    static const sn_vec2 WAYS[] = {
        {0, 1}, {0, -1}, {1, 0}, {0.707f, 0.707f}, {0.707f, -0.707f}, {-0.707f, 0.707f}, {-0.707f, -0.707f},
        {-1, 0}};
    const sn_corridor *corridor = &now->agent->corridor;
    sn_nav_spot middle = sn_nav_map_locate(now->map, corridor->landing);
    sn_vec3 ahead = sn_vec3_normalize_or(sn_ground_offset(corridor->end, corridor->landing), SN_VEC3_Z);
    int count = 0;
    places[count++] = corridor->landing;
    for (; middle.polygon && count < SN_LANDING_CHOICES; count++) {
        sn_vec2 way = WAYS[(count - 1) % SN_COUNT_OF(WAYS)];
        int ring = 1 + (count - 1) / SN_COUNT_OF(WAYS);
        sn_vec3 direction = sn_v3(way.x * ahead.x - way.y * ahead.z, 0, way.x * ahead.z + way.y * ahead.x);
        sn_vec3 place = sn_vec3_add_scaled(corridor->landing, direction, (float)ring * 3 * now->radius);
        places[count] = sn_from_nav(sn_nav_map_slide(now->map, middle, place).point);
    }
    return count;
}

static bool is_scenery(void *world, sn_body_id body, uint64_t tag)
{
    (void)tag;
    return sn_body_owner(world, body) == 0 && sn_body_get_type(world, body) != SN_BODY_DYNAMIC;
}

sn_query_filter sn_scenery_filter(const sn_walk *now)
{
    sn_query_filter filter = sn_default_query_filter();
    filter.as_body = sn_character_capsule(now->tick->cast, now->agent->character);
    filter.accept = is_scenery;
    filter.user = now->tick->world;
    return filter;
}
