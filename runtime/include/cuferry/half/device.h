// Shuffles, cache hints and atomics for the types of a 16-bit family. A part of family.h.

__CUFERRY_SHUFFLES(__CUFERRY_ONE)
__CUFERRY_SHUFFLES(__CUFERRY_PAIR)
__CUFERRY_CACHE_HINTS(__CUFERRY_ONE)
__CUFERRY_CACHE_HINTS(__CUFERRY_PAIR)

__CUFERRY_INTRINSIC __CUFERRY_ONE atomicAdd(__CUFERRY_ONE* __address, __CUFERRY_ONE __value) {
  return __cuferry::atomic_update(__address, [&](__CUFERRY_ONE __old) { return __hadd(__old, __value); });
}
__CUFERRY_INTRINSIC __CUFERRY_PAIR atomicAdd(__CUFERRY_PAIR* __address, __CUFERRY_PAIR __value) {
  return __cuferry::atomic_update(__address, [&](__CUFERRY_PAIR __old) { return __hadd2(__old, __value); });
}
