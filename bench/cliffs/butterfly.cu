// Between shuffles, clang selects where a multiplication by a sign would fuse, and branches around a swap.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int items = 8, rounds = 8;

// Two Walsh-Hadamard transforms across a warp multiply by 32, and two swaps undo each other.
__global__ void transform(float* out, const float* in) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * items;
  float x[items];
  for (int i = 0; i < items; ++i) x[i] = in[first + i];
  for (int round = 0; round < rounds; ++round) {
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
      const float sign = threadIdx.x & distance ? -1.f : 1.f;
#pragma unroll
      for (int i = 0; i < items; ++i) x[i] = sign * x[i] + __shfl_xor_sync(0xffffffff, x[i], distance);
    }
    if (threadIdx.x & 32) {
#pragma unroll
      for (int i = 0; i < items / 2; ++i) {
        const float kept = x[i];
        x[i] = x[items - 1 - i];
        x[items - 1 - i] = kept;
      }
    }
  }
  for (int i = 0; i < items; ++i) out[first + i] = x[i] / (1 << 5 * rounds / 2);
}

int main() {
  const int count = sized(1 << 14, 1 << 24);
  const auto values = noise<float>(count, 1);
  DeviceArray<float> in(values), out(count);
  const double time = time_on_device([&] { transform<<<count / items / 256, 256>>>(out.data(), in.data()); });
  return report(time, matches(out.to_host(), [&](int i) { return values[i]; }, 1e-4));
}
