// The joints between free limbs, and the motors that make them follow the animation.
//
// A joint is fitted to the pose and not only to the rig: clips slide shoulders and twist elbows, and a joint
// that could not hold that pose would jolt when the ragdoll starts, or fight its motor.
#include "character/blows.h"
#include "character/effort.h"

static const float MUSCLE_HERTZ = 16;                        // at full strength, for a person
static const float MUSCLE_DAMPING = 3, LOOSE_DAMPING = 0.5f; // ratios, at full strength and at none
static const float MUSCLE_POWER = 80; // the torque at full strength, in multiples of what the limb weighs
static const float DAMPING = 5;       // 1/s
static const float MAX_HERTZ_SHARE = 0.07f; // of the rate of substeps: a chain of stiffer motors rings
// A drive's target stands still through the substeps, so it is where the pose was this share of a tick ago.
static const float AIM_LAG = 0.6f;
static const float SHOCK_SPEED = 0.5f; // m/s: a blow that would give the whole body this slackens it fully
static const float SHOCKED_STRENGTH = 0.09f, SHOCK_TIME = 0.7f;
static const float LIMIT_MARGIN = 0.1f;   // radians that a limit gives beyond an animated pose
static const float HINGE_SLACK = 0.02f;   // radians off its axis before a hinge is fitted anew
static const float ANCHOR_SLACK = 0.003f; // of the height

static sn_vec3 axis_of(sn_quat relative)
{
    return sn_quat_rotate(relative, SN_VEC3_Z);
}

// The limb's frame in its parent's, if its body were at `target`.
static sn_quat aim_of(const sn_limb *limb)
{
    return sn_quat_normalize(sn_quat_relative(limb->parent_frame.rotation,
                                              sn_quat_mul(limb->target.rotation, limb->frame.rotation)));
}

static void fit_frames(sn_limb *limb, bool is_hinge)
{
    limb->parent_frame.position = sn_transform_point(limb->target, limb->frame.position);
    if (!is_hinge)
        return;
    sn_quat aim = aim_of(limb);
    sn_vec3 wanted_axis = sn_quat_unrotate(aim, SN_VEC3_Z);
    limb->frame.rotation =
        sn_quat_normalize(sn_quat_mul(limb->frame.rotation, sn_quat_between(SN_VEC3_Z, wanted_axis)));
}

static void use_rig_limits(sn_limb *limb, const sn_rig_limb *plan)
{
    limb->swing = plan->swing;
    limb->lower = plan->lower;
    limb->upper = plan->upper;
}

static void write_fit(const sn_limb *limb, sn_joint_def *def)
{
    def->frame_a = limb->frame;
    def->frame_b = limb->parent_frame;
    def->limited = true;
    def->lower = limb->lower;
    def->upper = limb->upper;
    if (def->type == SN_JOINT_CONE)
        def->swing = limb->swing;
}

static void refit(sn_cast *cast, const sn_limb *limb)
{
    sn_joint_def def = sn_joint_describe(cast->world, limb->joint);
    write_fit(limb, &def);
    sn_joint_update(cast->world, limb->joint, &def, NULL);
}

static void find_socket(const sn_character *character, int index)
{
    const sn_rig_limb *plan = &character->rig->limbs[index];
    sn_transform parent = sn_placed_joint(SN_TRANSFORM_IDENTITY, 1, &character->pose,
                                          character->rig->limbs[plan->parent].joint);
    character->limbs->items[index].socket =
        sn_transform_unpoint(parent, sn_pose_position(&character->pose, plan->joint));
}

void sn_join_limb(sn_cast *cast, sn_character *character, int index)
{
    const sn_rig_limb *plan = &character->rig->limbs[index];
    sn_limb *limb = &character->limbs->items[index];
    limb->target =
        sn_transform_relative(sn_posed_limb(character, plan->parent), sn_posed_limb(character, index));
    limb->frame =
        sn_transform_relative(sn_limb_center(character, index), (sn_transform){SN_VEC3_ZERO, plan->frame});
    limb->parent_frame.rotation =
        sn_quat_relative(sn_limb_center(character, plan->parent).rotation, plan->parent_frame);
    fit_frames(limb, plan->is_hinge);
    use_rig_limits(limb, plan);
    limb->aim = aim_of(limb);
    find_socket(character, index);

    sn_joint_def def = sn_default_joint_def(plan->is_hinge ? SN_JOINT_HINGE : SN_JOINT_CONE);
    def.a = limb->body;
    def.b = character->limbs->items[plan->parent].body;
    write_fit(limb, &def);
    def.friction = sn_limb_friction(character, index);
    def.damping = DAMPING / sn_tempo(character);
    sn_heap_open_reserve(cast->heap);
    limb->joint = sn_joint_create(cast->world, &def, NULL);
    sn_heap_close_reserve(cast->heap);
}

static void find_crossings(const sn_character *character, const sn_transform *posed)
{
    const sn_rig *rig = character->rig;
    sn_limbs *limbs = character->limbs;
    sn_segment cores[SN_MAX_LIMBS];
    for (int i = 0; i < limbs->count; i++) {
        if (!sn_limb_is_free(limbs, i))
            continue;
        const sn_rig_limb *plan = &rig->limbs[i];
        sn_vec3 center = sn_vec3_scale(sn_vec3_sub(posed[i].position, character->transform.position),
                                       1 / character->def.scale);
        sn_vec3 half = sn_quat_rotate(posed[i].rotation, sn_v3(0, 0.5f * plan->length - plan->radius, 0));
        cores[i] = (sn_segment){sn_vec3_sub(center, half), sn_vec3_add(center, half)};
        sn_limb *limb = &limbs->items[i];
        limb->crossed |= sn_find_overlaps(rig, cores, i, limbs->free & ~(plan->overlaps | limb->crossed));
    }
}

static void pass_through_crossed(sn_cast *cast, sn_limbs *limbs, sn_limb *limb)
{
    for (uint64_t changed = limb->crossed ^ limb->passing; changed; changed &= changed - 1) {
        int other = __builtin_ctzll(changed);
        sn_body_ignore(cast->world, limb->body, limbs->items[other].body, limb->crossed >> other & 1, NULL);
    }
    limb->passing = limb->crossed;
}

// Returns whether a limit had to give.
static bool widen_limits(sn_limb *limb, sn_quat aim, bool is_hinge)
{
    float twist = sn_quat_twist_angle(aim, SN_VEC3_Z);
    bool widened = twist < limb->lower || twist > limb->upper;
    if (twist < limb->lower)
        limb->lower = sn_maxf(twist - LIMIT_MARGIN, -SN_PI);
    if (twist > limb->upper)
        limb->upper = sn_minf(twist + LIMIT_MARGIN, SN_PI);
    float swing = is_hinge ? 0 : sn_acosf(axis_of(aim).z);
    if (swing <= limb->swing || is_hinge)
        return widened;
    limb->swing = sn_minf(swing + LIMIT_MARGIN, SN_PI);
    return true;
}

static void tense(const sn_cast *cast, const sn_character *character, int index, float strength)
{
    sn_limb *limb = &character->limbs->items[index];
    bool is_hinge = character->rig->limbs[index].is_hinge;
    sn_quat aim = aim_of(limb);
    sn_vec3 turn = sn_tick_turn(limb->aim, aim);
    float gap =
        sn_vec3_distance(sn_transform_point(limb->target, limb->frame.position), limb->parent_frame.position);
    bool has_slipped = gap > ANCHOR_SLACK * character->height ||
                       (is_hinge && axis_of(aim).z < 1 - 0.5f * HINGE_SLACK * HINGE_SLACK);
    if (has_slipped) {
        fit_frames(limb, is_hinge);
        aim = aim_of(limb);
    }
    limb->needs_refit = widen_limits(limb, aim, is_hinge) || has_slipped;

    const float fastest = 30; // rad/s: anything faster is a cut between clips
    turn = sn_vec3_length(turn) < fastest * cast->dt ? turn : SN_VEC3_ZERO;
    sn_vec3 back = sn_vec3_scale(turn, -0.5f * AIM_LAG);
    limb->drive = (sn_joint_drive){
        .target = sn_quat_normalize(sn_quat_mul((sn_quat){back.x, back.y, back.z, 1}, aim)),
        .velocity = sn_vec3_scale(turn, 1 / cast->dt),
        .hertz = sn_minf(MUSCLE_HERTZ * strength / sn_tempo(character),
                         MAX_HERTZ_SHARE * (float)cast->substeps / cast->dt),
        .damping = sn_lerpf(LOOSE_DAMPING, MUSCLE_DAMPING, strength),
        .max_torque = sn_limb_friction(character, index) +
                      MUSCLE_POWER * strength * strength * SN_EARTH_GRAVITY * limb->moment,
        .inertia = limb->inertia,
    };
    limb->aim = aim;
}

void sn_aim_limbs(const sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    sn_transform posed[SN_MAX_LIMBS];
    for (int i = 0; i < limbs->count; i++) {
        const sn_rig_limb *plan = &character->rig->limbs[i];
        posed[i] = sn_posed_limb(character, i);
        bool is_jointed = i > 0 && sn_limb_is_free(limbs, i);
        limbs->items[i].target = is_jointed ? sn_transform_relative(posed[plan->parent], posed[i]) : posed[i];
        if (is_jointed && plan->detached && limbs->strength > 0)
            find_socket(character, i);
    }
    if (limbs->free && limbs->strength > 0) {
        const float follow_rate = 60; // 1/s at full strength
        float weight = limbs->strength == 1 ? 1 : sn_minf(limbs->strength * follow_rate * cast->dt, 1);
        sn_pose_blend(&limbs->held, &limbs->held, &character->pose, weight, NULL);
        find_crossings(character, posed);
        limbs->shock = sn_maxf(limbs->shock - cast->dt / (SHOCK_TIME * sn_tempo(character)), 0);
        sn_shock_muscles(character, sn_impulse_since_step(cast, limbs));
        float strength = limbs->strength * sn_lerpf(1, SHOCKED_STRENGTH, sn_smoothstep(limbs->shock));
        sn_plan_efforts(cast, character, posed, strength * strength);
        for (int i = 1; i < limbs->count; i++)
            if (sn_limb_is_free(limbs, i))
                tense(cast, character, i, strength);
    }
}

static void pull(sn_cast *cast, const sn_limb *limb)
{
    if (limb->needs_refit)
        refit(cast, limb);
    sn_joint_set_drive(cast->world, limb->joint, &limb->drive, NULL);
}

static void relax(sn_cast *cast, const sn_character *character, int index)
{
    sn_limb *limb = &character->limbs->items[index];
    sn_joint_set_drive(cast->world, limb->joint, &(sn_joint_drive){.target = SN_QUAT_IDENTITY}, NULL);
    use_rig_limits(limb, &character->rig->limbs[index]);
    refit(cast, limb);
    limb->crossed = 0;
}

// Muscles that are stiff enough to follow a clip would hide a blow, so one slackens them for a moment.
void sn_shock_muscles(const sn_character *character, float impulse)
{
    float shock = impulse / (character->def.mass * SHOCK_SPEED * sn_tempo(character));
    character->limbs->shock = sn_clampf(shock, character->limbs->shock, 1);
}

void sn_drive_limbs(sn_cast *cast, sn_character *character)
{
    sn_limbs *limbs = character->limbs;
    bool is_powered = limbs->free && limbs->strength > 0;
    for (int i = 0; i < limbs->count; i++) {
        if (!sn_limb_is_free(limbs, i))
            sn_body_move_to(cast->world, limbs->items[i].body, limbs->items[i].target, cast->dt, NULL);
        else if (i > 0 && is_powered)
            pull(cast, &limbs->items[i]);
        else if (i > 0 && limbs->has_drives)
            relax(cast, character, i);
        if (is_powered && sn_limb_is_free(limbs, i))
            sn_make_effort(cast, &limbs->items[i]);
        pass_through_crossed(cast, limbs, &limbs->items[i]);
    }
    limbs->has_drives = is_powered;
    if (!is_powered)
        limbs->poses_followed = 0;
    sn_stiffen_limbs(cast, character);
    if (limbs->is_weightless && limbs->gravity_delay < 0.5f * cast->dt)
        sn_set_weightless(cast, limbs, false);
    if (limbs->is_weightless)
        limbs->gravity_delay -= cast->dt;
}
