#include "character/ragdoll/fitting.h"
#include "character/common/upright.h"
#include "character/ragdoll/snags.h"
#include "character/ragdoll/support.h"
#include "character/rig/roles.h"

enum { STEPS = 3 };

static const float MEMORY = 0.07f;                       // seconds in which a correction dies away
static const float SLACK = 0.004f, FALLEN_SLACK = 0.04f; // a ragdoll's skin may rest a little in the ground
static const float LEAST_BREACH = 0.01f;                 // beyond the slack: less waits for the next tick
static const float FASTEST = 6;                          // m/s
static const float LEAST_PROGRESS = 0.005f;              // a step that moves no limb farther is the last
static const float MOST_HOVER = 0.1f;

struct sn_fitting {
    const sn_rig *rig;
    sn_beads beads;
    sn_support *support;
    sn_snags snags;
    sn_posture clip, animated, fitted; // of the last tick
    bool has_begun;
    float fallen_depth; // of its skin in the ground, as the ragdoll lay
    float clip_move;    // the farthest that the clip moved a limb in this tick
    float hover;        // see sn_hover_height
    float *work;
};

static void start_from(sn_fitting *fitting, const sn_pose *pose)
{
    sn_read_posture(fitting->rig, pose, &fitting->fitted);
    fitting->animated = fitting->fitted;
}

sn_fitting *sn_fitting_create(sn_heap *heap, const sn_rig *rig, const sn_figure *figure)
{
    sn_fitting *fitting = SN_HEAP_NEW(heap, sn_fitting, 1);
    fitting->rig = rig;
    fitting->beads = sn_create_beads(heap, rig, figure);
    fitting->support = sn_support_create(heap, rig, &fitting->beads, &fitting->fitted);
    fitting->work = SN_HEAP_NEW(heap, float, sn_posture_work_size(rig));
    start_from(fitting, &figure->pose);
    return fitting;
}

void sn_fitting_destroy(sn_fitting *fitting, sn_heap *heap)
{
    if (!fitting)
        return;
    sn_destroy_beads(&fitting->beads, heap);
    sn_heap_free(heap, fitting->support);
    sn_heap_free(heap, fitting->work);
    sn_heap_free(heap, fitting);
}

const sn_posture *sn_fitted_posture(const sn_fitting *fitting)
{
    return &fitting->fitted;
}

static float breach_of(const sn_posture *posture, const sn_demand *demand)
{
    return demand->goal -
           sn_vec3_dot(sn_transform_point(posture->joints[demand->limb], demand->point), demand->direction);
}

bool sn_is_under_something(const sn_fitting *fitting, const sn_scenery *scenery)
{
    sn_demands demands;
    demands.count = 0;
    sn_meet_scenery(&fitting->beads, &fitting->animated, scenery, SLACK, &demands, NULL);
    for (const sn_demand *demand = demands.items; demand < demands.items + demands.count; demand++)
        if (demand->direction.y < 0 && breach_of(&fitting->animated, demand) > LEAST_BREACH)
            return true;
    return false;
}

bool sn_is_held_back(const sn_fitting *fitting)
{
    const float most_lag = 0.1f;
    for (int i = 0; i < fitting->rig->limb_count; i++)
        if ((sn_limb_is_trunk(fitting->rig, i) ||
             sn_is_lower_leg(fitting->rig->model, fitting->rig->limbs[i].joint)) &&
            sn_vec3_distance(fitting->fitted.joints[i].position, fitting->animated.joints[i].position) >
                most_lag)
            return true;
    return false;
}

bool sn_is_aloft(const sn_fitting *fitting)
{
    return fitting->hover > MOST_HOVER;
}

static void note_how_it_lies(sn_fitting *fitting, const sn_bearing *bearings)
{
    fitting->has_begun = true;
    sn_begin_support(fitting->support, bearings);
    for (int i = 0; i < fitting->rig->limb_count; i++)
        fitting->fallen_depth = sn_clampf(-bearings[i].gap, fitting->fallen_depth, FALLEN_SLACK);
}

// Of the far end of any limb.
static float farthest_move(const sn_rig *rig, const sn_posture *from, const sn_posture *to)
{
    float farthest = 0;
    for (int i = 0; i < rig->limb_count; i++) {
        sn_vec3 end = sn_vec3_scale(sn_limb_middle(rig, i), 2);
        farthest = sn_maxf(farthest, sn_vec3_distance(sn_transform_point(from->joints[i], end),
                                                      sn_transform_point(to->joints[i], end)));
    }
    return farthest;
}

// A limb that slips off what held it back would otherwise snap into place.
static void limit_speed(const sn_rig *rig, sn_posture *posture, const sn_posture *last, float most)
{
    float move = farthest_move(rig, last, posture);
    if (move <= most)
        return;
    sn_posture whole_way = *posture;
    *posture = *last;
    sn_carry_correction(rig, posture, last, &whole_way, most / move);
}

void sn_note_clip(sn_fitting *fitting, const sn_pose *pose)
{
    sn_posture last = fitting->clip;
    sn_read_posture(fitting->rig, pose, &fitting->clip);
    fitting->clip_move = fitting->has_begun ? farthest_move(fitting->rig, &last, &fitting->clip) : 0;
}

// Limbs may keep up with a fast clip or blend, but not with the flicks that planting gives a stubby leg.
static float allowed_move(const sn_fitting *fitting, const sn_posture *animated,
                          const sn_fitting_input *input)
{
    return sn_maxf(FASTEST * input->dt, input->fallen > 0
                                            ? farthest_move(fitting->rig, &fitting->animated, animated)
                                            : fitting->clip_move);
}

static float deepest_breach(const sn_posture *posture, const sn_demands *demands)
{
    float deepest = 0;
    for (const sn_demand *demand = demands->items; demand < demands->items + demands->count; demand++)
        deepest = sn_maxf(deepest, breach_of(posture, demand));
    return deepest;
}

// A limb that turns fast may end its last step in the scenery, and one that is slowed may cut a corner. These
// steps ask for nothing but to get out. `bearings` gets those of the result.
static void push_out(sn_fitting *fitting, const sn_posture *animated, const sn_fitting_input *input,
                     float slack, sn_demands *demands, sn_bearing *bearings)
{
    const float steadiness[SN_MAX_LIMBS] = {0};
    for (int step = 0; step <= STEPS; step++) {
        demands->count = 0;
        sn_meet_scenery(&fitting->beads, &fitting->fitted, input->scenery, slack, demands, bearings);
        sn_keep_to_leashes(input->leashes, &fitting->fitted, demands);
        if (step == STEPS || deepest_breach(&fitting->fitted, demands) < LEAST_BREACH)
            return;
        sn_posture wanted = fitting->fitted;
        sn_posture_problem problem = {fitting->rig, &wanted, animated, steadiness, demands, fitting->work};
        sn_improve_posture(&problem, &fitting->fitted);
    }
}

void sn_fit_pose(sn_fitting *fitting, sn_pose *pose, const sn_fitting_input *input)
{
    const sn_rig *rig = fitting->rig;
    if (!fitting->has_begun && input->fallen == 0) // a cut
        start_from(fitting, pose);
    sn_posture animated, last = fitting->fitted;
    sn_read_posture(rig, pose, &animated);
    sn_skin_beads(&fitting->beads, rig, pose, &animated);
    if (!input->drags_feet) // until then its limbs are not meant to be where the animation has them
        fitting->beads.snagged = sn_find_snags(&fitting->snags, rig, &fitting->fitted, &fitting->animated,
                                               input->scenery, input->dt);
    sn_posture wanted = animated;
    sn_carry_correction(rig, &wanted, &fitting->animated, &fitting->fitted, sn_decay(input->dt, MEMORY));

    sn_demands demands;
    sn_bearing bearings[SN_MAX_LIMBS];
    sn_meet_scenery(&fitting->beads, &fitting->fitted, input->scenery, 0, NULL, bearings);
    if (!fitting->has_begun)
        note_how_it_lies(fitting, bearings);
    float steadiness[SN_MAX_LIMBS], slack = sn_maxf(SLACK, input->fallen * fitting->fallen_depth);
    demands.count = 0;
    sn_ask_for_support(fitting->support, &animated, bearings, input, &demands, steadiness);
    int support_count = demands.count;
    sn_posture_problem problem = {rig, &wanted, &animated, steadiness, &demands, fitting->work};
    for (int step = 0; step < STEPS; step++) {
        demands.count = support_count;
        sn_keep_to_leashes(input->leashes, &fitting->fitted, &demands);
        sn_meet_scenery(&fitting->beads, &fitting->fitted, input->scenery, slack, &demands, NULL);
        sn_posture before = fitting->fitted;
        sn_improve_posture(&problem, &fitting->fitted);
        if (farthest_move(rig, &before, &fitting->fitted) < LEAST_PROGRESS)
            break;
    }
    limit_speed(rig, &fitting->fitted, &last, allowed_move(fitting, &animated, input));
    push_out(fitting, &animated, input, slack, &demands, bearings);
    sn_note_slides(fitting->support, &last, input->travel);
    fitting->hover = sn_hover_height(rig, bearings, input);
    // Something must bear the body, so it sinks towards the first touch.
    float fall =
        input->is_borne && isfinite(fitting->hover) ? sn_minf(fitting->hover, FASTEST * input->dt) : 0;
    for (int i = 0; i < rig->limb_count; i++)
        fitting->fitted.joints[i].position.y -= fall;
    fitting->animated = animated;
    sn_carry_correction(rig, &animated, &fitting->animated, &fitting->fitted, input->weight);
    sn_write_posture(rig, &animated, pose);
}
