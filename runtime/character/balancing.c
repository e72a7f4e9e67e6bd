#include "character/balancing.h"
#include "character/balance/ice.h"
#include "character/balance/options.h"
#include "character/balance/takeover.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/controller/fences.h"
#include "character/handoff.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/options.h"
#include "character/ragdoll/ragdoll.h"
#include "character/ragdoll/tether.h"
#include "character/ragdoll/tissue.h"
#include "character/tethering.h"
#include "core/scratch.h"

// Seconds, for a person.
static const float RESUME_FADE = 0.3f, LIMP_FADE = 0.4f;
static const float FASTEST_BOB = 0.2f;  // m/s
static const float THREAT_TIME = 0.25f; // from seeing a hazard until it has met its limbs

static void forget_partial(sn_cast *cast, sn_balance *balance)
{
    sn_heap_free(cast->env.heap, balance->partial);
    balance->partial = NULL;
}

static void keep_partial(sn_cast *cast, sn_balance *balance, const sn_ragdoll_def *def)
{
    if (!balance->partial)
        balance->partial = SN_HEAP_NEW(cast->env.heap, sn_ragdoll_def, 1);
    *balance->partial = *def;
}

static void end_fade(sn_cast *cast, sn_balance *balance)
{
    sn_heap_free(cast->env.heap, balance->left_in.local);
    balance->left_in = (sn_pose){0};
}

void sn_forget_stagger(sn_cast *cast, sn_character *character)
{
    sn_balance *balance = character->balance;
    if (!balance)
        return;
    balance->is_engaged = balance->is_threatened = false;
    forget_partial(cast, balance);
    end_fade(cast, balance);
}

// A limp body that it drags, or the legs of a partner that balances beside it.
static bool is_underfoot(const sn_cast *cast, sn_body_id body)
{
    uint64_t tag = sn_body_owner(cast->env.world, body);
    const sn_character *owner = sn_find_character(cast, sn_owner_character(tag));
    if (!owner || !sn_is_staggering(owner))
        return owner && !sn_is_on_its_feet(owner);
    return owner->balance->stagger.anatomy.leg_limbs >> sn_rig_limb_of(owner->rig, sn_owner_joint(tag)) & 1;
}

static void clear_legs(const sn_cast *cast, sn_character *character, bool is_upright)
{
    sn_stagger *stagger = &character->balance->stagger;
    sn_links links =
        is_upright ? sn_find_links(character->ragdoll, &cast->env, &character->figure) : (sn_links){0};
    // Until a load is hoisted, its legs keep that in front of it.
    bool is_borne = stagger->carrying.share > (stagger->carrying.cleared.count > 0 ? 0 : 0.99f);
    int count = 0;
    for (int i = 0; i < links.count; i++)
        if (is_borne || stagger->carrying.has_cart || stagger->carrying.has_door ||
            is_underfoot(cast, links.bodies[i]))
            links.bodies[count++] = links.bodies[i];
    links.count = count;
    sn_clear_legs(&stagger->carrying, &links, &stagger->anatomy, character->ragdoll, &cast->env);
}

// Leaves the ragdoll as it is, with nothing steering it.
static void release(sn_cast *cast, sn_character *character)
{
    if (sn_is_balancing(character)) {
        sn_remove_soles(&character->balance->stagger.anatomy, character->ragdoll, &cast->env,
                        &character->figure);
        clear_legs(cast, character, false);
    }
    sn_forget_stagger(cast, character);
}

void sn_destroy_balance(sn_cast *cast, sn_character *character)
{
    if (!character->balance)
        return;
    sn_forget_stagger(cast, character);
    sn_clear_lookout(&character->balance->lookout, cast->env.heap);
    sn_heap_free(cast->env.heap, character->balance);
    character->balance = NULL;
}

static bool can_engage(const sn_character *character)
{
    return character->balance && character->balance->def.enabled && sn_has_capsule(character) &&
           !sn_is_rising(character);
}

static void add_velocity(const sn_cast *cast, const sn_ragdoll *ragdoll, sn_vec3 change)
{
    for (int i = 0; i < ragdoll->count; i++)
        sn_body_add_velocity(cast->env.world, ragdoll->limbs[i].body, change, SN_VEC3_ZERO, NULL);
}

// A clip may bob the hips faster than a walk can, most of all one that was made for other legs. That speed
// would lift the body off its feet, as any upward speed does from a straight leg.
static void limit_bob(const sn_cast *cast, const sn_character *character)
{
    const sn_ragdoll *ragdoll = character->ragdoll;
    float bob = -character->figure.velocity.y, most = FASTEST_BOB * sn_tempo(&character->figure);
    for (int i = 0; i < ragdoll->count; i++)
        bob +=
            ragdoll->limbs[i].velocity.y * ragdoll->limbs[i].mass / character->balance->stagger.anatomy.mass;
    add_velocity(cast, ragdoll, sn_v3(0, sn_clampf(bob, -most, 0) - bob, 0));
}

// Whoever leaves the ground on purpose does so without a tumble, which nothing could stop in the air.
static void stop_spin(const sn_cast *cast, const sn_character *character)
{
    const sn_ragdoll *ragdoll = character->ragdoll;
    sn_world *world = cast->env.world;
    sn_vec3 center = sn_ragdoll_center_of_mass(ragdoll, &cast->env, &character->figure);
    sn_vec3 arms[SN_MAX_LIMBS], momentum = SN_VEC3_ZERO;
    sn_mat3 inertia = {0};
    for (int i = 0; i < ragdoll->count; i++) {
        sn_body_id body = ragdoll->limbs[i].body;
        sn_vec3 arm = arms[i] = sn_vec3_sub(sn_body_transform(world, body).position, center);
        sn_vec3 moment = sn_vec3_scale(arm, ragdoll->limbs[i].mass);
        sn_mat3 own = sn_body_inertia(world, body);
        sn_mat3 orbit = {sn_vec3_cross(moment, sn_vec3_cross(SN_VEC3_X, arm)),
                         sn_vec3_cross(moment, sn_vec3_cross(SN_VEC3_Y, arm)),
                         sn_vec3_cross(moment, sn_vec3_cross(SN_VEC3_Z, arm))};
        inertia = sn_mat3_add(inertia, sn_mat3_add(own, orbit));
        momentum =
            sn_vec3_add(momentum, sn_vec3_add(sn_vec3_cross(moment, sn_body_velocity(world, body)),
                                              sn_mat3_apply(own, sn_body_angular_velocity(world, body))));
    }
    sn_vec3 change = sn_vec3_negate(sn_mat3_apply(sn_mat3_inverse(inertia), momentum));
    for (int i = 0; i < ragdoll->count; i++)
        sn_body_add_velocity(cast->env.world, ragdoll->limbs[i].body, sn_vec3_cross(change, arms[i]), change,
                             NULL);
}

static void engage(sn_cast *cast, sn_character *character)
{
    sn_balance *balance = character->balance;
    bool has_partial = sn_ragdoll_is_asked_for(character->ragdoll),
         is_of_machine = character->is_machine_ragdoll;
    sn_ragdoll_def def = sn_default_ragdoll_def(), partial;
    if (has_partial)
        partial = sn_ragdoll_options_for(character->ragdoll, character->def.model);
    sn_vec3 ground_velocity = character->controller->ground_velocity;
    bool is_airborne = !sn_footing_is_ground(&character->controller->footing);
    bool is_walking =
        sn_vec3_length(character->controller->walked) < SN_RUNNING_SPEED * sn_tempo(&character->figure);
    sn_vec3 course = sn_is_on_ice(&character->controller->footing, &cast->env)
                         ? SN_VEC3_ZERO
                         : character->controller->walked;
    def.strength = 1;
    sn_start_ragdoll(cast, character, &def);
    if (has_partial)
        keep_partial(cast, balance, &partial);
    character->is_machine_ragdoll = has_partial && is_of_machine;
    balance->is_engaged = balance->was_steady = true;
    balance->lookout.jolt = 0;
    sn_begin_stagger(&balance->stagger, character->ragdoll, &cast->env, &character->figure);
    balance->stagger.pendulum.ground_velocity = ground_velocity;
    balance->stagger.course = course;
    if (is_walking || is_airborne)
        limit_bob(cast, character);
    if (is_walking && !is_airborne && balance->stagger.anatomy.has_legs &&
        !sn_vec3_equal(course, SN_VEC3_ZERO))
        balance->stagger.first_foot =
            sn_put_foot_down(&balance->stagger.anatomy, character->ragdoll, &cast->env, ground_velocity);
    if (is_airborne)
        stop_spin(cast, character);
    // The capsule has all the momentum of the taps so far, so the flinch that shows them must add none.
    sn_vec3 shown = sn_flat(sn_flinch_velocity(&balance->flinch, character->ragdoll, &character->figure));
    add_velocity(cast, character->ragdoll, sn_vec3_sub(balance->lookout.skid, shown));
    balance->lookout.skid = SN_VEC3_ZERO;
}

void sn_resume_balance(sn_cast *cast, sn_character *character, bool is_falling)
{
    character->balance->is_engaged = true;
    sn_begin_stagger(&character->balance->stagger, character->ragdoll, &cast->env, &character->figure);
    character->balance->stagger.is_falling = is_falling;
}

static void go_limp(sn_cast *cast, sn_character *character, float fade)
{
    sn_ragdoll_def def = sn_default_ragdoll_def();
    // At full strength the muscles would snap it into the pose of its clip before they faded.
    for (int i = 0; i < character->ragdoll->count; i++)
        character->ragdoll->limbs[i].strength =
            sn_minf(character->ragdoll->limbs[i].strength, SN_HUMAN_STRENGTH);
    def.fade = fade * sn_tempo(&character->figure);
    sn_start_ragdoll(cast, character, &def);
    character->is_machine_ragdoll = false;
}

// The capsule rests on a slope or a stair at another height than the feet do, and those may have stepped
// under a rail that holds the trunk back. False if it has no room on the trunk's side.
static bool set_down(const sn_cast *cast, const sn_character *character, sn_vec3 *place)
{
    const sn_controller *controller = character->controller;
    sn_surroundings around;
    sn_surroundings_query query = sn_query_around(controller, &character->figure, character->figure.height);
    query.as_body = character->ragdoll->limbs[0].body;
    sn_surroundings_gather(&around, cast->env.world, &query);
    sn_mover mover = {.around = &around, .shape = &controller->shape, .position = *place};
    if (sn_footing_is_ground(&character->balance->stagger.footing))
        sn_mover_drop(&mover, controller->shape.radius, controller->shape.radius);
    const sn_limb *limbs = character->ragdoll->limbs;
    sn_vec3 trunk = sn_body_transform(cast->env.world, limbs[0].body).position;
    if (sn_is_under_cover(&mover, trunk))
        trunk = sn_body_transform(cast->env.world, limbs[character->rig->chest].body).position;
    if (!sn_find_room_on_side(&mover, trunk))
        return false;
    *place = mover.position;
    return true;
}

// The controller takes over, with whatever momentum the body has beyond its walking. False, with
// nothing changed, if its capsule has no room.
static bool resume_animation(sn_cast *cast, sn_character *character)
{
    sn_balance *balance = character->balance;
    sn_figure *figure = &character->figure;
    sn_scratch *scratch = cast->env.context->scratch;
    size_t mark = sn_scratch_mark(scratch);
    sn_pose animated = sn_scratch_pose(&cast->env, character->def.model, scratch);
    sn_animator_evaluate(character->animator, &animated);
    sn_pose_update(&animated);
    sn_vec3 place = sn_place_to_resume(&balance->stagger, character->ragdoll, &cast->env, figure, &animated);
    sn_scratch_release(scratch, mark);
    if (!set_down(cast, character, &place))
        return false;

    sn_ragdoll_def *partial = balance->partial;
    balance->partial = NULL;
    release(cast, character);
    sn_hand_back(cast, character, place);
    if (!sn_footing_is_ground(&character->controller->footing))
        sn_controller_knock(character->controller,
                            sn_vec3_sub(figure->velocity, sn_flat(figure->wanted_velocity)));
    else if (balance->stagger.outcome != SN_REGAINED)
        sn_controller_knock(character->controller, balance->stagger.pendulum.velocity);
    if (partial) {
        bool is_of_machine = character->is_machine_ragdoll;
        sn_start_ragdoll(cast, character, partial);
        character->is_machine_ragdoll = is_of_machine;
        sn_heap_free(cast->env.heap, partial);
    }
    balance->left_in = sn_create_pose(&cast->env, character->def.model, false);
    sn_pose_copy(&balance->left_in, &figure->pose);
    balance->fade_time = 0;
    balance->lookout.walked = sn_flat(figure->wanted_velocity);
    return true;
}

static void try_to_resume(sn_cast *cast, sn_character *character)
{
    if (!resume_animation(cast, character))
        character->balance->stagger.outcome = SN_UNDECIDED;
}

void sn_configure_balance(sn_cast *cast, sn_character *character)
{
    sn_animator_status status = sn_animator_get_status(character->animator);
    sn_balance_def def = sn_balance_in_state(&character->def, &status);
    if (!character->balance && !def.enabled)
        return;
    if (!character->balance)
        character->balance = SN_HEAP_NEW(cast->env.heap, sn_balance, 1);
    character->balance->def = def;
    sn_fit_lookout(&character->balance->lookout, cast->env.heap, &character->figure);
    if (def.enabled || !character->balance->is_engaged)
        return;
    if (!sn_is_staggering(character) || !character->controller || !resume_animation(cast, character))
        go_limp(cast, character, LIMP_FADE);
}

bool sn_defer_ragdoll(sn_cast *cast, sn_character *character, const sn_ragdoll_def *def)
{
    if (!character->balance)
        return false;
    if (character->balance->is_engaged && !(sn_limbs_to_free(def, character->rig) & 1)) {
        keep_partial(cast, character->balance, def);
        return true;
    }
    release(cast, character);
    return false;
}

bool sn_defer_recovery(sn_cast *cast, sn_character *character)
{
    if (!sn_is_staggering(character)) {
        if (character->balance && sn_ragdoll_is_whole(character->ragdoll))
            release(cast, character);
        return false;
    }
    forget_partial(cast, character->balance);
    character->is_machine_ragdoll = false;
    return true;
}

// However light, a partner that balances stands its ground. A capsule and hitboxes do not yield either, so
// they would expel it against the tie, and launch them both.
static bool is_tied(const sn_cast *cast, const sn_character *character)
{
    return character->ragdoll && (sn_is_held_fast(character->ragdoll, &cast->env, &character->figure,
                                                  character->balance->is_hauled ? 0 : SN_BURDEN) ||
                                  sn_is_tied_to_one_who(cast, character, sn_is_balancing));
}

// The jerk of a load in a jump or a swing is over too soon to count, and so is a moment of slack.
static void feel_haul(const sn_cast *cast, const sn_character *character)
{
    const float onset = 0.2f, release = 0.5f; // seconds, for a person
    sn_balance *balance = character->balance;
    const sn_figure *figure = &character->figure;
    bool may_be_hauled = character->ragdoll && (can_engage(character) || sn_is_staggering(character));
    float pull =
        may_be_hauled ? sn_pull_of_links(character->ragdoll, &cast->env, figure, &balance->load_momentum) : 0;
    float least = (balance->is_hauled ? 0.5f : 1) * SN_BURDEN * figure->mass * 9.81f;
    bool is_pulled = pull > least && !sn_is_held_fast(character->ragdoll, &cast->env, figure, SN_BURDEN);
    float time = is_pulled ? onset : -(balance->is_hauled ? release : 0.5f * onset);
    balance->haul = sn_clampf(balance->haul + cast->env.dt / (time * sn_tempo(figure)), 0, 1);
    balance->is_hauled = balance->is_hauled ? balance->haul > 0 : balance->haul == 1;
    balance->stagger.is_hauled = balance->is_hauled;
}

bool sn_balance_needs_update(const sn_cast *cast, const sn_character *character)
{
    const sn_balance *balance = character->balance;
    return balance->is_threatened || balance->left_in.local || balance->is_emerging ||
           !sn_vec3_equal(character->knock.change, SN_VEC3_ZERO) ||
           (can_engage(character) && is_tied(cast, character));
}

// The m/s of the blows that the game has given it since the last tick.
static float ordered_jolt(const sn_character *character)
{
    float jolt = 0;
    for (int i = 0; i < character->orders.blow_count; i++)
        jolt += sn_vec3_length(character->orders.blows[i].impulse) / character->def.mass;
    return jolt;
}

static bool is_disturbed(const sn_cast *cast, sn_character *character)
{
    // A capsule that has just come back may be inside whatever its limbs were close to, and that is no blow.
    // Nor is the tug of what it carries.
    sn_balance *balance = character->balance;
    float shove = sn_vec3_length(character->knock.change);
    balance->is_emerging = balance->left_in.local || (character->recovery && !character->recovery->mask) ||
                           (balance->is_emerging && shove > 0);
    float jolt = balance->is_emerging || sn_is_tethered(character) ? 0 : shove;
    jolt += ordered_jolt(character);
    float allowance =
        jolt > 0 ? sn_stride_allowance(character->controller, &cast->env, &character->figure) : 0;
    return sn_feel_jolt(&character->balance->lookout, &character->figure, jolt, allowance) ||
           character->balance->is_threatened || (is_tied(cast, character) && !sn_is_rooted(character));
}

static void flinch(sn_character *character)
{
    sn_flinch *trunk = &character->balance->flinch;
    const sn_knock *knock = &character->knock;
    if (knock->impulse > 0)
        sn_flinch_at(trunk, &character->figure,
                     &(sn_blow){sn_vec3_scale(knock->change, character->def.mass), knock->point, true});
    for (int i = 0; i < character->orders.blow_count; i++)
        sn_flinch_at(trunk, &character->figure, &character->orders.blows[i]);
}

static void jump(const sn_cast *cast, const sn_character *character)
{
    const sn_stagger *stagger = &character->balance->stagger;
    if (!sn_footing_is_ground(&stagger->footing))
        return;
    // Limbs fall as other bodies do, so the speed is the one that reaches the same height.
    float scale = character->def.gravity_scale > 1 ? sqrtf(character->def.gravity_scale) : 1;
    float gain = character->orders.jump_speed / scale + stagger->pendulum.ground_velocity.y -
                 character->figure.velocity.y;
    // What it bears leaves the ground with it, on the same impulse.
    gain *= stagger->anatomy.mass / (stagger->anatomy.mass + stagger->carrying.mass);
    add_velocity(cast, character->ragdoll, sn_v3(0, gain, 0));
    sn_links load = sn_find_links(character->ragdoll, &cast->env, &character->figure);
    for (int i = 0; i < load.count && stagger->carrying.share > 0; i++)
        sn_body_add_velocity(cast->env.world, load.bodies[i], sn_v3(0, stagger->carrying.share * gain, 0),
                             SN_VEC3_ZERO, NULL);
    stop_spin(cast, character);
}

// A game can destroy a limb or a joint.
static bool is_intact(const sn_cast *cast, const sn_ragdoll *ragdoll)
{
    for (int i = 1; i < ragdoll->count; i++)
        if (!sn_joint_is_alive(cast->env.world, ragdoll->limbs[i].joint))
            return false;
    return true;
}

void sn_note_letting_go(const sn_cast *cast, const sn_character *character)
{
    if (sn_is_staggering(character) && character->balance->stagger.is_hanging && !is_tied(cast, character) &&
        is_intact(cast, character->ragdoll))
        stop_spin(cast, character);
}

void sn_update_balance(sn_cast *cast, sn_character *character)
{
    sn_balance *balance = character->balance;
    if (balance->left_in.local && balance->fade_time >= RESUME_FADE * sn_tempo(&character->figure))
        end_fade(cast, balance);
    bool was_threatened = balance->is_threatened;
    if (can_engage(character) && is_disturbed(cast, character)) {
        engage(cast, character);
        balance->stagger.quiet_time = was_threatened ? -THREAT_TIME * sn_tempo(&character->figure) : 0;
    } else if (can_engage(character) && !sn_ragdoll_is_asked_for(character->ragdoll)) {
        flinch(character); // a partial ragdoll shows the blow by itself
    }
    balance->is_threatened = false;
    if (!balance->is_engaged)
        return;
    clear_legs(cast, character, !balance->stagger.is_falling);
    balance->stagger.is_coupled = sn_is_tied_to_one_who(cast, character, sn_is_balancing);
    if (!is_intact(cast, character->ragdoll) || (balance->stagger.is_falling && !balance->def.brace))
        go_limp(cast, character, 0);
    else if (balance->stagger.outcome == SN_REGAINED)
        try_to_resume(cast, character);
    else if (balance->stagger.outcome == SN_LANDED)
        go_limp(cast, character, LIMP_FADE);
    else if (character->orders.jumping && sn_is_staggering(character))
        jump(cast, character);
}

static void watch_for_pusher(const sn_cast *cast, sn_character *character)
{
    sn_stagger *stagger = &character->balance->stagger;
    const sn_figure *figure = &character->figure;
    sn_surroundings around;
    sn_gather_around(character->controller, &cast->env, figure, SN_PUSHER_SIGHT * figure->height, &around);
    stagger->pusher =
        sn_find_pusher(character->controller, &cast->env, figure, &around, stagger->pendulum.ground_velocity);
}

void sn_watch_balance(const sn_cast *cast, sn_character *character, const sn_surroundings *around)
{
    sn_balance *balance = character->balance;
    sn_figure *figure = &character->figure;
    if (balance->left_in.local) {
        balance->fade_time += cast->env.dt;
        float done = sn_smoothstep(sn_minf(balance->fade_time / (RESUME_FADE * sn_tempo(figure)), 1));
        sn_pose_blend(&figure->pose, &balance->left_in, &figure->pose, done, NULL);
        sn_pose_update(&figure->pose);
    }
    sn_show_flinch(&balance->flinch, figure, cast->env.dt);
    feel_haul(cast, character);
    if (sn_is_staggering(character) && character->controller) {
        watch_for_pusher(cast, character);
        balance->stagger.stride = sn_quat_rotate(
            figure->transform.rotation,
            sn_vec3_scale(sn_animator_get_motion(character->animator).stride_velocity, figure->scale));
    }
    if (can_engage(character))
        balance->is_threatened =
            sn_see_hazard(&balance->lookout, character->controller, &cast->env, figure, around);
    else if (character->controller)
        balance->lookout.walked = character->controller->walked;
}

void sn_mind_ice(const sn_cast *cast, sn_character *character)
{
    sn_ragdoll *ragdoll = character->ragdoll;
    bool slides =
        sn_ragdoll_is_whole(ragdoll) && (character->balance->def.enabled || character->def.balance.enabled);
    float ground = INFINITY;
    if (slides && sn_is_balancing(character))
        ground = character->balance->stagger.ground_friction;
    if (slides && !sn_is_staggering(character) && sn_footing_is_ground(&ragdoll->footing))
        ground = sn_body_describe(cast->env.world, ragdoll->footing.body).friction;
    sn_suit_limbs_to_ice(ragdoll, &cast->env, slides, ground);
}

void sn_note_blow(sn_character *character)
{
    if (!sn_is_staggering(character))
        return;
    character->balance->stagger.quiet_time = 0;
    character->balance->stagger.outcome = SN_UNDECIDED;
}

void sn_character_disturb(sn_cast *cast, sn_character_id id)
{
    sn_character *character = sn_character_to_change(cast, id, NULL);
    if (!character)
        return;
    if (can_engage(character))
        engage(cast, character);
    sn_note_blow(character);
}

bool sn_character_take_in_stride(sn_cast *cast, sn_character_id id, sn_vec3 impulse, sn_vec3 point)
{
    const sn_character *character = sn_character_to_change(cast, id, NULL);
    if (!character || !can_engage(character) || sn_ragdoll_is_active(character->ragdoll))
        return false;
    float jolt = character->balance->lookout.jolt + ordered_jolt(character) +
                 sn_vec3_length(impulse) / character->def.mass;
    return jolt < sn_stride_allowance(character->controller, &cast->env, &character->figure) &&
           sn_character_apply_impulse(cast, id, impulse, &point, NULL);
}

bool sn_character_can_be_disturbed(const sn_cast *cast, sn_character_id id)
{
    const sn_character *character = sn_find_character(cast, id);
    return character && (can_engage(character) || sn_is_staggering(character));
}

void sn_character_keep_limbs(sn_cast *cast, sn_character_id id)
{
    sn_character *character = sn_character_to_change(cast, id, NULL);
    if (!character || !character->balance || !character->balance->def.enabled)
        return;
    character->keeps_limbs = true;
    sn_configure_limbs(cast, character);
}
