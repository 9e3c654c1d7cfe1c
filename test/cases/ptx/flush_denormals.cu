// nvcc: -ftz=true
// Single-precision denormals count as zero and double-precision ones do not, also side by side in one kernel.
#include "check.cuh"

__device__ float floats[] = {1e-40f, -1e-40f, 1e-20f, 1e30f, -100.0f};
__device__ double doubles[] = {1e-310, 1e-160, 1e-40};

__device__ void check_floats() {
  EXPECT(__float_as_uint(floats[0]) != 0);
  EXPECT(floats[0] == 0 && !(floats[1] < 0));
  EXPECT(__float_as_uint(floats[0] * floats[3]) == 0 && __float_as_uint(floats[1] * floats[3]) == 0x80000000);
  EXPECT(__float_as_uint(floats[2] * floats[2]) == 0 && __float_as_uint(floats[2] / floats[3] * 1e10f) == 0);
  EXPECT(__float_as_uint(sqrtf(floats[0])) == 0 && __float_as_uint(expf(floats[4])) == 0);
}

__global__ void only_floats() { check_floats(); }

__global__ void both() {
  check_floats();
  EXPECT(doubles[0] * 1e300 > 0 && doubles[1] * doubles[1] > 0);
  EXPECT(__float_as_uint((float)doubles[2]) == 0 && (double)floats[0] == 0);
}

int main() {
  only_floats<<<1, 32>>>();
  both<<<1, 32>>>();
  return finish();
}
