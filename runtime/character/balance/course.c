#include "character/balance/course.h"
#include "character/balance/terrain.h"
#include "character/common/upright.h"

static const float FOOT_GRIP = 0.4f;                  // of gravity: how hard steps can brake or turn it
static const float ONE_STEP_SPEED = 1;                // m/s, for a person: from less, one step stops it
static const float FASTEST_STUMBLE = 2.7f;            // m/s, for a person
static const float MOST_TWIST = 0.9f, TWIST_RATE = 4; // radians of the hips, and rad/s for a person
static const float TWIST_GIVE = 10;  // radians, for a torque of its weight on Earth times its height
static const float SIDESTEP = 0.45f; // m/s, for a person: the fastest that needs no turn of the hips
static const float LONGEST_REEL = 0.8f, LONGEST_BLOW = 0.3f; // seconds, for a person

// A runner needs all its footing to take up a blow, and has none to spare for braking or turning until then.
static bool is_reeling(const sn_stagger *stagger)
{
    return stagger->is_running && stagger->calm_time == 0 &&
           stagger->time < LONGEST_REEL * stagger->anatomy.tempo;
}

sn_vec3 sn_hold_course(sn_stagger *stagger, const sn_senses *senses, sn_vec3 wanted_velocity)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_vec3 wanted = sn_flat(wanted_velocity), reachable = wanted;
    if (anatomy->has_legs && stagger->has_begun && !stagger->is_running)
        reachable = sn_vec3_clamp_length(wanted, SN_BRISK_WALK * anatomy->tempo);
    sn_vec3 change = sn_vec3_sub(reachable, stagger->course);
    float most = is_reeling(stagger) ? 0 : FOOT_GRIP * senses->gravity * senses->env->dt;
    bool lags =
        sn_vec3_length(stagger->course) > ONE_STEP_SPEED * anatomy->tempo && sn_vec3_length(change) > most;
    stagger->course = lags ? sn_vec3_add(stagger->course, sn_vec3_clamp_length(change, most)) : reachable;
    // A run's feet swing as its clips do, so they clear stairs but do not choose a tread.
    stagger->is_overtaxed =
        lags || (stagger->is_running &&
                 !sn_vec3_equal(sn_mind_the_grade(senses, wanted, stagger->pendulum.floor), wanted));
    // Nor can they keep up a run across the way that the clips step.
    stagger->is_overtaxed |=
        stagger->is_running && sn_vec3_dot(stagger->stride, wanted) <
                                   0.7f * sn_vec3_length(stagger->stride) * sn_vec3_length(wanted);
    return lags ? stagger->course : wanted;
}

float sn_fastest_turn(const sn_stagger *stagger, const sn_environment *env)
{
    float speed = sn_vec3_length(stagger->course);
    if (is_reeling(stagger))
        return 0;
    return stagger->is_running && speed > 0 ? FOOT_GRIP * fabsf(env->gravity.y) / speed : INFINITY;
}

// Planned steps stop a walker that is pushed on its way, but not one that was backing or going down a slope.
static bool must_break_into_run(const sn_stagger *stagger, const sn_senses *senses, sn_vec3 wanted)
{
    float tempo = stagger->anatomy.tempo;
    sn_vec3 way = sn_vec3_normalize(wanted);
    return stagger->time < LONGEST_BLOW * tempo && !senses->is_held && !stagger->gait.is_airborne &&
           sn_vec3_dot(stagger->pendulum.velocity, way) > FASTEST_STUMBLE * tempo &&
           (sn_quat_unrotate(senses->heading, way).z < -0.7f ||
            sn_vec3_dot(stagger->footing.normal, way) > 0.2f);
}

void sn_choose_gait(sn_stagger *stagger, sn_senses *senses, sn_vec3 wanted_velocity)
{
    sn_vec3 wanted = sn_flat(wanted_velocity),
            velocity = sn_vec3_sub(senses->velocity, stagger->pendulum.ground_velocity);
    float speed = sn_minf(sn_vec3_length(wanted), sn_vec3_dot(velocity, sn_vec3_normalize(wanted)));
    bool was_running = stagger->is_running;
    stagger->is_running =
        (was_running || !stagger->has_begun) && speed > SN_RUNNING_SPEED * stagger->anatomy.tempo;
    if (!stagger->has_begun) {
        stagger->run = sn_begin_run(senses);
    } else if (!was_running && must_break_into_run(stagger, senses, wanted)) {
        stagger->is_running = true;
        stagger->run = sn_begin_run(senses);
        stagger->course = sn_flat(velocity);
    }
    if (stagger->is_running)
        return;
    if (was_running || !stagger->has_begun)
        sn_begin_gait(&stagger->gait, senses, stagger->first_foot);
    else
        sn_feel_feet(&stagger->gait, senses);
}

sn_figure sn_turn_hips(sn_stagger *stagger, sn_ragdoll *ragdoll, const sn_environment *env,
                       const sn_figure *figure)
{
    const sn_anatomy *anatomy = &stagger->anatomy;
    sn_vec3 going =
        sn_quat_unrotate(sn_quat_mul(figure->transform.rotation, anatomy->facing), stagger->course);
    float haste = sn_clampf(fabsf(going.x) / anatomy->tempo / SIDESTEP - 1, 0, 1), goal = 0;
    if (anatomy->has_legs && !stagger->is_running && !stagger->is_falling && !stagger->is_hanging) {
        bool is_backing = going.z < (going.x * stagger->hip_turn < 0 ? 0.3f : -0.3f) * fabsf(going.x);
        goal = haste *
               sn_clampf(sn_heading(is_backing ? sn_vec3_negate(going) : going), -MOST_TWIST, MOST_TWIST);
        // Feet cannot resist the twist of a pull on one arm. Side-on, that passes through the trunk.
        float twist = stagger->pull_torque.y / (anatomy->mass * 9.81f * anatomy->height);
        if (stagger->is_hauling_by_one_side)
            goal = sn_clampf(goal + TWIST_GIVE * twist, -MOST_TWIST, MOST_TWIST);
    }
    stagger->hip_turn =
        sn_approach(stagger->hip_turn, goal, (1 - stagger->alarm) * TWIST_RATE / anatomy->tempo * env->dt);
    sn_figure turned = *figure;
    sn_quat turn = sn_yaw_rotation(stagger->hip_turn);
    turned.transform.rotation = sn_quat_mul(turn, figure->transform.rotation);
    ragdoll->limbs[0].target.rotation = sn_quat_mul(turn, ragdoll->limbs[0].target.rotation);
    return turned;
}
