// nvcc: -O2 -std=c++17 --extended-lambda
// Each way of indexing memory gives what a plain loop gives, for blocks that do and do not fill a vector.
#include <cstring>
#include <vector>

#include "check.h"

constexpr int N = 1000;

template <class Body>
__global__ void each(int* out, const int* in, int width, Body body) {
  const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const unsigned size = blockDim.x * blockDim.y * blockDim.z;
  for (size_t i = blockIdx.x * size + rank; i < N; i += gridDim.x * size) body(out, in, width, i);
}

template <class Body>
void compare(int line, Body body) {
  static int* const in = zeroed<int>(8 * N);
  static int* const out = zeroed<int>(8 * N);
  for (const dim3 block : {dim3(128), dim3(37), dim3(5, 3, 2), dim3(16, 4)}) {
    for (const int width : {3, 40}) {
      std::vector<int> want(8 * N);
      for (int i = 0; i < 8 * N; ++i) in[i] = i * 7919 % 1013, out[i] = 0;
      for (int i = 0; i < N; ++i) body(want.data(), in, width, i);
      each<<<3, block>>>(out, in, width, body);
      FINISH();
      if (memcmp(out, want.data(), 8 * N * sizeof(int)) == 0) continue;
      printf("line %d is wrong for a block %u wide and a width of %d\n", line, block.x, width);
      exit(1);
    }
  }
}

#define COMPARE(...) compare(__LINE__, [] __host__ __device__(int* out, const int* in, int width, int i) { __VA_ARGS__; })

__host__ __device__ __noinline__ int sum_down(const int* values, int count) {
  return count ? values[count - 1] - sum_down(values, count - 1) * 3 : 0;
}

// Shared addresses have 32 bits, so an unsigned index below zero steps back.
__global__ void step_back(int* out, unsigned back) {
  __shared__ int values[96];
  for (int i = threadIdx.x; i < 96; i += 32) values[i] = i;
  __syncthreads();
  const int *middle = values + 48, *own = values + 2 * threadIdx.x + 8;
  out[threadIdx.x] = middle[threadIdx.x - back] * 100 + own[~back];
}

int main() {
  int* stepped = zeroed<int>(32);
  step_back<<<1, 32>>>(stepped, 5);
  FINISH();
  for (int i = 0; i < 32; ++i) EXPECT(stepped[i] == (43 + i) * 100 + 2 * i + 2);

  COMPARE(out[N - 1 - i] = in[i] + in[2 * N - i]);
  COMPARE(out[i] = in[i / width * 20 + i % width] + in[i / width]);
  COMPARE(out[i] = in[i > 0 ? i - 1 : 0] + in[i + 5 < N ? i + 5 : N - 1]);
  COMPARE(if (i >= width) out[i] = in[(unsigned)i - width]);
  COMPARE(out[i] = in[(unsigned char)(i + width)] + in[200 + (signed char)(i + width)] + in[(i + width) & 63]);
  COMPARE(out[i] = in[(i + 0xfffffff0u + width) % 100u] + in[(i + width) >> 5] + in[i ^ 5]);
  COMPARE(((short*)out)[i] = ((const char*)in)[i + width]);
  COMPARE(if (in[i] % 3) ((char*)out)[i] = ((const short*)in)[in[i]]);
  COMPARE(const int4 v = ((const int4*)in)[i]; ((int4*)out)[i] = {v.w, v.x + v.y, v.z, i});
  COMPARE(if (in[i] % 50) ((int3*)out)[i] = ((const int3*)in)[i + 1]);
  COMPARE(out[2 * i + 1] = in[3 * i] + in[3 * i + 2]);
  COMPARE(for (int j = in[i / width] % 7; j < in[i] % 11; ++j) out[i] += in[i + j]);
  COMPARE(int bins[40] = {}; for (int j = 0; j < width; ++j) bins[in[i + j] % 40] += j; out[i] = bins[i % 40] + bins[width - 1]);
  COMPARE(long long words[6]; for (int j = 0; j < 6; ++j) words[j] = in[i + j] * 0x100010001LL;
          out[i] = ((char*)words)[in[i] % 48] + words[width % 6] % 1000);
  COMPARE(int values[5]; for (int j = 0; j < 5; ++j) values[j] = in[i + j]; out[i] = sum_down(values, i % 6));
  puts("PASSED");
}
