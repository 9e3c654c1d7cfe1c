// nvcc: -std=c++17 -w
// Names that nvcc finds and clang would not: kernels through their arguments, and what a declaration hides or lacks.
#include "expect.cuh"

namespace grid {
struct Cell { int value; };
__global__ void fill(Cell *cell) { cell->value = 1; }
template <class T> __global__ void fill(Cell *cell, T value) { cell->value = value; }
}

__global__ void mark(void *cell) { *static_cast<int *>(cell) = -1; }
template <int N> __global__ void scale(void *cell) { *static_cast<int *>(cell) = -1; }
template <class T> void launch_all(T *cells) {
  mark<<<1, 1>>>(cells);
  scale<4><<<1, 1>>>(cells + 1);
  [](auto *cell) { set_later<<<1, 1>>>(cell, 5); }(cells + 2);
}
namespace late {
struct Cell { int value; };
__global__ void mark(Cell *cell) { cell->value = 3; }
template <int N> __global__ void scale(Cell *cell) { cell->value = N; }
template <class T> __global__ void set_later(Cell *cell, T value) { cell->value = value; }
}

#ifdef __CUDA_ARCH__
const int step = 6;
template <class T> __device__ int stepped(T base, int step = step) { return base + step; }
namespace outer {
namespace inner {
const int depth = 3;
template <int N> struct Number {
  static const int words = N;
  static __device__ int sum(int words = words, int depth = 2 * depth) { return words + depth; }
};
__device__ int twice(int);
}
}
__device__ int outer::inner::twice(int x, int more) { return 2 * x + more + depth; }
#endif

__global__ void run(int *out) {
#ifdef __CUDA_ARCH__
  out[6] = stepped(0);
  out[7] = outer::inner::Number<1>::sum();
  out[8] = outer::inner::twice(2, 1);
#endif
}

int main() {
  int *out = results();
  fill<<<1, 1>>>(reinterpret_cast<grid::Cell *>(out + 1));
  fill<<<1, 1>>>(reinterpret_cast<grid::Cell *>(out + 2), 2);
  launch_all(reinterpret_cast<late::Cell *>(out + 3));
  run<<<1, 1>>>(out);
  finish_kernels();
  for (int i = 1; i <= 8; ++i) EXPECT(out[i], i);
  return verdict();
}
