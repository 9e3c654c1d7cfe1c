// A chain of __hfma2, whose results must be the correctly rounded ones.
#include <cuda_fp16.h>

#include "bench/modern/half_chain.hpp"
#include "bench/support/device.hpp"

using namespace cuferry::bench;

__global__ void iterate(half2* out, const half2* a, const half2* b, int pairs, int steps) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= pairs) return;
  const half2 factor = a[i], term = b[i];
  half2 x = term;
  for (int step = 0; step < steps; ++step) x = __hfma2(x, factor, term);
  out[i] = x;
}

int main() {
  const HalfChain problem;
  const DeviceArray<HalfBits> a(problem.a), b(problem.b), out(problem.count);
  const auto pairs = [](const auto& array) { return reinterpret_cast<half2*>(array.data()); };
  const double time = time_on_device([&] {
    iterate<<<blocks_for(problem.count / 2, 256), 256>>>(pairs(out), pairs(a), pairs(b), problem.count / 2, problem.steps);
  });
  return report(time, problem.solved_by(out.to_host(), 0));
}
