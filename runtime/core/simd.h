// Choosing among the builds of a `.wide.c` file. The file defines `SN_WIDE_NAME(name)`, a function or a table
// of them; its header declares every build, and the caller picks one:
//
//     SN_WIDE_DECLARE(void, sn_blend, (sn_pose *out, float weight));
//     SN_WIDE_DECLARE(extern const sn_kernels, sn_solver_kernels, );
//     SN_WIDE_PICK(context->simd, sn_blend)(out, 0.5f);
//     const sn_kernels *kernels = SN_WIDE_PICK(context->simd, sn_solver_kernels);
#pragma once

#include <sinew/core/context.h>

// The most lanes of any path. Data laid out in blocks of this many is the same for all of them.
#define SN_MAX_WIDTH 8

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are parts of a declaration
#if defined(__x86_64__)
#define SN_WIDE_DECLARE(type, name, parameters) \
    type name##_scalar parameters;              \
    type name##_sse2 parameters;                \
    type name##_avx2 parameters
#define SN_WIDE_PICK(simd, name) \
    ((simd) == SN_SIMD_AVX2 ? &name##_avx2 : ((simd) == SN_SIMD_SSE2 ? &name##_sse2 : &name##_scalar))
#elif defined(__aarch64__)
#define SN_WIDE_DECLARE(type, name, parameters) \
    type name##_scalar parameters;              \
    type name##_neon parameters
#define SN_WIDE_PICK(simd, name) ((simd) == SN_SIMD_NEON ? &name##_neon : &name##_scalar)
#elif defined(__wasm_simd128__)
// libsinew is not offered for browsers, so the public list does not name their path.
#define SN_SIMD_WASM SN_SIMD_COUNT
#define SN_WIDE_DECLARE(type, name, parameters) \
    type name##_scalar parameters;              \
    type name##_wasm parameters
#define SN_WIDE_PICK(simd, name) ((simd) == SN_SIMD_WASM ? &name##_wasm : &name##_scalar)
#else
#define SN_WIDE_DECLARE(type, name, parameters) type name##_scalar parameters
#define SN_WIDE_PICK(simd, name) ((void)(simd), &name##_scalar)
#endif
// NOLINTEND(bugprone-macro-parentheses)
