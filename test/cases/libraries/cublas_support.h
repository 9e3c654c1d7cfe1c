// What the cuBLAS cases share: a check, and arrays of any cudaDataType that the host and the device both reach.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <library_types.h>

#include <cmath>
#include <cstdio>
#include <type_traits>

inline int failures;
#define CHECK(condition) ((condition) ? 0 : (++failures, printf("line %d: %s\n", __LINE__, #condition)))
#define OK(call) CHECK((call) == 0)

inline int verdict() {
  OK(cudaDeviceSynchronize());
  puts(failures ? "FAILED" : "PASSED");
  return failures != 0;
}

class Array {
 public:
  // It holds small integers, whose products and sums every type holds exactly.
  Array(cudaDataType type, int count, int seed = 0) : type(type) {
    OK(cudaMallocManaged(&data, 8 * size_t(count)));
    for (int i = 0; i < count; ++i) set(i, int(unsigned(i + 131 * seed) * 2654435761u >> 20) % 5 - 2);
  }
  Array(const Array&) = delete;
  ~Array() { cudaFree(data); }

  template <class T>
  T* as() const { return static_cast<T*>(data); }

  void set(int i, double value) {
    visit([&](auto* elements) { elements[i] = std::remove_pointer_t<decltype(elements)>(value); });
  }
  double operator[](int i) const {
    double value = 0;
    visit([&](auto* elements) { value = double(elements[i]); });
    return value;
  }

  const cudaDataType type;
  void* data;

 private:
  template <class Visitor>
  void visit(Visitor visitor) const {
    if (type == CUDA_R_16F) visitor(as<__half>());
    if (type == CUDA_R_16BF) visitor(as<__nv_bfloat16>());
    if (type == CUDA_R_8F_E4M3) visitor(as<__nv_fp8_e4m3>());
    if (type == CUDA_R_8I) visitor(as<signed char>());
    if (type == CUDA_R_32I) visitor(as<int>());
    if (type == CUDA_R_32F) visitor(as<float>());
    if (type == CUDA_R_64F) visitor(as<double>());
  }
};
