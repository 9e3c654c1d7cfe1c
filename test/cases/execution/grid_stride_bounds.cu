// nvcc: -O2
// A grid-stride loop runs just the iterations that C++ gives it, whatever the types, the start and the bound.
#include <climits>

#include "check.h"

// Counts the iterations, and sums their indices.
template <class Index, class Bound>
__global__ void visit(unsigned long long* tally, Index first, Bound bound) {
  Index i = first + blockIdx.x * blockDim.x + threadIdx.x;
  do {
    atomicAdd(tally, 1);
    atomicAdd(tally + 1, static_cast<unsigned long long>(i));
    i += gridDim.x * blockDim.x * 4096;
  } while (i < bound);
}

template <class Index, class Bound>
void check(Index first, Bound bound, int blocks, int threads) {
  auto* tally = zeroed<unsigned long long>(2);
  visit<<<blocks, threads>>>(tally, first, bound);
  FINISH();
  unsigned long long count = 0, sum = 0;
  for (unsigned thread = 0; thread < blocks * threads; ++thread) {
    Index i = first + thread;
    do {
      ++count, sum += i;
      i += blocks * threads * 4096u;
    } while (i < bound);
  }
  EXPECT(tally[0] == count && tally[1] == sum);
}

// Each layer is a plane of rows, and all three loops stride.
__global__ void fill(int* cells, int width, int height, int depth) {
  for (int z = blockIdx.z * blockDim.z + threadIdx.z; z < depth; z += gridDim.z * blockDim.z) {
    for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y) {
      int* row = cells + (z * height + y) * width;
      for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x) row[x] += 1;
    }
  }
}

// A block takes every so many rows, and its threads stride over each.
__global__ void add_rows(int* cells, int width, int height) {
  for (int y = blockIdx.y; y < height; y += gridDim.y) {
    int* row = cells + y * width;
    for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x) row[x] += 1;
  }
}

int main() {
  check(-8, 3'000'000u, 2, 32);
  check(-300'000, 3'000'000u, 2, 32);
  check(-300'000, size_t{3'000'000}, 2, 32);
  check(-3'000'000, -5, 3, 17);
  check(-3'000'000, 3'000'000ll, 3, 17);
  check(0u, -1ll, 3, 17);
  check(UINT_MAX - 20, 3'000'000u, 2, 32);
  check(-3'000'000ll, 3'000'000ll, 2, 32);
  check(~0ull - 20, 3'000'000ull, 2, 32);
  // These wrap past the bound once or more before they land on or above it.
  check(0u, UINT_MAX - 500'000, 3, 61);
  check(0, INT_MAX - 500'000, 3, 61);

  const int width = 333, height = 41, depth = 7, count = width * height * depth;
  int* cells = zeroed<int>(count);
  fill<<<dim3(2, 3, 2), dim3(24, 4, 2)>>>(cells, width, height, depth);
  add_rows<<<dim3(2, 5), 32>>>(cells, width, height * depth);
  FINISH();
  for (int i = 0; i < count; ++i) EXPECT(cells[i] == 2);
  puts("PASSED");
}
