// What a simulation runs on: its heap, its threads and its instruction set. The context itself is outside the
// heap, at a stable address, so that what is in the heap may point to it.
#pragma once

#include <sinew/core/heap.h>

// Every path gives the same bits.
typedef enum sn_simd { SN_SIMD_SCALAR, SN_SIMD_SSE2, SN_SIMD_AVX2, SN_SIMD_NEON, SN_SIMD_COUNT } sn_simd;

// Whether this build and this processor have the path.
bool sn_simd_available(sn_simd simd);
sn_simd sn_simd_best(void);
// "scalar", "sse2", "avx2" or "neon".
const char *sn_simd_name(sn_simd simd);

#define SN_MAX_THREADS 64

typedef struct sn_jobs sn_jobs;
typedef struct sn_scratch sn_scratch;

typedef struct sn_context_def {
    int threads; // the calling thread included; never changes a result
    sn_simd simd;
    size_t heap_limit; // bytes
} sn_context_def;

typedef struct sn_context {
    sn_heap *heap;
    sn_jobs *jobs;
    int threads;
    sn_simd simd;
    sn_scratch *scratch;                        // the calling thread's
    sn_scratch *worker_scratch[SN_MAX_THREADS]; // by the worker index a job is given; none is `scratch`
} sn_context;

// One thread per processor up to eight, the best SIMD path and the default limit.
sn_context_def sn_default_context_def(void);
sn_context *sn_context_create(const sn_context_def *def, sn_error *error);
// Frees the heap, and so everything that was created with this context.
void sn_context_destroy(sn_context *context);
