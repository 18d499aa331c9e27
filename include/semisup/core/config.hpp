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

#define SEMISUP_INLINE inline __attribute__((always_inline))
#define SEMISUP_PRAGMA(text) _Pragma(#text)

/// Arrays of registers stay in registers only when their loops are unrolled, even at -O2.
#if defined(__CUDA_ARCH__)
#define SEMISUP_UNROLL SEMISUP_PRAGMA(unroll)
#elif defined(__CUDACC__)
#define SEMISUP_UNROLL
#else
#define SEMISUP_UNROLL SEMISUP_PRAGMA(GCC unroll 16)
#endif

#ifdef _OPENMP
#define SEMISUP_OMP(directive) SEMISUP_PRAGMA(omp directive)
#else
#define SEMISUP_OMP(directive)
#endif
