// Takes a spring's bones from the pose, carries them through whatever is a jump and not motion, and turns the
// joints to where they have swung.
#include "character/pose/spring_bones.h"
#include "character/common/upright.h"
#include "character/rig/overlaps.h"
#include "character/rig/proportions.h"
#include "core/array.h"
#include "core/assert.h"

static const float MAX_HERTZ = 1e6f, MAX_PULL = 1e4f;
static const float FADE_TIME = 0.3f; // seconds to fade in or out with distance

static const float MAX_SPIN = 30;     // rad/s: a faster turn is a jump
static const float MAX_NUDGE = 0.05f; // of the height: a longer teleport is a jump, even among others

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
    if (def->has_max_angle && !(def->max_angle >= 0 && def->max_angle <= SN_PI))
        return sn_fail(error, "max_angle must be from 0 to pi, not %g", def->max_angle);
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
    for (int i = 0; i < spring->bone_count; i++) {
        int joint = joints[i], parent = i - 1;
        while (parent >= 0 && joints[parent] != sn_skeleton_parent(model->skeleton, joint))
            parent--;
        sn_transform rest = model->joint_rests[joint];
        sn_vec3 tip = tip_of(model, joint);
        sn_segment bone = {rest.position, sn_transform_point(rest, tip)};
        int child = sn_farthest_child(model, joint);
        if (child >= 0 &&
            sn_vec3_distance(model->joint_rests[child].position, bone.b) > 0.5f * sn_vec3_length(tip))
            child = -1;
        spring->bones[i] = (sn_spring_bone){
            joint, child, parent, parent < 0 ? 0 : spring->bones[parent].depth + 1, tip, bone};
    }
    spring->placed_turn = SN_QUAT_IDENTITY;
    spring->is_moving = false;
}

// Whether physics swings some of the spring's own joints.
static bool has_free_limb(const sn_spring *spring, const sn_rig *rig, uint64_t free_limbs)
{
    for (int i = 0; i < rig->limb_count && free_limbs; i++)
        if (free_limbs >> i & 1 &&
            sn_skeleton_is_under(rig->model->skeleton, rig->limbs[i].joint, spring->def.root))
            return true;
    return false;
}

// From model space to metres along the world's axes.
static sn_vec3 world_vector(const sn_figure *figure, sn_vec3 vector)
{
    return sn_quat_rotate(figure->transform.rotation, sn_vec3_scale(vector, figure->scale));
}

static sn_vec3 posed_tip(const sn_pose *pose, const sn_spring_bone *bone)
{
    if (bone->child >= 0)
        return sn_vec3_sub(sn_pose_position(pose, bone->child), sn_pose_position(pose, bone->joint));
    return sn_quat_rotate(sn_pose_rotation(pose, bone->joint), bone->tip);
}

// Turns and scales all that is kept of the last tick.
static void carry(sn_spring *spring, sn_quat turn, float growth)
{
    sn_mat3 change = sn_mat3_scale(sn_mat3_from_quat(turn), growth);
    for (sn_spring_bone *bone = spring->bones; bone < spring->bones + spring->bone_count; bone++) {
        sn_vec3 *vectors[] = {&bone->to.joint, &bone->to.to_tip, &bone->position,
                              &bone->velocity, &bone->target,    &bone->base};
        for (int i = 0; i < SN_COUNT_OF(vectors); i++)
            *vectors[i] = sn_mat3_apply(change, *vectors[i]);
    }
    for (sn_segment *limb = spring->limbs; limb < spring->limbs + spring->limb_count; limb++)
        *limb = (sn_segment){sn_mat3_apply(change, limb->a), sn_mat3_apply(change, limb->b)};
    spring->anchor = sn_mat3_apply(change, spring->anchor);
    spring->anchor_rotation = sn_quat_mul(turn, spring->anchor_rotation);
}

// A game that sets the yaw or nudges the position on every tick is steering, which the bones should feel. Any
// other teleport is a jump, and so are a change of scale, a cut in the pose and a turn that no body could
// make.
static void carry_through_jumps(sn_spring *spring, const sn_figure *figure, sn_transform anchor, float dt)
{
    bool is_teleported = spring->is_placed && (spring->has_leapt || !spring->was_placed);
    if (is_teleported || spring->scale != figure->scale)
        carry(spring, is_teleported ? spring->placed_turn : SN_QUAT_IDENTITY, figure->scale / spring->scale);
    if (figure->is_cut || sn_quat_angle_between(spring->anchor_rotation, anchor.rotation) > MAX_SPIN * dt) {
        carry(spring, sn_quat_mul(anchor.rotation, sn_quat_inverse(spring->anchor_rotation)), 1);
        spring->origin = figure->previous.position;
        spring->anchor = anchor.position;
    }
    sn_vec3 move = sn_vec3_add(sn_vec3_sub(figure->transform.position, spring->origin),
                               sn_vec3_sub(anchor.position, spring->anchor));
    sn_vec3 velocity = sn_vec3_scale(move, 1 / dt);
    // Velocities are relative to the anchor's. After a teleport, a change of that is no jolt.
    sn_vec3 jolt = is_teleported ? SN_VEC3_ZERO : sn_vec3_sub(spring->anchor_velocity, velocity);
    for (int i = 0; i < spring->bone_count; i++)
        spring->bones[i].velocity = sn_vec3_add(spring->bones[i].velocity, jolt);
    spring->anchor_velocity = velocity;
}

static int find_obstacles(sn_spring *spring, const sn_figure *figure, const sn_rig *rig,
                          sn_spring_obstacle *obstacles)
{
    const sn_pose *pose = &figure->pose;
    sn_vec3 anchor = sn_pose_position(pose, spring->def.root);
    int count = 0, limb_count = spring->def.collide ? rig->limb_count : 0;
    for (int i = 0; i < limb_count; i++) {
        const sn_rig_limb *limb = &rig->limbs[i];
        if (sn_skeleton_is_under(pose->skeleton, limb->joint, spring->def.root))
            continue;
        sn_segment core = sn_limb_segment(limb, pose);
        core = (sn_segment){world_vector(figure, sn_vec3_sub(core.a, anchor)),
                            world_vector(figure, sn_vec3_sub(core.b, anchor))};
        obstacles[count++] = (sn_spring_obstacle){
            spring->is_moving && spring->limb_count == limb_count ? spring->limbs[i] : core, core,
            sn_limb_segment_at(limb, figure->model->joint_rests[limb->joint]),
            (limb->radius + spring->def.radius) * figure->scale};
        spring->limbs[i] = core;
    }
    spring->limb_count = limb_count;
    return count;
}

static void read_pose(sn_spring *spring, const sn_figure *figure)
{
    const sn_pose *pose = &figure->pose;
    sn_vec3 anchor = sn_pose_position(pose, spring->def.root);
    for (sn_spring_bone *bone = spring->bones; bone < spring->bones + spring->bone_count; bone++) {
        bone->from = bone->to;
        bone->to =
            (sn_posed_bone){world_vector(figure, sn_vec3_sub(sn_pose_position(pose, bone->joint), anchor)),
                            world_vector(figure, posed_tip(pose, bone))};
        if (!spring->is_moving)
            bone->from = bone->to;
    }
}

// The joints above are not updated in between, so each turn is expressed as if they had not turned.
static void write_pose(const sn_spring *spring, sn_figure *figure)
{
    for (const sn_spring_bone *bone = spring->bones; bone < spring->bones + spring->bone_count; bone++) {
        sn_quat turn =
            bone->parent < 0 ? bone->swing : sn_quat_relative(spring->bones[bone->parent].swing, bone->swing);
        sn_vec3 axis = sn_quat_unrotate(figure->transform.rotation, sn_quat_vector(turn));
        sn_pose_turn_local(
            &figure->pose, bone->joint,
            sn_quat_nlerp(SN_QUAT_IDENTITY, (sn_quat){axis.x, axis.y, axis.z, turn.w}, spring->weight));
    }
    sn_pose_update_subtree(&figure->pose, spring->def.root);
}

static void swing(sn_spring *spring, const sn_environment *env, sn_figure *figure, const sn_rig *rig)
{
    const sn_spring_def *def = &spring->def;
    sn_transform anchor = {
        world_vector(figure, sn_pose_position(&figure->pose, def->root)),
        sn_quat_mul(figure->transform.rotation, sn_pose_rotation(&figure->pose, def->root))};
    if (spring->is_moving)
        carry_through_jumps(spring, figure, anchor, env->dt);
    else
        spring->anchor_velocity = figure->velocity;
    read_pose(spring, figure);
    sn_spring_obstacle obstacles[SN_MAX_LIMBS];
    sn_vec3 pull = sn_vec3_add_scaled(def->pull, env->gravity, def->gravity_scale);
    sn_spring_chain chain = {def,
                             spring->bones,
                             obstacles,
                             spring->bone_count,
                             find_obstacles(spring, figure, rig, obstacles),
                             figure->scale,
                             sn_vec3_add_scaled(pull, spring->anchor_velocity, -def->drag)};
    if (spring->is_moving)
        sn_spring_chain_step(&chain, env->dt);
    else
        sn_spring_chain_start(&chain);
    write_pose(spring, figure);
    spring->scale = figure->scale;
    spring->origin = figure->transform.position;
    spring->anchor = anchor.position;
    spring->anchor_rotation = anchor.rotation;
}

void sn_swing_spring(sn_spring *spring, const sn_environment *env, sn_figure *figure, const sn_rig *rig,
                     uint64_t free_limbs, const sn_vec3 *viewpoint)
{
    SN_ASSERT(rig->model == figure->model);
    bool is_near =
        !viewpoint || sn_vec3_distance(*viewpoint, figure->transform.position) <= spring->def.max_distance;
    spring->weight = sn_approach(spring->weight, is_near ? 1 : 0, env->dt / FADE_TIME);
    bool swings = spring->weight > 0 && !has_free_limb(spring, rig, free_limbs);
    if (swings)
        swing(spring, env, figure, rig);
    spring->is_moving = swings;
    spring->was_placed = spring->is_placed;
    spring->is_placed = spring->has_leapt = false;
    spring->placed_turn = SN_QUAT_IDENTITY;
}

void sn_teleport_spring(sn_spring *spring, const sn_figure *figure, sn_transform from)
{
    sn_vec3 jump = sn_vec3_sub(figure->transform.position, from.position);
    sn_quat turn = sn_quat_mul(figure->transform.rotation, sn_quat_inverse(from.rotation));
    spring->origin = sn_vec3_add(figure->transform.position, sn_vec3_sub(spring->origin, from.position));
    spring->placed_turn = sn_quat_normalize(sn_quat_mul(turn, spring->placed_turn));
    spring->is_placed = true;
    spring->has_leapt |= sn_vec3_length(jump) > MAX_NUDGE * figure->height;
}
