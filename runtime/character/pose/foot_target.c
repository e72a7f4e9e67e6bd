// Distances are shares of a leg's length.
#include "character/pose/foot_target.h"
#include "character/common/upright.h"
#include "character/pose/foothold.h"

static const float MAX_STRAIN = 0.3f;   // a locked foot this far from the animation's takes a step
static const float TIDY_STRAIN = 0.07f; // and this far, once the character stands still
static const float MAX_TWIST = 0.75f, TIDY_TWIST = 0.3f; // radians, likewise
static const float MAX_STRETCH = 1.02f, LEAST_STEP = 0.02f;
static const float STEP_LIFT = 0.08f, MAX_SUNK = 0.5f;
static const float TOES = 0.06f; // beyond the ball, of a foot with no skin
static const float HEEL = 0.08f; // behind the ankle
static const float SLIP_SPEED = 1.2f, STEP_SPEED = 3, CLIMB_SPEED = 5; // leg lengths a second
static const float HEEL_OFF = 0.018f, SOLE_GIVE = 0.004f;
static const float MAX_CLEARANCE = 0.04f; // of a sole that bears weight
static const float DOWN_CLEARANCE = 0.012f;
static const float SWING_SPEED =
    0.3f; // of the body's speed: a foot that overtakes the body faster than this is swinging
static const float LOCK_CONTACT = 0.6f, RELEASE_CONTACT = 0.45f;

// Fractions of the character's height, since short legs may have big feet.
static const float MIN_SWING_HEIGHT = 0.008f, STUB = 0.03f, SCUFF_SPEED = 0.6f;

// Seconds, for a person.
static const float STEP_TIME = 0.22f, LOOK_AHEAD = 0.2f, RISE_TIME = 0.04f, FALL_TIME = 0.07f;

float sn_floor_under(const sn_planting *work, sn_vec3 point)
{
    sn_vec3 origin = work->figure->transform.position;
    return origin.y + sn_rise_along(work->feet->up, sn_vec3_sub(point, origin));
}

bool sn_probe_ground(const sn_planting *work, sn_vec3 point, float range, sn_footing *ground)
{
    sn_vec3 origin = sn_v3(point.x, sn_floor_under(work, point) + range, point.z);
    sn_surface hit;
    if (!sn_surroundings_raycast(work->around, SN_NEAR_ALL, sn_ray_down(origin, 2 * range), &hit) ||
        hit.normal.y < SN_MIN_GROUND_Y)
        return false;
    *ground = (sn_footing){hit.on->body, hit.point, hit.normal};
    return true;
}

bool sn_probe_under_foot(const sn_planting *work, const sn_foot *foot, sn_vec3 point, sn_footing *ground)
{
    return sn_probe_ground(work, point, SN_FOOT_PROBE * sn_stair_length(work, foot), ground);
}

// Raises `ground` to a step at `point`, if that stands above the plane of `ground`. Returns how far any
// ground there does, be it a step or a ramp.
static float include_step(const sn_planting *work, const sn_foot *foot, sn_vec3 point, sn_footing *ground)
{
    sn_footing step;
    if (!work->may_meet_steps || !sn_probe_under_foot(work, foot, point, &step))
        return 0;
    float over_plane = step.point.y - sn_rise_along(ground->normal, sn_vec3_sub(step.point, ground->point));
    float height = sn_minf(step.point.y + sn_rise_along(step.normal, sn_vec3_sub(ground->point, step.point)),
                           over_plane);
    float rise = over_plane - ground->point.y;
    if (height > ground->point.y + LEAST_STEP * sn_leg_length(work, foot))
        *ground = (sn_footing){step.body, sn_v3(ground->point.x, height, ground->point.z), step.normal};
    return rise;
}

// Where the ground bends upwards under a foot, the foot bridges the bend with its toe raised by `rise`.
static void bridge_bend(const sn_planting *work, sn_foot *foot, float rise)
{
    sn_vec3 normal = foot->ground.normal;
    normal = sn_vec3_normalize(
        sn_vec3_add_scaled(normal, work->forward, -normal.y * rise / (foot->toe + foot->heel)));
    if (normal.y >= SN_MIN_GROUND_Y)
        foot->ground.normal = normal;
    work->feet->rough_time = SN_ROUGH_TIME;
}

// Over a drop, a foot stays level with the character. Returns the ground that a swinging foot must clear.
static sn_footing find_ground(const sn_planting *work, sn_foot *foot, sn_vec3 ankle, float sole,
                              bool is_swinging)
{
    const sn_figure *figure = work->figure;
    sn_footing *ground = &foot->ground;
    foot->is_on_edge = false;
    *ground = (sn_footing){.point = {ankle.x, sn_floor_under(work, ankle), ankle.z}, .normal = SN_VEC3_Y};
    if (!work->on_ground)
        return *ground;
    if (!sn_probe_under_foot(work, foot, ankle, ground))
        ground->body = work->ground;
    sn_vec3 toe = sn_vec3_add_scaled(ankle, work->forward, foot->toe);
    sn_footing ahead = *ground;
    float least = LEAST_STEP * sn_leg_length(work, foot);
    if (is_swinging) {
        sn_vec3 travel = sn_vec3_scale(work->velocity, LOOK_AHEAD * sn_tempo(figure));
        float reach = 0.3f * sn_leg_length(work, foot);
        if (foot->foothold.is_chosen)
            reach = sn_clampf(sn_vec3_dot(sn_vec3_sub(foot->foothold.point, ankle), work->heading), 0, reach);
        float rise = include_step(work, foot, sn_vec3_add(toe, sn_vec3_clamp_length(travel, reach)), &ahead);
        // With no step beyond the toe, there is none under it.
        if (rise <= least && sn_vec3_dot(work->heading, work->forward) > 0.5f)
            return ahead;
    }
    sn_footing under_toe = *ground;
    float toe_rise = include_step(work, foot, toe, &under_toe);
    if (toe_rise > least && under_toe.point.y == ground->point.y) {
        bridge_bend(work, foot, toe_rise);
        return *ground;
    }
    // A toe that meets a riser stops there until the foot has risen.
    float clear = sn_maxf(foot->height + sn_maxf(sole, 0), ground->point.y) + STUB * figure->height;
    if (foot->is_placed && under_toe.point.y > clear && !work->is_still) {
        float advance =
            sn_vec3_dot(sn_vec3_sub(sn_vec3_sub(toe, foot->last_toe), work->carried), work->forward);
        sn_vec3 back =
            sn_vec3_scale(work->forward, -sn_clampf(advance, 0, MAX_STRAIN * sn_leg_length(work, foot)));
        foot->offset = sn_vec3_add(foot->offset, back);
        ground->point = sn_vec3_add(ground->point, back);
    } else {
        foot->is_on_edge = under_toe.point.y > ground->point.y;
        *ground = under_toe;
    }
    return ahead.point.y > under_toe.point.y ? ahead : under_toe;
}

static void slide_forwards(const sn_planting *work, sn_foot *foot)
{
    float length = sn_leg_length(work, foot);
    foot->offset = sn_vec3_clamp_length(
        sn_vec3_add_scaled(foot->offset, work->forward, SLIP_SPEED * length * work->dt), MAX_STRAIN * length);
}

// A foot that is coming down a step slides forwards until its heel clears the edge. Returns whether the heel
// is clear.
static bool clear_heel(const sn_planting *work, sn_foot *foot, sn_footing *goal, bool is_landing)
{
    float length = sn_leg_length(work, foot);
    if (!work->on_ground || !foot->is_placed || foot->height < foot->ground.point.y + 0.04f * length)
        return true;
    sn_footing heel = foot->ground;
    include_step(work, foot, sn_vec3_add_scaled(heel.point, work->forward, -foot->heel), &heel);
    if (heel.point.y == foot->ground.point.y)
        return true;
    if (heel.point.y > goal->point.y)
        *goal = heel;
    if (is_landing)
        slide_forwards(work, foot);
    return false;
}

// A foot that lands with only its tip on a step slides on until its ball is there too. Returns whether it is.
static bool gain_tread(const sn_planting *work, sn_foot *foot, bool is_landing)
{
    const float ball = 0.6f; // of the way from the ankle to the tip
    float length = sn_leg_length(work, foot);
    sn_footing ground;
    if (!foot->is_on_edge || !is_landing || !work->is_walking ||
        !sn_probe_under_foot(
            work, foot, sn_vec3_add_scaled(foot->ground.point, work->forward, ball * foot->toe), &ground) ||
        ground.point.y > foot->ground.point.y - 0.02f * length)
        return true;
    slide_forwards(work, foot);
    return false;
}

// Where the animation has a foot, on its flat floor.
typedef struct posed_foot {
    sn_vec3 ankle;
    float lift;      // of the ankle, above its height in the rest pose
    float heel_lift; // the part of that which comes of standing on the toes
    float sole;      // the height of its lowest point
    float contact;   // 1 while it bears weight
    sn_vec3 roll;    // how far a planted ankle moves in this tick
} posed_foot;

// Sets how far the foot reaches each way, where that may matter, and returns the height of its lowest point.
static float measure_sole(const sn_planting *work, sn_foot *foot)
{
    const sn_pose *pose = &work->figure->pose;
    float lowest = sn_sole_lowest(&foot->leg.packed_sole, pose), scale = work->figure->scale;
    if (foot->leg.is_sprawled) {
        int count;
        const int *joints = sn_skeleton_subtree(pose->skeleton, foot->leg.joints.shin, &count);
        for (int i = 0; i < count; i++)
            lowest = sn_minf(lowest, sn_lowest_skin(work->figure->model, joints[i], pose, SN_VEC3_Y));
    }
    if (work->may_meet_steps) {
        float ankle = sn_vec3_dot(sn_pose_position(pose, foot->leg.joints.foot), work->feet->forward);
        sn_sole_span span = sn_sole_span_in(&foot->leg.packed_sole, pose, work->feet->forward);
        foot->toe = sn_maxf(span.front - ankle, 0) * scale;
        foot->heel = sn_maxf(ankle - span.back, 0) * scale;
    }
    return lowest * scale;
}

static posed_foot read_foot(const sn_planting *work, sn_foot *foot)
{
    const sn_figure *figure = work->figure;
    const sn_pose *pose = &figure->pose;
    float scale = figure->scale, length = sn_leg_length(work, foot);
    sn_vec3 ankle = sn_pose_position(pose, foot->leg.joints.foot);
    sn_vec3 to_ball = sn_quat_rotate(sn_pose_rotation(pose, foot->leg.joints.foot), foot->leg.ball);
    posed_foot posed = {sn_model_to_world(figure, ankle), (ankle.y - foot->leg.ankle_height) * scale,
                        sn_maxf(-to_ball.y - foot->leg.ball_drop, 0) * scale};
    if (foot->leg.sole_count > 0) {
        posed.sole = measure_sole(work, foot);
    } else {
        posed.sole = posed.lift - posed.heel_lift;
        foot->toe = sn_maxf(scale * sn_vec3_dot(to_ball, work->feet->forward) + TOES * length, 0);
        foot->heel = HEEL * length;
    }
    // The leg leans with the body, so its foot comes down that much nearer or farther.
    if (work->feet->pitches) {
        sn_vec3 from_origin = sn_vec3_sub(posed.ankle, figure->transform.position);
        sn_vec3 leant = sn_quat_rotate(sn_quat_between(SN_VEC3_Y, work->feet->up), from_origin);
        posed.ankle = sn_vec3_add(posed.ankle, sn_flat(sn_vec3_sub(leant, from_origin)));
    }
    float stride = scale * sn_vec3_dot(sn_vec3_sub(ankle, sn_pose_position(pose, foot->leg.joints.thigh)),
                                       work->model_heading);
    posed.ankle = sn_vec3_add_scaled(posed.ankle, work->heading, stride * (work->feet->stride_scale - 1));

    // A blend can lift a foot that its heavier clip has planted.
    float clearance = posed.sole / length;
    posed.contact = foot->leg.contact >= 0 ? work->contacts[foot->leg.contact] : (float)work->is_still;
    posed.contact *= 1 - sn_smoothstep(clearance / MAX_CLEARANCE - 1);

    // A clip's own contacts leave out the moments when its foot skids. On the move, a foot that is down bears
    // weight unless it is swinging forwards.
    float advance = scale * sn_vec3_dot(sn_vec3_sub(ankle, foot->last_ankle), work->model_heading);
    foot->last_ankle = ankle;
    if (work->is_walking && foot->is_placed && !figure->is_cut) {
        if (advance > SWING_SPEED * work->travel)
            posed.contact = 0;
        else if (clearance < DOWN_CLEARANCE)
            posed.contact = 1;
    }

    // Once the heel is up it is the ball of the foot that stays put, and the ankle rolls forwards over it.
    sn_vec3 reach = sn_vec3_scale(sn_flat(to_ball), scale);
    if (posed.heel_lift <= HEEL_OFF * length) // a foot that comes down on its heel will lie flat
        foot->toe = sn_maxf(foot->toe, foot->leg.toe * scale);
    else
        posed.roll = sn_quat_rotate(figure->transform.rotation, sn_vec3_sub(foot->last_reach, reach));
    foot->last_reach = reach;
    return posed;
}

static void release(sn_foot *foot, float lift)
{
    foot->locked = false;
    foot->step = 1;
    foot->step_lift = lift;
}

static bool is_any_stepping(const sn_feet *feet)
{
    for (int i = 0; i < feet->count; i++)
        if (feet->items[i].step > 0)
            return true;
    return false;
}

static bool has_other_support(const sn_feet *feet, const sn_foot *foot)
{
    for (int i = 0; i < feet->count; i++)
        if (&feet->items[i] != foot && feet->items[i].locked)
            return true;
    return false;
}

// A trailing foot on its toes is released when the leg overextends, so that it does not pull the hips down.
static bool is_left_behind(const sn_planting *work, const sn_foot *foot, const posed_foot *posed)
{
    const sn_figure *figure = work->figure;
    float length = sn_leg_length(work, foot);
    if (!work->is_walking || posed->heel_lift <= 2 * HEEL_OFF * length ||
        !has_other_support(work->feet, foot))
        return false;
    sn_vec3 hip = sn_model_to_world(figure, sn_pose_position(&figure->pose, foot->leg.joints.thigh));
    sn_vec3 ankle = sn_raised(foot->ground.point, posed->ankle.y - sn_floor_under(work, foot->ground.point));
    return sn_vec3_dot(sn_vec3_sub(ankle, hip), work->heading) < 0 &&
           sn_vec3_distance(hip, ankle) > MAX_STRETCH * length;
}

// A body that turns further than an ankle can takes the foot round with it, so the legs neither twist nor
// cross.
static void drag_round(const sn_planting *work, sn_foot *foot, const posed_foot *posed)
{
    float allowed = copysignf(MAX_TWIST, foot->twist);
    sn_vec3 axis = work->figure->transform.position;
    sn_vec3 from_axis =
        sn_quat_rotate(sn_yaw_rotation(allowed - foot->twist), sn_vec3_sub(foot->ground.point, axis));
    foot->offset = sn_flat(sn_vec3_sub(sn_vec3_add(axis, from_axis), posed->ankle));
    foot->twist = allowed;
}

// Keeps a locked foot on its anchor, or lets it go.
static void hold(const sn_planting *work, sn_foot *foot, const posed_foot *posed)
{
    const sn_neighbour *under = sn_surroundings_find(work->around, foot->ground.body);
    if (!under || !work->on_ground) {
        release(foot, 0);
        return;
    }
    foot->twist = sn_wrap_angle(foot->twist - work->turned);
    sn_vec3 roll = posed->roll;
    if (foot->twist != 0 && !sn_vec3_equal(roll, SN_VEC3_ZERO))
        roll = sn_quat_rotate(sn_yaw_rotation(foot->twist), roll);
    roll = sn_raised(roll, sn_rise_along(foot->ground.normal, roll));
    sn_vec3 slip = sn_vec3_add_scaled(
        roll, sn_body_surface_velocity(work->around->world, under->body, foot->ground.normal), work->dt);
    foot->anchor = sn_vec3_add(foot->anchor, sn_quat_unrotate(under->transform.rotation, slip));
    foot->ground.point = sn_transform_point(under->transform, foot->anchor);
    foot->ground.normal = sn_quat_rotate(under->transform.rotation, foot->anchor_normal);
    foot->offset = sn_flat(sn_vec3_sub(foot->ground.point, posed->ankle));

    float length = sn_leg_length(work, foot);
    float strain = sn_vec3_length(foot->offset) / length, twist = fabsf(foot->twist);
    bool may_step = !is_any_stepping(work->feet);
    foot->is_spent = is_left_behind(work, foot, posed);
    if (posed->contact < RELEASE_CONTACT || foot->is_spent || foot->ground.normal.y < SN_MIN_GROUND_Y ||
        fabsf(foot->ground.point.y - sn_floor_under(work, foot->ground.point)) > length)
        release(foot, 0);
    else if (strain > MAX_STRAIN || twist > MAX_TWIST ||
             (may_step && work->is_still && (strain > TIDY_STRAIN || twist > TIDY_TWIST)))
        release(foot, STEP_LIFT * length);
    if (twist > MAX_TWIST)
        drag_round(work, foot, posed);
    foot->offset = sn_vec3_clamp_length(foot->offset, 1.5f * MAX_STRAIN * length);
}

// A released foot eases back to the animated one. It starts slowly, since it is still near the ground.
static void step_back(const sn_planting *work, sn_foot *foot, bool is_lifted)
{
    if (foot->step == 0 && is_lifted && !sn_vec3_equal(foot->offset, SN_VEC3_ZERO))
        release(foot, 0);
    if (foot->step == 0)
        return;
    float before = sn_smoothstep(foot->step);
    foot->step = sn_maxf(foot->step - work->dt / STEP_TIME, 0);
    float kept = before > 0 ? sn_smoothstep(foot->step) / before : 0;
    // What a riser has held back late in the step is left for the next.
    sn_vec3 move = sn_vec3_clamp_length(sn_vec3_scale(foot->offset, kept - 1),
                                        STEP_SPEED * sn_leg_length(work, foot) * work->dt);
    foot->offset = sn_vec3_add(foot->offset, move);
    foot->twist *= kept;
}

static void try_lock(const sn_planting *work, sn_foot *foot, float contact)
{
    const sn_neighbour *under = sn_surroundings_find(work->around, foot->ground.body);
    bool is_lifted = foot->step > 0 && foot->step_lift > 0;
    if (!work->may_lock || !under || contact < LOCK_CONTACT || is_lifted || foot->is_spent ||
        work->is_treading)
        return;
    foot->locked = true;
    foot->step = 0;
    sn_drop_foothold(work, foot);
    foot->anchor = sn_transform_unpoint(under->transform, foot->ground.point);
    foot->anchor_normal = sn_quat_unrotate(under->transform.rotation, foot->ground.normal);
}

// Follows a slope exactly and eases over a step. A swinging foot rises early for a step ahead, and its sole
// never goes below the ground. One that is above its tread comes down as its swing runs out.
static void follow_ground(const sn_planting *work, sn_foot *foot, sn_footing last, sn_footing goal,
                          float lift, float swing_left)
{
    if (!foot->is_placed) {
        foot->height = goal.point.y;
        foot->normal = goal.normal;
        foot->is_placed = true;
        return;
    }
    sn_vec3 moved = sn_vec3_sub(sn_vec3_sub(foot->ground.point, last.point), work->carried);
    float expected = foot->height + work->carried.y + sn_rise_along(last.normal, moved);
    float gap = expected - goal.point.y;
    float eased = gap * sn_decay(work->dt, gap < 0 || foot->locked ? RISE_TIME : FALL_TIME);
    float most = CLIMB_SPEED * sn_stair_length(work, foot) * work->dt;
    gap = sn_approach(gap, gap > 0 ? sn_minf(eased, foot->locked ? 0 : gap * swing_left) : eased, most);
    foot->height = sn_maxf(goal.point.y + gap, foot->ground.point.y - sn_maxf(lift, 0));
    foot->normal =
        sn_vec3_normalize(sn_vec3_lerp(foot->ground.normal, foot->normal, sn_decay(work->dt, RISE_TIME)));
}

// Returns how far to lift a foot. A blend of two clips can push the toes through the floor, and in a slow one
// the feet hardly leave it; so on the move, a foot is either locked or clear.
static float clear_floor(const sn_planting *work, sn_foot *foot, const posed_foot *posed)
{
    const sn_figure *figure = work->figure;
    float length = sn_leg_length(work, foot), sole = posed->sole;
    float sunk = sn_clampf(-sole - SOLE_GIVE * length, 0, MAX_SUNK * length);
    float hover = sn_maxf(sole - SOLE_GIVE * length, 0);
    foot->press = sn_minf(
        sn_approach(foot->press, foot->locked ? hover : 0, SCUFF_SPEED * figure->height * work->dt), hover);
    bool is_free = work->is_walking && !foot->locked,
         is_swinging = is_free && posed->contact < RELEASE_CONTACT;
    float scuff =
        is_swinging ? sn_clampf(MAX_CLEARANCE * length - posed->lift, 0, MAX_CLEARANCE * length) : 0;
    foot->scuff = sn_approach(foot->scuff, scuff, SCUFF_SPEED * figure->height * work->dt);
    if (is_swinging || (is_free && work->may_lock))
        foot->scuff = sn_maxf(foot->scuff,
                              MIN_SWING_HEIGHT * figure->height - sn_maxf(sole + sunk, -SOLE_GIVE * length));
    return sunk + foot->scuff - foot->press;
}

static sn_vec3 placed_ankle(const sn_planting *work, const sn_foot *foot, const posed_foot *posed)
{
    return sn_vec3_add_scaled(sn_vec3_add(posed->ankle, foot->offset), work->forward, foot->foothold.shift);
}

void sn_aim_foot(const sn_planting *work, sn_foot *foot)
{
    const sn_figure *figure = work->figure;
    float floor = figure->transform.position.y, ankle_height = foot->leg.ankle_height * figure->scale;
    posed_foot posed = read_foot(work, foot);
    foot->is_spent &= work->is_walking && posed.contact >= RELEASE_CONTACT;
    sn_footing last = foot->ground;
    if (foot->locked)
        hold(work, foot, &posed);
    sn_footing goal = foot->ground;
    float swing_left = 1;
    if (!foot->locked) {
        step_back(work, foot, posed.contact == 0);
        swing_left = sn_steer_foot(work, foot, posed.ankle);
        goal = find_ground(work, foot, placed_ankle(work, foot, &posed), posed.sole,
                           !work->is_still && (posed.contact < RELEASE_CONTACT || foot->is_spent));
        if (clear_heel(work, foot, &goal, posed.contact > 0) &&
            gain_tread(work, foot, posed.contact >= LOCK_CONTACT && !foot->is_spent))
            try_lock(work, foot, posed.contact);
    }
    if (work->on_ground) {
        follow_ground(work, foot, last, goal, posed.sole, swing_left);
    } else { // it keeps its place under the body while the planting fades out
        foot->height = foot->is_placed ? foot->height + floor - figure->previous.position.y : floor;
        foot->normal = foot->is_placed ? foot->normal : SN_VEC3_Y;
        foot->is_placed = work->feet->weight > 0;
    }
    foot->last_toe = sn_vec3_add_scaled(placed_ankle(work, foot, &posed), work->forward, foot->toe);
    // A tilted foot's ankle stands further above the ground that is straight below it.
    float arc = 4 * foot->step * (1 - foot->step) * foot->step_lift;
    float rise = foot->height - floor + ankle_height * (1 / foot->normal.y - 1) + arc;
    float lift = clear_floor(work, foot, &posed);
    foot->target = sn_raised(placed_ankle(work, foot, &posed), rise + lift);
    foot->sole = posed.sole;
    foot->gap = posed.sole + lift + arc + foot->height - foot->ground.point.y;
}
