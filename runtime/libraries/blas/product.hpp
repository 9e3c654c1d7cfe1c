// D = epilogue(alpha op(A) op(B) + beta C), for each member of a batch: every gemm, and cuBLASLt's matmul.
#pragma once

#include <cublasLt.h>
#include "runtime/libraries/blas/call.hpp"

namespace cuferry::libraries::blas {

// Stored by columns.
struct Matrix {
  char* member(int index) const {
    return is_list ? static_cast<char* const*>(data)[index]
                   : static_cast<char*>(data) + index * stride * static_cast<long long>(size_of(type));
  }
  char* column(int index, long long j) const { return member(index) + j * ld * size_of(type); }

  void* data = nullptr;
  cudaDataType type = CUDA_R_32F;
  int ld = 0;
  long long stride = 0;
  bool is_list = false;  // `data` holds a pointer for each member
};

// An epilogue's number is a sum of these.
enum EpiloguePart {
  relu = 2,
  adds_bias = 4,
  relu_gradient = 8,
  bias_gradient = 16,
  gelu = 32,
  gelu_gradient = 64,
  auxiliary = 128,
  sums_a = 256,
  sums_b = 512,
};

struct Product {
  bool has(int parts) const { return (epilogue & parts) != 0; }
  // Whether a gemm can do it all.
  bool is_plain() const { return epilogue == CUBLASLT_EPILOGUE_DEFAULT && !alpha_by_row && !is_fp8(a.type); }

  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N;
  int m = 0, n = 0, k = 0, count = 1;
  Matrix a, b, c, d;
  cudaDataType precision = CUDA_R_32F, scale_type = CUDA_R_32F;
  Argument alpha, beta;

  // The rest is cuBLASLt's.
  bool alpha_by_row = false, beta_by_row = false;
  long long alpha_stride = 0;
  cublasLtEpilogue_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  Matrix bias, aux;  // for ReLU, `aux` is a mask, whose ld and stride count bits
  const float *a_scale = nullptr, *b_scale = nullptr, *c_scale = nullptr, *d_scale = nullptr;
  float* d_maximum = nullptr;
};

}  // namespace cuferry::libraries::blas
