// Nothing here is a hazard: lane = threadIdx.x % 32 in a comment is none.
#include "warp.cuh"

/* unsigned mask = __ballot_sync(0xffffffff, p); asm("mov.u32 %0, %laneid;"); */
const char* text = "threadIdx.x % 32, /usr/local/cuda and cudnnCreate(&h)";
const char* raw = R"x(int lane = threadIdx.x & 31; ")x";
#if 0
__global__ void dead(int* out) { int lane = threadIdx.x % 32; }
#endif

__device__ unsigned rotate(unsigned x, int n) { return (x << (n & 31)) | (x >> (32 - n)) ^ (x >> 5) ^ (x >> 16); }

__global__ void bit_set(unsigned* words, const int* keys, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicOr(&words[i / 32], 1u << (i % 32));
  atomicOr(&words[keys[i] >> 5], 1u << (keys[i] & 31));
  unsigned hash = keys[threadIdx.x] * 31 + 5;
  words[hash % 32] = 1'000;
  words[(n + threadIdx.x) & 31] = (threadIdx.x >> 5) & 1;
}

__global__ void transpose(float* out, const float* in, int n) {
  __shared__ float tile[32][33];
  int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
  int row = threadIdx.x / 32, col = threadIdx.x % TILE;
  for (int j = 0; j < 32; j += 8) tile[threadIdx.y + j][threadIdx.x] = in[(y + j) * n + x];
  if (threadIdx.x < 32) out[threadIdx.x] = 0;
  __syncthreads();
  out[row * n + col] = tile[threadIdx.x][threadIdx.y];
}

__global__ void tree(float* out) {
  __shared__ float s[32];
  int tid = threadIdx.x;
  s[2 * tid] = 1;
  s[2 * tid + 1] = 2;
  out[tid] = s[2 * tid + 1];
  __syncthreads();
  for (int step = 16; step > 0; step /= 2) {
    if (tid < step) s[tid] += s[tid + step];
    __syncthreads();
  }
}

__device__ float portable(float v, int* counter) {
  const int lane = threadIdx.x % warpSize, wave = threadIdx.x / WAVE_SIZE;
  for (int o = warpSize / 2; o > 0; o /= 2) v += __shfl_down_sync(0xffffffff, v, o);
  for (int o = 8; o > 0; o /= 2) v += __shfl_xor_sync(0xffffffff, v, o, 16);
  for (int o = 0; o < 32; ++o) v += o;
  if (warpSize == 32) v += NUM_WARPS;
  asm volatile("" ::: "memory");
  if (threadIdx.x == 0) while (atomicAdd(counter, 0) < gridDim.x) {}
  return v + lane + wave;
}

int host(int n, int lane) {
  unsigned low, high;
  asm volatile("rdtsc" : "=a"(low), "=d"(high));
  char name[32];
  int words = (n + 31) / 32;
  transpose<<<dim3(32, 32), dim3(16, 16)>>>(0, 0, n / 32);
  return words + (lane == 31);
}
