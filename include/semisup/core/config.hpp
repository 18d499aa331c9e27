#pragma once

#if __cplusplus < 202002L
#error "semisup needs C++20: set cpp_std=c++20 in Meson, or pass -std=c++20."
#endif

/// Marks a rule that every backend may run.
#ifdef __CUDACC__
#define SEMISUP_HOST_DEVICE __host__ __device__
#else
#define SEMISUP_HOST_DEVICE
#endif

/// The room for an error's sentence. Every Result holds that much, so a small stack wants less.
#ifndef SEMISUP_ERROR_BYTES
#define SEMISUP_ERROR_BYTES 380
#endif

#define SEMISUP_INLINE inline __attribute__((always_inline))
/// For code that is called from many places, where copies would only slow the compiler.
#define SEMISUP_NOINLINE __attribute__((noinline))
/// Makes a function a template, so that only programs that call it compile the Eigen expressions
/// and algorithms in it. That works only if its callers are templates too.
#define SEMISUP_ON_DEMAND template <class = void>
#define SEMISUP_PRAGMA(text) _Pragma(#text)

#if defined(__CUDA_ARCH__)
#define SEMISUP_UNROLL_BY(count) SEMISUP_PRAGMA(unroll)
#elif defined(__CUDACC__)
#define SEMISUP_UNROLL_BY(count)
#else
#define SEMISUP_UNROLL_BY(count) SEMISUP_PRAGMA(GCC unroll count)
#endif
/// Arrays of registers stay in registers only when their loops are unrolled, even at -O2.
#define SEMISUP_UNROLL SEMISUP_UNROLL_BY(16)

#ifdef _OPENMP
#define SEMISUP_OMP(directive) SEMISUP_PRAGMA(omp directive)
#else
#define SEMISUP_OMP(directive)
#endif
