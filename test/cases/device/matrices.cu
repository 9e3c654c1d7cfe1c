// nvcc: -arch=sm_80 -std=c++17
// wmma in each shape, type and layout, against a plain product of small integers.
#include <mma.h>

#include <type_traits>

#include "check.h"

using namespace nvcuda::wmma;

const int STRIDE = 128, SIZE = 32 * STRIDE;

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class Stored, class Sum>
__global__ void multiply(const Stored* a, const Stored* b, Sum* c, layout_t layout) {
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> product, start;
  load_matrix_sync(left, a, STRIDE);
  load_matrix_sync(right, b, STRIDE);
  load_matrix_sync(start, c, STRIDE, layout);
  fill_fragment(product, Sum(1));
  mma_sync(product, left, right, product);
  for (int i = 0; i < product.num_elements; i++) product.x[i] += start.x[i];
  store_matrix_sync(c, product, STRIDE, layout);
}

int small(int n) { return int(scramble(n) % 8) - 4; }
int place(int row, int column, bool by_rows) { return by_rows ? row * STRIDE + column : column * STRIDE + row; }

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class Stored, class Sum, int Packed = 1>
void check_product(layout_t layout) {
  Stored *a = managed<Stored>(SIZE), *b = managed<Stored>(SIZE);
  Sum* c = managed<Sum>(SIZE);
  for (int i = 0; i < SIZE; i++) {
    if constexpr (Packed == 1) {
      a[i] = small(i);
      b[i] = small(SIZE + i);
    } else {
      a[i / 8] |= (small(i) & 15u) << i % 8 * 4;
      b[i / 8] |= (small(SIZE + i) & 15u) << i % 8 * 4;
    }
    c[i] = small(-i);
  }
  multiply<M, N, K, T, LayoutA, LayoutB><<<1, 32>>>(a, b, c, layout);
  finish_kernels();
  for (int i = 0; i < M * N; i++) {
    const int row = i / N, column = i % N, at = place(row, column, layout == mem_row_major);
    int want = 1 + small(-at);
    for (int k = 0; k < K; k++) {
      want += small(place(row, k, std::is_same_v<LayoutA, row_major>)) *
              small(SIZE + place(k, column, std::is_same_v<LayoutB, row_major>));
    }
    CHECK_EQUAL(float(c[at]), want);
  }
}

// Programs that work on an accumulator in place rely on which elements each lane holds.
__global__ void accumulator_layout(float* cells) {
  for (int i = threadIdx.x; i < 256; i += 32) cells[i] = i;
  __syncwarp();
  fragment<accumulator, 16, 16, 16, float> f;
  load_matrix_sync(f, cells, 16, mem_row_major);
  for (int i = 0; i < 8; i++) CHECK_EQUAL(f.x[i], (threadIdx.x / 4 + i / 2 % 2 * 8) * 16 + threadIdx.x % 4 * 2 + i % 2 + i / 4 * 8);
  CHECK_EQUAL(__float_to_tf32(1 + cells[1] / 2048), 1 + 1.f / 1024);
}

struct Places {
  int of[16];
};

// Each element is loaded with its row, and then with its column. `wanted` has 100 * row + column, as lane 13 of an H200 has.
template <class Use, int M, int N, int K, class T, class Stored = T>
__global__ void order_of_elements(Places wanted) {
  constexpr bool accumulates = std::is_same_v<Use, accumulator>;
  __shared__ __align__(32) Stored cells[32 * 32];
  fragment<Use, M, N, K, T, std::conditional_t<accumulates, void, row_major>> f;
#pragma nounroll
  for (int is_column = 0; is_column < 2; is_column++) {
    __syncwarp();
    for (int row = 0; row < 32; row++) cells[row * 32 + threadIdx.x] = float(is_column ? threadIdx.x : row);
    __syncwarp();
    if constexpr (accumulates) load_matrix_sync(f, cells, 32, mem_row_major);
    else load_matrix_sync(f, cells, 32);
    bool agrees = true;
    for (int i = 0; i < f.num_elements; i++) agrees &= float(f.x[i]) == (is_column ? wanted.of[i] % 100 : wanted.of[i] / 100);
    CHECK(agrees || threadIdx.x != 13);
  }
}

int main() {
  order_of_elements<matrix_a, 32, 8, 16, half><<<1, 32>>>({{302, 303, 1102, 1103, 310, 311, 1110, 1111, 1902, 1903, 2702, 2703, 1910, 1911, 2710, 2711}});
  order_of_elements<matrix_b, 16, 16, 16, half><<<1, 32>>>({{203, 303, 1003, 1103, 211, 311, 1011, 1111, 203, 303, 1003, 1103, 211, 311, 1011, 1111}});
  order_of_elements<matrix_b, 8, 32, 16, nv_bfloat16><<<1, 32>>>({{203, 303, 211, 311, 1003, 1103, 1011, 1111, 219, 319, 227, 327, 1019, 1119, 1027, 1127}});
  order_of_elements<matrix_b, 16, 16, 8, precision::tf32, float><<<1, 32>>>({{103, 503, 111, 511}});
  order_of_elements<accumulator, 8, 32, 16, float><<<1, 32>>>({{203, 303, 211, 311, 219, 319, 227, 327}});
  check_product<16, 16, 16, half, row_major, col_major, half, float>(mem_row_major);
  check_product<32, 8, 16, half, col_major, row_major, half, half>(mem_col_major);
  check_product<8, 32, 16, nv_bfloat16, row_major, row_major, nv_bfloat16, float>(mem_row_major);
  check_product<32, 8, 16, signed char, col_major, col_major, signed char, int>(mem_row_major);
  check_product<16, 16, 8, precision::tf32, row_major, row_major, float, float>(mem_col_major);
  check_product<8, 8, 4, double, row_major, col_major, double, double>(mem_row_major);
  check_product<8, 8, 32, experimental::precision::s4, row_major, col_major, unsigned, int, 8>(mem_row_major);
  accumulator_layout<<<1, 32>>>(managed<float>(256));
  return verdict();
}
