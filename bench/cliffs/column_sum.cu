// With few threads, a strided sum is as fast as the loads that ptxas overlaps, and it unrolls only some loop shapes.
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void weigh(float* __restrict__ out, const float* weights, const float* matrix, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  if (column >= columns) return;
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += weights[row] * matrix[row * columns + column];
  out[column] = sum;
}

int main() {
  const int rows = sized(256, 8192), columns = 2048;
  const auto weights = noise<float>(rows, 1), matrix = noise<float>(rows * columns, 2);
  DeviceArray<float> device_weights(weights), device_matrix(matrix), out(columns);
  const double time = time_on_device(
      [&] { weigh<<<columns / 256, 256>>>(out.data(), device_weights.data(), device_matrix.data(), rows, columns); });
  const auto expected = [&](int column) {
    double sum = 0;
    for (int row = 0; row < rows; ++row) sum += weights[row] * matrix[row * columns + column];
    return sum;
  };
  return report(time, matches(out.to_host(), expected, 1e-4, 31));
}
