// LLVM emits every atomic update as relaxed and for one device. This gives the __nv_atomic functions their order,
// by fences, and the scope of the system.
#pragma once
#pragma clang system_header

#define __CUFERRY_ORDERED static __inline__ __attribute__((device, always_inline, nodebug))

// The types that the _system functions take in the place of one of the same size.
template <class _Type, int = sizeof(_Type), bool = __is_signed(_Type)>
struct __cuferry_atomic_types {
  typedef unsigned __bits, __sum, __number;
};
template <class _Type>
struct __cuferry_atomic_types<_Type, 8, false> {
  typedef unsigned long long __bits, __sum, __number;
};
template <class _Type>
struct __cuferry_atomic_types<_Type, 4, true> {
  typedef unsigned __bits;
  typedef _Type __sum, __number;
};
template <class _Type>
struct __cuferry_atomic_types<_Type, 8, true> {
  typedef unsigned long long __bits, __sum;
  typedef long long __number;
};
template <>
struct __cuferry_atomic_types<double> {
  typedef unsigned long long __bits;
  typedef double __sum, __number;
};

struct __cuferry_fences {
  int __order, __scope;

  __attribute__((device, always_inline, nodebug)) void __fence_unless(int __other_half) const {
    if (__order == __ATOMIC_RELAXED || __order == __other_half) return;
    if (__scope == __MEMORY_SCOPE_WRKGRP) __threadfence_block();
    if (__scope == __MEMORY_SCOPE_DEVICE) __threadfence();
    if (__scope == __MEMORY_SCOPE_SYSTEM) __threadfence_system();
  }
  __attribute__((device, always_inline, nodebug)) __cuferry_fences(int __with, int __in)
      : __order(__with), __scope(__in) {
    __fence_unless(__ATOMIC_ACQUIRE);
  }
  __attribute__((device, always_inline, nodebug)) ~__cuferry_fences() { __fence_unless(__ATOMIC_RELEASE); }
};

#define __CUFERRY_ORDERED_UPDATE(name, function, kind, sign)                                                \
  template <class _Type>                                                                                    \
  __CUFERRY_ORDERED __remove_cv(_Type) __cuferry_fetch##name(_Type* __target, __remove_cv(_Type) __operand, \
                                                             int __order, int __scope) {                    \
    typedef typename __cuferry_atomic_types<__remove_cv(_Type)>::kind _Stored;                              \
    const __cuferry_fences __fences(__order, __scope);                                                      \
    if (__scope == __MEMORY_SCOPE_SYSTEM && sizeof(_Stored) == sizeof(_Type))                               \
      return function((_Stored*)__target, sign(_Stored) __operand);                                         \
    return __scoped_atomic_fetch##name(__target, __operand, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);       \
  }
__CUFERRY_ORDERED_UPDATE(_add, atomicAdd_system, __sum, +)
__CUFERRY_ORDERED_UPDATE(_sub, atomicAdd_system, __sum, -)
__CUFERRY_ORDERED_UPDATE(_and, atomicAnd_system, __bits, +)
__CUFERRY_ORDERED_UPDATE(_or, atomicOr_system, __bits, +)
__CUFERRY_ORDERED_UPDATE(_xor, atomicXor_system, __bits, +)
__CUFERRY_ORDERED_UPDATE(_min, atomicMin_system, __number, +)
__CUFERRY_ORDERED_UPDATE(_max, atomicMax_system, __number, +)

template <class _Type>
__CUFERRY_ORDERED void __cuferry_exchange(_Type* __target, __remove_cv(_Type)* __value, __remove_cv(_Type)* __old,
                                          int __order, int __scope) {
  typedef typename __cuferry_atomic_types<__remove_cv(_Type)>::__bits _Bits;
  const __cuferry_fences __fences(__order, __scope);
  if (__scope == __MEMORY_SCOPE_SYSTEM && sizeof(_Bits) == sizeof(_Type)) {
    *(_Bits*)__old = atomicExch_system((_Bits*)__target, *(_Bits*)__value);
  } else {
    __scoped_atomic_exchange(__target, __value, __old, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
  }
}

#undef __CUFERRY_ORDERED_UPDATE
#undef __CUFERRY_ORDERED

// For <cuferry/atomic_builtins.h>.
#define __CUFERRY_READ_MODIFY_WRITE(name) __cuferry##name
