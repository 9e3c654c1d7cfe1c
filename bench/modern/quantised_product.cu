// A block-quantised matrix times a vector: a warp for each row, and one, two or four lanes for each block.
#include "bench/modern/quantised_product.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

constexpr int rows_in_block = 4;

template <int lanes>
__global__ void multiply(float* out, const Weights* matrix, const Inputs* vector, int blocks) {
  const int row = blockIdx.x * rows_in_block + threadIdx.x / 32, lane = threadIdx.x % 32;
  float sum = 0;
  for (int k = lane / lanes; k < blocks; k += 32 / lanes) {
    const Weights& left = matrix[row * blocks + k];
    const Inputs& right = vector[k];
    int products = -8 / lanes * right.sum;
#pragma unroll
    for (int i = 0; i < 4 / lanes; ++i) {
      const int word = lane % lanes * (4 / lanes) + i;
      products = __dp4a(int(left.words[word] & 0x0f0f0f0f), int(right.words[word]), products);
      products = __dp4a(int(left.words[word] >> 4 & 0x0f0f0f0f), int(right.words[word + 4]), products);
    }
    sum += left.scale * right.scale * products;
  }
  for (int distance = 16; distance > 0; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
  if (lane == 0) out[row] = sum;
}

int main() {
  const QuantisedProduct problem;
  const DeviceArray<Weights> matrix(problem.matrix);
  const DeviceArray<Inputs> vector(problem.vector);
  const auto style = [&](const char* name, auto kernel) {
    measure_style<float>(name, problem, problem.rows, [&](auto& out) {
      kernel<<<problem.rows / rows_in_block, 32 * rows_in_block>>>(out.data(), matrix.data(), vector.data(), problem.blocks);
    });
  };
  style("one_lane", multiply<1>);
  style("two_lanes", multiply<2>);
  style("four_lanes", multiply<4>);
}
