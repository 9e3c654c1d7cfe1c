/* The make_ function of each vector type, for C and C++. */
#ifndef __VECTOR_FUNCTIONS_H__
#define __VECTOR_FUNCTIONS_H__

#include "vector_types.h"

#define __CUFERRY_MAKE(name, parameters, ...)         \
  __CUFERRY_HOST_DEVICE name make_##name parameters { \
    name __v = {__VA_ARGS__};                         \
    return __v;                                       \
  }
#define __CUFERRY_MAKE4(name, T) __CUFERRY_MAKE(name, (T __x, T __y, T __z, T __w), __x, __y, __z, __w)
#define __CUFERRY_MAKERS(name, T, alignment2, alignment4)       \
  __CUFERRY_MAKE(name##1, (T __x), __x)                         \
  __CUFERRY_MAKE(name##2, (T __x, T __y), __x, __y)             \
  __CUFERRY_MAKE(name##3, (T __x, T __y, T __z), __x, __y, __z) \
  __CUFERRY_MAKE4(name##4, T)
#define __CUFERRY_WIDE_MAKERS(name, T) __CUFERRY_MAKE4(name##4_16a, T) __CUFERRY_MAKE4(name##4_32a, T)

__CUFERRY_VECTOR_FAMILIES(__CUFERRY_MAKERS)
__CUFERRY_WIDE_VECTOR_FAMILIES(__CUFERRY_WIDE_MAKERS)

#undef __CUFERRY_MAKE
#undef __CUFERRY_MAKE4
#undef __CUFERRY_MAKERS
#undef __CUFERRY_WIDE_MAKERS

#endif
