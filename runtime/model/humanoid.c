// Finds a humanoid in a rig: first its four limbs, by the roles that its file gives, by their names or else
// by their shape, then the trunk that joins them, from the hierarchy.
#include "model/builder.h"

#include "animation/joint_name.h"
#include "model/outline.h"

#include <string.h>

#define SHINS "shin calf lowerleg lowleg legdown leglower knee tibia"
#define THIGHS "thigh upleg upperleg legup legupper femur"
#define FEET "foot ankle"
#define FOREARMS "forearm lowerarm lowarm armlower elbow"
#define HANDS "hand palm fist"
#define HIPS "hips hip pelvis"

_Static_assert(SN_LEFT == 0 && SN_RIGHT == 1, "the sides of sn_joint_name");

typedef struct rig_joint {
    sn_joint_name name;
    sn_vec3 position;
    const char *role; // as its file has it, or NULL
    int parent;
    float area;      // of its own skin
    bool moves_skin; // it, or a joint below it
    bool is_body;    // neither a helper nor a tip, and something of the mesh moves with it
} rig_joint;

typedef struct rig_view {
    const sn_skeleton *skeleton;
    rig_joint *joints;
    int count;
    sn_vec3 size;
} rig_view;

static const sn_humanoid NO_HUMANOID = {
    false, -1, -1, -1, -1, -1, {{-1, -1, -1, -1}, {-1, -1, -1, -1}}, {{-1, -1, -1, -1}, {-1, -1, -1, -1}},
};

static bool is_under(const rig_view *rig, int joint, int ancestor)
{
    return joint >= 0 && ancestor >= 0 && sn_skeleton_is_under(rig->skeleton, joint, ancestor);
}

static bool is_named(const rig_view *rig, int joint, const char *words)
{
    return joint >= 0 && rig->joints[joint].is_body && sn_joint_name_is(&rig->joints[joint].name, words);
}

static float distance(const rig_view *rig, int a, int b)
{
    return sn_vec3_distance(rig->joints[a].position, rig->joints[b].position);
}

static int common_ancestor(const rig_view *rig, int a, int b)
{
    while (a >= 0 && !is_under(rig, b, a))
        a = rig->joints[a].parent;
    return a;
}

static int body_parent(const rig_view *rig, int joint)
{
    do
        joint = rig->joints[joint].parent;
    while (joint >= 0 && !rig->joints[joint].is_body);
    return joint;
}

// The first body joint below `from` on the way to `to`, or -1.
static int next_towards(const rig_view *rig, int from, int to)
{
    int next = -1;
    for (int joint = to; is_under(rig, joint, from) && joint != from; joint = rig->joints[joint].parent)
        if (rig->joints[joint].is_body)
            next = joint;
    return next;
}

// The next joint down a limb: the way to the farthest one.
static int next_along(const rig_view *rig, int from)
{
    int farthest = from;
    for (int joint = from + 1; from >= 0 && joint < rig->count; joint++)
        if (rig->joints[joint].is_body && is_under(rig, joint, from) &&
            distance(rig, joint, from) > distance(rig, farthest, from))
            farthest = joint;
    return next_towards(rig, from, farthest);
}

// The first with such a name, on a side unless that is -1, and below a joint unless that is -1. One that
// moves skin goes before a control of a similar name.
static int find_named(const rig_view *rig, const char *words, int side, int below)
{
    int first = -1;
    for (int joint = below + 1; joint < rig->count; joint++) {
        if (!is_named(rig, joint, words) || (side >= 0 && rig->joints[joint].name.side != side) ||
            (below >= 0 && !is_under(rig, joint, below)) || is_named(rig, joint, "forehead"))
            continue;
        if (rig->joints[joint].moves_skin)
            return joint;
        first = first < 0 ? joint : first;
    }
    return first;
}

// The bone above a knee or an elbow, from its start where it is split into segments of one name.
static int upper_bone(const rig_view *rig, int lower, const char *words)
{
    int upper = lower < 0 ? -1 : body_parent(rig, lower);
    while (is_named(rig, upper, words) && is_named(rig, body_parent(rig, upper), words))
        upper = body_parent(rig, upper);
    return upper;
}

static int first_found(int a, int b)
{
    return a >= 0 ? a : b;
}

static bool name_leg(const rig_view *rig, int side, sn_humanoid_leg *leg)
{
    int thigh = find_named(rig, THIGHS, side, -1);
    leg->shin = first_found(find_named(rig, SHINS, side, thigh),
                            thigh < 0 ? -1 : find_named(rig, "leg", side, thigh));
    leg->thigh = upper_bone(rig, leg->shin, THIGHS);
    if (leg->thigh < 0)
        return false;
    leg->foot = first_found(find_named(rig, FEET, -1, leg->shin),
                            first_found(next_along(rig, leg->shin), find_named(rig, FEET, side, -1)));
    leg->toe = next_along(rig, leg->foot);
    return true;
}

static bool name_arm(const rig_view *rig, int side, sn_humanoid_arm *arm)
{
    arm->forearm = find_named(rig, FOREARMS, side, -1);
    arm->upper_arm = upper_bone(rig, arm->forearm, "arm");
    if (arm->upper_arm < 0)
        return false;
    int wrist = first_found(find_named(rig, "wrist", -1, arm->forearm), next_along(rig, arm->forearm));
    arm->hand = first_found(find_named(rig, HANDS, -1, arm->forearm), wrist);
    return true;
}

static int find_role(const rig_view *rig, const char *role)
{
    for (int joint = 0; joint < rig->count; joint++)
        if (rig->joints[joint].role && strcmp(rig->joints[joint].role, role) == 0)
            return joint;
    return -1;
}

static bool is_chain(const rig_view *rig, int upper, int lower, int end)
{
    return is_under(rig, lower, upper) && is_under(rig, end, lower);
}

static bool read_limbs(const rig_view *rig, int side, sn_humanoid_arm *arm, sn_humanoid_leg *leg)
{
    bool is_left = side == SN_LEFT;
    *arm = (sn_humanoid_arm){-1, find_role(rig, is_left ? "upper_arm_l" : "upper_arm_r"),
                             find_role(rig, is_left ? "forearm_l" : "forearm_r"),
                             find_role(rig, is_left ? "hand_l" : "hand_r")};
    *leg = (sn_humanoid_leg){
        find_role(rig, is_left ? "thigh_l" : "thigh_r"), find_role(rig, is_left ? "shin_l" : "shin_r"),
        find_role(rig, is_left ? "foot_l" : "foot_r"), find_role(rig, is_left ? "toe_l" : "toe_r")};
    return is_chain(rig, arm->upper_arm, arm->forearm, arm->hand) &&
           is_chain(rig, leg->thigh, leg->shin, leg->foot) &&
           (leg->toe < 0 || is_under(rig, leg->toe, leg->foot));
}

// The body joint farthest along a direction, of those below neither of two others.
static int extreme(const rig_view *rig, sn_vec3 direction, int not_below, int nor_below)
{
    int best = -1;
    for (int joint = 0; joint < rig->count; joint++)
        if (rig->joints[joint].is_body && !is_under(rig, joint, not_below) &&
            !is_under(rig, joint, nor_below) &&
            (best < 0 || sn_vec3_dot(sn_vec3_sub(rig->joints[joint].position, rig->joints[best].position),
                                     direction) > 0))
            best = joint;
    return best;
}

// A limb's two bones are the longest neighbours on the way from the trunk to its tip.
static bool split_limb(const rig_view *rig, int trunk, int tip, int *upper, int *lower, int *end)
{
    float best = -1;
    for (int a = next_towards(rig, trunk, tip); a >= 0; a = next_towards(rig, a, tip)) {
        int b = next_towards(rig, a, tip), c = next_towards(rig, b, tip);
        float shorter = c < 0 ? 0 : sn_minf(distance(rig, a, b), distance(rig, b, c));
        if (b >= 0 && shorter > best) {
            best = shorter;
            *upper = a;
            *lower = b;
            *end = c;
        }
    }
    return best >= 0;
}

// The lowest joint on one side of the middle. A root on the floor is not a foot, so only leaves count.
static int lowest_leaf(const rig_view *rig, sn_vec3 middle, sn_vec3 side)
{
    int best = -1;
    for (int joint = 0; joint < rig->count; joint++) {
        sn_vec3 position = rig->joints[joint].position;
        if (rig->joints[joint].is_body && sn_vec3_dot(sn_vec3_sub(position, middle), side) > 0 &&
            (best < 0 || position.y < rig->joints[best].position.y) && next_along(rig, joint) < 0)
            best = joint;
    }
    return best;
}

// Tries the figure as standing with its left towards `left`.
static bool shape_limbs(const rig_view *rig, sn_vec3 left, sn_humanoid *found)
{
    int top = extreme(rig, SN_VEC3_Y, -1, -1);
    float depth = fabsf(sn_vec3_dot(rig->size, sn_vec3_cross(left, SN_VEC3_Y)));
    if (top < 0 || depth > 1.3f * rig->size.y) // a dinosaur is no humanoid
        return false;
    sn_vec3 sides[2] = {left, sn_vec3_negate(left)};
    int toes[2], fingers[2];
    for (int side = 0; side < 2; side++)
        toes[side] = lowest_leaf(rig, rig->joints[top].position, sides[side]);
    for (int side = 0; side < 2; side++) {
        sn_humanoid_leg *leg = &found->legs[side];
        if (!split_limb(rig, common_ancestor(rig, toes[0], toes[1]), toes[side], &leg->thigh, &leg->shin,
                        &leg->foot))
            return false;
        leg->toe = next_along(rig, leg->foot);
    }
    for (int side = 0; side < 2; side++)
        fingers[side] = extreme(rig, sides[side], found->legs[0].thigh, found->legs[1].thigh);
    for (int side = 0; side < 2; side++) {
        sn_humanoid_arm *arm = &found->arms[side];
        if (!split_limb(rig, common_ancestor(rig, fingers[0], fingers[1]), fingers[side], &arm->upper_arm,
                        &arm->forearm, &arm->hand))
            return false;
    }
    // Toes, where there are any, say which way is forward; the left is up x forward.
    const sn_humanoid_leg *leg = &found->legs[SN_LEFT];
    sn_vec3 foot = leg->toe < 0
                       ? SN_VEC3_ZERO
                       : sn_vec3_sub(rig->joints[leg->toe].position, rig->joints[leg->foot].position);
    sn_vec3 across =
        sn_vec3_sub(rig->joints[leg->thigh].position, rig->joints[found->legs[SN_RIGHT].thigh].position);
    return sn_vec3_dot(sn_vec3_cross(SN_VEC3_Y, foot), left) >= 0 &&
           sn_vec3_dot(sn_vec3_normalize(across), left) > 0.7f;
}

static bool find_hips(const rig_view *rig, sn_humanoid *found)
{
    int left = found->legs[SN_LEFT].thigh, right = found->legs[SN_RIGHT].thigh;
    int fork = common_ancestor(rig, common_ancestor(rig, left, right), found->chest);
    found->hips = fork;
    for (int joint = fork; joint >= 0; joint = rig->joints[joint].parent)
        if (is_named(rig, joint, HIPS))
            found->hips = joint;
    if (is_under(rig, fork, find_role(rig, "hips")))
        found->hips = find_role(rig, "hips");

    found->spine = fork == found->chest ? fork : next_towards(rig, fork, found->chest);
    while (found->spine != found->chest && is_named(rig, found->spine, HIPS))
        found->spine = next_towards(rig, found->spine, found->chest);
    return found->spine >= 0;
}

static bool find_head(const rig_view *rig, int fork, sn_humanoid *found)
{
    int given = find_role(rig, "head");
    found->head = is_under(rig, given, fork) ? given : find_named(rig, "head", -1, fork);
    if (found->head < 0) {
        int top = extreme(rig, SN_VEC3_Y, next_towards(rig, fork, found->arms[0].upper_arm),
                          next_towards(rig, fork, found->arms[1].upper_arm));
        int first = next_towards(rig, fork, top);
        found->head = first_found(next_towards(rig, first, top), first);
        // A neck may have many joints, and hair may stand higher: the head has the most skin.
        for (int joint = next_towards(rig, found->head, top); joint >= 0;
             joint = next_towards(rig, joint, top))
            if (rig->joints[joint].area > rig->joints[found->head].area)
                found->head = joint;
    }
    int neck = next_towards(rig, fork, found->head);
    // Where the arms hang from the hips, the way to the head starts with the back.
    const float back = 0.75f; // of the way to the shoulders
    float shoulders = rig->joints[found->arms[0].upper_arm].position.y - rig->joints[fork].position.y;
    while (fork == found->hips && neck != found->head &&
           rig->joints[neck].position.y - rig->joints[fork].position.y < back * shoulders)
        neck = next_towards(rig, neck, found->head);
    found->neck = neck == found->head ? -1 : neck;
    return found->head >= 0;
}

// The legs must carry on from the trunk, not stand across it as an animal's do.
static bool is_upright(const rig_view *rig, const sn_humanoid *found)
{
    sn_vec3 trunk = sn_vec3_sub(rig->joints[found->head].position, rig->joints[found->hips].position);
    sn_vec3 legs = SN_VEC3_ZERO;
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_leg *leg = &found->legs[side];
        legs = sn_vec3_add(legs, sn_vec3_sub(rig->joints[leg->thigh].position,
                                             rig->joints[first_found(leg->foot, leg->shin)].position));
    }
    return sn_vec3_dot(sn_vec3_normalize(trunk), sn_vec3_normalize(legs)) > 0.7f;
}

static bool are_apart(const rig_view *rig, const sn_humanoid *found)
{
    int roots[] = {found->arms[0].upper_arm, found->arms[1].upper_arm, found->legs[0].thigh,
                   found->legs[1].thigh, found->head};
    for (int a = 0; a < 5; a++)
        for (int b = 0; b < 5; b++)
            if (a != b && is_under(rig, roots[a], roots[b]))
                return false;
    return true;
}

static bool find_trunk(const rig_view *rig, sn_humanoid *found)
{
    int fork = common_ancestor(rig, found->arms[SN_LEFT].upper_arm, found->arms[SN_RIGHT].upper_arm);
    if (fork < 0)
        return false;
    found->chest =
        is_named(rig, fork, "neck") ? body_parent(rig, fork) : fork; // 3ds Max hangs the arms from the neck
    for (int side = 0; side < 2; side++) {
        int above = body_parent(rig, found->arms[side].upper_arm);
        found->arms[side].shoulder = above != fork && is_under(rig, above, fork) ? above : -1;
    }
    return find_hips(rig, found) && find_head(rig, fork, found) && are_apart(rig, found) &&
           is_upright(rig, found);
}

// Some rigs name their sides as the viewer sees them. Then the feet point the wrong way.
static bool is_mirrored(const sn_model *model, const sn_humanoid *found)
{
    const sn_transform *rests = model->joint_rests;
    sn_vec3 left =
        sn_vec3_sub(rests[found->legs[SN_LEFT].thigh].position, rests[found->legs[SN_RIGHT].thigh].position);
    sn_vec3 forward = sn_vec3_normalize(sn_vec3_cross(left, SN_VEC3_Y));
    for (const sn_humanoid_leg *leg = found->legs; leg < found->legs + 2; leg++) {
        int tip = first_found(leg->toe, leg->foot);
        if (tip < 0 || sn_skin_of(model, tip)->area == 0)
            return false;
        const float least = 0.1f; // of the thigh
        sn_vec3 foot = sn_vec3_sub(sn_skin_of(model, tip)->center, rests[leg->foot].position);
        if (sn_vec3_dot(foot, forward) >
            -least * sn_vec3_distance(rests[leg->thigh].position, rests[leg->shin].position))
            return false;
    }
    return true;
}

static sn_humanoid with_sides_swapped(sn_humanoid body)
{
    sn_humanoid swapped = body;
    for (int side = 0; side < 2; side++) {
        swapped.arms[side] = body.arms[1 - side];
        swapped.legs[side] = body.legs[1 - side];
    }
    return swapped;
}

static sn_humanoid find_humanoid(sn_model_builder *builder, const rig_view *rig)
{
    sn_humanoid found = NO_HUMANOID;
    found.found = read_limbs(rig, SN_LEFT, &found.arms[SN_LEFT], &found.legs[SN_LEFT]) &&
                  read_limbs(rig, SN_RIGHT, &found.arms[SN_RIGHT], &found.legs[SN_RIGHT]) &&
                  find_trunk(rig, &found);
    if (found.found)
        return found;
    if (find_role(rig, "hips") >= 0)
        SN_BUILDER_WARN(builder,
                        "its map of bones is ignored, as it does not make an upright body with whole limbs");
    found.found = name_leg(rig, SN_LEFT, &found.legs[SN_LEFT]) &&
                  name_leg(rig, SN_RIGHT, &found.legs[SN_RIGHT]) &&
                  name_arm(rig, SN_LEFT, &found.arms[SN_LEFT]) &&
                  name_arm(rig, SN_RIGHT, &found.arms[SN_RIGHT]) && find_trunk(rig, &found);
    if (found.found && is_mirrored(builder->model, &found))
        return with_sides_swapped(found);
    const sn_vec3 lefts[] = {{1, 0, 0}, {-1, 0, 0}, {0, 0, -1}, {0, 0, 1}};
    for (int i = 0; i < 4 && !found.found; i++)
        found.found = shape_limbs(rig, lefts[i], &found) && find_trunk(rig, &found);
    return found.found ? found : NO_HUMANOID;
}

// A joint that moves no vertex, and whose name does not make it part of a limb, is a control of some kind.
static void mark_body(const sn_model *model, rig_view *rig)
{
    bool has_skin = false;
    for (int i = 0; i < model->mesh_count; i++)
        has_skin |= model->meshes[i].influences && model->meshes[i].joint < 0;
    for (int i = 0; i < model->bone_count; i++)
        rig->joints[model->bones[i].joint].is_body = true;
    for (int i = rig->count - 1; i >= 0; i--) {
        rig_joint *joint = &rig->joints[i];
        joint->is_body |=
            !has_skin || sn_joint_name_is(&joint->name,
                                          SHINS " leg " FEET " " FOREARMS " " HANDS " head toe toes toebase");
        joint->is_body |= joint->role != NULL;
        joint->moves_skin |= joint->area > 0;
        if (joint->moves_skin && joint->parent >= 0)
            rig->joints[joint->parent].moves_skin = true;
        if (joint->is_body && joint->parent >= 0)
            rig->joints[joint->parent].is_body = true;
        joint->is_body &= joint->role || (!joint->name.is_helper && !joint->name.is_tip);
    }
}

bool sn_build_humanoid(sn_model_builder *builder)
{
    sn_model *model = builder->model;
    rig_view rig = {model->skeleton, SN_ARENA_NEW(builder->scratch, rig_joint, model->joint_count),
                    model->joint_count, sn_aabb_size(model->bounds)};
    model->humanoid = NO_HUMANOID;
    if (!rig.joints || !sn_measure_skins(builder))
        return false;
    for (int i = 0; i < rig.count; i++)
        rig.joints[i] = (rig_joint){sn_joint_name_parse(sn_skeleton_joint_name(rig.skeleton, i)),
                                    model->joint_rests[i].position, sn_source_of_joint(builder, i)->role,
                                    sn_skeleton_parent(rig.skeleton, i), sn_skin_of(model, i)->area};
    mark_body(model, &rig);
    model->humanoid = find_humanoid(builder, &rig);
    return true;
}
