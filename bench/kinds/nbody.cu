// N-body: a thread for each body; the others pass through shared memory a block at a time.
#include "bench/kinds/nbody.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

constexpr int block = 128;

__global__ void accelerate(float* out, const float* bodies, int count) {
  __shared__ float4 others[block];
  const int i = blockIdx.x * block + threadIdx.x;
  const float x = bodies[i], y = bodies[count + i], z = bodies[2 * count + i];
  float ax = 0, ay = 0, az = 0;
  for (int j = threadIdx.x; j < count; j += block) {
    others[threadIdx.x] = make_float4(bodies[j], bodies[count + j], bodies[2 * count + j], bodies[3 * count + j]);
    __syncthreads();
    for (int k = 0; k < block; ++k) {
      const float4 other = others[k];
      const float dx = other.x - x, dy = other.y - y, dz = other.z - z;
      const float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + NBody::softening);
      const float pull = other.w * inverse * inverse * inverse;
      ax += dx * pull;
      ay += dy * pull;
      az += dz * pull;
    }
    __syncthreads();
  }
  out[i] = ax;
  out[count + i] = ay;
  out[2 * count + i] = az;
}

int main() {
  const NBody problem;
  DeviceArray<float> bodies(problem.bodies), out(3 * problem.count);
  const double time =
      time_on_device([&] { accelerate<<<problem.count / block, block>>>(out.data(), bodies.data(), problem.count); });
  return report(time, problem.solved_by(out.to_host()));
}
