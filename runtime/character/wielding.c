#include "character/wielding.h"
#include "character/rig/roles.h"
#include <sinew/physics/body.h>
#include <sinew/physics/inspect.h>

static const float HEAVIEST = 0.05f; // of its mass
static const float WRIST_LEVER =
    0.008f;                        // of its height: times its weight, the 10 N m that a person's wrist holds
static const float RESERVE = 2.5f; // times that torque, which a wrist gives for a moment in a swing

static bool is_hand(const sn_rig *rig, int limb)
{
    const sn_humanoid *body = &rig->model->humanoid;
    for (int side = 0; side < 2 && body->found; side++)
        if (body->arms[side].hand >= 0 && limb == sn_rig_limb_of(rig, body->arms[side].hand))
            return true;
    return false;
}

// Loose, light, and tied to nothing but this hand.
static bool is_handy(const sn_clasp *clasp, const sn_world *world, const sn_figure *figure)
{
    sn_joint_id joints[2];
    return sn_body_is_alive(world, clasp->held) && !sn_body_owner(world, clasp->held) &&
           sn_body_get_type(world, clasp->held) == SN_BODY_DYNAMIC &&
           sn_body_mass(world, clasp->held) < HEAVIEST * figure->mass &&
           sn_body_joints(world, clasp->held, joints, 2) == 1 && clasp->is_closed;
}

void sn_wield(sn_clasp *clasp, sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
              int limb)
{
    const sn_world *world = env->world;
    clasp->wrist_torque = 0;
    if (clasp->is_strap || !is_hand(ragdoll->rig, limb) || !is_handy(clasp, world, figure))
        return;
    float mass = sn_body_mass(world, clasp->held), most = WRIST_LEVER * figure->height * figure->mass;
    float arm = sn_vec3_distance(sn_body_center_of_mass(world, clasp->held), sn_clasp_point(clasp, env));
    if (mass * arm > most)
        return;
    sn_mat3 own = sn_body_inertia(world, clasp->held);
    float inertia = 0.5f * (own.x.x + own.y.y + own.z.z); // no less than that about any axis
    clasp->wrist_torque = RESERVE * 9.81f * most;
    clasp->held_inertia = inertia + mass * arm * arm;
    for (; !sn_limb_is_trunk(ragdoll->rig, limb); limb = ragdoll->rig->limbs[limb].parent) {
        sn_limb *part = &ragdoll->limbs[limb];
        sn_vec3 joint = sn_transform_point(sn_body_transform(world, part->body), part->frame.position);
        float reach = sn_vec3_distance(joint, sn_body_center_of_mass(world, clasp->held));
        part->held_inertia += inertia + mass * reach * reach;
        part->held_torque = clasp->wrist_torque;
    }
}

void sn_unburden_arms(sn_ragdoll *ragdoll)
{
    for (int i = 0; ragdoll && i < ragdoll->count; i++)
        ragdoll->limbs[i].held_inertia = ragdoll->limbs[i].held_torque = 0;
}
