// The integer intrinsics: bit counting, bit and byte moves, and parts of products.
#pragma once

#include "../../vector_types.h"
#include "bits.h"

__CUFERRY_INTRINSIC int __popc(unsigned __x) { return __builtin_popcount(__x); }
__CUFERRY_INTRINSIC int __popcll(unsigned long long __x) { return __builtin_popcountll(__x); }
__CUFERRY_INTRINSIC int __clz(int __x) { return __builtin_clzg(unsigned(__x), 32); }
__CUFERRY_INTRINSIC int __clzll(long long __x) { return __builtin_clzg((unsigned long long)__x, 64); }
__CUFERRY_INTRINSIC int __ffs(int __x) { return __builtin_ffs(__x); }
__CUFERRY_INTRINSIC int __ffsll(long long __x) { return __builtin_ffsll(__x); }
__CUFERRY_INTRINSIC unsigned __brev(unsigned __x) { return __builtin_bitreverse32(__x); }
__CUFERRY_INTRINSIC unsigned long long __brevll(unsigned long long __x) { return __builtin_bitreverse64(__x); }
__CUFERRY_HOST_INTRINSIC unsigned short __nv_bswap16(unsigned short __x) { return __builtin_bswap16(__x); }
__CUFERRY_HOST_INTRINSIC unsigned __nv_bswap32(unsigned __x) { return __builtin_bswap32(__x); }
__CUFERRY_HOST_INTRINSIC unsigned long long __nv_bswap64(unsigned long long __x) { return __builtin_bswap64(__x); }

// The position of the __offset-th set bit from __base, which counts too: upward if positive, downward if negative.
__CUFERRY_INTRINSIC unsigned __fns(unsigned __mask, unsigned __base, int __offset) {
  return __nvvm_fns(__mask, __base, __offset);
}

// Unlike PTX's prmt, this ignores the top bit of each selector.
__CUFERRY_INTRINSIC unsigned __byte_perm(unsigned __x, unsigned __y, unsigned __selectors) {
  return __nvvm_prmt(__x, __y, __selectors & 0x7777);
}

__CUFERRY_INTRINSIC unsigned __funnelshift_l(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshl(__high, __low, __shift);
}
__CUFERRY_INTRINSIC unsigned __funnelshift_r(unsigned __low, unsigned __high, unsigned __shift) {
  return __builtin_elementwise_fshr(__high, __low, __shift);
}
__CUFERRY_INTRINSIC unsigned __funnelshift_lc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_l(__low, __high, __shift) : __low;
}
__CUFERRY_INTRINSIC unsigned __funnelshift_rc(unsigned __low, unsigned __high, unsigned __shift) {
  return __shift < 32 ? __funnelshift_r(__low, __high, __shift) : __high;
}

__CUFERRY_INTRINSIC int __mulhi(int __a, int __b) { return int((long long)__a * __b >> 32); }
__CUFERRY_INTRINSIC unsigned __umulhi(unsigned __a, unsigned __b) {
  return unsigned((unsigned long long)__a * __b >> 32);
}
__CUFERRY_INTRINSIC long long __mul64hi(long long __a, long long __b) { return (long long)((__int128)__a * __b >> 64); }
__CUFERRY_INTRINSIC unsigned long long __umul64hi(unsigned long long __a, unsigned long long __b) {
  return (unsigned long long)((unsigned __int128)__a * __b >> 64);
}
__CUFERRY_INTRINSIC int __mul24(int __a, int __b) {
  return int(unsigned(int(unsigned(__a) << 8) >> 8) * unsigned(int(unsigned(__b) << 8) >> 8));
}
__CUFERRY_INTRINSIC unsigned __umul24(unsigned __a, unsigned __b) { return (__a & 0xffffff) * (__b & 0xffffff); }

// Averages that cannot overflow: rounded down, and rounded up.
__CUFERRY_INTRINSIC int __hadd(int __a, int __b) { return (__a & __b) + ((__a ^ __b) >> 1); }
__CUFERRY_INTRINSIC int __rhadd(int __a, int __b) { return (__a | __b) - ((__a ^ __b) >> 1); }
__CUFERRY_INTRINSIC unsigned __uhadd(unsigned __a, unsigned __b) { return (__a & __b) + ((__a ^ __b) >> 1); }
__CUFERRY_INTRINSIC unsigned __urhadd(unsigned __a, unsigned __b) { return (__a | __b) - ((__a ^ __b) >> 1); }

__CUFERRY_INTRINSIC unsigned __sad(int __a, int __b, unsigned __sum) {
  return __sum + (unsigned(__cuferry::greater(__a, __b)) - unsigned(__cuferry::lesser(__a, __b)));
}
__CUFERRY_INTRINSIC unsigned __usad(unsigned __a, unsigned __b, unsigned __sum) {
  return __sum + (__cuferry::greater(__a, __b) - __cuferry::lesser(__a, __b));
}

// Dot products of bytes with bytes, and of 16-bit halves with the low or the high pair of bytes.
#if defined(__CUDA_ARCH__) && defined(__CUFERRY_LOWERING__)
#define __CUFERRY_ADD_BYTES(T, type)           \
  asm("dp4a." type "." type " %0, %1, %2, %0;" \
      : "+r"(__sum)                            \
      : "r"(__builtin_bit_cast(T, __a)), "r"(__builtin_bit_cast(T, __b)))
#else
#define __CUFERRY_ADD_BYTES(T, type) \
  __sum = T(unsigned(__sum) + unsigned(__a.x * __b.x + __a.y * __b.y + __a.z * __b.z + __a.w * __b.w))
#endif
#define __CUFERRY_DOT_PRODUCTS(T, type, Bytes, Halves)                   \
  __CUFERRY_INTRINSIC T __dp4a(Bytes __a, Bytes __b, T __sum) {          \
    __CUFERRY_ADD_BYTES(T, type);                                        \
    return __sum;                                                        \
  }                                                                      \
  __CUFERRY_INTRINSIC T __dp2a_lo(Halves __a, Bytes __b, T __sum) {      \
    return T(unsigned(__sum) + unsigned(__a.x * __b.x + __a.y * __b.y)); \
  }                                                                      \
  __CUFERRY_INTRINSIC T __dp2a_hi(Halves __a, Bytes __b, T __sum) {      \
    return T(unsigned(__sum) + unsigned(__a.x * __b.z + __a.y * __b.w)); \
  }                                                                      \
  __CUFERRY_PACKED_DOT(T, __dp4a, Bytes, Bytes)                          \
  __CUFERRY_PACKED_DOT(T, __dp2a_lo, Halves, Bytes)                      \
  __CUFERRY_PACKED_DOT(T, __dp2a_hi, Halves, Bytes)
#define __CUFERRY_PACKED_DOT(T, name, A, B)                                     \
  __CUFERRY_INTRINSIC T name(T __a, T __b, T __sum) {                           \
    return name(__builtin_bit_cast(A, __a), __builtin_bit_cast(B, __b), __sum); \
  }
__CUFERRY_DOT_PRODUCTS(int, "s32", char4, short2)
__CUFERRY_DOT_PRODUCTS(unsigned, "u32", uchar4, ushort2)
#undef __CUFERRY_ADD_BYTES
#undef __CUFERRY_DOT_PRODUCTS
#undef __CUFERRY_PACKED_DOT
