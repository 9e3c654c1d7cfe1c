// nvcc: -arch=sm_80
// nvstd::function holds, copies, moves and destroys any callable on either side, and awbarrier orders a block's writes.
#include <cuda_awbarrier.h>

#include <nvfunctional>

#include "check.h"

struct Large {
  int terms[20];
  int* living;
  __host__ __device__ explicit Large(int* count) : terms{7}, living(count) { ++*living; }
  __host__ __device__ Large(const Large& other) : terms{other.terms[0]}, living(other.living) { ++*living; }
  __host__ __device__ ~Large() { --*living; }
  __host__ __device__ int operator()(int x) const { return x + terms[0]; }
};

__host__ __device__ int twice(int x) { return 2 * x; }

__host__ __device__ void use_functions(int offset) {
  int living = 0;
  {
    nvstd::function<int(int)> plain = twice, large = Large(&living), empty;
    nvstd::function<int(int)> closure = [offset](int x) { return x + offset; };
    CHECK(plain(4) == 8 && large(1) == 8 && closure(1) == offset + 1 && empty == nullptr && living == 1);
    empty = large;
    swap(plain, large);
    CHECK(plain(2) == 9 && large(2) == 4 && empty(3) == 10 && living == 2);
  }
  CHECK_EQUAL(living, 0);
}

template <int Size>
struct Counted {
  int* copies;
  char padding[Size];
  __host__ __device__ explicit Counted(int* count) : copies(count) {}
  __host__ __device__ Counted(const Counted& other) : copies(other.copies) { ++*copies; }
  __host__ __device__ Counted(Counted&& other) : copies(other.copies) {}
  __host__ __device__ int operator()() const { return Size; }
};

template <int Size>
__host__ __device__ void move_functions() {
  typedef nvstd::function<int()> Function;
  int copies = 0;
  Function first = Counted<Size>(&copies), second = static_cast<Function&&>(first), third;
  CHECK(!first && second() == Size);
  third = static_cast<Function&&>(second);
  third.swap(first);
  CHECK(first() == Size && !third && copies == 0);
}

__global__ void use_classes() {
  move_functions<1>();
  use_functions(threadIdx.x);
  const nvstd::function<unsigned()> on_device = [] { return threadIdx.x; };
  __shared__ nvcuda::experimental::awbarrier barrier;
  __shared__ unsigned values[64];
  if (threadIdx.x == 0) init(&barrier, blockDim.x);
  __syncthreads();
  values[threadIdx.x] = on_device();
  barrier.arrive_and_wait();
  CHECK_EQUAL(values[63 - threadIdx.x], 63 - threadIdx.x);
}

int main() {
  use_functions(5);
  move_functions<1>();
#ifdef __CUFERRY_LOWERING__
  // With a callable of this size, the same steps crash in CUDA 12.8's header.
  move_functions<200>();
#endif
  use_classes<<<2, 64>>>();
  finish_kernels();
  return verdict();
}
