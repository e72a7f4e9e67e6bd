// A model's outline: of the skin that each joint moves most, the few vertices that stand out farthest. Posed,
// they say how low or how far the whole skin reaches, at a small part of its cost.
#pragma once

#include <sinew/animation/pose.h>
#include <sinew/model/model.h>

enum { SN_OUTLINE_INFLUENCES = 4, SN_MAX_OUTLINE_POINTS = 192 }; // of a point, and of a joint

typedef struct sn_outline_point {
    sn_vec3 rest; // in model space
    int count;
    struct {
        int joint;
        float weight;
        sn_vec3 offset; // in the joint's space
    } influences[SN_OUTLINE_INFLUENCES];
} sn_outline_point;

// The skin of one joint, at rest in model space.
typedef struct sn_joint_skin {
    float area; // 0 if the joint moves none
    sn_vec3 center;
    sn_aabb bounds;
    const sn_outline_point *points;
    int point_count;
    sn_outline_point ball_center; // of a ball that holds the points, and moves with the joint
    float ball_radius;
} sn_joint_skin;

const sn_joint_skin *sn_skin_of(const sn_model *model, int joint);

// Of a joint and all below it.
float sn_skin_area_under(const sn_model *model, int joint);

// Whether a mesh is part of the body: not static, and not a prop such as a sword or a shield.
bool sn_is_body_mesh(const sn_model *model, const sn_mesh *mesh);

// One of `count` unit vectors that are spread evenly over the sphere, from straight up to straight down.
sn_vec3 sn_spread_direction(int index, int count);

// In model space, which the pose must have.
static inline sn_vec3 sn_posed_point(const sn_outline_point *point, const sn_pose *pose)
{
    float sum[4] = {0}; // whole columns, which compile to vector instructions
    for (int i = 0; i < point->count; i++) {
        const float(*columns)[4] = (const float(*)[4])pose->model[point->influences[i].joint].columns;
        sn_vec3 offset = point->influences[i].offset;
        for (int row = 0; row < 4; row++)
            sum[row] +=
                point->influences[i].weight * (columns[0][row] * offset.x + columns[1][row] * offset.y +
                                               columns[2][row] * offset.z + columns[3][row]);
    }
    return sn_v3(sum[0], sum[1], sum[2]);
}

// The least height along `up` of a joint's skin in a pose; infinite if it has none.
float sn_lowest_skin(const sn_model *model, int joint, const sn_pose *pose, sn_vec3 up);
