// Reductions over a tile or a coalesced group.
#pragma once
#pragma GCC system_header

#include "../cooperative_groups.h"

#if defined(__cplusplus) && defined(__CUDACC__)

#include "../cuferry/groups/collectives.h"

namespace cooperative_groups {

template <class _Group, class _Tp, class _Op>
__CUFERRY_DEVICE __CUFERRY_RESULT reduce(const _Group& __group, _Tp __value, _Op&& __op) {
  return __cuferry::reduce_group(__group, static_cast<__CUFERRY_COMBINED>(__value), __op);
}

template <class _Group, class _Shared, class _Tp, class _Op>
__CUFERRY_DEVICE void reduce_update_async(const _Group& __group, _Shared&& __atomic, _Tp __value, _Op&& __op) {
  const auto __total = cooperative_groups::reduce(__group, __value, __op);
  if (__group.thread_rank() == 0) __cuferry::combine_atomically(__atomic, __total, __op);
}

template <class _Group, class _Shared, class _Tp, class _Op>
__CUFERRY_DEVICE auto reduce_store_async(const _Group& __group, _Shared&& __atomic, _Tp __value, _Op&& __op)
    -> decltype(__atomic.store(__value)) {
  const auto __total = cooperative_groups::reduce(__group, __value, __op);
  if (__group.thread_rank() == 0) __atomic.store(__total);
}

template <class _Group, class _Result, class _Tp, class _Op>
__CUFERRY_DEVICE void reduce_store_async(const _Group& __group, _Result* __result, _Tp __value, _Op&& __op) {
  const auto __total = cooperative_groups::reduce(__group, __value, __op);
  if (__group.thread_rank() == 0) *__result = __total;
}

}  // namespace cooperative_groups

#endif
