// nvcc: --accept-risk=wide-atomics
// Atomics of 64 bits. They are a program of their own, since some GPUs are reported to ignore them.
#include "check.cuh"

typedef unsigned long long Wide;
constexpr Wide unit = 0x1ffffffffull;

__global__ void contend(Wide* cells) {
  atomicAdd(cells, unit);
  atomicMax(cells + 1, unit * threadIdx.x);
  if (atomicCAS(cells + 2, 0, unit) == 0) atomicExch(cells + 3, 5 * unit);
}

int main() {
  Buffer<Wide> cells(4);
  contend<<<4, 128>>>(cells.data());
  const Wide right[] = {512 * unit, 127 * unit, unit, 5 * unit};
  expect_each("add, max, CAS and exchange", cells, [&](int i) { return right[i]; });
  return verdict();
}
