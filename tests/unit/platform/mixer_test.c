#include "support/test.h"

#include "platform/mixer.h"
#include "tones.h"

#include <stdlib.h>
#include <string.h>

enum { LEFT, RIGHT, TENTH = SN_MIXER_RATE / 10 };

// A tenth of a second of the mix.
typedef struct block {
    float samples[2 * TENTH];
} block;

static sn_sound *decode(tone_file file)
{
    sn_error error;
    sn_sound *sound = sn_sound_decode(file.bytes, file.size, &error);
    free(file.bytes);
    if (!sound)
        fail_msg("%s", error.message);
    return sound;
}

static sn_voice plain_voice(const sn_sound *sound)
{
    return (sn_voice){sound, 1, .gain = {1, 1}, .pitch = 1};
}

static block mix(sn_mixer *mixer)
{
    block mixed;
    sn_mixer_mix(mixer, mixed.samples, TENTH);
    return mixed;
}

static block mix_alone(sn_voice voice)
{
    sn_mixer *mixer = sn_mixer_create();
    sn_mixer_set(mixer, 0, &voice);
    block mixed = mix(mixer);
    sn_mixer_destroy(mixer);
    return mixed;
}

// One term of the Fourier series.
static double amplitude_at(block mixed, int side, double hertz)
{
    double real = 0, imaginary = 0;
    for (int i = 0; i < TENTH; i++) {
        double phase = 2 * (double)SN_PI * hertz * i / SN_MIXER_RATE;
        real += (double)mixed.samples[2 * i + side] * cos(phase);
        imaginary += (double)mixed.samples[2 * i + side] * sin(phase);
    }
    return 2 * hypot(real, imaginary) / TENTH;
}

static double peak(block mixed)
{
    float largest = 0;
    for (int i = 0; i < 2 * TENTH; i++)
        largest = fmaxf(largest, fabsf(mixed.samples[i]));
    return (double)largest;
}

TEST(every_format_plays_its_tone_on_its_side)
{
    tone_file files[] = {tone_as_wav(440, 0.2, 44100, 2, 16), tone_as_wav(440, 0.2, 22050, 2, 8),
                         tone_as_wav(440, 0.2, 96000, 2, 24), tone_as_ogg(440, 0.2, 44100, 2)};
    for (int i = 0; i < SN_COUNT_OF(files); i++) {
        sn_sound *sound = decode(files[i]);
        block mixed = mix_alone(plain_voice(sound));
        assert_near(sn_sound_duration(sound), 0.2, 1e-6);
        assert_near(amplitude_at(mixed, LEFT, 440), TONE_AMPLITUDE, 0.01);
        assert_near(amplitude_at(mixed, RIGHT, 440), 0, 0.01);
        sn_sound_destroy(sound);
    }
}

TEST(pitch_scales_the_frequency_and_volume_the_amplitude)
{
    sn_sound *sound = decode(tone_as_wav(440, 1, 44100, 1, 16));
    block mixed = mix_alone((sn_voice){sound, 1, .gain = {0.5f, 0.25f}, .pitch = 1.5f});
    assert_near(amplitude_at(mixed, LEFT, 660), TONE_AMPLITUDE / 2, 0.001);
    assert_near(amplitude_at(mixed, RIGHT, 660), TONE_AMPLITUDE / 4, 0.001);
    assert_near(amplitude_at(mixed, LEFT, 440), 0, 0.001);
    sn_sound_destroy(sound);
}

TEST(a_loop_has_no_seam_and_an_effect_plays_once)
{
    sn_sound *sound = decode(tone_as_wav(500, 0.01, SN_MIXER_RATE, 1, 16));
    sn_voice voice = plain_voice(sound);
    voice.loop = true;
    block mixed = mix_alone(voice);
    for (int i = 0; i < TENTH; i++)
        assert_near(mixed.samples[2 * i + LEFT],
                    TONE_AMPLITUDE * sin(2 * (double)SN_PI * 500 * i / SN_MIXER_RATE), 1e-3);

    sn_mixer *mixer = sn_mixer_create();
    voice.loop = false;
    sn_mixer_set(mixer, 0, &voice);
    assert_near(amplitude_at(mix(mixer), LEFT, 500), TONE_AMPLITUDE / 10, 0.001);
    sn_mixer_set(mixer, 0, &voice);
    assert_near(peak(mix(mixer)), 0, 0);
    sn_mixer_destroy(mixer);
    sn_sound_destroy(sound);
}

TEST(music_is_streamed_from_anywhere_and_loops)
{
    sn_sound *sound = decode(tone_as_ogg(400, SN_STREAMED_SECONDS + 1, 11025, 1));
    assert_true(sn_sound_is_streamed(sound));
    for (int loop = 0; loop < 2; loop++) {
        sn_mixer *mixer = sn_mixer_create();
        sn_mixer_set(mixer, 0, &(sn_voice){sound, 1, SN_STREAMED_SECONDS + 0.8, {1, 1}, 1, loop});
        mix(mixer);
        assert_near(amplitude_at(mix(mixer), LEFT, 400), TONE_AMPLITUDE, 0.02);
        assert_near(amplitude_at(mix(mixer), LEFT, 400), loop ? TONE_AMPLITUDE : 0, 0.02);
        sn_mixer_destroy(mixer);
    }
    sn_sound_destroy(sound);
}

TEST(a_voice_that_is_stopped_at_its_crest_fades_without_a_click)
{
    sn_sound *sound = decode(tone_as_wav(2.5, 1, SN_MIXER_RATE, 1, 16));
    sn_mixer *mixer = sn_mixer_create();
    sn_voice voice = plain_voice(sound);
    sn_mixer_set(mixer, 0, &voice);
    float previous = mix(mixer).samples[2 * TENTH - 2];
    assert_near(previous, TONE_AMPLITUDE, 0.001);
    sn_mixer_set(mixer, 0, &(sn_voice){0});
    block mixed = mix(mixer);
    for (int i = 0; i < 2 * TENTH; i += 2) {
        assert_near(mixed.samples[i], previous, 0.01);
        previous = mixed.samples[i];
    }
    assert_near(previous, 0, 0);
    sn_mixer_destroy(mixer);
    sn_sound_destroy(sound);
}

// The weights are those of RFC 7845, figure 7. The sixth channel is left out, as the encoder distorts it.
TEST(each_channel_of_surround_sound_is_heard_on_its_side)
{
    const double weights[5][2] = {{0.529, 0}, {0.374, 0.374}, {0, 0.529}, {0.458, 0.265}, {0.265, 0.458}};
    for (int channel = 0; channel < 5; channel++) {
        sn_sound *sound = decode(tone_in_ogg_channel(100, 0.2, 48000, 6, channel));
        block mixed = mix_alone(plain_voice(sound));
        for (int side = LEFT; side <= RIGHT; side++)
            assert_near(amplitude_at(mixed, side, 100), TONE_AMPLITUDE * weights[channel][side], 0.01);
        sn_sound_destroy(sound);
    }
}

TEST(each_link_of_a_chain_plays_at_its_own_rate)
{
    sn_sound *sound = decode(tone_chain(tone_as_ogg(440, 0.1, 44100, 1), tone_as_ogg(1000, 0.3, 16000, 2)));
    assert_near(sn_sound_duration(sound), 0.4, 1e-9);
    sn_mixer *mixer = sn_mixer_create();
    sn_voice voice = plain_voice(sound);
    voice.loop = true;
    sn_mixer_set(mixer, 0, &voice);
    for (int tenth = 0; tenth < 6; tenth++)
        assert_near(amplitude_at(mix(mixer), LEFT, tenth % 4 == 0 ? 440 : 1000), TONE_AMPLITUDE, 0.02);
    voice.start = 0.2;
    assert_at_least(amplitude_at(mix_alone(voice), LEFT, 1000), 0.9 * TONE_AMPLITUDE);
    sn_mixer_destroy(mixer);
    sn_sound_destroy(sound);
}

TEST(a_paused_voice_is_silent_and_keeps_its_place)
{
    sn_sound *sound = decode(tone_as_wav(440, 0.25, 48000, 1, 16));
    sn_mixer *mixer = sn_mixer_create();
    sn_voice voice = plain_voice(sound);
    sn_mixer_set(mixer, 0, &voice);
    mix(mixer);
    voice.paused = true;
    sn_mixer_set(mixer, 0, &voice);
    mix(mixer); // it fades
    for (int tenth = 0; tenth < 5; tenth++)
        assert_near(peak(mix(mixer)), 0, 0);
    voice.paused = false;
    sn_mixer_set(mixer, 0, &voice);
    assert_at_least(amplitude_at(mix(mixer), LEFT, 440), 0.9 * TONE_AMPLITUDE);
    assert_near(amplitude_at(mix(mixer), LEFT, 440), 0.4 * TONE_AMPLITUDE, 0.01); // 0.04 s is left
    sn_mixer_destroy(mixer);
    sn_sound_destroy(sound);
}

TEST(voices_add_and_never_pass_full_scale)
{
    sn_sound *low = decode(tone_as_wav(300, 1, 44100, 1, 16)),
             *high = decode(tone_as_wav(700, 1, 44100, 1, 16));
    sn_mixer *mixer = sn_mixer_create();
    sn_mixer_set(mixer, 0, &(sn_voice){low, 1, .gain = {0.5f}, .pitch = 1});
    sn_mixer_set(mixer, 1, &(sn_voice){high, 2, .gain = {1}, .pitch = 1});
    block mixed = mix(mixer);
    assert_near(amplitude_at(mixed, LEFT, 300), TONE_AMPLITUDE / 2, 0.001);
    assert_near(amplitude_at(mixed, LEFT, 700), TONE_AMPLITUDE, 0.001);
    for (int i = 0; i < SN_MIXER_CHANNELS; i++)
        sn_mixer_set(mixer, i, &(sn_voice){low, 3, .gain = {16, 16}, .pitch = 1});
    assert_near(peak(mix(mixer)), 0.995, 0.005);
    sn_mixer_destroy(mixer);
    sn_sound_destroy(low);
    sn_sound_destroy(high);
}

TEST(a_placed_sound_leans_to_its_side_and_falls_off_with_distance)
{
    sn_sound *sound = decode(tone_as_wav(440, 1, 44100, 1, 16));
    double heard[3][2];
    const sn_vec3 places[3] = {{0, 0, -2}, {0, 0, -20}, {2, 0, 0}};
    for (int i = 0; i < 3; i++) {
        sn_voice voice = plain_voice(sound);
        sn_voice_place(&voice, places[i], SN_VEC3_X, 5);
        for (int side = 0; side < 2; side++)
            heard[i][side] = amplitude_at(mix_alone(voice), side, 440);
    }
    assert_near(heard[0][LEFT], TONE_AMPLITUDE, 0.001);
    assert_near(heard[1][RIGHT], TONE_AMPLITUDE * 5 / 20, 0.001);
    assert_at_least(heard[2][RIGHT], 2 * heard[2][LEFT]);
    assert_near(hypot(heard[2][LEFT], heard[2][RIGHT]), hypot(heard[0][LEFT], heard[0][RIGHT]), 0.001);
    sn_sound_destroy(sound);
}

TEST(a_damaged_file_is_refused_with_a_reason_or_plays_within_bounds)
{
    tone_file files[] = {tone_as_wav(440, 0.01, 8000, 1, 16), tone_as_ogg(440, 0.5, 8000, 1)};
    unsigned seed = 1;
    for (int i = 0; i < SN_COUNT_OF(files); i++) {
        int refused = 0;
        for (int trial = 0; trial < 200; trial++) {
            size_t size = trial % 4 ? files[i].size : (size_t)rand_r(&seed) % files[i].size + 1;
            uint8_t *copy = memcpy(test_malloc(size), files[i].bytes, size);
            copy[(size_t)rand_r(&seed) % size] = (uint8_t)rand_r(&seed);
            sn_error error = {""};
            sn_sound *sound = sn_sound_decode(copy, size, &error);
            test_free(copy);
            if (sound)
                assert_at_most(peak(mix_alone((sn_voice){sound, 1, 0, {1, 1}, 1, true})), 1);
            else
                assert_at_least((double)strlen(error.message), 10);
            refused += !sound;
            sn_sound_destroy(sound);
        }
        assert_at_least(refused, 20);
        free(files[i].bytes);
    }
}

int main(void)
{
    return RUN_TESTS(cmocka_unit_test(every_format_plays_its_tone_on_its_side),
                     cmocka_unit_test(pitch_scales_the_frequency_and_volume_the_amplitude),
                     cmocka_unit_test(a_loop_has_no_seam_and_an_effect_plays_once),
                     cmocka_unit_test(music_is_streamed_from_anywhere_and_loops),
                     cmocka_unit_test(a_voice_that_is_stopped_at_its_crest_fades_without_a_click),
                     cmocka_unit_test(each_channel_of_surround_sound_is_heard_on_its_side),
                     cmocka_unit_test(each_link_of_a_chain_plays_at_its_own_rate),
                     cmocka_unit_test(a_paused_voice_is_silent_and_keeps_its_place),
                     cmocka_unit_test(voices_add_and_never_pass_full_scale),
                     cmocka_unit_test(a_placed_sound_leans_to_its_side_and_falls_off_with_distance),
                     cmocka_unit_test(a_damaged_file_is_refused_with_a_reason_or_plays_within_bounds));
}
