// The combinations are NVIDIA's, less complex 8-bit integers.
#include "runtime/libraries/blas/types.hpp"

#include "runtime/libraries/common/status.hpp"

namespace cuferry::libraries::blas {

std::size_t size_of(cudaDataType type) {
  if (type == CUDA_R_8I || is_fp8(type)) return 1;
  if (is_16_bit(type)) return 2;
  if (type == CUDA_R_32F || type == CUDA_R_32I) return 4;
  if (type == CUDA_R_64F || type == CUDA_C_32F) return 8;
  return type == CUDA_C_64F ? 16 : 0;
}

bool is_zero(const void* value, cudaDataType type) {
  const auto* bytes = static_cast<const unsigned char*>(value);
  const std::size_t part = size_of(real_type(type));
  for (std::size_t i = 0; i < size_of(type); ++i) {
    const bool has_sign_bit = type != CUDA_R_32I && i % part == part - 1;
    if (bytes[i] & (has_sign_bit ? 0x7f : 0xff)) return false;
  }
  return true;
}

cudaDataType precision_of(cublasComputeType_t compute) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return CUDA_R_16F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9:
      return CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      return CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return CUDA_R_32I;
  }
  // Before CUDA 11, a data type had this place.
  const auto type = cudaDataType(compute);
  require(is_standard(type) || type == CUDA_R_16F || type == CUDA_R_32I, CUBLAS_STATUS_NOT_SUPPORTED);
  return real_type(type);
}

cudaDataType scale_type_of(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c) {
  const cudaDataType precision = precision_of(compute);
  const bool is_uniform = a == c && real_type(a) == precision && precision != CUDA_R_32I;
  const bool is_narrow = precision == CUDA_R_32F && is_16_bit(a) && (c == a || c == CUDA_R_32F);
  const bool is_integer = a == CUDA_R_8I && c == precision && size_of(c) == 4;
  require(a == b && (is_uniform || is_narrow || is_integer), CUBLAS_STATUS_NOT_SUPPORTED);
  return is_uniform ? a : precision;
}

}  // namespace cuferry::libraries::blas
