// nvcc: -O2
// Kernels whose work a CPU does in another order: grid-stride loops, atomic sums, and warps that come apart.
#include <cmath>

#include "../topics.h"
#include "check.h"

// The value that a round reads is the one that the thread's round before it wrote.
template <class Index>
__global__ void pass_on(int* cells, Index first, Index count) {
  const Index step = gridDim.x * blockDim.x;
  for (Index i = first + blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) {
    cells[i - first + step] = cells[i - first] + 1;
  }
}

template <class Index>
void check_rounds(Index first, Index count) {
  constexpr int blocks = 37, threads = 50, step = blocks * threads;
  const int length = count - first;
  int* cells = zeroed<int>(length + 2 * step);
  pass_on<<<blocks, threads>>>(cells, first, count);
  FINISH();
  for (int i = 0; i < length + 2 * step; ++i) EXPECT(cells[i] == (i < length + step ? i / step : 0));
}

__global__ void count_keys(unsigned* bins, unsigned long long* wide, double* real, int bin_count, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    atomicAdd(&bins[i * 7 % bin_count], 1u);
    atomicAdd(wide, 1ull << 31);
    atomicAdd(&real[i % 3], 0.5);
  }
}

__global__ void read_own_sums(int* sums, const int* same, int* seen) {
  atomicAdd(&sums[blockIdx.x], 1);
  __syncthreads();
  if (threadIdx.x == 5) seen[blockIdx.x] = same[blockIdx.x], sums[blockIdx.x] = 1000;
  __syncthreads();
  atomicAdd(&sums[blockIdx.x], 2);
}

__global__ void add_in_order(float* sums) {
  atomicAdd(&sums[0], 1.0f);
  atomicAdd(&sums[0], 1.0f);
  atomicAdd(&sums[1], 1.0f);
}

void check_sums() {
  constexpr int bin_count = 10007, count = 30 * bin_count;
  auto* bins = zeroed<unsigned>(bin_count);
  auto* wide = zeroed<unsigned long long>(1);
  auto* real = zeroed<double>(3);
  int *sums = zeroed<int>(20), *seen = zeroed<int>(20);
  float* floats = zeroed<float>(2);
  floats[0] = 1 << 24, floats[1] = INFINITY;
  count_keys<<<40, 96>>>(bins, wide, real, bin_count, count);
  read_own_sums<<<20, 70>>>(sums, sums, seen);
  add_in_order<<<1, 1>>>(floats);
  FINISH();
  for (int bin = 0; bin < bin_count; ++bin) EXPECT(bins[bin] == 30);
  EXPECT(*wide == 1ull * count << 31 && real[2] == count / 6.0);
  for (int block = 0; block < 20; ++block) EXPECT(seen[block] == 70 && sums[block] == 1140);
  EXPECT(floats[0] == 1 << 24 && floats[1] == INFINITY);
}

__global__ void meet_across_arms(int* out) {
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  if (t % 2) {
    out[t] = __shfl_xor_sync(~0u, 10 * t, 1);
  } else {
    out[t] = -__shfl_xor_sync(~0u, 3 * t, 1);
  }
  __syncwarp();
  out[t] += 1000 * __popc(__ballot_sync(~0u, threadIdx.x == 0));
}

// Lanes leave the lock one by one, and must then be a warp again.
__global__ void sum_after_lock(int* lock, int* out) {
  __shared__ volatile int sums[48];
  const int t = threadIdx.x;
  while (atomicCAS(lock, 0, 1) != 0) {
  }
  sums[t] = t, sums[32 + t % 16] = 0;
  __threadfence();
  atomicExch(lock, 0);
  __syncwarp();
  for (int distance = 16; distance > 0; distance /= 2) {
    const int sum = sums[t] + sums[t + distance];
    __syncwarp();
    sums[t] = sum;
    __syncwarp();
  }
  out[t] = __shfl_sync(~0u, sums[t], 0);
}

void check_warps() {
  int* out = zeroed<int>(65);
  for (const dim3 block : {dim3(64), dim3(16, 4), dim3(2, 32)}) {
    meet_across_arms<<<1, block>>>(out);
    FINISH();
    for (int t = 0; t < 64; ++t) {
      const int row_starts = block.x == 64 ? t < 32 : 32 / block.x;
      EXPECT(out[t] == 1000 * row_starts + (t % 2 ? 3 * (t - 1) : -10 * (t + 1)));
    }
  }
  sum_after_lock<<<1, 32>>>(out + 64, out);
  FINISH();
  for (int t = 0; t < 32; ++t) EXPECT(out[t] == 31 * 16);
}

// A race that a GPU does not lose: the cell is read just after the barrier, and overwritten only after a long loop.
__global__ void overwrite_late(int* data, int count) {
  __shared__ int cells[8];
  if (threadIdx.x == 0) cells[0] = count;
  __syncthreads();
  const int offset = cells[0];
  int sum = 0;
  for (int i = threadIdx.x; i < count; i += blockDim.x) sum += data[i] += offset;
  if (threadIdx.x % 32 == 0) cells[threadIdx.x / 32] = sum;
  __syncthreads();
  if (threadIdx.x == 0) data[count] = cells[1];
}

void check_late_write() {
  int* data = zeroed<int>(4097);
  overwrite_late<<<1, 256>>>(data, 4096);
  FINISH();
  for (int i = 0; i < 4096; ++i) EXPECT(data[i] == 4096);
  EXPECT(data[4096] == 16 * 4096);
}

// A long search of a hash table waits for nobody, so the warp still moves in step afterwards.
__global__ void search_then_swap(int* table, int* cells) {
  int slot = 0;
  while (atomicCAS(&table[slot], 0, threadIdx.x + 1) != 0) ++slot;
  __syncwarp();
  cells[threadIdx.x] = slot + 1;
  cells[32 + threadIdx.x] = cells[threadIdx.x ^ 31];
}

// Neither has a barrier: old programs count on a warp's moving in step.
__global__ void first_reads_last(int* cells) {
  cells[threadIdx.x] = threadIdx.x + 1;
  if (threadIdx.x == 0) cells[32] = cells[31];
}

__global__ void mirror_in_step(int* out, int flipped) {
  __shared__ int cells[32];
  cells[threadIdx.x] = threadIdx.x + 1;
  out[threadIdx.x] = cells[threadIdx.x ^ flipped];
}

int main() {
  TOPIC(in_step) {
    int *in_step = zeroed<int>(33), *mirrored = zeroed<int>(32);
    first_reads_last<<<1, 32>>>(in_step);
    mirror_in_step<<<1, 32>>>(mirrored, 31);
    FINISH();
    EXPECT(in_step[32] == 32 && mirrored[0] == 32 && mirrored[31] == 1);
  }

  TOPIC(search_then_swap) {
    int *table = zeroed<int>(128), *swapped = zeroed<int>(64);
    for (int slot = 10; slot < 90; ++slot) table[slot] = -1;
    search_then_swap<<<1, 32>>>(table, swapped);
    FINISH();
    for (int lane = 0; lane < 32; ++lane) EXPECT(swapped[32 + lane] == swapped[lane ^ 31]);
  }

  TOPIC(grid_strides) {
    check_rounds<int>(-3000, 9001);
    check_rounds<unsigned>(0xfff00000, 0xfff05000);
    check_rounds<size_t>(5, 700);
  }
  TOPIC(sums) check_sums();
  TOPIC(warps) check_warps();
  TOPIC(late_write) check_late_write();
  puts("PASSED");
}
