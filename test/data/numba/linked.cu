// Numba's calls pass a place for the result first, and a bool as a byte.
#include <cuda_runtime.h>

#ifndef __CUFERRY_INTRINSIC
#error These headers are not cuferry's.
#endif

extern "C" __device__ int is_odd(int* result, int n, bool wanted) {
  *result = (n % 2 == 1) == wanted;
  return 0;
}
