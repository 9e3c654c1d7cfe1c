// The __nv_atomic functions, which are built into nvcc.
#pragma once
#pragma clang system_header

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

#define __CUFERRY_BUILTIN static __inline__ __attribute__((device, always_inline, nodebug))
#define __CUFERRY_GENERIC \
  template <class _Type>  \
  __CUFERRY_BUILTIN
#define __CUFERRY_OPERAND __remove_cv(_Type)
#define __CUFERRY_ORDERING int __order, int __scope = __NV_THREAD_SCOPE_SYSTEM
#define __CUFERRY_SCOPE                                         \
  (__scope <= __NV_THREAD_SCOPE_BLOCK   ? __MEMORY_SCOPE_WRKGRP \
   : __scope < __NV_THREAD_SCOPE_SYSTEM ? __MEMORY_SCOPE_DEVICE \
                                        : __MEMORY_SCOPE_SYSTEM)

#ifndef __CUFERRY_READ_MODIFY_WRITE
#define __CUFERRY_READ_MODIFY_WRITE(name) __scoped_atomic##name
#endif

#define __CUFERRY_UPDATE(name)                                                                                 \
  __CUFERRY_GENERIC __CUFERRY_OPERAND __nv_atomic_fetch##name(_Type* __target, __CUFERRY_OPERAND __operand,    \
                                                              __CUFERRY_ORDERING) {                            \
    return __CUFERRY_READ_MODIFY_WRITE(_fetch##name)(__target, __operand, __order, __CUFERRY_SCOPE);           \
  }                                                                                                            \
  __CUFERRY_GENERIC void __nv_atomic##name(_Type* __target, __CUFERRY_OPERAND __operand, __CUFERRY_ORDERING) { \
    __nv_atomic_fetch##name(__target, __operand, __order, __scope);                                            \
  }
__CUFERRY_UPDATE(_add)
__CUFERRY_UPDATE(_sub)
__CUFERRY_UPDATE(_and)
__CUFERRY_UPDATE(_or)
__CUFERRY_UPDATE(_xor)
__CUFERRY_UPDATE(_min)
__CUFERRY_UPDATE(_max)

__CUFERRY_GENERIC void __nv_atomic_load(_Type* __target, __CUFERRY_OPERAND* __result, __CUFERRY_ORDERING) {
  __scoped_atomic_load(__target, __result, __order, __CUFERRY_SCOPE);
}
__CUFERRY_GENERIC __CUFERRY_OPERAND __nv_atomic_load_n(_Type* __target, __CUFERRY_ORDERING) {
  __CUFERRY_OPERAND __result;
  __nv_atomic_load(__target, &__result, __order, __scope);
  return __result;
}
__CUFERRY_GENERIC void __nv_atomic_store(_Type* __target, __CUFERRY_OPERAND* __value, __CUFERRY_ORDERING) {
  __scoped_atomic_store(__target, __value, __order, __CUFERRY_SCOPE);
}
__CUFERRY_GENERIC void __nv_atomic_store_n(_Type* __target, __CUFERRY_OPERAND __value, __CUFERRY_ORDERING) {
  __nv_atomic_store(__target, &__value, __order, __scope);
}
__CUFERRY_GENERIC void __nv_atomic_exchange(_Type* __target, __CUFERRY_OPERAND* __value, __CUFERRY_OPERAND* __old,
                                            __CUFERRY_ORDERING) {
  __CUFERRY_READ_MODIFY_WRITE(_exchange)(__target, __value, __old, __order, __CUFERRY_SCOPE);
}
__CUFERRY_GENERIC __CUFERRY_OPERAND __nv_atomic_exchange_n(_Type* __target, __CUFERRY_OPERAND __value,
                                                           __CUFERRY_ORDERING) {
  __nv_atomic_exchange(__target, &__value, &__value, __order, __scope);
  return __value;
}
__CUFERRY_GENERIC bool __nv_atomic_compare_exchange(_Type* __target, __CUFERRY_OPERAND* __expected,
                                                    __CUFERRY_OPERAND* __desired, bool /*weak*/, int __success,
                                                    __CUFERRY_ORDERING) {
  return __scoped_atomic_compare_exchange(__target, __expected, __desired, false, __success, __order, __CUFERRY_SCOPE);
}
__CUFERRY_GENERIC bool __nv_atomic_compare_exchange_n(_Type* __target, __CUFERRY_OPERAND* __expected,
                                                      __CUFERRY_OPERAND __desired, bool __weak_form, int __success,
                                                      __CUFERRY_ORDERING) {
  return __nv_atomic_compare_exchange(__target, __expected, &__desired, __weak_form, __success, __order, __scope);
}
__CUFERRY_BUILTIN void __nv_atomic_thread_fence(__CUFERRY_ORDERING) {
  __scoped_atomic_thread_fence(__order, __CUFERRY_SCOPE);
}

#undef __CUFERRY_UPDATE
#undef __CUFERRY_READ_MODIFY_WRITE
#undef __CUFERRY_SCOPE
#undef __CUFERRY_ORDERING
#undef __CUFERRY_OPERAND
#undef __CUFERRY_GENERIC
#undef __CUFERRY_BUILTIN
