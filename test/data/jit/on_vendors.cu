// For compile.cpp: a vendor's compiler gets warps of 32 lanes, inline PTX and headers from memory. One thread stores 42.
#include "in/memory.h"

#ifndef __CUDACC_RTC__
#error a macro is missing
#endif

#ifdef __HIPCC_RTC__
#include <cooperative_groups.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <mma.h>

// A program of NVRTC may define these for itself.
typedef char uint, uchar;
namespace std {
template <class>
struct is_integral;
}
static_assert(warpSize == 32 && sizeof(__activemask()) == 4 && alignof(float3) == 4, "");

extern "C" __global__ void library(half* x, cudaTextureObject_t texture) {
  assert(x != NULL);
  const auto warp = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  x[threadIdx.x] = __hadd(std::move(warp.shfl(x[1], 3)), __float2half(sqrtf(tex1Dfetch<float4>(texture, 0).y)));
  printf("%f\n", float(__float2bfloat16(atomicAdd((float*)x, 1))));
}
#endif

template <class T>
__global__ void scale(int* result) {
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  T factor = FACTOR;
  *result = __shfl_sync(1, lane + factor, *result * 0 + threadIdx.x) + warpSize;
}
