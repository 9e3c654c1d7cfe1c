// Other ways to write bench/kinds/scan.cu. Each scans the parts' totals with the same kernel.
#include "bench/kinds/scan.hpp"
#include "bench/styles/style.hpp"

#include <cooperative_groups.h>
#include <cooperative_groups/scan.h>

using namespace cuferry::bench;

namespace cg = cooperative_groups;

constexpr int block = 256;

__global__ void hillis_steele(int* out, int* totals, const int* values, int count) {
  __shared__ int sums[block];
  const int t = threadIdx.x, i = blockIdx.x * block + t;
  sums[t] = i < count ? values[i] : 0;
  __syncthreads();
  for (int distance = 1; distance < blockDim.x; distance *= 2) {
    const int before = t >= distance ? sums[t - distance] : 0;
    __syncthreads();
    sums[t] += before;
    __syncthreads();
  }
  if (i < count) out[i] = sums[t];
  if (t == block - 1) totals[blockIdx.x] = sums[t];
}

__global__ void blelloch(int* out, int* totals, const int* values, int count) {
  __shared__ int sums[2 * block];
  const int t = threadIdx.x, i = 2 * (blockIdx.x * block + t);
  const int first = i < count ? values[i] : 0, second = i + 1 < count ? values[i + 1] : 0;
  sums[2 * t] = first;
  sums[2 * t + 1] = second;
  int step = 1;
  for (int active = block; active > 0; active >>= 1, step *= 2) {
    __syncthreads();
    if (t < active) sums[step * (2 * t + 2) - 1] += sums[step * (2 * t + 1) - 1];
  }
  if (t == 0) totals[blockIdx.x] = sums[2 * block - 1], sums[2 * block - 1] = 0;
  for (int active = 1; active <= block; active *= 2) {
    step >>= 1;
    __syncthreads();
    if (t < active) {
      const int left = step * (2 * t + 1) - 1, right = step * (2 * t + 2) - 1, held = sums[left];
      sums[left] = sums[right];
      sums[right] += held;
    }
  }
  __syncthreads();
  if (i < count) out[i] = sums[2 * t] + first;
  if (i + 1 < count) out[i + 1] = sums[2 * t + 1] + second;
}

__global__ void with_groups(int* out, int* totals, const int* values, int count) {
  __shared__ int warp_totals[32];
  const cg::thread_block all = cg::this_thread_block();
  const auto warp = cg::tiled_partition<32>(all);
  const int i = blockIdx.x * all.size() + all.thread_rank();
  int sum = cg::inclusive_scan(warp, i < count ? values[i] : 0);
  if (warp.thread_rank() == 31) warp_totals[warp.meta_group_rank()] = sum;
  all.sync();
  if (warp.meta_group_rank() == 0) {
    const int lane = warp.thread_rank();
    warp_totals[lane] = cg::exclusive_scan(warp, lane < warp.meta_group_size() ? warp_totals[lane] : 0);
  }
  all.sync();
  sum += warp_totals[warp.meta_group_rank()];
  if (i < count) out[i] = sum;
  if (all.thread_rank() == all.size() - 1) totals[blockIdx.x] = sum;
}

__global__ void add_totals(int* out, const int* totals, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (blockIdx.x > 0 && i < count) out[i] += totals[blockIdx.x - 1];
}

template <class Kernel>
void scan(Kernel kernel, int part, int* out, int* totals, const int* values, int count) {
  const int parts = blocks_for(count, part);
  kernel<<<parts, block>>>(out, totals, values, count);
  if (parts == 1) return;
  scan(kernel, part, totals, totals + parts, totals, parts);
  add_totals<<<parts, part>>>(out, totals, count);
}

int main() {
  const Scan problem;
  const int n = problem.count;
  DeviceArray<int> values(problem.values), totals(n / 128);
  const auto style = [&](const char* name, auto kernel, int part) {
    measure_style<int>(name, problem, n,
                       [&](auto& out) { scan(kernel, part, out.data(), totals.data(), values.data(), n); });
  };
  style("hillis_steele", hillis_steele, block);
  style("blelloch", blelloch, 2 * block);
  style("groups", with_groups, block);
}
