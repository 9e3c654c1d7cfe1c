// Numba's calls pass a place for the result first, and a bool as a byte.
#include <cuda_fp16.h>

#ifdef __CUDA_FP16_HPP__
#error This is the copy of NVIDIA's header that Numba ships.
#endif

extern "C" __device__ int is_odd(int* result, int n, bool wanted) {
  *result = (n % 2 == 1) == wanted;
  return 0;
}
