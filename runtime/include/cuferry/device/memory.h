// Address spaces, and the loads, stores and copies that carry a hint for the GPU's caches.
#pragma once

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

#include "../../vector_types.h"
#include "bits.h"
#include "primitives.h"

__CUFERRY_INTRINSIC unsigned __isGlobal(const void* __address) { return __cuferry_address_space(__address) == 1; }
__CUFERRY_INTRINSIC unsigned __isShared(const void* __address) { return __cuferry_address_space(__address) == 3; }
__CUFERRY_INTRINSIC unsigned __isConstant(const void* __address) { return __cuferry_address_space(__address) == 4; }
__CUFERRY_INTRINSIC unsigned __isLocal(const void* __address) { return __cuferry_address_space(__address) == 5; }
__CUFERRY_INTRINSIC unsigned __isCtaShared(const void* __address) { return __isShared(__address); }
__CUFERRY_INTRINSIC unsigned __isClusterShared(const void* __address) { return __isShared(__address); }
__CUFERRY_INTRINSIC unsigned __isGridConstant(const void* __address) { return __cuferry_is_parameter(__address); }

// A shared address fits in 32 bits, as programs assume. In the other spaces an address is its generic self.
__CUFERRY_INTRINSIC size_t __cvta_generic_to_shared(const void* __address) { return __cuferry_to_shared(__address); }
__CUFERRY_INTRINSIC void* __cvta_shared_to_generic(size_t __offset) {
  return __cuferry_from_shared(unsigned(__offset));
}
__CUFERRY_INTRINSIC unsigned __nvvm_get_smem_pointer(void* __address) { return __cuferry_to_shared(__address); }
#define __CUFERRY_FLAT_SPACE(space)                                                                         \
  __CUFERRY_INTRINSIC size_t __cvta_generic_to_##space(const void* __address) { return size_t(__address); } \
  __CUFERRY_INTRINSIC void* __cvta_##space##_to_generic(size_t __address) { return (void*)__address; }
__CUFERRY_FLAT_SPACE(global)
__CUFERRY_FLAT_SPACE(constant)
__CUFERRY_FLAT_SPACE(local)
__CUFERRY_FLAT_SPACE(grid_constant)
#undef __CUFERRY_FLAT_SPACE

namespace __cuferry {

// Programs poll with the loads that pass by the nearest cache, so those must really read memory each time.
template <class _Tp>
__CUFERRY_DEVICE _Tp load_afresh(const _Tp* __address) {
  typedef typename UnsignedOfSize<(sizeof(_Tp) < 8 ? sizeof(_Tp) : 8)>::type __attribute__((may_alias)) _Word;
  _Word __words[sizeof(_Tp) / sizeof(_Word)];
#pragma unroll
  for (unsigned __i = 0; __i < sizeof(_Tp) / sizeof(_Word); __i++)
    __words[__i] = ((const volatile _Word*)__address)[__i];
  return bit_cast<_Tp>(__words);
}

__CUFERRY_DEVICE void copy_and_zero(void* __to, const void* __from, size_t __copied, size_t __total) {
  __builtin_memcpy(__to, __from, __copied);
  __builtin_memset(static_cast<char*>(__to) + __copied, 0, __total - __copied);
}

}  // namespace __cuferry

// The headers of the 16-bit types use these macros as well.
#define __CUFERRY_LOAD(name, T, load) \
  __CUFERRY_INTRINSIC T name(const T* __address) { return load(__address); }
#define __CUFERRY_STORE(name, T) \
  __CUFERRY_INTRINSIC void name(T* __address, T __value) { *__address = __value; }
#define __CUFERRY_CACHE_HINTS(T)                    \
  __CUFERRY_LOAD(__ldg, T, *)                       \
  __CUFERRY_LOAD(__ldca, T, *)                      \
  __CUFERRY_LOAD(__ldcs, T, *)                      \
  __CUFERRY_LOAD(__ldlu, T, *)                      \
  __CUFERRY_LOAD(__ldcg, T, __cuferry::load_afresh) \
  __CUFERRY_LOAD(__ldcv, T, __cuferry::load_afresh) \
  __CUFERRY_STORE(__stwb, T)                        \
  __CUFERRY_STORE(__stcg, T)                        \
  __CUFERRY_STORE(__stcs, T)                        \
  __CUFERRY_STORE(__stwt, T)

#define __CUFERRY_UP_TO_TWO(T, vector) __CUFERRY_CACHE_HINTS(T) __CUFERRY_CACHE_HINTS(vector##2)
#define __CUFERRY_UP_TO_FOUR(T, vector) __CUFERRY_UP_TO_TWO(T, vector) __CUFERRY_CACHE_HINTS(vector##4)
__CUFERRY_CACHE_HINTS(char)
__CUFERRY_CACHE_HINTS(long)
__CUFERRY_CACHE_HINTS(unsigned long)
__CUFERRY_UP_TO_FOUR(signed char, char)
__CUFERRY_UP_TO_FOUR(unsigned char, uchar)
__CUFERRY_UP_TO_FOUR(short, short)
__CUFERRY_UP_TO_FOUR(unsigned short, ushort)
__CUFERRY_UP_TO_FOUR(int, int)
__CUFERRY_UP_TO_FOUR(unsigned, uint)
__CUFERRY_UP_TO_FOUR(float, float)
__CUFERRY_UP_TO_TWO(long long, longlong)
__CUFERRY_UP_TO_TWO(unsigned long long, ulonglong)
__CUFERRY_UP_TO_TWO(double, double)
#undef __CUFERRY_UP_TO_TWO
#undef __CUFERRY_UP_TO_FOUR

// An asynchronous copy may finish at any time before it is awaited. These finish at once.
#define __CUFERRY_ASYNCHRONOUS_COPY(bytes)                                                                            \
  __CUFERRY_INTRINSIC void __nv_memcpy_async_shared_global_##bytes(void* __to, const void* __from, unsigned __size) { \
    __cuferry::copy_and_zero(__to, __from, __size, bytes);                                                            \
  }
__CUFERRY_ASYNCHRONOUS_COPY(4)
__CUFERRY_ASYNCHRONOUS_COPY(8)
__CUFERRY_ASYNCHRONOUS_COPY(16)
#undef __CUFERRY_ASYNCHRONOUS_COPY

__CUFERRY_INTRINSIC void* __nv_associate_access_property(const void* __address, unsigned long long) {
  return const_cast<void*>(__address);
}
