// Between the types that BLAS has and those that it lacks.
#pragma once

#include <complex>

#include "runtime/libraries/blas/types.hpp"

namespace cuferry::libraries::blas::cpu {

// Real is float or double, and `type` is real. `step` is the distance between the narrow elements.
template <class Real>
void widen(cudaDataType type, const void* from, std::ptrdiff_t count, Real* to, std::ptrdiff_t step = 1);

// Rounds to nearest. The 8-bit types saturate, and 32-bit integers wrap.
template <class Real>
void narrow(cudaDataType type, const Real* from, std::ptrdiff_t count, void* to, std::ptrdiff_t step = 1);

// A number in one of BLAS's four types.
class Number {
 public:
  Number(cudaDataType type, std::complex<double> value);
  const void* address() const { return bytes_; }

 private:
  alignas(16) char bytes_[16];
};

// These two take complex types as well.
std::complex<double> read(cudaDataType type, const void* from);
void write(cudaDataType type, std::complex<double> value, void* to);

// Calls `body` with a value of the C++ type for one of BLAS's four.
template <class Body>
void with_type(cudaDataType type, const Body& body) {
  if (type == CUDA_R_32F) body(float());
  if (type == CUDA_R_64F) body(double());
  if (type == CUDA_C_32F) body(std::complex<float>());
  if (type == CUDA_C_64F) body(std::complex<double>());
}

}  // namespace cuferry::libraries::blas::cpu
