// Built twice, with -DSIDE=0 and -DSIDE=1. Each side calls the other, directly and through pointers.
#include <cuda_fp16.h>

#include <cstdio>

struct Record {
  char tag;
  double weight;
  float more[3];
};
using Mix = Record (*)(Record, float, signed char, bool, __half, const int*);

template <int Side>
__device__ Record mix(Record r, float f, signed char c, bool b, __half h, const int* p);
template <int Side>
__device__ Mix pointer_to_mix();
template <int Side>
__device__ int count_right();

template <>
__device__ Record mix<SIDE>(Record r, float f, signed char c, bool b, __half h, const int* p) {
  r.weight += f * c;
  r.more[2] = b ? __half2float(h) + *p : 0;
  return r;
}

template <>
__device__ Mix pointer_to_mix<SIDE>() {
  return mix<SIDE>;
}

template <>
__device__ int count_right<SIDE>() {
  const int seven = 7;
  const Record start{'x', 1, {}};
  const auto is_right = [](Record r) { return r.tag == 'x' && r.weight == -4 && r.more[2] == 7.5f; };
  volatile Mix own = mix<SIDE>;
  return is_right(mix<1 - SIDE>(start, 2.5f, -2, true, 0.5f, &seven)) +
         is_right(pointer_to_mix<1 - SIDE>()(start, 2.5f, -2, true, 0.5f, &seven)) +
         is_right(own(start, 2.5f, -2, true, 0.5f, &seven));
}

#if SIDE == 0
__global__ void run(int* out) { *out = count_right<0>() + count_right<1>(); }

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof *out);
  run<<<1, 1>>>(out);
  puts(cudaDeviceSynchronize() == cudaSuccess && *out == 6 ? "PASSED" : "FAILED");
}
#endif
