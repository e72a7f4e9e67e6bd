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

static const char VOICES_KEY = 0, BUSES_KEY = 0; // the second is a table of those that live, by id
static const option_range RANGE_VOLUME = {0, 16}, RANGE_PITCH = {0.01f, 16}, RANGE_METRES = {0.01f, 1e5f};

typedef struct voice_place {
    bool given;
    sn_vec3 position;
} voice_place;

typedef struct bus_def {
    float volume;
    bool paused;
} bus_def;

typedef struct bus_options {
    bus_def def;
    object_labels labels;
} bus_options;

typedef struct bus_value {
    lua_Integer id;
    bus_def def;
} bus_value;

typedef struct voice_def {
    float volume, pitch, range;
    bool loop, paused;
    lua_Integer bus; // its id, or 0
    voice_place place;
} voice_def;

typedef struct voice {
    const media_content *file; // NULL once it is stopped
    uint64_t id;
    voice_def def;
    bus_def mix;   // of its bus and the master together
    double time;   // seconds into the sound
    uint64_t tick; // at which `time` was measured
} voice;

typedef struct voices {
    voice channels[SN_MIXER_CHANNELS];
    uint64_t last_id;
    lua_Integer last_bus;
    bus_def master;
} voices;

// A value keeps its own options, so that they can be read and set after its channel has been taken by another
// voice.
typedef struct voice_value {
    int channel;
    uint64_t id;
    voice_def def;
} voice_value;

static const object_kind VOICE_KIND, BUS_KIND;

static voices *voices_of(lua_State *L)
{
    lua_rawgetp(L, LUA_REGISTRYINDEX, &VOICES_KEY);
    voices *all = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return all;
}

static bool is_held(const voice *self)
{
    return self->def.paused || self->mix.paused;
}

static double time_of(const voice *self, const sn_simulation *simulation)
{
    double passed = (double)(sn_simulation_tick(simulation) - self->tick) * sn_simulation_dt(simulation);
    double time = self->time + (is_held(self) ? 0 : passed * (double)self->def.pitch);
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

static bus_value *bus_at(lua_State *L, int index)
{
    return (bus_value *)(void *)((object *)lua_touserdata(L, index))->payload;
}

// Pushes nil, and returns false, for 0 and for one that has been destroyed.
static bool push_bus_by_id(lua_State *L, lua_Integer id)
{
    push_registry_table(L, &BUSES_KEY, NULL);
    bool found = lua_rawgeti(L, -1, id) != LUA_TNIL;
    lua_remove(L, -2);
    return found;
}

// Counts the time so far at the old speed, and goes on with these options and its bus as it is now.
static void retune(lua_State *L, voice *self, voice_def def)
{
    const sn_simulation *simulation = game_of(L)->simulation;
    if (!is_playing(self, simulation))
        return;
    bus_def master = voices_of(L)->master;
    bus_def bus = push_bus_by_id(L, def.bus) ? bus_at(L, -1)->def : (bus_def){.volume = 1};
    lua_pop(L, 1);
    self->time = time_of(self, simulation);
    self->tick = sn_simulation_tick(simulation);
    self->def = def;
    self->mix = (bus_def){master.volume * bus.volume, master.paused || bus.paused};
}

static void retune_all(lua_State *L)
{
    voice *channels = voices_of(L)->channels;
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        retune(L, &channels[i], channels[i].def);
}

static void read_bus(lua_State *L, int index, const option *row, void *value)
{
    if (!lua_isnil(L, index))
        check_object(L, index, &BUS_KIND, row->name);
    *(lua_Integer *)value = lua_isnil(L, index) ? 0 : bus_at(L, index)->id;
}

static void push_bus(lua_State *L, const option *row, const void *value)
{
    (void)row;
    push_bus_by_id(L, *(const lua_Integer *)value);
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

static const option_type OPTION_PLACE = {read_place, push_place, .takes_nil = true},
                         OPTION_BUS = {read_bus, push_bus, .takes_nil = true};

static const option VOICE_OPTIONS[] = {
    {"volume", &OPTION_FLOAT, offsetof(voice_def, volume), &RANGE_VOLUME},
    {"pitch", &OPTION_FLOAT, offsetof(voice_def, pitch), &RANGE_PITCH},
    {"loop", &OPTION_BOOLEAN, offsetof(voice_def, loop)},
    {"paused", &OPTION_BOOLEAN, offsetof(voice_def, paused)},
    {"bus", &OPTION_BUS, offsetof(voice_def, bus)},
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
    all->channels[value->channel] = (voice){file, value->id, def, .tick = sn_simulation_tick(simulation)};
    retune(L, &all->channels[value->channel], def);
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
    push_float(L, voices_of(L)->master.volume);
    return 1;
}

static int set_master_volume(lua_State *L)
{
    voices_of(L)->master.volume = check_float_in(L, 3, "volume", RANGE_VOLUME.low, RANGE_VOLUME.high);
    retune_all(L);
    return 0;
}

static int get_master_paused(lua_State *L)
{
    lua_pushboolean(L, voices_of(L)->master.paused);
    return 1;
}

static int set_master_paused(lua_State *L)
{
    voices_of(L)->master.paused = check_boolean(L, 3, "paused");
    retune_all(L);
    return 0;
}

static void describe_voice(lua_State *L, int index, void *def)
{
    *(voice_def *)def = value_at(L, index)->def;
}

static void update_voice(lua_State *L, int index, const void *def)
{
    value_at(L, index)->def = *(const voice_def *)def;
    retune(L, voice_at(L, index), *(const voice_def *)def);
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

static const option BUS_OPTIONS[] = {
    {"volume", &OPTION_FLOAT, offsetof(bus_options, def.volume), &RANGE_VOLUME},
    {"paused", &OPTION_BOOLEAN, offsetof(bus_options, def.paused)},
    OBJECT_LABEL_OPTIONS(bus_options, labels),
    {0},
};

// Files the value on top of the stack, which it pops, under a bus's id.
static void file_bus(lua_State *L, lua_Integer id)
{
    push_registry_table(L, &BUSES_KEY, NULL);
    lua_insert(L, -2);
    lua_rawseti(L, -2, id);
    lua_pop(L, 1);
}

static int audio_bus(lua_State *L)
{
    check_may_change(L);
    bus_options options = {.def.volume = 1};
    opt_options(L, 1, "audio.bus", BUS_OPTIONS, &options);
    object_push_new(L, &BUS_KIND);
    object_set_labels(L, -1, options.labels);
    *bus_at(L, -1) = (bus_value){++voices_of(L)->last_bus, options.def};
    lua_pushvalue(L, -1);
    file_bus(L, bus_at(L, -1)->id);
    object_activate(L, -1, SN_HANDLE_NULL);
    return 1;
}

static void describe_bus(lua_State *L, int index, void *def)
{
    ((bus_options *)def)->def = bus_at(L, index)->def;
}

static void update_bus(lua_State *L, int index, const void *def)
{
    bus_at(L, index)->def = ((const bus_options *)def)->def;
    retune_all(L);
}

static void stop_voices_of(lua_State *L, lua_Integer bus)
{
    voice *channels = voices_of(L)->channels;
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        if (channels[i].def.bus == bus)
            channels[i].file = NULL;
}

static int bus_stop_all(lua_State *L)
{
    check_self_to_change(L, &BUS_KIND);
    stop_voices_of(L, bus_at(L, 1)->id);
    return 0;
}

static void destroy_bus(lua_State *L, int index)
{
    lua_Integer id = bus_at(L, index)->id;
    stop_voices_of(L, id);
    lua_pushnil(L);
    file_bus(L, id);
}

static const object_kind BUS_KIND = {
    .name = "bus",
    .payload_size = sizeof(bus_value),
    .methods = (const luaL_Reg[]){{"stop_all", bus_stop_all}, {0}},
    .options = BUS_OPTIONS,
    .describe = describe_bus,
    .update = update_bus,
    .destroy = destroy_bus,
};

static sn_voice hear(const voice *self, const sn_simulation *simulation)
{
    if (!self->file)
        return (sn_voice){0};
    double time = time_of(self, simulation);
    float gain = self->def.volume * self->mix.volume;
    sn_voice heard = {
        self->file->sound, self->id,        time < FRESH_SECONDS * (double)self->def.pitch ? 0 : time,
        {gain, gain},      self->def.pitch, self->def.loop,
        is_held(self)};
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
        heard[i] = hear(&all->channels[i], self->simulation);
    sn_speaker_play(speaker, heard, paused);
}

void open_audio(lua_State *L)
{
    static const luaL_Reg functions[] = {{"play", audio_play},
                                         {"duration", audio_duration},
                                         {"stop_all", audio_stop_all},
                                         {"bus", audio_bus},
                                         {0}};
    static const property properties[] = {{"volume", get_master_volume, set_master_volume},
                                          {"paused", get_master_paused, set_master_paused},
                                          {0}};
    object_kind_register(L, &VOICE_KIND);
    object_kind_register(L, &BUS_KIND);
    push_registry_table(L, &BUSES_KEY, NULL); // now, so that looking in it never allocates
    lua_pop(L, 1);
    ((voices *)push_buffer(L, 1, sizeof(voices)))->master.volume = 1;
    lua_rawsetp(L, LUA_REGISTRYINDEX, &VOICES_KEY);
    module_add(L, "audio", functions, properties);
}
