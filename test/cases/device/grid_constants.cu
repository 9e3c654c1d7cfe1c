// nvcc: -arch=sm_80
// A __grid_constant__ parameter has one address for all threads, in global memory. Other parameters are local.
#include "check.h"

struct Table {
  int cells[8];
};

enum Space { grid_constant = 3, global = 2, local = 4 };

__device__ __noinline__ int space_of(const void* address) {
  unsigned by_ptx;
  asm("{ .reg .pred p; isspacep.param p, %1; selp.u32 %0, 1, 0, p; }" : "=r"(by_ptx) : "l"(address));
  CHECK_EQUAL(by_ptx, __isGridConstant(address));
  return __isGridConstant(address) + 2 * __isGlobal(address) + 4 * __isLocal(address);
}

__global__ void classify(char, const __grid_constant__ Table fixed, const Table plain, const __grid_constant__ short scalar,
                         const __grid_constant__ bool flag, const __grid_constant__ int unaddressed) {
  const int i = threadIdx.x % 8, copy = scalar;
  CHECK(__isGridConstant(&fixed) && !__isGridConstant(&plain));
  CHECK(space_of(&fixed.cells[i]) == grid_constant && space_of(&scalar) == grid_constant && space_of(&flag) == grid_constant);
  CHECK(space_of(&plain.cells[i]) == local && space_of(&copy) == local && space_of(&device_failures) == global);
  __shared__ const int* handed[64];
  handed[threadIdx.x] = &fixed.cells[i];
  __syncthreads();
  CHECK(handed[threadIdx.x ^ 41] == &fixed.cells[i ^ 1] && *handed[threadIdx.x ^ 41] == 10 + (i ^ 1));
  CHECK(plain.cells[i] == 10 + i && scalar == -5 && flag && unaddressed == 7);
}

int main() {
  const Table table = {{10, 11, 12, 13, 14, 15, 16, 17}};
  classify<<<2, 64>>>(0, table, table, -5, true, 7);
  return verdict();
}
