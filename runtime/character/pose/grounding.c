// The body is moved, at a limited speed, until its lowest skin is as far above the ground as the clip has it
// above the floor; so a hop stays a hop. A foot that is then in the ground is taken out by its own leg.
#include "character/pose/grounding.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/pose/skin_gap.h"

enum { TRIES = 3 };

// Of the character's height.
static const float GIVE = 0.005f, SLACK = 0.009f; // skin may be this far under the ground, and over it
static const float MAX_SHIFT = 0.3f, MAX_SETBACK = 0.12f;
static const float MAX_PROP = 0.05f;  // a belly, tail or cape lifts a body that has legs by no more
static const float MAX_BURIED = 0.1f; // a clip that goes deeper under its floor is meant to
static const float FLATNESS = 0.01f;
static const float SHIFT_SPEED = 1.1f, LEG_SPEED = 2.2f, PROP_SPEED = 0.3f; // a second

static const float MAX_FOLD = 0.35f; // of a stump's length

// Seconds, for a person.
static const float RELEASE_TIME = 0.05f, ROUGH_TIME = 0.5f;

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
    return height > 0 ? height : sn_minf(height + MAX_BURIED * work->figure->height, 0);
}

// How far to move a point along the character's line to bring it out of a riser; infinite if it is in none.
static float way_out(const sn_planting *work, sn_vec3 point, float most)
{
    for (int sign = -1; sign <= 1; sign += 2) {
        sn_vec3 inwards = sn_vec3_scale(work->forward, (float)-sign);
        sn_surface hit;
        if (sn_surroundings_raycast(work->around, SN_NEAR_ALL,
                                    (sn_ray){sn_vec3_add_scaled(point, inwards, -most), inwards, most},
                                    &hit) &&
            hit.distance > 0 && hit.normal.y < SN_MIN_GROUND_Y)
            return (float)sign * (most - hit.distance + 0.1f * GIVE * work->figure->height);
    }
    return INFINITY;
}

// A toe or heel that is in a riser is held back, if that is the shorter way out. Returns the sole's gap then.
static float clear_risers(const sn_planting *work, sn_foot *foot)
{
    float height = work->figure->height, raised = work->feet->shift + foot->lift;
    for (int i = 0;; i++) {
        sn_skin_gap sole =
            sn_sole_gap(work, &foot->leg, sn_raised(sn_vec3_scale(work->forward, foot->setback), raised));
        float out = i < TRIES && sole.gap < -2 * GIVE * height
                        ? way_out(work, sole.point, sn_minf(-2 * sole.gap, MAX_SETBACK * height))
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

static void move_body(const sn_planting *work, float wanted, float weight)
{
    sn_feet *feet = work->feet;
    sn_figure *figure = work->figure;
    float most = MAX_SHIFT * figure->height;
    float step = feet->is_placed ? SHIFT_SPEED * figure->height * work->dt : INFINITY;
    // What the body is doing already counts towards its speed.
    float base = figure->transform.position.y + figure->pose_lag + feet->hips + feet->knee_lift + feet->prop;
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

// Bending turns the skin that is on the shin, and may fall short, so the sole is measured again.
static void move_foot(const sn_planting *work, const sn_foot *foot, float weight)
{
    float height = work->figure->height;
    if (foot->lift == 0 && foot->setback == 0)
        return;
    bend_by(work, &foot->leg, weight * foot->setback, weight * foot->lift);
    bool is_even = !foot->leg.is_stump && work->feet->rough_time == 0;
    for (int i = 0; i < TRIES && !is_even && weight == 1 && work->on_ground; i++) {
        sn_skin_gap sole = sn_sole_gap(work, &foot->leg, SN_VEC3_ZERO);
        float depth = sn_minf(wanted_gap(work, foot->sole), 0) - sole.gap - GIVE * height;
        if (depth < 0.1f * GIVE * height)
            return;
        float out = way_out(work, sole.point, sn_minf(depth, MAX_SETBACK * height));
        bend_by(work, &foot->leg, out < INFINITY ? out : 0, out < INFINITY ? 0 : depth);
    }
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
            feet->rough_time = ROUGH_TIME;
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

// Sets how far the hips are raised in the next tick to keep the trunk out of the ground. Returns the shift of
// the body, which is `wanted` as far as the trunk allows.
static float clear_trunk(const sn_planting *work, float wanted)
{
    sn_feet *feet = work->feet;
    float height = work->figure->height, depth = -sn_trunk_gap(work, -wanted) - GIVE * height;
    // What is much deeper has met an obstacle, and not the ground.
    float prop = feet->prop + depth < 2 * MAX_PROP * height ? feet->prop + depth : 0;
    feet->prop =
        sn_approach(feet->prop, sn_clampf(prop, 0, MAX_PROP * height), PROP_SPEED * height * work->dt);
    return sn_clampf(depth, wanted, 0);
}

// The foot that is nearest the ground reaches for it, and the body comes down by what the leg lacks.
void sn_ground_feet(const sn_planting *work, float weight)
{
    sn_feet *feet = work->feet;
    const sn_figure *figure = work->figure;
    float height = figure->height, gaps[SN_MAX_LEGS] = {0}, authored = INFINITY;
    bool is_measured = work->on_ground && is_rough(work);
    int nearest = 0;
    for (int i = 0; i < feet->count; i++) {
        sn_foot *foot = &feet->items[i];
        foot->setback = released(work, foot->setback);
        gaps[i] = is_measured && foot->leg.sole_count > 0
                      ? clear_risers(work, foot)
                      : foot->gap + sn_model_to_world(figure, sn_leg_end(&foot->leg, &figure->pose)).y -
                            foot->target.y;
        nearest = gaps[i] < gaps[nearest] ? i : nearest;
        authored = sn_minf(authored, foot->sole);
    }
    float hover = work->on_ground ? gaps[nearest] - sn_maxf(authored, 0) - SLACK * height : 0;
    float wanted = hover > 0 ? sn_minf(room_to_reach(work, &feet->items[nearest].leg) - hover, 0) : 0;
    if (work->on_ground && (is_measured || feet->items[0].normal.y < 1 - FLATNESS))
        wanted = clear_trunk(work, wanted);
    else
        feet->prop = released(work, feet->prop);
    move_body(work, wanted, weight);
    for (int i = 0; i < feet->count; i++) {
        sn_foot *foot = &feet->items[i];
        float lift = released(work, foot->lift);
        if (i == nearest && hover > 0)
            lift = sn_maxf(-hover - feet->shift, foot->lift - LEG_SPEED * height * work->dt);
        if (work->on_ground && (is_measured || feet->shift < 0 || lift < 0))
            lift = sn_maxf(lift,
                           sn_minf(wanted_gap(work, foot->sole), 0) - gaps[i] - feet->shift - GIVE * height);
        foot->lift = lift;
        move_foot(work, foot, weight);
    }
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
        gaps[i] = clear_risers(work, stump);
        float rise = wanted_gap(work, stump->sole) - gaps[i];
        least = sn_minf(least, rise);
        most = sn_maxf(most, rise);
        authored = sn_minf(authored, stump->sole);
    }
    float wanted = -MAX_SHIFT * figure->height;
    sn_footing below;
    if (feet->stump_count > 0)
        wanted = sn_maxf(least, most - MAX_FOLD * feet->length * figure->scale);
    else if (sn_probe_ground(work, figure->transform.position, -wanted,
                             &below)) // a beam between its vertices
        wanted = below.point.y - figure->transform.position.y - figure->pose_lag - MAX_PROP * figure->height;
    if (work->on_ground)
        wanted = wanted_gap(work, authored) - sn_trunk_gap(work, wanted_gap(work, authored) - wanted);
    move_body(work, wanted, weight);
    for (int i = 0; i < feet->stump_count; i++) {
        sn_foot *stump = &feet->items[i];
        if (work->on_ground) {
            float gap = gaps[i] + feet->shift, goal = wanted_gap(work, stump->sole);
            float lift =
                sn_approach(stump->lift, sn_maxf(goal - gap, 0), LEG_SPEED * figure->height * work->dt);
            stump->lift = sn_clampf(sn_maxf(lift, sn_minf(goal, 0) - gap), 0,
                                    2 * MAX_FOLD * sn_leg_length(work, stump));
        }
        move_foot(work, stump, weight);
    }
}
