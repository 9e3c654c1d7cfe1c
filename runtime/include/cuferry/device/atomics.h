// The classic atomic functions, in each scope.
#pragma once

#include "../../vector_types.h"
#include "bits.h"

// clang gives every atomic of NVPTX the widest scope, so the section of its function tells lowering of a narrower one.
#define __CUFERRY_SCOPED __attribute__((section(".cuferry.scope.device")))
#define __CUFERRY_SCOPED_block __attribute__((section(".cuferry.scope.block")))
#define __CUFERRY_SCOPED_system

namespace __cuferry {

template <class _Tp>
__CUFERRY_DEVICE __CUFERRY_SCOPED _Tp compare_and_swap(_Tp* __address, _Tp __expected, _Tp __desired) {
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

#define __CUFERRY_ATOMIC(name, scoped, T, builtin) \
  __CUFERRY_INTRINSIC scoped T name(T* __address, T __value) { return builtin(__address, __value, __ATOMIC_RELAXED); }
#define __CUFERRY_ATOMIC_CAS(scope, T)                                                                      \
  __CUFERRY_INTRINSIC __CUFERRY_SCOPED##scope T atomicCAS##scope(T* __address, T __expected, T __desired) { \
    return __sync_val_compare_and_swap(__address, __expected, __desired);                                   \
  }
#define __CUFERRY_ATOMICS_OF_ANY_INTEGER(scope, T)                                   \
  __CUFERRY_ATOMIC(atomicMin##scope, __CUFERRY_SCOPED##scope, T, __atomic_fetch_min) \
  __CUFERRY_ATOMIC(atomicMax##scope, __CUFERRY_SCOPED##scope, T, __atomic_fetch_max) \
  __CUFERRY_ATOMIC(atomicAnd##scope, __CUFERRY_SCOPED##scope, T, __atomic_fetch_and) \
  __CUFERRY_ATOMIC(atomicOr##scope, __CUFERRY_SCOPED##scope, T, __atomic_fetch_or)   \
  __CUFERRY_ATOMIC(atomicXor##scope, __CUFERRY_SCOPED##scope, T, __atomic_fetch_xor)
#define __CUFERRY_ATOMICS_OF(scope, T)                                                 \
  __CUFERRY_ATOMICS_OF_ANY_INTEGER(scope, T)                                           \
  __CUFERRY_ATOMIC(atomicAdd##scope, __CUFERRY_SCOPED##scope, T, __atomic_fetch_add)   \
  __CUFERRY_ATOMIC(atomicExch##scope, __CUFERRY_SCOPED##scope, T, __atomic_exchange_n) \
  __CUFERRY_ATOMIC_CAS(scope, T)
#define __CUFERRY_ATOMICS(scope)                                                                                       \
  __CUFERRY_ATOMICS_OF(scope, int)                                                                                     \
  __CUFERRY_ATOMICS_OF(scope, unsigned)                                                                                \
  __CUFERRY_ATOMICS_OF(scope, unsigned long long)                                                                      \
  __CUFERRY_ATOMICS_OF_ANY_INTEGER(scope, long long)                                                                   \
  __CUFERRY_ATOMIC(atomicSub##scope, __CUFERRY_SCOPED##scope, int, __atomic_fetch_sub)                                 \
  __CUFERRY_ATOMIC(atomicSub##scope, __CUFERRY_SCOPED##scope, unsigned, __atomic_fetch_sub)                            \
  __CUFERRY_ATOMIC(atomicAdd##scope, __CUFERRY_SCOPED##scope, float, __atomic_fetch_add)                               \
  __CUFERRY_ATOMIC(atomicAdd##scope, __CUFERRY_SCOPED##scope, double, __atomic_fetch_add)                              \
  __CUFERRY_INTRINSIC __CUFERRY_SCOPED##scope unsigned atomicInc##scope(unsigned* __address, unsigned __limit) {       \
    return __scoped_atomic_fetch_uinc(__address, __limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);                    \
  }                                                                                                                    \
  __CUFERRY_INTRINSIC __CUFERRY_SCOPED##scope unsigned atomicDec##scope(unsigned* __address, unsigned __limit) {       \
    return __scoped_atomic_fetch_udec(__address, __limit, __ATOMIC_RELAXED, __MEMORY_SCOPE_SYSTEM);                    \
  }                                                                                                                    \
  __CUFERRY_INTRINSIC float atomicExch##scope(float* __address, float __value) {                                       \
    return __builtin_bit_cast(float,                                                                                   \
                              atomicExch##scope(reinterpret_cast<int*>(__address), __builtin_bit_cast(int, __value))); \
  }                                                                                                                    \
  /* A vector is atomic element by element. */                                                                         \
  __CUFERRY_INTRINSIC float2 atomicAdd##scope(float2* __address, float2 __value) {                                     \
    return {atomicAdd##scope(&__address->x, __value.x), atomicAdd##scope(&__address->y, __value.y)};                   \
  }                                                                                                                    \
  __CUFERRY_INTRINSIC float4 atomicAdd##scope(float4* __address, float4 __value) {                                     \
    return {atomicAdd##scope(&__address->x, __value.x), atomicAdd##scope(&__address->y, __value.y),                    \
            atomicAdd##scope(&__address->z, __value.z), atomicAdd##scope(&__address->w, __value.w)};                   \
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
__CUFERRY_ATOMIC_CAS(, unsigned short)

#undef __CUFERRY_SCOPED
#undef __CUFERRY_SCOPED_block
#undef __CUFERRY_SCOPED_system
#undef __CUFERRY_ATOMIC
#undef __CUFERRY_ATOMIC_CAS
#undef __CUFERRY_ATOMICS_OF_ANY_INTEGER
#undef __CUFERRY_ATOMICS_OF
#undef __CUFERRY_ATOMICS
