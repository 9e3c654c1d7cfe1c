// nvcc: -arch=sm_80
// Names and headers that CUDA does not document, and that programs use all the same, mean what they do under nvcc.
#include <cuda_fp8.h>
#include <curand_kernel.h>
// These parts must follow their wholes.
#include <cuda_fp16.hpp>
#include <curand_globals.h>
#include <curand_normal.h>
#include <curand_philox4x32_x.h>
#include <sm_20_atomic_functions.hpp>

#include "check.h"

struct Totals {
  float sum;
  int least;
  unsigned ring;
  unsigned long long bits;
};

__global__ void use_names(Totals* totals) {
  const int lane = threadIdx.x;
  __fAtomicAdd(&totals->sum, 0.5f);
  __iAtomicMin(&totals->least, 3 - lane);
  __uAtomicInc(&totals->ring, 4);
  __ullAtomicOr(&totals->bits, 1ull << 2 * lane);

  const float2 pair = __internal_halfraw2_to_float2(__nv_cvt_fp8x2_to_halfraw2(0xc23c, __NV_E5M2));
  CHECK(pair.x == 1 && pair.y == -3);

  // The helpers give a generator's own numbers from its bits.
  curandStatePhilox4_32_10_t numbers;
  curand_init(7, lane, 0, &numbers);
  curandStatePhilox4_32_10_t bits = numbers;
  const uint4 first = curand4(&bits), second = curand4(&bits), third = curand4(&bits);
  CHECK_EQUAL(_curand_uniform4(first).z, curand_uniform4(&numbers).z);
  CHECK_NEAR(_curand_uniform(first.x), first.x * CURAND_2POW32_INV_DOUBLE, 1e-7);
  CHECK_NEAR(_curand_box_muller(second.z, second.w).y, curand_normal4(&numbers).w, 1e-5);
  CHECK_NEAR(_curand_box_muller_double(third.x, third.y, third.z, third.w).x, curand_normal2_double(&numbers).x, 1e-12);
}

int main() {
  Totals* totals = managed<Totals>(1);
  use_names<<<1, 32>>>(totals);
  finish_kernels();
  CHECK(totals->sum == 16 && totals->least == -28 && totals->ring == 2 && totals->bits == 0x5555555555555555);
  return verdict();
}
