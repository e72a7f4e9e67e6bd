#include "character/ragdoll/standing.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "core/assert.h"

enum { SEARCH_RINGS = 4, SEARCH_WAYS = 8 };

static const float SEARCH_REACH = 1.6f; // of the capsule's radius: how far it will shuffle to find room
static const float CLEAR_DEPTH = 0.01f; // likewise

float sn_standing_hips_height(const sn_rig *rig, const sn_figure *figure)
{
    const sn_model *model = figure->model;
    float height = model->joint_rests[rig->limbs[0].joint].position.y - sn_minf(model->bounds.min.y, 0);
    return sn_maxf(height * figure->scale, 0.1f * figure->height);
}

typedef struct room_search {
    const sn_figure *figure;
    const sn_mover_shape *capsule; // or NULL
    float hips_height;             // when it stands
    sn_surroundings around;
    sn_vec3 hips; // the middle of that limb, which is never inside the level
} room_search;

static void begin_search(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                         const sn_mover_shape *capsule, room_search *search)
{
    SN_ASSERT(sn_ragdoll_is_whole(ragdoll));
    search->figure = figure;
    search->capsule = capsule;
    search->hips_height = sn_standing_hips_height(ragdoll->rig, figure);
    search->hips = sn_posed_limb(ragdoll, figure, 0).position;
    sn_surroundings_query query = {.self = sn_capsule_owner(figure->identity.character)};
    float height = capsule ? capsule->height : 0;
    query.bounds = sn_aabb_around(search->hips, sn_vec3_splat(1.5f * sn_maxf(figure->height, height)));
    query.as_body = ragdoll->limbs[0].body;
    sn_surroundings_gather(&search->around, env->world, &query);
}

// Whether the capsule fits over `place`; `feet` gets its position. With no ground in reach, it is placed in
// the air.
static bool fits_at(const room_search *search, sn_vec3 place, sn_vec3 *feet)
{
    const sn_mover_shape *shape = search->capsule;
    float rise = 0.2f * search->figure->height, fall = search->hips_height;
    sn_vec3 above = sn_v3(place.x, search->hips.y + rise, place.z), way = sn_vec3_sub(above, search->hips);
    sn_surface hit;
    sn_ray sight = {search->hips, sn_vec3_normalize(way), sn_vec3_length(way)};
    if (sn_surroundings_raycast(&search->around, SN_NEAR_LEVEL, sight, &hit))
        return false;
    bool has_ground =
        sn_surroundings_raycast(&search->around, SN_NEAR_LEVEL, sn_ray_down(above, rise + 1.1f * fall), &hit);
    *feet = has_ground ? hit.point : sn_raised(above, -rise - fall);
    if (!shape)
        return true;
    sn_mover mover = {.around = &search->around, .shape = shape, .position = *feet};
    float climb = sn_maxf(above.y - feet->y - shape->radius, 0) + shape->radius;
    if (!sn_mover_drop(&mover, climb, 0.1f * shape->radius) && has_ground) // too steep: it will slide
        mover.position.y += shape->radius * (1.02f / sn_maxf(hit.normal.y, 0.3f) - 1);
    *feet = mover.position;
    return sn_mover_depth(&mover) <= CLEAR_DEPTH * shape->radius;
}

static bool find_room(const room_search *search, sn_vec3 near, sn_vec3 *feet)
{
    if (fits_at(search, near, feet))
        return true;

    for (int ring = 1; search->capsule && ring <= SEARCH_RINGS; ring++) {
        float distance = SEARCH_REACH * search->capsule->radius * (float)ring / SEARCH_RINGS;
        for (int way = 0; way < SEARCH_WAYS; way++) {
            sn_vec3 direction =
                sn_quat_rotate(sn_yaw_rotation(2 * SN_PI * (float)way / SEARCH_WAYS), SN_VEC3_Z);
            if (fits_at(search, sn_vec3_add_scaled(near, direction, distance), feet))
                return true;
        }
    }
    return false;
}

bool sn_has_room_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                          const sn_mover_shape *capsule)
{
    if (!capsule)
        return true;
    room_search search;
    sn_vec3 feet;
    begin_search(ragdoll, env, figure, capsule, &search);
    return find_room(&search, search.hips, &feet);
}

// The yaw that best aligns a pose with the ragdoll. It matches their spines if both lie flat, and otherwise
// the rotations of their hips.
static float matching_yaw(const sn_ragdoll *ragdoll, const sn_figure *figure, const sn_pose *pose)
{
    int hips = ragdoll->rig->limbs[0].joint, chest = ragdoll->rig->limbs[ragdoll->rig->chest].joint;
    sn_transform lying = sn_world_joint(figure, hips);
    sn_vec3 spine = sn_vec3_normalize(sn_vec3_sub(sn_world_joint(figure, chest).position, lying.position));
    sn_vec3 posed_spine =
        sn_vec3_normalize(sn_vec3_sub(sn_pose_position(pose, chest), sn_pose_position(pose, hips)));
    bool sits = sn_quat_rotate(lying.rotation, ragdoll->rig->headwards).y > 0.7f;
    if (!sits && sn_vec3_length(sn_flat(spine)) > 0.7f && sn_vec3_length(sn_flat(posed_spine)) > 0.7f)
        return sn_heading(spine) - sn_heading(posed_spine);
    return sn_quat_twist_angle(sn_quat_mul(lying.rotation, sn_quat_inverse(sn_pose_rotation(pose, hips))),
                               SN_VEC3_Y);
}

sn_transform sn_place_to_stand(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                               const sn_mover_shape *capsule, const sn_pose *pose)
{
    sn_transform place = {figure->transform.position, sn_yaw_rotation(matching_yaw(ragdoll, figure, pose))};
    sn_vec3 hips = sn_vec3_scale(sn_pose_position(pose, ragdoll->rig->limbs[0].joint), figure->scale);

    sn_vec3 under = sn_vec3_sub(sn_world_joint(figure, ragdoll->rig->limbs[0].joint).position,
                                sn_quat_rotate(place.rotation, hips));
    room_search search;
    begin_search(ragdoll, env, figure, capsule, &search);
    sn_vec3 feet;
    if (find_room(&search, under, &feet) || find_room(&search, search.hips, &feet))
        place.position = sn_inside_world(feet);
    return place;
}
