// nvcc: -arch=sm_90
// The parts of libcu++ that are written in inline PTX: atomics, barriers, asynchronous copies and cuda::ptx.
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/ptx>

#include "check.cuh"

using Barrier = cuda::barrier<cuda::thread_scope_block>;

__device__ int count;
__device__ float total;
__device__ unsigned short largest[2];
__device__ __align__(16) int numbers[256];

__global__ void accumulate() {
  const int n = blockIdx.x * blockDim.x + threadIdx.x;
  numbers[n] = 5 * n;
  cuda::atomic_ref<int, cuda::thread_scope_device>(count).fetch_add(2, cuda::memory_order_relaxed);
  cuda::atomic_ref<float>(total).fetch_add(0.5f);
  cuda::atomic_ref<unsigned short, cuda::thread_scope_device>(largest[n % 2]).fetch_max(n);
}

__global__ void copy_and_check() {
  EXPECT(cuda::atomic_ref<int>(count).load(cuda::memory_order_acquire) == 512 && total == 128);
  EXPECT(largest[0] == 254 && largest[1] == 255);
  EXPECT(cuda::ptx::get_sreg_laneid() == threadIdx.x % 32 && cuda::ptx::bfind(threadIdx.x | 256u) == 8);

  __shared__ __align__(16) int tile[256];
  __shared__ __align__(8) char storage[sizeof(Barrier)];
  Barrier& barrier = *reinterpret_cast<Barrier*>(storage);
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  if (threadIdx.x == 0) cuda::memcpy_async(tile, numbers, cuda::aligned_size_t<16>(192 * sizeof(int)), barrier);
  cuda::memcpy_async(tile + 192 + threadIdx.x, numbers + 192 + threadIdx.x, sizeof(int), barrier);
  barrier.arrive_and_wait();
  for (int i = 255 - threadIdx.x; i >= 0; i -= 64) EXPECT(tile[i] == 5 * i);
}

int main() {
  accumulate<<<4, 64>>>();
  copy_and_check<<<2, 64>>>();
  return finish();
}
