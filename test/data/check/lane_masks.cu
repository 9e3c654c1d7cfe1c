// Masks of lanes in 32 bits.
#include "warp.cuh"

__device__ unsigned vote(int p) { return __ballot_sync(__activemask(), p); }  // warns: lane-mask

__global__ void masks(unsigned* out, int p) {
  const unsigned long long all = __activemask();
  unsigned a = __ballot_sync(all, p);                    // warns: lane-mask
  const uint32_t b = __activemask();                     // warns: lane-mask
  mask_t c = __ballot_sync(all, p);                      // warns: lane-mask
  uint32_t braced{__ballot_sync(all, p)};                // warns: lane-mask
  int d;
  d = __ballot_sync(all, p);                             // warns: lane-mask
  out[0] = __ballot_sync(all, p);                        // warns: lane-mask
  auto e = (unsigned)__ballot_sync(all, p);              // warns: lane-mask
  auto f = __ballot_sync(all, p);
  out[1] = __popc(f);                                    // warns: lane-mask
  out[2] = __ffs(__ballot_sync(all, p));                 // warns: lane-mask
  if (f == FULL) out[3] = 1;                             // warns: lane-mask
  if (__any_sync(~0u, p)) out[3] = 2;                    // warns: lane-mask
  const int lane = threadIdx.x % warpSize;
  out[4] = (1u << lane) - 1;                             // warns: lane-mask
  int count = __popcll(__ballot_sync(all, p) & ((1ull << lane) - 1));
  out[5] = __popc(p) + count;
}
