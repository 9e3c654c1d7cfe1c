// Each side of a branch has a counter, and one thread of a warp updates it for the others.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void classify(int* counts, const float* values) {
  const float value = values[blockIdx.x * blockDim.x + threadIdx.x];
  if (value < 0.25f) {
    atomicAdd(&counts[0], 1);
  } else if (value < 0.5f) {
    atomicAdd(&counts[1], 1);
  } else {
    atomicAdd(&counts[2], 1);
  }
}

int main() {
  const int count = sized(1 << 14, 1 << 22);
  const auto values = noise<float>(count, 1);
  DeviceArray<float> device_values(values);
  DeviceArray<int> counts(3);
  const double time = time_on_device([&] {
    counts.clear();
    classify<<<count / 256, 256>>>(counts.data(), device_values.data());
  });
  const auto expected = [&](int kind) {
    return std::count_if(values.begin(), values.end(), [&](float x) { return (x >= 0.25f) + (x >= 0.5f) == kind; });
  };
  return report(time, matches(counts.to_host(), expected));
}
