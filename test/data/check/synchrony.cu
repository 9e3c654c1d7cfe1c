// Lanes that rely on moving in step, and threads that wait for each other.
__device__ void tail(volatile float* s, int tid) {  // warns: warp-synchrony
  s[tid] += s[tid + 32];
  s[tid] += s[tid + 16];                            // warns: warp-synchrony
  s[tid] = s[tid] + s[tid + 8];                     // warns: warp-synchrony
}

__global__ void unrolled(float* out) {
  __shared__ float s[64];
  const unsigned t = threadIdx.x;
  s[t] = out[t];
  __syncthreads();
  if (t < 32) {                 // warns: warp-size
    volatile float* v = s;      // warns: warp-synchrony
    v[t] += v[t + 32];
    v[t] += v[t + 16];          // warns: warp-synchrony
  }
}

__global__ void looped(float* out) {
  extern __shared__ float s[];
  for (int step = 16; step > 0; step >>= 1)          // warns: warp-size
    s[threadIdx.x] += s[threadIdx.x + step];         // warns: warp-synchrony
  out[0] = __shfl_down(out[0], 1);                   // warns: warp-synchrony
}

__global__ void broadcast(float* out) {
  __shared__ float first[8];
  const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
  if (lane == 0) first[warp] = out[warp];
  out[lane] = first[warp];                           // warns: warp-synchrony
  __syncthreads();
  if (lane == 0) first[warp] = out[warp];
  __syncwarp();
  out[lane] = first[warp];
}

__global__ void scalar(int* out) {
  volatile __shared__ int low, high;                 // warns: warp-synchrony
  if (threadIdx.x == 0) high = out[0];
  out[threadIdx.x] = high;                           // warns: warp-synchrony
}

__global__ void waits(int* lock, volatile int* flag) {
  __shared__ volatile int ready;
  while (!ready);                                    // warns: thread-wait
  __shared__ int unmarked;
  while (!unmarked);                                 // warns: thread-wait
  while (atomicCAS(lock, 0, 1) != 0) {}              // warns: thread-wait
  do { __nanosleep(1); } while (*flag == 0);         // warns: thread-wait
  if (threadIdx.x < 7) {                             // warns: thread-wait
    __syncthreads();
  } else {
    __syncthreads();
  }
}

__global__ void arms(int* out) {
  const int t = threadIdx.x, warp = t / warpSize;
  if (t % 2) out[t] = __shfl_xor_sync(~0u, t, 1);    // warns: thread-wait
  else out[t] = __shfl_xor_sync(~0u, -t, 1);
  if (warp % 2) out[t] = __shfl_xor_sync(~0u, t, 1);
  else out[t] = __shfl_xor_sync(~0u, -t, 1);
}
