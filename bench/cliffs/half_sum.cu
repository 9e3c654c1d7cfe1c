// Each operation on a half is inline PTX, which must not keep its loop from being unrolled.
#include <cuda_fp16.h>

#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void add_rows(float* out, const __half* matrix, int rows, int columns) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int row = 0; row < rows; ++row) sum += __half2float(matrix[row * columns + column]);
  out[column] = sum;
}

int main() {
  const int rows = sized(64, 1024), columns = 8192;
  const auto values = noise<float>(rows * columns, 1);
  const std::vector<__half> halves(values.begin(), values.end());
  DeviceArray<__half> matrix(halves);
  DeviceArray<float> out(columns);
  const double time = time_on_device([&] { add_rows<<<columns / 128, 128>>>(out.data(), matrix.data(), rows, columns); });
  const auto expected = [&](int column) {
    double sum = 0;
    for (int row = 0; row < rows; ++row) sum += __half2float(halves[row * columns + column]);
    return sum;
  };
  return report(time, matches(out.to_host(), expected, 1e-4, 31));
}
