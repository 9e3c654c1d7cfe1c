// nvcc: -O2
// Index patterns that a CPU's compiler rewrites: tiles, bins, trees, comparisons of the thread's index and strips.
#include <vector>

#include "../topics.h"
#include "check.h"

// The index starts below 0, where a quotient and a remainder are negative.
template <class Index, int side>
__global__ void fill_tile(int* out, Index first) {
  __shared__ int cells[2 * side][side];
  int(*tile)[side] = cells + (first < 0 ? side : 0);
  for (Index k = first + threadIdx.x; k < side * side; k += blockDim.x) tile[k / side][k % side] = k;
  __syncthreads();
  for (Index k = first + threadIdx.x; k < side * side; k += blockDim.x) {
    out[k - first] = (&tile[0][0])[k] + tile[threadIdx.x / 16 * 2][1] + tile[threadIdx.x / 16 * 2 + 1][2];
  }
}

template <class Index, int side>
void check_tile(Index first) {
  int* out = zeroed<int>(2 * side * side);
  fill_tile<Index, side><<<1, 40>>>(out, first);
  FINISH();
  for (int i = 0; i < side * side - int(first); ++i) EXPECT(out[i] == i + int(first) + (i % 40 / 16 * 4 + 1) * side + 3);
}

template <class Element>
__global__ void count(unsigned* totals, const Element* values, int size, int bins) {
  __shared__ unsigned counts[256];
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    atomicAdd(&counts[values[i] % 200], 1u);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < bins; bin += blockDim.x) {
    if (counts[bin]) atomicAdd(&totals[bin], counts[bin]);
  }
}

template <class Element>
void check_counts(int threads) {
  const int size = 9001;
  Element* values = zeroed<Element>(size);
  unsigned* totals = zeroed<unsigned>(202);
  std::vector<unsigned> expected(202);
  for (int i = 0; i < size; ++i) ++expected[1 + (values[i] = i * 2654435761u >> 9) % 200];
  count<<<7, threads>>>(totals + 1, values, size, 200);
  FINISH();
  for (int bin = 0; bin < 202; ++bin) EXPECT(totals[bin] == expected[bin]);
}

// More neighbouring sums than a core holds. A thread must then see those of its own block.
__global__ void add_then_read(int* sums, int* seen) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&sums[i], i);
  __syncthreads();
  seen[i] = sums[i ^ 63];
}

// Some bins lie before the pointer, and some beyond those that a core keeps a copy of.
__global__ void count_directly(int* bins, int* others, const int* values, int size) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
    const int value = values[i];
    atomicAdd(&bins[value], 2);
    atomicAdd(&others[value & 7], 1);
  }
}

__global__ void count_then_read(int* bins, const int* values, int* seen) {
  atomicAdd(&bins[values[threadIdx.x] & 7], 1);
  __syncthreads();
  seen[threadIdx.x] = bins[threadIdx.x % 8];
}

// Its warps span rows and planes.
__global__ void rank_threads(int* out) {
  const int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[rank] = __shfl_xor_sync(~0u, threadIdx.y * blockDim.x + threadIdx.x, 1);
}

__global__ void add_to_overlapping(int* sums) { atomicAdd(&sums[blockIdx.x * 5 + threadIdx.x], 1); }

__global__ void sweep_up(int* out) {
  __shared__ int sums[256];
  const int t = threadIdx.x;
  sums[2 * t] = 2 * t, sums[2 * t + 1] = 2 * t + 1;
  for (int active = blockDim.x, step = 1; active > 0; active /= 2, step *= 2) {
    __syncthreads();
    if (t < active) sums[step * (2 * t + 2) - 1] += sums[step * (2 * t + 1) - 1];
  }
  __syncthreads();
  out[2 * t] = sums[2 * t], out[2 * t + 1] = sums[2 * t + 1];
}

__global__ void compare(int* out, int bound) {
  const int t = threadIdx.x;
  int* own = out + t;
  if (t < bound) own[0] = 1;
  if (threadIdx.x <= unsigned(bound)) own[128] = 1;
  if (bound < t) own[256] = 1;
  if (threadIdx.x >= unsigned(bound)) own[384] = 1;
  if (t == bound) own[512] = 1;
  if (t != bound) own[640] = 1;
}

__device__ __noinline__ int column_of_block(int depth) { return depth ? column_of_block(depth - 1) : blockIdx.x; }

__global__ void note_places(int* out, int depth) {
  const int block = blockIdx.y * gridDim.x + blockIdx.x;
  const int thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  out[block * 120 + thread] = column_of_block(depth) * 1000 + thread;
}

int main() {
  TOPIC(tiles) {
    check_tile<int, 18>(-25);
    check_tile<unsigned, 18>(0);
    check_tile<unsigned, 8>(0);
    check_tile<long, 7>(-9);
  }
  TOPIC(counts) {
    for (const int threads : {128, 50}) {
      check_counts<unsigned char>(threads);
      check_counts<unsigned short>(threads);
      check_counts<unsigned>(threads);
    }
  }

  int *sums = zeroed<int>(12800), *seen = zeroed<int>(12800);
  TOPIC(add_then_read) {
    add_then_read<<<100, 128>>>(sums, seen);
    FINISH();
    for (int i = 0; i < 12800; ++i) EXPECT(seen[i] == (i ^ 63));
  }
  TOPIC(overlapping_sums) {
    sums = zeroed<int>(10040);
    add_to_overlapping<<<2000, 40>>>(sums);
    FINISH();
    for (int i = 40; i < 10000; ++i) EXPECT(sums[i] == 8);
  }

  TOPIC(bins_and_ranks) {
    int *values = zeroed<int>(24000), *bins = zeroed<int>(6000), *others = zeroed<int>(16);
    for (int i = 0; i < 24000; ++i) values[i] = i % 6000 - 8;
    count_directly<<<9, 64>>>(bins + 8, others, values, 24000);
    count_then_read<<<1, 256>>>(others + 8, values, seen);
    rank_threads<<<1, dim3(6, 4, 4)>>>(sums);
    FINISH();
    for (int i = 0; i < 6000; ++i) EXPECT(bins[i] == 8 && others[i % 8] == 3000 && seen[i % 256] == 32);
    for (int i = 0; i < 96; ++i) EXPECT(sums[i] == (i ^ 1) % 24);
  }

  TOPIC(tree) {
    sweep_up<<<1, 128>>>(sums);
    FINISH();
    for (int i = 0; i < 256; ++i) {
      const int length = (i + 1) & ~i;
      EXPECT(sums[i] == length * (2 * i + 1 - length) / 2);
    }
  }

  TOPIC(comparisons) {
    for (const int bound : {-2147483647 - 1, -1, 0, 15, 16, 63, 70, 99, 2147483647}) {
      int* out = zeroed<int>(768);
      compare<<<1, 100>>>(out, bound);
      FINISH();
      for (int t = 0; t < 100; ++t) {
        EXPECT(out[t] == (t < bound) && out[128 + t] == (unsigned(t) <= unsigned(bound)) && out[256 + t] == (bound < t));
        EXPECT(out[384 + t] == (unsigned(t) >= unsigned(bound)) && out[512 + t] == (t == bound));
        EXPECT(out[640 + t] == (t != bound));
      }
    }
  }

  TOPIC(strips) {
    int* places = zeroed<int>(37 * 3 * 120);
    note_places<<<dim3(37, 3), dim3(20, 3, 2)>>>(places, 2);
    FINISH();
    for (int i = 0; i < 37 * 3 * 120; ++i) EXPECT(places[i] == i / 120 % 37 * 1000 + i % 120);
  }
  printf("PASSED\n");
}
