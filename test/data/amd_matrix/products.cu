// Matrix products in the shapes, layouts and control flow that take different ways through use-matrix-units. Each kernel
// counts its wrong sums. It has three warps with matrices of their own, so that a wave of 64 is whole, and one is not.
#include <cuda_bf16.h>
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;

constexpr int warps = 3, side = 32, stride = 48;
enum Type { f16, bf16, f32, s8, u8, s32 };
enum Name { A, B, C };

// The compiler must not know these.
__device__ int depth = side, one = 1;
__device__ __align__(32) int global_memory[warps][3][side * stride];
__shared__ __align__(32) short shared_memory[warps][2][side * stride];

__device__ int warp() { return threadIdx.x / 32; }
__device__ int lane() { return threadIdx.x % 32; }
// The lines of A and C are rows, and those of B columns. Unsigned bytes use their highest bit.
__device__ int element(Name name, Type type, int line, int along) {
  const unsigned mixed = (((warp() * 3 + name) * side + line) * side + along + 1) * 0x9e3779b9u;
  const unsigned bits = (mixed ^ mixed >> 15) * 0x85ebca6bu >> 24;
  return type == u8 ? bits : type == s8 ? int(bits) - 128 : int(bits % 8) - 4;
}

__device__ __noinline__ void fill(void* memory, Name name, Type type, bool by_lines, float scale) {
  __syncwarp();
#pragma unroll 1
  for (int along = 0; along < side; ++along) {
    const int value = element(name, type, lane(), along), at = by_lines ? lane() * stride + along : along * stride + lane();
    if (type == f16) static_cast<half*>(memory)[at] = value * scale;
    if (type == bf16) static_cast<nv_bfloat16*>(memory)[at] = value * scale;
    if (type == f32) static_cast<float*>(memory)[at] = value * scale;
    if (type == s8 || type == u8) static_cast<char*>(memory)[at] = value;
    if (type == s32) static_cast<int*>(memory)[at] = value;
  }
  __syncwarp();
}
template <class T>
__device__ T* in_global(Name name, Type type, bool by_lines = true, float scale = 1) {
  fill(global_memory[warp()][name], name, type, by_lines, scale);
  return reinterpret_cast<T*>(global_memory[warp()][name]);
}
template <class T>
__device__ T* in_shared(Name name, Type type, bool by_lines = true) {
  fill(shared_memory[warp()][name], name, type, by_lines, 1);
  return reinterpret_cast<T*>(shared_memory[warp()][name]);
}

__device__ __noinline__ int dot(Type a, Type b, int row, int column, int from, int to) {
  int sum = 0;
#pragma unroll 1
  for (int k = from; k < to; ++k) sum += element(A, a, row, k) * element(B, b, column, k);
  return sum;
}

// Compares the rows of `sums` with C + A * B, up to `end` in depth.
template <class Sum>
__device__ __noinline__ int count_wrong(const Sum* sums, Type type, int rows, int columns, int end, float scale = 1) {
  __syncwarp();
  int wrong = 0;
#pragma unroll 1
  for (int i = lane(); i < rows * columns; i += 32) {
    const int row = i / columns, column = i % columns;
    const int expected = element(C, f32, row, column) + dot(type, type, row, column, 0, end);
    wrong += float(sums[row * stride + column]) != expected * scale;
  }
  return wrong;
}

template <int M, int N, int K, class T, class LayoutA, class LayoutB, class Stored, class Sum>
__device__ int multiply(const Stored* a, const Stored* b, Sum* c, Type type, int end, float scale = 1) {
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sums;
  load_matrix_sync(sums, c, stride, mem_row_major);
#pragma unroll 1
  for (int k = 0; k < end; k += K) {
    load_matrix_sync(left, a + (__is_same(LayoutA, row_major) ? k : k * stride), stride);
    load_matrix_sync(right, b + (__is_same(LayoutB, col_major) ? k : k * stride), stride * one);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(c, sums, stride, mem_row_major);
  return count_wrong(c, type, M, N, end, scale);
}
template <int M, int N, int K, class T, class LayoutA, class LayoutB, class Stored, class Sum>
__device__ int multiply_in_global(Type type, Type sums, int end = depth, float scale = 1) {
  return multiply<M, N, K, T, LayoutA, LayoutB>(in_global<Stored>(A, type, __is_same(LayoutA, row_major), scale),
                                                in_global<Stored>(B, type, __is_same(LayoutB, col_major)),
                                                in_global<Sum>(C, sums, true, scale), type, end, scale);
}

#define KERNEL(name)                                                                                   \
  __device__ int name##_of_thread();                                                                   \
  extern "C" __global__ void name(int* wrong) { wrong[threadIdx.x] = name##_of_thread(); }             \
  __device__ __forceinline__ int name##_of_thread()

KERNEL(halves) {
  return multiply<16, 16, 16, half, row_major, col_major>(in_shared<half>(A, f16), in_shared<half>(B, f16),
                                                          in_global<float>(C, f32), f16, depth);
}
KERNEL(sums_of_halves) { return multiply_in_global<32, 8, 16, half, col_major, row_major, half, half>(f16, f16); }
KERNEL(bfloats) { return multiply_in_global<8, 32, 16, nv_bfloat16, row_major, row_major, nv_bfloat16, float>(bf16, f32); }
KERNEL(tf32s) { return multiply_in_global<16, 16, 8, precision::tf32, col_major, col_major, float, float>(f32, f32); }
KERNEL(bytes) { return multiply_in_global<16, 16, 16, signed char, row_major, row_major, signed char, int>(s8, s32); }

// The first warp's A is all denormals, and the warps stop at different depths.
KERNEL(denormals_and_depths) {
  return multiply_in_global<16, 16, 16, half, row_major, col_major, half, float>(f16, f32, depth - warp() % 2 * 16,
                                                                                 warp() == 0 ? 0x1p-24f : 1);
}

// A condition that the warps of a wave share in the first round, and not in the second. A lane changes its sums
// between the products, and the first warp's NaNs stay its own.
KERNEL(conditions) {
  const half* a = in_shared<half>(A, f16);
  half* b = in_shared<half>(B, f16);
  float* c = in_global<float>(C, f32);
  if (warp() == 0) b[lane()] = __ushort_as_half(0x7fff);
  int wrong = 0;
  for (int round = 0; round <= one; ++round) {
    const bool takes_part = __shfl_sync(~0u, round, 0) == 0 || warp() == 1;
    fragment<matrix_a, 16, 16, 16, half, row_major> left;
    fragment<matrix_b, 16, 16, 16, half, col_major> right;
    fragment<accumulator, 16, 16, 16, float> sums;
    fill_fragment(sums, 1);
    for (int k = 0; k < depth; k += 16) {
      if (takes_part) {
        load_matrix_sync(left, a + k, stride);
        load_matrix_sync(right, b + k, stride);
        mma_sync(sums, left, right, sums);
      }
      if (lane() == 5 && k == 0) c[0] = sums.x[3] *= 2;
    }
    for (int i = 0; i < 8; ++i) {
      const int row = lane() / 4 + i / 2 % 2 * 8, column = lane() % 4 * 2 + i % 2 + i / 4 * 8;
      const int first = 1 + takes_part * dot(f16, f16, row, column, 0, 16);
      const int expected = first * (lane() == 5 && i == 3 ? 2 : 1) + takes_part * dot(f16, f16, row, column, 16, 32);
      wrong += warp() == 0 && takes_part && column == 0 ? sums.x[i] == sums.x[i] : sums.x[i] != expected;
    }
  }
  return wrong;
}

#define LOAD(form, x, address)                                                          \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])                         \
               : "r"(unsigned(__cvta_generic_to_shared(address))))

// Products of 16 by 8 pair up, and each turn loads A for the next.
KERNEL(loaded_ahead) {
  const half* a = in_shared<half>(A, f16) + lane() % 16 * stride + lane() / 16 * 8;
  const half* b = in_shared<half>(B, f16, false) + lane() % 16 * stride + lane() / 16 * 8;
  float sums[2][4] = {};
  unsigned x[4], y[4];
  LOAD("", x, a);
#pragma unroll 1
  for (int k = 0; k < depth; k += 16, b += 16 * stride) {
    LOAD(".trans", y, b);
    for (int n = 0; n < 2; ++n) {
      asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
          : "+f"(sums[n][0]), "+f"(sums[n][1]), "+f"(sums[n][2]), "+f"(sums[n][3])
          : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(y[2 * n]), "r"(y[2 * n + 1]));
    }
    LOAD("", x, a + (k ^ 16));
  }
  int wrong = 0;
  for (int i = 0; i < 8; ++i) {
    wrong += sums[i / 4][i % 4] != dot(f16, f16, lane() / 4 + i / 2 % 2 * 8, lane() % 4 * 2 + i % 2 + i / 4 * 8, 0, side);
  }
  return wrong;
}

// Operands from registers: a product with half the hardware's depth, whose result is the next one's A.
KERNEL(chained) {
  const unsigned* a = in_global<unsigned>(A, f16) + lane() / 4 * stride / 2 + lane() % 4;
  const unsigned* b = in_global<unsigned>(B, f16) + lane() / 4 * stride / 2 + lane() % 4;
  const half2 identity(lane() / 4 == lane() % 4 * 2, lane() / 4 == lane() % 4 * 2 + 1);
  unsigned first[2] = {};
  float second[4] = {};
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%0, %1};"
      : "+r"(first[0]), "+r"(first[1])
      : "r"(a[0]), "r"(a[4 * stride]), "r"(b[0]));
  asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
      : "+f"(second[0]), "+f"(second[1]), "+f"(second[2]), "+f"(second[3])
      : "r"(first[0]), "r"(first[1]), "r"(reinterpret_cast<const unsigned&>(identity)));
  int wrong = 0;
  for (int i = 0; i < 4; ++i) wrong += second[i] != dot(f16, f16, lane() / 4 + i / 2 * 8, lane() % 4 * 2 + i % 2, 0, 8);
  return wrong;
}

// The smallest shape, with bytes of both kinds, joined along the depth. Then one that saturates.
KERNEL(small_bytes) {
  const char* a = in_shared<char>(A, u8);
  const unsigned* b = in_global<unsigned>(B, s8) + lane() / 4 * stride / 4 + lane() % 4;
  unsigned x[4];
  LOAD("", x, a + lane() % 16 * stride + lane() / 16 * 16);
  int sums[4] = {}, limited[2] = {0x7fffff00, -0x7fffff00};
  for (int i = 0; i < 4; ++i) {
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(sums[i % 2 * 2]), "+r"(sums[i % 2 * 2 + 1])
        : "r"(x[i]), "r"(b[i / 2 * 4]));
  }
  asm("mma.sync.aligned.m8n8k16.row.col.satfinite.s32.u8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
      : "+r"(limited[0]), "+r"(limited[1])
      : "r"(x[0]), "r"(b[0]));
  int wrong = 0;
  for (int i = 0; i < 4; ++i) wrong += sums[i] != dot(u8, s8, lane() / 4 + i / 2 * 8, lane() % 4 * 2 + i % 2, 0, side);
  wrong += limited[0] != 0x7fffff00 + min(dot(u8, s8, lane() / 4, lane() % 4 * 2, 0, 16), 0xff);
  return wrong + (limited[1] != -0x7fffff00 + max(dot(u8, s8, lane() / 4, lane() % 4 * 2 + 1, 0, 16), -0x100));
}

int main() {
  int* wrong;
  cudaMallocManaged(&wrong, 32 * warps * sizeof *wrong);
  int failures = 0, index = 0;
  for (auto kernel : {halves, sums_of_halves, bfloats, tf32s, bytes, denormals_and_depths, conditions, loaded_ahead,
                      chained, small_bytes}) {
    kernel<<<1, 32 * warps>>>(wrong);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    int count = 0;
    for (int i = 0; i < 32 * warps; ++i) count += wrong[i];
    if (count != 0) printf("kernel %d: %d wrong sums\n", index, count);
    failures += count, ++index;
  }
  if (failures == 0) puts("PASSED");
  return failures != 0;
}
