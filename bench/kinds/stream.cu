// Streaming: a thread for each element.
#include "bench/kinds/stream.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void triad(float* out, const float* a, const float* b, float scale, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = a[i] + scale * b[i];
}

int main() {
  const Stream problem;
  DeviceArray<float> a(problem.a), b(problem.b), out(problem.count);
  const double time = time_on_device([&] {
    triad<<<blocks_for(problem.count, 256), 256>>>(out.data(), a.data(), b.data(), Stream::scale, problem.count);
  });
  return report(time, problem.solved_by(out.to_host()));
}
