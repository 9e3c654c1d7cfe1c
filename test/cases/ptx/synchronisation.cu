// nvcc: -arch=sm_90
// Named and reducing barriers, mbarriers, asynchronous copies, flags between blocks, and exit.
#include <cstdint>

#include "../topics.h"
#include "check.cuh"

__device__ uint32_t shared_address(const void* pointer) { return (uint32_t)__cvta_generic_to_shared(pointer); }

__global__ void barriers() {
  __shared__ int box[32];
  const int lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  // Warp 1 produces for warp 0, and warp 2 takes no part.
  for (int round = 0; round < 3 && warp < 2; ++round) {
    if (warp == 1) {
      box[lane] = 100 * round + lane;
      asm volatile("bar.arrive 1, 64;" ::: "memory");
      asm volatile("barrier.sync %0, %1;" ::"r"(2), "n"(64) : "memory");
    } else {
      asm volatile("bar.sync 1, 64;" ::: "memory");
      EXPECT(box[31 - lane] == 100 * round + 31 - lane);
      asm volatile("barrier.cta.arrive.aligned 2, 64;" ::: "memory");
    }
  }
  uint32_t count, all, any;
  asm volatile(
      "{ .reg .pred p, q; setp.lt.u32 p, %3, 10; bar.red.popc.u32 %0, 0, !p;\n"
      "bar.red.and.pred q, 0, p; selp.u32 %1, 1, 0, q; barrier.red.or.pred q, 3, 96, p; selp.u32 %2, 1, 0, q; }"
      : "=r"(count), "=r"(all), "=r"(any)
      : "r"(threadIdx.x));
  EXPECT(count == 86 && !all && any);
}

__device__ void wait_for_parity(uint32_t barrier, uint32_t parity) {
  asm volatile("{ .reg .pred p; WAIT: mbarrier.try_wait.parity.shared::cta.b64 p, [%0], %1; @!p bra WAIT; }" ::"r"(barrier),
               "r"(parity)
               : "memory");
}

__device__ void arrive_and_wait(uint64_t* barrier) {
  uint64_t state;
  uint32_t over;
  asm volatile("mbarrier.arrive.b64 %0, [%1];" : "=l"(state) : "l"(barrier) : "memory");
  do {
    asm volatile("{ .reg .pred p; mbarrier.test_wait.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(over)
                 : "l"(barrier), "l"(state)
                 : "memory");
  } while (!over);
}

__global__ void phases() {
  __shared__ uint64_t barrier, counted;
  __shared__ int values[96];
  const int n = threadIdx.x;
  if (n == 0) {
    uint64_t state;
    uint32_t pending;
    asm volatile("mbarrier.init.shared.b64 [%0], 96;" ::"r"(shared_address(&barrier)) : "memory");
    asm volatile("mbarrier.init.b64 [%0], 9;" ::"l"(&counted) : "memory");
    asm volatile("mbarrier.arrive.noComplete.b64 %0, [%1], 2;" : "=l"(state) : "l"(&counted) : "memory");
    asm volatile("mbarrier.pending_count.b64 %0, %1;" : "=r"(pending) : "l"(state));
    EXPECT(pending == 9);
    asm volatile("mbarrier.inval.b64 [%0];" ::"l"(&counted) : "memory");
  }
  __syncthreads();
  for (int round = 0; round < 4; ++round) {
    const int threads = round < 2 ? 96 : 40;
    if (n >= threads) {
      asm volatile("mbarrier.arrive_drop.shared.b64 _, [%0];" ::"r"(shared_address(&barrier)) : "memory");
      return;
    }
    values[n] = n + round;
    arrive_and_wait(&barrier);
    EXPECT(values[threads - 1 - n] == threads - 1 - n + round);
    arrive_and_wait(&barrier);
  }
}

__device__ __align__(16) int numbers[256];

__global__ void copies() {
  __shared__ __align__(16) int tile[256];
  __shared__ uint64_t barriers[2];
  const int n = threadIdx.x;
  const uint32_t bulk = shared_address(&barriers[0]), small = shared_address(&barriers[1]);
  for (int i = n; i < 256; i += 64) numbers[i] = 7 * i;
  if (n == 0) asm volatile("mbarrier.init.shared.b64 [%0], 1; mbarrier.init.shared.b64 [%1], 64;" ::"r"(bulk), "r"(small));
  asm volatile("membar.gl; fence.proxy.async;" ::: "memory");
  __syncthreads();
  if (n == 63) {
    asm volatile("mbarrier.arrive.expect_tx.release.cta.shared::cta.b64 _, [%0], 768;" ::"r"(bulk) : "memory");
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 768, [%2];" ::"r"(
                     shared_address(tile)),
                 "l"(numbers), "r"(bulk)
                 : "memory");
  }
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(shared_address(tile + 192 + n)), "l"(numbers + 192 + n));
  asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(small) : "memory");
  wait_for_parity(bulk, 0);
  wait_for_parity(small, 0);
  for (int i = 255 - n; i >= 0; i -= 64) EXPECT(tile[i] == 7 * i);
  asm volatile("cp.async.commit_group; cp.async.wait_group %0;" ::"n"(0));
}

// Each block waits for the one before it, whose flag and value come in one access.
__device__ ulonglong2 links[8];

__global__ void chain() {
  unsigned long long flag = blockIdx.x == 0, value = 0;
  while (!flag) {
    asm volatile("nanosleep.u32 20; ld.relaxed.gpu.v2.u64 {%0, %1}, [%2];"
                 : "=l"(flag), "=l"(value)
                 : "l"(links + blockIdx.x - 1));
  }
  EXPECT(value == 3 * blockIdx.x);
  asm volatile("st.relaxed.gpu.v2.u64 [%0], {%1, %2};" ::"l"(links + blockIdx.x), "l"(1ull), "l"(value + 3) : "memory");
}

__device__ __noinline__ void leave_if(bool condition) {
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p exit; }" ::"r"((int)condition));
}

__global__ void leaving() {
  uint64_t before, after;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(before));
  leave_if(threadIdx.x % 3 == 0);
  EXPECT(threadIdx.x % 3 != 0);
  EXPECT(__syncthreads_count(1) == 40);
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(after));
  EXPECT(before > 0 && after >= before);
}

int main() {
  TOPIC(barriers) barriers<<<2, 96>>>();
  TOPIC(phases) phases<<<2, 96>>>();
  TOPIC(copies) copies<<<1, 64>>>();
  TOPIC(chain) chain<<<8, 1>>>();
  TOPIC(leaving) leaving<<<1, 60>>>();
  return finish();
}
