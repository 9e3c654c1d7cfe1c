// nvcc: -std=c++11
// only: cpu
// libcu++ under a standard that CUDA 12 took, with what C++17 has removed.
#include <cstdio>
#include <cuda/std/array>

int twice(register int x) throw(int) { return 2 * x; }

int main() {
  const cuda::std::array<int, 2> pair{{3, 4}};
  std::puts(twice(pair[1]) == 8 ? "PASSED" : "FAILED");
}
