// The body is moved, at a limited speed, until its lowest skin is as far above the ground as the clip has it
// above the floor; so a hop stays a hop. A foot that is then in the ground is taken out by its own leg.
#include "character/pose/grounding.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/pose/skin_clearance.h"
#include "character/pose/skin_gap.h"

enum { TRIES = 3 };

// Of the character's height.
static const float GIVE = 0.005f, SLACK = 0.009f; // skin may be this far under the ground, and over it
static const float MAX_SHIFT = 0.3f, MAX_SETBACK = 0.12f;
static const float MAX_BURIED = 0.1f; // a clip that goes deeper under its floor is meant to
static const float FLATNESS = 0.01f;
static const float DEEP = 0.02f; // a creature's leg that is brought up from this deep turns much
static const float SHIFT_SPEED = 1.1f, LEG_SPEED = 2.2f; // a second

static const float NEARNESS = 0.1f;  // what a short reach counts for, beside ending near the ground
static const float MAX_FOLD = 0.35f; // of a stump's length
static const float LANDING = 0.25f;  // of a leg's length: the last part of a swing

// Seconds, for a person.
static const float RELEASE_TIME = 0.05f, KNEE_LEAD = 0.1f, CLEAR_TIME = 0.1f;

static float lowest_of(const sn_figure *figure, const int *joints, int count)
{
    float lowest = INFINITY;
    for (int i = 0; i < count; i++)
        lowest = sn_minf(lowest, sn_lowest_skin(figure->model, joints[i], &figure->pose, SN_VEC3_Y));
    return lowest * figure->scale;
}

void sn_note_skin_heights(const sn_planting *work)
{
    sn_feet *feet = work->feet;
    const sn_figure *figure = work->figure;
    feet->trunk_height = lowest_of(figure, sn_trunk_joints(feet), feet->trunk_count);
    for (sn_foot *stump = feet->items; stump < feet->items + feet->stump_count; stump++) {
        int count;
        const int *joints = sn_skeleton_subtree(figure->model->skeleton, stump->leg.joints.foot, &count);
        stump->sole = lowest_of(figure, joints, count);
    }
}

// The gap that skin should have, given its height in the clip.
static float wanted_gap(const sn_planting *work, float height)
{
    if (height > 0 || work->is_walking)
        return sn_maxf(height, 0);
    return sn_minf(height + MAX_BURIED * work->figure->height, 0);
}

// A toe or heel that is in a riser once it is moved by `offset` is held back, if that is the shorter way out.
// Returns the sole's gap then.
static float clear_risers(const sn_planting *work, sn_foot *foot, sn_vec3 offset)
{
    float height = work->figure->height, raised = work->feet->shift + foot->lift;
    if (!foot->leg.is_stump) // a foot that has reached down gives that up first
        raised = sn_maxf(raised, 0);
    for (int i = 0;; i++) {
        sn_skin_gap sole = sn_sole_gap(
            work, &foot->leg, sn_raised(sn_vec3_add_scaled(offset, work->forward, foot->setback), raised));
        float out = i < TRIES && sole.gap < -2 * GIVE * height
                        ? sn_way_out(work, sole.point, sn_minf(-2 * sole.gap, MAX_SETBACK * height))
                        : INFINITY;
        if (fabsf(foot->setback + out) > MAX_SETBACK * height)
            return sole.gap - raised;
        foot->setback += out;
    }
}

static float released(const sn_planting *work, float value)
{
    return fabsf(value) < 0.1f * GIVE * work->figure->height ? 0 : value * sn_decay(work->dt, RELEASE_TIME);
}

// The world Y of the body, before it is shifted.
static float base_of(const sn_planting *work)
{
    return work->figure->transform.position.y + work->figure->pose_lag + work->feet->hips;
}

static void move_body(const sn_planting *work, float wanted, float weight)
{
    sn_feet *feet = work->feet;
    sn_figure *figure = work->figure;
    float most = MAX_SHIFT * figure->height;
    float step = feet->is_placed ? SHIFT_SPEED * figure->height * work->dt : INFINITY;
    // What the body is doing already counts towards its speed.
    float base = base_of(work);
    float rise = base - feet->base - work->carried.y;
    feet->base = base;
    if (work->on_ground)
        feet->shift += sn_clampf(sn_clampf(wanted, -most, most) - feet->shift,
                                 -sn_clampf(step + rise, 0, step), sn_clampf(step - rise, 0, step));
    if (feet->shift == 0)
        return;
    sn_shift_roots(&figure->pose, sn_quat_unrotate(figure->transform.rotation,
                                                   sn_v3(0, weight * feet->shift / figure->scale, 0)));
    sn_pose_update(&figure->pose);
}

static void bend_by(const sn_planting *work, const sn_leg *leg, float forwards, float up)
{
    sn_figure *figure = work->figure;
    sn_vec3 move =
        sn_quat_unrotate(figure->transform.rotation, sn_raised(sn_vec3_scale(work->forward, forwards), up));
    sn_bend_leg(leg, &figure->pose,
                sn_vec3_add_scaled(sn_leg_end(leg, &figure->pose), move, 1 / figure->scale),
                SN_QUAT_IDENTITY);
    sn_pose_update_subtree(&figure->pose, leg->joints.thigh);
    if (leg->detached)
        sn_pose_update_subtree(&figure->pose, leg->joints.foot);
}

// Takes a leg's lowest skin out of the ground by the shortest way.
static void clear_ground(const sn_planting *work, const sn_foot *foot)
{
    float height = work->figure->height;
    for (int i = 0; i < TRIES; i++) {
        sn_skin_gap sole = sn_sole_gap(work, &foot->leg, SN_VEC3_ZERO);
        sn_skin_gap shin = sn_shin_gap(work, &foot->leg, sn_minf(sole.gap, 0));
        bool is_shin = shin.gap < sn_minf(sole.gap, 0);
        float depth = sn_minf(wanted_gap(work, foot->sole), 0) - (is_shin ? shin : sole).gap - GIVE * height;
        if (depth < 0.1f * GIVE * height)
            return;
        float out = sn_way_out(work, (is_shin ? shin : sole).point, sn_minf(depth, MAX_SETBACK * height));
        if (is_shin && foot->locked && out == INFINITY) // the hips will lift it
            return;
        bend_by(work, &foot->leg, out < INFINITY ? out : 0, out < INFINITY ? 0 : depth);
    }
}

// Bending turns the skin that is on the shin, and may fall short, so the sole is measured again.
static void move_foot(const sn_planting *work, const sn_foot *foot, float weight)
{
    if (foot->lift != 0 || foot->setback != 0)
        bend_by(work, &foot->leg, weight * foot->setback, weight * foot->lift);
    bool is_even = !foot->leg.is_stump && work->feet->rough_time == 0 &&
                   (work->figure->model->humanoid.found || foot->sole > -DEEP * work->figure->height);
    if (!is_even && weight == 1 && work->on_ground)
        clear_ground(work, foot);
}

// Whether the feet have lately been on more than one plane. If not, planting knows their gaps already.
static bool is_rough(const sn_planting *work)
{
    sn_feet *feet = work->feet;
    const sn_footing *first = &feet->items[0].ground;
    feet->rough_time = sn_maxf(feet->rough_time - work->dt, 0);
    for (const sn_foot *foot = feet->items; work->may_meet_steps && foot < feet->items + feet->count;
         foot++) {
        float plane =
            first->point.y + sn_rise_along(first->normal, sn_vec3_sub(foot->ground.point, first->point));
        if (foot->is_on_edge || fabsf(foot->height - plane) > FLATNESS * work->figure->height)
            feet->rough_time = SN_ROUGH_TIME;
    }
    return feet->rough_time > 0;
}

// How much lower a leg could put its foot without locking straight.
static float room_to_reach(const sn_planting *work, const sn_leg *leg)
{
    const sn_pose *pose = &work->figure->pose;
    sn_vec3 hip = sn_pose_position(pose, leg->joints.thigh), knee = sn_pose_position(pose, leg->joints.shin);
    sn_vec3 ankle = sn_leg_end(leg, pose), span = sn_vec3_sub(hip, ankle);
    float reach = 0.98f * (sn_vec3_distance(hip, knee) + sn_vec3_distance(knee, ankle));
    float drop = sqrtf(sn_maxf(reach * reach - sn_vec3_length_squared(sn_flat(span)), 0));
    return sn_maxf(drop - span.y, 0) * work->figure->scale;
}

// Notes how low the hips may go in the next tick. Returns the shift of the body, which is `wanted` as far as
// its trunk and knees allow.
static float clear_body(const sn_planting *work, float wanted)
{
    sn_feet *feet = work->feet;
    float height = work->figure->height, margin = SN_MAX_PROP * height;
    feet->clear_time = sn_maxf(feet->clear_time - work->dt, 0);
    if (feet->clear_time > 0 && feet->rough_time == 0)
        return wanted;
    float clear = 2 * margin - wanted, gap = sn_trunk_gap(work, clear);
    float trunk = -gap - GIVE * height, knee = sn_knee_depth(work, 0);
    if (gap >= clear && knee == -INFINITY)
        feet->clear_time = CLEAR_TIME;
    // What is much deeper has met an obstacle, and not the ground.
    if (trunk > wanted - margin && trunk < 2 * margin)
        feet->trunk_floor = base_of(work) + trunk;
    feet->knee_floor = base_of(work) + sn_maxf(knee, sn_knee_depth(work, KNEE_LEAD));
    return sn_clampf(sn_maxf(trunk, knee), wanted, 0);
}

// Planting takes such a foot to rest on its lowest point, which may be a heel that is over the step below.
static bool is_coming_onto_edge(const sn_planting *work, const sn_foot *foot)
{
    return foot->is_on_edge && (foot->locked || (foot->foothold.is_chosen &&
                                                 foot->foothold.swing < LANDING * sn_leg_length(work, foot)));
}

typedef struct reaching {
    int foot;    // -1 if none need reach
    float hover; // metres that it must come down
    float lack;  // the part of that which its leg is too short for
} reaching;

// If every foot is more than `allowed` over the ground, picks the one that can come nearest in this tick.
static reaching choose_reach(const sn_planting *work, const float *gaps, float allowed)
{
    const sn_feet *feet = work->feet;
    reaching best = {.foot = -1};
    for (int i = 0; i < feet->count; i++)
        if (gaps[i] <= allowed || !work->on_ground)
            return best;
    float least = INFINITY;
    for (int i = 0; i < feet->count; i++) {
        const sn_foot *foot = &feet->items[i];
        float hover = gaps[i] - allowed, room = room_to_reach(work, &foot->leg);
        float reach = sn_minf(room, LEG_SPEED * work->figure->height * work->dt - foot->lift) - feet->shift;
        float left = sn_maxf(hover - reach, 0);
        float cost = left + NEARNESS * hover;
        if (cost < least) {
            least = cost;
            best = (reaching){i, hover, sn_maxf(hover - room, 0)};
        }
    }
    return best;
}

// Bending turns a boot, which then falls short or slips off an edge. The leg makes that up, down to
// `least_lift`.
static void finish_reach(const sn_planting *work, sn_foot *foot, float allowed, float least_lift)
{
    float hover = sn_sole_gap(work, &foot->leg, SN_VEC3_ZERO).gap - allowed;
    float more = sn_minf(sn_minf(hover, room_to_reach(work, &foot->leg)), foot->lift - least_lift);
    if (more < GIVE * work->figure->height)
        return;
    foot->lift -= more;
    bend_by(work, &foot->leg, 0, -more);
    clear_ground(work, foot);
}

// One foot reaches for the ground, and the body comes down by what the leg lacks.
void sn_ground_feet(const sn_planting *work, float weight)
{
    sn_feet *feet = work->feet;
    const sn_figure *figure = work->figure;
    float height = figure->height, gaps[SN_MAX_LEGS] = {0}, authored = INFINITY;
    bool is_measured = work->on_ground && is_rough(work);
    for (int i = 0; i < feet->count; i++) {
        sn_foot *foot = &feet->items[i];
        foot->setback = released(work, foot->setback);
        sn_vec3 short_of =
            sn_vec3_sub(foot->target, sn_model_to_world(figure, sn_leg_end(&foot->leg, &figure->pose)));
        // While planting fades in, a foot is measured where it is going, or that move would be made twice.
        sn_vec3 to_go = weight < 1 ? short_of : SN_VEC3_ZERO;
        gaps[i] = is_measured && foot->leg.sole_count > 0 ? clear_risers(work, foot, to_go)
                                                          : foot->gap - short_of.y + to_go.y;
        authored =
            sn_minf(authored, foot->locked ? 0 : foot->sole); // a foot that bears weight is not in flight
    }
    float allowed = sn_maxf(authored, SLACK * height);
    reaching reach = choose_reach(work, gaps, allowed);
    float wanted = -reach.lack;
    feet->trunk_floor = feet->knee_floor = -INFINITY;
    if (work->on_ground && (is_measured || feet->items[0].normal.y < 1 - FLATNESS))
        wanted = clear_body(work, wanted);
    move_body(work, wanted, weight);
    for (int i = 0; i < feet->count; i++) {
        sn_foot *foot = &feet->items[i];
        float lift = released(work, foot->lift), least_lift = foot->lift - LEG_SPEED * height * work->dt;
        if (is_measured && is_coming_onto_edge(work, foot))
            lift += sn_minf(sn_maxf(foot->gap, SLACK * height) - gaps[i], 0) *
                    (1 - sn_decay(work->dt, RELEASE_TIME));
        if (i == reach.foot)
            lift = sn_maxf(-reach.hover - feet->shift, least_lift);
        if (work->on_ground && (is_measured || feet->shift < 0 || lift < 0 || gaps[i] < -GIVE * height))
            lift = sn_maxf(lift,
                           sn_minf(wanted_gap(work, foot->sole), 0) - gaps[i] - feet->shift - GIVE * height);
        foot->lift = lift;
        move_foot(work, foot, weight);
        if (i == reach.foot && is_measured && weight == 1 && foot->leg.sole_count > 0)
            finish_reach(work, foot, allowed, least_lift);
    }
}

// A stump that is bent turns, and so ends higher than its tip was sent. It unfolds by as much as it can, and
// the body gives the rest in the next tick.
static void settle_stump(const sn_planting *work, sn_foot *stump, float planned)
{
    if (stump->lift == 0 && stump->setback == 0) {
        stump->bend_rise = 0;
        return;
    }
    float excess = sn_sole_gap(work, &stump->leg, SN_VEC3_ZERO).gap - planned;
    float unfolded = sn_clampf(excess, 0, stump->lift);
    if (unfolded > 0) {
        bend_by(work, &stump->leg, 0, -unfolded);
        clear_ground(work, stump);
    }
    stump->bend_rise = sn_maxf(stump->bend_rise + excess - unfolded, 0);
}

// The body comes down to the stump with the lowest ground, and the others fold.
void sn_ground_footless(const sn_planting *work, float weight)
{
    sn_feet *feet = work->feet;
    const sn_figure *figure = work->figure;
    float gaps[SN_MAX_LEGS], least = INFINITY, most = -INFINITY, authored = feet->trunk_height;
    for (int i = 0; i < feet->stump_count && work->on_ground; i++) {
        sn_foot *stump = &feet->items[i];
        stump->setback = released(work, stump->setback);
        gaps[i] = clear_risers(work, stump, SN_VEC3_ZERO) + stump->bend_rise;
        float rise = wanted_gap(work, stump->sole) - gaps[i];
        least = sn_minf(least, rise);
        most = sn_maxf(most, sn_minf(wanted_gap(work, stump->sole), 0) - gaps[i]);
        authored = sn_minf(authored, stump->sole);
    }
    float wanted = -MAX_SHIFT * figure->height;
    sn_footing below;
    if (feet->stump_count > 0)
        wanted = sn_maxf(least, most - MAX_FOLD * feet->length * figure->scale);
    else if (sn_probe_ground(work, figure->transform.position, -wanted,
                             &below)) // a beam between its vertices
        wanted =
            below.point.y - figure->transform.position.y - figure->pose_lag - SN_MAX_PROP * figure->height;
    if (work->on_ground)
        wanted = wanted_gap(work, authored) - sn_trunk_gap(work, wanted_gap(work, authored) - wanted);
    move_body(work, wanted, weight);
    for (int i = 0; i < feet->stump_count; i++) {
        sn_foot *stump = &feet->items[i];
        if (work->on_ground) {
            float gap = gaps[i] + feet->shift, goal = wanted_gap(work, stump->sole);
            // While the body is held too high for the lowest stump, the one that holds it up stays down.
            goal = sn_maxf(goal - sn_maxf(feet->shift - least, 0), sn_minf(goal, wanted_gap(work, authored)));
            float lift =
                sn_approach(stump->lift, sn_maxf(goal - gap, 0), LEG_SPEED * figure->height * work->dt);
            stump->lift = sn_clampf(sn_maxf(lift, sn_minf(goal, 0) - gap), 0,
                                    2 * MAX_FOLD * sn_leg_length(work, stump));
        }
        move_foot(work, stump, weight);
        if (work->on_ground && weight == 1)
            settle_stump(work, stump, gaps[i] + feet->shift + stump->lift);
    }
}
