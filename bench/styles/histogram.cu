// Other ways to write bench/kinds/histogram.cu.
#include "bench/kinds/histogram.hpp"
#include "bench/styles/style.hpp"

using namespace cuferry::bench;

__global__ void in_global_memory(unsigned* out, const unsigned char* bytes, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) atomicAdd(&out[bytes[i]], 1u);
}

template <class Word>
__global__ void in_shared_memory(unsigned* out, const unsigned char* bytes, int count) {
  __shared__ unsigned counts[Histogram::bins];
  for (int bin = threadIdx.x; bin < Histogram::bins; bin += blockDim.x) counts[bin] = 0;
  __syncthreads();
  for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count / sizeof(Word); i += gridDim.x * blockDim.x) {
    const Word word = reinterpret_cast<const Word*>(bytes)[i];
    for (int k = 0; k < sizeof(Word); ++k) atomicAdd(&counts[word >> 8 * k & 255], 1u);
  }
  __syncthreads();
  for (int bin = threadIdx.x; bin < Histogram::bins; bin += blockDim.x) atomicAdd(&out[bin], counts[bin]);
}

int main() {
  const Histogram problem;
  const int n = problem.count;
  DeviceArray<unsigned char> bytes(problem.bytes);
  const auto style = [&](const char* name, auto kernel, int grid) {
    measure_style<unsigned>(name, problem, Histogram::bins, [&](auto& out) {
      out.clear();
      kernel<<<grid, 256>>>(out.data(), bytes.data(), n);
    });
  };
  style("global", in_global_memory, n / 256);
  style("few_blocks", in_shared_memory<unsigned char>, 64);
  style("one_each", in_shared_memory<unsigned char>, n / 256);
  style("words", in_shared_memory<unsigned>, 256);
}
