// Loads become generic where a pointer comes from memory, or where a shared and a global load are merged.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = 256;

struct Signal {
  const float* samples;
  int width;
};

__global__ void window_sums(float* out, const Signal* signal) {
  __shared__ float tile[block];
  const float* samples = signal->samples;
  const int i = blockIdx.x * block + threadIdx.x, width = signal->width;
  tile[threadIdx.x] = samples[i];
  __syncthreads();
  float sum = 0;
  for (int j = 0; j < width; ++j) {
    if (threadIdx.x + j < block) {
      sum += tile[threadIdx.x + j];
    } else {
      sum += samples[i + j];
    }
  }
  out[i] = sum;
}

int main() {
  const int count = sized(1 << 14, 1 << 23), width = 32;
  const auto values = noise<float>(count + width, 1);
  DeviceArray<float> samples(values), out(count);
  DeviceArray<Signal> signal(std::vector<Signal>{{samples.data(), width}});
  const double time = time_on_device([&] { window_sums<<<count / block, block>>>(out.data(), signal.data()); });
  const auto expected = [&](int i) {
    double sum = 0;
    for (int j = 0; j < width; ++j) sum += values[i + j];
    return sum;
  };
  return report(time, matches(out.to_host(), expected, 1e-5, 61));
}
