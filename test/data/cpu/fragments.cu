// Matrix products of inexact numbers, in the flows that decide where fragments are kept. Each kernel prints a hash of its
// sums, which must not depend on how it is lowered.
#include <cuda_bf16.h>
#include <mma.h>

#include <cstdio>

using namespace nvcuda::wmma;

constexpr int warps = 3, stride = 48, cells = 32 * stride;

struct Data {
  half halves[cells];
  nv_bfloat16 bfloats[cells];
  float floats[cells];
  double doubles[cells];
  unsigned words[cells];
  unsigned out[warps][2 * cells];
};

// The first warp stays whole. In the others, three groups of lanes wait for each other, and the first lane goes on last.
__device__ void part_warps() {
#ifdef PARTED
  __shared__ volatile int turns[warps];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32, group = warp == 1 ? lane % 3 : lane / 11;
  if (lane == 0) turns[warp] = 2;
  __syncthreads();
  if (warp > 0) {
    while (turns[warp] > group) continue;
    if (lane == (warp == 1 ? group : 11 * group)) turns[warp] = group - 1;
  }
  __syncwarp();
#endif
}

#define KERNEL(name)                                          \
  __device__ __forceinline__ void name##_body(Data*, int);    \
  __global__ void name(Data* data, int n) {                   \
    part_warps();                                             \
    name##_body(data, n);                                     \
  }                                                           \
  __device__ __forceinline__ void name##_body(Data* data, int n)
__device__ unsigned* out(Data* data) { return data->out[threadIdx.x / 32]; }
__device__ unsigned pair(Data* data, int i) { return reinterpret_cast<unsigned*>(data->halves)[threadIdx.x + 32 * i]; }
template <int Count>
__device__ void keep(Data* data, const unsigned (&words)[Count]) {
  for (int i = 0; i < Count; ++i) out(data)[32 * i + threadIdx.x % 32] = words[i];
}

#define HALVES(d0, d1, a0, a1, b, c0, c1)                                                \
  asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0, %1}, {%2, %3}, {%4}, {%5, %6};" \
      : "=r"(d0), "=r"(d1)                                                               \
      : "r"(a0), "r"(a1), "r"(b), "r"(c0), "r"(c1))
#define BYTES(d0, d1, a, b, c0, c1)                                              \
  asm("mma.sync.aligned.m8n8k16.row.col.s32.s8.u8.s32 {%0, %1}, {%2}, {%3}, {%4, %5};" \
      : "=r"(d0), "=r"(d1)                                                       \
      : "r"(a), "r"(b), "r"(c0), "r"(c1))

// The warps differ in their steps, and the compiler cannot tell that the lanes of one agree.
template <int M, int N, int K, class T, class LayoutA, class LayoutB, class Sum, class Stored>
__device__ void with_wmma(Data* data, const Stored* source, const void* start, layout_t layout, int n) {
  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize;
  fragment<matrix_a, M, N, K, T, LayoutA> left;
  fragment<matrix_b, M, N, K, T, LayoutB> right;
  fragment<accumulator, M, N, K, Sum> sums;
  load_matrix_sync(sums, static_cast<const Sum*>(start), stride, layout);
  for (int i = 0; i < n; ++i) {
    if (i == warp) continue;
    load_matrix_sync(left, source + i % 2 * 16, stride);
    load_matrix_sync(right, source + warp % 2 * 16, stride);
    mma_sync(sums, left, right, sums);
  }
  store_matrix_sync(reinterpret_cast<Sum*>(out(data)), sums, stride, layout == mem_row_major ? mem_col_major : mem_row_major);
}
KERNEL(bfloats) { with_wmma<32, 8, 16, nv_bfloat16, col_major, col_major, float>(data, data->bfloats, data->floats, mem_col_major, n); }
KERNEL(tf32s) { with_wmma<16, 16, 8, precision::tf32, col_major, row_major, float>(data, data->floats, data->floats, mem_row_major, n); }
KERNEL(doubles) { with_wmma<8, 8, 4, double, col_major, col_major, double>(data, data->doubles, data->doubles, mem_col_major, n); }

// Two chains along the depth, side by side, with a rounding to half after each product. Some sums overflow or are NaNs.
KERNEL(joined) {
  unsigned d[4] = {pair(data, 0), threadIdx.x == 5 ? 0x7bfffe01 : pair(data, 1), 0, 0};
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    unsigned* sum = d + i % 2 * 2;
    HALVES(sum[0], sum[1], pair(data, 2 + i / 2), pair(data, 4 + i / 2), pair(data, 6 + i), sum[0], sum[1]);
  }
  keep(data, d);
}

// Sums change places, become operands, and are read after they are replaced, also beyond a barrier.
KERNEL(exchanged) {
  unsigned x[6] = {data->words[threadIdx.x], data->words[threadIdx.x + 99], 1, 2, 3, threadIdx.x};
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    const unsigned old[2] = {x[0], x[2]};
    BYTES(x[2], x[0], x[1], x[0], x[3], old[1]);
    if (threadIdx.x % 5 == i) x[2] += old[0];
    __syncthreads();
    if (i % 3) BYTES(x[1], x[3], old[1], x[2], x[4], x[5]);
    x[5] = x[4], x[4] = old[0];
  }
  keep(data, x);
}

// Fragments in an array, at places that may be the same, and that may differ between lanes.
KERNEL(in_arrays) {
  unsigned x[8];
  for (int i = 0; i < 8; ++i) x[i] = data->words[threadIdx.x + 99 * i];
#pragma unroll 1
  for (int i = 0; i < 4 * n; ++i) {
    const int j = i * n % 8, own = (i + threadIdx.x) % 8;
    const unsigned early = x[j];
    BYTES(x[i % 8], x[j], x[(i + 1) % 8], x[j ^ 1], x[j], x[i % 8]);
    BYTES(x[own], x[i % 4], early, x[own ^ 2], x[own], x[3]);
  }
  keep(data, x);
}

// The second product shares B with the first, but needs what the first has stored.
KERNEL(dependent) {
  unsigned x[4];
  for (int i = 0; i < 4; ++i) x[i] = data->words[threadIdx.x + 99 * i];
  const unsigned b = x[3];
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    BYTES(x[i % 4], x[(i + 1) % 4], x[0], b, 0, 1);
    BYTES(x[2], x[3], x[n % 4], b, x[1], 0);
  }
  keep(data, x);
}

// Each lane names a row that another has just written, and the next iteration overwrites it.
KERNEL(from_shared) {
  __shared__ alignas(32) uint4 rows[warps][32];
  unsigned x[6] = {data->words[threadIdx.x], data->words[threadIdx.x + 99], 1, 2, 3, threadIdx.x};
#pragma unroll 1
  for (int i = 0; i < n; ++i) {
    rows[threadIdx.x / 32][threadIdx.x % 32] = make_uint4(x[0], x[1], x[4], x[5]);
    __syncwarp();
    const unsigned row = __cvta_generic_to_shared(&rows[threadIdx.x / 32][(threadIdx.x * 7 + i) % 32]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(row) : "memory");
    asm volatile("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%1];" : "=r"(x[0]) : "r"(row ^ 16) : "memory");
    BYTES(x[4], x[5], x[0], x[2], x[4], x[3]);
    __syncwarp();
  }
  keep(data, x);
}

int main() {
  Data* data;
  cudaMallocManaged(&data, sizeof *data);
  unsigned seed = 1;
  for (int i = 0; i < cells; ++i) {
    data->words[i] = seed = seed * 1664525 + 1013904223;
    data->doubles[i] = int(seed) / 1e9;
    data->halves[i] = data->floats[i] = data->doubles[i];
    data->bfloats[i] = data->floats[i];
  }
#define RUN(name) {#name, name}
  const struct {
    const char* name;
    void (*kernel)(Data*, int);
  } topics[] = {RUN(bfloats), RUN(tf32s), RUN(doubles), RUN(joined), RUN(exchanged), RUN(in_arrays), RUN(dependent),
                RUN(from_shared)};
  for (const auto& topic : topics) {
    cudaMemset(data->out, 0, sizeof data->out);
    topic.kernel<<<1, 32 * warps>>>(data, 5);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
    unsigned long long hash = 0;
    for (const auto& words : data->out) {
      for (const unsigned word : words) hash = (hash ^ hash >> 29) * 0x9e3779b97f4a7c15 + word;
    }
    printf("%s %llx\n", topic.name, hash);
  }
}
