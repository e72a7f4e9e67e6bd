#include "character/ragdoll/options.h"

#include "character/common/poses.h"
#include "core/assert.h"

#include <string.h>

// Its address marks a payload that holds a checked sn_ragdoll_def.
static const char PAYLOAD_TYPE[] = "sn_ragdoll_def";

sn_ragdoll_def sn_default_ragdoll_def(void)
{
    return (sn_ragdoll_def){.root = -1};
}

static bool add_part(sn_ragdoll_def *def, const char *joint, bool is_root, float strength, sn_error *error)
{
    if (def->part_count < 0 || def->part_count >= SN_MAX_RAGDOLL_PARTS)
        return sn_fail(error, "a ragdoll can name at most %d roots and strengths", SN_MAX_RAGDOLL_PARTS);
    if (strlen(joint) >= SN_RAGDOLL_NAME_SIZE)
        return sn_fail(error, "a ragdoll cannot name a joint of more than %d bytes",
                       SN_RAGDOLL_NAME_SIZE - 1);
    sn_ragdoll_part *part = &def->parts[def->part_count++];
    *part = (sn_ragdoll_part){.is_root = is_root, .strength = strength};
    memcpy(part->joint, joint, strlen(joint) + 1);
    return true;
}

bool sn_ragdoll_def_add_root(sn_ragdoll_def *def, const char *joint, sn_error *error)
{
    return add_part(def, joint, true, 0, error);
}

bool sn_ragdoll_def_add_strength(sn_ragdoll_def *def, const char *joint, float strength, sn_error *error)
{
    return add_part(def, joint, false, strength, error);
}

static bool check_parts(const sn_ragdoll_def *def, sn_error *error)
{
    if (def->part_count < 0 || def->part_count > SN_MAX_RAGDOLL_PARTS)
        return sn_fail(error, "part_count must be from 0 to %d", SN_MAX_RAGDOLL_PARTS);
    for (const sn_ragdoll_part *part = def->parts; part < def->parts + def->part_count; part++) {
        if (!memchr(part->joint, 0, sizeof part->joint))
            return sn_fail(error, "the name of a ragdoll's part has no end");
        if (!(part->strength >= 0 && part->strength <= 1))
            return sn_fail(error, "the strength of \"%s\" must be from 0 to 1, not %g", part->joint,
                           part->strength);
    }
    return true;
}

bool sn_check_ragdoll_joints(const sn_ragdoll_def *def, const sn_model *model, sn_error *error)
{
    for (int i = 0; i < def->part_count; i++)
        if (sn_skeleton_find(model->skeleton, def->parts[i].joint, error) < 0)
            return false;
    return def->root == -1 || sn_check_joint(model, def->root, "root", error);
}

uint64_t sn_limbs_to_free(const sn_ragdoll_def *def, const sn_rig *rig)
{
    uint64_t limbs = def->root >= 0 ? sn_rig_limbs_under(rig, def->root) : 0;
    for (int i = 0; i < def->part_count; i++)
        if (def->parts[i].is_root)
            limbs |= sn_rig_limbs_under(rig, sn_model_find_joint(rig->model, def->parts[i].joint));
    return limbs ? limbs : sn_rig_limbs_under(rig, -1);
}

// Subtrees nest, so the nearest one above a limb is the smallest that holds it.
void sn_limb_strengths(const sn_ragdoll_def *def, const sn_rig *rig, float *strengths)
{
    uint64_t smallest[SN_MAX_LIMBS];
    for (int i = 0; i < rig->limb_count; i++) {
        strengths[i] = def->strength;
        smallest[i] = UINT64_MAX;
    }
    for (const sn_ragdoll_part *part = def->parts; part < def->parts + def->part_count; part++) {
        uint64_t limbs =
            part->is_root ? 0 : sn_rig_limbs_under(rig, sn_model_find_joint(rig->model, part->joint));
        for (int i = 0; i < rig->limb_count; i++) {
            if ((limbs >> i & 1) && !(limbs & ~smallest[i])) {
                strengths[i] = part->strength;
                smallest[i] = limbs;
            }
        }
    }
}

bool sn_check_ragdoll_options(const sn_ragdoll_def *def, sn_error *error)
{
    if (!(def->strength >= 0 && def->strength <= 1))
        return sn_fail(error, "strength must be from 0 to 1, not %g", def->strength);
    if (!(def->fade >= 0 && isfinite(def->fade) && def->gravity_delay >= 0 && isfinite(def->gravity_delay)))
        return sn_fail(error, "fade and gravity_delay must be seconds, and not negative");
    return check_parts(def, error);
}

bool sn_make_ragdoll_state(sn_state_def *state, const sn_ragdoll_def *def, sn_error *error)
{
    if (def->root != -1 || def->fade != 0)
        return sn_fail(
            error,
            "a ragdoll state takes its root from the state's ragdoll.root, and its fade from the transition");
    if (!sn_check_ragdoll_options(def, error))
        return false;
    state->kind = SN_STATE_RAGDOLL;
    state->payload = (sn_state_payload){
        PAYLOAD_TYPE,
        def,
        sizeof *def,
        {offsetof(sn_ragdoll_def, parts[0].joint), sizeof(sn_ragdoll_part), (size_t)def->part_count}};
    // A root tells the animator that the rest of the body plays on.
    for (int i = 0; i < def->part_count && !state->ragdoll.root; i++)
        if (def->parts[i].is_root)
            state->ragdoll.root = def->parts[i].joint;
    return true;
}

sn_ragdoll_def sn_ragdoll_of_state(const sn_animator_status *status)
{
    sn_ragdoll_def def = sn_default_ragdoll_def();
    if (status->payload.type == PAYLOAD_TYPE) {
        SN_ASSERT(status->payload.size == sizeof def);
        memcpy(&def, status->payload.bytes, sizeof def);
    } else {
        def.strength = status->ragdoll_strength;
        def.gravity_delay = status->ragdoll_gravity_delay;
    }
    def.root = status->ragdoll_root;
    def.fade = status->fade;
    return def;
}
