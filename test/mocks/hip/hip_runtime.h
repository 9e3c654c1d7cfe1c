// The device side of a mock HIP, over the cpu target at 64 lanes. The host side is Debian's real header.
#pragma once

#include <hip/hip_runtime_api.h>

// What the compiler calls for <<<>>>.
extern "C" hipError_t __cudaPushCallConfiguration(dim3, dim3, size_t = 0, hipStream_t = 0);

#define __managed__ __attribute__((device, section(".cuferry.managed")))

// As in HIP, an index is an object that converts to a number.
#define MOCK_AXIS(reg, axis)                                                               \
  struct {                                                                                 \
    __device__ operator unsigned() const { return __nvvm_read_ptx_sreg_##reg##_##axis(); } \
  } axis;
#define MOCK_INDEX(name, reg)                             \
  static constexpr struct {                               \
    MOCK_AXIS(reg, x) MOCK_AXIS(reg, y) MOCK_AXIS(reg, z) \
  } name{};
MOCK_INDEX(threadIdx, tid)
MOCK_INDEX(blockIdx, ctaid)
MOCK_INDEX(blockDim, ntid)
MOCK_INDEX(gridDim, nctaid)

static constexpr int warpSize = 64;
__device__ inline unsigned __lane_id() { return __cuferry_lane_index(); }
__device__ inline unsigned long long __ballot(int predicate) {
  return __cuferry_ballot(__cuferry_active_mask(), predicate);
}
__device__ inline int mock_permute(int address, int value) {
  return __cuferry_shuffle(__cuferry_active_mask(), value, address / 4 % 64);
}
__device__ inline void mock_wave_barrier() { __cuferry_warp_sync(__cuferry_active_mask()); }
#define __builtin_amdgcn_ds_bpermute mock_permute
#define __builtin_amdgcn_wave_barrier mock_wave_barrier
#define __builtin_amdgcn_fence(order, scope)
#define __builtin_amdgcn_s_sleep(time)

__device__ inline int __syncthreads_count(int predicate) { return __cuferry_barrier_count(0, 0, predicate); }
__device__ inline int __syncthreads_or(int predicate) { return __syncthreads_count(predicate) != 0; }
__device__ inline int __syncthreads_and(int predicate) { return __syncthreads_count(!predicate) == 0; }
__device__ inline void __threadfence_block() { __nvvm_membar_cta(); }
__device__ inline void __threadfence() { __nvvm_membar_gl(); }
__device__ inline void __threadfence_system() { __nvvm_membar_sys(); }
__device__ inline long long clock64() { return __cuferry_clock(); }
__device__ void __ockl_grid_sync();
__device__ unsigned __ockl_grid_is_valid();

__device__ inline unsigned atomicInc(unsigned* count, unsigned limit) { return __nvvm_atom_inc_gen_ui(count, limit); }
__device__ inline unsigned atomicDec(unsigned* count, unsigned limit) { return __nvvm_atom_dec_gen_ui(count, limit); }
__device__ inline float atomicAdd(float* sum, float value) { return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED); }
__device__ inline double atomicAdd(double* sum, double value) {
  return __atomic_fetch_add(sum, value, __ATOMIC_RELAXED);
}

template <class T>
__device__ T tex1Dfetch(...);
template <class T>
__device__ T tex2Dgather(...);
#define MOCK_FETCHES(name) \
  template <class T>       \
  __device__ T name(...);  \
  template <class T>       \
  __device__ T name##Lod(...);
MOCK_FETCHES(tex1D)
MOCK_FETCHES(tex2D)
MOCK_FETCHES(tex3D)
MOCK_FETCHES(texCubemap)
MOCK_FETCHES(tex1DLayered)
MOCK_FETCHES(tex2DLayered)
MOCK_FETCHES(texCubemapLayered)
