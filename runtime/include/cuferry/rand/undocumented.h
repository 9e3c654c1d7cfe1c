// Constants and helpers that cuRAND does not document. Programs with a generator of their own turn its bits into
// numbers with them.
#pragma once

#include "common.h"

#define CURAND_2POW32 (4294967296.f)
#define CURAND_2POW32_DOUBLE (4294967296.)
#define CURAND_2POW32_INV (2.3283064e-10f)
#define CURAND_2POW32_INV_DOUBLE (2.3283064365386963e-10)
#define CURAND_2POW53_INV_DOUBLE (1.1102230246251565e-16)
#define CURAND_2PI (6.2831855f)
#define CURAND_PI_DOUBLE (3.1415926535897932)
#define CURAND_2PI_DOUBLE (6.2831853071795860)
#define CURAND_2POW32_INV_2PI (CURAND_2POW32_INV * CURAND_2PI)
#define CURAND_2POW53_INV_2PI_DOUBLE (CURAND_2POW53_INV_DOUBLE * CURAND_2PI_DOUBLE)
// cuRAND's are negative too.
#define CURAND_SQRT2 (-1.4142135f)
#define CURAND_SQRT2_DOUBLE (-1.4142135623730951)
#define PHILOX_W32_0 (0x9E3779B9)
#define PHILOX_W32_1 (0xBB67AE85)
#define PHILOX_M4x32_0 (0xD2511F53)
#define PHILOX_M4x32_1 (0xCD9E8D57)

__CUFERRY_RAND float _curand_uniform(unsigned __bits) { return __cuferry::unit_float(__bits); }
__CUFERRY_RAND float _curand_uniform(unsigned long long __bits) { return __cuferry::unit_float(__bits); }
__CUFERRY_RAND float4 _curand_uniform4(uint4 __bits) {
  return make_float4(_curand_uniform(__bits.x), _curand_uniform(__bits.y), _curand_uniform(__bits.z),
                     _curand_uniform(__bits.w));
}
__CUFERRY_RAND double _curand_uniform_double(unsigned __bits) { return __cuferry::unit_double(__bits); }
__CUFERRY_RAND double _curand_uniform_double(unsigned long long __bits) { return __cuferry::unit_double(__bits); }
__CUFERRY_RAND double _curand_uniform_double_hq(unsigned __low, unsigned __high) {
  return __cuferry::unit_double(__low, __high);
}

__CUFERRY_RAND float2 _curand_box_muller(unsigned __radial, unsigned __turn) {
  return __cuferry::normal_pair(_curand_uniform(__radial), _curand_uniform(__turn));
}
__CUFERRY_RAND double2 _curand_box_muller_double(unsigned __radial_low, unsigned __radial_high, unsigned __turn_low,
                                                 unsigned __turn_high) {
  return __cuferry::normal_pair(_curand_uniform_double_hq(__radial_low, __radial_high),
                                _curand_uniform_double_hq(__turn_low, __turn_high));
}
