// nvcc: -O2
// Threads of one wave that need each other from different places. Each topic fails by its name.
// This is stricter than NVIDIA: nvcc's build of it does not finish on an H200.
#include <cstdio>
#include <cstring>

constexpr unsigned everyone = 0xffffffff;

__device__ int rank() { return threadIdx.y * blockDim.x + threadIdx.x; }
__device__ int size() { return blockDim.x * blockDim.y; }
__device__ int peek(int* word) { return *static_cast<volatile int*>(word); }

__global__ void operations_in_two_arms(int* out, int*) {
  const int t = rank();
  if (t % 3 == 0) {
    out[t] = __shfl_xor_sync(everyone, 10LL * t << 32, 1) >> 32;
    out[t] += __popc(__ballot_sync(everyone, true)) * 1000;
    out[t] += __popc(__match_any_sync(everyone, t % 4)) * 100000;
  } else {
    out[t] = __shfl_xor_sync(everyone, 10LL * t << 32, 1) >> 32;
    out[t] -= __popc(__ballot_sync(everyone, t % 2 == 0 || t % 3 != 0)) * -1000;
    atomicAdd(out + t, __popc(__match_any_sync(everyone, t % 4)) * 100000);
  }
}

// Each half of a warp has its own mask, and its lanes come in different iterations.
__global__ void halves_in_other_iterations(int* out, int* words) {
  const unsigned half = 0xffffu << (rank() & 16);
  for (int i = 0; i < words[0] + 6; ++i) {
    if ((i + rank()) % 3 == 0) out[rank()] += __shfl_xor_sync(half, rank(), 5);
  }
}

// Whether threadIdx.x < 32 parts a warp depends on the block's shape.
__global__ void warps_that_span_rows(int* out, int*) {
  int got = 0;
  if (threadIdx.x < 32) got = __shfl_xor_sync(everyone, rank(), 16);
  if (threadIdx.x >= 32) got = -__shfl_xor_sync(everyone, rank(), 16);
  out[rank()] = threadIdx.x < 32 ? got : -got;
}

// The region ends at the second barrier, and is entered again in each iteration.
__global__ void barriers_in_two_arms(int* out, int* words) {
  __shared__ int cells[128];
  const int t = rank();
  int sum = 0;
  for (int i = 0; i < words[0] + 3; ++i) {
    if (threadIdx.y % 2 == 0) {
      cells[t] = __shfl_xor_sync(__activemask(), t, 0) + i;
      __syncthreads();
      sum += cells[size() - 1 - t];
    } else {
      cells[t] = t + i;
      __syncthreads();
      sum -= ~cells[size() - 1 - t] + 1;
    }
    __syncthreads();
  }
  out[t] = sum;
}

__global__ void counts_in_other_iterations(int* out, int* words) {
  for (int i = 0; i < words[0] + 4; ++i) {
    if (i != rank() % 4) continue;
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 40; barrier.red.popc.u32 %0, 0, p; }" : "=r"(out[rank()]) : "r"(rank()));
  }
}

// A barrier also waits for the threads that leave.
template <bool is_for_block>
__global__ void leaver_writes(int* out, int*) {
  const int t = rank();
  if (t % 2) {
    out[t] = 7 * t;
    return;
  }
  is_for_block ? __syncthreads() : __syncwarp();
  atomicExch(out + t, out[t + 1] - 7);
}

__global__ void wavefront(int* out, int*) {
  const int t = rank();
  for (int step = 0; step < t / 8; ++step) asm volatile("barrier.sync 0;" ::: "memory");
  out[t] = t < 8 ? 1 : out[t - 8] + 1;
}

__global__ void producer_and_consumer(int* out, int*) {
  __shared__ int box[32];
  const int t = rank(), lane = t % 32;
  for (int round = 0; round < 3 && t < 64; ++round) {
    if (t >= 32) {
      box[lane] = round + __shfl_xor_sync(everyone, lane, 31);
      asm volatile("barrier.arrive 1, 64;" ::: "memory");
      asm volatile("barrier.sync 2, 64;" ::: "memory");
    } else {
      asm volatile("barrier.sync 1, 64;" ::: "memory");
      out[t] += box[31 - lane];
      asm volatile("barrier.arrive 2, 64;" ::: "memory");
    }
  }
}

__device__ __noinline__ bool try_lock(int* lock) { return atomicCAS(lock, 0, 1) == 0; }

__device__ void add_and_unlock(int* words) {
  __threadfence();
  *static_cast<volatile int*>(words + 1) = peek(words + 1) + 1;
  __threadfence();
  atomicExch(words, 0);
}

__global__ void locks(int* out, int* words) {
  while (!try_lock(words)) {
  }
  add_and_unlock(words);
  for (bool done = false; !done;) {
    if ((done = atomicExch(words, 1) == 0)) add_and_unlock(words);
  }
  __syncthreads();
  out[rank()] = __shfl_xor_sync(everyone, peek(words + 1), 1) / size();
}

// An optimiser joins the two branches, so that the signal no longer comes first.
__global__ void signal_and_leave(int* out, int* words) {
  const int t = rank();
  if (t == 37) atomicExch(words, 5);
  if (t == 37) return;
  while (peek(words) == 0) {
  }
  out[t] = 5;
}

// The loop moves from one address to another, as if it were at work.
__global__ void turns_from_the_last(int* out, int* words) {
  const int turn = (size() - 1 - rank()) / 16;
  for (unsigned tries = 0; atomicAdd(words, 0) / 16 != turn;) out[rank()] = words[1 + tries++ % 2];
  out[rank()] = turn;
  atomicAdd(words, 1);
}

// This is a race, but a GPU does not lose it: the loop looks like a wait, and the warp is together behind it.
__global__ void in_step_after_a_loop(int* out, int* words) {
  __shared__ volatile int sums[128], ends[128];
  const int t = rank();
  sums[t] = 0, ends[t] = 15 + t % 4;
  for (int i = 0; i < ends[t]; ++i) sums[t] = sums[t] + 1 + words[i % 4];
  out[t] = sums[t ^ 3];
}

__device__ int descend(int depth, int value) {
  int kept[2] = {value, depth};
  if (depth == 0) return __shfl_xor_sync(everyone, value, 1);
  const int below = descend(depth - 1, value);
  return below < 0 ? descend(depth - 1, below) : below + kept[(below + depth) % 2] - kept[(below + depth) % 2 ? 1 : 0] + 1000;
}

__global__ void shuffle_at_other_depths(int* out, int*) { out[rank()] = descend(rank() % 5, rank()); }

__device__ __noinline__ void try_again(int* word, int turn) {
  if (peek(word) / 8 != turn) try_again(word, turn);
}

__global__ void wait_by_tail_calls(int* out, int* words) {
  try_again(words, (size() - 1 - rank()) / 8);
  out[rank()] = atomicAdd(words, 1) / 8;
}

struct Role {
  __device__ virtual int play(int* words) const = 0;
};
struct Waiter : Role {
  __device__ int play(int* words) const override {
    while (peek(words) < size() / 2) {
    }
    return 1;
  }
};
struct Sender : Role {
  __device__ int play(int* words) const override { return atomicAdd(words, 1), 2; }
};

__global__ void wait_behind_a_pointer(int* out, int* words) {
  const Waiter waiter;
  const Sender sender;
  const Role* roles[] = {&waiter, &sender};
  out[rank()] = roles[(rank() + words[1]) % 2]->play(words);
}

__global__ void awaited_thread_traps(int*, int* words) {
  if (rank() == 3) {
    if (words[1] == 0) __trap();
    atomicExch(words, 1);
  }
  while (peek(words) == 0) {
  }
}

int *out, *words, faults;

void check(const char* name, void (*kernel)(int*, int*), int (*expected)(int t, int size)) {
  for (const dim3 block : {dim3(32, 3), dim3(48, 2), dim3(64)}) {
    const int size = block.x * block.y;
    memset(out, 0, 132 * sizeof(int));
    kernel<<<1, block>>>(out, words);
    int wrong = cudaDeviceSynchronize() != cudaSuccess;
    for (int t = 0; t < size; ++t) wrong += out[t] != expected(t, size);
    if (wrong) printf("%s: %d wrong in %d x %d\n", name, wrong, block.x, block.y), ++faults;
  }
}

#define CHECK(kernel, expected) check(#kernel, kernel, [](int t, [[maybe_unused]] int size) { return expected; })

int main() {
  setvbuf(stdout, nullptr, _IONBF, 0);
  cudaMallocManaged(&out, 132 * sizeof(int));
  words = out + 128;
  CHECK(operations_in_two_arms, 10 * (t ^ 1) + 832000);
  CHECK(halves_in_other_iterations, 2 * (t ^ 5));
  CHECK(warps_that_span_rows, t ^ 16);
  CHECK(barriers_in_two_arms, 3 * (size - 1 - t) + 3);
  CHECK(counts_in_other_iterations, 40 + 0 * t);
  CHECK(leaver_writes<true>, 7 * t);
  CHECK(leaver_writes<false>, 7 * t);
  CHECK(wavefront, t / 8 + 1);
  CHECK(producer_and_consumer, t < 32 ? 3 * t + 3 : 0);
  CHECK(locks, 2 + 0 * t);
  CHECK(signal_and_leave, t == 37 ? 0 : 5);
  CHECK(turns_from_the_last, (size - 1 - t) / 16);
  CHECK(in_step_after_a_loop, 15 + (t ^ 3) % 4);
  CHECK(shuffle_at_other_depths, (t ^ 1) + t % 5 * 1000);
  CHECK(wait_by_tail_calls, (size - 1 - t) / 8);
  CHECK(wait_behind_a_pointer, 1 + t % 2);
  awaited_thread_traps<<<1, 32>>>(out, words + 2);
  if (cudaDeviceSynchronize() == cudaSuccess) puts("awaited_thread_traps: no error"), ++faults;
  puts(faults ? "FAILED" : "PASSED");
  return faults;
}
