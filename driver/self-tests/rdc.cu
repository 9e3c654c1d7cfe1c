// nvcc: -rdc=true rdc.other.cu
// Separate compilation: a function and a variable of another file.
#include "check.cuh"

extern __device__ int offset;
__device__ int from_other_file(int x);

int main() {
  const int value = 1000;
  REQUIRE(cudaMemcpyToSymbol(offset, &value, sizeof value));
  EXPECT_SAME(int, from_other_file(t), 1000 + (t ^ 1));
  return verdict();
}
