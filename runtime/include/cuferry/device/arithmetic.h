// The intrinsics with a rounding mode in their name, and those that reinterpret bits.
// Lowering gives the builtins NVIDIA's exact results, and never fuses them with their neighbours.
#pragma once

#include "../../device_types.h"
#include "bits.h"

// CUDA calls the modes rn, rz, ru and rd; PTX, rn, rz, rp and rm.
#define __CUFERRY_ARITHMETIC(mode, ptx, T, t)                                                         \
  __CUFERRY_INTRINSIC T __##t##add_##mode(T __a, T __b) { return __nvvm_add_##ptx##_##t(__a, __b); }  \
  __CUFERRY_INTRINSIC T __##t##sub_##mode(T __a, T __b) { return __nvvm_add_##ptx##_##t(__a, -__b); } \
  __CUFERRY_INTRINSIC T __##t##mul_##mode(T __a, T __b) { return __nvvm_mul_##ptx##_##t(__a, __b); }  \
  __CUFERRY_INTRINSIC T __##t##div_##mode(T __a, T __b) { return __nvvm_div_##ptx##_##t(__a, __b); }  \
  __CUFERRY_INTRINSIC T __##t##rcp_##mode(T __x) { return __nvvm_rcp_##ptx##_##t(__x); }              \
  __CUFERRY_INTRINSIC T __##t##sqrt_##mode(T __x) { return __nvvm_sqrt_##ptx##_##t(__x); }
#define __CUFERRY_FMA(name, T, ...) \
  __CUFERRY_INTRINSIC T name(T __a, T __b, T __c) { return __VA_ARGS__(__a, __b, __c); }
#define __CUFERRY_CONVERSION(name, From, To, builtin) \
  __CUFERRY_INTRINSIC To name(From __x) { return builtin(__x); }
// `word` and `letters` are the integer type in CUDA's names and in the builtins'.
#define __CUFERRY_INTEGER(mode, ptx, Int, word, letters)                                  \
  __CUFERRY_CONVERSION(__float2##word##_##mode, float, Int, __nvvm_f2##letters##_##ptx)   \
  __CUFERRY_CONVERSION(__double2##word##_##mode, double, Int, __nvvm_d2##letters##_##ptx) \
  __CUFERRY_CONVERSION(__##word##2float_##mode, Int, float, __nvvm_##letters##2f_##ptx)   \
  __CUFERRY_CONVERSION(__##word##2double_##mode, Int, double, __nvvm_##letters##2d_##ptx)
#define __CUFERRY_ROUNDED(mode, ptx)                                                         \
  __CUFERRY_ARITHMETIC(mode, ptx, float, f)                                                  \
  __CUFERRY_ARITHMETIC(mode, ptx, double, d)                                                 \
  __CUFERRY_FMA(__fmaf_##mode, float, __nvvm_fma_##ptx##_f)                                  \
  __CUFERRY_FMA(__fmaf_ieee_##mode, float, __cuferry_keep_denormals(), __nvvm_fma_##ptx##_f) \
  __CUFERRY_FMA(__fma_##mode, double, __nvvm_fma_##ptx##_d)                                  \
  __CUFERRY_CONVERSION(__double2float_##mode, double, float, __nvvm_d2f_##ptx)               \
  __CUFERRY_INTEGER(mode, ptx, int, int, i)                                                  \
  __CUFERRY_INTEGER(mode, ptx, unsigned, uint, ui)                                           \
  __CUFERRY_INTEGER(mode, ptx, long long, ll, ll)                                            \
  __CUFERRY_INTEGER(mode, ptx, unsigned long long, ull, ull)
__CUFERRY_ROUNDED(rn, rn)
__CUFERRY_ROUNDED(rz, rz)
__CUFERRY_ROUNDED(ru, rp)
__CUFERRY_ROUNDED(rd, rm)

// Older spellings, which take the mode as an argument.
#define __CUFERRY_BY_MODE(name, ...)                       \
  __mode == cudaRoundNearest  ? __##name##_rn(__VA_ARGS__) \
  : __mode == cudaRoundZero   ? __##name##_rz(__VA_ARGS__) \
  : __mode == cudaRoundPosInf ? __##name##_ru(__VA_ARGS__) \
                              : __##name##_rd(__VA_ARGS__)
#define __CUFERRY_OLD_CONVERSIONS(Int, word)                                                   \
  __CUFERRY_INTRINSIC Int double2##word(double __x, cudaRoundMode __mode = cudaRoundZero) {    \
    return __CUFERRY_BY_MODE(double2##word, __x);                                              \
  }                                                                                            \
  __CUFERRY_INTRINSIC double word##2double(Int __n, cudaRoundMode __mode = cudaRoundNearest) { \
    return __CUFERRY_BY_MODE(word##2double, __n);                                              \
  }
#define __CUFERRY_OLD_ARITHMETIC(name)                                                               \
  __CUFERRY_INTRINSIC double name(double __a, double __b, cudaRoundMode __mode = cudaRoundNearest) { \
    return __CUFERRY_BY_MODE(name, __a, __b);                                                        \
  }
__CUFERRY_OLD_CONVERSIONS(int, int)
__CUFERRY_OLD_CONVERSIONS(unsigned, uint)
__CUFERRY_OLD_CONVERSIONS(long long, ll)
__CUFERRY_OLD_CONVERSIONS(unsigned long long, ull)
__CUFERRY_OLD_ARITHMETIC(dadd)
__CUFERRY_OLD_ARITHMETIC(dsub)
__CUFERRY_OLD_ARITHMETIC(dmul)
__CUFERRY_INTRINSIC double fma(double __a, double __b, double __c, cudaRoundMode __mode) {
  return __CUFERRY_BY_MODE(fma, __a, __b, __c);
}
__CUFERRY_INTRINSIC double float2double(float __x, cudaRoundMode = cudaRoundNearest) { return __x; }

#undef __CUFERRY_ARITHMETIC
#undef __CUFERRY_FMA
#undef __CUFERRY_CONVERSION
#undef __CUFERRY_INTEGER
#undef __CUFERRY_ROUNDED
#undef __CUFERRY_BY_MODE
#undef __CUFERRY_OLD_CONVERSIONS
#undef __CUFERRY_OLD_ARITHMETIC

__CUFERRY_INTRINSIC float __frsqrt_rn(float __x) { return float(1 / __builtin_sqrt(__x)); }

__CUFERRY_INTRINSIC int __float_as_int(float __x) { return __builtin_bit_cast(int, __x); }
__CUFERRY_INTRINSIC unsigned __float_as_uint(float __x) { return __builtin_bit_cast(unsigned, __x); }
__CUFERRY_INTRINSIC float __int_as_float(int __n) { return __builtin_bit_cast(float, __n); }
__CUFERRY_INTRINSIC float __uint_as_float(unsigned __n) { return __builtin_bit_cast(float, __n); }
__CUFERRY_INTRINSIC long long __double_as_longlong(double __x) { return __builtin_bit_cast(long long, __x); }
__CUFERRY_INTRINSIC double __longlong_as_double(long long __n) { return __builtin_bit_cast(double, __n); }
__CUFERRY_INTRINSIC int __double2hiint(double __x) { return int(__double_as_longlong(__x) >> 32); }
__CUFERRY_INTRINSIC int __double2loint(double __x) { return int(__double_as_longlong(__x)); }
__CUFERRY_INTRINSIC double __hiloint2double(int __high, int __low) {
  return __builtin_bit_cast(double, (unsigned long long)unsigned(__high) << 32 | unsigned(__low));
}
