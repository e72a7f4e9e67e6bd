// sinew.audio. Voices are plain data in the heap, timed by the tick, and the speaker is told of them once a
// frame. So a script cannot tell whether there is a device, a rewind brings back the voices of its time, and
// a tick that is run again sounds nothing twice.
#include "presentation/audio.h"

#include "presentation/media.h"
#include "presentation/open.h"
#include "simulation/camera.h"
#include "support/check.h"
#include "support/object.h"
#include "support/vectors.h"

// A voice that began this recently is heard from its start: a frame may run several ticks.
#define FRESH_SECONDS 0.25

static const char VOICES_KEY = 0;
static const option_range RANGE_VOLUME = {0, 16}, RANGE_PITCH = {0.01f, 16}, RANGE_METRES = {0.01f, 1e5f};

typedef struct voice_place {
    bool given;
    sn_vec3 position;
} voice_place;

typedef struct voice_def {
    float volume, pitch, range;
    bool loop;
    voice_place place;
} voice_def;

typedef struct voice {
    const media_content *file; // NULL once it is stopped
    uint64_t id;
    voice_def def;
    double time;   // seconds into the sound
    uint64_t tick; // at which `time` was measured
} voice;

typedef struct voices {
    voice channels[SN_MIXER_CHANNELS];
    uint64_t last_id;
    float volume;
} voices;

// A value keeps its own options, so that they can be read and set after its channel has been taken by another
// voice.
typedef struct voice_value {
    int channel;
    uint64_t id;
    voice_def def;
} voice_value;

static const object_kind VOICE_KIND;

static voices *voices_of(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &VOICES_KEY);
    voices *all = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return all;
}

static double time_of(const voice *self, const sn_simulation *simulation)
{
    double passed = (double)(sn_simulation_tick(simulation) - self->tick) * sn_simulation_dt(simulation);
    double time = self->time + passed * (double)self->def.pitch;
    return self->def.loop ? fmod(time, sn_sound_duration(self->file->sound)) : time;
}

static bool is_playing(const voice *self, const sn_simulation *simulation)
{
    return self && self->file && time_of(self, simulation) < sn_sound_duration(self->file->sound);
}

// Picks a channel to reuse: the oldest silent one, or else the oldest short effect, or else the oldest of
// all.
static int choose_channel(const voices *all, const sn_simulation *simulation)
{
    int best = 0, best_worth = 3;
    for (int i = 0; i < SN_MIXER_CHANNELS; i++) {
        const voice *self = &all->channels[i];
        int worth = 0;
        if (is_playing(self, simulation))
            worth = self->def.loop || sn_sound_duration(self->file->sound) > SN_STREAMED_SECONDS ? 2 : 1;
        if (worth < best_worth || (worth == best_worth && self->id < all->channels[best].id)) {
            best = i;
            best_worth = worth;
        }
    }
    return best;
}

static voice_value *value_at(lua_State *L, int index)
{
    return (voice_value *)(void *)((object *)lua_touserdata(L, index))->payload;
}

// NULL if the value's channel has been taken by another voice.
static voice *voice_at(lua_State *L, int index)
{
    const voice_value *value = value_at(L, index);
    voice *self = &voices_of(L)->channels[value->channel];
    return self->id == value->id ? self : NULL;
}

static void read_place(lua_State *L, int index, const option *row, void *value)
{
    *(voice_place *)value =
        lua_isnil(L, index) ? (voice_place){0} : (voice_place){true, check_position(L, index, row->name)};
}

static void push_place(lua_State *L, const option *row, const void *value)
{
    (void)row;
    const voice_place *place = value;
    if (place->given)
        push_vec3(L, place->position);
    else
        lua_pushnil(L);
}

static const option_type OPTION_PLACE = {read_place, push_place, .takes_nil = true};

static const option VOICE_OPTIONS[] = {
    {"volume", &OPTION_FLOAT, offsetof(voice_def, volume), &RANGE_VOLUME},
    {"pitch", &OPTION_FLOAT, offsetof(voice_def, pitch), &RANGE_PITCH},
    {"loop", &OPTION_BOOLEAN, offsetof(voice_def, loop)},
    {"position", &OPTION_PLACE, offsetof(voice_def, place)},
    {"range", &OPTION_FLOAT, offsetof(voice_def, range), &RANGE_METRES},
    {0},
};

static int audio_play(lua_State *L)
{
    check_may_change(L);
    voice_def def = {.volume = 1, .pitch = 1, .range = 6};
    opt_options(L, 2, "audio.play", VOICE_OPTIONS, &def);
    const media_content *file = check_media(L, 1, MEDIA_SOUND, "path");
    const sn_simulation *simulation = game_of(L)->simulation;
    voices *all = voices_of(L);
    object_push_new(L, &VOICE_KIND);
    voice_value *value = value_at(L, -1);
    *value = (voice_value){choose_channel(all, simulation), ++all->last_id, def};
    all->channels[value->channel] = (voice){file, value->id, def, 0, sn_simulation_tick(simulation)};
    // Music stops with its scope. A short effect has no owner, and plays to its end.
    if (def.loop || sn_sound_duration(file->sound) > SN_STREAMED_SECONDS)
        object_activate(L, -1, SN_HANDLE_NULL);
    return 1;
}

static int audio_duration(lua_State *L)
{
    return return_number(L, sn_sound_duration(check_media(L, 1, MEDIA_SOUND, "path")->sound));
}

static int audio_stop_all(lua_State *L)
{
    check_may_change(L);
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        voices_of(L)->channels[i].file = NULL;
    return 0;
}

static int get_master_volume(lua_State *L)
{
    push_float(L, voices_of(L)->volume);
    return 1;
}

static int set_master_volume(lua_State *L)
{
    voices_of(L)->volume = check_float_in(L, 3, "volume", RANGE_VOLUME.low, RANGE_VOLUME.high);
    return 0;
}

static void describe_voice(lua_State *L, int index, void *def)
{
    *(voice_def *)def = value_at(L, index)->def;
}

static void update_voice(lua_State *L, int index, const void *def)
{
    const sn_simulation *simulation = game_of(L)->simulation;
    value_at(L, index)->def = *(const voice_def *)def;
    voice *self = voice_at(L, index);
    if (!is_playing(self, simulation))
        return;
    self->time = time_of(self, simulation);
    self->tick = sn_simulation_tick(simulation);
    self->def = *(const voice_def *)def;
}

static void stop_voice(lua_State *L, int index)
{
    voice *self = voice_at(L, index);
    if (self)
        self->file = NULL;
}

static int voice_stop(lua_State *L)
{
    check_self_to_change(L, &VOICE_KIND);
    stop_voice(L, 1);
    return 0;
}

static int get_playing(lua_State *L)
{
    lua_pushboolean(L, is_playing(voice_at(L, 1), game_of(L)->simulation));
    return 1;
}

static int get_time(lua_State *L)
{
    const voice *self = voice_at(L, 1);
    const sn_simulation *simulation = game_of(L)->simulation;
    return return_number(L, is_playing(self, simulation) ? time_of(self, simulation) : 0);
}

static const object_kind VOICE_KIND = {
    .name = "voice",
    .payload_size = sizeof(voice_value),
    .methods = (const luaL_Reg[]){{"stop", voice_stop}, {0}},
    .properties = (const property[]){{"playing", get_playing, .outlives = true}, {"time", get_time}, {0}},
    .options = VOICE_OPTIONS,
    .describe = describe_voice,
    .update = update_voice,
    .destroy = stop_voice,
};

static sn_voice hear(const voice *self, const sn_simulation *simulation, float master_volume)
{
    if (!self->file)
        return (sn_voice){0};
    double time = time_of(self, simulation);
    float gain = self->def.volume * master_volume;
    sn_voice heard = {
        self->file->sound, self->id,        time < FRESH_SECONDS * (double)self->def.pitch ? 0 : time,
        {gain, gain},      self->def.pitch, self->def.loop};
    const sn_view *view = &sn_simulation_camera(simulation)->view;
    if (self->def.place.given)
        sn_voice_place(&heard, sn_vec3_sub(self->def.place.position, view->position),
                       sn_view_get_axes(view).right, self->def.range);
    return heard;
}

void audio_update(game *self, bool paused)
{
    const voices *all = self->L ? voices_of(self->L) : NULL;
    sn_speaker *speaker = all ? media_speaker(self->media, all->last_id > 0) : NULL;
    if (!speaker)
        return;
    sn_voice heard[SN_MIXER_CHANNELS];
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        heard[i] = hear(&all->channels[i], self->simulation, all->volume);
    sn_speaker_play(speaker, heard, paused);
}

void open_audio(lua_State *L)
{
    static const luaL_Reg functions[] = {
        {"play", audio_play}, {"duration", audio_duration}, {"stop_all", audio_stop_all}, {0}};
    static const property properties[] = {{"volume", get_master_volume, set_master_volume}, {0}};
    object_kind_register(L, &VOICE_KIND);
    ((voices *)push_buffer(L, 1, sizeof(voices)))->volume = 1;
    lua_rawsetp(L, LUA_REGISTRYINDEX, &VOICES_KEY);
    module_add(L, "audio", functions, properties);
}
