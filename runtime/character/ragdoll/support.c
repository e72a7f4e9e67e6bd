#include "character/ragdoll/support.h"
#include "character/common/upright.h"
#include "character/rig/roles.h"

static const float BEARING_HEIGHT = 0.1f, PROP_HEIGHT = 0.16f;               // what is lower seeks the ground
static const float BEARING_WEIGHT = 15, PROP_WEIGHT = 40, PLACE_WEIGHT = 25; // 1/m^2
static const float HOLD_WEIGHT = 1000, WALL_WEIGHT = 200;                    // likewise
static const float STEADY_WEIGHT = 0.15f;                                    // 1/rad^2
static const float SEEKING_SPEED = 2.5f;                                     // m/s

static const float MAX_SHORTFALL = 0.18f, SHORTFALL_SPEED = 0.4f;

// A step of a hand or a foot.
static const float LEAST_STEP = 0.05f, LONGEST_STEP = 0.6f, STEP_HEIGHT = 0.13f, CLEAR_HEIGHT = 0.06f;
static const float STEP_TIME = 0.05f, STEP_SPEED = 4; // how it catches up with the animation
static const float LIFT_SPEED = 2.4f, DROP_SPEED = 1.2f;
static const float SLIDING_SPEED = 0.4f; // a hand that its arm pulls along faster lets go

static const float LEAST_DROP = 0.3f; // ground that is farther under the animation's floor is another level

// A hand or a foot. While it is on the ground it stays put, and the animation gets ahead of it.
typedef struct prop_state {
    bool is_prop, is_stepping;
    int hand;         // its side, or -1 for a foot
    sn_vec3 animated; // where the animation last wanted its middle
    sn_vec3 owed;     // horizontally from where it is kept to there
    sn_vec3 astray;   // from there to where it has found something to push on
    float lift;
    float slide;     // how far it moved horizontally in the last tick
    float shortfall; // see prop_height
} prop_state;

struct sn_support {
    const sn_rig *rig;
    const sn_beads *beads;
    const sn_posture *fitted;
    float fallen_gaps[SN_MAX_LIMBS]; // of each limb from the ground, as the ragdoll lay
    prop_state props[];
};

static bool is_prop(const sn_rig *rig, int limb)
{
    for (int i = limb + 1; i < rig->limb_count; i++)
        if (rig->limbs[i].parent == limb)
            return false;
    sn_limb_role role = sn_joint_role(rig->model, rig->limbs[limb].joint);
    return role == SN_ROLE_HAND || role == SN_ROLE_FOREARM || role == SN_ROLE_FOOT || role == SN_ROLE_SHIN;
}

static int side_of_hand(const sn_rig *rig, int limb)
{
    const sn_model *model = rig->model;
    for (int side = 0; side < 2 && model->humanoid.found; side++)
        if (sn_skeleton_is_under(model->skeleton, rig->limbs[limb].joint,
                                 model->humanoid.arms[side].forearm) ||
            rig->limbs[limb].joint == model->humanoid.arms[side].hand)
            return side;
    return -1;
}

sn_support *sn_support_create(sn_heap *heap, const sn_rig *rig, const sn_beads *beads,
                              const sn_posture *fitted)
{
    sn_support *support =
        sn_heap_alloc(heap, sizeof(sn_support) + (size_t)rig->limb_count * sizeof(prop_state));
    support->rig = rig;
    support->beads = beads;
    support->fitted = fitted;
    return support;
}

void sn_begin_support(sn_support *support, const sn_bearing *bearings)
{
    const sn_rig *rig = support->rig;
    for (int i = 0; i < rig->limb_count; i++) {
        support->fallen_gaps[i] = sn_clampf(bearings[i].gap, 0, PROP_HEIGHT);
        support->props[i] =
            (prop_state){.is_prop = is_prop(rig, i),
                         .hand = side_of_hand(rig, i),
                         .animated = sn_transform_point(support->fitted->joints[i], sn_limb_middle(rig, i))};
    }
}

// From 0 to 1: how freely it may move along the ground, at a gap from it.
static float freedom_at(float gap)
{
    return sn_smoothstep(2 * gap / CLEAR_HEIGHT - 1);
}

// The highest ground on a limb's way to `goal`, or `least`. What is higher than the body, and than the limb's
// knee or elbow, does not count.
static float highest_on_way(const sn_support *support, int limb, sn_vec3 goal, float least,
                            const sn_scenery *scenery)
{
    const sn_transform *joints = support->fitted->joints;
    sn_vec3 from = sn_transform_point(joints[limb], sn_limb_middle(support->rig, limb));
    sn_vec3 way = sn_flat(sn_vec3_sub(goal, from));
    if (sn_vec3_length(way) < 2 * LEAST_STEP)
        return least;
    float trunk = joints[support->props[limb].hand < 0 ? 0 : support->rig->chest].position.y;
    float bend = joints[sn_maxi(support->rig->limbs[limb].parent, 0)].position.y;
    return sn_highest_ground(scenery, from, way, least, sn_maxf(trunk, bend) + STEP_HEIGHT);
}

// Of what a hand or foot has to get over on its way to `goal`, above the ground under it.
static float hurdle_height(const sn_support *support, int limb, const sn_bearing *bearing, sn_vec3 goal,
                           const sn_scenery *scenery)
{
    if (!isfinite(bearing->gap))
        return 0;
    float ground = sn_transform_point(support->fitted->joints[limb], bearing->point).y - bearing->gap;
    float height = highest_on_way(support, limb, goal, ground, scenery) - ground;
    // A clip brings a foot under the body too fast for it to clear a ridge then, so it is lifted beforehand.
    float ridge = sn_maxf(ground, 0) + STEP_HEIGHT;
    float top =
        support->props[limb].hand < 0 ? highest_on_way(support, limb, SN_VEC3_ZERO, ridge, scenery) : ridge;
    if (top > ridge)
        height = sn_maxf(height, top - ground);
    return height > CLEAR_HEIGHT ? height : 0;
}

// Hips that slid off the far side of a crate would be caught behind it.
static void hold_hips(const sn_support *support, const sn_posture *animated, const sn_fitting_input *input,
                      sn_demands *demands)
{
    const sn_rig *rig = support->rig;
    sn_vec3 middle = sn_limb_middle(rig, 0);
    sn_vec3 goal = sn_transform_point(input->arrival, sn_transform_point(animated->joints[0], middle));
    float height = sn_transform_point(support->fitted->joints[0], middle).y;
    float top = highest_on_way(support, 0, goal, height - LONGEST_STEP, input->scenery);
    float least = sn_minf(height, top + rig->limbs[0].radius * sn_posture_scale(rig));
    sn_add_demand(demands, (sn_demand){0, middle, SN_VEC3_Y, least, HOLD_WEIGHT, true});
}

// Once the hands are off the ground, the feet take turns. With both lifted the body would only sink.
static bool must_wait(const sn_support *support, int limb, const sn_fitting_input *input)
{
    const prop_state *props = support->props;
    for (int i = 0; i < support->rig->limb_count && input->is_straightening && props[limb].hand < 0; i++)
        if (i != limb && props[i].is_prop && props[i].hand < 0 && props[i].is_stepping)
            return true;
    return false;
}

// `gap` is from the ground. It catches up only once it is clear of that.
static void step_prop(prop_state *prop, sn_vec3 animated, float gap, bool is_caught, bool waits,
                      const sn_fitting_input *input)
{
    float dt = input->dt;
    sn_vec3 move = sn_flat(sn_vec3_add(sn_vec3_sub(animated, prop->animated), input->travel));
    prop->animated = animated;
    if (prop->hand < 0 && input->drags_feet)
        move = SN_VEC3_ZERO;
    prop->owed = sn_vec3_clamp_length(sn_vec3_add(prop->owed, move), LONGEST_STEP);
    float ahead = sn_vec3_length(prop->owed) + sn_vec3_length(move) * STEP_TIME / dt;
    prop->is_stepping = is_caught || (!waits && ahead > (prop->is_stepping ? 0.5f : 1) * LEAST_STEP);
    float lift = prop->is_stepping ? sn_minf(CLEAR_HEIGHT + 0.5f * ahead, STEP_HEIGHT) : 0;
    prop->lift = sn_approach(prop->lift, lift, (lift > prop->lift ? LIFT_SPEED : DROP_SPEED) * dt);
    sn_vec3 paid = sn_vec3_scale(prop->owed, freedom_at(gap) * (1 - sn_decay(dt, STEP_TIME)));
    prop->owed = sn_vec3_sub(prop->owed, sn_vec3_clamp_length(paid, STEP_SPEED * dt));
}

// Brings a limb to `gap` from what could bear it. One that `only_sinks` may stay nearer.
static void seek_ground(const sn_posture *posture, int limb, const sn_bearing *bearing, float gap,
                        float weight, bool only_sinks, float dt, sn_demands *demands)
{
    if (weight == 0 || !isfinite(bearing->gap))
        return;
    sn_vec3 down = sn_vec3_negate(bearing->normal);
    float depth = sn_vec3_dot(sn_transform_point(posture->joints[limb], bearing->point), down);
    float fall = sn_clampf(bearing->gap - gap, -SEEKING_SPEED * dt, SEEKING_SPEED * dt);
    sn_add_demand(demands, (sn_demand){limb, bearing->point, down, depth + fall, weight, only_sinks});
}

// A clip that is borrowed by a rig with shorter arms leaves the hands hovering under a raised chest. That
// error changes slowly, which tells it from a hand that is lifted.
static float prop_height(sn_support *support, int limb, const sn_fitting_input *input)
{
    prop_state *prop = &support->props[limb];
    float height = sn_maxf(input->heights[limb], 0);
    float most = sn_clampf(sn_minf(height, input->heights[support->rig->chest] + 0.5f * MAX_SHORTFALL), 0,
                           MAX_SHORTFALL);
    if (prop->hand >= 0)
        prop->shortfall = sn_minf(prop->shortfall + SHORTFALL_SPEED * input->dt, most);
    return height - prop->shortfall;
}

// Whether a foot is past the edge of what the body gets up on.
static bool is_over_drop(const sn_support *support, int limb, const sn_bearing *bearing, sn_vec3 posed,
                         const sn_fitting_input *input)
{
    sn_vec3 foot = sn_transform_point(support->fitted->joints[limb], sn_limb_middle(support->rig, limb));
    float floor = sn_minf(posed.y - input->heights[limb], 0);
    sn_surface ground;
    return input->is_borne && foot.y - bearing->gap < floor &&
           !sn_scenery_between(input->scenery, foot,
                               sn_v3(foot.x, sn_minf(floor - LEAST_DROP, foot.y), foot.z), &ground);
}

// A foot that dangles comes up outside the edge before it comes in. Drawn straight to its place, it would
// hook under a table top and hold the body down.
static void climb_edge(sn_support *support, int limb, sn_vec3 posed, const sn_fitting_input *input,
                       sn_demands *demands)
{
    sn_vec3 middle = sn_limb_middle(support->rig, limb);
    sn_vec3 foot = sn_transform_point(support->fitted->joints[limb], middle);
    float reach = SEEKING_SPEED * input->dt, top = sn_maxf(posed.y, STEP_HEIGHT);
    float height = sn_minf(sn_lerpf(top, posed.y, input->fallen), foot.y + 2 * reach);
    sn_add_demand(demands, (sn_demand){limb, middle, SN_VEC3_Y, height, WALL_WEIGHT, true});
    if (foot.y > 0)
        return;
    sn_vec3 out = sn_vec3_normalize(sn_flat(foot));
    sn_vec3 inner = sn_vec3_add_scaled(foot, out, -STEP_HEIGHT);
    sn_surface hit;
    bool is_under = sn_scenery_between(input->scenery, foot, sn_v3(foot.x, top, foot.z), &hit) ||
                    sn_scenery_between(input->scenery, inner, sn_v3(inner.x, top, inner.z), &hit);
    if (is_under)
        sn_add_demand(demands,
                      (sn_demand){limb, middle, out, sn_vec3_dot(foot, out) + reach, WALL_WEIGHT, true});
}

// Returns how near the ground it is meant to be, from 0 to 1.
static float place_prop(sn_support *support, const sn_posture *animated, int limb, const sn_bearing *bearing,
                        const sn_fitting_input *input, sn_demands *demands)
{
    prop_state *prop = &support->props[limb];
    sn_vec3 middle = sn_limb_middle(support->rig, limb);
    sn_vec3 posed = sn_transform_point(animated->joints[limb], middle);
    if (prop->hand >= 0)
        posed = sn_transform_point(input->reaches[prop->hand], posed);
    float hurdle = hurdle_height(support, limb, bearing, posed, input->scenery);
    bool is_dragged = prop->hand >= 0 && prop->slide > SLIDING_SPEED * input->dt;
    step_prop(prop, posed, bearing->gap, hurdle > 0 || is_dragged, must_wait(support, limb, input), input);
    if (prop->hand < 0 && is_over_drop(support, limb, bearing, posed, input)) {
        prop->owed = prop->astray = SN_VEC3_ZERO;
        climb_edge(support, limb, posed, input, demands);
        return 0;
    }
    // What is nearly down is put down.
    float height = prop_height(support, limb, input), rise = sn_smoothstep(height / PROP_HEIGHT);
    float nearness = 1 - sn_smoothstep(height / PROP_HEIGHT - 0.5f);
    float lift = prop->lift + hurdle;
    float seeking = sn_maxf(nearness * (1 - input->fallen), bearing->gap < lift ? 1 : 0);
    float gap = sn_maxf(height * rise, lift);
    seek_ground(support->fitted, limb, bearing, gap, PROP_WEIGHT * seeking, false, input->dt, demands);

    sn_vec3 place = sn_vec3_sub(prop->animated, prop->owed);
    if (prop->is_stepping || nearness < 1)
        prop->astray = sn_vec3_scale(
            prop->astray, sn_lerpf(1, sn_decay(input->dt, 2 * STEP_TIME), freedom_at(bearing->gap)));
    else if (bearing->gap > gap + 0.5f * CLEAR_HEIGHT)
        prop->astray = sn_flat(sn_vec3_sub(sn_transform_point(support->fitted->joints[limb], middle), place));
    place = sn_vec3_add(place, prop->astray);
    float weight = PLACE_WEIGHT * sn_maxf(nearness, 1 - sn_smoothstep(bearing->gap / PROP_HEIGHT));
    sn_add_demand(demands, (sn_demand){limb, middle, SN_VEC3_X, place.x, weight});
    sn_add_demand(demands, (sn_demand){limb, middle, SN_VEC3_Z, place.z, weight});
    // A hand that is on its way keeps as clear of a wall as of the ground. One that is down stays put.
    if (prop->hand >= 0)
        sn_keep_off_walls(support->beads, support->fitted, input->scenery, limb, CLEAR_HEIGHT,
                          WALL_WEIGHT * freedom_at(bearing->gap), demands);
    return nearness;
}

void sn_ask_for_support(sn_support *support, const sn_posture *animated, const sn_bearing *bearings,
                        const sn_fitting_input *input, sn_demands *demands, float *steadiness)
{
    for (int i = 0; i < support->rig->limb_count; i++) {
        steadiness[i] = 0;
        if (support->props[i].is_prop) {
            steadiness[i] = STEADY_WEIGHT * place_prop(support, animated, i, &bearings[i], input, demands);
            continue;
        }
        float height = sn_lerpf(sn_maxf(input->heights[i], 0), support->fallen_gaps[i], input->fallen);
        float nearness = 1 - sn_smoothstep(height / BEARING_HEIGHT);
        seek_ground(support->fitted, i, &bearings[i], height, BEARING_WEIGHT * nearness, true, input->dt,
                    demands);
    }
    hold_hips(support, animated, input, demands);
}

void sn_note_slides(sn_support *support, const sn_posture *last, sn_vec3 travel)
{
    for (int i = 0; i < support->rig->limb_count; i++) {
        sn_vec3 middle = sn_limb_middle(support->rig, i);
        sn_vec3 move = sn_vec3_sub(sn_transform_point(support->fitted->joints[i], middle),
                                   sn_transform_point(last->joints[i], middle));
        support->props[i].slide = sn_vec3_length(sn_flat(sn_vec3_add(move, travel)));
    }
}

float sn_hover_height(const sn_rig *rig, const sn_bearing *bearings, const sn_fitting_input *input)
{
    float gap = INFINITY, height = INFINITY;
    for (int i = 0; i < rig->limb_count; i++) {
        gap = sn_minf(gap, bearings[i].gap);
        height = sn_minf(height, input->heights[i]);
    }
    return sn_maxf(gap - sn_maxf(height - PROP_HEIGHT, 0), 0);
}
