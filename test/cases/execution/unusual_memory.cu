// nvcc: -O2 -arch=sm_80
// Overlapping atomics, indices at the end of their type, large alignments, and rows in a kernel that ignores them.
#include <climits>
#include <cstdint>

#include "../topics.h"
#include "check.h"

// The carry out of the low word must come before the float is added to the high one.
__global__ void wide_then_narrow(unsigned long long* pairs) {
  atomicAdd(pairs + threadIdx.x, static_cast<unsigned long long>(__float_as_uint(1)) << 32);
  atomicAdd(reinterpret_cast<float*>(pairs + threadIdx.x) + 1, 1.0f);
  atomicAdd(pairs + threadIdx.x, 1ull << 55);
}

__global__ void bin_then_float(int* bins, const unsigned char* data) {
  atomicAdd(bins + data[threadIdx.x], __float_as_int(1));
  atomicAdd(reinterpret_cast<float*>(bins) + data[threadIdx.x], 1.0f);
}

__global__ void keys_in_shared(int* out, unsigned first) {
  __shared__ int table[32];
  table[threadIdx.x] = 0;
  __syncthreads();
  const int key = static_cast<int>(first + threadIdx.x);
  if (key < 0) table[static_cast<long long>(key) - INT_MIN] = 1;
  __syncthreads();
  out[threadIdx.x] = table[threadIdx.x];
}

__global__ void falling_keys(int* out, unsigned first) {
  const int key = static_cast<int>(first - threadIdx.x);
  if (key > 0) out[static_cast<long long>(key) - (INT_MAX - 31)] = 1;
}

__global__ void aligned_local(uintptr_t* out, int index) {
  char pad[24];
  alignas(256) char cells[24];
  pad[index] = cells[index] = 1;
  __syncthreads();
  out[2 * threadIdx.x] = reinterpret_cast<uintptr_t>(cells + index) + pad[index] - cells[index];
}

// Long, with a launch bound, and with no look at threadIdx.y: like a library's kernels.
__global__ __launch_bounds__(64) void ignores_rows(int* total, int seed) {
  unsigned value = seed;
#pragma unroll
  for (int i = 0; i < 40; ++i) value = __shfl_xor_sync(0xffffffff, value, 1 + i % 31) * 3 + i;
  atomicAdd(total, value);
}

int main() {
  TOPIC(wide_then_narrow) {
    auto* pairs = zeroed<unsigned long long>(32);
    wide_then_narrow<<<1, 32>>>(pairs);
    FINISH();
    for (int i = 0; i < 32; ++i) EXPECT(pairs[i] == 0x4080000000000000);
  }

  int* words = zeroed<int>(32);
  TOPIC(bin_then_float) {
    auto* data = zeroed<unsigned char>(32);
    for (int i = 0; i < 32; ++i) data[i] = 31 - i;
    for (int launch = 0; launch < 2; ++launch) {
      cudaMemset(words, 0, 32 * sizeof(int));
      bin_then_float<<<1, 32>>>(words, data);
      FINISH();
      for (int i = 0; i < 32; ++i) EXPECT(words[i] == 0x40000000);
    }
  }

  TOPIC(ends_of_index_types) {
    keys_in_shared<<<1, 32>>>(words, INT_MAX - 3);
    FINISH();
    for (int i = 0; i < 32; ++i) EXPECT(words[i] == (i < 28));
    cudaMemset(words, 0, 32 * sizeof(int));
    falling_keys<<<1, 32>>>(words, 0x80000003);
    FINISH();
    for (int i = 0; i < 32; ++i) EXPECT(words[i] == (i >= 4));
  }

  TOPIC(aligned_local) {
    auto* addresses = zeroed<uintptr_t>(2 * 48);
    aligned_local<<<1, 48>>>(addresses, 0);
    FINISH();
    for (int i = 0; i < 48; ++i) EXPECT(addresses[2 * i] % 256 == 0);
  }

  TOPIC(ignored_rows) {
    unsigned value = 7;
    for (int i = 0; i < 40; ++i) value = value * 3 + i;
    words[0] = 0;
    ignores_rows<<<1, dim3(16, 4)>>>(words, 7);
    FINISH();
    EXPECT(words[0] == 64 * value);
  }
  puts("PASSED");
}
