// The primitives for asynchronous copies to shared memory. A copy finishes at once, so nothing is ever pending.
#ifndef _CUDA_PIPELINE_PRIMITIVES_H_
#define _CUDA_PIPELINE_PRIMITIVES_H_

#ifdef __CUDACC_RTC__
#include "cuferry/rtc/integers.h"
#else
#include <stdint.h>
#endif

#ifdef __CUDACC__
__CUFERRY_DEVICE void __pipeline_memcpy_async(void* __restrict__ __to, const void* __restrict__ __from, size_t __size,
                                              size_t __zeroed = 0) {
  __cuferry::copy_and_zero(__to, __from, __size - __zeroed, __size);
}
__CUFERRY_DEVICE void __pipeline_commit() {}
__CUFERRY_DEVICE void __pipeline_wait_prior(size_t) {}
__CUFERRY_DEVICE void __pipeline_arrive_on(uint64_t*) {}
#endif

#endif
