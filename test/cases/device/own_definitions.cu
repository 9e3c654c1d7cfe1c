// nvcc: -std=c++17
// only: cpu
// What old programs do: define intrinsics that their GPU lacked, use the withdrawn warp functions, and use std::complex.
#include <algorithm>
#include <complex>

#include "check.h"

using namespace std;

__device__ double atomicAdd(double* address, double value) { return *address -= value; }
__device__ inline double __shfl_down(double value, unsigned, int = 32) { return -value; }
inline int max(int, int) { return 42; }
template <class T>
__device__ T __ldg(const T* address) { return *address; }

__global__ void old_style(double* total, const float* zero) {
  const int lane = threadIdx.x;
  if (lane == 0) CHECK_EQUAL(atomicAdd(total, 2.0), -2);
  CHECK_EQUAL(__shfl_down(1.0, 1), -1);
  CHECK_EQUAL(__shfl_down(lane, 1), lane == 31 ? 31 : lane + 1);
  CHECK_EQUAL(__ballot(lane < 3), 7);
  if (lane >= 16) CHECK_EQUAL(__all(lane > 15) + __shfl(lane + __ldg(zero), 20), 21);
  const complex<float> root = sqrt(complex<float>(-4 + *zero, 0)), turn = exp(root * float(M_PI / 4));
  CHECK_NEAR(abs(turn * root + 2.f), 0, 1e-6);
  const complex<double> huge(3e300 + *zero, 4e300), ratio = complex<double>(-5e300, 10e300) / huge;
  CHECK_NEAR(abs(ratio - complex<double>(1, 2)), 0, 1e-15);
  CHECK(isinf((ratio / complex<double>(*zero)).real()) && isinf((ratio * complex<double>(INFINITY, NAN)).imag()));
  CHECK_EQUAL(min(lane, 5), lane < 5 ? lane : 5);
}

int main() {
  CHECK_EQUAL(max(1, 2), 42);
  old_style<<<1, 32>>>(managed<double>(1), managed<float>(1));
  return verdict();
}
