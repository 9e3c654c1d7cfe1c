// nvcc: -std=c++17 -arch=sm_80
// A project's overloads of CUDA's functions win and lose as against NVIDIA's declarations.
#include <cuda_fp16.h>

#include <ctime>
#include <type_traits>

#include "expect.cuh"

struct Triple { int a, b, c; };

// The usual fallbacks for other types.
template <class T> __device__ T __ldcg(const T *) { return T{7}; }
template <class T> __device__ T __ldg(const T *) { return T{7}; }
template <class T> __device__ void __stcs(T *address, T) { *address = T{7}; }
template <class T> __device__ T atomicAdd(T *, T) { return T{7}; }
template <class T> __device__ T __shfl_xor_sync(unsigned, T, int, int = 32) { return T{7}; }
// These tie with CUDA's in every conversion, and lose for being templates.
template <int Width = 32> __device__ int __popc(unsigned) { return 7; }
template <class T = void> __device__ float __shfl_down_sync(unsigned, float, unsigned, int = 32) { return 7; }
// CUDA has no such overload.
__device__ unsigned short atomicCAS_block(unsigned short *, unsigned short, unsigned short) { return 7; }

__global__ void run(int *out) {
  int *one = out + 32;
  *one = 1;
  __threadfence();
  const Triple *triple = reinterpret_cast<Triple *>(one);
  out[0] = __ldcg(one) + 10 * __ldcg(triple).a;
  out[1] = __ldg(one + 1) + 1 + 10 * __ldg(triple).a;
  __stcs(one + 4, 1);
  __stcs(reinterpret_cast<Triple *>(one + 5), Triple{});
  out[2] = one[4] + 10 * one[5];
  out[3] = atomicAdd(one, 0) + 10 * atomicAdd(reinterpret_cast<short *>(one), short(0));
  out[4] = __shfl_xor_sync(1, 1, 0) + 10 * __shfl_xor_sync(1, Triple{}, 0).a;
  out[5] = __popc(8u) + 10 * __popc<4>(8u);
  out[6] = __shfl_down_sync(1u, 1.0f, 0u) + 10 * atomicCAS_block(reinterpret_cast<unsigned short *>(one), 0, 0);
  out[7] = std::is_same_v<decltype(clock()), clock_t> + 70 * (std::clock() >= 0);
  out[8] = std::is_same_v<decltype(__reduce_add_sync(1, 1)), int> + 70 * __reduce_add_sync(1, 1);
}

int main() {
  int *out = results();
  run<<<1, 1>>>(out);
  finish_kernels();
  for (int i = 0; i < 9; ++i) EXPECT(100 * i + out[i], 100 * i + 71);
  EXPECT(sizeof(j0(1.0f)), sizeof(float));
  return verdict();
}
