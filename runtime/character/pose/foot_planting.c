// The animation walks on a flat floor through the character's origin. Each foot is moved from that floor to
// the real ground, and the body sinks until every leg reaches. Distances are shares of a leg's length.
#include "character/pose/foot_planting.h"
#include "character/common/poses.h"
#include "character/common/upright.h"
#include "character/pose/foot_target.h"
#include "character/pose/grounding.h"
#include "character/pose/pelvis.h"
#include "character/pose/skin_clearance.h"
#include "character/pose/skin_gap.h"
#include "character/rig/proportions.h"
#include "core/assert.h"
#include "model/legs.h"

static const float STEP_DOWN = 0.35f;
static const float MIN_RATE = 0.3f, MAX_RATE = 3;
static const float MIN_STRIDE = 0.6f; // of the clip's, on the steepest ground

// Seconds, for a person.
static const float LEAN_TIME = 0.12f, FADE_TIME = 0.1f, GRADIENT_TIME = 0.2f;

void sn_reset_feet(sn_feet *feet)
{
    if (!feet)
        return;
    *feet = (sn_feet){.weight = 1,
                      .trunk_floor = -INFINITY,
                      .knee_floor = -INFINITY,
                      .up = SN_VEC3_Y,
                      .forward = feet->forward,
                      .pitches = feet->pitches,
                      .rolls = feet->rolls,
                      .reach = feet->reach,
                      .stride_rate = 1,
                      .stride_scale = 1,
                      .hands = {feet->hands[0], feet->hands[1]},
                      .hand_count = feet->hand_count,
                      .length = feet->length,
                      .trunk_count = feet->trunk_count,
                      .stump_count = feet->stump_count,
                      .count = feet->count};
    feet->hands[0].lift = feet->hands[1].lift = 0;
    for (int i = 0; i < feet->count + feet->stump_count; i++) {
        sn_foot *foot = &feet->items[i];
        foot->is_placed = foot->locked = foot->is_spent = false;
        foot->foothold = (sn_foothold){0};
        foot->ground = (sn_footing){0};
        foot->offset = SN_VEC3_ZERO;
        foot->twist = foot->step = foot->scuff = foot->press = foot->lift = foot->setback = foot->bend_rise =
            0;
    }
}

// Returns how many there are: the legs that `def` lists, or the model's own, or else its stumps.
static int measure_legs(const sn_model *model, sn_feet_def def, sn_leg legs[SN_MAX_LEGS])
{
    int count = def.leg_count > 0 ? def.leg_count : sn_find_legs(model, def.legs);
    SN_ASSERT(count <= SN_MAX_LEGS);
    for (int i = 0; i < count; i++)
        legs[i] = sn_measure_leg(model, def.legs[i]);
    if (count > 0)
        return count;
    sn_model_leg stumps[SN_MAX_MODEL_LEGS];
    count = sn_mini(sn_model_stumps(model, stumps), SN_MAX_LEGS);
    for (int i = 0; i < count; i++)
        legs[i] = sn_measure_stump(model, (sn_leg_def){stumps[i].thigh, stumps[i].shin, stumps[i].foot});
    return count;
}

sn_feet *sn_feet_create(sn_heap *heap, const sn_model *model, sn_feet_def def)
{
    sn_leg legs[SN_MAX_LEGS];
    int count = measure_legs(model, def, legs);
    bool is_humanoid = model->humanoid.found;
    int trunk_count = sn_list_trunk(model, legs, count, is_humanoid, NULL);
    sn_feet *feet = sn_heap_alloc(heap, sizeof(sn_feet) + (size_t)count * sizeof(sn_foot) +
                                            (size_t)trunk_count * sizeof(int));
    feet->stump_count = count > 0 && legs[0].is_stump ? count : 0;
    feet->count = count - feet->stump_count;
    feet->trunk_count = sn_list_trunk(model, legs, count, is_humanoid, (int *)(feet->items + count));
    feet->forward = sn_quat_rotate(sn_facing_rotation(model), SN_VEC3_Z);
    for (int i = 0; i < count; i++)
        feet->items[i].leg = legs[i];
    for (int side = 0; side < 2 && is_humanoid; side++)
        feet->hand_count += sn_measure_arm(model, side, &feet->hands[feet->hand_count]);
    sn_vec3 size = sn_aabb_size(model->bounds);
    float body = is_humanoid ? 0 : 0.5f * sn_vec3_largest(size);
    feet->length = count > 0 ? legs[0].length : SN_SHORT_LEG * sn_vec3_largest(size);
    feet->reach = body + SN_FOOT_PROBE * sn_maxf(feet->length, SN_SHORT_LEG * size.y);
    feet->rolls = count > 4 || (count == 0 && !is_humanoid && size.x > size.y);
    feet->pitches = count > 2 || feet->rolls || (!is_humanoid && size.z > size.y);
    sn_reset_feet(feet);
    return feet;
}

static float stride_speed(const sn_feet *feet, const sn_figure *figure, const sn_animator_motion *motion)
{
    return sn_vec3_length(motion->stride_velocity) * figure->scale * feet->stride_scale;
}

// A character that is not asked to move plays its clips as they are, and root motion matches by itself.
float sn_match_stride(sn_feet *feet, const sn_figure *figure, const sn_animator_motion *motion,
                      sn_vec3 velocity)
{
    float stride = stride_speed(feet, figure, motion), least = 0.02f * figure->height;
    bool is_driven =
        sn_vec3_equal(motion->root.travel, SN_VEC3_ZERO) && sn_vec3_length(figure->wanted_velocity) > least;
    feet->is_matching = is_driven && stride > least;
    feet->stride_rate =
        feet->is_matching ? sn_clampf(sn_vec3_length(sn_flat(velocity)) / stride, MIN_RATE, MAX_RATE) : 1;
    return feet->stride_rate;
}

// The rise over run of the ground along a line through the body, fitted by least squares. On stairs it is not
// that of any tread. `reach` is how far the body extends each way, in metres.
static float gradient_along(const sn_planting *work, sn_vec3 way, float reach)
{
    enum { PROBES = 6 };
    float count = 0, sum_x = 0, sum_y = 0, sum_xx = 0, sum_xy = 0;
    sn_vec3 origin = work->figure->transform.position;
    for (int i = 0; i < PROBES; i++) {
        float x = reach * (2 * (float)i / (PROBES - 1) - 1);
        sn_footing ground;
        if (!sn_probe_ground(work, sn_vec3_add_scaled(origin, way, x),
                             0.5f * fabsf(x) + SN_FOOT_PROBE * SN_SHORT_LEG * work->figure->height, &ground))
            continue;
        count++;
        sum_x += x;
        sum_y += ground.point.y - origin.y;
        sum_xx += x * x;
        sum_xy += x * (ground.point.y - origin.y);
    }
    return count < 2 ? 0
                     : sn_clampf((count * sum_xy - sum_x * sum_y) / (count * sum_xx - sum_x * sum_x), -1, 1);
}

static void follow_gradient(const sn_planting *work, bool is_first)
{
    sn_feet *feet = work->feet;
    const float span = 0.3f; // of the body's size, each way: most of a neck or a tail is off the ground
    sn_vec3 reach = sn_vec3_scale(sn_aabb_size(work->figure->model->bounds), span * work->figure->scale);
    reach = sn_vec3_max(reach, sn_vec3_splat(0.1f * feet->length * work->figure->scale));
    sn_vec3 up = SN_VEC3_Y, left = sn_vec3_cross(SN_VEC3_Y, work->forward);
    if (work->on_ground)
        up = sn_vec3_add_scaled(up, work->forward, -gradient_along(work, work->forward, reach.z));
    if (work->on_ground && feet->rolls)
        up = sn_vec3_add_scaled(up, left, -gradient_along(work, left, reach.x));
    feet->up = sn_vec3_normalize(
        sn_vec3_lerp(sn_vec3_normalize(up), feet->up, is_first ? 0 : sn_decay(work->dt, LEAN_TIME)));
}

static void lean_with_ground(const sn_planting *work, float weight)
{
    sn_figure *figure = work->figure;
    sn_vec3 in_model = sn_quat_unrotate(figure->transform.rotation, work->feet->up);
    sn_tilt_roots(&figure->pose,
                  sn_quat_nlerp(SN_QUAT_IDENTITY, sn_quat_between(SN_VEC3_Y, in_model), weight));
    sn_pose_update(&figure->pose);
}

// On stairs and steep slopes people take shorter, quicker steps.
static void shorten_stride(const sn_planting *work, float climb_speed)
{
    sn_feet *feet = work->feet;
    float climb = 0, speed = sn_vec3_length(work->velocity);
    if (feet->is_matching && work->on_ground && speed > 0)
        climb = sn_clampf(climb_speed / speed, -1, 1);
    feet->gradient = sn_lerpf(climb, feet->gradient, sn_decay(work->dt, GRADIENT_TIME));
    feet->stride_scale = sn_maxf(1 / (1 + 2 * feet->gradient * feet->gradient), MIN_STRIDE);
}

// A landscape of height fields has no steps, and nor has one convex floor. That saves most of the raycasts.
static bool may_have_steps(const sn_surroundings *around)
{
    int count = 0, fields = 0;
    for (int i = 0; i < around->count; i++) {
        if (around->neighbours[i].owner)
            continue;
        sn_shape_type type = sn_shape_get_type(around->neighbours[i].shape);
        if (type == SN_SHAPE_MESH || type == SN_SHAPE_COMPOUND)
            return true;
        count++;
        fields += type == SN_SHAPE_HEIGHTFIELD;
    }
    return count > 1 && count > fields;
}

static sn_planting begin_planting(sn_feet *feet, sn_figure *figure, const sn_planting_input *input)
{
    sn_planting work = {
        .feet = feet,
        .figure = figure,
        .contacts = input->motion->contacts,
        .swings = input->motion->swings,
        .ground = input->ground,
        .may_lock = input->may_lock,
        .around = input->around,
        .dt = input->dt / sn_tempo(figure),
        .on_ground = !input->is_airborne,
        .may_meet_steps = may_have_steps(input->around),
        .carried = input->carried,
        .velocity = sn_flat(input->velocity),
        .forward = sn_vec3_normalize(sn_flat(sn_quat_rotate(figure->transform.rotation, feet->forward))),
    };
    work.heading = sn_vec3_normalize(work.velocity);
    work.model_heading = sn_quat_unrotate(figure->transform.rotation, work.heading);
    work.turned = sn_tick_turn(figure->previous.rotation, figure->transform.rotation).y - input->carried_turn;
    float speed = sn_vec3_length(work.velocity), slow = 0.05f * figure->height;
    float stride = stride_speed(feet, figure, input->motion) * feet->stride_rate;
    work.is_still = speed < slow && stride < slow;
    work.is_treading = stride > 2 * speed + 4 * slow; // walking on the spot
    work.is_walking = speed > slow && stride > 0.5f * speed && !work.is_treading;
    work.travel = speed * input->dt;
    // A wide creature's small capsule drops off a step while its legs still reach the ground.
    sn_footing below;
    if (!work.on_ground && feet->pitches && feet->weight == 1 && input->velocity.y <= 0)
        work.on_ground = sn_probe_ground(&work, figure->transform.position,
                                         STEP_DOWN * feet->length * figure->scale, &below);
    return work;
}

// Bends each leg to its target, from hips that are about to be moved by `model_shift`.
static void bend_legs(const sn_feet *feet, sn_figure *figure, sn_vec3 model_shift, float weight)
{
    sn_quat rotation = figure->transform.rotation;
    for (int i = 0; i < feet->count; i++) {
        const sn_foot *foot = &feet->items[i];
        sn_vec3 target = sn_world_to_model(figure, foot->target);
        sn_quat turn = sn_quat_between(feet->up, foot->normal);
        if (foot->twist != 0)
            turn = sn_quat_mul(turn, sn_yaw_rotation(foot->twist));
        sn_vec3 axis = sn_quat_unrotate(rotation, sn_quat_vector(turn));
        turn = (sn_quat){axis.x, axis.y, axis.z, turn.w};
        if (weight < 1) {
            target = sn_vec3_lerp(sn_pose_position(&figure->pose, foot->leg.joints.foot), target, weight);
            turn = sn_quat_nlerp(SN_QUAT_IDENTITY, turn, weight);
        }
        sn_bend_leg(&foot->leg, &figure->pose, sn_vec3_sub(target, model_shift), turn);
    }
}

void sn_plant_feet(sn_feet *feet, sn_figure *figure, const sn_planting_input *input)
{
    sn_planting work = begin_planting(feet, figure, input);
    bool is_first = !feet->is_placed, has_feet = feet->count > 0;
    feet->weight = sn_approach(feet->weight, work.on_ground ? 1 : 0, work.dt / FADE_TIME);
    float weight = sn_smoothstep(feet->weight) * (1 - input->lying);
    if (input->lying == 1) {
        sn_reset_feet(feet);
        return;
    }
    shorten_stride(&work, input->velocity.y);
    if (feet->pitches)
        follow_gradient(&work, is_first);
    for (int i = 0; i < feet->count; i++)
        sn_aim_foot(&work, &feet->items[i]);
    if (weight == 0) {
        feet->is_placed = false;
        feet->trunk_floor = feet->knee_floor = -INFINITY;
        return;
    }
    if (!has_feet)
        sn_note_skin_heights(&work);
    if (feet->pitches)
        lean_with_ground(&work, weight);

    float lag = input->step_lag;
    if (has_feet)
        sn_lower_hips(&work, lag);
    float shift = weight * (lag + feet->hips) / figure->scale;
    sn_vec3 model_shift = sn_quat_unrotate(figure->transform.rotation, sn_v3(0, shift, 0));
    figure->pose_lag = weight * lag;
    bend_legs(feet, figure, model_shift, weight);
    sn_shift_roots(&figure->pose, model_shift);
    sn_pose_update(&figure->pose);

    if (has_feet)
        sn_ground_feet(&work, weight);
    else
        sn_ground_footless(&work, weight);
    for (int i = 0; i < feet->hand_count; i++)
        sn_clear_hand(&work, &feet->hands[i], weight);
    feet->is_placed = true;
}
