// The base of all cooperative groups, which finds out at run time what kind it is. A part of cooperative_groups.h.
#pragma once

#define __CUFERRY_GROUP_MEMBER __device__ __CUFERRY_INLINE

namespace __cuferry {

// NVRTC has no standard library.
#ifdef __CUDACC_RTC__
template <class _Tp>
__device__ Identity<_Tp> by_value(_Tp);
template <class _Tp>
__device__ _Tp&& any_value();
template <class _Tp>
using Plain = typename decltype(by_value(any_value<_Tp>()))::type;
#else
template <class _Tp>
using Plain = typename std::decay<_Tp>::type;
#endif

template <bool, class _Then, class>
struct Conditional : Identity<_Then> {};
template <class _Then, class _Else>
struct Conditional<false, _Then, _Else> : Identity<_Else> {};

// Room for a _Tp that runs no constructor.
template <class _Tp>
struct alignas(_Tp) BytesOf {
  unsigned char __bytes[sizeof(_Tp)];
};

__CUFERRY_DEVICE unsigned rank_in_block() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}
__CUFERRY_DEVICE unsigned threads_in_block() { return blockDim.x * blockDim.y * blockDim.z; }
__CUFERRY_DEVICE unsigned long long rank_in_grid() {
  return linear_index(blockIdx, gridDim) * threads_in_block() + rank_in_block();
}
__CUFERRY_DEVICE unsigned long long threads_in_grid() { return volume_of(gridDim) * threads_in_block(); }

__CUFERRY_DEVICE unsigned rank_among(unsigned long long __lanes) {
  return __builtin_popcountll(__lanes & ((1ull << __cuferry_lane_index()) - 1));
}

// The lanes of __lanes without the first __count.
__CUFERRY_DEVICE unsigned long long without_first(unsigned long long __lanes, unsigned __count) {
  unsigned __start = 0;
#pragma unroll
  for (unsigned __step = __CUFERRY_WARP_SIZE__ / 2; __step > 0; __step /= 2) {
    __start += unsigned(__builtin_popcountll(__lanes & ((1ull << (__start + __step)) - 1))) <= __count ? __step : 0;
  }
  return unsigned(__builtin_popcountll(__lanes)) <= __count ? 0 : __lanes >> __start << __start;
}

// Tiles of any size nest like a binary tree, so the warp at a tile's middle names it. Programs use the ids below 16.
__CUFERRY_DEVICE void sync_warps(unsigned __tile_size) {
  __cuferry_barrier(16 + ((rank_in_block() & ~(__tile_size - 1)) + __tile_size / 2) / __CUFERRY_WARP_SIZE__,
                    __tile_size);
}

enum class GroupKind { __lanes, __warps, __block, __grid };

// __members is the mask of a group of lanes, or the size of a tile of warps.
struct GroupState {
  GroupKind __kind;
  unsigned long long __members;
  unsigned __meta_rank, __meta_size;
};

}  // namespace __cuferry

namespace cooperative_groups {

class thread_group {
  typedef __cuferry::GroupKind __Kind;

 public:
  __CUFERRY_GROUP_MEMBER explicit thread_group(__cuferry::GroupState __initial) : __state(__initial) {}

  __CUFERRY_GROUP_MEMBER unsigned long long num_threads() const {
    if (__state.__kind == __Kind::__lanes) return __builtin_popcountll(__state.__members);
    if (__state.__kind == __Kind::__warps) return __state.__members;
    return __state.__kind == __Kind::__block ? __cuferry::threads_in_block() : __cuferry::threads_in_grid();
  }
  __CUFERRY_GROUP_MEMBER unsigned long long size() const { return num_threads(); }

  __CUFERRY_GROUP_MEMBER unsigned long long thread_rank() const {
    if (__state.__kind == __Kind::__lanes) return __cuferry::rank_among(__state.__members);
    if (__state.__kind == __Kind::__warps) return __cuferry::rank_in_block() & (__state.__members - 1);
    return __state.__kind == __Kind::__block ? __cuferry::rank_in_block() : __cuferry::rank_in_grid();
  }

  __CUFERRY_GROUP_MEMBER void sync() const {
    switch (__state.__kind) {
      case __Kind::__lanes:
        return __syncwarp(__state.__members);
      case __Kind::__warps:
        return __cuferry::sync_warps(unsigned(__state.__members));
      case __Kind::__block:
        return __syncthreads();
      case __Kind::__grid:
        return __cuferry_grid_sync();
    }
  }

  __cuferry::GroupState __state;
};

}  // namespace cooperative_groups
