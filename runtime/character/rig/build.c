// Chooses the joints that get limbs, and puts the plan together.
#include "character/rig/build.h"
#include "character/rig/hulls.h"
#include "character/rig/limits.h"
#include "character/rig/overlaps.h"
#include "character/rig/overrides.h"
#include "character/rig/proportions.h"
#include "character/rig/roles.h"
#include "character/rig/shapes.h"
#include "core/assert.h"
#include "core/scratch.h"
#include <sinew/animation/pose.h>

static const double MIN_FLESH =
    0.008; // of the whole surface: a joint that moves less is a finger, an ear or a control bone
static const double TWIN_FLESH =
    1.05; // areas within this ratio are a left and right pair, which is merged together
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
        if (left <= SN_MAX_AUTOMATIC_LIMBS && areas[least] > MIN_FLESH * total && !is_twin)
            break;
        last_merged = is_twin ? 0 : areas[least];
        plan->chosen[least] = false;
        areas[chosen_above(plan, least)] += areas[least];
    }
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
            int parent = joint == plan->root ? -1 : sn_maxi(sn_rig_find_limb(rig, above), 0);
            bool detached =
                parent >= 0 && !sn_skeleton_is_under(model->skeleton, joint, rig->limbs[parent].joint);
            rig->limbs[rig->limb_count++] =
                (sn_rig_limb){.joint = joint, .parent = parent, .detached = detached};
        }
    }
}

static void fit_limbs(const planner *plan, sn_rig *rig, sn_scratch *scratch)
{
    const sn_skeleton *skeleton = plan->model->skeleton;
    sn_pose rest =
        sn_pose_init(skeleton, SN_SIMD_SCALAR, sn_scratch_alloc(scratch, sn_pose_size(skeleton, true)), true);
    sn_pose_update(&rest);
    for (int i = 0; i < rig->limb_count; i++) {
        sn_flesh flesh = {0};
        for (int joint = 0; joint < plan->model->joint_count; joint++)
            if (rig->carriers[joint] == i)
                sn_flesh_add(&flesh, &plan->flesh[joint]);
        sn_fit_limb(rig, i, &flesh);
        sn_choose_hull(rig, i, &rest);
    }
}

static float volume_of(const sn_rig_limb *limb)
{
    return SN_PI * limb->radius * limb->radius * (limb->length - 2 * limb->radius / 3);
}

// Mass goes by volume. For a humanoid that is blended with a person's proportions, since a cartoon's huge
// head would anchor the other limbs.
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
    SN_ASSERT(count <= SN_MAX_LIMBS); // sets of limbs are the bits of one word
    sn_rig *rig = sn_heap_alloc(context->heap,
                                sizeof(sn_rig) + count * sizeof(sn_rig_limb) + (size_t)model->joint_count);
    rig->model = model;
    list_limbs(&plan, rig);
    SN_ASSERT(rig->limb_count == (int)count && rig->limbs[0].joint == plan.root);
    rig->carriers = (signed char *)(rig->limbs + count);
    for (int joint = 0; joint < model->joint_count; joint++)
        rig->carriers[joint] = (signed char)sn_rig_find_limb(rig, chosen_above(&plan, joint));
    fit_limbs(&plan, rig, scratch);
    sn_limit_limbs(rig, scratch);
    for (int i = 0; i < override_count; i++) {
        int limb = sn_rig_find_limb(rig, overrides[i].joint);
        if (limb >= 0) {
            sn_override_capsule(&rig->limbs[limb], &overrides[i]);
            sn_override_limits(rig, limb, &overrides[i]);
        }
    }
    share_mass(rig);
    sn_find_overlaps_in_rest_pose(rig);
    find_trunk(rig);
    sn_scratch_release(scratch, mark);
    return rig;
}
