// Chooses the joints that get limbs, and puts the plan together.
#include "character/rig.h"

#include "character/proportions.h"
#include "core/scratch.h"

#include <sinew/animation/pose.h>

enum { MAX_AUTOMATIC_LIMBS = 18 };

static const double MIN_FLESH =
    0.008; // of the whole: a joint that moves less is a finger, an ear or a control
static const double TWIN_FLESH = 1.05; // joints as alike as this are a left and a right: both stay or neither
static const float MIN_SHARE = 0.015f; // of the mass: a far lighter limb is thrown about by its neighbour

// Shares of a person's mass, from Winter's table of body segments, with the trunk in three.
static const float HUMAN_SHARES[SN_ROLE_COUNT] = {
    [SN_ROLE_HIPS] = 0.142f,  [SN_ROLE_SPINE] = 0.139f,     [SN_ROLE_CHEST] = 0.216f,
    [SN_ROLE_HEAD] = 0.081f,  [SN_ROLE_UPPER_ARM] = 0.028f, [SN_ROLE_FOREARM] = 0.016f,
    [SN_ROLE_HAND] = 0.006f,  [SN_ROLE_THIGH] = 0.1f,       [SN_ROLE_SHIN] = 0.0465f,
    [SN_ROLE_FOOT] = 0.0145f,
};

typedef struct planner {
    const sn_model *model;
    sn_flesh *flesh; // by joint
    bool *chosen;    // by joint
    int root;
} planner;

sn_limb_role sn_joint_role(const sn_model *model, int joint)
{
    const sn_humanoid *body = &model->humanoid;
    if (!body->found)
        return SN_ROLE_OTHER;
    const int trunk[] = {body->hips, body->chest, body->spine, body->head};
    static const sn_limb_role trunk_roles[] = {SN_ROLE_HIPS, SN_ROLE_CHEST, SN_ROLE_SPINE, SN_ROLE_HEAD};
    for (int i = 0; i < 4; i++)
        if (joint == trunk[i])
            return trunk_roles[i];
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_arm *arm = &body->arms[side];
        const sn_humanoid_leg *leg = &body->legs[side];
        const int joints[] = {arm->upper_arm, arm->forearm, arm->hand, leg->thigh, leg->shin, leg->foot};
        for (int i = 0; i < 6; i++)
            if (joint == joints[i])
                return (sn_limb_role)(SN_ROLE_UPPER_ARM + i);
    }
    return SN_ROLE_OTHER;
}

// The joint that a joint hangs from in the body, which for a foot is its shin wherever the skeleton keeps it.
static int anatomical_parent(const sn_model *model, int joint)
{
    for (int side = 0; side < 2 && model->humanoid.found; side++) {
        const sn_humanoid_leg *leg = &model->humanoid.legs[side];
        if (joint == leg->foot && !sn_skeleton_is_under(model->skeleton, leg->shin, joint))
            return leg->shin;
    }
    return sn_skeleton_parent(model->skeleton, joint);
}

// The chosen joint at or above a joint, or -1.
static int chosen_above(const planner *plan, int joint)
{
    while (joint >= 0 && !plan->chosen[joint])
        joint = anatomical_parent(plan->model, joint);
    return joint;
}

// The deepest joint that has nearly all the flesh under it.
static int find_root(const planner *plan)
{
    const sn_model *model = plan->model;
    int root = 0;
    double most = 0;
    for (int joint = 0; joint < model->joint_count; joint++) {
        int count;
        const int *below = sn_skeleton_subtree(model->skeleton, joint, &count);
        double area = 0;
        for (int i = 0; i < count; i++)
            area += plan->flesh[below[i]].area;
        if (area > 0 && area >= (1 - MIN_FLESH) * most) {
            root = joint;
            most = area > most ? area : most;
        }
    }
    return root;
}

// Starts with every joint and merges the one that moves least into the one above, until few enough are left.
static void choose_by_flesh(planner *plan, sn_scratch *scratch)
{
    int count;
    const int *joints = sn_skeleton_subtree(plan->model->skeleton, plan->root, &count);
    double *areas = SN_SCRATCH_NEW(scratch, double, plan->model->joint_count);
    double total = 0, last_merged = 0;
    for (int i = 0; i < count; i++) {
        plan->chosen[joints[i]] = true;
        total += areas[joints[i]] = plan->flesh[joints[i]].area;
    }
    for (int left = count; left > 1; left--) {
        int least = -1;
        for (int i = count - 1; i > 0; i--)
            if (plan->chosen[joints[i]] && (least < 0 || areas[joints[i]] < areas[least]))
                least = joints[i];
        bool is_twin = areas[least] < TWIN_FLESH * last_merged;
        if (left <= MAX_AUTOMATIC_LIMBS && areas[least] > MIN_FLESH * total && !is_twin)
            break;
        last_merged = is_twin ? 0 : areas[least];
        plan->chosen[least] = false;
        areas[chosen_above(plan, least)] += areas[least];
    }
}

static int find_limb(const sn_rig *rig, int joint)
{
    for (int i = 0; i < rig->limb_count; i++)
        if (rig->limbs[i].joint == joint)
            return i;
    return -1;
}

int sn_rig_limb_of(const sn_rig *rig, int joint)
{
    for (; joint >= 0; joint = sn_skeleton_parent(rig->model->skeleton, joint)) {
        int limb = find_limb(rig, joint);
        if (limb >= 0)
            return limb;
    }
    return 0;
}

static sn_segment segment_at(const sn_rig_limb *limb, sn_transform joint)
{
    sn_transform center = sn_transform_mul(joint, limb->center);
    sn_vec3 half = sn_quat_rotate(center.rotation, sn_v3(0, 0.5f * limb->length - limb->radius, 0));
    return (sn_segment){sn_vec3_sub(center.position, half), sn_vec3_add(center.position, half)};
}

sn_segment sn_limb_segment(const sn_rig_limb *limb, const sn_pose *pose)
{
    return segment_at(
        limb, (sn_transform){sn_pose_position(pose, limb->joint), sn_pose_rotation(pose, limb->joint)});
}

int sn_limb_end(const sn_rig *rig, int limb)
{
    int end = -1;
    for (int i = limb + 1; i < rig->limb_count; i++) {
        if (rig->limbs[i].parent != limb)
            continue;
        if (end >= 0)
            return -1;
        end = rig->limbs[i].joint;
    }
    return end;
}

// Lists the chosen joints, parents first. Those that hang in the skeleton as they do in the body come first,
// in the skeleton's order, so that a pose can be rewritten in one pass.
static void list_limbs(const planner *plan, sn_rig *rig)
{
    const sn_model *model = plan->model;
    for (int pass = 0; pass < 2; pass++) {
        for (int joint = 0; joint < model->joint_count; joint++) {
            if (!plan->chosen[joint] ||
                sn_skeleton_is_under(model->skeleton, joint, plan->root) != (pass == 0))
                continue;
            int above = joint == plan->root ? -1 : chosen_above(plan, anatomical_parent(model, joint));
            int parent = joint == plan->root ? -1 : sn_maxi(find_limb(rig, above), 0);
            bool detached =
                parent >= 0 && !sn_skeleton_is_under(model->skeleton, joint, rig->limbs[parent].joint);
            rig->limbs[rig->limb_count++] =
                (sn_rig_limb){.joint = joint, .parent = parent, .detached = detached};
        }
    }
}

static void fit_limbs(const planner *plan, sn_rig *rig)
{
    for (int i = 0; i < rig->limb_count; i++) {
        sn_flesh flesh = {0};
        for (int joint = 0; joint < plan->model->joint_count; joint++)
            if (chosen_above(plan, joint) == rig->limbs[i].joint)
                sn_flesh_add(&flesh, &plan->flesh[joint]);
        sn_fit_limb(rig, i, &flesh);
    }
}

static void override_capsule(sn_rig_limb *limb, const sn_limb_override *override)
{
    if (override->fields & SN_LIMB_RADIUS)
        limb->radius = override->radius;
    if (override->fields & SN_LIMB_LENGTH)
        limb->length = override->length;
    if (override->fields & SN_LIMB_MASS)
        limb->fixed_mass = override->mass;
    limb->length = sn_maxf(limb->length, 2 * limb->radius);
}

static float volume_of(const sn_rig_limb *limb)
{
    return SN_PI * limb->radius * limb->radius * (limb->length - 2 * limb->radius / 3);
}

// By volume, tempered for a humanoid with a person's proportions: a cartoon's huge head would anchor the
// rest.
static void share_mass(sn_rig *rig)
{
    float volume = 0, total = 0;
    for (int i = 0; i < rig->limb_count; i++)
        volume += volume_of(&rig->limbs[i]);
    for (int i = 0; i < rig->limb_count; i++) {
        sn_rig_limb *limb = &rig->limbs[i];
        float share = volume_of(limb) / volume;
        float human = HUMAN_SHARES[sn_joint_role(rig->model, limb->joint)];
        limb->share =
            limb->fixed_mass > 0 ? 0 : sn_maxf(human > 0 ? sn_lerpf(human, share, 0.25f) : share, MIN_SHARE);
        total += limb->share;
    }
    for (int i = 0; i < rig->limb_count && total > 0; i++)
        rig->limbs[i].share /= total;
}

static float share_along(sn_segment segment, sn_vec3 point)
{
    sn_vec3 along = sn_vec3_sub(segment.b, segment.a);
    float length_squared = sn_maxf(sn_vec3_length_squared(along), 1e-12f);
    return sn_clampf(sn_vec3_dot(sn_vec3_sub(point, segment.a), along) / length_squared, 0, 1);
}

sn_vec3 sn_nearest_on_segment(sn_segment segment, sn_vec3 point)
{
    return sn_vec3_lerp(segment.a, segment.b, share_along(segment, point));
}

// Seen along one segment, the other's nearest point is plain; two projections then allow for their ends.
static float distance_between(sn_segment first, sn_segment second)
{
    sn_vec3 way = sn_vec3_normalize(sn_vec3_sub(first.b, first.a));
    sn_segment seen = {sn_vec3_reject(sn_vec3_sub(second.a, first.a), way),
                       sn_vec3_reject(sn_vec3_sub(second.b, first.a), way)};
    sn_vec3 on_first =
        sn_nearest_on_segment(first, sn_vec3_lerp(second.a, second.b, share_along(seen, SN_VEC3_ZERO)));
    return sn_vec3_distance(on_first, sn_nearest_on_segment(second, on_first));
}

uint64_t sn_find_overlaps(const sn_rig *rig, const sn_segment *cores, int limb, uint64_t candidates)
{
    const float margin = 1.05f;
    uint64_t overlaps = 0;
    const sn_rig_limb *own = &rig->limbs[limb];
    sn_vec3 middle = sn_vec3_lerp(cores[limb].a, cores[limb].b, 0.5f);
    for (int i = 0; i < limb; i++) {
        const sn_rig_limb *other = &rig->limbs[i];
        if ((candidates >> i & 1) && i != own->parent &&
            sn_vec3_distance(middle, sn_vec3_lerp(cores[i].a, cores[i].b, 0.5f)) <
                0.5f * margin * (own->length + other->length) &&
            distance_between(cores[limb], cores[i]) < margin * (own->radius + other->radius))
            overlaps |= (uint64_t)1 << i;
    }
    return overlaps;
}

// Limbs that touch at rest would fight their joints for ever.
static void find_overlaps_at_rest(sn_rig *rig)
{
    sn_segment cores[SN_MAX_LIMBS];
    for (int i = 0; i < rig->limb_count; i++) {
        cores[i] = segment_at(&rig->limbs[i], rig->model->joint_rests[rig->limbs[i].joint]);
        rig->limbs[i].overlaps = sn_find_overlaps(rig, cores, i, UINT64_MAX);
    }
}

static void find_trunk(sn_rig *rig)
{
    const sn_model *model = rig->model;
    sn_transform hips = model->joint_rests[rig->limbs[0].joint];
    sn_vec3 belly = sn_quat_rotate(sn_facing_rotation(model), SN_VEC3_Z);
    if (model->humanoid.found) {
        rig->chest = sn_rig_limb_of(rig, model->humanoid.head);
        rig->headwards = sn_quat_unrotate(hips.rotation, SN_VEC3_Y);
    } else {
        float heaviest = 0;
        for (int i = 1; i < rig->limb_count; i++) {
            float moment = rig->limbs[i].share *
                           sn_vec3_distance(model->joint_rests[rig->limbs[i].joint].position, hips.position);
            if (moment > heaviest) {
                heaviest = moment;
                rig->chest = i;
            }
        }
        sn_vec3 spine = sn_vec3_abs(
            sn_vec3_sub(model->joint_rests[rig->limbs[rig->chest].joint].position, hips.position));
        if (spine.y < sn_maxf(spine.x, spine.z))
            belly = sn_v3(0, -1, 0);
    }
    rig->belly = sn_quat_unrotate(hips.rotation, belly);
}

sn_rig *sn_rig_create(const sn_context *context, const sn_model *model, const sn_limb_override *overrides,
                      int override_count)
{
    sn_scratch *scratch = context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    planner plan = {model, SN_SCRATCH_NEW_ZEROED(scratch, sn_flesh, model->joint_count),
                    SN_SCRATCH_NEW_ZEROED(scratch, bool, model->joint_count), model->humanoid.hips};
    sn_measure_flesh(model, plan.flesh);
    if (model->humanoid.found) {
        for (int joint = 0; joint < model->joint_count; joint++)
            plan.chosen[joint] = sn_joint_role(model, joint) != SN_ROLE_OTHER;
    } else {
        plan.root = find_root(&plan);
        choose_by_flesh(&plan, scratch);
    }
    for (int i = 0; i < override_count; i++)
        plan.chosen[overrides[i].joint] = !overrides[i].removed;
    // The root limb always stays, and nothing above it can have one.
    for (int joint = 0; joint < plan.root; joint++)
        plan.chosen[joint] &= !sn_skeleton_is_under(model->skeleton, plan.root, joint);
    plan.chosen[plan.root] = true;

    size_t count = 0;
    for (int joint = 0; joint < model->joint_count; joint++)
        count += plan.chosen[joint];
    sn_rig *rig = sn_heap_alloc(context->heap, sizeof(sn_rig) + count * sizeof(sn_rig_limb));
    rig->model = model;
    list_limbs(&plan, rig);
    fit_limbs(&plan, rig);
    sn_limit_limbs(rig, scratch);
    for (int i = 0; i < override_count; i++) {
        int limb = find_limb(rig, overrides[i].joint);
        if (limb >= 0) {
            override_capsule(&rig->limbs[limb], &overrides[i]);
            sn_override_limits(rig, limb, &overrides[i]);
        }
    }
    share_mass(rig);
    find_overlaps_at_rest(rig);
    find_trunk(rig);
    sn_scratch_release(scratch, mark);
    return rig;
}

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
    const int most = SN_MAX_LIMBS - MAX_AUTOMATIC_LIMBS;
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
