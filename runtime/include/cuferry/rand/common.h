// What cuRAND's generators share: how their functions are declared, and how random bits become numbers.
#pragma once

#include <cuda_runtime.h>
#ifndef __CUDACC_RTC__
#include <math.h>
#endif

// The host API draws from the same functions as kernels do.
#define __CUFERRY_RAND static __host__ __device__ inline __attribute__((__unused__))

namespace __cuferry {

// These are in (0, 1].
__CUFERRY_RAND float unit_float(unsigned __bits) { return __bits * (1 / 4294967296.0f) + 1 / 8589934592.0f; }
__CUFERRY_RAND double unit_double(unsigned __bits) { return (__bits + 1.0) / 4294967296.0; }
__CUFERRY_RAND double unit_double_of_53_bits(unsigned long long __bits) {
  return static_cast<double>(__bits) * (1 / 9007199254740992.0) + 1 / 18014398509481984.0;
}
__CUFERRY_RAND double unit_double(unsigned __low, unsigned __high) {
  return unit_double_of_53_bits(__low ^ static_cast<unsigned long long>(__high) << 21);
}
__CUFERRY_RAND float unit_float(unsigned long long __bits) { return unit_float(static_cast<unsigned>(__bits >> 32)); }
__CUFERRY_RAND double unit_double(unsigned long long __bits) { return unit_double_of_53_bits(__bits >> 11); }

// Box and Muller's two normal numbers from two uniform ones. cuRAND gives the sine first.
__CUFERRY_RAND float2 normal_pair(float __radial, float __turn) {
  const float __radius = sqrtf(-2 * logf(__radial)), __angle = __turn * 6.2831855f;
  return make_float2(__radius * sinf(__angle), __radius * cosf(__angle));
}
__CUFERRY_RAND double2 normal_pair(double __radial, double __turn) {
  const double __radius = sqrt(-2 * log(__radial)), __angle = __turn * 6.283185307179586;
  return make_double2(__radius * sin(__angle), __radius * cos(__angle));
}

__CUFERRY_RAND float log_normal(float __normal, float __mean, float __deviation) {
  return expf(__mean + __deviation * __normal);
}
__CUFERRY_RAND double log_normal(double __normal, double __mean, double __deviation) {
  return exp(__mean + __deviation * __normal);
}

}  // namespace __cuferry
