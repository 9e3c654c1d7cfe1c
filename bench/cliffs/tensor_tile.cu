// A tensor-core fragment comes from shared memory in one ldmatrix, but only if its load says that it is shared.
#include <mma.h>

#include "bench/support/device.hpp"

using namespace cuferry::bench;
using namespace nvcuda::wmma;

constexpr int side = 16, depth = 512, stride = depth + 8, turns = 8;

// Each warp multiplies the block's rows by their transpose.
__global__ void gram(float* out, const float* in) {
  __shared__ __align__(32) __half rows[side * stride];
  for (int i = threadIdx.x; i < side * depth; i += blockDim.x) rows[i / depth * stride + i % depth] = in[i];
  __syncthreads();
  fragment<matrix_a, side, side, side, __half, row_major> a;
  fragment<matrix_b, side, side, side, __half, col_major> b;
  fragment<accumulator, side, side, side, float> sum;
  fill_fragment(sum, 0.0F);
  for (int k = 0; k < turns * depth; k += side) {
    load_matrix_sync(a, rows + k % depth, stride);
    load_matrix_sync(b, rows + k % depth, stride);
    mma_sync(sum, a, b, sum);
  }
  store_matrix_sync(out + (blockIdx.x * blockDim.x + threadIdx.x) / 32 * side * side, sum, side, mem_row_major);
}

int main() {
  const int warps = sized(8, 8192);
  const auto values = noise<float>(side * depth, 1);
  DeviceArray<float> in(values), out(warps * side * side);
  const double time = time_on_device([&] { gram<<<warps / 8, 256>>>(out.data(), in.data()); });
  const auto expected = [&](int i) {
    double sum = 0;
    for (int k = 0; k < depth; ++k) sum += values[i / side % side * depth + k] * values[i % side * depth + k];
    return turns * sum;
  };
  return report(time, matches(out.to_host(), expected, 1e-3, 997));
}
