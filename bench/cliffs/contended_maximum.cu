// atomicCAS promises no order to other accesses. With a fence before each attempt, a contended loop takes far longer.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void greatest(float* maxima, const float* values) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  auto* slot = reinterpret_cast<int*>(maxima + i % 4096);
  for (int seen = 0, old = -1; seen != old && __int_as_float(seen) < values[i];) {
    old = seen;
    seen = atomicCAS(slot, old, __float_as_int(values[i]));
  }
}

int main() {
  const int count = sized(1 << 14, 1 << 22);
  const auto values = noise<float>(count, 1);
  DeviceArray<float> device_values(values), maxima(4096);
  const double time = time_on_device([&] {
    maxima.clear();
    greatest<<<count / 256, 256>>>(maxima.data(), device_values.data());
  });
  const auto expected = [&](int slot) {
    float most = 0;
    for (int i = slot; i < count; i += 4096) most = std::max(most, values[i]);
    return most;
  };
  return report(time, matches(maxima.to_host(), expected));
}
