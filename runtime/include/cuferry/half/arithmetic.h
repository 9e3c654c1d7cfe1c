// Arithmetic, comparisons and math functions of a 16-bit family. A part of family.h.
// A float has more than twice their precision, so rounding first to float and then again changes no basic operation.

#define __CUFERRY_NARROWED __cuferry::__CUFERRY_NAME(narrowed_to_, )
#define __CUFERRY_RETURN(value)                                            \
  if (__CUFERRY_FORMAT::__has_float_denormals) __cuferry_keep_denormals(); \
  return value

namespace __cuferry {

__CUFERRY_HOST_DEVICE __CUFERRY_ONE fused(__CUFERRY_ONE __a, __CUFERRY_ONE __b, __CUFERRY_ONE __c) {
  return __CUFERRY_ONE_RAW{fused_bits(__CUFERRY_FORMAT(), __a.__x, __b.__x, __c.__x)};
}
__CUFERRY_HOST_DEVICE __CUFERRY_ONE saturated(__CUFERRY_ONE __a) {
  return __CUFERRY_NARROWED(widened(__a) > 0 ? lesser(widened(__a), 1.0f) : 0.0f);
}
// Of two zeros, the negative one is the smaller. A NaN is passed over unless __keep_nan is set.
__CUFERRY_HOST_DEVICE __CUFERRY_ONE extreme(__CUFERRY_ONE __a, __CUFERRY_ONE __b, bool __largest, bool __keep_nan) {
  const float __x = widened(__a), __y = widened(__b);
  if (__keep_nan ? __x != __x || __y != __y : __x != __x && __y != __y)
    return __CUFERRY_ONE_RAW{__CUFERRY_FORMAT::__nan};
  const bool __a_is_larger = __x > __y || (__x == __y && __a.__x < __b.__x);
  return __y != __y || (__x == __x && __a_is_larger == __largest) ? __a : __b;
}

}  // namespace __cuferry

// Each macro defines a function of single values, and its counterpart for pairs.
#define __CUFERRY_UNARY(one, pair, value)                                                    \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_ONE one(__CUFERRY_ONE __a) { __CUFERRY_RETURN(value); } \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR pair(__CUFERRY_PAIR __a) { return {one(__a.x), one(__a.y)}; }
#define __CUFERRY_BINARY(one, pair, value)                                                                      \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_ONE one(__CUFERRY_ONE __a, __CUFERRY_ONE __b) { __CUFERRY_RETURN(value); } \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR pair(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b) {                        \
    return {one(__a.x, __b.x), one(__a.y, __b.y)};                                                              \
  }
#define __CUFERRY_TERNARY(one, pair, value)                                                                  \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_ONE one(__CUFERRY_ONE __a, __CUFERRY_ONE __b, __CUFERRY_ONE __c) {      \
    __CUFERRY_RETURN(value);                                                                                 \
  }                                                                                                          \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR pair(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b, __CUFERRY_PAIR __c) { \
    return {one(__a.x, __b.x, __c.x), one(__a.y, __b.y, __c.y)};                                             \
  }
// The same, where a GPU with instructions for pairs of halves computes `packed` from the vectors __x, __y and __z.
#ifdef __CUFERRY_NATIVE_HALF
#define __CUFERRY_PACKED(a, b, c, packed)                                             \
  if (!__CUFERRY_FORMAT::__has_float_denormals) {                                     \
    const auto __x = __builtin_bit_cast(__cuferry::TwoHalves, __CUFERRY_PAIR_RAW(a)); \
    const auto __y = __builtin_bit_cast(__cuferry::TwoHalves, __CUFERRY_PAIR_RAW(b)); \
    const auto __z = __builtin_bit_cast(__cuferry::TwoHalves, __CUFERRY_PAIR_RAW(c)); \
    return __builtin_bit_cast(__CUFERRY_PAIR_RAW, packed);                            \
  }
#else
#define __CUFERRY_PACKED(a, b, c, packed)
#endif
// The same, where PTX's instruction `name` computes it.
#ifdef __CUFERRY_HALF_IN_PTX
#define __CUFERRY_WORD(pair) __builtin_bit_cast(unsigned, __CUFERRY_PAIR_RAW(pair))
#define __CUFERRY_PAIRS(name, a, b, c, packed)                                                                 \
  return __builtin_bit_cast(__CUFERRY_PAIR_RAW, __cuferry::name##_pairs(__CUFERRY_FORMAT(), __CUFERRY_WORD(a), \
                                                                        __CUFERRY_WORD(b), __CUFERRY_WORD(c)));
#else
#define __CUFERRY_PAIRS(name, a, b, c, packed) __CUFERRY_PACKED(a, b, c, packed)
#endif
#define __CUFERRY_PACKED_BINARY(one, pair, value, packed)                                                       \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_ONE one(__CUFERRY_ONE __a, __CUFERRY_ONE __b) { __CUFERRY_RETURN(value); } \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR pair(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b) {                        \
    packed return {one(__a.x, __b.x), one(__a.y, __b.y)};                                                       \
  }
#define __CUFERRY_OPERATION(name, op)                                                             \
  __CUFERRY_PACKED_BINARY(__h##name, __h##name##2,                                                \
                          __CUFERRY_NARROWED(__cuferry::widened(__a) op __cuferry::widened(__b)), \
                          __CUFERRY_PAIRS(name, __a, __b, __b, __x op __y))                       \
  __CUFERRY_PACKED_BINARY(__h##name##_rn, __h##name##2_rn, __h##name(__a, __b),                   \
                          __CUFERRY_PAIRS(name, __a, __b, __b, __x op __y))                       \
  __CUFERRY_BINARY(__h##name##_sat, __h##name##2_sat, __cuferry::saturated(__h##name(__a, __b)))
#define __CUFERRY_MATH(name, function) \
  __CUFERRY_UNARY(h##name, h2##name, __CUFERRY_NARROWED(function(__cuferry::widened(__a))))

__CUFERRY_OPERATION(add, +)
__CUFERRY_OPERATION(sub, -)
__CUFERRY_OPERATION(mul, *)
__CUFERRY_BINARY(__hdiv, __h2div, __CUFERRY_NARROWED(__cuferry::widened(__a) / __cuferry::widened(__b)))
__CUFERRY_UNARY(__hneg, __hneg2, __CUFERRY_NARROWED(-__cuferry::widened(__a)))
__CUFERRY_UNARY(__habs, __habs2, __CUFERRY_NARROWED(__builtin_fabsf(__cuferry::widened(__a))))
__CUFERRY_PACKED_BINARY(__hmin, __hmin2, __cuferry::extreme(__a, __b, false, false),
                        __CUFERRY_PACKED(__a, __b, __b, __builtin_elementwise_minimumnum(__x, __y)))
__CUFERRY_PACKED_BINARY(__hmax, __hmax2, __cuferry::extreme(__a, __b, true, false),
                        __CUFERRY_PACKED(__a, __b, __b, __builtin_elementwise_maximumnum(__x, __y)))
__CUFERRY_BINARY(__hmin_nan, __hmin2_nan, __cuferry::extreme(__a, __b, false, true))
__CUFERRY_BINARY(__hmax_nan, __hmax2_nan, __cuferry::extreme(__a, __b, true, true))
__CUFERRY_HOST_INTRINSIC __CUFERRY_ONE __hfma(__CUFERRY_ONE __a, __CUFERRY_ONE __b, __CUFERRY_ONE __c) {
  __CUFERRY_RETURN(__cuferry::fused(__a, __b, __c));
}
__CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR __hfma2(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b, __CUFERRY_PAIR __c) {
  __CUFERRY_PAIRS(fma, __a, __b, __c, __builtin_elementwise_fma(__x, __y, __z))
  return {__hfma(__a.x, __b.x, __c.x), __hfma(__a.y, __b.y, __c.y)};
}
__CUFERRY_TERNARY(__hfma_sat, __hfma2_sat, __cuferry::saturated(__hfma(__a, __b, __c)))
__CUFERRY_TERNARY(__hfma_relu, __hfma2_relu, __hmax_nan(__hfma(__a, __b, __c), __CUFERRY_ONE()))

// a * b + c for pairs taken as complex numbers.
__CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR __hcmadd(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b, __CUFERRY_PAIR __c) {
  return {__hfma(__hneg(__a.y), __b.y, __hfma(__a.x, __b.x, __c.x)), __hfma(__a.y, __b.x, __hfma(__a.x, __b.y, __c.y))};
}

__CUFERRY_MATH(trunc, __builtin_truncf)
__CUFERRY_MATH(ceil, __builtin_ceilf)
__CUFERRY_MATH(floor, __builtin_floorf)
__CUFERRY_MATH(rint, __builtin_rintf)
__CUFERRY_MATH(sqrt, __builtin_sqrtf)
__CUFERRY_MATH(rsqrt, 1 / __builtin_sqrtf)
__CUFERRY_MATH(rcp, 1 /)
__CUFERRY_MATH(log, __builtin_logf)
__CUFERRY_MATH(log2, __builtin_log2f)
__CUFERRY_MATH(log10, __builtin_log10f)
__CUFERRY_MATH(exp, __builtin_expf)
__CUFERRY_MATH(exp2, __builtin_exp2f)
__CUFERRY_MATH(exp10, __builtin_exp10f)
__CUFERRY_MATH(sin, __builtin_sinf)
__CUFERRY_MATH(cos, __builtin_cosf)
__CUFERRY_MATH(tanh, __builtin_tanhf)
__CUFERRY_MATH(tanh_approx, __builtin_tanhf)

// For pairs, a comparison gives 1.0 or 0.0 in each half, a mask of each half, or whether it holds for both.
#define __CUFERRY_COMPARISON(name, holds)                                                         \
  __CUFERRY_HOST_INTRINSIC bool __h##name(__CUFERRY_ONE __a, __CUFERRY_ONE __b) {                 \
    const float __x = __cuferry::widened(__a), __y = __cuferry::widened(__b);                     \
    __CUFERRY_RETURN(holds);                                                                      \
  }                                                                                               \
  __CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR __h##name##2(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b) {  \
    return __CUFERRY_NAME(__floats2, 2_rn)(__h##name(__a.x, __b.x), __h##name(__a.y, __b.y));     \
  }                                                                                               \
  __CUFERRY_HOST_INTRINSIC unsigned __h##name##2_mask(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b) {   \
    return (__h##name(__a.x, __b.x) ? 0xffffu : 0) | (__h##name(__a.y, __b.y) ? 0xffff0000u : 0); \
  }                                                                                               \
  __CUFERRY_HOST_INTRINSIC bool __hb##name##2(__CUFERRY_PAIR __a, __CUFERRY_PAIR __b) {           \
    return __h##name(__a.x, __b.x) && __h##name(__a.y, __b.y);                                    \
  }
// The form that ends in `u` also holds when either side is a NaN.
#define __CUFERRY_RELATION(name, holds) \
  __CUFERRY_COMPARISON(name, holds) __CUFERRY_COMPARISON(name##u, __x != __x || __y != __y || holds)
__CUFERRY_RELATION(eq, __x == __y)
__CUFERRY_RELATION(ne, __x<__y || __x> __y)
__CUFERRY_RELATION(lt, __x < __y)
__CUFERRY_RELATION(le, __x <= __y)
__CUFERRY_RELATION(gt, __x > __y)
__CUFERRY_RELATION(ge, __x >= __y)

__CUFERRY_HOST_INTRINSIC bool __hisnan(__CUFERRY_ONE __a) { return (__a.__x & 0x7fffu) > __CUFERRY_FORMAT::__infinity; }
__CUFERRY_HOST_INTRINSIC __CUFERRY_PAIR __hisnan2(__CUFERRY_PAIR __a) { return __hneu2(__a, __a); }
__CUFERRY_HOST_INTRINSIC int __hisinf(__CUFERRY_ONE __a) {
  return (__a.__x & 0x7fffu) != __CUFERRY_FORMAT::__infinity ? 0 : __a.__x >> 15 ? -1 : 1;
}

#undef __CUFERRY_NARROWED
#undef __CUFERRY_RETURN
#undef __CUFERRY_UNARY
#undef __CUFERRY_BINARY
#undef __CUFERRY_TERNARY
#undef __CUFERRY_PACKED
#undef __CUFERRY_PAIRS
#undef __CUFERRY_WORD
#undef __CUFERRY_PACKED_BINARY
#undef __CUFERRY_OPERATION
#undef __CUFERRY_MATH
#undef __CUFERRY_COMPARISON
#undef __CUFERRY_RELATION
