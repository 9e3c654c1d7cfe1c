// The __nv_atomic_ family, which nvcc has as builtins. Every scope is taken as the widest.
#pragma once

#include "bits.h"

// The orders have the values of the compiler's __ATOMIC_ macros.
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

#define __CUFERRY_ANY_TYPE \
  template <class _Tp>     \
  __CUFERRY_DEVICE
#define __CUFERRY_ORDER_AND_SCOPE int __order, int = __NV_THREAD_SCOPE_SYSTEM
#define __CUFERRY_FETCH(operation)                                                                         \
  __CUFERRY_ANY_TYPE _Tp __nv_atomic_fetch_##operation(_Tp* __address, __cuferry::NotDeduced<_Tp> __value, \
                                                       __CUFERRY_ORDER_AND_SCOPE) {                        \
    return __atomic_fetch_##operation(__address, __value, __order);                                        \
  }                                                                                                        \
  __CUFERRY_ANY_TYPE void __nv_atomic_##operation(_Tp* __address, __cuferry::NotDeduced<_Tp> __value,      \
                                                  __CUFERRY_ORDER_AND_SCOPE) {                             \
    __atomic_fetch_##operation(__address, __value, __order);                                               \
  }
__CUFERRY_FETCH(add)
__CUFERRY_FETCH(sub)
__CUFERRY_FETCH(and)
__CUFERRY_FETCH(or)
__CUFERRY_FETCH(xor)
__CUFERRY_FETCH(min)
__CUFERRY_FETCH(max)

__CUFERRY_ANY_TYPE void __nv_atomic_load(const _Tp* __address, _Tp* __result, __CUFERRY_ORDER_AND_SCOPE) {
  __atomic_load(__address, __result, __order);
}
__CUFERRY_ANY_TYPE _Tp __nv_atomic_load_n(const _Tp* __address, __CUFERRY_ORDER_AND_SCOPE) {
  return __atomic_load_n(__address, __order);
}
__CUFERRY_ANY_TYPE void __nv_atomic_store(_Tp* __address, _Tp* __value, __CUFERRY_ORDER_AND_SCOPE) {
  __atomic_store(__address, __value, __order);
}
__CUFERRY_ANY_TYPE void __nv_atomic_store_n(_Tp* __address, __cuferry::NotDeduced<_Tp> __value,
                                            __CUFERRY_ORDER_AND_SCOPE) {
  __atomic_store(__address, &__value, __order);
}
__CUFERRY_ANY_TYPE void __nv_atomic_exchange(_Tp* __address, _Tp* __value, _Tp* __old, __CUFERRY_ORDER_AND_SCOPE) {
  __atomic_exchange(__address, __value, __old, __order);
}
__CUFERRY_ANY_TYPE _Tp __nv_atomic_exchange_n(_Tp* __address, __cuferry::NotDeduced<_Tp> __value,
                                              __CUFERRY_ORDER_AND_SCOPE) {
  __atomic_exchange(__address, &__value, &__value, __order);
  return __value;
}
__CUFERRY_ANY_TYPE bool __nv_atomic_compare_exchange(_Tp* __address, _Tp* __expected, _Tp* __desired, bool /*weak*/,
                                                     int __success_order, __CUFERRY_ORDER_AND_SCOPE) {
  return __atomic_compare_exchange(__address, __expected, __desired, false, __success_order, __order);
}
__CUFERRY_ANY_TYPE bool __nv_atomic_compare_exchange_n(_Tp* __address, _Tp* __expected,
                                                       __cuferry::NotDeduced<_Tp> __desired, bool /*weak*/,
                                                       int __success_order, __CUFERRY_ORDER_AND_SCOPE) {
  return __atomic_compare_exchange(__address, __expected, &__desired, false, __success_order, __order);
}
__CUFERRY_INTRINSIC void __nv_atomic_thread_fence(__CUFERRY_ORDER_AND_SCOPE) { __atomic_thread_fence(__order); }

#undef __CUFERRY_ANY_TYPE
#undef __CUFERRY_ORDER_AND_SCOPE
#undef __CUFERRY_FETCH
