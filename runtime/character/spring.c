// Each bone's far end is a particle in the world. Its spring is integrated implicitly, so no stiffness makes
// it blow up; then it is put back at the bone's length and outside the body, and the joint is turned to point
// at it.
#include "character/limbs.h"

#include <sinew/character/spring.h>

static const float MAX_HERTZ = 1e6f, MAX_PULL = 1e4f;
static const float FADE_TIME = 0.3f; // seconds, to and from rest

typedef struct spring_bone {
    int joint;
    sn_vec3 tip; // in the joint's space
    sn_vec3 position, velocity;
    sn_vec3 target; // where the pose had the tip in the last tick
} spring_bone;

typedef struct sn_spring {
    sn_spring_id id;
    sn_spring_def def;
    float weight;
    bool is_moving; // its particles are from the last tick
    int bone_count;
    spring_bone *bones;
} sn_spring;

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

static bool check_def(const sn_spring_def *def, sn_error *error)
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

// A last joint has no child to point at, so its bone goes on as its parent's did.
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

static void list_bones(sn_cast *cast, sn_spring *spring, const sn_model *model)
{
    const int *joints = sn_skeleton_subtree(model->skeleton, spring->def.root, &spring->bone_count);
    sn_heap_free(cast->heap, spring->bones);
    spring->bones = SN_HEAP_NEW(cast->heap, spring_bone, spring->bone_count);
    for (int i = 0; i < spring->bone_count; i++)
        spring->bones[i] = (spring_bone){.joint = joints[i], .tip = tip_of(model, joints[i])};
    spring->is_moving = false;
}

sn_spring_id sn_spring_create(sn_cast *cast, const sn_spring_def *def, sn_error *error)
{
    sn_character *character = sn_character_to_change(cast, def->character, error);
    if (!character || !sn_check_joint(character->def.model, def->root, "root", error) ||
        !check_def(def, error) ||
        !sn_heap_admit(cast->heap, (size_t)character->def.model->joint_count * sizeof(spring_bone), error))
        return (sn_spring_id){0};
    sn_need_rig(cast, character);
    sn_spring *spring = SN_HEAP_NEW(cast->heap, sn_spring, 1);
    spring->id.handle = sn_roster_add(cast->heap, &cast->springs, spring);
    spring->def = *def;
    spring->weight = 1;
    list_bones(cast, spring, character->def.model);
    SN_ARRAY_PUSH(cast->heap, &character->springs, spring);
    return spring->id;
}

void sn_spring_destroy(sn_cast *cast, sn_spring_id id)
{
    sn_spring *spring = sn_roster_find(&cast->springs, id.handle);
    sn_character *character = spring ? sn_character_to_change(cast, spring->def.character, NULL) : NULL;
    if (!character)
        return;
    SN_UNLIST(&character->springs, spring);
    sn_heap_free(cast->heap, spring->bones);
    sn_roster_remove(cast->heap, &cast->springs, id.handle);
}

bool sn_spring_is_alive(const sn_cast *cast, sn_spring_id id)
{
    return sn_roster_find(&cast->springs, id.handle) != NULL;
}

sn_spring_def sn_spring_describe(const sn_cast *cast, sn_spring_id id)
{
    const sn_spring *spring = sn_roster_find(&cast->springs, id.handle);
    return spring ? spring->def : (sn_spring_def){0};
}

bool sn_spring_update(sn_cast *cast, sn_spring_id id, const sn_spring_def *def, sn_error *error)
{
    sn_spring *spring = sn_roster_find(&cast->springs, id.handle);
    if (!spring)
        return sn_fail(error, "the spring has been destroyed");
    if (!sn_character_to_change(cast, spring->def.character, error) || !check_def(def, error))
        return false;
    sn_spring_def old = spring->def;
    spring->def = *def;
    spring->def.character = old.character;
    spring->def.root = old.root;
    return true;
}

// Returns false if some of the spring's own joints are free limbs, which physics swings.
static bool find_capsules(const sn_character *character, const sn_spring *spring, body_capsules *body)
{
    body->count = 0;
    for (int i = 0; i < character->rig->limb_count; i++) {
        const sn_rig_limb *limb = &character->rig->limbs[i];
        if (sn_skeleton_is_under(character->pose.skeleton, limb->joint, spring->def.root)) {
            if (sn_limb_is_free(character->limbs, i))
                return false;
        } else if (spring->def.collide) {
            sn_segment core = sn_limb_segment(limb, &character->pose);
            body->cores[body->count] =
                (sn_segment){sn_model_to_world(character, core.a), sn_model_to_world(character, core.b)};
            body->radii[body->count++] = (limb->radius + spring->def.radius) * character->def.scale;
        }
    }
    return true;
}

static sn_vec3 away_from(sn_segment core, sn_vec3 point)
{
    return sn_vec3_sub(point, sn_nearest_on_segment(core, point));
}

// Capsules are rough, so a tip may go as deep into one as the unswung pose has it.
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

// Where the particle would go, were it not on a bone.
static sn_vec3 fly(const sn_cast *cast, const sn_spring_def *def, const spring_bone *bone, sn_vec3 target)
{
    float dt = cast->dt, omega = 2 * SN_PI * def->hertz;
    float stiffness = omega * omega * dt, damping = 2 * def->damping * omega * dt;
    sn_vec3 velocity = sn_vec3_add_scaled(bone->velocity, def->pull, dt);
    velocity = sn_vec3_add_scaled(velocity, cast->gravity_vector, def->gravity_scale * dt);
    velocity = sn_vec3_add_scaled(velocity, sn_vec3_sub(target, bone->position), stiffness);
    velocity = sn_vec3_add_scaled(velocity, sn_vec3_sub(target, bone->target), damping / dt);
    return sn_vec3_add_scaled(bone->position, velocity, dt / (1 + damping + (stiffness + def->drag) * dt));
}

static void swing(const sn_cast *cast, sn_character *character, sn_spring *spring, const body_capsules *body)
{
    enum { PASSES = 3 };
    sn_pose *pose = &character->pose;
    sn_vec3 unswung[SN_MAX_JOINTS];
    float scale = character->def.scale;
    for (int i = 0; i < spring->bone_count; i++)
        unswung[i] = sn_transform_point(sn_world_joint(character, spring->bones[i].joint),
                                        sn_vec3_scale(spring->bones[i].tip, scale));
    for (int i = 0; i < spring->bone_count; i++) {
        spring_bone *bone = &spring->bones[i];
        sn_pose_update_joint(pose, bone->joint);
        sn_transform joint = sn_world_joint(character, bone->joint);
        sn_vec3 posed = sn_quat_rotate(joint.rotation, sn_vec3_scale(bone->tip, scale));
        sn_vec3 target = sn_vec3_add(joint.position, posed), posed_way = sn_vec3_normalize(posed),
                way = posed_way;
        sn_vec3 position = target;
        if (spring->is_moving) {
            position = fly(cast, &spring->def, bone, target);
            for (int pass = 0; pass < PASSES; pass++) {
                if (pass > 0)
                    position = keep_out(body, position, unswung[i]);
                way = sn_vec3_normalize_or(sn_vec3_sub(position, joint.position), posed_way);
                position = sn_vec3_add_scaled(joint.position, way, sn_vec3_length(posed));
            }
        }
        bone->velocity = spring->is_moving
                             ? sn_vec3_scale(sn_vec3_sub(position, bone->position), 1 / cast->dt)
                             : character->velocity;
        bone->position = position;
        bone->target = target;
        sn_quat turn = sn_quat_between(sn_quat_unrotate(character->transform.rotation, posed_way),
                                       sn_quat_unrotate(character->transform.rotation, way));
        sn_pose_rotate_joint(pose, bone->joint, sn_quat_nlerp(SN_QUAT_IDENTITY, turn, spring->weight));
    }
}

void sn_swing_springs(const sn_cast *cast, sn_character *character)
{
    for (int i = 0; i < character->springs.count; i++) {
        sn_spring *spring = character->springs.items[i];
        bool is_near =
            !cast->has_viewpoint ||
            sn_vec3_distance(cast->viewpoint, character->transform.position) <= spring->def.max_distance;
        spring->weight = sn_approach(spring->weight, is_near ? 1 : 0, cast->dt / FADE_TIME);
        body_capsules body;
        bool swings = spring->weight > 0 && find_capsules(character, spring, &body);
        if (swings)
            swing(cast, character, spring, &body);
        spring->is_moving = swings;
    }
}

void sn_move_springs(sn_character *character, sn_transform motion)
{
    for (int i = 0; i < character->springs.count; i++) {
        const sn_spring *spring = character->springs.items[i];
        for (int k = 0; k < spring->bone_count; k++) {
            spring->bones[k].position = sn_transform_point(motion, spring->bones[k].position);
            spring->bones[k].target = sn_transform_point(motion, spring->bones[k].target);
        }
    }
}

void sn_rebind_springs(sn_cast *cast, sn_character *character, const sn_model *old)
{
    for (int i = character->springs.count - 1; i >= 0; i--) {
        sn_spring *spring = character->springs.items[i];
        spring->def.root = sn_same_joint(old, spring->def.root, character->def.model);
        if (spring->def.root < 0)
            sn_spring_destroy(cast, spring->id);
        else
            list_bones(cast, spring, character->def.model);
    }
}

void sn_destroy_springs(sn_cast *cast, sn_character *character)
{
    while (character->springs.count > 0)
        sn_spring_destroy(cast, character->springs.items[character->springs.count - 1]->id);
    SN_ARRAY_FREE(cast->heap, &character->springs);
}
