// libcu++ and CUB take the compiler for NVRTC.
#include <cub/block/block_reduce.cuh>
#include <cuda/atomic>
#include <cuda/std/array>
#include <cuda/std/cmath>
#include <cuda/std/complex>
#include <cuda/std/cstdint>
#include <cuda/std/limits>
#include <cuda/std/tuple>

extern "C" __global__ void compute(int* result) {
  const cuda::std::array<cuda::std::int32_t, 2> terms{7, cuda::std::numeric_limits<unsigned char>::digits};
  *result = cub::BlockReduce<int, 1>().Sum(terms[0] + terms[1]) + int(abs(cuda::std::complex<float>(3, 4)));
  cuda::atomic_ref<int, cuda::thread_scope_device>(*result) += cuda::std::get<1>(cuda::std::make_tuple(1, 18));
  *result += int(cuda::std::sqrt(16.0f + threadIdx.x));
}
