// Transcendental functions: a thread for each element.
#include "bench/kinds/transcendental.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void wave(float* out, const float* points, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float x = points[i];
  out[i] = expf(-x) * sinf(2 * x) + logf(1 + x) / sqrtf(1 + x * x);
}

int main() {
  const Transcendental problem;
  DeviceArray<float> points(problem.points), out(problem.count);
  const double time =
      time_on_device([&] { wave<<<blocks_for(problem.count, 256), 256>>>(out.data(), points.data(), problem.count); });
  return report(time, problem.solved_by(out.to_host()));
}
