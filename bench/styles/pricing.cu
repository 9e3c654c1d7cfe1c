// Transcendental functions in double precision.
#include "bench/styles/pricing.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__global__ void price(double* out, const double* points, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) out[i] = call_price(points[i]);
}

int main() {
  const Pricing problem;
  const int n = problem.count;
  DeviceArray<double> points(problem.points);
  measure_style<double>("doubles", problem, n,
                        [&](auto& out) { price<<<blocks_for(n, 256), 256>>>(out.data(), points.data(), n); });
}
