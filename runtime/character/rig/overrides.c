#include "character/rig/overrides.h"
#include "character/rig/proportions.h"
#include <sinew/animation/skeleton.h>

static bool is_angle_range(const float range[2])
{
    return range[0] >= -SN_PI && range[0] <= range[1] && range[1] <= SN_PI;
}

static bool check_override(const sn_limb_override *override, float height, sn_error *error)
{
    uint32_t fields = override->fields;
    float least = 1e-3f * height, most = 10 * height;
    if ((fields & SN_LIMB_RADIUS) && !(override->radius >= least && override->radius <= most))
        return sn_fail(error, "radius must be from %g to %g m", least, most);
    if ((fields & SN_LIMB_LENGTH) && !(override->length >= least && override->length <= most))
        return sn_fail(error, "length must be from %g to %g m", least, most);
    if ((fields & SN_LIMB_MASS) && !(override->mass >= 1e-4f && isfinite(override->mass)))
        return sn_fail(error, "mass must be at least 0.0001 kg");
    if ((fields & SN_LIMB_SWING) && !(override->swing >= 0 && override->swing <= SN_PI))
        return sn_fail(error, "swing must be from 0 to pi");
    if (((fields & SN_LIMB_TWIST) && !is_angle_range(override->twist)) ||
        ((fields & SN_LIMB_HINGE) && !is_angle_range(override->hinge)))
        return sn_fail(error, "limits must be a low and a high angle, from -pi to pi");
    if ((fields & SN_LIMB_HINGE) && (fields & (SN_LIMB_SWING | SN_LIMB_TWIST)))
        return sn_fail(error, "a hinge has no swing or twist");
    float axis_length = sn_vec3_length(override->axis);
    if ((fields & SN_LIMB_AXIS) &&
        !((fields & SN_LIMB_HINGE) && axis_length > 1e-6f && isfinite(axis_length)))
        return sn_fail(error, "axis must be a direction, and goes with hinge");
    return true;
}

bool sn_check_limb_overrides(const sn_character_def *def, sn_error *error)
{
    const int most = SN_MAX_LIMBS - SN_MAX_AUTOMATIC_LIMBS;
    if (def->limb_override_count < 0 || def->limb_override_count > most)
        return sn_fail(error, "at most %d limbs can be overridden", most);
    float mass = 0;
    for (int i = 0; i < def->limb_override_count; i++) {
        const sn_limb_override *override = &def->limb_overrides[i];
        if (override->joint < 0 || override->joint >= def->model->joint_count)
            return sn_fail(error, "limb override %d names no joint of the model", i + 1);
        if (!check_override(override, sn_model_height(def->model), error))
            return sn_fail_within(error, "limb \"%s\"",
                                  sn_skeleton_joint_name(def->model->skeleton, override->joint));
        mass += (override->fields & SN_LIMB_MASS) && !override->removed ? override->mass : 0;
    }
    if (mass > def->mass * 1.0001f)
        return sn_fail(error, "the limbs' masses add up to %g kg, more than the character's mass of %g", mass,
                       def->mass);
    return true;
}

void sn_override_capsule(sn_rig_limb *limb, const sn_limb_override *override)
{
    if (override->fields & (SN_LIMB_RADIUS | SN_LIMB_LENGTH))
        limb->corner_count = 0;
    if (override->fields & SN_LIMB_RADIUS)
        limb->radius = override->radius;
    if (override->fields & SN_LIMB_LENGTH)
        limb->length = override->length;
    if (override->fields & SN_LIMB_MASS)
        limb->fixed_mass = override->mass;
    limb->length = sn_maxf(limb->length, 2 * limb->radius);
}
