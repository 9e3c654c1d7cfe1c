// Scan: each block scans its part with shuffles, one block scans the parts' totals, and these are added back.
#include "bench/kinds/scan.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = 256;

// The sum of `value` over this thread and those before it in the block.
__device__ int block_scan(int value) {
  __shared__ int warp_totals[block / 32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  for (int distance = 1; distance < 32; distance *= 2) {
    const int before = __shfl_up_sync(0xffffffff, value, distance);
    if (lane >= distance) value += before;
  }
  if (lane == 31) warp_totals[warp] = value;
  __syncthreads();
  for (int earlier = 0; earlier < warp; ++earlier) value += warp_totals[earlier];
  return value;
}

__global__ void scan_parts(int* out, int* totals, const int* values) {
  const int i = blockIdx.x * block + threadIdx.x;
  const int sum = block_scan(values[i]);
  out[i] = sum;
  if (threadIdx.x == block - 1) totals[blockIdx.x] = sum;
}

// Replaces each total by the sum of those before it.
__global__ void scan_totals(int* totals, int count) {
  __shared__ int step_total;
  int carried = 0;
  for (int i = threadIdx.x; i < count; i += block) {
    const int total = totals[i], sum = block_scan(total);
    totals[i] = carried + sum - total;
    if (threadIdx.x == block - 1) step_total = sum;
    __syncthreads();
    carried += step_total;
  }
}

__global__ void add_totals(int* out, const int* totals) { out[blockIdx.x * block + threadIdx.x] += totals[blockIdx.x]; }

int main() {
  const Scan problem;
  const int parts = problem.count / block;
  DeviceArray<int> values(problem.values), totals(parts), out(problem.count);
  const double time = time_on_device([&] {
    scan_parts<<<parts, block>>>(out.data(), totals.data(), values.data());
    scan_totals<<<1, block>>>(totals.data(), parts);
    add_totals<<<parts, block>>>(out.data(), totals.data());
  });
  return report(time, problem.solved_by(out.to_host()));
}
