#include "character/common/figure.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "core/assert.h"
#include <sinew/physics/world.h>

sn_transform sn_world_joint(const sn_figure *figure, int joint)
{
    SN_ASSERT(joint >= 0 && joint < figure->model->joint_count);
    return sn_placed_joint(figure->transform, figure->scale, &figure->pose, joint);
}

void sn_turn_figure(sn_figure *figure, float angle)
{
    figure->transform.rotation =
        sn_quat_normalize(sn_quat_mul(sn_yaw_rotation(angle), figure->transform.rotation));
}

sn_vec3 sn_inside_world(sn_vec3 position)
{
    sn_vec3 limit = sn_vec3_splat(0.95f * SN_MAX_COORDINATE);
    return sn_vec3_max(sn_vec3_min(position, limit), sn_vec3_negate(limit));
}

bool sn_check_place(sn_vec3 position, sn_quat rotation, sn_error *error)
{
    if (!sn_vec3_is_finite(position) || !sn_vec3_equal(sn_inside_world(position), position))
        return sn_fail(error, "position must be within %g m of the origin",
                       sn_inside_world(sn_vec3_splat(SN_MAX_COORDINATE)).x);
    if (!(fabsf(sn_quat_dot(rotation, rotation) - 1) < 0.01f))
        return sn_fail(error, "rotation must be a unit quaternion");
    return true;
}
