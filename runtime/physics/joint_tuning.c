// Puts a joint's options in the solver's terms, whenever they, its bodies' shapes or the length of a substep
// change.
#include "physics/solver/solver.h"

// A joint breaks when the mean force of a step is too great. At this many times that force it lets go at
// once, so that a weak joint cannot stop a heavy body on its way.
#define SNAP_FACTOR 3.0f

#define FIRST_PUSH_SPEED 1.5f // m/s at which a new joint closes a gap

static bool has_spring(const sn_joint_def *def)
{
    return def->spring.hertz > 0 || def->spring.stiffness > 0;
}

sn_quat sn_steering(const sn_joint_def *def)
{
    return def->type == SN_JOINT_WHEEL ? sn_quat_axis_angle(sn_vec3_normalize(def->up), def->steer)
                                       : SN_QUAT_IDENTITY;
}

static void tune_spring(sn_joint_tuning *tuning, float hertz, float damping, float inertia, float h)
{
    sn_softness soft = sn_soften(hertz, damping, h);
    float compliance = soft.impulse_scale / soft.mass_scale;
    tuning->spring_scale = inertia > 0 ? 1 : 1 + compliance;
    tuning->spring_compliance = inertia > 0 ? sn_minf(compliance / inertia, SN_NO_BOUND) : 0;
    tuning->spring_per_mass = inertia > 0 ? 0 : 1 / compliance;
    tuning->spring_rate = soft.rate;
    tuning->max_spring_impulse = SN_NO_BOUND;
}

static bool has_drive(const sn_joint_def *def)
{
    return def->drive.hertz > 0 || def->drive.viscosity > 0;
}

// A damper beside the spring adds to its slope, and holds back the speed that it asks for.
static void tune_drive(const sn_joint_drive *drive, float h, sn_joint_tuning *tuning)
{
    if (drive->hertz > 0) {
        tune_spring(tuning, drive->hertz, drive->damping, drive->inertia, h);
        tuning->target = sn_quat_normalize(drive->target);
    }
    tuning->target_velocity = drive->velocity;
    tuning->max_spring_impulse = sn_minf(drive->max_torque * h, SN_NO_BOUND);
    if (drive->viscosity == 0)
        return;
    float of_spring = drive->hertz > 0 ? 1 / sn_maxf(tuning->spring_compliance, 1 / SN_NO_BOUND) : 0;
    float slope = sn_maxf(of_spring + h * drive->viscosity, 1 / SN_NO_BOUND);
    tuning->spring_compliance = 1 / slope;
    tuning->spring_rate *= of_spring / slope;
    tuning->target_velocity = sn_vec3_scale(drive->velocity, of_spring / slope);
}

// The drive, the spring or the drag, whichever comes first. Returns whether there is one.
static bool tune_elasticity(const sn_joint_def *def, bool has_three_axes, float h, sn_joint_tuning *tuning)
{
    if (has_drive(def) && (has_three_axes || def->type == SN_JOINT_HINGE)) {
        tune_drive(&def->drive, h, tuning);
        if (!has_three_axes) {
            tuning->target.x = sn_quat_twist_angle(tuning->target, SN_VEC3_Z);
            tuning->target_velocity.x = tuning->target_velocity.z;
        }
    } else if (has_spring(def)) {
        tune_spring(tuning, def->spring.hertz, def->spring.damping, 0, h);
        tuning->spring_stiffness = def->spring.stiffness;
        tuning->target = has_three_axes ? sn_quat_axis_angle(SN_VEC3_Z, def->spring.target)
                                        : (sn_quat){def->spring.target};
    } else if (def->damping > 0) {
        tuning->spring_scale = 1 + 1 / sn_maxf(h * def->damping, 1e-9f);
        tuning->spring_per_mass = h * def->damping;
        tuning->max_spring_impulse = SN_NO_BOUND;
    }
    return tuning->max_spring_impulse > 0;
}

static unsigned tune_freedom(const sn_joint_def *def, float h, sn_joint_tuning *tuning)
{
    bool has_three_axes = def->type == SN_JOINT_BALL || def->type == SN_JOINT_CONE,
         has_motor = def->motor.max_force > 0;
    unsigned features = 0;
    if (tune_elasticity(def, has_three_axes, h, tuning))
        features |= has_three_axes ? SN_JOINT_HAS_MUSCLE : SN_JOINT_HAS_SPRING;
    if (has_motor) {
        tuning->motor_speed = def->motor.speed;
        tuning->max_motor_impulse = sn_minf(def->motor.max_force * h, SN_NO_BOUND);
        features |= SN_JOINT_HAS_MOTOR | (def->motor.speed != 0 ? SN_JOINT_RUNS : 0);
    } else if (def->friction > 0) {
        *(has_three_axes ? &tuning->max_friction_impulse : &tuning->max_motor_impulse) = def->friction * h;
        features |= has_three_axes ? SN_JOINT_HAS_FRICTION : SN_JOINT_HAS_MOTOR;
    }
    // A motor with no force leaves a distance joint free, and does not make it a rod.
    bool is_winch = has_motor || def->motor.speed != 0 || def->motor.is_fitted;
    bool is_rod = !def->limited && !has_spring(def) &&
                  (def->type == SN_JOINT_WHEEL || (def->type == SN_JOINT_DISTANCE && !is_winch));
    if (def->limited || is_rod) {
        features |= SN_JOINT_HAS_LIMITS;
        tuning->lower = is_rod ? 0 : def->lower;
        tuning->upper = is_rod ? 0 : def->upper;
    }
    // A hinge counts its turns on the axis, whether or not anything acts there.
    if (def->limited || !has_three_axes || has_motor)
        features |= SN_JOINT_HAS_AXIS;
    if (def->type == SN_JOINT_CONE && def->swing < SN_PI) {
        tuning->swing = def->swing;
        features |= SN_JOINT_HAS_SWING;
    }
    if (def->type == SN_JOINT_CONE && !has_drive(def) && !has_spring(def) && !has_motor)
        features |= SN_JOINT_IS_LIMP;
    return features;
}

// What the joint no longer has must not go on pushing.
static void forget_unused_impulses(sn_joint *joint)
{
    sn_joint_impulses *impulses = &joint->impulses;
    if (joint->tuning.max_spring_impulse == 0)
        impulses->spring = SN_VEC3_ZERO;
    if (joint->tuning.max_friction_impulse == 0)
        impulses->friction = SN_VEC3_ZERO;
    if (joint->tuning.max_motor_impulse == 0)
        impulses->motor = 0;
    if (joint->tuning.upper == SN_NO_LIMIT)
        impulses->lower = impulses->upper = 0;
    if (!(joint->features & SN_JOINT_HAS_SWING))
        impulses->swing = 0;
    if (!joint->features)
        impulses->torque = SN_VEC3_ZERO;
}

static void tune_for_substep(const sn_world *world, sn_joint *joint, float h)
{
    const sn_joint_def given = sn_def_of_joint(joint), *def = &given;
    bool is_springy = def->type == SN_JOINT_FIXED && has_spring(def);
    sn_softness soft =
        is_springy ? sn_soften(def->spring.hertz, def->spring.damping, h) : sn_joint_softness(h);
    sn_vec3 center_b = joint->b == SN_NONE ? SN_VEC3_ZERO : world->bodies.items[joint->b].local_center;
    joint->tuning = (sn_joint_tuning){
        .anchor_a = sn_vec3_sub(def->frame_a.position, world->bodies.items[joint->a].local_center),
        .anchor_b = sn_vec3_sub(def->frame_b.position, center_b),
        .length = def->length,
        .swing = SN_NO_LIMIT,
        .rate = soft.rate,
        .mass_scale = soft.mass_scale,
        .impulse_scale = soft.impulse_scale,
        .is_springy = is_springy,
        .frame_a = sn_quat_normalize(def->frame_a.rotation),
        .frame_b = sn_quat_normalize(def->type == SN_JOINT_WHEEL
                                         ? sn_quat_mul(def->frame_b.rotation, sn_steering(def))
                                         : def->frame_b.rotation),
        .lower = -SN_NO_LIMIT,
        .upper = SN_NO_LIMIT,
        .spring_scale = 1,
        .target = SN_QUAT_IDENTITY,
        .spring_stiffness = is_springy ? def->spring.stiffness : 0,
        .spring_damping = def->spring.damping,
    };
    if (def->type == SN_JOINT_SLIDER || def->type == SN_JOINT_WHEEL)
        joint->tuning.slide_axis = sn_vec3_normalize(sn_quat_rotate(
            sn_quat_normalize(def->frame_b.rotation), def->type == SN_JOINT_WHEEL ? def->up : SN_VEC3_Z));
    joint->levers[0] = sn_vec3_length(joint->tuning.anchor_a);
    joint->levers[1] = sn_vec3_length(joint->tuning.anchor_b);
    bool has_lock = def->type == SN_JOINT_HINGE || def->type == SN_JOINT_SLIDER ||
                    def->type == SN_JOINT_FIXED || def->type == SN_JOINT_WHEEL;
    joint->features = (uint16_t)((is_springy ? SN_JOINT_FLEXES : 0) | (has_lock ? SN_JOINT_HAS_LOCK : 0) |
                                 (def->type == SN_JOINT_FIXED ? 0 : tune_freedom(def, h, &joint->tuning)));
    if (world->bodies.items[joint->a].locks || (joint->b != SN_NONE && world->bodies.items[joint->b].locks))
        joint->features |= SN_JOINT_MAY_JAM;
    joint->features |= joint->tuning.spring_stiffness > 0 ? SN_JOINT_HAS_STIFFNESS : 0;
    joint->features |= def->break_force > 0 ? SN_JOINT_CAN_BREAK : 0;
    joint->impulses.strength = def->break_force > 0
                                   ? sn_clampf(SNAP_FACTOR * def->break_force * h, 1e-18f, SN_NO_BOUND)
                                   : SN_NO_BOUND;
    forget_unused_impulses(joint);
}

void sn_tune_joint(const sn_world *world, sn_joint *joint)
{
    tune_for_substep(world, joint, world->dt / (float)world->def.substeps);
}

void sn_refine_joint(const sn_world *world, sn_joint *joint, int from, int to)
{
    sn_joint_impulses *impulses = &joint->impulses;
    float by = (float)(1 << from) / (float)(1 << to);
    sn_vec3 *vectors[] = {&impulses->pin, &impulses->lock, &impulses->spring, &impulses->friction};
    float *numbers[] = {&impulses->swing, &impulses->motor, &impulses->lower, &impulses->upper};
    for (int i = 0; i < SN_COUNT_OF(vectors); i++)
        *vectors[i] = sn_vec3_scale(*vectors[i], by);
    for (int i = 0; i < SN_COUNT_OF(numbers); i++)
        *numbers[i] *= by;
    bool has_snapped = impulses->strength == 0;
    tune_for_substep(world, joint, world->dt / (float)(world->def.substeps << to));
    if (has_snapped)
        impulses->strength = 0;
}

void sn_restart_joint(const sn_world *world, sn_joint *joint)
{
    float angle = joint->impulses.angle;
    joint->impulses =
        (sn_joint_impulses){.push_speed = FIRST_PUSH_SPEED, .angle = isfinite(angle) ? angle : 0};
    sn_tune_joint(world, joint);
}

void sn_tune_all_joints(sn_world *world)
{
    for (int i = 0; i < world->joints.count; i++)
        if (!sn_handle_is_null(sn_pool_handle_at(&world->joint_pool, i)))
            sn_tune_joint(world, &world->joints.items[i]);
}
