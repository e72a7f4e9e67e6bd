// What a mixer's voices do to the body: root motion, stride and the contacts of the feet.
#include "animation/mixer.h"

static const double LAST_MOMENT = 1.0 / 30; // seconds of a clip over which its final speed is measured

static inline void add_root_motion(sn_root_motion *sum, sn_root_motion motion, float weight)
{
    sum->travel = sn_vec3_add_scaled(sum->travel, motion.travel, weight);
    sum->turn += motion.turn * weight;
}

static sn_root_motion motion_by_part(const sn_mixer *mixer, unsigned moves, const sn_voice_clip *playing,
                                     double from, double to)
{
    const sn_set_clip *clip = &mixer->set->clips[playing->clip];
    sn_root_motion motion = clip->path ? sn_path_motion(clip, from, to) : (sn_root_motion){0};
    if (!(moves & SN_MOVES_TRAVEL))
        motion.travel = SN_VEC3_ZERO;
    else if (clip->path && !(moves & SN_MOVES_TURN))
        motion.travel = sn_path_travel_unturned(clip, from, to);
    if (!(moves & SN_MOVES_TURN))
        motion.turn = 0;
    if (moves & SN_MOVES_LIFT && clip->lift)
        motion.travel.y = sn_path_lift(clip, from, to);
    if (playing->edits & SN_EDIT_MIRROR)
        motion = (sn_root_motion){sn_vec3_mul(motion.travel, mixer->set->mirror.flip), -motion.turn};
    return motion;
}

static inline void add_voice_motion(sn_root_motion *sum, const sn_mixer *mixer, const sn_voice *voice,
                                    float share)
{
    for (int k = 0; k < voice->clip_count && voice->moves; k++) {
        const sn_voice_clip *playing = &voice->clips[k];
        const sn_set_clip *clip = &mixer->set->clips[playing->clip];
        if (voice->moves != (SN_MOVES_TRAVEL | SN_MOVES_TURN) || playing->edits)
            add_root_motion(sum,
                            motion_by_part(mixer, voice->moves, playing, playing->last_phase, playing->phase),
                            share * playing->weight);
        else if (clip->path)
            add_root_motion(sum, sn_path_motion(clip, playing->last_phase, playing->phase),
                            share * playing->weight);
    }
}

// How much further a voice would have gone in the last advance, at its final speed, had its clips not ended.
static sn_root_motion motion_past_end(const sn_mixer *mixer, const sn_voice *voice)
{
    sn_root_motion sum = {0};
    for (int k = 0; k < voice->clip_count; k++) {
        const sn_voice_clip *playing = &voice->clips[k];
        float duration = mixer->set->clips[playing->clip].duration;
        if ((playing->phase > 0 && playing->phase < 1) || duration == 0)
            continue;
        double lost = playing->rate * mixer->last_seconds - (playing->phase - playing->last_phase);
        double span = copysign(fmin(LAST_MOMENT / duration, 1), playing->phase - 0.5);
        add_root_motion(&sum,
                        motion_by_part(mixer, voice->moves, playing, playing->phase - span, playing->phase),
                        playing->weight * (float)(lost / span));
    }
    return sum;
}

static float shared_part(float dot, float square)
{
    return square > 0 ? sn_clampf(dot / square, 0, 1) : 0;
}

// A clip that ends while it fades out would drag the speed down. Going on at its final speed would carry a
// dodge or a turn too far. So it goes on with as much of that speed as the newest voice shares.
static void hand_on(sn_root_motion *sum, const sn_mixer *mixer, const sn_voice *voice, float share)
{
    sn_root_motion lost = motion_past_end(mixer, voice), next = {0};
    add_voice_motion(&next, mixer, &mixer->voices[mixer->voice_count - 1], 1);
    float travel = shared_part(sn_vec3_dot(lost.travel, next.travel), sn_vec3_length_squared(next.travel));
    float turn = shared_part(lost.turn * next.turn, next.turn * next.turn);
    add_root_motion(sum, (sn_root_motion){sn_vec3_scale(next.travel, travel), next.turn * turn}, share);
}

sn_root_motion sn_mixer_root_motion(const sn_mixer *mixer)
{
    float shares[SN_MAX_VOICES];
    sn_mixer_share_out(mixer, true, shares);
    sn_root_motion sum = {0};
    for (int i = 0; i < mixer->voice_count; i++) {
        const sn_voice *voice = &mixer->voices[i];
        if (voice->frozen)
            add_root_motion(&sum, mixer->frozen.motion.root, shares[i] * mixer->last_seconds);
        add_voice_motion(&sum, mixer, voice, shares[i]);
        if (voice->hands_on && voice->moves)
            hand_on(&sum, mixer, voice, shares[i]);
    }
    return sum;
}

static void add_frozen_motion(sn_animator_motion *sum, const sn_mixer *mixer, float share)
{
    const sn_animator_motion *motion = &mixer->frozen.motion;
    sum->stride_velocity = sn_vec3_add_scaled(sum->stride_velocity, motion->stride_velocity, share);
    for (int foot = 0; foot < SN_MAX_FEET; foot++)
        sum->contacts[foot] += share * motion->contacts[foot];
}

static void add_gait(sn_animator_motion *sum, const sn_clip_set *set, const sn_voice *voice,
                     const sn_voice_clip *playing, float weight)
{
    const sn_set_clip *clip = &set->clips[playing->clip];
    bool is_mirrored = playing->edits & SN_EDIT_MIRROR;
    if (clip->gait.walks && voice->loop)
        sum->stride_velocity = sn_vec3_add_scaled(
            sum->stride_velocity,
            is_mirrored ? sn_vec3_mul(clip->gait.velocity, set->mirror.flip) : clip->gait.velocity,
            weight * (float)playing->rate * clip->duration / voice->stride_rate);
    if (!clip->gait.contacts)
        return;
    float contacts[SN_MAX_FEET] = {0}, swings[SN_MAX_FEET] = {0};
    sn_gait_add_contacts(&clip->gait, sn_phase_in_clip(voice, playing), weight,
                         is_mirrored ? contacts : sum->contacts, is_mirrored ? swings : sum->swings);
    for (int foot = 0; is_mirrored && foot < set->plan.foot_count; foot++) {
        sum->contacts[foot] += contacts[sn_opposite_foot(set, foot)];
        sum->swings[foot] += swings[sn_opposite_foot(set, foot)];
    }
}

sn_animator_motion sn_mixer_motion(const sn_mixer *mixer)
{
    float shares[SN_MAX_VOICES];
    sn_mixer_share_out(mixer, true, shares);
    sn_animator_motion sum = {sn_mixer_root_motion(mixer)};
    for (int i = 0; i < mixer->voice_count; i++) {
        const sn_voice *voice = &mixer->voices[i];
        if (voice->frozen)
            add_frozen_motion(&sum, mixer, shares[i]);
        for (int foot = 0; foot < mixer->set->plan.foot_count && !voice->frozen && !voice->clip_count; foot++)
            sum.contacts[foot] += shares[i];
        for (int k = 0; k < voice->clip_count && shares[i] > 0; k++)
            add_gait(&sum, mixer->set, voice, &voice->clips[k], shares[i] * voice->clips[k].weight);
    }
    return sum;
}
