// nvcc:
// Recursion, function pointers and virtual functions in a kernel.
#include "check.cuh"

__device__ __noinline__ int paths(int steps) { return steps < 2 ? 1 : paths(steps - 1) + paths(steps - 2); }

__device__ int twice(int x) { return 2 * x; }
__device__ int negated(int x) { return -x; }
__device__ int (*choices[])(int) = {twice, negated};

struct Shape {
  __device__ virtual int corners() const { return 0; }
};
struct Square : Shape {
  __device__ int corners() const override { return 4; }
};

__device__ __noinline__ int corners_of(const Shape& shape) { return shape.corners(); }

int main() {
  EXPECT_SAME(int, paths(t % 3 + 3), t % 3 == 0 ? 3 : t % 3 == 1 ? 5 : 8);
  EXPECT_SAME(int, choices[t % 2](t), t % 2 ? -t : 2 * t);
  EXPECT_SAME(int, t % 2 ? corners_of(Square()) : corners_of(Shape()), t % 2 * 4);
  return verdict();
}
