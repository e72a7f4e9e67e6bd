#include <sinew/core/context.h>

#include <stdlib.h>

#include "core/jobs.h"
#include "core/scratch.h"
#include "core/simd.h"
#include "core/system.h"

// Beyond this, the barriers of a typical scene cost more than the threads give.
enum { DEFAULT_THREAD_CAP = 8 };

bool sn_simd_available(sn_simd simd)
{
#if defined(__x86_64__)
    if (simd == SN_SIMD_SSE2 || simd == SN_SIMD_AVX2)
        return simd == SN_SIMD_SSE2 || __builtin_cpu_supports("avx2");
#elif defined(__aarch64__)
    if (simd == SN_SIMD_NEON)
        return true;
#elif defined(__wasm_simd128__)
    if (simd == SN_SIMD_WASM)
        return true;
#endif
    return simd == SN_SIMD_SCALAR;
}

sn_simd sn_simd_best(void)
{
    sn_simd best = SN_SIMD_SCALAR;
    for (sn_simd simd = SN_SIMD_SCALAR; simd <= SN_SIMD_COUNT; simd++)
        if (sn_simd_available(simd))
            best = simd;
    return best;
}

const char *sn_simd_name(sn_simd simd)
{
    static const char *const names[SN_SIMD_COUNT] = {"scalar", "sse2", "avx2", "neon"};
#ifdef SN_SIMD_WASM
    if (simd == SN_SIMD_WASM)
        return "wasm";
#endif
    return (unsigned)simd < SN_SIMD_COUNT ? names[simd] : "unknown";
}

// A heap reserves three times its limit. The rest is for scratch memory, history, threads and libraries. With
// no limit, this is still what keeps it within addresses of 32 bits.
static size_t default_heap_limit(void)
{
#ifdef __EMSCRIPTEN__
    return sn_page_heap_limit();
#else
    size_t affordable = sn_address_space_limit() / 12 >> 20 << 20;
    return affordable < SN_HEAP_DEFAULT_LIMIT ? affordable : SN_HEAP_DEFAULT_LIMIT;
#endif
}

sn_context_def sn_default_context_def(void)
{
    int processors = sn_processor_count();
    return (sn_context_def){
        .threads = processors < DEFAULT_THREAD_CAP ? processors : DEFAULT_THREAD_CAP,
        .simd = sn_simd_best(),
        .heap_limit = default_heap_limit(),
    };
}

// A step's temporary data is in proportion to the heap that it works on.
static bool create_scratch(sn_context *context, size_t heap_limit, sn_error *error)
{
    const size_t least = (size_t)64 << 20;
    bool created = (context->scratch = sn_scratch_create(least + 4 * heap_limit)) != NULL;
    for (int i = 0; i < context->threads && created; i++)
        created = (context->worker_scratch[i] = sn_scratch_create(least + heap_limit / 2)) != NULL;
    return created || sn_fail(error, "not enough memory for %d threads; use fewer", context->threads);
}

sn_context *sn_context_create(const sn_context_def *def, sn_error *error)
{
    if (!sn_simd_available(def->simd)) {
        sn_fail(error, "this processor has no %s instructions; its best is %s", sn_simd_name(def->simd),
                sn_simd_name(sn_simd_best()));
        return NULL;
    }
    sn_context *context = calloc(1, sizeof *context);
    if (!context) {
        sn_fail(error, "out of memory");
        return NULL;
    }
    context->simd = def->simd;
    context->threads = def->threads;
    context->jobs = sn_jobs_create(def->threads, error);
    context->heap = context->jobs ? sn_heap_create(def->heap_limit, error) : NULL;
    if (context->jobs && !context->heap && def->threads > 1)
        sn_fail_within(error, "beside the stacks of %d threads", def->threads);
    if (context->heap && create_scratch(context, def->heap_limit, error))
        return context;
    sn_context_destroy(context);
    return NULL;
}

void sn_context_destroy(sn_context *context)
{
    if (!context)
        return;
    sn_jobs_destroy(context->jobs);
    sn_heap_destroy(context->heap);
    sn_scratch_destroy(context->scratch);
    for (int i = 0; i < SN_MAX_THREADS; i++)
        sn_scratch_destroy(context->worker_scratch[i]);
    free(context);
}
