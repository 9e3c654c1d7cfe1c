// nvcc:
#include <Random123/philox.h>
#include <Random123/threefry.h>

#include <Random123/boxmuller.hpp>
#include <Random123/uniform.hpp>

#include "check.cuh"

// The first word of each generator's published answer for a zero counter and key.
__host__ __device__ bool is_known_answer() {
  return r123::Philox4x32()({}, {})[0] == 0x6627e8d5 && r123::Philox2x64()({}, {})[0] == 0xca00a0459843d731 &&
         r123::Threefry2x32()({}, {})[0] == 0x6b200159 && r123::u01<float>(1u << 31) == 0.5f;
}
__global__ void generate(int *out) { *out = is_known_answer(); }

int main() {
  HOLDS(is_known_answer() && result_of(generate));
  return verdict();
}
