// Barriers, fences, clusters, and the ways in which a thread pauses or stops. __syncthreads is clang's own builtin.
#pragma once

#include "../../device_launch_parameters.h"
#include "extents.h"
#include "primitives.h"

__CUFERRY_INTRINSIC int __syncthreads_count(int __predicate) { return __cuferry_barrier_count(0, 0, __predicate); }
__CUFERRY_INTRINSIC int __syncthreads_or(int __predicate) { return __syncthreads_count(__predicate) != 0; }
__CUFERRY_INTRINSIC int __syncthreads_and(int __predicate) { return __syncthreads_count(!__predicate) == 0; }
__CUFERRY_INTRINSIC int syncthreads_count(bool __predicate) { return __syncthreads_count(__predicate); }
__CUFERRY_INTRINSIC bool syncthreads_or(bool __predicate) { return __syncthreads_or(__predicate); }
__CUFERRY_INTRINSIC bool syncthreads_and(bool __predicate) { return __syncthreads_and(__predicate); }
__CUFERRY_INTRINSIC void __barrier_sync(unsigned __id) { __cuferry_barrier(__id, 0); }
__CUFERRY_INTRINSIC void __barrier_sync_count(unsigned __id, unsigned __threads) { __cuferry_barrier(__id, __threads); }

__CUFERRY_INTRINSIC void __threadfence_block() { __nvvm_membar_cta(); }
__CUFERRY_INTRINSIC void __threadfence_cluster() { __nvvm_membar_gl(); }
__CUFERRY_INTRINSIC void __threadfence() { __nvvm_membar_gl(); }
__CUFERRY_INTRINSIC void __threadfence_system() { __nvvm_membar_sys(); }

__CUFERRY_INTRINSIC void __nanosleep(unsigned __nanoseconds) { __cuferry_sleep(__nanoseconds); }
__CUFERRY_INTRINSIC __attribute__((noreturn)) void __trap() { __cuferry_trap(); }
__CUFERRY_INTRINSIC void __brkpt() { __cuferry_trap(); }
// Counts only under NVIDIA's profiler.
__CUFERRY_INTRINSIC void __prof_trigger(int) {}

// A kernel starts after the one before it in its stream has ended, so an early start has nothing to wait for.
__CUFERRY_INTRINSIC void cudaTriggerProgrammaticLaunchCompletion() {}
__CUFERRY_INTRINSIC void cudaGridDependencySynchronize() {}

// A cudaGraphConditionalHandle is the address of the condition.
__CUFERRY_INTRINSIC void cudaGraphSetConditional(unsigned long long __condition, unsigned __value) {
  *reinterpret_cast<unsigned*>(__condition) = __value;
}

__CUFERRY_INTRINSIC dim3 __clusterDim() {
  return dim3(__cuferry_cluster_size(0), __cuferry_cluster_size(1), __cuferry_cluster_size(2));
}
#define __CUFERRY_BY_CLUSTER(name, variable, op)                                         \
  __CUFERRY_INTRINSIC dim3 name() {                                                      \
    const dim3 __size = __clusterDim();                                                  \
    return dim3(variable.x op __size.x, variable.y op __size.y, variable.z op __size.z); \
  }
__CUFERRY_BY_CLUSTER(__clusterRelativeBlockIdx, blockIdx, %)
__CUFERRY_BY_CLUSTER(__clusterIdx, blockIdx, /)
__CUFERRY_BY_CLUSTER(__clusterGridDimInClusters, gridDim, /)
#undef __CUFERRY_BY_CLUSTER
__CUFERRY_INTRINSIC unsigned __clusterSizeInBlocks() { return __cuferry::volume_of(__clusterDim()); }
__CUFERRY_INTRINSIC unsigned __clusterDimIsSpecified() { return __clusterSizeInBlocks() > 1; }
__CUFERRY_INTRINSIC unsigned __clusterRelativeBlockRank() {
  return __cuferry::linear_index(__clusterRelativeBlockIdx(), __clusterDim());
}

// The blocks of a cluster need not run at the same time. Lowering refuses these, in code that a kernel reaches.
__CUFERRY_INTRINSIC void __cluster_barrier_arrive() { __asm__ volatile("barrier.cluster.arrive;" ::: "memory"); }
__CUFERRY_INTRINSIC void __cluster_barrier_arrive_relaxed() { __asm__ volatile("barrier.cluster.arrive.relaxed;"); }
__CUFERRY_INTRINSIC void __cluster_barrier_wait() { __asm__ volatile("barrier.cluster.wait;" ::: "memory"); }
__CUFERRY_INTRINSIC void* __cluster_map_shared_rank(const void* __address, unsigned __rank) {
  void* __mapped;
  __asm__("mapa.u64 %0, %1, %2;" : "=l"(__mapped) : "l"(__address), "r"(__rank));
  return __mapped;
}
__CUFERRY_INTRINSIC unsigned __cluster_query_shared_rank(const void*) { return __clusterRelativeBlockRank(); }
