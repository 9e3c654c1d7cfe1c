// Reductions and scans over each kind of group, and their operators. Values are combined in NVIDIA's order.
#pragma once

namespace cooperative_groups {

#define __CUFERRY_OPERATOR(name, value)                                                      \
  template <class _Tp>                                                                       \
  struct name {                                                                              \
    __host__ __CUFERRY_GROUP_MEMBER _Tp operator()(_Tp __a, _Tp __b) const { return value; } \
  };
__CUFERRY_OPERATOR(plus, __a + __b)
__CUFERRY_OPERATOR(less, __b < __a ? __b : __a)
__CUFERRY_OPERATOR(greater, __a < __b ? __b : __a)
__CUFERRY_OPERATOR(bit_and, (__a & __b))
__CUFERRY_OPERATOR(bit_or, __a | __b)
__CUFERRY_OPERATOR(bit_xor, __a ^ __b)
#undef __CUFERRY_OPERATOR

}  // namespace cooperative_groups

namespace __cuferry {

template <class _Group, class _Tp, class _Op>
__CUFERRY_DEVICE _Tp scan_group(const LaneGroup<_Group>& __lanes, _Tp __value, _Op& __op) {
  const _Group& __group = static_cast<const _Group&>(__lanes);
  for (unsigned __distance = 1; __distance < __group.size(); __distance *= 2) {
    const _Tp __earlier = __group.shfl_up(__value, __distance);
    if (__group.thread_rank() >= __distance) __value = __op(__value, __earlier);
  }
  return __value;
}

template <class _Tp, class _Op>
__CUFERRY_DEVICE _Tp combine_slots(const _Tp* __slots, unsigned __count, _Op& __op) {
  _Tp __total = __slots[0];
  for (unsigned __i = 1; __i < __count; __i++) __total = __op(__total, __slots[__i]);
  return __total;
}

template <unsigned _Size, class _Tp, class _Op>
__CUFERRY_DEVICE _Tp scan_group(const TileOfWarps<_Size>& __tile, _Tp __value, _Op& __op) {
  const _Tp __in_warp = scan_group(TileOfLanes<__CUFERRY_WARP_SIZE__>(0, 1), __value, __op);
  const unsigned __warps_before = __tile.thread_rank() / __CUFERRY_WARP_SIZE__;
  return __tile.across_warps(__in_warp, __CUFERRY_WARP_SIZE__ - 1, [&](const _Tp* __slots) -> _Tp {
    return __warps_before == 0 ? __in_warp : _Tp(__op(combine_slots(__slots, __warps_before, __op), __in_warp));
  });
}

// The value of the thread before; the first thread's is unspecified.
template <class _Group, class _Tp>
__CUFERRY_DEVICE _Tp of_previous_thread(const LaneGroup<_Group>& __group, _Tp __value) {
  return __group.shfl_up(__value, 1);
}
template <unsigned _Size, class _Tp>
__CUFERRY_DEVICE _Tp of_previous_thread(const TileOfWarps<_Size>& __tile, _Tp __value) {
  const _Tp __in_warp = TileOfLanes<__CUFERRY_WARP_SIZE__>(0, 1).shfl_up(__value, 1);
  const unsigned __warp = __tile.thread_rank() / __CUFERRY_WARP_SIZE__;
  return __tile.across_warps(__value, __CUFERRY_WARP_SIZE__ - 1, [&](const _Tp* __slots) {
    return __cuferry_lane_index() == 0 && __warp > 0 ? __slots[__warp - 1] : __in_warp;
  });
}

template <class _Tp, class _Op>
__CUFERRY_DEVICE _Tp reduce_group(const cooperative_groups::coalesced_group& __group, _Tp __value, _Op& __op) {
  return __group.shfl(scan_group(__group, __value, __op), __group.size() - 1);
}
template <unsigned _Size, class _Tp, class _Op>
__CUFERRY_DEVICE _Tp reduce_group(const TileOfLanes<_Size>& __tile, _Tp __value, _Op& __op) {
#pragma unroll
  for (unsigned __bit = _Size / 2; __bit > 0; __bit /= 2) __value = __op(__value, __tile.shfl_xor(__value, __bit));
  return __value;
}
template <unsigned _Size, class _Tp, class _Op>
__CUFERRY_DEVICE _Tp reduce_group(const TileOfWarps<_Size>& __tile, _Tp __value, _Op& __op) {
  return __tile.across_warps(reduce_group(TileOfLanes<__CUFERRY_WARP_SIZE__>(0, 1), __value, __op), 0,
                             [&](const _Tp* __slots) { return combine_slots(__slots, __tile.__warp_count, __op); });
}

// Combines __value into a cuda::atomic or cuda::atomic_ref, and returns what that held before.
template <class _Shared, class _Tp, class _Op>
__CUFERRY_DEVICE _Tp combine_atomically(_Shared& __atomic, _Tp __value, _Op& __op) {
  auto __old = __atomic.load();
  while (!__atomic.compare_exchange_weak(__old, __op(__old, __value))) {
  }
  return __old;
}

}  // namespace __cuferry

// The type that an operator _Op gives for two values of type _Tp.
#define __CUFERRY_COMBINED __cuferry::Plain<decltype((*(__cuferry::Plain<_Op>*)0)(*(_Tp*)0, *(_Tp*)0))>

// Outside a function's body clang would not consider a __device__ operator, so the type is deduced where it can be.
#if __cplusplus >= 201402L
#define __CUFERRY_RESULT auto
#else
#define __CUFERRY_RESULT __CUFERRY_COMBINED
#endif
