// The normal, log-normal and Poisson distributions over the three pseudorandom generators.
#pragma once

#include "mrg32k3a.h"
#include "philox.h"
#include "xorwow.h"

// Numbers come in pairs, and the second waits in the state for the next call of the same function. `kind` marks whose
// it is.
#define __CUFERRY_ONE_OF_PAIR(T, suffix, kind, pair) \
  if (__state->boxmuller_flag##suffix == (kind)) {   \
    __state->boxmuller_flag##suffix = 0;             \
    return __state->boxmuller_extra##suffix;         \
  }                                                  \
  const T##2 __pair = pair;                          \
  __state->boxmuller_flag##suffix = kind;            \
  __state->boxmuller_extra##suffix = __pair.y;       \
  return __pair.x

#define __CUFERRY_NORMALS(State, T, suffix)                                                        \
  __CUFERRY_RAND T##2 curand_log_normal2##suffix(State* __state, T __mean, T __deviation) {        \
    const T##2 __normal = curand_normal2##suffix(__state);                                         \
    return make_##T##2(__cuferry::log_normal(__normal.x, __mean, __deviation),                     \
                       __cuferry::log_normal(__normal.y, __mean, __deviation));                    \
  }                                                                                                \
  __CUFERRY_RAND T curand_normal##suffix(State* __state) {                                         \
    __CUFERRY_ONE_OF_PAIR(T, suffix, 1, curand_normal2##suffix(__state));                          \
  }                                                                                                \
  __CUFERRY_RAND T curand_log_normal##suffix(State* __state, T __mean, T __deviation) {            \
    __CUFERRY_ONE_OF_PAIR(T, suffix, 2, curand_log_normal2##suffix(__state, __mean, __deviation)); \
  }

namespace __cuferry {

// Knuth's method: how many uniform numbers multiply to more than exp(-mean).
template <class _State>
__CUFERRY_RAND unsigned poisson_by_products(_State* __state, float __mean) {
  unsigned __count = 0;
  for (float __product = expf(__mean); (__product *= curand_uniform(__state)) > 1;) ++__count;
  return __count;
}

// Hörmann's transformed rejection with a squeeze ("The transformed rejection method for generating Poisson random
// variables", 1993), for a mean of 10 or more.
template <class _State>
__CUFERRY_RAND unsigned poisson_by_rejection(_State* __state, double __mean) {
  const double __b = 0.931 + 2.53 * sqrt(__mean), __a = -0.059 + 0.02483 * __b;
  for (;;) {
    const double __u = curand_uniform_double(__state) - 0.5, __v = curand_uniform_double(__state);
    const double __margin = 0.5 - fabs(__u), __count = floor((2 * __a / __margin + __b) * __u + __mean + 0.43);
    if (__margin >= 0.07 && __v <= 0.9277 - 3.6224 / (__b - 2)) return static_cast<unsigned>(__count);
    if (__count < 0 || (__margin < 0.013 && __v > __margin)) continue;
    const double __hat = __v * (1.1239 + 1.1328 / (__b - 3.4)) / (__a / (__margin * __margin) + __b);
    if (log(__hat) <= __count * log(__mean) - __mean - lgamma(__count + 1)) return static_cast<unsigned>(__count);
  }
}

__CUFERRY_RAND unsigned poisson_from_normal(double __normal, double __mean) {
  return static_cast<unsigned>(sqrt(__mean) * __normal + __mean + 0.5);
}

// The means between which cuRAND changes its method.
constexpr double __poisson_small = 64, __poisson_large = 4000;

}  // namespace __cuferry

#define __CUFERRY_DISTRIBUTIONS(State)                                                                 \
  __CUFERRY_RAND float2 curand_normal2(State* __state) {                                               \
    const float __radial = curand_uniform(__state);                                                    \
    return __cuferry::normal_pair(__radial, curand_uniform(__state));                                  \
  }                                                                                                    \
  __CUFERRY_NORMALS(State, float, )                                                                    \
  __CUFERRY_NORMALS(State, double, _double)                                                            \
  __CUFERRY_RAND unsigned int curand_poisson(State* __state, double __mean) {                          \
    if (__mean > __cuferry::__poisson_large)                                                           \
      return __cuferry::poisson_from_normal(curand_normal_double(__state), __mean);                    \
    if (__mean >= __cuferry::__poisson_small) return __cuferry::poisson_by_rejection(__state, __mean); \
    return __cuferry::poisson_by_products(__state, static_cast<float>(__mean));                        \
  }
__CUFERRY_DISTRIBUTIONS(curandStateXORWOW_t)
__CUFERRY_DISTRIBUTIONS(curandStateMRG32k3a_t)
__CUFERRY_DISTRIBUTIONS(curandStatePhilox4_32_10_t)

__CUFERRY_RAND uint4 curand_poisson4(curandStatePhilox4_32_10_t* __state, double __mean) {
  if (__mean > __cuferry::__poisson_large) {
    const double4 __normal = curand_normal4_double(__state);
    return make_uint4(
        __cuferry::poisson_from_normal(__normal.x, __mean), __cuferry::poisson_from_normal(__normal.y, __mean),
        __cuferry::poisson_from_normal(__normal.z, __mean), __cuferry::poisson_from_normal(__normal.w, __mean));
  }
  unsigned __counts[4];
  for (unsigned& __count : __counts) __count = curand_poisson(__state, __mean);
  return make_uint4(__counts[0], __counts[1], __counts[2], __counts[3]);
}
