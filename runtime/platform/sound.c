#include "platform/sound.h"

#include "platform/downmix.h"

#include <SDL.h>
#define OV_EXCLUDE_STATIC_CALLBACKS
#include <vorbis/vorbisfile.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LOWEST_RATE = 1000, HIGHEST_RATE = 384000, STREAM_FRAMES = 1024, FRAME_BYTES = 2 * sizeof(int16_t) };

struct sn_sound {
    int rate; // at the start
    int64_t frame_count;
    double chain_seconds; // 0 unless the rate changes on the way
    int16_t *frames;      // left and right; NULL if it is streamed
    uint8_t *encoded;     // the Ogg file, if it is
    size_t encoded_size;
};

struct sn_sound_reader {
    const sn_sound *sound;
    const int16_t *next, *end;
    int rate;

    // Of an Ogg file.
    SDL_RWops *source;
    OggVorbis_File file;
    int16_t decoded[2 * STREAM_FRAMES];
};

static size_t read_source(void *bytes, size_t size, size_t count, void *source)
{
    return SDL_RWread(source, bytes, size, count);
}

static int seek_source(void *source, ogg_int64_t offset, int whence)
{
    return SDL_RWseek(source, offset, whence) < 0 ? -1 : 0;
}

static long tell_source(void *source)
{
    return (long)SDL_RWtell(source);
}

sn_sound_reader *sn_sound_reader_create(const sn_sound *sound)
{
    sn_sound_reader *reader = calloc(1, sizeof *reader);
    if (!reader)
        return NULL;
    reader->sound = sound;
    reader->rate = sound->rate;
    if (sound->frames) {
        sn_sound_reader_seek(reader, 0);
        return reader;
    }
    reader->source = SDL_RWFromConstMem(sound->encoded, (int)sound->encoded_size);
    ov_callbacks callbacks = {read_source, seek_source, NULL, tell_source};
    if (reader->source && ov_open_callbacks(reader->source, &reader->file, NULL, 0, callbacks) == 0) {
        if (ov_streams(&reader->file) > 1) // it has passed over a first link that has only one page
            ov_pcm_seek(&reader->file, 0);
        return reader;
    }
    sn_sound_reader_destroy(reader);
    return NULL;
}

void sn_sound_reader_destroy(sn_sound_reader *reader)
{
    if (reader && reader->source) {
        ov_clear(&reader->file);
        SDL_RWclose(reader->source);
    }
    free(reader);
}

void sn_sound_reader_seek(sn_sound_reader *reader, double seconds)
{
    const sn_sound *sound = reader->sound;
    int64_t frame = (int64_t)SDL_clamp(seconds * sound->rate, 0, (double)sound->frame_count);
    if (reader->source) {
        if (sound->chain_seconds > 0)
            ov_time_seek(&reader->file, seconds);
        else
            ov_pcm_seek(&reader->file, frame);
        reader->next = reader->end = NULL;
    } else {
        reader->next = sound->frames + 2 * frame;
        reader->end = sound->frames + 2 * sound->frame_count;
    }
}

static bool decode_more(sn_sound_reader *reader)
{
    float **channels = NULL;
    long count = OV_HOLE;
    while (count == OV_HOLE) // a damaged page is passed over
        count = ov_read_float(&reader->file, &channels, STREAM_FRAMES, NULL);
    if (count <= 0)
        return false;
    const vorbis_info *link = ov_info(&reader->file, -1);
    sn_downmix downmix = sn_downmix_for(SN_ORDER_OGG, link->channels);
    for (long i = 0; i < count; i++) {
        float samples[SN_DOWNMIX_CHANNELS];
        for (int channel = 0; channel < downmix.channel_count; channel++)
            samples[channel] = channels[channel][i];
        sn_downmix_frame(&downmix, samples, reader->decoded + 2 * i);
    }
    reader->rate = (int)link->rate;
    reader->next = reader->decoded;
    reader->end = reader->decoded + 2 * count;
    return true;
}

int sn_sound_reader_rate(const sn_sound_reader *reader)
{
    return reader->rate;
}

bool sn_sound_reader_next(sn_sound_reader *reader, float frame[2])
{
    if (reader->next == reader->end && !(reader->source && decode_more(reader)))
        return false;
    frame[0] = (float)reader->next[0] / INT16_MAX;
    frame[1] = (float)reader->next[1] / INT16_MAX;
    reader->next += 2;
    return true;
}

static bool check_rate(long rate, sn_error *error)
{
    return (rate >= LOWEST_RATE && rate <= HIGHEST_RATE) ||
           sn_fail(error, "its sample rate is %ld Hz, and must be from %d to %d", rate, LOWEST_RATE,
                   HIGHEST_RATE);
}

static bool check_format(const sn_sound *sound, sn_error *error)
{
    return check_rate(sound->rate, error) && (sound->frame_count > 0 || sn_fail(error, "it has no samples"));
}

static bool measure_chain(sn_sound *sound, OggVorbis_File *file, sn_error *error)
{
    for (int link = 1; link < ov_streams(file); link++) {
        long rate = ov_info(file, link)->rate;
        if (!check_rate(rate, error))
            return false;
        if (rate != sound->rate && sound->chain_seconds == 0)
            sound->chain_seconds = ov_time_total(file, -1);
    }
    return true;
}

static bool decode_whole(sn_sound *sound, sn_sound_reader *reader, sn_error *error)
{
    int16_t *frames = malloc((size_t)sound->frame_count * FRAME_BYTES);
    if (!frames)
        return sn_fail(error, "there is not enough memory for it");
    int64_t done = 0;
    while (done < sound->frame_count && decode_more(reader)) {
        int64_t count = SDL_min((reader->end - reader->next) / 2, sound->frame_count - done);
        memcpy(frames + 2 * done, reader->next, (size_t)count * FRAME_BYTES);
        done += count;
    }
    sound->frames = frames;
    return done == sound->frame_count || sn_fail(error, "the Ogg file is damaged");
}

static bool decode_ogg(sn_sound *sound, const void *bytes, size_t size, sn_error *error)
{
    sound->encoded = malloc(size);
    if (!sound->encoded)
        return sn_fail(error, "there is not enough memory for it");
    memcpy(sound->encoded, bytes, size);
    sound->encoded_size = size;
    sn_sound_reader *reader = sn_sound_reader_create(sound);
    if (!reader)
        return sn_fail(error, "the Ogg file is damaged, or holds something other than Vorbis");
    sound->rate = (int)SDL_min(ov_info(&reader->file, 0)->rate, INT_MAX);
    sound->frame_count = ov_pcm_total(&reader->file, -1);
    bool decoded = check_format(sound, error) && measure_chain(sound, &reader->file, error);
    if (decoded && sound->chain_seconds == 0 && sn_sound_duration(sound) <= SN_STREAMED_SECONDS)
        decoded = decode_whole(sound, reader, error);
    sn_sound_reader_destroy(reader);
    if (sound->frames) {
        free(sound->encoded);
        sound->encoded = NULL;
    }
    return decoded;
}

// In place: a frame is smaller than the samples that it is made from.
static void fold_to_stereo(sn_sound *sound, sn_downmix downmix)
{
    size_t stride = (size_t)downmix.channel_count * sizeof(float);
    for (size_t i = 0; i < (size_t)sound->frame_count; i++) {
        float samples[SN_DOWNMIX_CHANNELS];
        memcpy(samples, (uint8_t *)sound->frames + i * stride, stride);
        sn_downmix_frame(&downmix, samples, sound->frames + 2 * i);
    }
    int16_t *shrunk = realloc(sound->frames, (size_t)sound->frame_count * FRAME_BYTES);
    sound->frames = shrunk ? shrunk : sound->frames;
}

static bool convert_to_frames(sn_sound *sound, const SDL_AudioSpec *spec, uint32_t speakers,
                              const Uint8 *samples, Uint32 size, sn_error *error)
{
    SDL_AudioCVT conversion;
    bool is_surround = spec->channels > 2; // which SDL would fold by other weights
    if (spec->channels > SN_DOWNMIX_CHANNELS ||
        SDL_BuildAudioCVT(&conversion, spec->format, spec->channels, spec->freq,
                          is_surround ? AUDIO_F32SYS : AUDIO_S16SYS, is_surround ? spec->channels : 2,
                          spec->freq) < 0)
        return sn_fail(error, "its %d channels cannot be played", spec->channels);
    size_t room = (size_t)size * (size_t)conversion.len_mult;
    sound->frames = room < INT_MAX ? malloc(room) : NULL;
    if (!sound->frames)
        return sn_fail(error, "it is too long: save it as Ogg Vorbis");
    conversion.buf = memcpy(sound->frames, samples, size);
    conversion.len = (int)size;
    if (SDL_ConvertAudio(&conversion) != 0)
        return sn_fail(error, "its samples cannot be converted (%s)", SDL_GetError());
    if (is_surround)
        fold_to_stereo(sound, sn_downmix_for_speakers(speakers, spec->channels));
    else
        sound->frame_count = conversion.len_cvt / FRAME_BYTES;
    return true;
}

// SDL allocates whatever size a chunk claims, and a recorder that was cut off, or wrote to a pipe, claims 4
// GiB. So each is shortened to fit. Returns the mask of speakers in the format's chunk, or 0.
static uint32_t prepare_chunks(uint8_t *file, size_t size)
{
    enum { FIRST_CHUNK = 12, NAME_SIZE = 4, HEADER_SIZE = 8, SPEAKERS_AT = 20 };
    Uint32 speakers = 0;
    for (size_t at = FIRST_CHUNK; at + HEADER_SIZE <= size;) {
        Uint32 stored;
        memcpy(&stored, file + at + NAME_SIZE, sizeof stored);
        Uint32 length = SDL_min(SDL_SwapLE32(stored), (Uint32)(size - at - HEADER_SIZE));
        stored = SDL_SwapLE32(length);
        memcpy(file + at + NAME_SIZE, &stored, sizeof stored);
        if (length >= SPEAKERS_AT + sizeof speakers && memcmp(file + at, "fmt ", NAME_SIZE) == 0 &&
            memcmp(file + at + HEADER_SIZE, "\xfe\xff", 2) == 0) // WAVE_FORMAT_EXTENSIBLE
            memcpy(&speakers, file + at + HEADER_SIZE + SPEAKERS_AT, sizeof speakers);
        at += HEADER_SIZE + length + length % 2;
    }
    return SDL_SwapLE32(speakers);
}

static bool decode_wav(sn_sound *sound, const void *bytes, size_t size, sn_error *error)
{
    SDL_AudioSpec spec;
    Uint8 *samples;
    Uint32 length;
    uint8_t *file = malloc(size);
    if (!file)
        return sn_fail(error, "there is not enough memory for it");
    uint32_t speakers = prepare_chunks(memcpy(file, bytes, size), size);
    bool loaded = SDL_LoadWAV_RW(SDL_RWFromConstMem(file, (int)size), 1, &spec, &samples, &length) != NULL;
    free(file);
    if (!loaded)
        return sn_fail(error, "the WAV file is damaged, or of a kind that cannot be read (%s)",
                       SDL_GetError());
    sound->rate = spec.freq;
    sound->frame_count = length / (SDL_AUDIO_BITSIZE(spec.format) / 8U * spec.channels);
    bool decoded =
        check_format(sound, error) && convert_to_frames(sound, &spec, speakers, samples, length, error);
    SDL_FreeWAV(samples);
    return decoded;
}

sn_sound *sn_sound_decode(const void *bytes, size_t size, sn_error *error)
{
    bool ogg = size > 4 && memcmp(bytes, "OggS", 4) == 0, wav = size > 4 && memcmp(bytes, "RIFF", 4) == 0;
    sn_sound *sound = size < INT_MAX ? calloc(1, sizeof *sound) : NULL;
    if (!sound)
        sn_fail(error, "there is not enough memory for it");
    else if (!ogg && !wav)
        sn_fail(error, "it is neither a WAV nor an Ogg Vorbis file, nor named .mp3, .flac or .opus");
    else if (ogg ? decode_ogg(sound, bytes, size, error) : decode_wav(sound, bytes, size, error))
        return sound;
    sn_sound_destroy(sound);
    return NULL;
}

sn_sound *sn_sound_from_frames(const int16_t *frames, size_t count, int rate, sn_error *error)
{
    sn_sound made = {rate, (int64_t)count};
    if (!check_format(&made, error))
        return NULL;
    sn_sound *sound = malloc(sizeof *sound);
    made.frames = sound ? malloc(count * FRAME_BYTES) : NULL;
    if (!made.frames) {
        free(sound);
        sn_fail(error, "there is not enough memory for it");
        return NULL;
    }
    memcpy(made.frames, frames, count * FRAME_BYTES);
    *sound = made;
    return sound;
}

void sn_sound_destroy(sn_sound *sound)
{
    if (!sound)
        return;
    free(sound->frames);
    free(sound->encoded);
    free(sound);
}

double sn_sound_duration(const sn_sound *sound)
{
    return sound->chain_seconds > 0 ? sound->chain_seconds : (double)sound->frame_count / sound->rate;
}

bool sn_sound_is_streamed(const sn_sound *sound)
{
    return sound->frames == NULL;
}
