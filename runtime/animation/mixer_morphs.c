// Blends the morph weights of a mixer's voices. A clip has no say in a morph that it has no track for.
#include "animation/mixer.h"

// An additive clip's weight counts from its start, or from the default if the clip is one still pose.
static float additive_reference(const sn_clip_set *set, const sn_clip *clip, const sn_morph_track *track)
{
    bool moves = clip->key_stride > 0 || clip->morphs.moves;
    return moves ? sn_morph_track_evaluate(track, 0) : set->morphs[track->morph].default_weight;
}

static void mix_clip(const sn_mixer *mixer, const sn_voice *voice, const sn_voice_clip *playing,
                     float voice_share, sn_morph_mix *mixes)
{
    const sn_clip *clip = mixer->set->clips[playing->clip].authored;
    float time = (float)(sn_phase_in_clip(voice, playing) * clip->duration),
          share = voice_share * playing->weight;
    for (int i = 0; i < clip->morphs.count; i++) {
        const sn_morph_track *track = &clip->morphs.items[i];
        int morph =
            playing->edits & SN_EDIT_MIRROR ? mixer->set->morphs[track->morph].opposite : track->morph;
        float weight = sn_morph_track_evaluate(track, time);
        if (mixer->additive)
            weight -= additive_reference(mixer->set, clip, track);
        else
            mixes[morph].coverage += share;
        mixes[morph].sum += share * weight;
    }
}

void sn_mixer_mix_morphs(const sn_mixer *mixer, sn_morph_mix *mixes)
{
    int count = mixer->set->morph_count;
    float shares[SN_MAX_VOICES];
    sn_mixer_share_out_morphs(mixer, shares);
    memset(mixes, 0, (size_t)count * sizeof *mixes);
    for (int i = 0; i < mixer->voice_count; i++) {
        const sn_voice *voice = &mixer->voices[i];
        for (int morph = 0; voice->frozen && morph < count; morph++) {
            mixes[morph].sum += shares[i] * sn_frozen_morphs(mixer)[morph].sum;
            mixes[morph].coverage += shares[i] * sn_frozen_morphs(mixer)[morph].coverage;
        }
        for (int k = 0; k < voice->clip_count; k++)
            mix_clip(mixer, voice, &voice->clips[k], shares[i], mixes);
    }
}
