// Marsaglia's XORWOW ("Xorshift RNGs", 2003): a linear generator of 160 bits, plus a counter.
#pragma once

#include "common.h"
#include "recurrences.h"

typedef struct curandStateXORWOW {
  unsigned int d, v[5];
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStateXORWOW_t, curandState, curandState_t;

namespace __cuferry {

constexpr unsigned __xorwow_increment = 362437;

// Takes __count steps of 1, or of 2^67 if __in_subsequences. A jump of n steps is the polynomial x^n, reduced by the
// generator's characteristic one: the sum of those of the next 160 states whose coefficient is 1.
__CUFERRY_RAND void xorwow_jump(unsigned (&__state)[5], unsigned long long __count, bool __in_subsequences) {
  // By the place and the value of each hexadecimal digit of the count.
  static const unsigned __jumps[2][16][15][5] = {
#include "xorwow_jumps.def"
  };
  for (int __place = 0; __count != 0; ++__place, __count >>= 4) {
    if (__count % 16 == 0) continue;
    const unsigned* __polynomial = __jumps[__in_subsequences][__place][__count % 16 - 1];
    unsigned __sum[5] = {0, 0, 0, 0, 0};
    for (int __word = 0; __word < 5; ++__word) {
      const unsigned __coefficients = __polynomial[__word];
      for (int __bit = 0; __bit < 32; ++__bit) {
        const unsigned __mask = 0 - (__coefficients >> __bit & 1);
        for (int __i = 0; __i < 5; ++__i) __sum[__i] ^= __state[__i] & __mask;
        xorshift_step(__state);
      }
    }
    for (int __i = 0; __i < 5; ++__i) __state[__i] = __sum[__i];
  }
}

}  // namespace __cuferry

__CUFERRY_RAND unsigned int curand(curandStateXORWOW_t* __state) {
  __cuferry::xorshift_step(__state->v);
  __state->d += __cuferry::__xorwow_increment;
  return __state->v[4] + __state->d;
}

__CUFERRY_RAND void skipahead(unsigned long long __count, curandStateXORWOW_t* __state) {
  __cuferry::xorwow_jump(__state->v, __count, false);
  __state->d += __cuferry::__xorwow_increment * static_cast<unsigned>(__count);
}

// The counter's period divides a subsequence's length, so it stays.
__CUFERRY_RAND void skipahead_sequence(unsigned long long __count, curandStateXORWOW_t* __state) {
  __cuferry::xorwow_jump(__state->v, __count, true);
}

__CUFERRY_RAND void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                unsigned long long __offset, curandStateXORWOW_t* __state) {
  // Marsaglia's starting values, disturbed by the halves of the seed.
  const unsigned __low = (static_cast<unsigned>(__seed) ^ 0xaad26b49) * 1099087573;
  const unsigned __high = (static_cast<unsigned>(__seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
  curandStateXORWOW_t __fresh = {
      6615241 + __low + __high,
      {123456789 + __low, 362436069 ^ __low, 521288629 + __high, 88675123 ^ __high, 5783321 + __low},
      0,
      0,
      0,
      0};
  skipahead_sequence(__subsequence, &__fresh);
  skipahead(__offset, &__fresh);
  *__state = __fresh;
}

__CUFERRY_RAND float curand_uniform(curandStateXORWOW_t* __state) { return __cuferry::unit_float(curand(__state)); }

__CUFERRY_RAND double curand_uniform_double(curandStateXORWOW_t* __state) {
  const unsigned __low = curand(__state);
  return __cuferry::unit_double(__low, curand(__state));
}

__CUFERRY_RAND double2 curand_normal2_double(curandStateXORWOW_t* __state) {
  const double __radial = curand_uniform_double(__state);
  return __cuferry::normal_pair(__radial, curand_uniform_double(__state));
}
