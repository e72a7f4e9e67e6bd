// The ground is probed around a patch of skin first. If it is one plane there, no more rays are needed.
#include "character/pose/skin_gap.h"
#include "character/common/upright.h"

enum { MOST_POINTS = SN_MAX_OUTLINE_POINTS, CORNERS = 4 };

static const float FLATNESS = 0.003f, CLEARANCE = 0.0005f; // of the height
static const float STEEPEST = 0.8f; // rise over run: no walkable ground nearby is higher than this allows

// Over a drop, the ground is taken to be level with the character, or with skin that is lower than that.
static sn_footing ground_under(const sn_planting *work, sn_vec3 point)
{
    float length = sn_maxf(work->feet->length * work->figure->scale, SN_SHORT_LEG * work->figure->height);
    float floor = sn_floor_under(work, point), level = sn_minf(floor, point.y),
          range = SN_FOOT_PROBE * length;
    sn_ray ray = sn_ray_down(sn_v3(point.x, floor + range, point.z), floor - level + 2 * range);
    sn_surface hit;
    if (sn_surroundings_raycast(work->around, SN_NEAR_ALL, ray, &hit) && hit.normal.y >= SN_MIN_GROUND_Y)
        return (sn_footing){hit.on->body, hit.point, hit.normal};
    return (sn_footing){.point = {point.x, level, point.z}, .normal = work->feet->up};
}

static float height_over(const sn_footing *plane, sn_vec3 point)
{
    return point.y - plane->point.y - sn_rise_along(plane->normal, sn_vec3_sub(point, plane->point));
}

// Lowers `least` to the gap of any point that is nearer the ground.
static void include_points(const sn_planting *work, const sn_vec3 *points, int count, sn_skin_gap *least)
{
    if (count == 0)
        return;
    sn_vec3 left = sn_vec3_cross(SN_VEC3_Y, work->forward);
    const sn_vec3 ways[CORNERS] = {work->forward, sn_vec3_negate(work->forward), left, sn_vec3_negate(left)};
    sn_footing plane;
    float highest = -INFINITY;
    bool is_plane = true;
    for (int corner = 0; corner < CORNERS; corner++) {
        sn_vec3 farthest = points[0];
        for (int i = 1; i < count; i++)
            if (sn_vec3_dot(sn_vec3_sub(points[i], farthest), ways[corner]) > 0)
                farthest = points[i];
        sn_footing ground = ground_under(work, farthest);
        plane = corner == 0 ? ground : plane;
        is_plane &= fabsf(height_over(&plane, ground.point)) < FLATNESS * work->figure->height;
        highest = sn_maxf(highest, ground.point.y);
    }
    for (int i = 0; i < count; i++) {
        if (points[i].y - highest >= least->gap)
            continue;
        float gap =
            is_plane ? height_over(&plane, points[i]) : points[i].y - ground_under(work, points[i]).point.y;
        if (gap < least->gap)
            *least = (sn_skin_gap){gap, points[i]};
    }
}

static void include_joint(const sn_planting *work, int joint, sn_vec3 offset, sn_skin_gap *least)
{
    const sn_figure *figure = work->figure;
    const sn_joint_skin *skin = sn_skin_of(figure->model, joint);
    sn_vec3 points[MOST_POINTS];
    for (int i = 0; i < skin->point_count; i++)
        points[i] =
            sn_vec3_add(sn_model_to_world(figure, sn_posed_point(&skin->points[i], &figure->pose)), offset);
    include_points(work, points, skin->point_count, least);
}

sn_skin_gap sn_sole_gap(const sn_planting *work, const sn_leg *leg, sn_vec3 offset)
{
    const sn_figure *figure = work->figure;
    sn_skin_gap least = {INFINITY};
    sn_vec3 points[SN_MAX_SOLE_POINTS];
    for (int i = 0; i < leg->sole_count; i++)
        points[i] =
            sn_vec3_add(sn_model_to_world(figure, sn_posed_point(leg->sole[i], &figure->pose)), offset);
    include_points(work, points, leg->sole_count, &least);
    int count;
    const int *joints = sn_skeleton_subtree(figure->model->skeleton,
                                            leg->is_sprawled ? leg->joints.shin : leg->joints.foot, &count);
    for (int i = 0; i < count; i++)
        include_joint(work, joints[i], offset, &least);
    return least;
}

sn_skin_gap sn_joints_gap(const sn_planting *work, const int *joints, int count, sn_vec3 offset, float most)
{
    const sn_figure *figure = work->figure;
    float farther = sn_vec3_length(offset) / figure->scale;
    sn_skin_gap least = {most};
    for (int i = 0; i < count; i++) {
        const sn_joint_skin *skin = sn_skin_of(figure->model, joints[i]);
        sn_vec3 center = sn_posed_point(&skin->ball_center, &figure->pose);
        float rise = STEEPEST * (sn_vec3_length(sn_flat(center)) + farther);
        if ((center.y - rise - (1 + 0.5f * STEEPEST) * skin->ball_radius) * figure->scale < least.gap)
            include_joint(work, joints[i], offset, &least);
    }
    return least;
}

sn_skin_gap sn_shin_gap(const sn_planting *work, const sn_leg *leg, float most)
{
    const sn_skeleton *skeleton = work->figure->model->skeleton;
    sn_skin_gap least = {most};
    int count;
    const int *joints = sn_skeleton_subtree(skeleton, leg->joints.shin, &count);
    for (int i = 0; i < count; i++)
        if (!sn_skeleton_is_under(skeleton, joints[i], leg->joints.foot))
            include_joint(work, joints[i], SN_VEC3_ZERO, &least);
    return least;
}

float sn_trunk_gap(const sn_planting *work, float most)
{
    return sn_joints_gap(work, sn_trunk_joints(work->feet), work->feet->trunk_count, SN_VEC3_ZERO, most).gap;
}

float sn_way_out(const sn_planting *work, sn_vec3 point, float most)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        sn_vec3 inwards = sn_vec3_scale(work->forward, (float)-sign);
        sn_surface hit;
        if (sn_surroundings_raycast(work->around, SN_NEAR_ALL,
                                    (sn_ray){sn_vec3_add_scaled(point, inwards, -most), inwards, most},
                                    &hit) &&
            hit.distance > 0 && hit.normal.y < SN_MIN_GROUND_Y)
            return (float)sign * (most - hit.distance + CLEARANCE * work->figure->height);
    }
    return INFINITY;
}

int sn_list_trunk(const sn_model *model, const sn_leg *legs, int leg_count, bool has_arms, int *joints)
{
    int count = 0;
    for (int joint = 0; joint < model->joint_count; joint++) {
        bool is_trunk = sn_skin_of(model, joint)->point_count > 0;
        for (int i = 0; i < leg_count; i++)
            is_trunk &= !sn_skeleton_is_under(model->skeleton, joint, legs[i].joints.shin) &&
                        !sn_skeleton_is_under(model->skeleton, joint, legs[i].joints.foot);
        for (int side = 0; side < 2 && has_arms; side++)
            is_trunk &= !sn_skeleton_is_under(model->skeleton, joint, model->humanoid.arms[side].forearm);
        if (is_trunk && joints)
            joints[count] = joint;
        count += is_trunk;
    }
    return count;
}
