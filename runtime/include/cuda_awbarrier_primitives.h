// The C-like functions over an arrive-and-wait barrier in shared memory.
#ifndef _CUDA_AWBARRIER_PRIMITIVES_H_
#define _CUDA_AWBARRIER_PRIMITIVES_H_

#ifdef __CUDACC_RTC__
#include "cuferry/rtc/integers.h"
#else
#include <stdint.h>
#endif

typedef uint64_t __mbarrier_t;
typedef uint64_t __mbarrier_token_t;

#ifdef __CUDACC__
__CUFERRY_HOST_DEVICE uint32_t __mbarrier_maximum_count() { return (1 << 14) - 1; }

__CUFERRY_DEVICE void __mbarrier_init(__mbarrier_t* __barrier, uint32_t __expected) {
  __asm__ volatile("mbarrier.init.b64 [%0], %1;" ::"l"(__barrier), "r"(__expected) : "memory");
}
__CUFERRY_DEVICE void __mbarrier_inval(__mbarrier_t* __barrier) {
  __asm__ volatile("mbarrier.inval.b64 [%0];" ::"l"(__barrier) : "memory");
}

#define __CUFERRY_ARRIVAL(name, instruction)                                                                \
  __CUFERRY_DEVICE __mbarrier_token_t name(__mbarrier_t* __barrier) {                                       \
    __mbarrier_token_t __token;                                                                             \
    __asm__ volatile("mbarrier." instruction ".b64 %0, [%1];" : "=l"(__token) : "l"(__barrier) : "memory"); \
    return __token;                                                                                         \
  }
__CUFERRY_ARRIVAL(__mbarrier_arrive, "arrive")
__CUFERRY_ARRIVAL(__mbarrier_arrive_and_drop, "arrive_drop")
#undef __CUFERRY_ARRIVAL

__CUFERRY_DEVICE uint32_t __mbarrier_token_pending_count(__mbarrier_token_t __token) {
  uint32_t __count;
  __asm__("mbarrier.pending_count.b64 %0, %1;" : "=r"(__count) : "l"(__token));
  return __count;
}

// A try may return before its time is up, so it is the same as a test.
#define __CUFERRY_WAITS(suffix, modifier, Phase, operand)                                                    \
  __CUFERRY_DEVICE bool __mbarrier_test_wait##suffix(__mbarrier_t* __barrier, Phase __phase) {               \
    uint32_t __over;                                                                                         \
    __asm__ volatile("{.reg .pred p; mbarrier.test_wait" modifier ".b64 p, [%1], %2; selp.u32 %0, 1, 0, p;}" \
                     : "=r"(__over)                                                                          \
                     : "l"(__barrier), operand                                                               \
                     : "memory");                                                                            \
    return __over;                                                                                           \
  }                                                                                                          \
  __CUFERRY_DEVICE bool __mbarrier_try_wait##suffix(__mbarrier_t* __barrier, Phase __phase, uint32_t) {      \
    return __mbarrier_test_wait##suffix(__barrier, __phase);                                                 \
  }
__CUFERRY_WAITS(, "", __mbarrier_token_t, "l"(__phase))
__CUFERRY_WAITS(_parity, ".parity", bool, "r"(uint32_t(__phase)))
#undef __CUFERRY_WAITS
#endif

#endif
