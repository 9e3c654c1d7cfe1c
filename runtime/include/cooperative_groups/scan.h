// Prefix scans over a tile or a coalesced group.
#pragma once
#pragma GCC system_header

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDACC__)

#include "../cuferry/groups/collectives.h"

namespace cooperative_groups {

template <class _Group, class _Tp, class _Op = plus<_Tp>>
__CUFERRY_DEVICE __CUFERRY_RESULT inclusive_scan(const _Group& __group, _Tp __value, _Op __op = {}) {
  return __cuferry::scan_group(__group, static_cast<__CUFERRY_COMBINED>(__value), __op);
}

template <class _Group, class _Tp, class _Op = plus<_Tp>>
__CUFERRY_DEVICE __CUFERRY_RESULT exclusive_scan(const _Group& __group, _Tp __value, _Op __op = {}) {
  const auto __before =
      __cuferry::of_previous_thread(__group, cooperative_groups::inclusive_scan(__group, __value, __op));
  return __group.thread_rank() == 0 ? __CUFERRY_COMBINED() : __before;
}

// These two start from the value of an atomic, and combine the group's total into it.
template <class _Group, class _Shared, class _Tp, class _Op = plus<_Tp>>
__CUFERRY_DEVICE __CUFERRY_RESULT exclusive_scan_update(const _Group& __group, _Shared&& __atomic, _Tp __value,
                                                        _Op __op = {}) {
  const unsigned __last = __group.size() - 1;
  auto __running = cooperative_groups::inclusive_scan(__group, __value, __op);
  const auto __before = __cuferry::of_previous_thread(__group, __running);
  if (__group.thread_rank() == __last) __running = __cuferry::combine_atomically(__atomic, __running, __op);
  const auto __start = __group.shfl(__running, __last);
  return __group.thread_rank() == 0 ? __start : __op(__start, __before);
}

template <class _Group, class _Shared, class _Tp, class _Op = plus<_Tp>>
__CUFERRY_DEVICE __CUFERRY_RESULT inclusive_scan_update(const _Group& __group, _Shared&& __atomic, _Tp __value,
                                                        _Op __op = {}) {
  return __op(cooperative_groups::exclusive_scan_update(__group, __atomic, __value, __op), __value);
}

}  // namespace cooperative_groups

#endif
