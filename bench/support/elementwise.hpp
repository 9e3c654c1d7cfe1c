// Times a function of one thread's input, and checks it against the same function run on the host.
#pragma once

#include "bench/support/device.hpp"

namespace cuferry::bench {

template <class T, class Function>
__global__ void apply(T* out, const T* in, Function function) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = function(in[i]);
}

// Inputs are in [0, 1). Returns the program's exit status.
template <class T, class Function>
int measure_elementwise(Function function, double tolerance) {
  const int count = sized(1 << 14, 1 << 22);
  const std::vector<T> values = noise<T>(count, 1);
  DeviceArray<T> in(values), out(count);
  const double time = time_on_device([&] { apply<<<count / 128, 128>>>(out.data(), in.data(), function); });
  return report(time, matches(out.to_host(), [&](int i) { return function(values[i]); }, tolerance, count / 512 + 1));
}

}  // namespace cuferry::bench
