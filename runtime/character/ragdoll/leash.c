#include "character/ragdoll/leash.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/ragdoll/bodies.h"
#include "character/ragdoll/tether.h"
#include "character/rig/roles.h"
#include <sinew/character/cast.h>

enum { LONGEST_ROPE = 128, PASSES = 4 };

// Of its height.
static const float DEEPEST_CROUCH = 0.33f, HIGHEST_FOOT = 0.14f, WIDEST_STANCE = 0.14f, PLAY = 0.02f;
// Of an arm's length: the most that it stretches, and the most of that to the side.
static const float STRETCH = 0.92f, SIDEWAYS = 0.6f;
static const float TORN = 0.3f;        // metres, for a person
static const float HOLD_WEIGHT = 3000; // 1/m^2

// The farthest apart that a joint lets its two points be.
static float play_of(const sn_joint_def *def)
{
    if (def->type == SN_JOINT_SLIDER)
        return def->limited ? sn_maxf(fabsf(def->lower), fabsf(def->upper)) : INFINITY;
    if (def->type != SN_JOINT_DISTANCE)
        return 0;
    if (def->motor.speed < 0 && def->motor.max_force > 0) // it is being drawn in
        return 0;
    bool stretches = def->spring.hertz > 0 || def->spring.stiffness > 0 || def->motor.is_fitted;
    return def->limited ? def->length + def->upper : (stretches ? INFINITY : def->length);
}

typedef struct post_search {
    const sn_environment *env;
    const sn_figure *figure;
    int count;
    sn_body_id passed[LONGEST_ROPE];
    sn_leash *leash;
} post_search;

static bool has_passed(const post_search *search, sn_body_id body)
{
    for (int i = 0; i < search->count; i++)
        if (sn_handle_equal(search->passed[i].handle, body.handle))
            return true;
    return false;
}

// Follows a tie and all beyond it, for the nearest thing that is fast. The way so far is `length` metres, and
// ends at `from`.
static void find_post(post_search *search, sn_tie tie, sn_vec3 from, float length)
{
    const sn_world *world = search->env->world;
    sn_joint_def def = sn_joint_describe(world, tie.joint);
    sn_joint_state state = sn_joint_get_state(world, tie.joint);
    sn_vec3 near = (tie.is_a ? state.frame_a : state.frame_b).position;
    sn_vec3 far = (tie.is_a ? state.frame_b : state.frame_a).position;
    length += sn_vec3_distance(from, near) + play_of(&def);
    if (length >= search->leash->length || has_passed(search, tie.other))
        return;
    if (!sn_body_is_alive(world, tie.other) || sn_body_get_type(world, tie.other) != SN_BODY_DYNAMIC ||
        sn_body_mass(world, tie.other) > SN_TOO_HEAVY * search->figure->mass) {
        search->leash->post = far;
        search->leash->length = length;
        return;
    }
    if (search->count == LONGEST_ROPE)
        return;
    search->passed[search->count++] = tie.other;
    sn_tie ties[SN_MAX_TIES];
    uint64_t owner = sn_body_owner(world, tie.other); // another character is no rope
    for (int i = owner ? 0 : sn_find_ties(search->env, search->figure, tie.other, ties); i-- > 0;)
        find_post(search, ties[i], far, length);
}

static bool is_free_to_swing(const sn_rig *rig, int limb)
{
    return !sn_limb_is_trunk(rig, limb) && rig->limbs[limb].joint != rig->model->humanoid.head;
}

// A hand that is in another's goes where that does.
static bool follow_tie(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure,
                       sn_tie tie, sn_leash *leash)
{
    sn_joint_def def = sn_joint_describe(env->world, tie.joint);
    sn_joint_state state = sn_joint_get_state(env->world, tie.joint);
    leash->point = sn_transform_point(sn_limb_center(ragdoll, figure, leash->limb),
                                      (tie.is_a ? def.frame_a : def.frame_b).position);
    leash->length = INFINITY;
    post_search search = {env, figure, .leash = leash};
    find_post(&search, tie, (tie.is_a ? state.frame_a : state.frame_b).position, 0);
    leash->is_fast = isfinite(leash->length);
    if (!leash->is_fast && is_free_to_swing(ragdoll->rig, leash->limb) &&
        sn_body_owner(env->world, tie.other)) {
        leash->post = (tie.is_a ? state.frame_b : state.frame_a).position;
        leash->length = play_of(&def);
    }
    return isfinite(leash->length);
}

sn_leashes sn_find_leashes(const sn_ragdoll *ragdoll, const sn_environment *env, const sn_figure *figure)
{
    sn_leashes leashes = {0};
    for (int limb = 0; ragdoll && limb < ragdoll->count; limb++) {
        sn_tie ties[SN_MAX_TIES];
        int count = sn_find_ties(env, figure, ragdoll->limbs[limb].body, ties);
        for (int i = 0; i < count && leashes.count < SN_MAX_LEASHES; i++) {
            leashes.items[leashes.count].limb = limb;
            leashes.count += follow_tie(ragdoll, env, figure, ties[i], &leashes.items[leashes.count]);
        }
    }
    return leashes;
}

bool sn_is_tied_fast(const sn_leashes *leashes, const sn_figure *figure, int limb)
{
    for (const sn_leash *leash = leashes->items; leash < leashes->items + leashes->count; leash++)
        if (leash->limb == limb && leash->is_fast && leash->length < 2 * PLAY * figure->height)
            return true;
    return false;
}

// A leash with the arm that it ties taken as part of it. A leg has to bear the body, so it adds nothing.
typedef struct span {
    sn_vec3 gap;  // from the body to the post
    float reach;  // the longest that the gap may be
    float spread; // the longest that it should be horizontally
    bool is_leg;
} span;

// As the figure's pose has it, or with `standing` its rest pose.
static sn_transform joint_of(const sn_rig *rig, const sn_figure *figure, const sn_transform *standing,
                             int limb)
{
    if (!standing)
        return sn_world_joint(figure, rig->limbs[limb].joint);
    sn_transform rest = rig->model->joint_rests[rig->limbs[limb].joint];
    rest.position = sn_vec3_scale(rest.position, figure->scale);
    return sn_transform_mul(*standing, rest);
}

static span span_of(const sn_leash *leash, const sn_rig *rig, const sn_figure *figure,
                    const sn_transform *standing)
{
    sn_vec3 end = sn_transform_point(joint_of(rig, figure, standing, leash->limb), leash->point);
    bool is_leg = sn_is_lower_leg(rig->model, rig->limbs[leash->limb].joint);
    float arm = 0;
    for (int limb = leash->limb; !is_leg && is_free_to_swing(rig, limb); limb = rig->limbs[limb].parent) {
        sn_vec3 joint = joint_of(rig, figure, standing, limb).position;
        arm += STRETCH * sn_vec3_distance(end, joint);
        end = joint;
    }
    float rope = sn_maxf(leash->length - PLAY * figure->height, 0); // it leaves that a little slack
    span result = {sn_vec3_sub(leash->post, end), arm + rope, 0, is_leg};
    // It goes nearer to a post before it crouches to it.
    float level = sqrtf(sn_maxf(result.reach * result.reach - result.gap.y * result.gap.y, 0));
    result.spread = sn_minf(sn_maxf(level, 0.5f * SIDEWAYS * arm), SIDEWAYS * arm + rope);
    return result;
}

// The metres that the body has to sink.
static float crouch_for(span tie)
{
    float aside = sn_minf(sn_vec3_length(sn_flat(tie.gap)), tie.spread);
    return -tie.gap.y - sqrtf(sn_maxf(tie.reach * tie.reach - aside * aside, 0));
}

// By Jacobi iteration, so that it ends midway between leashes that disagree.
static sn_vec3 way_into_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure,
                              const sn_transform *standing)
{
    span spans[SN_MAX_LEASHES];
    float crouch = 0;
    for (int i = 0; i < leashes->count; i++) {
        spans[i] = span_of(&leashes->items[i], rig, figure, standing);
        crouch = sn_maxf(crouch, spans[i].is_leg ? 0 : crouch_for(spans[i]));
    }
    sn_vec3 way = SN_VEC3_ZERO;
    for (int pass = 0; pass < PASSES; pass++) {
        sn_vec3 sum = SN_VEC3_ZERO;
        float taut = 0;
        for (int i = 0; i < leashes->count; i++) {
            sn_vec3 gap = sn_vec3_sub(sn_flat(spans[i].gap), way);
            if (sn_vec3_length(gap) <= spans[i].spread)
                continue;
            sum = sn_vec3_add(sum, sn_vec3_sub(gap, sn_vec3_clamp_length(gap, spans[i].spread)));
            taut++;
        }
        way = sn_vec3_add_scaled(way, sum, 1 / sn_maxf(taut, 1));
    }
    return sn_raised(way, -sn_minf(crouch, DEEPEST_CROUCH * figure->height));
}

sn_vec3 sn_way_into_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure)
{
    return way_into_reach(leashes, rig, figure, NULL);
}

float sn_turn_into_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure)
{
    sn_vec3 posts = SN_VEC3_ZERO, feet = SN_VEC3_ZERO;
    int count = 0;
    for (const sn_leash *leash = leashes->items; leash < leashes->items + leashes->count; leash++) {
        span tie = span_of(leash, rig, figure, NULL);
        if (!tie.is_leg || !sn_is_tied_fast(leashes, figure, leash->limb))
            continue;
        posts = sn_vec3_sub(leash->post, posts);
        feet = sn_vec3_sub(sn_vec3_sub(leash->post, tie.gap), feet);
        count++;
    }
    return count == 2 ? sn_wrap_angle(sn_heading(posts) - sn_heading(feet)) : 0;
}

sn_vec3 sn_place_in_reach(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure,
                          sn_transform place)
{
    return sn_vec3_add(place.position, sn_flat(way_into_reach(leashes, rig, figure, &place)));
}

bool sn_leashes_let_stand(const sn_leashes *leashes, const sn_rig *rig, const sn_figure *figure,
                          sn_transform place)
{
    for (const sn_leash *leash = leashes->items; leash < leashes->items + leashes->count; leash++) {
        span tie = span_of(leash, rig, figure, &place);
        float aside = sn_vec3_length(sn_flat(tie.gap)) - tie.reach;
        bool is_too_far = aside > (tie.is_leg ? WIDEST_STANCE : 3 * PLAY) * figure->height;
        bool is_off_level = tie.is_leg ? fabsf(tie.gap.y) - tie.reach > HIGHEST_FOOT * figure->height
                                       : crouch_for(tie) > DEEPEST_CROUCH * figure->height;
        if (leash->is_fast && (is_too_far || is_off_level))
            return false;
    }
    return true;
}

sn_leashes sn_leashes_for_posture(const sn_leashes *leashes, const sn_figure *figure)
{
    sn_leashes scaled = *leashes;
    float scale = 1.8f / figure->height;
    for (sn_leash *leash = scaled.items; leash < scaled.items + scaled.count; leash++) {
        leash->point = sn_vec3_scale(leash->point, scale);
        leash->post = sn_vec3_scale(sn_transform_unpoint(figure->transform, leash->post), scale);
        leash->length *= scale;
    }
    return scaled;
}

bool sn_is_torn_from_leashes(const sn_leashes *leashes, const sn_posture *posture)
{
    for (const sn_leash *leash = leashes->items; leash < leashes->items + leashes->count; leash++)
        if (sn_vec3_distance(leash->post, sn_transform_point(posture->joints[leash->limb], leash->point)) >
            leash->length + TORN)
            return true;
    return false;
}

void sn_keep_to_leashes(const sn_leashes *leashes, const sn_posture *posture, sn_demands *demands)
{
    const sn_vec3 axes[] = {SN_VEC3_X, SN_VEC3_Y, SN_VEC3_Z};
    for (const sn_leash *leash = leashes->items; leash < leashes->items + leashes->count; leash++) {
        sn_vec3 gap =
            sn_vec3_sub(leash->post, sn_transform_point(posture->joints[leash->limb], leash->point));
        bool is_rope = leash->length > 2 * PLAY * 1.8f;
        for (int i = 0; i < (is_rope ? 1 : 3); i++) {
            sn_vec3 way = is_rope ? sn_vec3_normalize(gap) : axes[i];
            float goal = sn_vec3_dot(leash->post, way) - (is_rope ? leash->length : 0);
            sn_add_demand(demands, (sn_demand){leash->limb, leash->point, way, goal, HOLD_WEIGHT, is_rope});
        }
    }
}
