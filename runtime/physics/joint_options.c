// Keeps a joint's definition in the little room that most joints need.
#include <string.h>

#include "physics/world.h"

// It has no padding, so that it can be compared whole.
typedef struct sn_joint_extras {
    sn_joint_drive drive;
    sn_joint_spring spring;
    float motor_speed, max_motor_force;
    float friction, damping, break_force;
    sn_vec3 up;
    float steer;
} sn_joint_extras;

static sn_joint_extras extras_of(const sn_joint_def *def)
{
    return (sn_joint_extras){def->drive,           def->spring,   def->motor.speed,
                             def->motor.max_force, def->friction, def->damping,
                             def->break_force,     def->up,       def->steer};
}

void sn_keep_joint_def(sn_heap *heap, sn_joint *joint, const sn_joint_def *def)
{
    sn_joint_def plain = sn_default_joint_def(def->type);
    sn_joint_extras given = extras_of(def), usual = extras_of(&plain), *extras = joint->options.extras;
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): even a zero's sign is to be kept
    if (!extras && memcmp(&given, &usual, sizeof given) != 0)
        extras = SN_HEAP_NEW(heap, sn_joint_extras, 1);
    if (extras)
        *extras = given;
    joint->options = (sn_joint_options){
        extras,     def->tag,   def->a,     def->b,       def->frame_a, def->frame_b,        def->length,
        def->lower, def->upper, def->swing, def->limited, def->collide, def->motor.is_fitted};
}

void sn_free_joint_def(sn_heap *heap, sn_joint *joint)
{
    sn_heap_free(heap, joint->options.extras);
    joint->options.extras = NULL;
}

sn_joint_def sn_def_of_joint(const sn_joint *joint)
{
    const sn_joint_options *options = &joint->options;
    sn_joint_def def = sn_default_joint_def((sn_joint_type)joint->type);
    def.tag = options->tag;
    def.a = options->a;
    def.b = options->b;
    def.frame_a = options->frame_a;
    def.frame_b = options->frame_b;
    def.length = options->length;
    def.lower = options->lower;
    def.upper = options->upper;
    def.swing = options->swing;
    def.limited = options->limited;
    def.collide = options->collide;
    def.motor.is_fitted = options->has_motor;
    const sn_joint_extras *extras = options->extras;
    if (!extras)
        return def;
    def.drive = extras->drive;
    def.spring = extras->spring;
    def.motor.speed = extras->motor_speed;
    def.motor.max_force = extras->max_motor_force;
    def.friction = extras->friction;
    def.damping = extras->damping;
    def.break_force = extras->break_force;
    def.up = extras->up;
    def.steer = extras->steer;
    return def;
}
