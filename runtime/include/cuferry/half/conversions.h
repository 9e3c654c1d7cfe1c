// The functions that convert, pack and unpack the types of a 16-bit family. A part of family.h.

#define __CUFERRY_NARROWED __cuferry::__CUFERRY_NAME(narrowed_to_, )
#define __CUFERRY_FUNCTION(Result, name, parameters, ...) \
  __CUFERRY_HOST_INTRINSIC Result name parameters { return __VA_ARGS__; }
#define __CUFERRY_FROM(mode, word, T)                                              \
  __CUFERRY_FUNCTION(__CUFERRY_ONE, __CUFERRY_NAME(__##word##2, _##mode), (T __x), \
                     __CUFERRY_NARROWED<__cuferry::Rounding::__##mode>(__x))
#define __CUFERRY_TO(mode, word, T)                                                \
  __CUFERRY_FUNCTION(T, __CUFERRY_NAME(__, 2##word##_##mode), (__CUFERRY_ONE __a), \
                     __cuferry::to_integer<T, __cuferry::Rounding::__##mode>(__cuferry::widened(__a)))
#define __CUFERRY_BOTH_WAYS(mode, word, T) __CUFERRY_FROM(mode, word, T) __CUFERRY_TO(mode, word, T)
#define __CUFERRY_ROUNDED(mode)                     \
  __CUFERRY_FROM(mode, float, float)                \
  __CUFERRY_BOTH_WAYS(mode, short, short)           \
  __CUFERRY_BOTH_WAYS(mode, ushort, unsigned short) \
  __CUFERRY_BOTH_WAYS(mode, int, int)               \
  __CUFERRY_BOTH_WAYS(mode, uint, unsigned)         \
  __CUFERRY_BOTH_WAYS(mode, ll, long long)          \
  __CUFERRY_BOTH_WAYS(mode, ull, unsigned long long)
__CUFERRY_EACH_ROUNDING(__CUFERRY_ROUNDED)
__CUFERRY_TO(rz, char, signed char)
__CUFERRY_TO(rz, uchar, unsigned char)

// Programs pass these two as function pointers, so they are not templates.
__CUFERRY_HOST_DEVICE __CUFERRY_ONE __CUFERRY_NAME(__float2, )(float __x) { return __CUFERRY_NARROWED(__x); }
__CUFERRY_HOST_DEVICE float __CUFERRY_NAME(__, 2float)(__CUFERRY_ONE __a) { return __cuferry::widened(__a); }

// clang-format off
#define __CUFERRY_GIVES_ONE(name, parameters, ...) __CUFERRY_FUNCTION(__CUFERRY_ONE, name, parameters, __VA_ARGS__)
#define __CUFERRY_GIVES_PAIR(name, parameters, ...) __CUFERRY_FUNCTION(__CUFERRY_PAIR, name, parameters, {__VA_ARGS__})

__CUFERRY_GIVES_ONE(__CUFERRY_NAME(__double2, ), (double __x), __CUFERRY_NARROWED(__x))
__CUFERRY_GIVES_ONE(__CUFERRY_NAME(__ushort_as_, ), (unsigned short __bits), __CUFERRY_ONE_RAW{__bits})
__CUFERRY_GIVES_ONE(__CUFERRY_NAME(__short_as_, ), (short __bits), __CUFERRY_ONE_RAW{static_cast<unsigned short>(__bits)})
__CUFERRY_GIVES_ONE(__CUFERRY_NAME(__low2, ), (__CUFERRY_PAIR __a), __a.x)
__CUFERRY_GIVES_ONE(__CUFERRY_NAME(__high2, ), (__CUFERRY_PAIR __a), __a.y)

__CUFERRY_FUNCTION(unsigned short, __CUFERRY_NAME(__, _as_ushort), (__CUFERRY_ONE __a), __a.__x)
__CUFERRY_FUNCTION(short, __CUFERRY_NAME(__, _as_short), (__CUFERRY_ONE __a), static_cast<short>(__a.__x))
__CUFERRY_FUNCTION(float, __low2float, (__CUFERRY_PAIR __a), __cuferry::widened(__a.x))
__CUFERRY_FUNCTION(float, __high2float, (__CUFERRY_PAIR __a), __cuferry::widened(__a.y))
__CUFERRY_FUNCTION(float2, __CUFERRY_NAME(__, 22float2), (__CUFERRY_PAIR __a), {__low2float(__a), __high2float(__a)})

__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(make_, 2), (__CUFERRY_ONE __a, __CUFERRY_ONE __b), __a, __b)
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__halves2, 2), (__CUFERRY_ONE __a, __CUFERRY_ONE __b), __a, __b)
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME2(__, 2, 2), (__CUFERRY_ONE __a), __a, __a)
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__float2, 2_rn), (float __x), __CUFERRY_NARROWED(__x), __CUFERRY_NARROWED(__x))
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__floats2, 2_rn), (float __x, float __y), __CUFERRY_NARROWED(__x), __CUFERRY_NARROWED(__y))
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__float22, 2_rn), (float2 __v), __CUFERRY_NARROWED(__v.x), __CUFERRY_NARROWED(__v.y))
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__low2, 2), (__CUFERRY_PAIR __a), __a.x, __a.x)
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__high2, 2), (__CUFERRY_PAIR __a), __a.y, __a.y)
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__lows2, 2), (__CUFERRY_PAIR __a, __CUFERRY_PAIR __b), __a.x, __b.x)
__CUFERRY_GIVES_PAIR(__CUFERRY_NAME(__highs2, 2), (__CUFERRY_PAIR __a, __CUFERRY_PAIR __b), __a.y, __b.y)
__CUFERRY_GIVES_PAIR(__lowhigh2highlow, (__CUFERRY_PAIR __a), __a.y, __a.x)
// clang-format on

#undef __CUFERRY_NARROWED
#undef __CUFERRY_FUNCTION
#undef __CUFERRY_FROM
#undef __CUFERRY_TO
#undef __CUFERRY_BOTH_WAYS
#undef __CUFERRY_ROUNDED
#undef __CUFERRY_GIVES_ONE
#undef __CUFERRY_GIVES_PAIR
