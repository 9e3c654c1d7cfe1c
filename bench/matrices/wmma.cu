// C = A * B from halves to floats, with A by rows and B by columns. builtins.cl has the same kernels for AMD's compiler.
#include <mma.h>

using namespace nvcuda::wmma;
using Left = fragment<matrix_a, 16, 16, 16, half, row_major>;
using Right = fragment<matrix_b, 16, 16, 16, half, col_major>;
using Sums = fragment<accumulator, 16, 16, 16, float>;

// Each warp makes 16 by 16 sums, straight from global memory.
extern "C" __global__ void direct(const half* a, const half* b, float* c, int rows, int columns, int depth) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16, column = blockIdx.y * 16;
  Left left;
  Right right;
  Sums sums;
  fill_fragment(sums, 0);
#pragma unroll 1
  for (int k = 0; k < depth; k += 16) {
    if (row >= rows) continue;
    load_matrix_sync(left, a + row * depth + k, depth);
    load_matrix_sync(right, b + column * depth + k, depth);
    mma_sync(sums, left, right, sums);
  }
  if (row < rows) store_matrix_sync(c + row * columns + column, sums, columns, mem_row_major);
}

// Four warps make 32 by 32 sums each, from tiles in shared memory.
extern "C" __global__ void __launch_bounds__(128) tiled(const half* a, const half* b, float* c, int columns, int depth) {
  __shared__ __align__(32) half tiles[2][64][40];
  const int row = threadIdx.x / 64 * 32, column = threadIdx.x / 32 % 2 * 32;
  Sums sums[2][2];
  for (int i = 0; i < 4; ++i) fill_fragment(sums[i / 2][i % 2], 0);
#pragma unroll 1
  for (int k = 0; k < depth; k += 32) {
    for (int i = 0; i < 2; ++i) {
      const int line = threadIdx.x / 4 + 32 * i, along = threadIdx.x % 4 * 8;
      *(int4*)&tiles[0][line][along] = *(const int4*)(a + (blockIdx.x * 64 + line) * depth + along + k);
      *(int4*)&tiles[1][line][along] = *(const int4*)(b + (blockIdx.y * 64 + line) * depth + along + k);
    }
    __syncthreads();
    for (int step = 0; step < 32; step += 16) {
      Left left[2];
      Right right[2];
      for (int i = 0; i < 2; ++i) {
        load_matrix_sync(left[i], &tiles[0][row + 16 * i][step], 40);
        load_matrix_sync(right[i], &tiles[1][column + 16 * i][step], 40);
      }
      for (int i = 0; i < 4; ++i) mma_sync(sums[i / 2][i % 2], left[i / 2], right[i % 2], sums[i / 2][i % 2]);
    }
    __syncthreads();
  }
  c += (blockIdx.x * 64 + row) * columns + blockIdx.y * 64 + column;
  for (int i = 0; i < 4; ++i) {
    store_matrix_sync(c + i / 2 * 16 * columns + i % 2 * 16, sums[i / 2][i % 2], columns, mem_row_major);
  }
}
