// One thread's part of a copy that a group makes together.
#pragma once

#ifndef __CUDACC_RTC__
#include <stddef.h>
#endif

#include "../../host_defines.h"

namespace __cuferry {

// Neighbouring threads take neighbouring words.
__CUFERRY_HOST_DEVICE void copy_share(void* __to, const void* __from, size_t __bytes, size_t __rank, size_t __threads) {
  const size_t __word = 4, __whole = __bytes - __bytes % __word;
  for (size_t __at = __rank * __word; __at < __whole; __at += __threads * __word) {
    __builtin_memcpy((char*)__to + __at, (const char*)__from + __at, __word);
  }
  for (size_t __at = __whole + __rank; __at < __bytes; __at += __threads)
    ((char*)__to)[__at] = ((const char*)__from)[__at];
}

}  // namespace __cuferry
