// The workload of crowd.lua on ozz-animation. It prints microseconds per character per tick.
// Usage: ozz_run THREADS [CHARACTERS [ik]]
#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

#include <ozz/animation/offline/animation_builder.h>
#include <ozz/animation/offline/raw_animation.h>
#include <ozz/animation/offline/raw_skeleton.h>
#include <ozz/animation/offline/skeleton_builder.h>
#include <ozz/animation/runtime/animation.h>
#include <ozz/animation/runtime/blending_job.h>
#include <ozz/animation/runtime/ik_two_bone_job.h>
#include <ozz/animation/runtime/local_to_model_job.h>
#include <ozz/animation/runtime/sampling_job.h>
#include <ozz/animation/runtime/skeleton.h>
#include <ozz/base/maths/simd_quaternion.h>
#include <ozz/base/maths/soa_transform.h>

namespace anim = ozz::animation;
namespace offline = ozz::animation::offline;
namespace math = ozz::math;

enum { JOINTS = 64, POSES = 600000 };
static const int INTERVALS[2] = {30, 21};

static void require(bool ok, const char *what)
{
    if (ok)
        return;
    std::fprintf(stderr, "ozz_run: %s failed\n", what);
    std::exit(1);
}

static int parent_of(int j)
{
    if (j == 54 || j == 59)
        return 0;
    if (j == 6 || j == 30)
        return 3;
    int m = (j - 6) % 24;
    return j > 6 && j < 54 && m >= 8 && m % 4 == 0 ? j - m + 3 : j - 1;
}

static math::Float3 rest_offset(int j)
{
    if (j < 6)
        return {0, j == 0 ? 1 : 0.12f, 0};
    if (j < 54) {
        float side = j < 30 ? 1 : -1;
        int m = (j - 6) % 24;
        if (m < 4)
            return {(m == 0 ? 0.08f : (m == 1 ? 0.12f : 0.27f)) * side, m == 0 ? 0.08f : 0, 0};
        return m % 4 == 0 ? math::Float3(0.08f * side, 0, 0.005f * float(m - 12))
                          : math::Float3(0.03f * side, 0, 0);
    }
    int m = (j - 54) % 5;
    if (m == 0)
        return {j < 59 ? 0.1f : -0.1f, -0.05f, 0};
    return m < 3 ? math::Float3(0, -0.43f, 0) : math::Float3(0, -0.03f, 0.08f);
}

static void fill_joint(offline::RawSkeleton::Joint &joint, int j)
{
    joint.name.assign(std::to_string(j));
    joint.transform = math::Transform::identity();
    joint.transform.translation = rest_offset(j);
    for (int child = j + 1; child < JOINTS; child++)
        if (parent_of(child) == j)
            fill_joint(joint.children.emplace_back(), child);
}

static ozz::unique_ptr<anim::Animation> make_clip(int c)
{
    offline::RawAnimation raw;
    raw.duration = float(INTERVALS[c]) / 30;
    raw.tracks.resize(JOINTS);
    for (int j = 0; j < JOINTS; j++) {
        auto &track = raw.tracks[j];
        if (j > 0)
            track.translations.push_back({0, rest_offset(j)});
        for (int k = 0; k <= INTERVALS[c]; k++) {
            double a = 2 * M_PI * k / INTERVALS[c];
            math::Float3 r(sin(a + 0.37 * j + c), 0.5 * sin(2 * a + 0.61 * j + 2 * c),
                           0.5 * cos(a + 0.83 * j + 3 * c));
            r = r * float(0.6 + 0.3 * c);
            if (j == 55 || j == 60)
                r = {0.6f + 0.5f * r.x, 0, 0};
            track.rotations.push_back(
                {float(k) / 30, math::Quaternion::FromAxisAngle(Normalize(r), Length(r))});
            if (j == 0)
                track.translations.push_back(
                    {float(k) / 30,
                     math::Float3(0.05 * sin(a + c), 1 + 0.03 * sin(2 * a), 0.05 * cos(a + c))});
        }
    }
    return offline::AnimationBuilder()(raw);
}

struct Character {
    anim::SamplingJob::Context contexts[2];
    alignas(64) math::Float4x4 model[JOINTS];
};

// One thread's view of the shared assets, with the scratch that all of its characters reuse.
struct Worker {
    const anim::Skeleton *skeleton;
    const anim::Animation *clips[2];
    math::SoaTransform sampled[2][JOINTS / 4], local[JOINTS / 4];

    void to_model(Character &who, int from)
    {
        anim::LocalToModelJob job;
        job.skeleton = skeleton;
        job.from = from;
        job.input = local;
        job.output = who.model;
        require(job.Run(), "local to model");
    }

    void pose(Character &who, int index, int tick)
    {
        anim::BlendingJob::Layer layers[2];
        for (int c = 0; c < 2; c++) {
            double phase = index * 0.6180339887498949 + tick * 0.5 / INTERVALS[c];
            anim::SamplingJob job;
            job.animation = clips[c];
            job.context = &who.contexts[c];
            job.ratio = float(phase - int(phase));
            job.output = sampled[c];
            require(job.Run(), "sampling");
            layers[c].weight = 0.5f;
            layers[c].transform = sampled[c];
        }
        anim::BlendingJob job;
        job.layers = layers;
        job.rest_pose = skeleton->joint_rest_poses();
        job.output = local;
        require(job.Run(), "blending");
        to_model(who, anim::Skeleton::kNoParent);
    }

    void correct(int joint, const math::SimdQuaternion &by)
    {
        float *lane = reinterpret_cast<float *>(&local[joint / 4].rotation) + joint % 4;
        math::SimdQuaternion rotation = {math::simd_float4::Load(lane[0], lane[4], lane[8], lane[12])};
        float product[4];
        math::StorePtrU((rotation * by).xyzw, product);
        for (int i = 0; i < 4; i++)
            lane[4 * i] = product[i];
    }

    void solve_leg(Character &who, int hip, float x)
    {
        math::SimdQuaternion hip_turn, knee_turn;
        anim::IKTwoBoneJob job;
        job.target = math::simd_float4::Load(x, 0.3f, 0.1f, 0);
        job.pole_vector = math::simd_float4::z_axis();
        job.mid_axis = math::simd_float4::Load(-1, 0, 0, 0);
        job.start_joint = &who.model[hip];
        job.mid_joint = &who.model[hip + 1];
        job.end_joint = &who.model[hip + 2];
        job.start_joint_correction = &hip_turn;
        job.mid_joint_correction = &knee_turn;
        require(job.Run(), "two-bone IK");
        correct(hip, hip_turn);
        correct(hip + 1, knee_turn);
        to_model(who, hip);
    }
};

// Threads take a share of the crowd each and never wait for one another, which can only favour ozz.
static void play(Worker worker, Character *crowd, int begin, int end, int ticks, bool ik)
{
    for (int tick = 0; tick < ticks; tick++) {
        for (int i = begin; i < end; i++) {
            worker.pose(crowd[i], i, tick);
            if (ik) {
                worker.solve_leg(crowd[i], 54, 0.1f);
                worker.solve_leg(crowd[i], 59, -0.1f);
            }
        }
    }
}

int main(int argc, char **argv)
{
    int thread_count = argc > 1 ? std::atoi(argv[1]) : 0;
    int count = argc > 2 ? std::atoi(argv[2]) : 1000;
    require(thread_count > 0 && count > 0 && count <= POSES, "reading the numbers of threads and characters");
    int ticks = POSES / count;
    offline::RawSkeleton raw;
    fill_joint(raw.roots.emplace_back(), 0);
    auto skeleton = offline::SkeletonBuilder()(raw);
    auto first = make_clip(0), second = make_clip(1);
    require(skeleton && first && second, "building the assets");
    for (int j = 0; j < JOINTS; j++)
        require(std::atoi(skeleton->joint_names()[j]) == j, "keeping the joints in order");
    Worker worker = {skeleton.get(), {first.get(), second.get()}, {}, {}};
    std::vector<Character> crowd(count);
    for (Character &who : crowd)
        for (auto &context : who.contexts)
            context.Resize(JOINTS);

    auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> threads;
    threads.reserve(thread_count);
    for (int i = 0; i < thread_count; i++)
        threads.emplace_back(play, worker, crowd.data(), count * i / thread_count,
                             count * (i + 1) / thread_count, ticks, argc > 3);
    for (std::thread &thread : threads)
        thread.join();
    std::chrono::duration<double, std::micro> time = std::chrono::steady_clock::now() - start;
    std::printf("%f\n", time.count() / (ticks * count));
    return 0;
}
