// Each bone's far end is a particle in the world. Its spring is integrated implicitly, so no stiffness makes
// it blow up; then it is put back at the bone's length and outside the body, and the joint is turned to point
// at it.
#include "character/pose/spring_bones.h"
#include "character/common/upright.h"
#include "character/rig/overlaps.h"
#include "character/rig/proportions.h"
#include "core/array.h"
#include "core/assert.h"

static const float MAX_HERTZ = 1e6f, MAX_PULL = 1e4f;
static const float FADE_TIME = 0.3f; // seconds to fade in or out with distance

typedef struct body_capsules {
    int count;
    sn_segment cores[SN_MAX_LIMBS]; // in the world
    float radii[SN_MAX_LIMBS];
} body_capsules;

sn_spring_def sn_default_spring_def(void)
{
    return (sn_spring_def){
        .root = -1, .hertz = 2.5f, .damping = 0.4f, .radius = 0.02f, .collide = true, .max_distance = 40};
}

bool sn_check_spring(const sn_spring_def *def, sn_error *error)
{
    const float values[] = {def->hertz, def->damping, def->drag, def->radius, def->max_distance};
    static const char *const names[] = {"hertz", "damping", "drag", "radius", "max_distance"};
    for (int i = 0; i < SN_COUNT_OF(values); i++)
        if (!(values[i] >= 0 && values[i] <= MAX_HERTZ))
            return sn_fail(error, "%s must be from 0 to %g, not %g", names[i], MAX_HERTZ, values[i]);
    if (!(fabsf(def->gravity_scale) <= MAX_PULL && sn_vec3_length(def->pull) <= MAX_PULL))
        return sn_fail(error, "gravity must be at most %g", MAX_PULL);
    return true;
}

// A leaf joint has no child to point at, so its bone continues its parent's.
static sn_vec3 tip_of(const sn_model *model, int joint)
{
    int child = sn_farthest_child(model, joint), parent = sn_skeleton_parent(model->skeleton, joint);
    sn_transform rest = model->joint_rests[joint];
    sn_vec3 bone = SN_VEC3_ZERO;
    if (child >= 0)
        bone = sn_vec3_sub(model->joint_rests[child].position, rest.position);
    else if (parent >= 0)
        bone = sn_vec3_sub(rest.position, model->joint_rests[parent].position);
    float height = sn_model_height(model);
    return sn_vec3_length(bone) > 1e-3f * height ? sn_quat_unrotate(rest.rotation, bone)
                                                 : sn_v3(0, 0.1f * height, 0);
}

void sn_bind_spring(sn_spring *spring, sn_heap *heap, const sn_model *model)
{
    const int *joints = sn_skeleton_subtree(model->skeleton, spring->def.root, &spring->bone_count);
    sn_heap_free(heap, spring->bones);
    spring->bones = SN_HEAP_NEW(heap, sn_spring_bone, spring->bone_count);
    for (int i = 0; i < spring->bone_count; i++)
        spring->bones[i] = (sn_spring_bone){.joint = joints[i], .tip = tip_of(model, joints[i])};
    spring->is_moving = false;
}

// Returns false if some of the spring's own joints are free limbs, which physics swings.
static bool find_capsules(const sn_figure *figure, const sn_spring *spring, const sn_rig *rig,
                          uint64_t free_limbs, body_capsules *body)
{
    body->count = 0;
    for (int i = 0; i < rig->limb_count; i++) {
        const sn_rig_limb *limb = &rig->limbs[i];
        if (sn_skeleton_is_under(figure->pose.skeleton, limb->joint, spring->def.root)) {
            if (free_limbs >> i & 1)
                return false;
        } else if (spring->def.collide) {
            sn_segment core = sn_limb_segment(limb, &figure->pose);
            body->cores[body->count] =
                (sn_segment){sn_model_to_world(figure, core.a), sn_model_to_world(figure, core.b)};
            body->radii[body->count++] = (limb->radius + spring->def.radius) * figure->scale;
        }
    }
    return true;
}

static sn_vec3 away_from(sn_segment core, sn_vec3 point)
{
    return sn_vec3_sub(point, sn_nearest_on_segment(core, point));
}

// The capsules only approximate the body, so a tip may penetrate one as deeply as it does in the animated
// pose.
static sn_vec3 keep_out(const body_capsules *body, sn_vec3 point, sn_vec3 posed)
{
    for (int i = 0; i < body->count; i++) {
        sn_vec3 away = away_from(body->cores[i], point);
        float distance = sn_vec3_length(away);
        if (distance >= body->radii[i])
            continue;
        float clearance = sn_minf(body->radii[i], sn_vec3_length(away_from(body->cores[i], posed)));
        point = sn_vec3_add_scaled(point, sn_vec3_normalize(away), sn_maxf(clearance - distance, 0));
    }
    return point;
}

// One implicit Euler step of the particle, before the bone's length is enforced.
static sn_vec3 fly(const sn_environment *env, const sn_spring_def *def, const sn_spring_bone *bone,
                   sn_vec3 target)
{
    float dt = env->dt, omega = 2 * SN_PI * def->hertz;
    float stiffness = omega * omega * dt, damping = 2 * def->damping * omega * dt;
    sn_vec3 velocity = sn_vec3_add_scaled(bone->velocity, def->pull, dt);
    velocity = sn_vec3_add_scaled(velocity, env->gravity, def->gravity_scale * dt);
    velocity = sn_vec3_add_scaled(velocity, sn_vec3_sub(target, bone->position), stiffness);
    velocity = sn_vec3_add_scaled(velocity, sn_vec3_sub(target, bone->target), damping / dt);
    return sn_vec3_add_scaled(bone->position, velocity, dt / (1 + damping + (stiffness + def->drag) * dt));
}

static void swing(const sn_environment *env, sn_figure *figure, sn_spring *spring, const body_capsules *body)
{
    enum { PASSES = 3 };
    sn_pose *pose = &figure->pose;
    sn_vec3 unswung[SN_MAX_JOINTS];
    float scale = figure->scale;
    for (int i = 0; i < spring->bone_count; i++)
        unswung[i] = sn_transform_point(sn_world_joint(figure, spring->bones[i].joint),
                                        sn_vec3_scale(spring->bones[i].tip, scale));
    for (int i = 0; i < spring->bone_count; i++) {
        sn_spring_bone *bone = &spring->bones[i];
        sn_pose_update_joint(pose, bone->joint);
        sn_transform joint = sn_world_joint(figure, bone->joint);
        sn_vec3 posed = sn_quat_rotate(joint.rotation, sn_vec3_scale(bone->tip, scale));
        sn_vec3 target = sn_vec3_add(joint.position, posed), posed_way = sn_vec3_normalize(posed),
                way = posed_way;
        sn_vec3 position = target;
        if (spring->is_moving) {
            position = fly(env, &spring->def, bone, target);
            for (int pass = 0; pass < PASSES; pass++) {
                if (pass > 0)
                    position = keep_out(body, position, unswung[i]);
                way = sn_vec3_normalize_or(sn_vec3_sub(position, joint.position), posed_way);
                position = sn_vec3_add_scaled(joint.position, way, sn_vec3_length(posed));
            }
        }
        bone->velocity = spring->is_moving ? sn_vec3_scale(sn_vec3_sub(position, bone->position), 1 / env->dt)
                                           : figure->velocity;
        bone->position = position;
        bone->target = target;
        sn_quat turn = sn_quat_between(sn_quat_unrotate(figure->transform.rotation, posed_way),
                                       sn_quat_unrotate(figure->transform.rotation, way));
        sn_pose_rotate_joint(pose, bone->joint, sn_quat_nlerp(SN_QUAT_IDENTITY, turn, spring->weight));
    }
}

void sn_swing_spring(sn_spring *spring, const sn_environment *env, sn_figure *figure, const sn_rig *rig,
                     uint64_t free_limbs, const sn_vec3 *viewpoint)
{
    SN_ASSERT(rig->model == figure->model);
    bool is_near =
        !viewpoint || sn_vec3_distance(*viewpoint, figure->transform.position) <= spring->def.max_distance;
    spring->weight = sn_approach(spring->weight, is_near ? 1 : 0, env->dt / FADE_TIME);
    body_capsules body;
    bool swings = spring->weight > 0 && find_capsules(figure, spring, rig, free_limbs, &body);
    if (swings)
        swing(env, figure, spring, &body);
    spring->is_moving = swings;
}

void sn_teleport_spring(sn_spring *spring, sn_transform motion)
{
    for (int i = 0; i < spring->bone_count; i++) {
        spring->bones[i].position = sn_transform_point(motion, spring->bones[i].position);
        spring->bones[i].target = sn_transform_point(motion, spring->bones[i].target);
    }
}
