// Lane and warp arithmetic, in many spellings.
#include "warp.cuh"

__device__ int lane_id() { return threadIdx.x % 32; }  // warns: warp-size

__global__ void indices(int* out) {
  const int t = threadIdx.x;
  int a = t % 32;                                    // warns: warp-size
  int b = t / 32u;                                   // warns: warp-size
  int c = 31 & t;                                    // warns: warp-size
  int d = (int)threadIdx.x >> 5;                     // warns: warp-size
  int e = t & (32 - 1);                              // warns: warp-size
  int f = t & ~31;                                   // warns: warp-size
  int g = static_cast<int>(threadIdx.x) % WARP_SIZE; // warns: warp-size
  int h = t >> LOG2_WARP_SIZE;                       // warns: warp-size
  int i = t & kLaneMask;                             // warns: warp-size
  int j = (blockDim.x + 31) / 32;                    // warns: warp-size
  int k = t % WS;                                    // warns: warp-size
  const int lane(t % TILE);                          // warns: warp-size
  out[t] = a + b + c + d + e + f + g + h + i + j + k + lane;
}

__global__ void global_indices(int* out) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  int warp_id = i / 32;        // warns: warp-size
  out[warp_id * 32] = 1;       // warns: warp-size
  out[warp_id << 5] = 1;       // warns: warp-size
  const int tid = i;
  int w = tid >> 5;            // warns: warp-size
  for (unsigned s = blockDim.x / 2; s > 32; s /= 2) __syncthreads();  // warns: warp-size
  if (i % 32 == 0) out[0] = 1; // warns: warp-size
}

__global__ void native_lane(float* out, int n) {
  __shared__ float slots[32];                     // warns: warp-size
  int l = threadIdx.x % warpSize;
  slots[l] = 0;
  if (l == 31) out[0] = 1;                        // warns: warp-size
  if (l < 16) out[1] = 1;                         // warns: warp-size
  for (int i = l; i < n; i += 32) out[i] = 2;     // warns: warp-size
}

template <int WarpSize = 32>  // warns: warp-size
__device__ float shuffles(float v) {
  for (int o = 16; o > 0; o >>= 1) v += __shfl_down_sync(FULL, v, o);     // warns: warp-size
  for (int d = 1; d < 32; d *= 2) v += __shfl_up_sync(FULL, v, d);        // warns: warp-size
  for (int m = WS / 2; m; m /= 2) v += __shfl_xor_sync(FULL, v, m);       // warns: warp-size
  for (int s = 0; s < 5; ++s) v += __shfl_xor_sync(FULL, v, 1 << s);      // warns: warp-size
  for (int h = 16; h >= 1; h = h / 2) v += __shfl_xor_sync(FULL, v, h);   // warns: warp-size
  int step = 16;                                                          // warns: warp-size
  while (step) {
    v += __shfl_down_sync(FULL, v, step);
    step /= 2;
  }
  v += __shfl_down_sync(FULL, v, 16);                                     // warns: warp-size
  v += __shfl_down_sync(FULL, v, 8);
  v += __shfl_sync(FULL, v, 0, 32);                                       // warns: warp-size
  if (threadIdx.x < 32) v = __shfl_sync(FULL, v, 0);                      // warns: warp-size
  return __shfl_sync(FULL, v, 31);                                        // warns: warp-size
}

int host(int threads) {
  int nWarps = threads / 32;  // warns: warp-size
  return nWarps + NUM_WARPS * 32;  // warns: warp-size
}
