/* Complex numbers as float2 and double2, for C and C++. */
#ifndef CU_COMPLEX_H_
#define CU_COMPLEX_H_

#ifndef __CUDACC_RTC__
#include <math.h>
#endif

#include "vector_types.h"

typedef float2 cuFloatComplex;
typedef double2 cuDoubleComplex;
typedef cuFloatComplex cuComplex;

/* `f` ends the names of the single-precision functions. Division scales its operands to keep the squares in range. */
#define __CUFERRY_COMPLEX(C, T, f)                                                                   \
  __CUFERRY_HOST_DEVICE C make_##C(T __re, T __im) {                                                 \
    C __z;                                                                                           \
    __z.x = __re;                                                                                    \
    __z.y = __im;                                                                                    \
    return __z;                                                                                      \
  }                                                                                                  \
  __CUFERRY_HOST_DEVICE T cuCreal##f(C __z) { return __z.x; }                                        \
  __CUFERRY_HOST_DEVICE T cuCimag##f(C __z) { return __z.y; }                                        \
  __CUFERRY_HOST_DEVICE T cuCabs##f(C __z) { return hypot##f(__z.x, __z.y); }                        \
  __CUFERRY_HOST_DEVICE C cuConj##f(C __z) { return make_##C(__z.x, -__z.y); }                       \
  __CUFERRY_HOST_DEVICE C cuCadd##f(C __a, C __b) { return make_##C(__a.x + __b.x, __a.y + __b.y); } \
  __CUFERRY_HOST_DEVICE C cuCsub##f(C __a, C __b) { return make_##C(__a.x - __b.x, __a.y - __b.y); } \
  __CUFERRY_HOST_DEVICE C cuCmul##f(C __a, C __b) {                                                  \
    return make_##C(__a.x * __b.x - __a.y * __b.y, __a.x * __b.y + __a.y * __b.x);                   \
  }                                                                                                  \
  __CUFERRY_HOST_DEVICE C cuCfma##f(C __a, C __b, C __c) {                                           \
    return make_##C(__a.x * __b.x + __c.x - __a.y * __b.y, __a.x * __b.y + __c.y + __a.y * __b.x);   \
  }                                                                                                  \
  __CUFERRY_HOST_DEVICE C cuCdiv##f(C __a, C __b) {                                                  \
    const T __scale = 1 / (fabs##f(__b.x) + fabs##f(__b.y));                                         \
    const C __divisor = make_##C(__b.x * __scale, __b.y * __scale);                                  \
    const C __product = cuCmul##f(make_##C(__a.x * __scale, __a.y * __scale), cuConj##f(__divisor)); \
    const T __inverse = 1 / (__divisor.x * __divisor.x + __divisor.y * __divisor.y);                 \
    return make_##C(__product.x * __inverse, __product.y * __inverse);                               \
  }
__CUFERRY_COMPLEX(cuFloatComplex, float, f)
__CUFERRY_COMPLEX(cuDoubleComplex, double, )
#undef __CUFERRY_COMPLEX

__CUFERRY_HOST_DEVICE cuComplex make_cuComplex(float __re, float __im) { return make_cuFloatComplex(__re, __im); }
__CUFERRY_HOST_DEVICE cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex __z) {
  return make_cuDoubleComplex(__z.x, __z.y);
}
__CUFERRY_HOST_DEVICE cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex __z) {
  return make_cuFloatComplex((float)__z.x, (float)__z.y);
}

#endif
