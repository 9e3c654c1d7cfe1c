// Other ways to write bench/kinds/stream.cu.
#include "bench/kinds/stream.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

template <class Index>
__global__ void grid_stride(float* out, const float* a, const float* b, float scale, Index count) {
  const Index step = blockDim.x * gridDim.x;
  for (Index i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step) out[i] = a[i] + scale * b[i];
}

__global__ void in_fours(float4* out, const float4* a, const float4* b, float scale, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= count) return;
  const float4 x = a[i], y = b[i];
  out[i] = make_float4(x.x + scale * y.x, x.y + scale * y.y, x.z + scale * y.z, x.w + scale * y.w);
}

__global__ void in_runs(float* out, const float* a, const float* b, float scale, int count) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) * 4;
  for (int i = first; i < first + 4 && i < count; ++i) out[i] = a[i] + scale * b[i];
}

int main() {
  const Stream problem;
  const int n = problem.count;
  const float s = Stream::scale;
  DeviceArray<float> a(problem.a), b(problem.b);
  const auto style = [&](const char* name, auto launch) {
    measure_style<float>(name, problem, n, [&](auto& out) { launch(out.data()); });
  };
  style("grid_stride", [&](float* out) { grid_stride<<<1024, 256>>>(out, a.data(), b.data(), s, n); });
  style("few_blocks", [&](float* out) { grid_stride<<<64, 256>>>(out, a.data(), b.data(), s, size_t(n)); });
  style("float4", [&](float* out) {
    in_fours<<<blocks_for(n / 4, 256), 256>>>((float4*)out, (float4*)a.data(), (float4*)b.data(), s, n / 4);
  });
  style("runs", [&](float* out) { in_runs<<<blocks_for(n / 4, 256), 256>>>(out, a.data(), b.data(), s, n); });
}
