// Other ways to write bench/kinds/transcendental.cu.
#include "bench/kinds/transcendental.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__device__ float wave(float x) { return __expf(-x) * __sinf(2 * x) + __logf(1 + x) * rsqrtf(1 + x * x); }

__global__ void grid_stride(float* out, const float* points, int count) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += blockDim.x * gridDim.x) out[i] = wave(points[i]);
}

__global__ void with_powers(float* out, const float* points, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  float sine, cosine;
  sincosf(points[i], &sine, &cosine);
  out[i] = expf(-points[i]) * 2 * sine * cosine + log1pf(points[i]) * powf(1 + points[i] * points[i], -0.5f);
}

int main() {
  const Transcendental problem;
  const int n = problem.count;
  DeviceArray<float> points(problem.points);
  const auto style = [&](const char* name, auto kernel, int grid) {
    measure_style<float>(name, problem, n, [&](auto& out) { kernel<<<grid, 256>>>(out.data(), points.data(), n); });
  };
  style("grid_stride", grid_stride, 512);
  style("powers", with_powers, blocks_for(n, 256));
}
