// The classic atomic functions, in each scope.
// clang gives all scopes of NVPTX the widest one, which is correct for each.
#pragma once

#include "../../vector_types.h"
#include "bits.h"

namespace __cuferry {

template <class _Tp>
__CUFERRY_DEVICE _Tp compare_and_swap(_Tp* __address, _Tp __expected, _Tp __desired) {
  typedef BitsOf<_Tp> _Bits;
  return bit_cast<_Tp>(__sync_val_compare_and_swap(reinterpret_cast<_Bits*>(__address), bit_cast<_Bits>(__expected),
                                                   bit_cast<_Bits>(__desired)));
}

// Replaces the value at __address by __update of it, and returns the old value.
template <class _Tp, class _Update>
__CUFERRY_DEVICE _Tp atomic_update(_Tp* __address, _Update __update) {
  typedef BitsOf<_Tp> _Bits;
  _Bits* const __cell = reinterpret_cast<_Bits*>(__address);
  _Bits __seen = *__cell, __expected;
  do {
    __expected = __seen;
    __seen = compare_and_swap(__cell, __expected, bit_cast<_Bits>(__update(bit_cast<_Tp>(__expected))));
  } while (__seen != __expected);
  return bit_cast<_Tp>(__seen);
}

template <class _Tp, bool = sizeof(_Tp) == 16 && alignof(_Tp) >= 16 && __is_trivially_copyable(_Tp)>
struct WideAtomic {};
template <class _Tp>
struct WideAtomic<_Tp, true> : Identity<_Tp> {};

}  // namespace __cuferry

#define __CUFERRY_ATOMIC(name, T, builtin) \
  __CUFERRY_INTRINSIC T name(T* __address, T __value) { return builtin(__address, __value, __ATOMIC_RELAXED); }
#define __CUFERRY_ATOMIC_CAS(scope, T)                                              \
  __CUFERRY_INTRINSIC T atomicCAS##scope(T* __address, T __expected, T __desired) { \
    return __cuferry::compare_and_swap(__address, __expected, __desired);           \
  }
#define __CUFERRY_ATOMICS_OF_ANY_INTEGER(scope, T)          \
  __CUFERRY_ATOMIC(atomicMin##scope, T, __atomic_fetch_min) \
  __CUFERRY_ATOMIC(atomicMax##scope, T, __atomic_fetch_max) \
  __CUFERRY_ATOMIC(atomicAnd##scope, T, __atomic_fetch_and) \
  __CUFERRY_ATOMIC(atomicOr##scope, T, __atomic_fetch_or)   \
  __CUFERRY_ATOMIC(atomicXor##scope, T, __atomic_fetch_xor)
#define __CUFERRY_ATOMICS_OF(scope, T)                        \
  __CUFERRY_ATOMICS_OF_ANY_INTEGER(scope, T)                  \
  __CUFERRY_ATOMIC(atomicAdd##scope, T, __atomic_fetch_add)   \
  __CUFERRY_ATOMIC(atomicExch##scope, T, __atomic_exchange_n) \
  __CUFERRY_ATOMIC_CAS(scope, T)
#define __CUFERRY_ATOMICS(scope)                                                                                       \
  __CUFERRY_ATOMICS_OF(scope, int)                                                                                     \
  __CUFERRY_ATOMICS_OF(scope, unsigned)                                                                                \
  __CUFERRY_ATOMICS_OF(scope, unsigned long long)                                                                      \
  __CUFERRY_ATOMICS_OF_ANY_INTEGER(scope, long long)                                                                   \
  __CUFERRY_ATOMIC_CAS(scope, unsigned short)                                                                          \
  __CUFERRY_ATOMIC(atomicSub##scope, int, __atomic_fetch_sub)                                                          \
  __CUFERRY_ATOMIC(atomicSub##scope, unsigned, __atomic_fetch_sub)                                                     \
  __CUFERRY_ATOMIC(atomicAdd##scope, float, __atomic_fetch_add)                                                        \
  __CUFERRY_ATOMIC(atomicAdd##scope, double, __atomic_fetch_add)                                                       \
  __CUFERRY_INTRINSIC unsigned atomicInc##scope(unsigned* __address, unsigned __limit) {                               \
    return __scoped_atomic_fetch_uinc(__address, __limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);                    \
  }                                                                                                                    \
  __CUFERRY_INTRINSIC unsigned atomicDec##scope(unsigned* __address, unsigned __limit) {                               \
    return __scoped_atomic_fetch_udec(__address, __limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);                    \
  }                                                                                                                    \
  __CUFERRY_INTRINSIC float atomicExch##scope(float* __address, float __value) {                                       \
    return __builtin_bit_cast(float, atomicExch(reinterpret_cast<int*>(__address), __builtin_bit_cast(int, __value))); \
  }                                                                                                                    \
  /* A vector is atomic element by element. */                                                                         \
  __CUFERRY_INTRINSIC float2 atomicAdd##scope(float2* __address, float2 __value) {                                     \
    return {atomicAdd(&__address->x, __value.x), atomicAdd(&__address->y, __value.y)};                                 \
  }                                                                                                                    \
  __CUFERRY_INTRINSIC float4 atomicAdd##scope(float4* __address, float4 __value) {                                     \
    return {atomicAdd(&__address->x, __value.x), atomicAdd(&__address->y, __value.y),                                  \
            atomicAdd(&__address->z, __value.z), atomicAdd(&__address->w, __value.w)};                                 \
  }                                                                                                                    \
  template <class _Tp>                                                                                                 \
  __CUFERRY_DEVICE typename __cuferry::WideAtomic<_Tp>::type atomicCAS##scope(_Tp* __address, _Tp __expected,          \
                                                                              _Tp __desired) {                         \
    return __cuferry::compare_and_swap(__address, __expected, __desired);                                              \
  }                                                                                                                    \
  template <class _Tp>                                                                                                 \
  __CUFERRY_DEVICE typename __cuferry::WideAtomic<_Tp>::type atomicExch##scope(_Tp* __address, _Tp __value) {          \
    return __cuferry::atomic_update(__address, [&](_Tp) { return __value; });                                          \
  }
__CUFERRY_ATOMICS()
__CUFERRY_ATOMICS(_block)
__CUFERRY_ATOMICS(_system)

#undef __CUFERRY_ATOMIC
#undef __CUFERRY_ATOMIC_CAS
#undef __CUFERRY_ATOMICS_OF_ANY_INTEGER
#undef __CUFERRY_ATOMICS_OF
#undef __CUFERRY_ATOMICS
