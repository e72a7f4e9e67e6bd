// Each thread has a share of the loop's chunks, which it works through before it helps with the others'.
// The same thread therefore tends to get the same items in consecutive loops, and finds them in its cache.
// The caller never waits for a worker that has not claimed anything, so a sleeping worker delays nothing.
#include "core/jobs.h"

#include <pthread.h>
#include <sched.h>
#include <stdalign.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/assert.h"
#include "core/prefetch.h"
#include "core/system.h"

enum { CHUNKS_PER_THREAD = 16, SPINS_PER_YIELD = 256 };

#define SPIN_SECONDS 200e-6       // far shorter than the wait between frames
#define STANDBY_SPIN_SECONDS 2e-3 // beyond it, the time that waking takes no longer matters

typedef struct lane {
    alignas(SN_CACHE_LINE) _Atomic uint64_t
        share; // unclaimed chunks: the first in the low half, the end in the high
    sn_jobs *jobs;
    pthread_t thread;
} lane;

struct sn_jobs {
    lane lanes[SN_MAX_THREADS];

    // The current loop. A worker reads it only while it holds a claimed chunk, which keeps the loop open.
    alignas(SN_CACHE_LINE) sn_job_fn *fn;
    void *data;
    int count, chunk_size;
    atomic_uint loops_started;

    alignas(SN_CACHE_LINE) atomic_int chunks_left;

    alignas(SN_CACHE_LINE) atomic_int sleepers;
    atomic_bool stopping, is_on_standby;
    int threads, threads_started;
    pthread_mutex_t mutex;
    pthread_cond_t wake;
};

static void relax(int spins)
{
    if (spins % SPINS_PER_YIELD == 0)
        sched_yield(); // with more threads than processors, the one we wait for may need ours
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

// An owner takes from the front of its share and a helper from the back. Returns -1 when it is empty.
static int claim_chunk(lane *from, bool is_owner)
{
    uint64_t share = atomic_load_explicit(&from->share, memory_order_relaxed);
    for (;;) {
        uint32_t first = (uint32_t)share, end = (uint32_t)(share >> 32);
        if (first == end)
            return -1;
        uint64_t rest = is_owner ? share + 1 : share - ((uint64_t)1 << 32);
        if (atomic_compare_exchange_weak_explicit(&from->share, &share, rest, memory_order_acquire,
                                                  memory_order_relaxed))
            return (int)(is_owner ? first : end - 1);
    }
}

static void work(sn_jobs *jobs, int worker)
{
    for (int offset = 0; offset < jobs->threads; offset++) {
        lane *from = &jobs->lanes[(worker + offset) % jobs->threads];
        int done = 0;
        for (int chunk; (chunk = claim_chunk(from, offset == 0)) >= 0; done++) {
            int begin = chunk * jobs->chunk_size;
            int end = jobs->count - begin > jobs->chunk_size ? begin + jobs->chunk_size : jobs->count;
            jobs->fn(jobs->data, begin, end, worker);
        }
        if (done > 0)
            atomic_fetch_sub_explicit(&jobs->chunks_left, done, memory_order_release);
    }
}

static void await_loop(sn_jobs *jobs, unsigned last_seen)
{
    double start = 0;
    for (int spins = 1; atomic_load(&jobs->loops_started) == last_seen; spins++) {
        relax(spins);
        if (spins == SPINS_PER_YIELD)
            start = sn_clock_seconds();
        if (spins % SPINS_PER_YIELD != 0 ||
            sn_clock_seconds() - start <
                (atomic_load(&jobs->is_on_standby) ? STANDBY_SPIN_SECONDS : SPIN_SECONDS))
            continue;
        pthread_mutex_lock(&jobs->mutex);
        atomic_fetch_add(&jobs->sleepers, 1);
        if (atomic_load(&jobs->loops_started) == last_seen)
            pthread_cond_wait(&jobs->wake, &jobs->mutex);
        pthread_mutex_unlock(&jobs->mutex);
        return;
    }
}

static void *run_worker(void *argument)
{
    lane *self = argument;
    sn_jobs *jobs = self->jobs;
    for (;;) {
        unsigned loop = atomic_load(&jobs->loops_started);
        if (atomic_load(&jobs->stopping))
            return NULL;
        work(jobs, (int)(self - jobs->lanes));
        await_loop(jobs, loop);
    }
}

static void announce_loop(sn_jobs *jobs)
{
    atomic_fetch_add(&jobs->loops_started, 1);
    if (atomic_load(&jobs->sleepers) == 0)
        return;
    pthread_mutex_lock(&jobs->mutex);
    atomic_store(&jobs->sleepers, 0); // here, so that the loops until they wake do not each signal again
    pthread_cond_broadcast(&jobs->wake);
    pthread_mutex_unlock(&jobs->mutex);
}

static void explain_refusal(const sn_jobs *jobs, int failure, sn_error *error)
{
    size_t limit = sn_address_space_limit();
    if (limit == SIZE_MAX)
        sn_fail(error, "%s; use fewer", strerror(failure));
    else
        sn_fail(error, "each needs a stack, and `ulimit -v` allows %zu MiB in all; use fewer or raise it",
                limit >> 20);
    sn_fail_within(error, "the system would start only %d of %d threads", jobs->threads_started,
                   jobs->threads);
}

sn_jobs *sn_jobs_create(int threads, sn_error *error)
{
    if (threads < 1 || threads > SN_MAX_THREADS) {
        sn_fail(error, "the thread count must be from 1 to %d, not %d", SN_MAX_THREADS, threads);
        return NULL;
    }
    sn_jobs *jobs = sn_aligned_alloc(SN_CACHE_LINE, sizeof *jobs);
    if (!jobs) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    memset(jobs, 0, sizeof *jobs);
    jobs->threads = threads;
    pthread_mutex_init(&jobs->mutex, NULL);
    pthread_cond_init(&jobs->wake, NULL);
    for (jobs->threads_started = 1; jobs->threads_started < threads; jobs->threads_started++) {
        lane *worker = &jobs->lanes[jobs->threads_started];
        worker->jobs = jobs;
        int failure = pthread_create(&worker->thread, NULL, run_worker, worker);
        if (failure) {
            explain_refusal(jobs, failure, error);
            sn_jobs_destroy(jobs);
            return NULL;
        }
    }
    return jobs;
}

void sn_jobs_destroy(sn_jobs *jobs)
{
    if (!jobs)
        return;
    atomic_store(&jobs->stopping, true);
    announce_loop(jobs);
    for (int i = 1; i < jobs->threads_started; i++)
        pthread_join(jobs->lanes[i].thread, NULL);
    pthread_cond_destroy(&jobs->wake);
    pthread_mutex_destroy(&jobs->mutex);
    sn_aligned_free(jobs);
}

void sn_jobs_stand_by(sn_jobs *jobs, bool is_on)
{
    if (jobs)
        atomic_store_explicit(&jobs->is_on_standby, is_on, memory_order_relaxed);
}

void sn_jobs_for(sn_jobs *jobs, int count, int grain, sn_job_fn *fn, void *data)
{
    if (count <= 0)
        return;
    if (!jobs || jobs->threads == 1 || count <= grain) {
        fn(data, 0, count, 0);
        return;
    }
    SN_ASSERT(grain > 0);
    SN_ASSERT(atomic_load(&jobs->chunks_left) == 0); // loops do not nest
    int grains = (count - 1) / grain + 1;
    int grains_per_chunk = (grains - 1) / (jobs->threads * CHUNKS_PER_THREAD) + 1;
    int chunks = (grains - 1) / grains_per_chunk + 1;
    jobs->fn = fn;
    jobs->data = data;
    jobs->count = count;
    jobs->chunk_size = grains_per_chunk * grain;
    atomic_store_explicit(&jobs->chunks_left, chunks, memory_order_relaxed);
    for (int i = 0; i < jobs->threads; i++) {
        uint64_t first = (uint64_t)(chunks * i / jobs->threads),
                 end = (uint64_t)(chunks * (i + 1) / jobs->threads);
        atomic_store_explicit(&jobs->lanes[i].share, first | end << 32, memory_order_release);
    }
    announce_loop(jobs);
    work(jobs, 0);
    for (int spins = 1; atomic_load_explicit(&jobs->chunks_left, memory_order_acquire) > 0;
         spins = spins % SPINS_PER_YIELD + 1)
        relax(spins);
}
