// Flash attention: a warp has 16 queries, and its scores stay in registers from one product to the next.
#include <cuda_fp16.h>

#include "bench/modern/attention.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int head = Attention::head, keys = 32, warps = 8;

#define LOAD_MATRICES(form, x, address)                                                   \
  asm volatile("ldmatrix.sync.aligned.m8n8.x4" form ".shared.b16 {%0, %1, %2, %3}, [%4];" \
               : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])                           \
               : "r"(static_cast<unsigned>(__cvta_generic_to_shared(address))))

// 16 x 16 sums, to a depth of 16.
__device__ void multiply(float (&sums)[8], const unsigned (&a)[4], const unsigned (&b)[4]) {
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    float* d = sums + i / 2 * 4;
    asm("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(a[i % 2 * 2]), "r"(a[i % 2 * 2 + 1]), "r"(b[i]));
  }
}

__global__ void attend(float* out, const half* q, const half* k, const half* v, int tokens) {
  __shared__ __align__(16) half k_tile[keys][head + 8], v_tile[keys][head + 8];
  const int lane = threadIdx.x % 32, row = (blockIdx.x * warps + threadIdx.x / 32) * 16 + lane / 4;
  unsigned queries[head / 16][4];
#pragma unroll
  for (int i = 0; i < head / 4; ++i) {
    queries[i / 4][i % 4] = reinterpret_cast<const unsigned*>(q + (row + i % 2 * 8) * head + i / 2 * 8)[lane % 4];
  }
  float sums[head / 16][8] = {}, largest[2] = {-1e30f, -1e30f}, totals[2] = {};
  for (int start = 0; start < tokens; start += keys) {
    const int key = threadIdx.x / 8, part = threadIdx.x % 8;
    reinterpret_cast<int4*>(k_tile[key])[part] = reinterpret_cast<const int4*>(k + (start + key) * head)[part];
    reinterpret_cast<int4*>(v_tile[key])[part] = reinterpret_cast<const int4*>(v + (start + key) * head)[part];
    __syncthreads();
    float scores[keys / 16][8] = {};
#pragma unroll
    for (int n = 0; n < keys / 16; ++n) {
#pragma unroll
      for (int d = 0; d < head / 16; ++d) {
        unsigned b[4];
        LOAD_MATRICES("", b, &k_tile[16 * n + lane / 16 * 8 + lane % 8][16 * d + lane / 8 % 2 * 8]);
        multiply(scores[n], queries[d], b);
      }
    }
    unsigned weights[keys / 16][4];
#pragma unroll
    for (int y = 0; y < 2; ++y) {
      float most = largest[y];
#pragma unroll
      for (int i = 0; i < keys / 4; ++i) most = fmaxf(most, scores[i / 4][i / 2 % 2 * 4 + 2 * y + i % 2]);
      most = fmaxf(most, __shfl_xor_sync(~0u, most, 1));
      most = fmaxf(most, __shfl_xor_sync(~0u, most, 2));
      const float fade = __expf((largest[y] - most) * Attention::scale);
      largest[y] = most;
      totals[y] *= fade;
#pragma unroll
      for (int i = 0; i < head / 4; ++i) sums[i / 4][i / 2 % 2 * 4 + 2 * y + i % 2] *= fade;
#pragma unroll
      for (int i = 0; i < keys / 8; ++i) {
        const float* pair = &scores[i / 2][i % 2 * 4 + 2 * y];
        const float first = __expf((pair[0] - most) * Attention::scale);
        const float second = __expf((pair[1] - most) * Attention::scale);
        totals[y] += first + second;
        reinterpret_cast<half2&>(weights[i / 2][i % 2 * 2 + y]) = __floats2half2_rn(first, second);
      }
    }
#pragma unroll
    for (int d = 0; d < head / 16; ++d) {
#pragma unroll
      for (int n = 0; n < keys / 16; ++n) {
        unsigned b[4];
        LOAD_MATRICES(".trans", b, &v_tile[16 * n + lane % 16][16 * d + lane / 16 * 8]);
        multiply(sums[d], weights[n], b);
      }
    }
    __syncthreads();
  }
#pragma unroll
  for (int y = 0; y < 2; ++y) {
    totals[y] += __shfl_xor_sync(~0u, totals[y], 1);
    totals[y] += __shfl_xor_sync(~0u, totals[y], 2);
#pragma unroll
    for (int i = 0; i < head / 4; ++i) {
      out[(row + 8 * y) * head + i / 2 * 8 + lane % 4 * 2 + i % 2] = sums[i / 4][i / 2 % 2 * 4 + 2 * y + i % 2] / totals[y];
    }
  }
}

int main() {
  const Attention problem;
  const DeviceArray<HalfBits> q(problem.q), k(problem.k), v(problem.v);
  DeviceArray<float> out(problem.q.size());
  const auto halves = [](const auto& array) { return reinterpret_cast<const half*>(array.data()); };
  const double time = time_on_device([&] {
    attend<<<problem.tokens / (16 * warps), 32 * warps>>>(out.data(), halves(q), halves(k), halves(v), problem.tokens);
  });
  return report(time, problem.solved_by(out.to_host()));
}
