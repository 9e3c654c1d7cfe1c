// Facts about cudaDataType, and which types a product may combine.
#pragma once

#include <cstddef>

#include <cublas_api.h>

namespace cuferry::libraries::blas {

// 0 for a type that no routine takes.
std::size_t size_of(cudaDataType type);

inline bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }
inline bool is_16_bit(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
inline bool is_fp8(cudaDataType type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }

// One of BLAS's own four.
inline bool is_standard(cudaDataType type) { return type == CUDA_R_32F || type == CUDA_R_64F || is_complex(type); }

inline cudaDataType real_type(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

// Of either sign.
bool is_zero(const void* value, cudaDataType type);

// The real type in which a product accumulates. Refuses a number that is no compute type.
cudaDataType precision_of(cublasComputeType_t compute);

// The type of GemmEx's alpha and beta. Refuses what cuBLAS does not combine.
cudaDataType scale_type_of(cublasComputeType_t compute, cudaDataType a, cudaDataType b, cudaDataType c);

}  // namespace cuferry::libraries::blas
