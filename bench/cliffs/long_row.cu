// A block that strides through a long row needs several loads in flight.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = 32;

__global__ void sum_rows(float* out, const float* matrix, int columns) {
  const int threads = blockDim.x;
  const float* row = matrix + blockIdx.x * columns;
  float sum = 0;
  for (int i = threadIdx.x; i < columns; i += threads) sum += row[i];
  out[blockIdx.x * threads + threadIdx.x] = sum;
}

int main() {
  const int rows = sized(16, 2048), columns = 16384;
  const auto values = noise<float>(rows * columns, 1);
  DeviceArray<float> matrix(values), out(rows * block);
  const double time = time_on_device([&] { sum_rows<<<rows, block>>>(out.data(), matrix.data(), columns); });
  const auto expected = [&](int thread) {
    double sum = 0;
    for (int i = thread % block; i < columns; i += block) sum += values[thread / block * columns + i];
    return sum;
  };
  return report(time, matches(out.to_host(), expected, 1e-4, 31));
}
