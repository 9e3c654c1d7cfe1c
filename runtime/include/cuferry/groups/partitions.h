// The groups that a block is divided into: coalesced groups and tiles. A part of cooperative_groups.h.
#pragma once

#include "thread_group.h"

namespace __cuferry {

// What groups within one warp share. _Group says which lane has a rank, and turns a mask of lanes into one of ranks.
template <class _Group>
class LaneGroup : public cooperative_groups::thread_group {
  __CUFERRY_GROUP_MEMBER const _Group& self() const { return static_cast<const _Group&>(*this); }

 public:
  __CUFERRY_GROUP_MEMBER explicit LaneGroup(GroupState __initial) : thread_group(__initial) {}

  __CUFERRY_GROUP_MEMBER void sync() const { __syncwarp(self().member_lanes()); }
  __CUFERRY_GROUP_MEMBER unsigned meta_group_rank() const { return __state.__meta_rank; }
  __CUFERRY_GROUP_MEMBER unsigned meta_group_size() const { return __state.__meta_size; }

  template <class _Tp>
  __CUFERRY_GROUP_MEMBER _Tp shfl(_Tp __value, unsigned __rank) const {
    return shuffle_from(self().member_lanes(), __value, self().lane_of_rank(__rank));
  }
  template <class _Tp>
  __CUFERRY_GROUP_MEMBER _Tp shfl_up(_Tp __value, unsigned __distance) const {
    const unsigned __rank = self().thread_rank();
    return shfl(__value, __rank >= __distance ? __rank - __distance : __rank);
  }
  template <class _Tp>
  __CUFERRY_GROUP_MEMBER _Tp shfl_down(_Tp __value, unsigned __distance) const {
    const unsigned __rank = self().thread_rank();
    return shfl(__value, __distance < self().size() - __rank ? __rank + __distance : __rank);
  }

  __CUFERRY_GROUP_MEMBER int any(int __predicate) const { return __any_sync(self().member_lanes(), __predicate); }
  __CUFERRY_GROUP_MEMBER int all(int __predicate) const { return __all_sync(self().member_lanes(), __predicate); }
  __CUFERRY_GROUP_MEMBER LaneMask ballot(int __predicate) const {
    return self().as_ranks(__ballot_sync(self().member_lanes(), __predicate));
  }
  template <class _Tp>
  __CUFERRY_GROUP_MEMBER LaneMask match_any(_Tp __value) const {
    return self().as_ranks(__match_any_sync(self().member_lanes(), __value));
  }
  template <class _Tp>
  __CUFERRY_GROUP_MEMBER LaneMask match_all(_Tp __value, int& __same) const {
    return self().as_ranks(__match_all_sync(self().member_lanes(), __value, &__same));
  }
};

template <unsigned _Size>
class TileOfLanes : public LaneGroup<TileOfLanes<_Size>> {
 public:
  __CUFERRY_GROUP_MEMBER TileOfLanes(unsigned __meta_rank, unsigned __meta_size)
      : LaneGroup<TileOfLanes>({GroupKind::__lanes, member_lanes(), __meta_rank, __meta_size}) {}

  __CUFERRY_DEVICE constexpr unsigned num_threads() { return _Size; }
  __CUFERRY_DEVICE constexpr unsigned size() { return _Size; }
  __CUFERRY_DEVICE unsigned thread_rank() { return __cuferry_lane_index() % _Size; }
  template <class _Tp>
  __CUFERRY_GROUP_MEMBER _Tp shfl_xor(_Tp __value, unsigned __flipped_bits) const {
    return shuffle_from(member_lanes(), __value, lane_across(__flipped_bits, _Size));
  }

  __CUFERRY_DEVICE unsigned lane_of_rank(unsigned __rank) { return indexed_lane(__rank, _Size); }
  __CUFERRY_DEVICE unsigned long long member_lanes() {
    return _Size == __CUFERRY_WARP_SIZE__ ? __all_lanes : ~0ull >> (64 - _Size) << lane_of_rank(0);
  }
  __CUFERRY_DEVICE LaneMask as_ranks(LaneMask __lanes) { return __lanes >> lane_of_rank(0); }
};

template <unsigned _Size>
class TileOfWarps : public cooperative_groups::thread_group {
 public:
  static constexpr unsigned __warp_count = _Size / __CUFERRY_WARP_SIZE__;

  __CUFERRY_GROUP_MEMBER TileOfWarps(unsigned __meta_rank, unsigned __meta_size)
      : thread_group({GroupKind::__warps, _Size, __meta_rank, __meta_size}) {}

  __CUFERRY_DEVICE constexpr unsigned num_threads() { return _Size; }
  __CUFERRY_DEVICE constexpr unsigned size() { return _Size; }
  __CUFERRY_DEVICE unsigned thread_rank() { return rank_in_block() % _Size; }
  __CUFERRY_DEVICE void sync() { sync_warps(_Size); }
  __CUFERRY_GROUP_MEMBER unsigned meta_group_rank() const { return __state.__meta_rank; }
  __CUFERRY_GROUP_MEMBER unsigned meta_group_size() const { return __state.__meta_size; }

  // The lane __giver of each warp puts its value in the warp's slot. Every thread gets __use of the tile's slots.
  template <class _Tp, class _Use>
  __CUFERRY_DEVICE _Tp across_warps(_Tp __value, unsigned __giver, _Use __use) {
    _Tp* const __slots = reinterpret_cast<_Tp*>(block_slots<sizeof(_Tp)>()) + rank_in_block() / _Size * __warp_count;
    if (__cuferry_lane_index() == __giver) ::new (__slots + thread_rank() / __CUFERRY_WARP_SIZE__) _Tp(__value);
    sync();
    const _Tp __result = __use(__slots);
    sync();
    return __result;
  }

  template <class _Tp>
  __CUFERRY_DEVICE _Tp shfl(_Tp __value, unsigned __rank) {
    return across_warps(__value, __rank % __CUFERRY_WARP_SIZE__,
                        [=](const _Tp* __slots) { return __slots[__rank % _Size / __CUFERRY_WARP_SIZE__]; });
  }
  __CUFERRY_DEVICE int any(int __predicate) {
    return across_warps(__any_sync(__all_lanes, __predicate), 0, [](const int* __slots) {
      int __found = 0;
      for (unsigned __warp = 0; __warp < __warp_count; __warp++) __found |= __slots[__warp];
      return __found;
    });
  }
  __CUFERRY_DEVICE int all(int __predicate) { return !any(!__predicate); }

 private:
  template <size_t _Bytes>
  __CUFERRY_DEVICE void* block_slots() {
    __shared__ __align__(32) unsigned char __memory[32 * _Bytes];
    return __memory;
  }
};

template <unsigned _Size>
using TileBase =
    typename __cuferry::Conditional<(_Size > __CUFERRY_WARP_SIZE__), TileOfWarps<_Size>, TileOfLanes<_Size>>::type;

}  // namespace __cuferry

namespace cooperative_groups {

class coalesced_group : public __cuferry::LaneGroup<coalesced_group> {
 public:
  __CUFERRY_GROUP_MEMBER explicit coalesced_group(unsigned long long __lanes, unsigned __meta_rank = 0,
                                                  unsigned __meta_size = 1)
      : LaneGroup({__cuferry::GroupKind::__lanes, __lanes, __meta_rank, __meta_size}) {}

  __CUFERRY_GROUP_MEMBER unsigned num_threads() const { return __builtin_popcountll(member_lanes()); }
  __CUFERRY_GROUP_MEMBER unsigned size() const { return num_threads(); }
  __CUFERRY_GROUP_MEMBER unsigned thread_rank() const { return __cuferry::rank_among(member_lanes()); }

  __CUFERRY_GROUP_MEMBER unsigned long long member_lanes() const { return __state.__members; }
  __CUFERRY_GROUP_MEMBER unsigned lane_of_rank(unsigned __rank) const {
    const unsigned long long __rest = __rank == 0 ? member_lanes() : __cuferry::without_first(member_lanes(), __rank);
    return __builtin_ctzll(__rest ? __rest : member_lanes());
  }
  __CUFERRY_GROUP_MEMBER __cuferry::LaneMask as_ranks(unsigned long long __lanes) const {
    __cuferry::LaneMask __ranks = 0;
    for (; __lanes != 0; __lanes &= __lanes - 1) {
      __ranks |= __cuferry::LaneMask(1) << __builtin_popcountll(member_lanes() & (__lanes - 1) & ~__lanes);
    }
    return __ranks;
  }
};

__CUFERRY_DEVICE coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }

template <unsigned _Size, class _Parent = void>
class thread_block_tile;

template <unsigned _Size>
class thread_block_tile<_Size, void> : public __cuferry::TileBase<_Size> {
  static_assert(_Size > 0 && _Size <= 1024 && (_Size & (_Size - 1)) == 0,
                "a tile's size is a power of two, at most 1024");

 public:
  __CUFERRY_GROUP_MEMBER thread_block_tile(unsigned __meta_rank, unsigned __meta_size)
      : __cuferry::TileBase<_Size>(__meta_rank, __meta_size) {}
};

template <unsigned _Size, class _Parent>
class thread_block_tile : public thread_block_tile<_Size> {
 public:
  __CUFERRY_GROUP_MEMBER explicit thread_block_tile(const _Parent& __parent)
      : thread_block_tile<_Size>(unsigned(__parent.thread_rank()) / _Size,
                                 (unsigned(__parent.size()) + _Size - 1) / _Size) {}
};

template <unsigned _Size, class _Parent>
__CUFERRY_DEVICE thread_block_tile<_Size, _Parent> tiled_partition(const _Parent& __parent) {
  return thread_block_tile<_Size, _Parent>(__parent);
}

__CUFERRY_DEVICE thread_block_tile<1> this_thread() { return {0, 1}; }

// A size that is known only at run time is a power of two, and at most a warp.
__CUFERRY_DEVICE coalesced_group tiled_partition(const coalesced_group& __parent, unsigned __size) {
  const unsigned __tile = __parent.thread_rank() / __size;
  return coalesced_group(__cuferry::without_first(__parent.member_lanes(), __tile * __size) ^
                             __cuferry::without_first(__parent.member_lanes(), (__tile + 1) * __size),
                         __tile, (__parent.size() + __size - 1) / __size);
}
__CUFERRY_DEVICE thread_group tiled_partition(const thread_group& __parent, unsigned __size) {
  const unsigned __warp_start = __cuferry::rank_in_block() - __cuferry_lane_index();
  const unsigned __present =
      __cuferry::lesser<unsigned>(__cuferry::threads_in_block() - __warp_start, __CUFERRY_WARP_SIZE__);
  const bool __within_warp = __parent.__state.__kind == __cuferry::GroupKind::__lanes;
  return tiled_partition(coalesced_group(__within_warp ? __parent.__state.__members : ~0ull >> (64 - __present)),
                         __size);
}

template <class _Parent, class _Label>
__CUFERRY_DEVICE coalesced_group labeled_partition(const _Parent& __parent, _Label __label) {
  const unsigned long long __lanes = __match_any_sync(__parent.member_lanes(), (unsigned long long)__label);
  const unsigned long long __leaders = __ballot_sync(__parent.member_lanes(), __cuferry::rank_among(__lanes) == 0);
  return coalesced_group(__lanes, __builtin_popcountll(__leaders & (__lanes - 1) & ~__lanes),
                         __builtin_popcountll(__leaders));
}

template <class _Parent>
__CUFERRY_DEVICE coalesced_group binary_partition(const _Parent& __parent, bool __predicate) {
  const unsigned long long __all = __parent.member_lanes(), __chosen = __ballot_sync(__all, __predicate);
  const bool __divided = __chosen != 0 && __chosen != __all;
  return coalesced_group(__predicate ? __chosen : __all & ~__chosen, __divided && __predicate, 1 + __divided);
}

}  // namespace cooperative_groups
