#include "platform/sound_import.h"

#include "platform/downmix.h"
#include "platform/path.h"
#include "platform/sound_parts.h"

#include <SDL.h>
#include <sndfile.h>

#include <stdlib.h>
#include <string.h>

#if defined(_WIN32)
#define LIBRARY_NAME "sndfile.dll"
#elif defined(__APPLE__)
#define LIBRARY_NAME "libsndfile.1.dylib"
#else
#define LIBRARY_NAME "libsndfile.so.1"
#endif

enum { BLOCK_SAMPLES = 4096, FRAME_BYTES = 2 * sizeof(int16_t), MOST_BYTES = 1 << 30 };

typedef struct sndfile {
    void *library;
    __typeof__(sf_open_virtual) *open;
    __typeof__(sf_close) *close;
    __typeof__(sf_error) *error;
    __typeof__(sf_command) *command;
    __typeof__(sf_readf_float) *read;
    __typeof__(sf_write_short) *write;
} sndfile;

// A file in memory: one to read, or one that grows.
typedef struct stream {
    const uint8_t *bytes;
    sn_writer *written;
    sf_count_t size, position;
} stream;

typedef struct decoded {
    sn_writer frames; // left and right
    int rate;
    bool is_mono;
} decoded;

static bool starts_with(const void *bytes, size_t size, const char *magic)
{
    return size > strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

bool sn_sound_needs_import(const char *path, const void *bytes, size_t size)
{
    static const char *const EXTENSIONS[] = {".mp3", ".flac", ".opus", ".ogg", ".oga", ".wav"};
    for (size_t i = 0; i < SDL_arraysize(EXTENSIONS); i++)
        if (sn_path_has_extension(path, EXTENSIONS[i]))
            return !starts_with(bytes, size, "RIFF") &&
                   !(starts_with(bytes, size, "OggS") &&
                     sn_find_ogg_stream(bytes, size, 0, "\1vorbis") < size);
    return false;
}

static bool find_function(void *library, const char *name, void *function)
{
    void *found = library ? SDL_LoadFunction(library, name) : NULL;
    memcpy(function, &found, sizeof found);
    return found != NULL;
}

// Unload the library whatever the result.
static bool load_library(sndfile *api, sn_error *error)
{
    void *library = api->library = SDL_LoadObject(LIBRARY_NAME);
    return (find_function(library, "sf_open_virtual", &api->open) &&
            find_function(library, "sf_close", &api->close) &&
            find_function(library, "sf_error", &api->error) &&
            find_function(library, "sf_command", &api->command) &&
            find_function(library, "sf_readf_float", &api->read) &&
            find_function(library, "sf_write_short", &api->write)) ||
           sn_fail(error, "it is neither WAV nor Ogg Vorbis, and MP3, FLAC and Opus need " LIBRARY_NAME
                          ", which cannot be loaded");
}

static sf_count_t stream_size(void *user)
{
    return ((stream *)user)->size;
}

static sf_count_t stream_tell(void *user)
{
    return ((stream *)user)->position;
}

// The MP3 decoder is not let find the end. For a file that does not state its length it would guess one from
// the first frame's bit rate, and libsndfile would stop there.
static sf_count_t stream_seek(sf_count_t offset, int whence, void *user)
{
    stream *self = user;
    sf_count_t position = whence == SEEK_CUR ? self->position + offset : offset;
    return whence == SEEK_END || position < 0 ? -1 : (self->position = position);
}

static sf_count_t stream_read(void *bytes, sf_count_t count, void *user)
{
    stream *self = user;
    count = SDL_min(count, self->size - self->position);
    if (count <= 0)
        return 0;
    memcpy(bytes, self->bytes + self->position, (size_t)count);
    self->position += count;
    return count;
}

static sf_count_t stream_append(const void *bytes, sf_count_t count, void *user)
{
    sn_write_bytes(((stream *)user)->written, bytes, (size_t)count);
    return count;
}

static SNDFILE *open_stream(const sndfile *api, stream *file, SF_INFO *info)
{
    SF_VIRTUAL_IO io = {stream_size, stream_seek, stream_read, stream_append, stream_tell};
    return api->open(&io, file->written ? SFM_WRITE : SFM_READ, info, file);
}

static bool read_frames(const sndfile *api, SNDFILE *file, const SF_INFO *info, sn_writer *frames,
                        sn_error *error)
{
    bool is_opus = (info->format & SF_FORMAT_SUBMASK) == SF_FORMAT_OPUS;
    sn_downmix downmix = sn_downmix_for(is_opus ? SN_ORDER_OGG : SN_ORDER_WAV, info->channels);
    float samples[BLOCK_SAMPLES];
    int16_t mixed[2 * BLOCK_SAMPLES];
    sf_count_t total = 0, count;
    while ((count = api->read(file, samples, BLOCK_SAMPLES / info->channels)) > 0 && !api->error(file)) {
        for (sf_count_t i = 0; i < count; i++)
            sn_downmix_frame(&downmix, samples + i * info->channels, mixed + 2 * i);
        sn_write_bytes(frames, mixed, (size_t)count * FRAME_BYTES);
        if (frames->failed || frames->size >= MOST_BYTES)
            return sn_fail(error, "it is too long: save it as Ogg Vorbis");
        total += count;
    }
    // Editors that cut an MP3 often leave its stated length as it was.
    bool states_length =
        (info->format & SF_FORMAT_TYPEMASK) == SF_FORMAT_FLAC && info->frames != SF_COUNT_MAX;
    if (api->error(file) || (states_length && total != info->frames))
        return sn_fail(error, "it is damaged or cut short, after %.1f seconds",
                       (double)total / info->samplerate);
    return total > 0 || sn_fail(error, "it has no samples");
}

static bool decode_part(const sndfile *api, const void *bytes, size_t size, decoded *sound, sn_error *error)
{
    stream source = {bytes, .size = (sf_count_t)size};
    SF_INFO info = {0};
    SNDFILE *file = open_stream(api, &source, &info);
    if (!file)
        return sn_fail(error, "it is damaged, or is none of WAV, Ogg Vorbis, MP3, FLAC and Opus");
    bool is_first = sound->rate == 0;
    sound->rate = is_first ? info.samplerate : sound->rate;
    sound->is_mono = (is_first || sound->is_mono) && info.channels == 1;
    bool read = info.samplerate == sound->rate
                    ? read_frames(api, file, &info, &sound->frames, error)
                    : sn_fail(error, "it joins sounds of %d Hz and %d Hz: save it as one", sound->rate,
                              info.samplerate);
    api->close(file);
    return read;
}

static bool decode(const sndfile *api, const uint8_t *bytes, size_t size, decoded *sound, sn_error *error)
{
    bool read;
    do {
        sn_sound_part part = sn_sound_first_part(bytes, size);
        sn_writer flac = {0};
        if (!sn_unwrap_ogg_flac(bytes, part.size, &flac))
            read = decode_part(api, bytes, part.size, sound, error);
        else
            read = flac.failed ? sn_fail(error, "there is not enough memory for it")
                               : decode_part(api, flac.data, flac.size, sound, error);
        sn_writer_free(&flac);
        bytes += part.next;
        size -= part.next;
    } while (read && size > 0);
    return read;
}

sn_sound *sn_sound_import(const void *bytes, size_t size, sn_error *error)
{
    sndfile api;
    decoded sound = {0};
    bool read = load_library(&api, error) && decode(&api, bytes, size, &sound, error);
    SDL_UnloadObject(api.library);
    sn_sound *result = read ? sn_sound_from_frames((const int16_t *)(void *)sound.frames.data,
                                                   sound.frames.size / FRAME_BYTES, sound.rate, error)
                            : NULL;
    sn_writer_free(&sound.frames);
    return result;
}

// Vorbis takes about 1.5 bits a sample at its quality 0.4, and 2.2 at 0.6, where few people can hear the
// loss. Between 0.2 and that, a sound gets about as many as it had.
static double quality_for(size_t size, size_t sample_count)
{
    double bits = 8 * (double)size / (double)sample_count;
    return SDL_clamp(0.4 + (bits - 1.5) * 0.2 / 0.7, 0.2, 0.6);
}

// Spoils the frames of a mono sound.
static bool encode(const sndfile *api, decoded *sound, size_t size, sn_writer *ogg, sn_error *error)
{
    short *samples = (short *)(void *)sound->frames.data;
    SF_INFO info = {.samplerate = sound->rate,
                    .channels = sound->is_mono ? 1 : 2,
                    .format = SF_FORMAT_OGG | SF_FORMAT_VORBIS};
    size_t count = sound->frames.size / FRAME_BYTES * (size_t)info.channels;
    for (size_t i = 0; sound->is_mono && i < count; i++)
        samples[i] = samples[2 * i];
    stream target = {.written = ogg};
    SNDFILE *file = open_stream(api, &target, &info);
    if (!file)
        return sn_fail(error, "this " LIBRARY_NAME " cannot write Ogg Vorbis");
    double compression = 1 - quality_for(size, count);
    api->command(file, SFC_SET_COMPRESSION_LEVEL, &compression, sizeof compression);
    bool written = true;
    // In blocks, because the encoder copies what it is given to the stack.
    for (size_t at = 0; written && at < count; at += BLOCK_SAMPLES)
        written = api->write(file, samples + at, (sf_count_t)SDL_min(count - at, BLOCK_SAMPLES)) > 0;
    api->close(file);
    return (written && !ogg->failed) ||
           sn_fail(error, "it cannot be written as Ogg Vorbis at %d Hz", sound->rate);
}

bool sn_sound_convert(const void *bytes, size_t size, sn_writer *ogg, sn_error *error)
{
    sndfile api;
    decoded sound = {0};
    bool converted = load_library(&api, error) && decode(&api, bytes, size, &sound, error) &&
                     encode(&api, &sound, size, ogg, error);
    SDL_UnloadObject(api.library);
    sn_writer_free(&sound.frames);
    return converted;
}
