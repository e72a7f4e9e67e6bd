#include "character/rig/proportions.h"
#include <sinew/animation/skeleton.h>

_Static_assert((int)SN_MAX_MODEL_LEGS <= (int)SN_MAX_LEGS, "every leg can be planted");

float sn_model_height(const sn_model *model)
{
    sn_aabb bounds = model->bounds;
    // Some skeletons have their hips at the origin, and reach below it. One that floats above it is measured
    // from the origin.
    float height = bounds.max.y - sn_minf(bounds.min.y, 0);
    float largest = sn_vec3_largest(sn_aabb_size(bounds));
    if (!(largest > 1e-3f) && !(height > 1e-3f))
        return 1.8f; // a lone joint has no size of its own
    return sn_maxf(height, 0.1f * largest);
}

sn_quat sn_facing_rotation(const sn_model *model)
{
    const sn_humanoid *body = &model->humanoid;
    if (!body->found)
        return SN_QUAT_IDENTITY;
    sn_vec3 left = sn_vec3_sub(model->joint_rests[body->legs[SN_LEFT].thigh].position,
                               model->joint_rests[body->legs[SN_RIGHT].thigh].position);
    float quarters = roundf(sn_atan2f(-left.z, left.x) / (SN_PI / 2));
    return sn_quat_axis_angle(SN_VEC3_Y, quarters * SN_PI / 2);
}

int sn_find_legs(const sn_model *model, sn_leg_def *legs)
{
    sn_model_leg found[SN_MAX_MODEL_LEGS];
    int count = sn_model_legs(model, found);
    for (int i = 0; i < count; i++)
        legs[i] = (sn_leg_def){found[i].thigh, found[i].shin, found[i].foot};
    return count;
}
