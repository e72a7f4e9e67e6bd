#include "physics/world.h"

#define MIN_MASS 1e-12f // kg; beyond these, products of masses leave the range of a float
#define MAX_MASS 1e12f
#define MAX_MASS_OFFSET 1e3f // metres

bool sn_check_range(float value, float low, float high, const char *what, sn_error *error)
{
    return (value >= low && value <= high) ||
           sn_fail(error, "%s must be from %g to %g, not %g", what, (double)low, (double)high, (double)value);
}

bool sn_refuse_vector(sn_vec3 v, float limit, const char *what, sn_error *error)
{
    return sn_fail(error, "%s must be finite and at most %g along each axis, not (%g, %g, %g)", what,
                   (double)limit, (double)v.x, (double)v.y, (double)v.z);
}

bool sn_check_pose(sn_transform pose, sn_error *error)
{
    float length_squared = sn_quat_dot(pose.rotation, pose.rotation);
    if (!(length_squared > 1e-12f && length_squared < 1e12f))
        return sn_fail(error, "a rotation must be finite and not zero");
    return sn_check_vector(pose.position, SN_MAX_COORDINATE, "the position", error);
}

static bool check_mass(const sn_body_def *def, sn_error *error)
{
    if (def->type == SN_BODY_DYNAMIC && !sn_shape_is_solid(def->shape))
        return sn_fail(error,
                       "a %s has no volume and cannot be dynamic: make the body static or kinematic, or use "
                       "a hull or a compound",
                       sn_shape_type_name(sn_shape_get_type(def->shape)));
    if (def->mass != 0)
        return sn_check_range(def->mass, MIN_MASS, MAX_MASS, "the mass", error);
    if (!(def->density > 0 && isfinite(def->density)))
        return sn_fail(error, "the density must be positive and finite, not %g", (double)def->density);
    return def->type != SN_BODY_DYNAMIC ||
           sn_check_range(def->density * sn_shape_mass_properties(def->shape).volume, MIN_MASS, MAX_MASS,
                          "the mass that follows from the density", error);
}

bool sn_check_body_def(const sn_body_def *def, sn_error *error)
{
    if (!def->shape)
        return sn_fail(error, "a body needs a shape");
    if ((unsigned)def->type > SN_BODY_DYNAMIC || (unsigned)def->contacts > SN_CONTACTS_NONE ||
        def->locks >= 2 * SN_LOCK_RZ || def->wants >= 2 * SN_WANT_IMPACT)
        return sn_fail(error, "the body's type, contacts, locks or wants is none of the listed values");
    return sn_check_pose((sn_transform){def->position, def->rotation}, error) &&
           sn_check_vector(def->velocity, SN_MAX_SPEED, "the velocity", error) &&
           sn_check_vector(def->angular_velocity, SN_MAX_SPEED, "the angular velocity", error) &&
           check_mass(def, error) && sn_check_range(def->min_inertia, 0, MAX_MASS, "min_inertia", error) &&
           sn_check_range(def->friction, 0, 1e6f, "friction", error) &&
           sn_check_range(def->restitution, 0, 1, "restitution", error) &&
           sn_check_range(def->rolling_resistance, 0, 1e6f, "rolling_resistance", error) &&
           sn_check_vector(def->surface_velocity, SN_MAX_SPEED, "surface_velocity", error) &&
           sn_check_vector(def->mass_offset, MAX_MASS_OFFSET, "mass_offset", error) &&
           sn_check_range(def->impact_speed, 0, SN_MAX_SPEED, "impact_speed", error) &&
           sn_check_range(def->linear_damping, 0, 1e6f, "linear_damping", error) &&
           sn_check_range(def->angular_damping, 0, 1e6f, "angular_damping", error) &&
           sn_check_range(def->sleep_speed, 0, SN_MAX_SPEED, "sleep_speed", error) &&
           sn_check_range(def->gravity_scale, -1e4f, 1e4f, "gravity_scale", error);
}
