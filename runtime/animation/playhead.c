// Moves a layer through its clips: one phase for a whole blend, and each event exactly once.
#include "animation/animator.h"

#include <string.h>

static const double MAX_RATE = 1e7;  // cycles a second
static const double ROUNDING = 1e-6; // of a cycle: a clip that is this near to its end has reached it
// Two clips' events of one name that are this share of a cycle from now stand for the same moment.
static const double SAME_MOMENT = 0.15;

// How a clip's phase follows from the playhead.
typedef struct gearing {
    double ratio, offset;
    bool own_time;
} gearing;

typedef struct program_clip {
    int clip;
    float weight;
    bool mirror;
    gearing gear;
} program_clip;

// What a layer is playing, at its present parameters.
typedef struct program {
    const sn_clip_set *set;
    int count;
    program_clip clips[SN_MAX_BLEND_SHARES];
    const program_clip *heaviest;
    bool loop;
    unsigned moves, edits; // SN_MOVES_ and SN_EDIT_ bits
    bool aligns;           // its clips are lined up on their footfalls
    bool walks;            // some clip of it does, whatever its weight
    float stride_rate;
    double speed;
    double rate; // cycles a second
} program;

static inline gearing gearing_of(const program *now, int index, bool mirror)
{
    const sn_set_clip *clip = &now->set->clips[index];
    if (now->aligns && clip->gait.strides > 0)
        return (gearing){1.0 / clip->gait.strides, clip->gait.footfall[mirror], false};
    // A long idle would otherwise slow the walk that it is blended with.
    if (now->aligns && now->walks && clip->duration > 0)
        return (gearing){1.0 / clip->duration, 0, true};
    return (gearing){1, 0, false};
}

static double phase_of(gearing gear, const sn_playhead *head)
{
    return (gear.own_time ? head->seconds : head->cycle) * gear.ratio + gear.offset;
}

static double clamp(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline void add_clip(program *now, int clip, float weight, bool mirror)
{
    program_clip *added = &now->clips[now->count++];
    added->clip = clip;
    added->weight = weight;
    added->mirror = mirror;
    added->gear = gearing_of(now, clip, mirror);
    if (weight > now->heaviest->weight)
        now->heaviest = added;
}

static unsigned bit_if(bool condition, unsigned bit)
{
    return condition ? bit : 0;
}

static inline void read_root_motion(program *now, const sn_animator *animator, sn_choice choice,
                                    const sn_root_parts *parts)
{
    if (choice == SN_CHOICE_DEFAULT ? !animator->def.root_motion : choice == SN_CHOICE_NO) {
        now->moves = 0;
        now->edits = SN_EDIT_KEEP_POSTURE;
        return;
    }
    parts = choice == SN_CHOICE_DEFAULT ? &animator->def.root_parts : parts;
    now->moves = bit_if(parts->travel <= SN_ROOT_MOVE, SN_MOVES_TRAVEL) |
                 bit_if(parts->turn <= SN_ROOT_MOVE, SN_MOVES_TURN) |
                 bit_if(parts->lift == SN_ROOT_MOVE, SN_MOVES_LIFT);
    now->edits = bit_if(parts->travel == SN_ROOT_POSE, SN_EDIT_KEEP_TRAVEL) |
                 bit_if(parts->turn == SN_ROOT_POSE, SN_EDIT_KEEP_TURN) |
                 bit_if(parts->turn == SN_ROOT_DISCARD && parts->travel == SN_ROOT_POSE, SN_EDIT_DROP_TURN) |
                 bit_if(parts->lift == SN_ROOT_MOVE || parts->lift == SN_ROOT_DISCARD, SN_EDIT_TAKE_LIFT);
}

static void read_stand_in(program *now, const sn_animator *animator)
{
    const sn_played_clip *played = &animator->played;
    now->loop = played->options.loop;
    now->aligns = false;
    now->walks = now->set->clips[played->clip].gait.walks;
    now->speed = played->options.speed;
    add_clip(now, played->clip, 1, played->options.mirror);
    read_root_motion(now, animator, played->options.root_motion, &played->options.root_parts);
}

static void read_state(program *now, const sn_animator *animator, const sn_state *state,
                       const sn_playhead *head)
{
    const sn_blend_space *space = &state->space;
    bool walks = false;
    for (int i = 0; i < space->point_count; i++)
        walks |= now->set->clips[animator->clips[space->points[i].clip]].gait.walks;
    now->walks = walks;
    now->loop = state->loop;
    now->aligns = state->loop && space->point_count > 1;
    now->speed = state->speed * (state->speed_param == SN_NONE ? 1 : animator->params[state->speed_param]);
    now->speed = clamp(now->speed, -SN_MAX_PLAY_SPEED, SN_MAX_PLAY_SPEED);
    if (space->point_count == 1) {
        bool other_side = head->face_down && state->face_down != SN_NONE;
        add_clip(now, animator->clips[other_side ? state->face_down : space->points[0].clip], 1,
                 state->mirror != space->points[0].mirror);
    } else {
        sn_blend_share shares[SN_MAX_BLEND_SHARES];
        int count = sn_blend_space_weigh(space, head->place[0], head->place[1], shares);
        for (int i = 0; i < count; i++) {
            const sn_space_point *point = &space->points[shares[i].point];
            add_clip(now, animator->clips[point->clip], shares[i].weight, state->mirror != point->mirror);
        }
    }
    read_root_motion(now, animator, state->root_motion, &state->root_parts);
}

// A cycle takes the weighted mean of what it takes in each clip.
static double cycle_rate(const program *now)
{
    double weight = 0, seconds = 0;
    for (const program_clip *part = now->clips; part < now->clips + now->count; part++) {
        float duration = now->set->clips[part->clip].duration;
        if (!part->gear.own_time && duration > 0) {
            weight += part->weight;
            seconds += (double)part->weight * duration * part->gear.ratio;
        }
    }
    return seconds > 0 ? clamp(now->speed * now->stride_rate * weight / seconds, -MAX_RATE, MAX_RATE) : 0;
}

static void read_program(program *now, const sn_animator *animator, int layer)
{
    now->set = animator->def.clips;
    now->count = 0;
    now->heaviest = now->clips;
    const sn_playhead *head = &animator->layers[layer].playhead;
    if (sn_layer_has_stand_in(animator, layer))
        read_stand_in(now, animator);
    else
        read_state(now, animator, sn_layer_state(animator, layer), head);
    if (head->takes_lift) {
        now->moves |= SN_MOVES_LIFT;
        now->edits |= SN_EDIT_TAKE_LIFT;
    }
    now->stride_rate = layer == 0 && now->walks && now->loop ? animator->stride_rate : 1;
    now->rate = cycle_rate(now);
}

static inline void write_voice(sn_voice *voice, const program *now, const sn_playhead *head)
{
    voice->loop = now->loop;
    voice->moves = (uint8_t)now->moves;
    voice->stride_rate = now->stride_rate;
    voice->clip_count = now->count;
    for (int i = 0; i < now->count; i++) {
        const program_clip *part = &now->clips[i];
        double phase = phase_of(part->gear, head);
        double rate = (part->gear.own_time ? now->speed : now->rate) * part->gear.ratio;
        unsigned edits =
            (now->edits & now->set->clips[part->clip].edits) | bit_if(part->mirror, SN_EDIT_MIRROR);
        voice->clips[i] = (sn_voice_clip){(int16_t)part->clip,
                                          (uint16_t)edits,
                                          part->weight,
                                          phase,
                                          phase,
                                          clamp(rate, -MAX_RATE, MAX_RATE)};
    }
}

// Infinite seconds arrive at once.
static inline void follow_params(sn_animator *animator, int layer, double seconds)
{
    const sn_state *state = sn_layer_state(animator, layer);
    for (int axis = 0; state && axis < 2 && state->by[axis] != SN_NONE; axis++) {
        double *place = &animator->layers[layer].playhead.place[axis];
        double goal = animator->params[state->by[axis]];
        // Three time constants cover 95% of the way.
        *place =
            state->smoothing > 0 ? goal + (*place - goal) * sn_exp(-3 * seconds / state->smoothing) : goal;
    }
}

// The heaviest clip starts at its own beginning, or at its end if it is to play once backwards.
static double first_cycle(const sn_animator *animator, int layer, const program *now)
{
    float duration = now->set->clips[now->heaviest->clip].duration;
    float time = sn_layer_has_stand_in(animator, layer) ? animator->played.options.time : 0;
    if (time > 0 && duration > 0)
        return now->loop ? (double)time / duration : clamp((double)time / duration, 0, 1);
    if (!now->loop)
        return now->speed * animator->speed < 0 ? 1 : 0;
    gearing gear = now->heaviest->gear;
    return gear.own_time ? 0 : -gear.offset / gear.ratio;
}

// A ragdoll or get-up state without a clip goes on with what was playing.
static bool keeps_playing(const sn_animator *animator, int layer)
{
    return !sn_layer_has_clip(animator, layer) && animator->graph &&
           sn_layer_state(animator, layer)->kind != SN_STATE_ANIMATED;
}

void sn_playhead_start(sn_animator *animator, int layer, float fade, sn_fade_mode mode)
{
    sn_playhead *head = &animator->layers[layer].playhead;
    sn_mixer *mixer = &animator->layers[layer].mixer;
    *head = (sn_playhead){.lead = SN_NO_CLIP, .face_down = head->face_down};
    sn_voice voice = {.fade = fade, .inertial = mode == SN_FADE_INERTIAL};
    if (sn_layer_has_clip(animator, layer)) {
        follow_params(animator, layer, INFINITY);
        program now;
        read_program(&now, animator, layer);
        head->cycle = first_cycle(animator, layer, &now);
        write_voice(&voice, &now, head);
    } else if (keeps_playing(animator, layer)) {
        // A body that is down, or on its way up, is not to be carried off by the walk that it was in.
        const sn_state *state = sn_layer_state(animator, layer);
        for (int i = 0; i < mixer->voice_count && !state->ragdoll.root; i++)
            mixer->voices[i].moves = 0;
        return;
    }
    sn_mixer_start(mixer, animator->heap, &voice, animator->speed < 0 ? -1 : 1);
}

void sn_playhead_refresh(sn_animator *animator, int layer)
{
    sn_playhead *head = &animator->layers[layer].playhead;
    sn_voice *voice = sn_mixer_top(&animator->layers[layer].mixer);
    if (sn_layer_has_clip(animator, layer)) {
        program now;
        read_program(&now, animator, layer);
        if (!now.loop && (head->cycle < 0 || head->cycle > 1))
            head->cycle -= floor(head->cycle);
        write_voice(voice, &now, head);
    } else if (!keeps_playing(animator, layer)) {
        voice->clip_count = 0;
    }
}

// In cycles; negative if it is behind.
static double distance_to(const program *now, const sn_clip_event *event, bool mirror, double cycle)
{
    gearing gear = gearing_of(now, event->clip, mirror);
    double ahead = sn_clip_event_phase(now->set, event) - (cycle * gear.ratio + gear.offset);
    return gear.own_time ? INFINITY : (now->loop ? ahead - floor(ahead + 0.5) : ahead) / gear.ratio;
}

// The footsteps of two clips are never at quite the same phase. When the lead changes between them, one would
// be lost or heard twice: so start listening just before, or just after, the new clip's.
static void hand_over(sn_playhead *head, const program *now, const sn_clip_events *all, int lead)
{
    int old_count, new_count;
    const sn_clip_event *old_events = sn_clip_events_of(all, head->lead, &old_count);
    const sn_clip_event *new_events = sn_clip_events_of(all, lead, &new_count);
    double cycle = head->cycle + head->heard;
    double shift = 0;
    for (int i = 0; i < new_count; i++) {
        double to_new = distance_to(now, &new_events[i], now->heaviest->mirror, cycle);
        for (int k = 0; k < old_count && fabs(to_new) < SAME_MOMENT; k++) {
            double to_old = distance_to(now, &old_events[k], head->is_lead_mirrored, cycle);
            if (fabs(to_old) < SAME_MOMENT && (to_old < 0) != (to_new < 0) &&
                strcmp(old_events[k].name, new_events[i].name) == 0)
                shift = to_new + (to_new < 0 ? -ROUNDING : ROUNDING);
        }
    }
    head->heard += shift;
}

static sn_passage find_passage(const sn_clip_events *events, const program *now, sn_playhead before,
                               sn_playhead *head)
{
    if (now->set->clips[head->lead].duration == 0)
        return (sn_passage){head->lead, false, 0, before.moved ? 0 : 1};
    gearing gear = now->heaviest->gear;
    if (head->cycle >= before.cycle && !gear.own_time) {
        if (before.lead != SN_NO_CLIP &&
            (before.lead != head->lead || before.is_lead_mirrored != head->is_lead_mirrored))
            hand_over(&before, now, events, head->lead);
        before.cycle += before.heard;
        head->heard = before.cycle > head->cycle ? before.cycle - head->cycle : 0;
    }
    double to = phase_of(gear, head);
    return (sn_passage){head->lead, now->loop, head->heard > 0 ? to : phase_of(gear, &before), to};
}

static void move_playhead(sn_playhead *head, const program *now, double seconds)
{
    head->lead = now->heaviest->clip;
    head->is_lead_mirrored = now->heaviest->mirror;
    gearing gear = now->heaviest->gear;
    double before = phase_of(gear, head);
    double change = now->rate * seconds;
    head->cycle += change;
    head->seconds += now->speed * seconds;
    head->heard = 0;
    head->moved = true;
    bool is_pose = now->rate == 0 && now->set->clips[head->lead].duration == 0;
    if (now->loop) {
        double after = phase_of(gear, head);
        head->wrapped = is_pose || (after > before ? floor(after + ROUNDING) > before + ROUNDING
                                                   : ceil(after - ROUNDING) < before - ROUNDING);
        head->finished = false;
    } else if (change != 0) {
        head->finished = change > 0 ? head->cycle > 1 - ROUNDING : head->cycle < ROUNDING;
        head->cycle = head->finished ? change > 0 : head->cycle;
    } else {
        head->finished |= is_pose;
    }
}

void sn_playhead_advance(sn_animator *animator, int layer, double seconds)
{
    sn_layer *self = &animator->layers[layer];
    self->passage = (sn_passage){0};
    if (!sn_layer_has_clip(animator, layer)) {
        sn_mixer_advance(&self->mixer, seconds);
        // A state with nothing to play lasts as long as the fade into it.
        self->playhead.finished =
            self->time >= (layer == 0 ? animator->fade : sn_mixer_top(&self->mixer)->fade);
        return;
    }
    follow_params(animator, layer, fabs(seconds));
    program now;
    read_program(&now, animator, layer);
    // A speed can turn negative between the start and the first step.
    if (!self->playhead.moved && !now.loop)
        self->playhead.cycle = first_cycle(animator, layer, &now);
    write_voice(sn_mixer_top(&self->mixer), &now, &self->playhead);
    sn_mixer_advance(&self->mixer, seconds);
    const sn_clip_events *events = animator->def.events;
    if (!(events && events->set == now.set && events->list.count > 0 && self->weight > 0)) {
        move_playhead(&self->playhead, &now, seconds);
        return;
    }
    sn_playhead before = self->playhead;
    move_playhead(&self->playhead, &now, seconds);
    self->passage = find_passage(events, &now, before, &self->playhead);
}

double sn_playhead_time_to_end(const sn_animator *animator, int layer, double seconds)
{
    const sn_playhead *head = &animator->layers[layer].playhead;
    if (!head->moved || head->finished || head->to_mark != 0 || !sn_layer_has_clip(animator, layer))
        return 0;
    program now;
    read_program(&now, animator, layer);
    gearing gear = now.heaviest->gear;
    double phase = phase_of(gear, head),
           change = (gear.own_time ? now.speed : now.rate) * gear.ratio * seconds;
    double end =
        !now.loop ? change > 0 : (change > 0 ? floor(phase + ROUNDING) + 1 : ceil(phase - ROUNDING) - 1);
    return fabs(change) > fabs(end - phase) + ROUNDING ? seconds * (end - phase) / change : 0;
}

double sn_playhead_rate(const sn_animator *animator)
{
    if (!sn_layer_has_clip(animator, 0))
        return 0;
    program now;
    read_program(&now, animator, 0);
    return now.rate;
}

bool sn_playhead_cycle_at(const sn_animator *animator, double time, double *cycle, sn_error *error)
{
    if (!sn_layer_has_clip(animator, 0))
        return sn_fail(error, "no clip is playing");
    program now;
    read_program(&now, animator, 0);
    const sn_set_clip *clip = &now.set->clips[now.heaviest->clip];
    gearing gear = now.heaviest->gear;
    if (now.rate == 0 || gear.own_time)
        return sn_fail(error, "the clip \"%s\" stands still", clip->name);
    if (!(time >= 0 && time <= clip->duration * (1 + ROUNDING)))
        return sn_fail(error, "%g seconds is outside the clip \"%s\", which lasts %g", time, clip->name,
                       clip->duration);
    double way = now.rate * animator->speed < 0 ? -1 : 1,
           phase = phase_of(gear, &animator->layers[0].playhead);
    double ahead = way * (fmin(time / clip->duration, 1) - phase);
    if (now.loop)
        ahead -= ceil(ahead - ROUNDING) - 1;
    if (ahead < ROUNDING)
        return sn_fail(error, "the clip \"%s\" is already at %g seconds, so it will not come to %g",
                       clip->name, phase * clip->duration, time);
    *cycle = (phase + way * ahead - gear.offset) / gear.ratio;
    return true;
}
