// Unsigned indices may wrap, so LLVM gives each of these shared-memory loads a 64-bit address of its own.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr unsigned block = 256, taps = 48;

__global__ void filter(float* out, const float* in, unsigned shift) {
  __shared__ float tile[2 * block];
  const unsigned i = blockIdx.x * block + threadIdx.x;
  tile[threadIdx.x] = in[i];
  tile[threadIdx.x + block] = in[i + block];
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (unsigned tap = 0; tap < taps; ++tap) sum += tile[threadIdx.x + shift + 3 * tap];
  out[i] = sum;
}

int main() {
  const int count = sized(1 << 14, 1 << 23), shift = 5;
  const auto values = noise<float>(count + block, 1);
  DeviceArray<float> in(values), out(count);
  const double time = time_on_device([&] { filter<<<count / block, block>>>(out.data(), in.data(), shift); });
  const auto expected = [&](int i) {
    double sum = 0;
    for (unsigned tap = 0; tap < taps; ++tap) sum += values[i + shift + 3 * tap];
    return sum;
  };
  return report(time, matches(out.to_host(), expected, 1e-5, 61));
}
