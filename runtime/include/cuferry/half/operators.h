// The operators of a 16-bit family. A part of family.h.

#define __CUFERRY_ARITHMETIC(T, op, function)                                                       \
  __CUFERRY_HOST_INTRINSIC T operator op(const T& __a, const T& __b) { return function(__a, __b); } \
  __CUFERRY_HOST_INTRINSIC T& operator op## = (T & __a, const T& __b) { return __a = function(__a, __b); }
#define __CUFERRY_STEP(T, op, function, one)                                           \
  __CUFERRY_HOST_INTRINSIC T& operator op(T& __a) { return __a = function(__a, one); } \
  __CUFERRY_HOST_INTRINSIC T operator op(T& __a, int) {                                \
    const T __before = __a;                                                            \
    __a = function(__a, one);                                                          \
    return __before;                                                                   \
  }
#define __CUFERRY_COMPARISON(T, op, function) \
  __CUFERRY_HOST_INTRINSIC bool operator op(const T& __a, const T& __b) { return function(__a, __b); }

// For pairs `two` is 2 and `both` is b, which selects the functions' paired forms.
#define __CUFERRY_OPERATORS(T, two, both, one)                                    \
  __CUFERRY_ARITHMETIC(T, +, __hadd##two)                                         \
  __CUFERRY_ARITHMETIC(T, -, __hsub##two)                                         \
  __CUFERRY_ARITHMETIC(T, *, __hmul##two)                                         \
  __CUFERRY_ARITHMETIC(T, /, __h##two##div)                                       \
  __CUFERRY_STEP(T, ++, __hadd##two, one)                                         \
  __CUFERRY_STEP(T, --, __hsub##two, one)                                         \
  __CUFERRY_HOST_INTRINSIC T operator+(const T& __a) { return __a; }              \
  __CUFERRY_HOST_INTRINSIC T operator-(const T& __a) { return __hneg##two(__a); } \
  __CUFERRY_COMPARISON(T, ==, __h##both##eq##two)                                 \
  __CUFERRY_COMPARISON(T, !=, __h##both##neu##two)                                \
  __CUFERRY_COMPARISON(T, <, __h##both##lt##two)                                  \
  __CUFERRY_COMPARISON(T, <=, __h##both##le##two)                                 \
  __CUFERRY_COMPARISON(T, >, __h##both##gt##two)                                  \
  __CUFERRY_COMPARISON(T, >=, __h##both##ge##two)

#if __CUFERRY_ONE_OPERATORS
__CUFERRY_OPERATORS(__CUFERRY_ONE, , , __CUFERRY_NAME(__float2, )(1))
#endif
#if __CUFERRY_PAIR_OPERATORS
__CUFERRY_OPERATORS(__CUFERRY_PAIR, 2, b, __CUFERRY_NAME(__float2, 2_rn)(1))
#endif

#undef __CUFERRY_ARITHMETIC
#undef __CUFERRY_STEP
#undef __CUFERRY_COMPARISON
#undef __CUFERRY_OPERATORS
