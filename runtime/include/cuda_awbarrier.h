// The class of CUDA 11 over an arrive-and-wait barrier in shared memory.
#ifndef _CUDA_AWBARRIER_H_
#define _CUDA_AWBARRIER_H_
#pragma GCC system_header

#include "cuda_awbarrier_primitives.h"

#if defined(__cplusplus) && defined(__CUDACC__)
namespace nvcuda {
namespace experimental {

class awbarrier {
 public:
  class arrival_token {
   public:
    arrival_token() = default;
    __device__ uint32_t pending_count() const { return __mbarrier_token_pending_count(__state); }

   private:
    friend class awbarrier;
    __device__ explicit arrival_token(__mbarrier_token_t __given) : __state(__given) {}
    __mbarrier_token_t __state;
  };

  awbarrier() = default;
  awbarrier(const awbarrier&) = delete;
  awbarrier& operator=(const awbarrier&) = delete;

  __device__ arrival_token arrive() { return arrival_token(__mbarrier_arrive(&__word)); }
  __device__ arrival_token arrive_and_drop() { return arrival_token(__mbarrier_arrive_and_drop(&__word)); }
  // A limit is only a hint, so each of these looks once.
  __device__ bool try_wait(arrival_token __token, uint32_t) { return __mbarrier_test_wait(&__word, __token.__state); }
  __device__ bool try_wait_parity(bool __phase, uint32_t) { return __mbarrier_test_wait_parity(&__word, __phase); }
  __device__ bool timed_wait(arrival_token __token, uint32_t __limit) { return try_wait(__token, __limit); }
  __device__ bool timed_wait_parity(bool __phase, uint32_t __limit) { return try_wait_parity(__phase, __limit); }
  __device__ void wait(arrival_token __token) {
    while (!try_wait(__token, 0)) {
    }
  }
  __device__ void arrive_and_wait() { wait(arrive()); }
  __host__ __device__ static constexpr uint32_t max() { return (1 << 14) - 1; }

 private:
  __mbarrier_t __word;
};

__CUFERRY_DEVICE void init(awbarrier* __barrier, uint32_t __expected) {
  __mbarrier_init(reinterpret_cast<__mbarrier_t*>(__barrier), __expected);
}
__CUFERRY_DEVICE void inval(awbarrier* __barrier) { __mbarrier_inval(reinterpret_cast<__mbarrier_t*>(__barrier)); }

}  // namespace experimental
}  // namespace nvcuda
#endif

#endif
