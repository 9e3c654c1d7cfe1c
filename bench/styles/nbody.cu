// Other ways to write bench/kinds/nbody.cu.
#include "bench/kinds/nbody.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__device__ float3 attract(float4 own, float4 other, float3 sum) {
  const float3 d = {other.x - own.x, other.y - own.y, other.z - own.z};
  const float squared = d.x * d.x + d.y * d.y + d.z * d.z + NBody::softening;
  const float pull = other.w * (1.0f / sqrtf(squared * squared * squared));
  return {sum.x + d.x * pull, sum.y + d.y * pull, sum.z + d.z * pull};
}

__global__ void direct(float* out, const float4* bodies, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float3 sum = {};
  for (int j = 0; j < count; ++j) {
    if (j != i) sum = attract(bodies[i], bodies[j], sum);
  }
  out[i] = sum.x, out[count + i] = sum.y, out[2 * count + i] = sum.z;
}

__global__ void dynamic_tile(float* out, const float4* bodies, int count) {
  extern __shared__ float4 others[];
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const float4 own = i < count ? bodies[i] : float4{};
  float3 sum = {};
  for (int tile = 0; tile < gridDim.x; ++tile) {
    const int j = tile * blockDim.x + threadIdx.x;
    others[threadIdx.x] = j < count ? bodies[j] : float4{};
    __syncthreads();
#pragma unroll 8
    for (unsigned k = 0; k < blockDim.x; ++k) sum = attract(own, others[k], sum);
    __syncthreads();
  }
  if (i < count) out[i] = sum.x, out[count + i] = sum.y, out[2 * count + i] = sum.z;
}

int main() {
  const NBody problem;
  const int n = problem.count;
  std::vector<float> records(4 * n);
  for (int i = 0; i < 4 * n; ++i) records[i] = problem.bodies[i % 4 * n + i / 4];
  DeviceArray<float> bodies(records);
  const auto style = [&](const char* name, auto kernel) {
    measure_style<float>(name, problem, 3 * n, [&](auto& out) {
      kernel<<<blocks_for(n, 128), 128, 128 * sizeof(float4)>>>(out.data(), (float4*)bodies.data(), n);
    });
  };
  style("direct", direct);
  style("dynamic_tile", dynamic_tile);
}
