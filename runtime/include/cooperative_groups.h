// Cooperative groups: sets of threads, from one lane to the whole grid, that synchronise and exchange values.
#ifndef _COOPERATIVE_GROUPS_H_
#define _COOPERATIVE_GROUPS_H_
#pragma GCC system_header

#if defined(__cplusplus) && defined(__CUDACC__)

#ifndef __CUDACC_RTC__
#include <stdint.h>

#include <type_traits>
#endif

// Groups keep masks in 64 bits whatever the width of a warp, which must not get the program a warning.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wuser-defined-warnings"
#include "cuferry/groups/launch_groups.h"
#include "cuferry/groups/partitions.h"
#pragma clang diagnostic pop

#define _CG_HAS_GRID_GROUP
#define _CG_HAS_CLUSTER_GROUP
#define _CG_HAS_MATCH_COLLECTIVE

namespace cooperative_groups {

template <class _Group>
__CUFERRY_DEVICE void sync(const _Group& __group) {
  __group.sync();
}
template <class _Group>
__CUFERRY_DEVICE auto thread_rank(const _Group& __group) -> decltype(__group.thread_rank()) {
  return __group.thread_rank();
}
template <class _Group>
__CUFERRY_DEVICE auto group_size(const _Group& __group) -> decltype(__group.num_threads()) {
  return __group.num_threads();
}

template <class _Group, class _Function, class... _Arguments>
__CUFERRY_DEVICE void invoke_one(const _Group& __group, _Function&& __function, _Arguments&&... __arguments) {
  if (__group.thread_rank() == 0) __function(static_cast<_Arguments&&>(__arguments)...);
}

template <class _Group, class _Function, class... _Arguments>
__CUFERRY_DEVICE auto invoke_one_broadcast(const _Group& __group, _Function&& __function, _Arguments&&... __arguments)
#if __cplusplus < 201402L
    -> __cuferry::Plain<decltype(__function(static_cast<_Arguments&&>(__arguments)...))>
#endif
{
  typedef __cuferry::Plain<decltype(__function(static_cast<_Arguments&&>(__arguments)...))> _Result;
  __cuferry::BytesOf<_Result> __result = {};
  if (__group.thread_rank() == 0) ::new (&__result) _Result(__function(static_cast<_Arguments&&>(__arguments)...));
  return __builtin_bit_cast(_Result, __group.shfl(__result, 0));
}

}  // namespace cooperative_groups

#endif
#endif
