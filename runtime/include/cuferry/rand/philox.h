// Philox4x32 with ten rounds (Salmon and others, "Parallel random numbers: as easy as 1, 2, 3", 2011).
#pragma once

#include "common.h"

typedef struct curandStatePhilox4_32_10 {
  // The counter's upper half is the subsequence. `output` is what the counter gives, and STATE the next word of it.
  uint4 ctr, output;
  uint2 key;
  unsigned int STATE;
  int boxmuller_flag, boxmuller_flag_double;
  float boxmuller_extra;
  double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

__CUFERRY_RAND uint4 curand_Philox4x32_10(uint4 __counter, uint2 __key) {
  for (int __round = 0; __round < 10; ++__round) {
    const unsigned long long __left = 0xd2511f53ULL * __counter.x, __right = 0xcd9e8d57ULL * __counter.z;
    __counter = make_uint4(static_cast<unsigned>(__right >> 32) ^ __counter.y ^ __key.x, static_cast<unsigned>(__right),
                           static_cast<unsigned>(__left >> 32) ^ __counter.w ^ __key.y, static_cast<unsigned>(__left));
    __key.x += 0x9e3779b9, __key.y += 0xbb67ae85;
  }
  return __counter;
}

namespace __cuferry {

// Adds a number of 128 bits to the counter.
__CUFERRY_RAND void philox_advance(curandStatePhilox4_32_10_t* __state, unsigned long long __low,
                                   unsigned long long __high) {
  const uint4 __old = __state->ctr;
  const unsigned long long __lower = (static_cast<unsigned long long>(__old.y) << 32 | __old.x) + __low;
  const unsigned long long __upper =
      (static_cast<unsigned long long>(__old.w) << 32 | __old.z) + __high + (__lower < __low);
  __state->ctr = make_uint4(static_cast<unsigned>(__lower), static_cast<unsigned>(__lower >> 32),
                            static_cast<unsigned>(__upper), static_cast<unsigned>(__upper >> 32));
  __state->output = curand_Philox4x32_10(__state->ctr, __state->key);
}

// Four words of the eight, from the one at __start, which is below 4.
__CUFERRY_RAND uint4 window(uint4 __a, uint4 __b, unsigned __start) {
  if (__start & 2) __a = make_uint4(__a.z, __a.w, __b.x, __b.y), __b.x = __b.z;
  return __start & 1 ? make_uint4(__a.y, __a.z, __a.w, __b.x) : __a;
}

}  // namespace __cuferry

__CUFERRY_RAND unsigned int curand(curandStatePhilox4_32_10_t* __state) {
  const unsigned __word = __cuferry::window(__state->output, __state->output, __state->STATE).x;
  __state->STATE = (__state->STATE + 1) % 4;
  if (__state->STATE == 0) __cuferry::philox_advance(__state, 1, 0);
  return __word;
}

__CUFERRY_RAND uint4 curand4(curandStatePhilox4_32_10_t* __state) {
  const uint4 __earlier = __state->output;
  __cuferry::philox_advance(__state, 1, 0);
  return __cuferry::window(__earlier, __state->output, __state->STATE);
}

__CUFERRY_RAND void skipahead(unsigned long long __count, curandStatePhilox4_32_10_t* __state) {
  const unsigned __words = __state->STATE + static_cast<unsigned>(__count % 4);
  __state->STATE = __words % 4;
  __cuferry::philox_advance(__state, __count / 4 + __words / 4, 0);
}

__CUFERRY_RAND void skipahead_sequence(unsigned long long __count, curandStatePhilox4_32_10_t* __state) {
  __cuferry::philox_advance(__state, 0, __count);
}

__CUFERRY_RAND void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                unsigned long long __offset, curandStatePhilox4_32_10_t* __state) {
  curandStatePhilox4_32_10_t __fresh = curandStatePhilox4_32_10_t();
  __fresh.key = make_uint2(static_cast<unsigned>(__seed), static_cast<unsigned>(__seed >> 32));
  __fresh.STATE = static_cast<unsigned>(__offset % 4);
  __cuferry::philox_advance(&__fresh, __offset / 4, __subsequence);
  *__state = __fresh;
}

__CUFERRY_RAND float curand_uniform(curandStatePhilox4_32_10_t* __state) {
  return __cuferry::unit_float(curand(__state));
}

__CUFERRY_RAND double curand_uniform_double(curandStatePhilox4_32_10_t* __state) {
  return __cuferry::unit_double(curand(__state));
}

__CUFERRY_RAND float4 curand_uniform4(curandStatePhilox4_32_10_t* __state) {
  const uint4 __bits = curand4(__state);
  return make_float4(__cuferry::unit_float(__bits.x), __cuferry::unit_float(__bits.y), __cuferry::unit_float(__bits.z),
                     __cuferry::unit_float(__bits.w));
}

__CUFERRY_RAND double2 curand_uniform2_double(curandStatePhilox4_32_10_t* __state) {
  const uint4 __bits = curand4(__state);
  return make_double2(__cuferry::unit_double(__bits.x, __bits.y), __cuferry::unit_double(__bits.z, __bits.w));
}

__CUFERRY_RAND double4 curand_uniform4_double(curandStatePhilox4_32_10_t* __state) {
  const double2 __first = curand_uniform2_double(__state), __second = curand_uniform2_double(__state);
  return make_double4(__first.x, __first.y, __second.x, __second.y);
}

__CUFERRY_RAND double2 curand_normal2_double(curandStatePhilox4_32_10_t* __state) {
  const double2 __uniform = curand_uniform2_double(__state);
  return __cuferry::normal_pair(__uniform.x, __uniform.y);
}

__CUFERRY_RAND float4 curand_normal4(curandStatePhilox4_32_10_t* __state) {
  const float4 __uniform = curand_uniform4(__state);
  const float2 __first = __cuferry::normal_pair(__uniform.x, __uniform.y);
  const float2 __second = __cuferry::normal_pair(__uniform.z, __uniform.w);
  return make_float4(__first.x, __first.y, __second.x, __second.y);
}

__CUFERRY_RAND double4 curand_normal4_double(curandStatePhilox4_32_10_t* __state) {
  const double2 __first = curand_normal2_double(__state), __second = curand_normal2_double(__state);
  return make_double4(__first.x, __first.y, __second.x, __second.y);
}

#define __CUFERRY_LOG_NORMAL4(T, suffix)                                                                         \
  __CUFERRY_RAND T##4 curand_log_normal4##suffix(curandStatePhilox4_32_10_t* __state, T __mean, T __deviation) { \
    const T##4 __normal = curand_normal4##suffix(__state);                                                       \
    return make_##T##4(__cuferry::log_normal(__normal.x, __mean, __deviation),                                   \
                       __cuferry::log_normal(__normal.y, __mean, __deviation),                                   \
                       __cuferry::log_normal(__normal.z, __mean, __deviation),                                   \
                       __cuferry::log_normal(__normal.w, __mean, __deviation));                                  \
  }
__CUFERRY_LOG_NORMAL4(float, )
__CUFERRY_LOG_NORMAL4(double, _double)
