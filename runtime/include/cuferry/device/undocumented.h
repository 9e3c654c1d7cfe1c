// Names that CUDA does not document, but that every source file sees under nvcc and some programs use.
#pragma once

#include "atomics.h"

#define __annotate__(a) __attribute__((a))
#define __location__(a) __annotate__(a)
#define __CUDA_ARCH_HAS_FEATURE__(_FEAT) __CUDA_ARCH_FEAT_##_FEAT

// Each atomic function also has a name that spells its type.
#define __CUFERRY_TYPED(prefix, operation, T)                                    \
  __CUFERRY_INTRINSIC T __##prefix##Atomic##operation(T* __address, T __value) { \
    return atomic##operation(__address, __value);                                \
  }
#define __CUFERRY_TYPED_INTEGER(prefix, T)                                               \
  __CUFERRY_TYPED(prefix, Add, T)                                                        \
  __CUFERRY_TYPED(prefix, Exch, T)                                                       \
  __CUFERRY_TYPED(prefix, Min, T)                                                        \
  __CUFERRY_TYPED(prefix, Max, T)                                                        \
  __CUFERRY_TYPED(prefix, And, T)                                                        \
  __CUFERRY_TYPED(prefix, Or, T)                                                         \
  __CUFERRY_TYPED(prefix, Xor, T)                                                        \
  __CUFERRY_INTRINSIC T __##prefix##AtomicCAS(T* __address, T __expected, T __desired) { \
    return atomicCAS(__address, __expected, __desired);                                  \
  }
__CUFERRY_TYPED_INTEGER(i, int)
__CUFERRY_TYPED_INTEGER(u, unsigned)
__CUFERRY_TYPED_INTEGER(ull, unsigned long long)
__CUFERRY_TYPED(u, Inc, unsigned)
__CUFERRY_TYPED(u, Dec, unsigned)
__CUFERRY_TYPED(ill, Min, long long)
__CUFERRY_TYPED(ill, Max, long long)
__CUFERRY_TYPED(ll, And, long long)
__CUFERRY_TYPED(ll, Or, long long)
__CUFERRY_TYPED(ll, Xor, long long)
__CUFERRY_TYPED(f, Add, float)
__CUFERRY_TYPED(f, Exch, float)
__CUFERRY_TYPED(d, Add, double)
#undef __CUFERRY_TYPED
#undef __CUFERRY_TYPED_INTEGER
