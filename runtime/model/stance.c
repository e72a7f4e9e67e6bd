// Most rigs stand at rest, and that is their stance. Two kinds do not, and theirs is found in their clips:
//   - Motion capture rests with its hips at the origin and its feet at any angle. Only the feet are replaced.
//   - A file of clips alone often rests in mid-stride. Its stance is the mean pose of its most upright clip.
#include "model/stance.h"

#include "model/outline.h"

#include <sinew/animation/clip.h>

enum { SAMPLES = 48, MOST_CLIPS = 64 };

// In leg lengths.
#define LOPSIDED 0.15f     // between one ankle and the mirror image of the other
#define BELOW_GROUND 0.25f // the lowest joint of a skeleton that does not rest on its feet
#define PLANTED 0.025f     // above an ankle's lowest place in a clip
#define OFF_FLOOR 0.05f
#define LOW_ANKLE 0.08f

typedef struct survey {
    const sn_model *model;
    sn_pose pose;
    int clip;
    sn_quat *sums; // by joint
} survey;

sn_vec3 sn_ankle_in_shin(const sn_model *model, int side)
{
    const sn_humanoid_leg *leg = &model->humanoid.legs[side];
    const sn_transform *rests = model->joint_rests;
    int from = leg->foot >= 0 ? leg->shin : leg->thigh, to = leg->foot >= 0 ? leg->foot : leg->shin;
    return sn_quat_unrotate(rests[leg->shin].rotation, sn_vec3_sub(rests[to].position, rests[from].position));
}

static void pose_sample(survey *work, int sample)
{
    const sn_clip *clip = work->model->clips[work->clip].clip;
    sn_clip_sample(clip, sn_clip_duration(clip) * ((float)sample + 0.5f) / SAMPLES, &work->pose);
    sn_pose_update(&work->pose);
}

static sn_vec3 between(const survey *work, int from, int to)
{
    return sn_vec3_sub(sn_pose_position(&work->pose, to), sn_pose_position(&work->pose, from));
}

static void choose_most_upright_clip(survey *work)
{
    const sn_humanoid *body = &work->model->humanoid;
    float best_height = -INFINITY;
    int best = 0;
    for (work->clip = 0; work->clip < sn_mini(work->model->clip_count, MOST_CLIPS); work->clip++) {
        float height = 0;
        for (int sample = 0; sample < SAMPLES; sample++) {
            pose_sample(work, sample);
            height += between(work, body->legs[SN_LEFT].foot, body->head).y +
                      between(work, body->legs[SN_RIGHT].foot, body->head).y;
        }
        if (height > best_height) {
            best_height = height;
            best = work->clip;
        }
    }
    work->clip = best;
}

// Adds a joint's rotation to its sum, as it would be if the figure faced as it does at rest.
static void add_rotation(survey *work, int joint)
{
    const sn_humanoid_leg *legs = work->model->humanoid.legs;
    sn_vec3 left = between(work, legs[SN_RIGHT].thigh, legs[SN_LEFT].thigh);
    sn_quat turn = sn_quat_axis_angle(SN_VEC3_Y, sn_model_facing(work->model) - sn_atan2f(-left.z, left.x));
    sn_quat rotation = sn_quat_mul(turn, sn_pose_rotation(&work->pose, joint)), *sum = &work->sums[joint];
    float sign = sn_quat_dot(*sum, rotation) < 0 ? -1.0f : 1.0f;
    *sum = (sn_quat){sum->x + sign * rotation.x, sum->y + sign * rotation.y, sum->z + sign * rotation.z,
                     sum->w + sign * rotation.w};
}

static void take_mean_pose(survey *work, sn_transform *joints)
{
    const sn_model *model = work->model;
    for (int sample = 0; sample < SAMPLES; sample++) {
        pose_sample(work, sample);
        for (int joint = 0; joint < model->joint_count; joint++)
            add_rotation(work, joint);
    }
    for (int joint = 0; joint < model->joint_count; joint++) {
        int parent = sn_skeleton_parent(model->skeleton, joint);
        if (parent >= 0)
            joints[joint] = sn_transform_mul(
                joints[parent], sn_transform_relative(model->joint_rests[parent], model->joint_rests[joint]));
        joints[joint].rotation = sn_quat_normalize(work->sums[joint]);
    }
}

// Turns a foot and its toe as they are while it is planted, and returns the ankle's height then.
static float take_planted_foot(survey *work, const sn_humanoid_leg *leg, sn_stance *stance)
{
    float heights[SAMPLES], lowest = INFINITY, total = 0, count = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        pose_sample(work, sample);
        heights[sample] = sn_pose_position(&work->pose, leg->foot).y;
        lowest = sn_minf(lowest, heights[sample]);
    }
    int toe = leg->toe >= 0 ? leg->toe : leg->foot;
    work->sums[leg->foot] = work->sums[toe] = (sn_quat){0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        if (heights[sample] > lowest + PLANTED * stance->leg_length)
            continue;
        pose_sample(work, sample);
        add_rotation(work, leg->foot);
        add_rotation(work, toe);
        total += heights[sample];
        count++;
    }
    stance->joints[leg->foot].rotation = sn_quat_normalize(work->sums[leg->foot]);
    stance->joints[toe].rotation = sn_quat_normalize(work->sums[toe]);
    return total / count;
}

static bool has_feet_below_shins(const sn_model *model)
{
    bool has = true;
    for (const sn_humanoid_leg *leg = model->humanoid.legs; leg < model->humanoid.legs + 2; leg++)
        has = has && leg->foot >= 0 && sn_skeleton_is_under(model->skeleton, leg->foot, leg->shin);
    return has;
}

static bool study_clips(const sn_model *model, bool is_posed, sn_stance *stance, sn_arena *scratch)
{
    void *memory = SN_ARENA_NEW(scratch, char, sn_pose_size(model->skeleton, true));
    survey work = {model, .sums = SN_ARENA_NEW(scratch, sn_quat, model->joint_count)};
    if (!memory || !work.sums)
        return false;
    work.pose = sn_pose_init(model->skeleton, SN_SIMD_SCALAR, memory, true);
    choose_most_upright_clip(&work);
    if (is_posed)
        take_mean_pose(&work, stance->joints);
    stance->ankle_height = 0;
    for (int side = 0; side < 2; side++)
        stance->ankle_height += take_planted_foot(&work, &model->humanoid.legs[side], stance) / 2;
    stance->has_level_feet = true;
    return true;
}

// The height of the soles at rest, if that is far from the origin: some exporters centre a model. Otherwise
// 0.
static float floor_at_rest(const sn_model *model, float leg_length)
{
    float lowest = INFINITY;
    for (int joint = 0; joint < model->joint_count; joint++)
        if (sn_skin_of(model, joint)->area > 0)
            lowest = sn_minf(lowest, sn_skin_of(model, joint)->bounds.min.y);
    float ankle = sn_transform_point(model->joint_rests[model->humanoid.legs[SN_LEFT].shin],
                                     sn_ankle_in_shin(model, SN_LEFT))
                      .y;
    bool is_off = ankle < -OFF_FLOOR * leg_length || lowest > OFF_FLOOR * leg_length;
    return lowest < INFINITY && is_off ? lowest : 0;
}

bool sn_find_stance(const sn_model *model, sn_stance *stance, sn_arena *scratch)
{
    *stance = (sn_stance){.joints = SN_ARENA_NEW(scratch, sn_transform, model->joint_count)};
    if (!stance->joints)
        return false;
    for (int joint = 0; joint < model->joint_count; joint++)
        stance->joints[joint] = model->joint_rests[joint];

    sn_vec3 reaches[2];
    sn_quat facing = sn_quat_axis_angle(SN_VEC3_Y, sn_model_facing(model));
    for (int side = 0; side < 2; side++) {
        const sn_humanoid_leg *leg = &model->humanoid.legs[side];
        sn_transform thigh = model->joint_rests[leg->thigh], shin = model->joint_rests[leg->shin];
        sn_vec3 ankle = sn_transform_point(shin, sn_ankle_in_shin(model, side));
        stance->leg_length +=
            (sn_vec3_distance(thigh.position, shin.position) + sn_vec3_distance(shin.position, ankle)) / 2;
        stance->ankle_height += ankle.y / 2;
        reaches[side] = sn_quat_unrotate(facing, sn_vec3_sub(ankle, thigh.position));
    }
    reaches[SN_RIGHT].x = -reaches[SN_RIGHT].x;
    bool is_posed = sn_vec3_distance(reaches[SN_LEFT], reaches[SN_RIGHT]) > LOPSIDED * stance->leg_length;
    bool is_buried = model->mesh_count == 0 && model->bounds.min.y < -BELOW_GROUND * stance->leg_length;
    if ((is_posed || is_buried) && model->clip_count > 0 && has_feet_below_shins(model))
        return study_clips(model, is_posed, stance, scratch);
    if (is_buried)
        stance->ankle_height =
            sn_maxf(stance->ankle_height - model->bounds.min.y, LOW_ANKLE * stance->leg_length);
    stance->ankle_height -= floor_at_rest(model, stance->leg_length);
    return true;
}
