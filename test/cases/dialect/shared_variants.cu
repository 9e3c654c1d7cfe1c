// nvcc:
// __shared__ objects with constructors, bounds and a redundant __device__: in templates, macros and at file scope.
#include "expect.cuh"

#define ON_DEVICE __device__
#define SCRATCH(type, name) ON_DEVICE __shared__ type name

__device__ int constructed;
struct Counted {
  int value = 1;
  __device__ Counted() { atomicAdd(&constructed, 1); }
  __device__ ~Counted() { atomicAdd(&constructed, 1); }
};
struct Defaulted { int value = 3; };
__shared__ Defaulted everywhere;

template <class T> __device__ T &one_per_block() {
  __shared__ T object;
  return object;
}

template <class T, int N> __global__ void exchange(int *out) {
  __shared__ T slots[N];
  SCRATCH(int, last);
  const auto put = [=](int value) { slots[threadIdx.x].value = value; };
  put(threadIdx.x + blockIdx.x);
  if (threadIdx.x == N - 1) last = one_per_block<T>().value = everywhere.value = 100;
  __syncthreads();
  atomicAdd(out, slots[N - 1 - threadIdx.x].value + last + one_per_block<T>().value + everywhere.value);
}

// With a bound it is static memory, and does not overlap the dynamic.
template <int N> __global__ void bounded(int *out) {
  extern __shared__ int fixed[N];
  extern __shared__ int dynamic[];
  fixed[threadIdx.x] = 1;
  dynamic[threadIdx.x] = 20;
  __syncthreads();
  atomicAdd(out, fixed[N - 1 - threadIdx.x] + dynamic[N - 1 - threadIdx.x]);
}

int main() {
  int *out = results();
  exchange<Counted, 4><<<2, 4>>>(out);
  exchange<Defaulted, 2><<<1, 2>>>(out + 1);
  bounded<4><<<1, 4, 4 * sizeof(int)>>>(out + 2);
  finish_kernels();
  EXPECT(out[0], 2416);
  EXPECT(out[1], 601);
  EXPECT(out[2], 84);
  int calls = -1;
  cudaMemcpyFromSymbol(&calls, constructed, sizeof calls);
  EXPECT(calls, 0);
  return verdict();
}
