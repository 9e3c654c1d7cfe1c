// Unsigned atomics in the scopes _block and _system. This precedes clang's prelude.
#pragma once
#pragma clang system_header

// clang's builtins for atomicMin_block and its kin compare unsigned numbers as signed ones.
#define __CUFERRY_UNSIGNED_ATOMIC(name, instruction, Type, constraint)                                         \
  static __inline__ __attribute__((device, always_inline, nodebug)) Type name(Type* __address, Type __value) { \
    asm volatile(instruction " %0, [%1], %2;"                                                                  \
                 : "=" constraint(__value)                                                                     \
                 : "l"(__address), constraint(__value)                                                         \
                 : "memory");                                                                                  \
    return __value;                                                                                            \
  }
#define __CUFERRY_UNSIGNED_ATOMICS(scope, operation)                                                                   \
  __CUFERRY_UNSIGNED_ATOMIC(__cuferry_##scope##_##operation, "atom." #scope "." #operation ".u32", unsigned, "r")      \
  __CUFERRY_UNSIGNED_ATOMIC(__cuferry_##scope##_##operation, "atom." #scope "." #operation ".u64", unsigned long long, \
                            "l")
__CUFERRY_UNSIGNED_ATOMICS(cta, min)
__CUFERRY_UNSIGNED_ATOMICS(cta, max)
__CUFERRY_UNSIGNED_ATOMICS(sys, min)
__CUFERRY_UNSIGNED_ATOMICS(sys, max)
#undef __CUFERRY_UNSIGNED_ATOMICS
#undef __CUFERRY_UNSIGNED_ATOMIC

#define __nvvm_atom_cta_min_gen_ui __cuferry_cta_min
#define __nvvm_atom_cta_min_gen_ull __cuferry_cta_min
#define __nvvm_atom_cta_max_gen_ui __cuferry_cta_max
#define __nvvm_atom_cta_max_gen_ull __cuferry_cta_max
#define __nvvm_atom_sys_min_gen_ui __cuferry_sys_min
#define __nvvm_atom_sys_min_gen_ull __cuferry_sys_min
#define __nvvm_atom_sys_max_gen_ui __cuferry_sys_max
#define __nvvm_atom_sys_max_gen_ull __cuferry_sys_max
