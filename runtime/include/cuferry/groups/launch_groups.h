// The groups that a launch makes: the block, the cluster and the grid. A part of cooperative_groups.h.
#pragma once

#include "thread_group.h"

#define __CUFERRY_QUERY(T, name, value) \
  __CUFERRY_DEVICE T name() { return value; }
// Arriving early is allowed to do nothing: the wait is then the whole barrier.
#define __CUFERRY_SPLIT_BARRIER                                  \
  struct arrival_token {};                                       \
  __CUFERRY_DEVICE arrival_token barrier_arrive() { return {}; } \
  __CUFERRY_DEVICE void barrier_wait(arrival_token&& = {}) { sync(); }

namespace cooperative_groups {

// NVIDIA's older GPUs need this memory for tiles of several warps. Here those tiles bring their own.
template <unsigned _MaxBlockSize = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  __CUFERRY_GROUP_MEMBER explicit thread_block(__cuferry::GroupState __initial) : thread_group(__initial) {}

  __CUFERRY_QUERY(void, sync, __syncthreads())
  __CUFERRY_SPLIT_BARRIER
  __CUFERRY_QUERY(unsigned, thread_rank, __cuferry::rank_in_block())
  __CUFERRY_QUERY(unsigned, num_threads, __cuferry::threads_in_block())
  __CUFERRY_QUERY(unsigned, size, num_threads())
  __CUFERRY_QUERY(dim3, thread_index, threadIdx)
  __CUFERRY_QUERY(dim3, group_index, blockIdx)
  __CUFERRY_QUERY(dim3, dim_threads, blockDim)
  __CUFERRY_QUERY(dim3, group_dim, blockDim)
};

__CUFERRY_DEVICE thread_block this_thread_block() { return thread_block({__cuferry::GroupKind::__block, 0, 0, 1}); }
template <unsigned _MaxBlockSize>
__CUFERRY_DEVICE thread_block this_thread_block(block_tile_memory<_MaxBlockSize>&) {
  return this_thread_block();
}

#define __CUFERRY_PRODUCT(a, b, c) dim3(a.x* b.x + c.x, a.y * b.y + c.y, a.z * b.z + c.z)

class cluster_group {
 public:
  __CUFERRY_QUERY(void, sync, (__cluster_barrier_arrive(), __cluster_barrier_wait()))
  __CUFERRY_SPLIT_BARRIER
  __CUFERRY_QUERY(unsigned, block_rank, __clusterRelativeBlockRank())
  __CUFERRY_QUERY(unsigned, num_blocks, __clusterSizeInBlocks())
  __CUFERRY_QUERY(unsigned, thread_rank, block_rank() * thread_block::size() + thread_block::thread_rank())
  __CUFERRY_QUERY(unsigned, num_threads, num_blocks() * thread_block::size())
  __CUFERRY_QUERY(unsigned, size, num_threads())
  __CUFERRY_QUERY(dim3, block_index, __clusterRelativeBlockIdx())
  __CUFERRY_QUERY(dim3, dim_blocks, __clusterDim())
  __CUFERRY_QUERY(dim3, thread_index, __CUFERRY_PRODUCT(block_index(), blockDim, threadIdx))
  __CUFERRY_QUERY(dim3, dim_threads, __CUFERRY_PRODUCT(dim_blocks(), blockDim, uint3()))

  __CUFERRY_DEVICE unsigned query_shared_rank(const void* __address) { return __cluster_query_shared_rank(__address); }
  template <class _Tp>
  __CUFERRY_DEVICE _Tp* map_shared_rank(_Tp* __address, int __rank) {
    return static_cast<_Tp*>(__cluster_map_shared_rank(__address, __rank));
  }
};

__CUFERRY_DEVICE cluster_group this_cluster() { return {}; }

class grid_group : public thread_group {
 public:
  __CUFERRY_GROUP_MEMBER explicit grid_group(__cuferry::GroupState __initial) : thread_group(__initial) {}

  __CUFERRY_QUERY(bool, is_valid, __cuferry_is_cooperative() != 0)
  __CUFERRY_QUERY(void, sync, __cuferry_grid_sync())
  __CUFERRY_SPLIT_BARRIER
  __CUFERRY_QUERY(unsigned long long, thread_rank, __cuferry::rank_in_grid())
  __CUFERRY_QUERY(unsigned long long, num_threads, __cuferry::threads_in_grid())
  __CUFERRY_QUERY(unsigned long long, size, num_threads())
  __CUFERRY_QUERY(unsigned long long, block_rank, __cuferry::linear_index(blockIdx, gridDim))
  __CUFERRY_QUERY(unsigned long long, num_blocks, __cuferry::volume_of(gridDim))
  __CUFERRY_QUERY(dim3, thread_index, __CUFERRY_PRODUCT(blockIdx, blockDim, threadIdx))
  __CUFERRY_QUERY(dim3, dim_threads, __CUFERRY_PRODUCT(gridDim, blockDim, uint3()))
  __CUFERRY_QUERY(dim3, block_index, blockIdx)
  __CUFERRY_QUERY(dim3, dim_blocks, gridDim)
  __CUFERRY_QUERY(dim3, group_dim, gridDim)
  __CUFERRY_QUERY(dim3, cluster_index, __clusterIdx())
  __CUFERRY_QUERY(dim3, dim_clusters, __clusterGridDimInClusters())
  __CUFERRY_QUERY(unsigned long long, cluster_rank, __cuferry::linear_index(cluster_index(), dim_clusters()))
  __CUFERRY_QUERY(unsigned long long, num_clusters, __cuferry::volume_of(dim_clusters()))
};

__CUFERRY_DEVICE grid_group this_grid() { return grid_group({__cuferry::GroupKind::__grid, 0, 0, 1}); }

}  // namespace cooperative_groups

#undef __CUFERRY_QUERY
#undef __CUFERRY_SPLIT_BARRIER
#undef __CUFERRY_PRODUCT
