// nvcc: -O2
// Barriers and warp operations in both arms of a branch, in a recursion, behind a pointer, and named.
#include "../topics.h"
#include "check.h"

__global__ void both_arms(int* out) {
  __shared__ int cells[96];
  const int t = threadIdx.x;
  if (t % 3 == 0) {
    cells[t] = t;
    asm volatile("barrier.sync 0;" ::: "memory");
    out[t] = cells[95 - t];
  } else {
    cells[t] = -t;
    asm volatile("barrier.sync 0;" ::: "memory");
    out[t] = 2 * cells[95 - t];
  }
}

__global__ void shuffle_in_both_arms(int* out) {
  const int t = threadIdx.x;
  if (t % 2) {
    out[t] = __shfl_xor_sync(~0u, 10 * t, 1);
  } else {
    out[t] = 1 + __shfl_xor_sync(~0u, 100 * t, 1);
  }
}

__device__ int fold(int* cells, int count) {
  if (count == 1) return cells[0];
  int kept[2] = {count, 1};
  if (threadIdx.x < count / 2) cells[threadIdx.x] += cells[threadIdx.x + count / 2];
  __syncthreads();
  const int rest = fold(cells, count / 2);
  __syncthreads();
  return rest + kept[threadIdx.x % 2];
}

__device__ int first(int* cells, int) { return cells[1]; }
__device__ int (*const choices[])(int*, int) = {first, fold};

__global__ void call_through_pointer(int which, int* out) {
  __shared__ int cells[64];
  cells[threadIdx.x] = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = choices[which](cells, 64);
}

// The second warp produces and the first consumes; the third takes no part.
__global__ void producer_consumer(int* out) {
  __shared__ int buffer[32];
  const int lane = threadIdx.x % 32;
  for (int round = 0; round < 4 && threadIdx.x < 64; ++round) {
    if (threadIdx.x >= 32) {
      buffer[lane] = round * lane;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("bar.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      out[lane] += buffer[31 - lane];
      asm volatile("bar.arrive 2, 64;" ::: "memory");
    }
  }
}

__device__ void add_neighbours(volatile int* cells, int t) {
  for (int step = 1; step < 32; step *= 2) {
    if (t >= step) cells[t] += cells[t - step];
  }
}

__global__ void in_step(int* out) {
  __shared__ int cells[32];
  const int t = threadIdx.y * blockDim.x + threadIdx.x;
  cells[t] = t;
  __syncwarp();
  add_neighbours(cells, t);
  out[t] = cells[t];
}

__global__ void uneven_loop(int* out) {
  __shared__ int count;
  if (threadIdx.x == 0) count = 0;
  __syncthreads();
  // Threads leave in different rounds, and have work left when they do.
  for (int round = 0; round <= threadIdx.x % 3; ++round) {
    atomicAdd(&count, 1);
    asm volatile("barrier.sync 0;" ::: "memory");
  }
  out[threadIdx.x] = count >= 96 + (threadIdx.x % 3 > 0) * 64 + (threadIdx.x % 3 > 1) * 32;
}

int main() {
  int* out = zeroed<int>(96);
  TOPIC(producer_consumer) {
    producer_consumer<<<1, 96>>>(out);
    FINISH();
    for (int t = 0; t < 32; ++t) EXPECT(out[t] == 6 * (31 - t));
  }

  TOPIC(uneven_loop) {
    uneven_loop<<<1, 96>>>(out);
    FINISH();
    for (int t = 0; t < 96; ++t) EXPECT(out[t] == 1);
  }

  TOPIC(both_arms) {
    both_arms<<<1, 96>>>(out);
    FINISH();
    for (int t = 0; t < 96; ++t) EXPECT(out[t] == (t % 3 ? 2 : 1) * ((95 - t) % 3 ? t - 95 : 95 - t));
  }

  TOPIC(shuffle_in_both_arms) {
    shuffle_in_both_arms<<<1, 64>>>(out);
    FINISH();
    for (int t = 0; t < 64; ++t) EXPECT(out[t] == (t % 2 ? 100 * (t - 1) : 1 + 10 * (t + 1)));
  }

  TOPIC(call_through_pointer) {
    call_through_pointer<<<1, 64>>>(1, out);
    FINISH();
    for (int t = 0; t < 64; ++t) EXPECT(out[t] == 63 * 32 + (t % 2 ? 6 : 126));
  }

  TOPIC(in_step) {
    for (const dim3 block : {dim3(32), dim3(8, 4)}) {
      in_step<<<1, block>>>(out);
      FINISH();
      for (int t = 0; t < 32; ++t) EXPECT(out[t] == t * (t + 1) / 2);
    }
  }
  puts("PASSED");
}
