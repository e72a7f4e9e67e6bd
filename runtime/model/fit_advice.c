#include "model/fit_advice.h"

#include "model/builder.h"
#include "model/legs.h"
#include "model/outline.h"

#include <sinew/core/error.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const float STRAY_SKIN = 0.02f; // of the surface
// Of the model's height.
static const float LARGE_PROP = 0.2f, OFF_FLOOR = 0.03f, BURIED = 0.25f;

// Each check returns false with its advice, as a function that fails does.
typedef bool fit_check(const sn_model *model, sn_error *advice);

static const char *name_of(const sn_model *model, int joint)
{
    return sn_skeleton_joint_name(model->skeleton, joint);
}

// The joint that a ragdoll hangs from: the hips, or the root with the most skin.
static int trunk_of(const sn_model *model)
{
    int trunk = model->humanoid.found ? model->humanoid.hips : 0;
    for (int joint = 1; !model->humanoid.found && joint < model->joint_count; joint++)
        if (sn_skeleton_parent(model->skeleton, joint) < 0 &&
            sn_skin_area_under(model, joint) > sn_skin_area_under(model, trunk))
            trunk = joint;
    return trunk;
}

static bool is_carried(const sn_model *model, int joint, int trunk)
{
    for (const sn_humanoid_leg *leg = model->humanoid.legs; leg < model->humanoid.legs + 2; leg++)
        if (leg->foot >= 0 && sn_skeleton_is_under(model->skeleton, joint, leg->foot))
            return true;
    return sn_skeleton_is_under(model->skeleton, joint, trunk);
}

static bool check_stray_skin(const sn_model *model, sn_error *advice)
{
    int trunk = trunk_of(model), worst = -1;
    float total = 0, stray = 0;
    for (int joint = 0; joint < model->joint_count; joint++) {
        float area = sn_skin_of(model, joint)->area;
        total += area;
        if (is_carried(model, joint, trunk))
            continue;
        stray += area;
        if (worst < 0 || area > sn_skin_of(model, worst)->area)
            worst = joint;
    }
    if (stray <= STRAY_SKIN * total)
        return true;
    if (sn_skeleton_is_under(model->skeleton, trunk, worst))
        return sn_fail(
            advice,
            "%.0f%% of its skin will not fall with the body, as it is on \"%.60s\", which is above "
            "\"%.60s\"; weight that skin to the body's joints",
            (double)(100 * stray / total), name_of(model, worst), name_of(model, trunk));
    return sn_fail(advice,
                   "%.0f%% of its skin will not fall with the body, as it is on joints that are not below "
                   "\"%.60s\"; give them limbs, as in rig = { [\"%.60s\"] = true }, or load it with exclude",
                   (double)(100 * stray / total), name_of(model, trunk), name_of(model, worst));
}

static bool check_props(const sn_model *model, sn_error *advice)
{
    char names[300];
    size_t length = 0;
    int last = -1;
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        const char *name = model->nodes[mesh->node].name;
        if (mesh->node == last || sn_is_body_mesh(model, mesh) || length + strlen(name) + 5 > sizeof names ||
            sn_vec3_largest(sn_aabb_size(mesh->bounds)) <= LARGE_PROP * sn_aabb_size(model->bounds).y)
            continue;
        length +=
            (size_t)snprintf(names + length, sizeof names - length, "%s\"%s\"", last < 0 ? "" : ", ", name);
        last = mesh->node;
    }
    return last < 0 || sn_fail(advice,
                               "it has props that are no part of a limb, and so pass through the ground; "
                               "load it with exclude = { %s }, and attach bodies in their place",
                               names);
}

static bool check_legs(const sn_model *model, sn_error *advice)
{
    sn_model_leg legs[SN_MAX_MODEL_LEGS];
    int count = sn_model_legs(model, legs);
    sn_vec3 size = sn_aabb_size(model->bounds);
    if (count == 0 && sn_model_stumps(model, legs) > 0)
        return sn_fail(advice,
                       "its legs have no ankles, so feet = true keeps them on the ground but cannot stop "
                       "them sliding; for that, export it with a thigh, a shin and a foot in each leg");
    if (count == 0)
        return sn_fail(
            advice,
            "no legs with knees were found, so no joint of its ragdoll is a knee and feet = true moves only "
            "its whole body; if it has legs, set rig = { knee = { hinge = { low, high } } } and feet = { "
            "legs = "
            "{ { thigh, shin, foot }, ... } }");
    return model->humanoid.found || count > 2 || size.z > size.y ||
           sn_fail(advice,
                   "it stands on two legs but is no humanoid, so it cannot take another rig's clips and "
                   "its joints have rough limits; name its arms, legs and head as Mixamo does, or set "
                   "the limits with rig");
}

static float lowest_at_start(const sn_model *model, int clip, sn_affine *joints)
{
    float lowest = INFINITY;
    if (!sn_model_sample(model, clip, 0, joints))
        return lowest;
    for (const sn_mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++)
        for (int vertex = 0; sn_is_body_mesh(model, mesh) && vertex < mesh->vertex_count; vertex++)
            lowest = sn_minf(lowest, sn_model_skin_vertex(model, mesh, vertex, joints).y);
    return lowest;
}

// A rig may rest a little off the floor if its clips put it there.
static bool check_floor(const sn_model *model, sn_error *advice)
{
    enum { STUDIED_CLIPS = 8 };
    float tolerance = OFF_FLOOR * sn_aabb_size(model->bounds).y, lowest = model->bounds.min.y;
    sn_affine *joints = malloc((size_t)model->joint_count * sizeof *joints);
    int clips = sn_mini(model->clip_count, STUDIED_CLIPS);
    bool stands = !joints || model->mesh_count == 0 || fabsf(lowest) <= tolerance;
    for (int i = 0; i < clips && !stands; i++)
        stands = fabsf(lowest_at_start(model, i * model->clip_count / clips, joints)) <= tolerance;
    free(joints);
    if (stands && model->mesh_count > 0 && lowest < -BURIED * sn_aabb_size(model->bounds).y)
        return sn_fail(advice,
                       "its clips stand on its origin, but its rest pose reaches %.2f m below; keep a clip "
                       "playing, or export it standing on the origin",
                       (double)-lowest);
    return stands ||
           sn_fail(advice,
                   "its lowest point is %.2f m %s its origin, where a character's feet are; unless it "
                   "flies or swims, export it standing on the origin",
                   (double)fabsf(lowest), lowest > 0 ? "above" : "below");
}

void sn_advise_on_fit(const sn_model *model, void (*say)(void *user, const char *advice), void *user)
{
    static fit_check *const checks[] = {check_stray_skin, check_props, check_legs, check_floor};
    for (size_t i = 0; model->joint_count > 1 && i < sizeof checks / sizeof *checks; i++) {
        sn_error advice;
        if (!checks[i](model, &advice))
            say(user, advice.message);
    }
}
