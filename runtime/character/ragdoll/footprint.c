#include "character/ragdoll/footprint.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/scenery.h"
#include "character/rig/hulls.h"
#include "character/rig/proportions.h"
#include "character/rig/roles.h"

// Metres, for a person.
static const float STANCE_RADIUS = 0.33f, LYING_HEIGHT = 0.4f, CRAWLING_HEIGHT = 0.2f, KNEELING_HEIGHT = 1;
static const float UNEVENNESS = 0.13f; // from a plane: a flight of stairs has less

// The costs of a point that is in a wall or over a drop, and of a limb that has something in its way.
static const float FAULT_COST = 0.5f, DETOUR_COST = 0.3f;
// For each metre that a point, or the capsule, is farther from the plane.
static const float UNEVEN_COST = 3, PERCH_COST = 10;
static const float STANCE_SLACK = 0.1f, STANCE_REACH = 0.45f; // of the ground under a foot from the capsule's
static const float FOOT_LENGTH = 0.14f;                       // ahead of the ankle
// For a leg that has to get over something to come under the body.
static const float STRADDLE_COST = 0.5f, STRIDING_HEIGHT = 0.25f;
// For each metre of a bulge that is in a wall, or within the sway of its clips from one.
static const float BULGE_COST = 10, SWAY = 0.05f;
// Nobody gets up head first down a steeper gradient: they turn across it.
static const float STEEPEST_DESCENT = 0.38f, HEAD_DOWN_COST = 10;

bool sn_is_in_sight(const sn_surroundings *around, sn_neighbour_kinds kinds, sn_vec3 from, sn_vec3 to)
{
    sn_vec3 way = sn_vec3_sub(to, from);
    sn_ray ray = {from, sn_vec3_normalize(way), sn_vec3_length(way)};
    sn_surface hit;
    return ray.length < 1e-6f || !sn_surroundings_raycast(around, kinds, ray, &hit);
}

static float perch_cost(const sn_surroundings *around, sn_vec3 point, float size)
{
    sn_surface ground;
    float reach = STANCE_REACH * size;
    bool is_found = sn_surroundings_raycast(around, SN_NEAR_ALL,
                                            sn_ray_down(sn_raised(point, reach), 2 * reach), &ground);
    return PERCH_COST *
           sn_maxf((is_found ? fabsf(ground.point.y - point.y) : reach) / size - STANCE_SLACK, 0);
}

float sn_stance_cost(const sn_figure *figure, const sn_surroundings *around, sn_transform place)
{
    const sn_model *model = figure->model;
    float size = figure->height / 1.8f, cost = perch_cost(around, place.position, size);
    for (int side = 0; side < 2 && model->humanoid.found; side++) {
        int foot = model->humanoid.legs[side].foot;
        sn_vec3 ankle = model->joint_rests[foot < 0 ? model->humanoid.legs[side].shin : foot].position;
        ankle = sn_transform_point(place, sn_vec3_scale(sn_flat(ankle), figure->scale));
        sn_vec3 ahead = sn_quat_rotate(sn_quat_mul(place.rotation, sn_facing_rotation(model)), SN_VEC3_Z);
        cost += 0.5f * (perch_cost(around, ankle, size) +
                        perch_cost(around, sn_vec3_add_scaled(ankle, ahead, FOOT_LENGTH * size), size));
    }
    return cost;
}

static sn_vec3 way_round(int index)
{
    return sn_quat_rotate(sn_yaw_rotation(2 * SN_PI * (float)index / SN_STANCE_POINTS), SN_VEC3_Z);
}

static void find_bulges(sn_footprint *footprint, const sn_rig *rig, float scale)
{
    footprint->bulge_count = 0;
    for (int i = rig->limb_count - 1; i >= 0; i--) {
        const sn_rig_limb *plan = &rig->limbs[i];
        if (!sn_limb_is_trunk(rig, i) && sn_joint_role(rig->model, plan->joint) != SN_ROLE_HEAD)
            continue;
        sn_transform rest = sn_transform_mul(rig->model->joint_rests[plan->joint], plan->center);
        for (int k = 0; k < SN_STANCE_POINTS && footprint->bulge_count < SN_MAX_BULGES; k++) {
            sn_vec3 skin = sn_limb_support(plan, sn_quat_unrotate(rest.rotation, way_round(k)));
            skin = sn_vec3_scale(sn_transform_point(rest, skin), scale);
            if (sn_vec3_length(sn_flat(skin)) > STANCE_RADIUS * footprint->size)
                footprint->bulges[footprint->bulge_count++] =
                    sn_vec3_add_scaled(skin, way_round(k), SWAY * footprint->size);
        }
    }
}

bool sn_take_footprint(sn_footprint *footprint, const sn_ragdoll *ragdoll, const sn_figure *figure,
                       const sn_pose *pose, sn_vec3 travel, const sn_surroundings *around)
{
    footprint->size = figure->height / 1.8f;
    footprint->limb_count = ragdoll->count;
    footprint->lower_legs = 0;
    bool is_down = false;
    for (int i = 0; i < ragdoll->count; i++) {
        footprint->lower_legs |= (uint64_t)sn_is_lower_leg(figure->model, ragdoll->rig->limbs[i].joint) << i;
        sn_vec3 middle = footprint->lying[i] = sn_posed_limb(ragdoll, figure, i).position;
        is_down = is_down || !sn_is_in_sight(around, SN_NEAR_ALL, middle,
                                             sn_raised(middle, -LYING_HEIGHT * footprint->size));
        footprint->points[i] = sn_transform_point(
            sn_placed_joint(SN_TRANSFORM_IDENTITY, figure->scale, pose, ragdoll->rig->limbs[i].joint),
            sn_limb_center(ragdoll, figure, i).position);
    }
    footprint->headwards =
        sn_vec3_normalize(sn_flat(sn_vec3_sub(footprint->points[ragdoll->rig->chest], footprint->points[0])));
    for (int i = 0; i < SN_STANCE_POINTS; i++)
        footprint->points[ragdoll->count + i] =
            sn_vec3_add_scaled(travel, way_round(i), STANCE_RADIUS * footprint->size);
    find_bulges(footprint, ragdoll->rig, figure->scale);
    return is_down;
}

// Looks from over the place, so that the top of a table counts as ground, and uneven ground at that.
static bool find_ground(const sn_footprint *footprint, const sn_surroundings *around, sn_transform place,
                        int index, sn_surface *ground)
{
    sn_vec3 offset = sn_flat(sn_quat_rotate(place.rotation, footprint->points[index]));
    float height = KNEELING_HEIGHT * footprint->size, distance = sn_vec3_length(offset);
    sn_vec3 eye = sn_raised(place.position, height),
            above = sn_raised(sn_vec3_add(eye, offset), 0.3f * distance);
    return sn_is_in_sight(around, SN_NEAR_ALL, eye, above) &&
           sn_surroundings_raycast(around, SN_NEAR_ALL, sn_ray_down(above, 1.3f * (height + distance)),
                                   ground);
}

static bool can_crawl(const sn_footprint *footprint, const sn_surroundings *around, int limb, sn_vec3 to)
{
    sn_vec3 from = footprint->lying[limb];
    from.y = to.y = sn_maxf(from.y, to.y + CRAWLING_HEIGHT * footprint->size);
    return sn_is_in_sight(around, SN_NEAR_ALL, from, to);
}

static bool can_stride(const sn_footprint *footprint, const sn_surroundings *around, sn_vec3 from, sn_vec3 to)
{
    from.y = to.y = sn_maxf(from.y, to.y) + STRIDING_HEIGHT * footprint->size;
    return sn_is_in_sight(around, SN_NEAR_ALL, from, to);
}

// The capsule keeps no more than its own width out of a wall.
static float bulge_cost(const sn_footprint *footprint, const sn_surroundings *around, sn_transform stance)
{
    float deepest = 0;
    for (int i = 0; i < footprint->bulge_count; i++) {
        sn_vec3 bulge = footprint->bulges[i], out = sn_quat_rotate(stance.rotation, sn_flat(bulge));
        sn_ray ray = {sn_raised(stance.position, bulge.y), sn_vec3_normalize(out), sn_vec3_length(out)};
        sn_vec3 next = footprint->bulges[(i + 1) % footprint->bulge_count];
        sn_surface wall;
        if (sn_surroundings_raycast(around, SN_NEAR_ALL, ray, &wall))
            deepest = sn_maxf(deepest, ray.length - wall.distance);
        else if (!sn_is_in_sight(around, SN_NEAR_ALL, sn_transform_point(stance, bulge),
                                 sn_transform_point(stance, next)))
            deepest = sn_maxf(deepest, 0.25f * ray.length); // a corner or a post is between two rays
    }
    return BULGE_COST * deepest / footprint->size;
}

float sn_footprint_cost(const sn_footprint *footprint, const sn_surroundings *around, sn_transform place,
                        sn_transform stance, float bound)
{
    sn_surface ground[SN_MAX_LIMBS + SN_STANCE_POINTS];
    int count = 0;
    float cost = bulge_cost(footprint, around, stance);
    for (int i = 0; i < footprint->limb_count + SN_STANCE_POINTS && cost < bound; i++) {
        if (!find_ground(footprint, around, place, i, &ground[count])) {
            cost += FAULT_COST;
            continue;
        }
        if (i < footprint->limb_count && !can_crawl(footprint, around, i, ground[count].point))
            cost += DETOUR_COST;
        if (i < footprint->limb_count && (footprint->lower_legs >> i & 1) &&
            !can_stride(footprint, around, ground[count].point, stance.position))
            cost += STRADDLE_COST;
        ground[count].point =
            sn_vec3_scale(sn_vec3_sub(ground[count].point, place.position), 1 / footprint->size);
        count++;
    }
    if (count == 0 || cost >= bound)
        return cost;
    sn_floor floor = sn_fit_floor(ground, count);
    for (int i = 0; i < count; i++) {
        float off = fabsf(sn_vec3_dot(ground[i].point, floor.normal) - floor.height);
        cost += sn_clampf(UNEVEN_COST * (off - UNEVENNESS), 0, FAULT_COST);
    }
    cost += PERCH_COST * sn_maxf(fabsf(floor.height) - UNEVENNESS, 0);
    float descent = -sn_rise_along(floor.normal, sn_quat_rotate(place.rotation, footprint->headwards));
    return cost + HEAD_DOWN_COST * sn_maxf(descent - STEEPEST_DESCENT, 0);
}
