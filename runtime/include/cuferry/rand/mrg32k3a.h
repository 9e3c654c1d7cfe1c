// L'Ecuyer's MRG32k3a ("Good parameters and implementations for combined multiple recursive generators", 1999).
#pragma once

#include "common.h"
#include "recurrences.h"

typedef struct curandStateMRG32k3a {
  unsigned int s1[3], s2[3];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateMRG32k3a_t;

namespace __cuferry {

// Takes __count steps of 2^__power.
__CUFERRY_RAND void mrg_jump(curandStateMRG32k3a_t* __state, unsigned long long __count, int __power) {
  // For each power of two, a matrix for each component.
  static const unsigned __jumps[127 + 64][2][3][3] = {
#include "mrg32k3a_jumps.def"
  };
  for (; __count != 0; ++__power, __count >>= 1) {
    if (__count % 2 == 0) continue;
    mrg_transform<__mrg_modulus_1>(__jumps[__power][0], __state->s1);
    mrg_transform<__mrg_modulus_2>(__jumps[__power][1], __state->s2);
  }
}

}  // namespace __cuferry

// A whole number from 1 to the first modulus.
__CUFERRY_RAND double curand_MRG32k3a(curandStateMRG32k3a_t* __state) {
  __cuferry::mrg_step(__state->s1, __state->s2);
  const unsigned __first = __state->s1[2], __second = __state->s2[2];
  return __first - __second + (__first <= __second ? static_cast<unsigned>(__cuferry::__mrg_modulus_1) : 0);
}

__CUFERRY_RAND unsigned int curand(curandStateMRG32k3a_t* __state) {
  return static_cast<unsigned>(static_cast<long long>(curand_MRG32k3a(__state) * 1.000000048662));
}

__CUFERRY_RAND void skipahead(unsigned long long __count, curandStateMRG32k3a_t* __state) {
  __cuferry::mrg_jump(__state, __count, 0);
}
__CUFERRY_RAND void skipahead_subsequence(unsigned long long __count, curandStateMRG32k3a_t* __state) {
  __cuferry::mrg_jump(__state, __count, 76);
}
__CUFERRY_RAND void skipahead_sequence(unsigned long long __count, curandStateMRG32k3a_t* __state) {
  __cuferry::mrg_jump(__state, __count, 127);
}

__CUFERRY_RAND void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                unsigned long long __offset, curandStateMRG32k3a_t* __state) {
  // L'Ecuyer starts every value at 12345. The halves of any seed but 0 multiply that, by turns.
  const unsigned long long __factors[2] = {__seed ? (__seed & 0xffffffff) ^ 0x55555555 : 1,
                                           __seed ? __seed >> 32 ^ 0xaaaaaaaa : 1};
  curandStateMRG32k3a_t __fresh = curandStateMRG32k3a_t();
  for (int __i = 0; __i < 3; ++__i) {
    __fresh.s1[__i] = static_cast<unsigned>(12345 * __factors[__i % 2] % __cuferry::__mrg_modulus_1);
    __fresh.s2[__i] = static_cast<unsigned>(12345 * __factors[1 - __i % 2] % __cuferry::__mrg_modulus_2);
  }
  skipahead_subsequence(__subsequence, &__fresh);
  skipahead(__offset, &__fresh);
  *__state = __fresh;
}

__CUFERRY_RAND double curand_uniform_double(curandStateMRG32k3a_t* __state) {
  return curand_MRG32k3a(__state) * 2.3283065498378288e-10;
}

__CUFERRY_RAND float curand_uniform(curandStateMRG32k3a_t* __state) {
  return static_cast<float>(curand_uniform_double(__state));
}

__CUFERRY_RAND double2 curand_normal2_double(curandStateMRG32k3a_t* __state) {
  const double __radial = curand_uniform_double(__state);
  return __cuferry::normal_pair(__radial, curand_uniform_double(__state));
}
