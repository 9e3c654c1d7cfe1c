// A product of halves on tensor cores, in the ways that people write it.
#include <mma.h>

#include "bench/modern/gemm.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;
using namespace nvcuda::wmma;

// A warp makes one fragment, straight from global memory.
template <class LayoutB>
__global__ void from_global(float* out, const half* a, const half* b, int side) {
  const int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * 16;
  const int column = (blockIdx.y * blockDim.y + threadIdx.y) * 16;
  fragment<matrix_a, 16, 16, 16, half, row_major> left;
  fragment<matrix_b, 16, 16, 16, half, LayoutB> right;
  fragment<accumulator, 16, 16, 16, float> sums;
  fill_fragment(sums, 0);
  for (int k = 0; k < side; k += 16) {
    if (row < side && column < side) {
      load_matrix_sync(left, a + row * side + k, side);
      load_matrix_sync(right, b + (std::is_same_v<LayoutB, row_major> ? k * side + column : column * side + k), side);
      mma_sync(sums, left, right, sums);
    }
  }
  if (row < side && column < side) store_matrix_sync(out + row * side + column, sums, side, mem_row_major);
}

template <int Rows, int Columns>
__device__ void copy_tile(half (&tile)[Rows][Columns + 8], const half* from, int side) {
  for (int i = threadIdx.x; i < Rows * Columns / 8; i += blockDim.x) {
    const int row = i / (Columns / 8), column = i % (Columns / 8) * 8;
    *reinterpret_cast<int4*>(&tile[row][column]) = *reinterpret_cast<const int4*>(from + row * side + column);
  }
}

// Eight warps share tiles, and each makes 2 x 4 fragments.
__global__ void through_tiles(float* out, const half* a, const half* b, int side) {
  __shared__ __align__(32) half a_tile[128][40], b_tile[32][136];
  const int warp = threadIdx.x / 32, y = warp / 2 * 32, x = warp % 2 * 64;
  fragment<accumulator, 16, 16, 16, float> sums[2][4];
  for (auto& row : sums) {
    for (auto& sum : row) fill_fragment(sum, 0);
  }
  for (int start = 0; start < side; start += 32) {
    copy_tile<128, 32>(a_tile, a + blockIdx.y * 128 * side + start, side);
    copy_tile<32, 128>(b_tile, b + start * side + blockIdx.x * 128, side);
    __syncthreads();
    for (int k = 0; k < 32; k += 16) {
      fragment<matrix_a, 16, 16, 16, half, row_major> left[2];
      fragment<matrix_b, 16, 16, 16, half, row_major> right[4];
      for (int i = 0; i < 2; ++i) load_matrix_sync(left[i], &a_tile[y + 16 * i][k], 40);
      for (int j = 0; j < 4; ++j) load_matrix_sync(right[j], &b_tile[k][x + 16 * j], 136);
      for (int i = 0; i < 2; ++i) {
        for (int j = 0; j < 4; ++j) mma_sync(sums[i][j], left[i], right[j], sums[i][j]);
      }
    }
    __syncthreads();
  }
  out += (blockIdx.y * 128 + y) * side + blockIdx.x * 128 + x;
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 4; ++j) store_matrix_sync(out + 16 * (i * side + j), sums[i][j], side, mem_row_major);
  }
}

#define LOAD_MATRICES(form, x, address)                                                   \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])                           \
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))))

// Four warps share tiles, and each makes 32 x 32 sums with Turing's instructions.
__global__ void in_ptx(float* out, const half* a, const half* b, int side) {
  __shared__ __align__(16) half a_tile[64][40], b_tile[32][72];
  const int lane = threadIdx.x % 32, y = threadIdx.x / 64 * 32, x = threadIdx.x / 32 % 2 * 32;
  float sums[2][4][4] = {};
  for (int start = 0; start < side; start += 32) {
    copy_tile<64, 32>(a_tile, a + blockIdx.y * 64 * side + start, side);
    copy_tile<32, 64>(b_tile, b + start * side + blockIdx.x * 64, side);
    __syncthreads();
#pragma unroll
    for (int k = 0; k < 32; k += 16) {
      unsigned left[2][4], right[2][4];
#pragma unroll
      for (int i = 0; i < 2; ++i) {
        LOAD_MATRICES("", left[i], &a_tile[y + 16 * i + lane % 16][k + lane / 16 * 8]);
        LOAD_MATRICES(".trans", right[i], &b_tile[k + lane % 16][x + 16 * i + lane / 16 * 8]);
      }
#pragma unroll
      for (int step = 0; step < 16; ++step) {
        const int i = step / 8, j = step / 2 % 4, part = step % 2;
        float* d = sums[i][j];
        asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
            : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
            : "r"(left[i][2 * part]), "r"(left[i][2 * part + 1]), "r"(right[j / 2][j % 2 * 2 + part]));
      }
    }
    __syncthreads();
  }
  out += (blockIdx.y * 64 + y + lane / 4) * side + blockIdx.x * 64 + x + lane % 4 * 2;
#pragma unroll
  for (int n = 0; n < 32; ++n) out[(n / 16 * 16 + n / 2 % 2 * 8) * side + n / 4 % 4 * 8 + n % 2] = sums[n / 16][n / 4 % 4][n % 4];
}

int main() {
  const Gemm problem;
  const int side = problem.side;
  const DeviceArray<HalfBits> a(problem.a), b(problem.b), columns(transposed(problem.b, side));
  const auto style = [&](const char* name, auto kernel, const auto& right, int tile, dim3 block) {
    measure_style<float>(name, problem, side * side, [&](auto& out) {
      kernel<<<dim3(side / tile, side / tile), block>>>(out.data(), reinterpret_cast<const half*>(a.data()),
                                                        reinterpret_cast<const half*>(right.data()), side);
    });
  };
  style("global", from_global<col_major>, columns, 64, {128, 4});
  style("global_rows", from_global<row_major>, b, 64, {128, 4});
  style("tiles", through_tiles, b, 128, 256);
  style("ptx", in_ptx, b, 64, 128);
}
