// An array of floats or of bytes that is accessed through a cast to float4 moves sixteen bytes at a time.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = 256, turns = 64;

__global__ void rotate(float* out, const float* in, int width) {
  __shared__ float tile[4 * block];
  extern __shared__ char bytes[];
  const int i = (blockIdx.x * block + threadIdx.x) * width;
  *(float4*)&tile[threadIdx.x * width] = *(const float4*)&in[i];
  for (int turn = 0; turn < turns; ++turn) {
    __syncthreads();
    ((float4*)bytes)[threadIdx.x] = reinterpret_cast<float4&>(tile[(threadIdx.x + 1) % block * width]);
    __syncthreads();
    reinterpret_cast<float4&>(tile[threadIdx.x * width]) = ((float4*)bytes)[threadIdx.x];
  }
  reinterpret_cast<float4&>(out[i]) = *(float4*)&tile[threadIdx.x * width];
}

int main() {
  const int count = sized(1 << 14, 1 << 24), tile = 4 * block;
  const auto values = noise<float>(count, 1);
  DeviceArray<float> in(values), out(count);
  const double time = time_on_device([&] { rotate<<<count / tile, block, 4 * tile>>>(out.data(), in.data(), 4); });
  return report(time, matches(out.to_host(), [&](int i) { return values[i - i % tile + (i + 4 * turns) % tile]; }));
}
