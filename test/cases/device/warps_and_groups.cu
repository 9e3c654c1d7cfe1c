// nvcc: -arch=sm_90 -std=c++17
// Warp operations, and cooperative groups of each kind.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cuda_pipeline.h>

#include "../topics.h"
#include "check.h"

namespace cg = cooperative_groups;

const unsigned ALL = 0xffffffff;

__global__ void warps() {
  const int lane = threadIdx.x % 32;
  CHECK_EQUAL(__shfl_sync(ALL, lane, -1, 8), lane | 7);
  CHECK_EQUAL(__shfl_up_sync(ALL, lane + 0.5, 3, 16), (lane % 16 < 3 ? lane : lane - 3) + 0.5);
  CHECK_EQUAL(__shfl_down_sync(ALL, 1ll * lane << 33, 2, 4) >> 33, lane % 4 < 2 ? lane + 2 : lane);
  CHECK_EQUAL(__shfl_xor_sync(ALL, lane, 9, 8), lane & 8 ? lane ^ 9 : lane);
  CHECK_EQUAL(__ballot_sync(ALL, lane % 4 == 1), 0x22222222);
  CHECK_EQUAL(__any_sync(ALL, lane == 9) + 2 * __all_sync(ALL, lane) + 4 * __uni_sync(ALL, 0), 5);
  CHECK_EQUAL(__match_any_sync(ALL, lane / 8 * 1e300), 0xffu << lane / 8 * 8);
  CHECK_EQUAL(__reduce_add_sync(ALL, lane), 496);
  if (lane % 2) {
    int same;
    CHECK_EQUAL(__match_all_sync(0xaaaaaaaa, 7, &same), 0xaaaaaaaa);
    CHECK_EQUAL(__reduce_min_sync(0xaaaaaaaa, 9 - lane) * same, -22);
    CHECK_EQUAL(__reduce_and_sync(0xaaaaaaaa, unsigned(lane)), 1);
  }
  CHECK_EQUAL(__syncthreads_count(lane < 5), 10);
  CHECK_EQUAL(!!__syncthreads_or(threadIdx.x == 40) + 2 * !!__syncthreads_and(lane), 1);
}

struct Triple {
  short a, b, c;
};

template <unsigned Size>
__device__ void check_tile(cg::thread_block_tile<Size> tile, int in_block) {
  const int rank = in_block % Size, first = in_block - rank;
  CHECK(tile.thread_rank() == rank && tile.size() == Size && tile.meta_group_rank() == in_block / Size);
  CHECK_EQUAL(tile.meta_group_size(), 256 / Size);
  CHECK_EQUAL(tile.shfl(in_block, Size - 2), first + Size - 2);
  CHECK_EQUAL(!!tile.any(in_block == 70), first <= 70 && 70 < first + Size);
  CHECK_EQUAL(cg::reduce(tile, in_block + 0.f, cg::greater<float>()), first + Size - 1);
  CHECK_EQUAL(cg::inclusive_scan(tile, rank), rank * (rank + 1) / 2);
  CHECK_EQUAL(cg::exclusive_scan(tile, 2, cg::plus<int>()), 2 * rank);
  CHECK_EQUAL(cg::invoke_one_broadcast(tile, [=](int add) { return first + add; }, 3), first + 3);
}

__device__ int sum_through_memory(cg::thread_group group, int* slots, int value) {
  slots[group.thread_rank()] = value;
  group.sync();
  int sum = 0;
  for (unsigned i = 0; i < group.size(); i++) sum += slots[i];
  group.sync();
  return sum;
}

__global__ void tiles() {
  __shared__ int slots[256];
  const cg::thread_block block = cg::this_thread_block();
  const int i = threadIdx.y * 64 + threadIdx.x;
  CHECK(block.thread_rank() == i && block.num_threads() == 256 && block.dim_threads().y == 4);
  CHECK_EQUAL(cg::this_grid().thread_rank(), blockIdx.x * 256 + i);
  check_tile<4>(cg::tiled_partition<4>(block), i);
  check_tile<32>(cg::tiled_partition<32>(block), i);
  check_tile<64>(cg::tiled_partition<64>(block), i);
  check_tile<128>(cg::tiled_partition<128>(block), i);
  const auto eight = cg::tiled_partition<8>(cg::tiled_partition<32>(block));
  CHECK(eight.meta_group_rank() == i % 32 / 8 && eight.meta_group_size() == 4);
  CHECK_EQUAL(eight.shfl_down(Triple{1, 2, short(i)}, 3).c, i % 8 < 5 ? i + 3 : i);
  CHECK_EQUAL(eight.match_any(i % 2), 0x55 << i % 2);
  CHECK_EQUAL(sum_through_memory(block, slots, 2), 512);
  CHECK_EQUAL(sum_through_memory(cg::tiled_partition(block, 16), slots + i / 16 * 16, i), i / 16 * 256 + 120);
}

// Tiles synchronise apart from each other: each goes round a different number of times.
__global__ void widest_block() {
  const auto tile = cg::tiled_partition<64>(cg::this_thread_block());
  for (int round = 0; round <= tile.meta_group_rank(); round++) {
    CHECK_EQUAL(cg::reduce(tile, round + int(threadIdx.x), cg::less<int>()), round + threadIdx.x / 64 * 64);
  }
}

__global__ void partitions() {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int lane = warp.thread_rank(), rank = lane / 3, count = lane % 3 == 2 ? 10 : 11;
  const cg::coalesced_group third = cg::labeled_partition(warp, lane % 3);
  CHECK(third.thread_rank() == rank && third.size() == count);
  CHECK_EQUAL(third.shfl(lane, 4), 12 + lane % 3);
  CHECK_EQUAL(third.shfl_up(lane, 2), rank < 2 ? lane : lane - 6);
  CHECK_EQUAL(third.ballot(rank % 4 == 0), 0x111);
  CHECK_EQUAL(cg::reduce(third, 1.5, cg::plus<double>()), 1.5 * count);
  CHECK_EQUAL(cg::exclusive_scan(third, 1), rank);
  const cg::coalesced_group four = cg::tiled_partition(third, 4);
  CHECK(four.thread_rank() == rank % 4 && four.meta_group_rank() == rank / 4);
  const cg::coalesced_group side = cg::binary_partition(warp, lane < 5);
  CHECK(side.size() == (lane < 5 ? 5 : 27) && side.thread_rank() == (lane < 5 ? lane : lane - 5));
}

__global__ void copies(const char* text) {
  __shared__ __align__(16) char staged[128];
  const cg::thread_block block = cg::this_thread_block();
  cg::memcpy_async(block, staged, text + 1, 103);
  cg::wait(block);
  CHECK_EQUAL(staged[102 - threadIdx.x], 103 - threadIdx.x);
  block.sync();
  __pipeline_memcpy_async(staged + 4 * threadIdx.x, text + 4 * threadIdx.x, 4, 1);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  CHECK(staged[4 * threadIdx.x + 2] == 4 * threadIdx.x + 2 && staged[4 * threadIdx.x + 3] == 0);
}

__global__ void __cluster_dims__(2, 2, 1) clusters() {
  const cg::cluster_group cluster = cg::this_cluster();
  CHECK(cluster.block_rank() == blockIdx.y % 2 * 2 + blockIdx.x % 2 && cluster.num_threads() == 32);
  CHECK(cg::this_grid().cluster_rank() == blockIdx.x / 2 && cg::this_grid().num_clusters() == 3);
}

__device__ __noinline__ bool grid_is_valid() { return cg::this_grid().is_valid(); }

// Once an H200 has run a kernel cooperatively, its ordinary launches are valid too. So those come first.
__global__ void launch_kind(bool is_cooperative) {
  CHECK_EQUAL(cg::this_grid().is_valid(), is_cooperative);
  if (grid_is_valid()) cg::this_grid().sync();
}

int main() {
  TOPIC(launch_kind) {
    bool is_cooperative = true;
    void* arguments[] = {&is_cooperative};
    launch_kind<<<2, 32>>>(false);
    CHECK_CUDA(cudaLaunchCooperativeKernel((void*)launch_kind, 2, 32, arguments));
  }
  char* text = managed<char>(128);
  for (int i = 0; i < 128; i++) text[i] = i;
  TOPIC(warps) warps<<<1, 64>>>();
  TOPIC(tiles) tiles<<<2, dim3(64, 4)>>>();
  TOPIC(widest_block) widest_block<<<1, 1024>>>();
  TOPIC(partitions) partitions<<<1, 64>>>();
  TOPIC(copies) copies<<<1, 32>>>(text);
  TOPIC(clusters) clusters<<<dim3(6, 2), 8>>>();
  return verdict();
}
