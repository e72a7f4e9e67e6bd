#include "animation/outlook.h"

#include "animation/animator.h"
#include "core/assert.h"

enum { MAX_SEGMENTS = 64 };

static const double SEGMENT = 1.0 / 60; // seconds
static const double ROUNDING = 1e-6;    // of a cycle

bool sn_animator_mark(sn_animator *animator, double time, sn_error *error)
{
    sn_playhead *head = &animator->layers[0].playhead;
    if (!sn_playhead_cycle_at(animator, time, &head->mark, error))
        return false;
    head->to_mark = head->mark < head->cycle ? -1 : 1;
    sn_playhead_refresh(animator, 0);
    return true;
}

void sn_animator_fade_at_end(sn_animator *animator, float seconds)
{
    animator->played.options.fade = seconds;
}

void sn_animator_unmark(sn_animator *animator)
{
    animator->layers[0].playhead.to_mark = 0;
}

bool sn_animator_is_marked(const sn_animator *animator)
{
    return animator->layers[0].playhead.to_mark != 0;
}

// Negative if time must run backwards to get there.
static double seconds_to_mark(const sn_animator *animator)
{
    SN_ASSERT(sn_animator_is_marked(animator));
    const sn_playhead *head = &animator->layers[0].playhead;
    double rate = sn_playhead_rate(animator);
    return rate != 0 ? (head->mark - head->cycle) / rate : 0;
}

static sn_outlook look_ahead(const sn_animator *animator, double seconds)
{
    sn_outlook ahead = {.seconds = (float)fabs(seconds)};
    sn_mixer future = animator->layers[0].mixer;
    int count = (int)fmin(ceil(fabs(seconds) / SEGMENT), MAX_SEGMENTS);
    for (int i = 0; i < count; i++) {
        sn_mixer_advance(&future, seconds / count);
        sn_root_motion step = sn_mixer_root_motion(&future);
        sn_quat heading = sn_quat_axis_angle(SN_VEC3_Y, ahead.motion.turn);
        ahead.motion.travel = sn_vec3_add(ahead.motion.travel, sn_quat_rotate(heading, step.travel));
        ahead.motion.turn += step.turn;
        ahead.ground += sn_vec3_length(sn_v3(step.travel.x, 0, step.travel.z));
        ahead.height += fabsf(step.travel.y);
        ahead.turning += fabsf(step.turn);
    }
    return ahead;
}

sn_outlook sn_animator_outlook(const sn_animator *animator)
{
    const sn_playhead *head = &animator->layers[0].playhead;
    double seconds = seconds_to_mark(animator);
    sn_outlook ahead = look_ahead(animator, seconds);
    ahead.has_arrived = (head->mark - head->cycle) * head->to_mark < ROUNDING;
    if (seconds == 0 && !ahead.has_arrived)
        ahead.seconds = INFINITY;
    return ahead;
}

sn_root_motion sn_animator_motion_to_end(const sn_animator *animator)
{
    double rate = sn_playhead_rate(animator), left = 1 - animator->layers[0].playhead.cycle;
    return look_ahead(animator, rate > 0 && left > 0 ? left / rate : 0).motion;
}

static sn_mixer mixer_at_mark(const sn_animator *animator)
{
    sn_mixer future = animator->layers[0].mixer;
    sn_mixer_advance(&future, seconds_to_mark(animator));
    return future;
}

void sn_animator_evaluate_at_mark(const sn_animator *animator, sn_pose *pose)
{
    sn_mixer future = mixer_at_mark(animator);
    if (sn_mixer_evaluate(&future, pose) == 0)
        sn_pose_set_rest(pose);
}

bool sn_animator_moves_lift(const sn_animator *animator)
{
    const sn_mixer *mixer = &animator->layers[0].mixer;
    return mixer->voices[mixer->voice_count - 1].moves & SN_MOVES_LIFT;
}

static float posed_lift(const sn_mixer *mixer)
{
    float shares[SN_MAX_VOICES], lift = 0;
    sn_mixer_share_out(mixer, false, shares);
    const sn_voice *voice = &mixer->voices[mixer->voice_count - 1];
    for (const sn_voice_clip *playing = voice->clips; playing < voice->clips + voice->clip_count; playing++) {
        const sn_set_clip *clip = &mixer->set->clips[playing->clip];
        if (clip->lift && !(playing->edits & SN_EDIT_TAKE_LIFT))
            lift += playing->weight * sn_path_lift(clip, 0, sn_phase_in_clip(voice, playing));
    }
    return lift * shares[mixer->voice_count - 1];
}

float sn_animator_posed_lift_at_mark(const sn_animator *animator)
{
    sn_mixer future = mixer_at_mark(animator);
    return posed_lift(&future);
}

float sn_animator_take_lift(sn_animator *animator)
{
    float lift = posed_lift(&animator->layers[0].mixer);
    animator->layers[0].playhead.takes_lift = true;
    sn_playhead_refresh(animator, 0);
    return lift;
}
