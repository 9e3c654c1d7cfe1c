// Sobol's quasirandom sequence in Gray code order (Antonov and Saleev, 1979). A state holds one dimension.
#pragma once

#include <curand.h>

#include "common.h"

// `i` is the index of the next point, `x` the point, and `c` what the first point is scrambled to.
#define __CUFERRY_SOBOL_STATE(Name, Word)     \
  struct Name {                               \
    Word i, x, c;                             \
    Word direction_vectors[sizeof(Word) * 8]; \
  }
typedef __CUFERRY_SOBOL_STATE(curandStateSobol32, unsigned int) curandStateSobol32_t;
typedef __CUFERRY_SOBOL_STATE(curandStateScrambledSobol32, unsigned int) curandStateScrambledSobol32_t;
typedef __CUFERRY_SOBOL_STATE(curandStateSobol64, unsigned long long) curandStateSobol64_t;
typedef __CUFERRY_SOBOL_STATE(curandStateScrambledSobol64, unsigned long long) curandStateScrambledSobol64_t;

namespace __cuferry {

template <class _State, class _Word>
__CUFERRY_RAND void sobol_seek(_State* __state, _Word __index) {
  __state->i = __index;
  __state->x = __state->c;
  _Word __gray = __index ^ __index >> 1;
  for (int __bit = 0; __gray != 0; ++__bit, __gray >>= 1) {
    if (__gray & 1) __state->x ^= __state->direction_vectors[__bit];
  }
}

template <class _State, class _Word>
__CUFERRY_RAND void sobol_start(_State* __state, const _Word* __directions, _Word __scramble, _Word __index) {
  for (unsigned __bit = 0; __bit < sizeof(_Word) * 8; ++__bit) __state->direction_vectors[__bit] = __directions[__bit];
  __state->c = __scramble;
  sobol_seek(__state, __index);
}

// A point's distance from the nearer end of (0, 1), which keeps both tails of a distribution precise. It is negative
// for the upper end. A float has the upper word of a 64-bit point alone.
template <class _Real>
__CUFERRY_RAND double sobol_tail(unsigned __point) {
  return (__point > 0x80000000 ? -0.5 - ~__point : __point + 0.5) / 4294967296.0;
}
template <class _Real>
__CUFERRY_RAND double sobol_tail(unsigned long long __point) {
  if (sizeof(_Real) == sizeof(float)) return sobol_tail<_Real>(static_cast<unsigned>(__point >> 32));
  return __point >> 63 ? -unit_double(~__point) : unit_double(__point);
}

}  // namespace __cuferry

#define __CUFERRY_SOBOL(State, Word)                                                                     \
  __CUFERRY_RAND Word curand(State* __state) {                                                           \
    const Word __point = __state->x, __last_bit = static_cast<Word>(1) << (sizeof(Word) * 8 - 1);        \
    __state->x ^= __state->direction_vectors[__builtin_ctzll(++__state->i | __last_bit)];                \
    return __point;                                                                                      \
  }                                                                                                      \
  __CUFERRY_RAND void skipahead(Word __count, State* __state) {                                          \
    __cuferry::sobol_seek(__state, __state->i + __count);                                                \
  }                                                                                                      \
  __CUFERRY_RAND float curand_uniform(State* __state) { return __cuferry::unit_float(curand(__state)); } \
  __CUFERRY_RAND double curand_uniform_double(State* __state) { return __cuferry::unit_double(curand(__state)); }

#define __CUFERRY_SOBOL_PAIR(bits, Word)                                                                          \
  __CUFERRY_SOBOL(curandStateSobol##bits##_t, Word)                                                               \
  __CUFERRY_SOBOL(curandStateScrambledSobol##bits##_t, Word)                                                      \
  __CUFERRY_RAND void curand_init(const Word* __directions, Word __offset, curandStateSobol##bits##_t* __state) { \
    __cuferry::sobol_start(__state, __directions, static_cast<Word>(0), __offset);                                \
  }                                                                                                               \
  __CUFERRY_RAND void curand_init(const Word* __directions, Word __scramble, Word __offset,                       \
                                  curandStateScrambledSobol##bits##_t* __state) {                                 \
    __cuferry::sobol_start(__state, __directions, __scramble, __offset);                                          \
  }
__CUFERRY_SOBOL_PAIR(32, unsigned int)
__CUFERRY_SOBOL_PAIR(64, unsigned long long)

// The inverse of the normal distribution is one of CUDA's math functions, which other compilers lack.
#ifdef __CUDACC__
#define __CUFERRY_SOBOL_NORMAL(State, T, suffix, inverse)                               \
  __CUFERRY_RAND T curand_normal##suffix(State* __state) {                              \
    const T __tail = static_cast<T>(__cuferry::sobol_tail<T>(curand(__state)));         \
    return __tail < 0 ? -inverse(-__tail) : inverse(__tail);                            \
  }                                                                                     \
  __CUFERRY_RAND T curand_log_normal##suffix(State* __state, T __mean, T __deviation) { \
    return __cuferry::log_normal(curand_normal##suffix(__state), __mean, __deviation);  \
  }
#define __CUFERRY_SOBOL_NORMALS(State)                \
  __CUFERRY_SOBOL_NORMAL(State, float, , normcdfinvf) \
  __CUFERRY_SOBOL_NORMAL(State, double, _double, normcdfinv)
__CUFERRY_SOBOL_NORMALS(curandStateSobol32_t)
__CUFERRY_SOBOL_NORMALS(curandStateScrambledSobol32_t)
__CUFERRY_SOBOL_NORMALS(curandStateSobol64_t)
__CUFERRY_SOBOL_NORMALS(curandStateScrambledSobol64_t)
#endif
