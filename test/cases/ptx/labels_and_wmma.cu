// nvcc: -arch=sm_80
// A branch reaches a label in another asm statement, and wmma's instructions agree with mma.h.
#include <cuda_bf16.h>
#include <mma.h>

#include "../topics.h"
#include "check.cuh"

#define UNLESS(condition) asm volatile("{ .reg .pred skips; setp.ne.u32 skips, %0, 0; @skips bra SKIP;" ::"r"(int(condition)))
#define END asm volatile("SKIP: }")

__global__ void branches(volatile int* cells) {
  const int id = threadIdx.x;
  volatile int* own = cells + 4 * id;
  own[0] = own[1] = own[2] = own[3] = 0;
  UNLESS(id & 1);
  own[0] = 7;
  UNLESS(id & 2);
  own[1] = 8;
  END;
  own[2] = 9;
  END;
  EXPECT(own[0] == (id & 1 ? 0 : 7) && own[1] == (id & 3 ? 0 : 8) && own[2] == (id & 1 ? 0 : 9));

  // The statement with the label has operands, and the one with the branch has a result.
  int rounds = 0;
  asm volatile("{ .reg .pred more; .reg .u32 count; mov.u32 count, 0;");
  asm volatile("AGAIN: add.u32 count, count, %0;" ::"r"(id + 1));
  own[3] = own[3] + 1;
  asm volatile("mov.u32 %0, count; setp.lt.u32 more, count, 12; @more bra AGAIN; }" : "=r"(rounds));
  EXPECT(own[3] == (12 + id) / (id + 1) && rounds == own[3] * (id + 1));
}

__device__ int a_at(int row, int k) { return (3 * row + k * k) % 7; }
__device__ int b_at(int k, int column) { return (k + 5 * column + k * column) % 5; }
__device__ int c_at(int row, int column) { return row - 2 * column; }

// Three matrices in shared memory, and the check of D = A * B + C, which takes C's place.
template <class In, class Sum, int M, int N, int K>
struct Product {
  static constexpr int stride = 32;
  alignas(32) In a[stride * stride], b[stride * stride];
  alignas(32) Sum c[stride * stride];

  static __device__ int place(bool by_rows, int row, int column) { return by_rows ? row * stride + column : column * stride + row; }

  __device__ __noinline__ void fill(bool a_by_rows, bool b_by_rows, bool c_by_rows) {
    __syncwarp();
    for (int i = threadIdx.x, j = 0; j < stride; ++j) {
      a[place(a_by_rows, i, j)] = In(float(a_at(i, j)));
      b[place(b_by_rows, i, j)] = In(float(b_at(i, j)));
      c[place(c_by_rows, i, j)] = Sum(float(c_at(i, j)));
    }
    __syncwarp();
  }

  __device__ __noinline__ bool is_right(bool by_rows) const {
    __syncwarp();
    bool right = true;
    for (int i = threadIdx.x; i < M * N; i += 32) {
      int want = c_at(i / N, i % N);
#pragma unroll 1
      for (int k = 0; k < K; ++k) want += a_at(i / N, k) * b_at(k, i % N);
      right &= float(c[place(by_rows, i / N, i % N)]) == want;
    }
    return right;
  }
};

#define R1(r) "{" r "0}"
#define R2(r) "{" r "0, " r "1}"
#define R4(r) "{" r "0, " r "1, " r "2, " r "3}"
#define R8(r) "{" r "0, " r "1, " r "2, " r "3, " r "4, " r "5, " r "6, " r "7}"
#define MULTIPLY(m, width, shape, a_layout, b_layout, c_layout, d_layout, in, sum, types, A, B, C, stride, operation)      \
  asm volatile("{ .reg .b" width " a<8>, b<8>, c<8>;"                                                                      \
               "wmma.load.a.sync.aligned." a_layout "." shape "." in " " A("a") ", [%0]" stride ";"                        \
               "wmma.load.b.sync.aligned." b_layout "." shape "." in " " B("b") ", [%1]" stride ";"                        \
               "wmma.load.c.sync.aligned." c_layout "." shape "." sum " " C("c") ", [%2]" stride ";"                       \
               "wmma.mma" operation ".sync.aligned." a_layout "." b_layout "." shape "." types " " C("c") ", " A("a") ", " B("b") ", " C("c") ";" \
               "wmma.store.d.sync.aligned." d_layout "." shape "." sum " [%2], " C("c") stride "; }" ::"l"(m.a), "l"(m.b), "l"(m.c) \
               : "memory")
#define CHECK(In, Sum, M, N, K, width, a_layout, b_layout, c_layout, d_layout, in, sum, types, A, B, C)                    \
  {                                                                                                                        \
    auto& m = *reinterpret_cast<Product<In, Sum, M, N, K>*>(memory);                                                       \
    m.fill(*a_layout == 'r', *b_layout == 'r', *c_layout == 'r');                                                          \
    MULTIPLY(m, width, "m" #M "n" #N "k" #K, a_layout, b_layout, c_layout, d_layout, in, sum, types, A, B, C, ", 32", ""); \
    EXPECT(m.is_right(*d_layout == 'r'));                                                                                  \
  }

// Lines of 16 bytes, with the strides that hold when none is given.
struct Packed {
  alignas(32) unsigned a[32], b[32];
  alignas(32) int c[64];
};

__global__ void matrices() {
  __shared__ alignas(32) char memory[sizeof(Product<double, double, 8, 8, 4>)];
  CHECK(__half, __half, 32, 8, 16, "32", "col", "row", "col", "row", "f16", "f16", "f16.f16", R8, R8, R4)
  CHECK(__nv_bfloat16, float, 8, 32, 16, "32", "row", "row", "row", "col", "bf16", "f32", "f32.bf16.bf16.f32", R2, R8, R8)
  CHECK(signed char, int, 16, 16, 16, "32", "col", "col", "row", "row", "s8", "s32", "s32.s8.s8.s32", R2, R2, R8)
  CHECK(float, float, 16, 16, 8, "32", "row", "col", "col", "col", "tf32", "f32", "f32.tf32.tf32.f32", R4, R4, R8)
  CHECK(double, double, 8, 8, 4, "64", "col", "row", "row", "row", "f64", "f64", "f64.f64.f64.f64", R1, R1, R2)

  __syncwarp();
  auto& p = *reinterpret_cast<Packed*>(memory);
  const int id = threadIdx.x;
  p.a[id] = 0x9e3779b9 * (id + 1), p.b[id] = 0x85ebca6b * (id + 3), p.c[id] = p.c[id + 32] = 1;
  __syncwarp();
  MULTIPLY(p, "32", "m8n8k32", "row", "col", "row", "row", "s4", "s32", "s32.s4.s4.s32", R1, R1, R2, "", "");
  __syncwarp();
  MULTIPLY(p, "32", "m8n8k128", "row", "col", "row", "row", "b1", "s32", "s32.b1.b1.s32", R1, R1, R2, "", ".and.popc");
  __syncwarp();
  int want = 1;
  for (int word = 0; word < 4; ++word) {
    const unsigned x = p.a[id / 8 * 4 + word], y = p.b[id % 8 * 4 + word];
    for (int shift = 0; shift < 32; shift += 4) want += (int(x << shift) >> 28) * (int(y << shift) >> 28);
    want += __popc(x & y);
  }
  EXPECT(p.c[id] == want);

  // mma.h loads and stores, and PTX multiplies.
  using namespace nvcuda::wmma;
  auto& m = *reinterpret_cast<Product<__half, float, 16, 16, 16>*>(memory);
  m.fill(true, false, true);
  fragment<matrix_a, 16, 16, 16, __half, row_major> a;
  fragment<accumulator, 16, 16, 16, float> c;
  load_matrix_sync(a, m.a, 32);
  load_matrix_sync(c, m.c, 32, mem_row_major);
  unsigned w[8];
  memcpy(w, a.x, sizeof w);
  asm volatile("{ .reg .b32 b<8>; wmma.load.b.sync.aligned.col.m16n16k16.shared.f16 " R8("b") ", [%16], 32;"
               "wmma.mma.sync.aligned.row.col.m16n16k16.f32.f32 {%0, %1, %2, %3, %4, %5, %6, %7},"
               "{%8, %9, %10, %11, %12, %13, %14, %15}, " R8("b") ", {%0, %1, %2, %3, %4, %5, %6, %7}; }"
               : "+f"(c.x[0]), "+f"(c.x[1]), "+f"(c.x[2]), "+f"(c.x[3]), "+f"(c.x[4]), "+f"(c.x[5]), "+f"(c.x[6]), "+f"(c.x[7])
               : "r"(w[0]), "r"(w[1]), "r"(w[2]), "r"(w[3]), "r"(w[4]), "r"(w[5]), "r"(w[6]), "r"(w[7]),
                 "r"(unsigned(__cvta_generic_to_shared(m.b)))
               : "memory");
  store_matrix_sync(m.c, c, 32, mem_col_major);
  EXPECT(m.is_right(false));

  // PTX loads what mma.h multiplies, in the shape whose sums are held by columns.
  auto& wide = *reinterpret_cast<Product<__half, float, 8, 32, 16>*>(memory);
  wide.fill(true, true, true);
  fragment<matrix_a, 8, 32, 16, __half, row_major> few_rows;
  fragment<matrix_b, 8, 32, 16, __half, row_major> b;
  fragment<accumulator, 8, 32, 16, float> d;
  load_matrix_sync(few_rows, wide.a, 32);
#define LOAD(instruction, from, to)                                                                        \
  asm volatile(instruction " {%0, %1, %2, %3, %4, %5, %6, %7}, [%8], 32;"                                  \
               : "=r"(w[0]), "=r"(w[1]), "=r"(w[2]), "=r"(w[3]), "=r"(w[4]), "=r"(w[5]), "=r"(w[6]), "=r"(w[7]) \
               : "l"(from) : "memory");                                                                    \
  memcpy(to.x, w, sizeof w)
  LOAD("wmma.load.b.sync.aligned.row.m8n32k16.f16", wide.b, b);
  LOAD("wmma.load.c.sync.aligned.row.m8n32k16.f32", wide.c, d);
  mma_sync(d, few_rows, b, d);
  store_matrix_sync(wide.c, d, 32, mem_row_major);
  EXPECT(wide.is_right(true));

  // And B of 16 x 16, whose tiles are in another order than A's.
  m.fill(true, false, true);
  fragment<matrix_b, 16, 16, 16, __half, col_major> square;
  load_matrix_sync(c, m.c, 32, mem_row_major);
  LOAD("wmma.load.b.sync.aligned.col.m16n16k16.f16", m.b, square);
  mma_sync(c, a, square, c);
  store_matrix_sync(m.c, c, 32, mem_row_major);
  EXPECT(m.is_right(true));
}

int main() {
  int* cells;
  cudaMalloc(&cells, 32 * 4 * sizeof(int));
  TOPIC(branches) branches<<<1, 32>>>(cells);
  TOPIC(matrices) matrices<<<1, 32>>>();
  return finish();
}
