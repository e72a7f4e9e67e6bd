// Emitters of particles. They are part of the appearances: in the heap, and not hashed.
//
// No particle is stored or stepped. An emitter keeps a record of each batch that it has let out, and a
// particle is a function of its batch, its index and the time. So a snapshot stays small, and a rewind shows
// what was there.
#pragma once

#include "core/random.h"
#include "simulation/appearance.h"
#include "simulation/mount.h"

enum { SN_MAX_PARTICLES = 250000 }; // alive at once, of all emitters

// Each particle takes its own value from between the two.
typedef struct sn_spread {
    float low, high;
} sn_spread;

// What a particle keeps from its birth.
typedef struct sn_particle_style {
    sn_spread lifetime;       // seconds
    sn_spread speed;          // m/s
    sn_spread size, end_size; // metres across; a negative end is the same as the start
    sn_spread spin;           // rad/s
    sn_written_color color;
    sn_written_color end_color; // if it is not given, `color` faded out
    float brightness;
    float spread;  // radians from the direction
    float radius;  // of the ball that they start in
    float drag;    // 1/s
    float stretch; // seconds of its motion that it is drawn out over
} sn_particle_style;

typedef struct sn_emitter_def {
    sn_mount mount;
    sn_particle_style style;
    float rate;          // particles a second
    float gravity_scale; // of the world's
    sn_vec3 pull;        // a further acceleration
    sn_image_file image; // or a soft dot
    int frames[2];       // the columns and rows of the image, which each particle runs through once
    sn_blend blend;
    bool lit, nearest;
} sn_emitter_def;

typedef struct sn_particle_batch {
    double birth; // the particles are born evenly over `span` seconds from this time,
    float span;
    int count;
    sn_vec3 from, to; // and evenly along this line
    sn_vec3 direction, acceleration;
    uint64_t seed;
    sn_particle_style style;
} sn_particle_batch;

typedef struct sn_emitter {
    sn_emitter_def def;
    SN_ARRAY(sn_particle_batch) batches;
    sn_random random;
    sn_vec3 last_position;
    float owed; // the fraction of a particle that `rate` has not let out yet
    bool was_emitting;
} sn_emitter;

sn_emitter_def sn_default_emitter_def(void);

// Refuses a rate and a lifetime that would pass SN_MAX_PARTICLES on their own.
bool sn_emitter_check(const sn_emitter_def *def, sn_error *error);

sn_handle sn_emitter_create(const struct sn_simulation *simulation, const sn_emitter_def *def,
                            sn_error *error);

// Its particles go with it. Those of one that ends with its parent live on.
void sn_emitter_destroy(const struct sn_simulation *simulation, sn_handle emitter);

// NULL once it, or its parent, has been destroyed. Its def may be changed in place.
sn_emitter *sn_emitter_find(const struct sn_simulation *simulation, sn_handle emitter);

// Past SN_MAX_PARTICLES the rest are left out, with one warning.
void sn_emitter_burst(const struct sn_simulation *simulation, sn_emitter *emitter, int count,
                      sn_vec3 position, sn_vec3 direction);

int sn_emitter_count_alive(const sn_emitter *emitter, double time);

// Lets out the particles of the step that is ending, before the time has moved on.
void sn_emitters_step(const struct sn_simulation *simulation, float dt);

// A particle's own numbers from 0 to 1, four to each `set`.
static inline void sn_particle_chances(const sn_particle_batch *batch, int index, int set, float chances[4])
{
    uint64_t bits = sn_hash_mix(batch->seed + 0x9e3779b97f4a7c15u * (uint64_t)(4 * index + set));
    for (int i = 0; i < 4; i++)
        chances[i] = (float)(bits >> 16 * i & 0xffff) * 0x1p-16f;
}

static inline float sn_spread_at(sn_spread spread, float chance)
{
    return sn_lerpf(spread.low, spread.high, chance);
}

// From 0 to 1: how far through its batch a particle is born.
static inline float sn_particle_place(const sn_particle_batch *batch, int index)
{
    return ((float)index + 0.5f) / (float)batch->count;
}

static inline float sn_particle_age(const sn_particle_batch *batch, int index, double time)
{
    return (float)(time - batch->birth) - batch->span * sn_particle_place(batch, index);
}
