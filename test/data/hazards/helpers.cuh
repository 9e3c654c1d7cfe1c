// A hazard is found where a header has it, whatever calls it.
#pragma once

constexpr unsigned everyone = 0xffffffff;

struct Lock {
  int* word;
  __device__ void take() const {
    while (atomicCAS(word, 0, 1) != 0) {  // error
    }
  }
  __device__ void give() const { atomicExch(word, 0); }
};

template <class T>
__device__ T warp_sum(T value) {
  for (int step = 16; step > 0; step /= 2) value += __shfl_xor_sync(everyone, value, step);  // error
  return value;
}
