// What the programs of `cuferry doctor --full` share. They keep to CUDA 10.2's API, which every vendor's SDK has, and
// go on after a wrong value, so that one report names all that fails.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

constexpr unsigned all_lanes = 0xffffffff;
static int failures = 0;

#define REQUIRE(call) require(#call, int(call))
#define EXPECT(condition) expect(#condition, condition)

inline void require(const char* call, int status) {
  if (status == 0) return;
  std::printf("%s returned %d\n", call, status);
  std::exit(1);
}

inline void expect(const char* what, bool holds) {
  if (!holds) std::printf("wrong: %s\n", what);
  failures += !holds;
}

// The status 77 says that something optional is not installed.
inline void require_library(const char* name, int status) {
  if (status == 0) return;
  std::printf("%s does not start: status %d\n", name, status);
  std::exit(77);
}

template <class T>
class Buffer {
 public:
  explicit Buffer(size_t size) : Buffer(std::vector<T>(size)) {}
  explicit Buffer(const std::vector<T>& values) : size_(values.size()) {
    REQUIRE(cudaMalloc((void**)&data_, size_ * sizeof(T)));
    REQUIRE(cudaMemcpy(data_, values.data(), size_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  Buffer(const Buffer&) = delete;
  ~Buffer() { cudaFree(data_); }

  T* data() const { return data_; }
  std::vector<T> read() const {
    REQUIRE(cudaGetLastError());
    REQUIRE(cudaDeviceSynchronize());
    std::vector<T> values(size_);
    REQUIRE(cudaMemcpy(values.data(), data_, size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t size_;
};

// Compares each element with `right(index)`, and prints the first that differs.
template <class T, class Right>
void expect_each(const char* what, const Buffer<T>& buffer, Right right, double tolerance = 0) {
  const std::vector<T> values = buffer.read();
  for (size_t i = 0; i < values.size(); ++i) {
    const T wanted = T(right(int(i)));
    if (values[i] == wanted || std::fabs(double(values[i]) - double(wanted)) < tolerance) continue;
    std::printf("wrong: %s: element %zu is %.20Lg, not %.20Lg\n", what, i, (long double)values[i], (long double)wanted);
    ++failures;
    return;
  }
}

template <class T, class Function>
__global__ void tabulate(T* out, Function function) {
  out[threadIdx.x] = function(threadIdx.x);
}

// Thread `t` of a block of four warps computes `on_device`, which must equal the host's `right`.
#define EXPECT_NEAR(T, on_device, right, tolerance)                                   \
  do {                                                                                \
    Buffer<T> out(128);                                                               \
    tabulate<<<1, 128>>>(out.data(), [] __device__(int t) -> T { return on_device; }); \
    expect_each(#on_device, out, [](int t) { return (void)t, right; }, tolerance);    \
  } while (false)
#define EXPECT_SAME(T, on_device, right) EXPECT_NEAR(T, on_device, right, 0)

inline int verdict() {
  std::puts(failures == 0 ? "PASSED" : "FAILED");
  return failures != 0;
}
