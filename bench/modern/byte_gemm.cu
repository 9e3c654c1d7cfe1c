// A product of signed bytes on tensor cores, with wmma and with inline PTX.
#include <mma.h>

#include "bench/modern/byte_gemm.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;
using namespace nvcuda::wmma;

// In both kernels, four warps make 32 x 32 sums each.
__global__ void with_wmma(int* out, const std::int8_t* a, const std::int8_t* b, int side) {
  const int row = blockIdx.y * 64 + threadIdx.x / 64 * 32, column = blockIdx.x * 64 + threadIdx.x / 32 % 2 * 32;
  fragment<matrix_a, 16, 16, 16, signed char, row_major> left[2];
  fragment<matrix_b, 16, 16, 16, signed char, col_major> right[2];
  fragment<accumulator, 16, 16, 16, int> sums[4];
  for (auto& sum : sums) fill_fragment(sum, 0);
  for (int k = 0; k < side; k += 16) {
    for (int i = 0; i < 2; ++i) {
      load_matrix_sync(left[i], a + (row + 16 * i) * side + k, side);
      load_matrix_sync(right[i], b + (column + 16 * i) * side + k, side);
    }
    for (int i = 0; i < 4; ++i) mma_sync(sums[i], left[i / 2], right[i % 2], sums[i]);
  }
  for (int i = 0; i < 4; ++i) {
    store_matrix_sync(out + (row + i / 2 * 16) * side + column + i % 2 * 16, sums[i], side, mem_row_major);
  }
}

__device__ void load_matrices(unsigned (&x)[4], const void* row) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(row))));
}

__global__ void in_ptx(int* out, const std::int8_t* a, const std::int8_t* b, int side) {
  __shared__ __align__(16) int a_tile[64][36], b_tile[64][36];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32, y = warp / 2 * 32, x = warp % 2 * 32;
  int sums[4][4][2] = {};
  for (int start = 0; start < side; start += 128) {
    for (int i = warp; i < 64; i += 4) {
      a_tile[i][lane] = reinterpret_cast<const int*>(a + (blockIdx.y * 64 + i) * side + start)[lane];
      b_tile[i][lane] = reinterpret_cast<const int*>(b + (blockIdx.x * 64 + i) * side + start)[lane];
    }
    __syncthreads();
    for (int k = 0; k < 32; k += 4) {
      unsigned left[4], right[4];
      load_matrices(left, &a_tile[y + lane][k]);
      load_matrices(right, &b_tile[x + lane][k]);
#pragma unroll
      for (int i = 0; i < 16; ++i) {
        asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
            : "+r"(sums[i / 4][i % 4][0]), "+r"(sums[i / 4][i % 4][1])
            : "r"(left[i / 4]), "r"(right[i % 4]));
      }
    }
    __syncthreads();
  }
  out += (blockIdx.y * 64 + y + lane / 4) * side + blockIdx.x * 64 + x + lane % 4 * 2;
#pragma unroll
  for (int i = 0; i < 32; ++i) out[i / 8 * 8 * side + i / 2 % 4 * 8 + i % 2] = sums[i / 8][i / 2 % 4][i % 2];
}

int main() {
  const ByteGemm problem;
  const int side = problem.side;
  const DeviceArray<std::int8_t> a(problem.a), b(problem.b);
  const auto style = [&](const char* name, auto kernel) {
    measure_style<int>(name, problem, side * side, [&](auto& out) {
      kernel<<<dim3(side / 64, side / 64), 128>>>(out.data(), a.data(), b.data(), side);
    });
  };
  style("wmma", with_wmma);
  style("ptx", in_ptx);
}
