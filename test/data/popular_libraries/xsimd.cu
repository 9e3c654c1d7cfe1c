// nvcc: -Xcompiler -mavx2
// only: x86-64
#include <xsimd/xsimd.hpp>

#include "check.cuh"

__global__ void lanes(int *out) { *out = xsimd::batch<float>::size; }

int main() {
  HOLDS(xsimd::hadd(xsimd::sqrt(xsimd::batch<float>(9))) == 24);
  HOLDS(result_of(lanes) == 8);
  return verdict();
}
