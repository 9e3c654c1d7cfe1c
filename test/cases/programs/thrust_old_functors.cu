// nvcc: -std=c++17
// only: cpu
// The function objects that CUDA 12's Thrust had.
#include <thrust/functional.h>

#include <cstdio>
#include <type_traits>

struct Half : thrust::unary_function<int, float> {
  __device__ result_type operator()(argument_type x) const { return x / 2.0f; }
};
static_assert(std::is_same_v<thrust::binary_function<int, char, long>::second_argument_type, char>);

__global__ void apply(float* out) {
  thrust::identity<>()(out[0]) = Half()(3);
  out[1] = thrust::identity<int>()(2.75f);
}

int main() {
  float* out = nullptr;
  cudaMallocManaged(&out, 2 * sizeof(float));
  apply<<<1, 1>>>(out);
  if (cudaDeviceSynchronize() != cudaSuccess || out[0] != 1.5f || out[1] != 2) return 1;
  printf("PASSED\n");
}
