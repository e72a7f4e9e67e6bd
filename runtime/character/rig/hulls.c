#include "character/rig/hulls.h"
#include "character/common/poses.h"
#include "character/rig/proportions.h"
#include "model/outline.h"

enum { WAYS = 3 * SN_HULL_CORNERS, CORE_CORNERS = 4 };

// Of the model's height: how far the skin may stand out of a capsule, or lie within it.
static const float MAX_MISFIT = 0.022f;
static const float MIN_THICKNESS = 0.02f; // of the model's height

sn_vec3 sn_limb_support(const sn_rig_limb *limb, sn_vec3 direction)
{
    if (limb->corner_count == 0)
        return sn_vec3_add_scaled(sn_v3(0, copysignf(0.5f * limb->length - limb->radius, direction.y), 0),
                                  direction, limb->radius);
    sn_vec3 farthest = limb->corners[0];
    for (int i = 1; i < limb->corner_count; i++)
        if (sn_vec3_dot(limb->corners[i], direction) > sn_vec3_dot(farthest, direction))
            farthest = limb->corners[i];
    return farthest;
}

// A hull needs a volume, which a flat ear or fin lacks, and must hold its centre of mass.
static int add_core(const sn_rig *rig, sn_vec3 *corners, int count)
{
    const sn_vec3 tetrahedron[] = {{1, 1, 1}, {1, -1, -1}, {-1, 1, -1}, {-1, -1, 1}};
    for (int i = 0; i < CORE_CORNERS; i++)
        corners[count++] = sn_vec3_scale(tetrahedron[i], 0.5f * MIN_THICKNESS * sn_model_height(rig->model));
    return count;
}

float sn_hem_height(const sn_rig *rig, int limb)
{
    const sn_model *model = rig->model;
    const sn_humanoid *body = &model->humanoid;
    int joint = rig->limbs[limb].joint;
    if (!body->found || !sn_skeleton_is_under(model->skeleton, body->head, joint))
        return -INFINITY;
    const sn_humanoid_leg *leg = &body->legs[SN_LEFT];
    bool carries_legs = sn_skeleton_is_under(model->skeleton, leg->thigh, joint);
    float hem = model->joint_rests[carries_legs ? leg->shin : leg->thigh].position.y;
    return hem < model->joint_rests[joint].position.y ? hem : -INFINITY;
}

// Of the skin's farthest points along each way, takes the one that those taken so far miss by most, until
// they miss none. A body comes to rest on the largest faces of its hull, where an even choice would miss
// most.
static int choose_corners(const sn_vec3 *ways, const sn_vec3 *farthest, sn_vec3 *corners, int capacity)
{
    float misses[WAYS];
    for (int i = 0; i < WAYS; i++)
        misses[i] = INFINITY;
    int count = 0;
    for (int worst = 0; count < capacity && misses[worst] > 0;) {
        sn_vec3 corner = corners[count++] = farthest[worst];
        worst = 0;
        for (int i = 0; i < WAYS; i++) {
            misses[i] = sn_minf(misses[i], sn_vec3_dot(sn_vec3_sub(farthest[i], corner), ways[i]));
            worst = misses[i] > misses[worst] ? i : worst;
        }
    }
    return count;
}

int sn_find_hull(const sn_rig *rig, int limb, const sn_pose *pose, float hem,
                 sn_vec3 corners[SN_HULL_CORNERS])
{
    sn_vec3 ways[WAYS], farthest[WAYS];
    float reaches[WAYS];
    for (int i = 0; i < WAYS; i++) {
        ways[i] = sn_spread_direction(i, WAYS);
        reaches[i] = -INFINITY;
    }
    const sn_rig_limb *plan = &rig->limbs[limb];
    sn_transform center =
        sn_transform_mul(sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, pose, plan->joint), plan->center);
    for (int joint = 0; joint < rig->model->joint_count; joint++) {
        const sn_joint_skin *skin = sn_skin_of(rig->model, joint);
        for (int k = 0; rig->carriers[joint] == limb && k < skin->point_count; k++) {
            if (skin->points[k].rest.y < hem)
                continue;
            sn_vec3 point = sn_transform_unpoint(center, sn_posed_point(&skin->points[k], pose));
            for (int i = 0; i < WAYS; i++) {
                if (sn_vec3_dot(point, ways[i]) > reaches[i]) {
                    reaches[i] = sn_vec3_dot(point, ways[i]);
                    farthest[i] = point;
                }
            }
        }
    }
    if (!isfinite(reaches[0]))
        return 0;
    return add_core(rig, corners, choose_corners(ways, farthest, corners, SN_HULL_CORNERS - CORE_CORNERS));
}

// The ends of a long bone lie inside its neighbours, so there the capsule may be the longer.
void sn_choose_hull(sn_rig *rig, int limb, const sn_pose *rest)
{
    sn_rig_limb *plan = &rig->limbs[limb], hull = *plan;
    hull.corner_count = sn_find_hull(rig, limb, rest, -INFINITY, hull.corners);
    float misfit = 0;
    for (int i = 0; i < SN_HULL_CORNERS && hull.corner_count > 0; i++) {
        sn_vec3 way = sn_spread_direction(i, SN_HULL_CORNERS);
        float excess = sn_vec3_dot(sn_vec3_sub(sn_limb_support(&hull, way), sn_limb_support(plan, way)), way);
        misfit = sn_maxf(misfit, sn_maxf(excess, -excess * (1 - fabsf(way.y))));
    }
    if (misfit > MAX_MISFIT * sn_model_height(rig->model))
        *plan = hull;
}
