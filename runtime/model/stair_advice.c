// A file's units are often not a game's, so a model is judged as if it were as tall as a person.
#include "model/stair_advice.h"

#include "model/legs.h"
#include "model/outline.h"

#include <sinew/core/error.h>

#define USE_A_RAMP "give stairs a ramp to collide with"

static const float PERSON_HEIGHT = 1.8f, USUAL_STEP = 0.17f; // metres
static const float STEP_PER_LEG = 0.3f;  // the highest step that a leg takes without the hips having to jump
static const float LONGEST_HAND = 0.45f; // metres from the wrist; more than that hangs down to the treads

typedef struct walker {
    const sn_model *model;
    float scale; // to a person's height
    int leg_count;
    sn_model_leg legs[SN_MAX_MODEL_LEGS];
} walker;

// Each check returns false with its advice, as a function that fails does.
typedef bool stair_check(const walker *body, sn_error *advice);

static sn_vec3 rest_of(const walker *body, int joint)
{
    return body->model->joint_rests[joint].position;
}

static bool check_leg_length(const walker *body, sn_error *advice)
{
    sn_model_leg stumps[SN_MAX_MODEL_LEGS];
    if (body->leg_count == 0)
        return sn_model_stumps(body->model, stumps) == 0 ||
               sn_fail(advice, "legs with no ankles are not steered onto treads, so they hover or cut "
                               "corners; " USE_A_RAMP);
    const sn_model_leg *leg = body->legs;
    float length = body->scale * (sn_vec3_distance(rest_of(body, leg->thigh), rest_of(body, leg->shin)) +
                                  sn_vec3_distance(rest_of(body, leg->shin), rest_of(body, leg->foot)));
    return STEP_PER_LEG * length >= USUAL_STEP ||
           sn_fail(
               advice,
               "at a height of %.1f m its legs are %.2f m long, which is short for a step of %.0f cm, so its "
               "feet may hover; keep steps under %.0f cm at that size, or " USE_A_RAMP,
               (double)(body->scale * sn_aabb_size(body->model->bounds).y), (double)length,
               (double)(100 * USUAL_STEP), (double)floorf(100 * STEP_PER_LEG * length));
}

static bool is_in_limb(const walker *body, int joint)
{
    for (int side = 0; side < 2; side++) {
        int forearm = body->model->humanoid.arms[side].forearm;
        if (forearm >= 0 && sn_skeleton_is_under(body->model->skeleton, joint, forearm))
            return true;
    }
    for (const sn_model_leg *leg = body->legs; leg < body->legs + body->leg_count; leg++)
        if (sn_skeleton_is_under(body->model->skeleton, joint, leg->thigh) ||
            sn_skeleton_is_under(body->model->skeleton, joint, leg->foot))
            return true;
    return false;
}

// On the way down, the tread behind is a step higher than the feet.
static bool check_hem(const walker *body, sn_error *advice)
{
    const sn_model *model = body->model;
    for (int joint = 0; model->humanoid.found && body->leg_count > 0 && joint < model->joint_count; joint++) {
        const sn_joint_skin *skin = sn_skin_of(model, joint);
        if (skin->area > 0 && !is_in_limb(body, joint) &&
            body->scale * (skin->bounds.min.y - model->bounds.min.y) < USUAL_STEP)
            return sn_fail(
                advice,
                "the skin on \"%.60s\" hangs lower than a step is high, as a cape or a low belly does, so it "
                "cuts into treads or lifts the feet off them; load it with exclude if it is a mesh of "
                "its own, or " USE_A_RAMP,
                sn_skeleton_joint_name(model->skeleton, joint));
    }
    return true;
}

static bool check_hands(const walker *body, sn_error *advice)
{
    const sn_model *model = body->model;
    for (int side = 0; model->humanoid.found && side < 2; side++) {
        int hand = model->humanoid.arms[side].hand, count = 0;
        const int *joints = hand >= 0 ? sn_skeleton_subtree(model->skeleton, hand, &count) : NULL;
        for (int i = 0; i < count; i++) {
            const sn_joint_skin *skin = sn_skin_of(model, joints[i]);
            for (int k = 0; k < skin->point_count; k++)
                if (body->scale * sn_vec3_distance(skin->points[k].rest, rest_of(body, hand)) > LONGEST_HAND)
                    return sn_fail(
                        advice,
                        "the skin on \"%.60s\" reaches far from the wrist, as a sword does, and may cut "
                        "into treads; load it with exclude if it is a mesh of its own, and attach it",
                        sn_skeleton_joint_name(model->skeleton, joints[i]));
        }
    }
    return true;
}

void sn_advise_on_stairs(const sn_model *model, void (*say)(void *user, const char *advice), void *user)
{
    static stair_check *const checks[] = {check_leg_length, check_hem, check_hands};
    sn_vec3 size = sn_aabb_size(model->bounds);
    if (model->joint_count < 2 || model->mesh_count == 0 || size.y <= 0)
        return;
    // A long creature is judged at a length of 3 m.
    walker body = {model, sn_minf(PERSON_HEIGHT / size.y, model->humanoid.found ? INFINITY : 3 / size.z)};
    body.leg_count = sn_model_legs(model, body.legs);
    for (size_t i = 0; i < sizeof checks / sizeof *checks; i++) {
        sn_error advice;
        if (!checks[i](&body, &advice))
            say(user, advice.message);
    }
}
