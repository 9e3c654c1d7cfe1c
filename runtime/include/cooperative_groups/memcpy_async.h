// Copies that a group makes together. Each thread does its share at once, so waiting is only a barrier.
#pragma once
#pragma GCC system_header

#include "../cooperative_groups.h"
#include "../cuferry/groups/copy.h"

#if defined(__cplusplus) && defined(__CUDACC__)

namespace cooperative_groups {

// __size counts bytes, and may be a cuda::aligned_size_t.
template <class _Group, class _Tp, class _Size>
__CUFERRY_DEVICE void memcpy_async(const _Group& __group, _Tp* __restrict__ __to, const _Tp* __restrict__ __from,
                                   const _Size& __size) {
  __cuferry::copy_share(__to, __from, __size, __group.thread_rank(), __group.size());
}

// The counts are of elements, and the smaller one is copied.
template <class _Group, class _Tp, class _ToCount, class _FromCount>
__CUFERRY_DEVICE void memcpy_async(const _Group& __group, _Tp* __restrict__ __to, const _ToCount& __to_count,
                                   const _Tp* __restrict__ __from, const _FromCount& __from_count) {
  cooperative_groups::memcpy_async(__group, __to, __from,
                                   __cuferry::lesser<size_t>(__to_count, __from_count) * sizeof(_Tp));
}

template <class _Group>
__CUFERRY_DEVICE void wait(const _Group& __group) {
  __group.sync();
}
template <unsigned _Pending, class _Group>
__CUFERRY_DEVICE void wait_prior(const _Group& __group) {
  __group.sync();
}

}  // namespace cooperative_groups

#endif
