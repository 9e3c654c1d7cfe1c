// The narrow formats are converted by the code that programs get from cuda_fp16.h and its kin.
#include "runtime/libraries/blas/cpu/elements.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "runtime/include/cuda_fp8.h"

namespace cuferry::libraries::blas::cpu {
namespace {

__nv_fp8_interpretation_t fp8_format(cudaDataType type) { return type == CUDA_R_8F_E4M3 ? __NV_E4M3 : __NV_E5M2; }

template <class From, class To, class Convert>
void convert_each(const void* from, std::ptrdiff_t from_step, std::ptrdiff_t count, void* to, std::ptrdiff_t to_step,
                  Convert convert) {
  for (std::ptrdiff_t i = 0; i < count; ++i)
    static_cast<To*>(to)[i * to_step] = static_cast<To>(convert(static_cast<const From*>(from)[i * from_step]));
}

constexpr auto same = [](auto value) { return value; };

}  // namespace

template <class Real>
void widen(cudaDataType type, const void* from, std::ptrdiff_t count, Real* to, std::ptrdiff_t step) {
  const auto each = [&]<class From>(From, auto convert) {
    convert_each<From, Real>(from, step, count, to, 1, convert);
  };
  if (type == CUDA_R_32F) each(float(), same);
  if (type == CUDA_R_64F) each(double(), same);
  if (type == CUDA_R_8I) each(std::int8_t(), same);
  if (type == CUDA_R_32I) each(std::int32_t(), same);
  if (type == CUDA_R_16F) each(__half(), [](__half value) { return __half2float(value); });
  if (type == CUDA_R_16BF) each(__nv_bfloat16(), [](__nv_bfloat16 value) { return __bfloat162float(value); });
  if (is_fp8(type)) each(std::uint8_t(), [&](auto code) { return __cuferry::decode_fp8(code, fp8_format(type)); });
}

template <class Real>
void narrow(cudaDataType type, const Real* from, std::ptrdiff_t count, void* to, std::ptrdiff_t step) {
  const auto each = [&]<class To>(To, auto convert) { convert_each<Real, To>(from, 1, count, to, step, convert); };
  if (type == CUDA_R_32F) each(float(), same);
  if (type == CUDA_R_64F) each(double(), same);
  if (type == CUDA_R_8I) each(std::int8_t(), [](Real value) { return std::lrint(std::clamp<Real>(value, -128, 127)); });
  if (type == CUDA_R_32I) each(std::int32_t(), [](Real value) { return std::llrint(value); });
  if (type == CUDA_R_16F) each(__half(), same);
  if (type == CUDA_R_16BF) each(__nv_bfloat16(), same);
  if (is_fp8(type)) {
    each(std::uint8_t(), [&](Real value) { return __nv_cvt_double_to_fp8(value, __NV_SATFINITE, fp8_format(type)); });
  }
}

template void widen(cudaDataType, const void*, std::ptrdiff_t, float*, std::ptrdiff_t);
template void widen(cudaDataType, const void*, std::ptrdiff_t, double*, std::ptrdiff_t);
template void narrow(cudaDataType, const float*, std::ptrdiff_t, void*, std::ptrdiff_t);
template void narrow(cudaDataType, const double*, std::ptrdiff_t, void*, std::ptrdiff_t);

Number::Number(cudaDataType type, std::complex<double> value) { write(type, value, bytes_); }

std::complex<double> read(cudaDataType type, const void* from) {
  double parts[2] = {};
  widen(real_type(type), from, 1 + is_complex(type), parts);
  return {parts[0], parts[1]};
}

void write(cudaDataType type, std::complex<double> value, void* to) {
  const double parts[] = {value.real(), value.imag()};
  narrow(real_type(type), parts, 1 + is_complex(type), to);
}

}  // namespace cuferry::libraries::blas::cpu
