// Device memory and kernel timing for the CUDA benchmarks, through the runtime API alone.
#pragma once

#include <cuda_runtime.h>

#include "bench/support/measure.hpp"

namespace cuferry::bench {

inline void check(cudaError_t error) {
  if (error != cudaSuccess) {
    std::printf("%s\nFAILED\n", cudaGetErrorString(error));
    std::exit(EXIT_FAILURE);
  }
}

template <class T>
class DeviceArray {
 public:
  // Filled with one bits, which is NaN in a float, so that an element never written fails the check.
  explicit DeviceArray(size_t count) : count_(count) {
    check(cudaMalloc(&data_, bytes()));
    check(cudaMemset(data_, 0xff, bytes()));
  }
  explicit DeviceArray(const std::vector<T>& values) : DeviceArray(values.size()) {
    check(cudaMemcpy(data_, values.data(), bytes(), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* data() const { return data_; }
  void clear() { check(cudaMemsetAsync(data_, 0, bytes())); }

  std::vector<T> to_host() const {
    std::vector<T> values(count_);
    check(cudaMemcpy(values.data(), data_, bytes(), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  size_t bytes() const { return count_ * sizeof(T); }

  T* data_ = nullptr;
  size_t count_;
};

template <class Launch>
double time_on_device(Launch launch) {
  cudaEvent_t start, stop;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  const double best = best_of([&] {
    check(cudaEventRecord(start));
    launch();
    check(cudaGetLastError());
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    return 1000.0 * milliseconds;
  });
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return best;
}

}  // namespace cuferry::bench
