// What differs over hipBLAS: the numbers of types, and the products that it can and cannot do. The argument is ROCm's
// version.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime.h>
#include <nvml.h>

#include <cstring>

#include "../../cases/libraries/cublas_support.h"

constexpr int size = 5, area = size * size;

// Whether D is A B, and the addend, for two members.
template <class Addend>
bool is_product(const Array& a, const Array& b, const Array& d, Addend addend) {
  OK(cudaDeviceSynchronize());
  for (int at = 0; at < 2 * area; ++at) {
    double sum = addend(at);
    for (int l = 0; l < size; ++l) sum += a[at / area * area + at % size + l * size] * b[at / size * size + l];
    if (d[at] != sum) return false;
  }
  return true;
}

cublasStatus_t gemm(cublasHandle_t handle, cudaDataType in, cudaDataType out, cudaDataType scale) {
  Array a(in, 2 * area, 1), b(in, 2 * area, 2), c(out, 2 * area), one(scale, 1), zero(scale, 1);
  one.set(0, 1), zero.set(0, 0);
  const cublasStatus_t status = cublasGemmStridedBatchedEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, size, size, size, one.data, a.data, in, size, area,
      b.data, in, size, area, zero.data, c.data, out, size, area, 2, scale, CUBLAS_GEMM_DEFAULT_TENSOR_OP);
  CHECK(status || is_product(a, b, c, [](int) { return 0; }));
  return status;
}

cublasStatus_t matmul(cublasHandle_t handle, cublasLtEpilogue_t epilogue, float beta) {
  const auto type = CUDA_R_16BF;
  Array a(type, 2 * area, 1), b(type, 2 * area, 2), c(type, 2 * area, 3), d(type, 2 * area), bias(type, size, 4);
  cublasLtMatmulDescOpaque_t matmul;
  cublasLtMatrixLayoutOpaque_t layout;
  const int count = 2;
  const long long stride = area;
  const float one = 1;
  OK(cublasLtMatrixLayoutInit(&layout, type, size, size, size));
  OK(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
  OK(cublasLtMatrixLayoutSetAttribute(&layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &stride, sizeof stride));
  OK(cublasLtMatmulDescInit(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  OK(cublasLtMatmulDescSetAttribute(&matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
  OK(cublasLtMatmulDescSetAttribute(&matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &bias.data, sizeof bias.data));
  const cublasStatus_t status = cublasLtMatmul(cublasLtHandle_t(handle), &matmul, &one, a.data, &layout, b.data, &layout, &beta, c.data,
                                               &layout, d.data, &layout, nullptr, nullptr, 0, nullptr);
  CHECK(status || is_product(a, b, d, [&](int at) { return beta ? beta * c[at] : bias[at % size]; }));
  return status;
}

int main(int, char** arguments) {
  cublasHandle_t handle;
  OK(cublasCreate(&handle));
  OK(gemm(handle, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F));
  OK(gemm(handle, CUDA_R_16BF, CUDA_R_32F, CUDA_R_32F));
  CHECK(gemm(handle, CUDA_R_8I, CUDA_R_32I, CUDA_R_32I) == (*arguments[1] == '5' ? CUBLAS_STATUS_NOT_SUPPORTED : 0));
  OK(matmul(handle, CUBLASLT_EPILOGUE_DEFAULT, 2));
  OK(matmul(handle, CUBLASLT_EPILOGUE_BIAS, 0));
  CHECK(matmul(handle, CUBLASLT_EPILOGUE_BIAS, 1) == CUBLAS_STATUS_NOT_SUPPORTED);
  CHECK(matmul(handle, CUBLASLT_EPILOGUE_GELU, 0) == CUBLAS_STATUS_NOT_SUPPORTED);

  // The mock refuses a workspace that two streams may use at once. These are more than get one each.
  for (int i = 0; i < 12; ++i) {
    cudaStream_t stream;
    OK(cudaStreamCreate(&stream));
    OK(cublasSetStream(handle, stream));
    OK(gemm(handle, CUDA_R_16F, CUDA_R_16F, CUDA_R_16F));
  }
  OK(cublasSetStream(handle, nullptr));

  const __half halves[] = {1.f, 9.f, 2.f};
  Array x(CUDA_R_16F, 2), dot(CUDA_R_16F, 1);
  OK(cublasSetVector(2, 2, halves, 2, x.data, 1));
  OK(cublasDotEx(handle, 2, x.data, x.type, 1, x.data, x.type, 1, dot.data, x.type, CUDA_R_32F));
  CHECK(dot[0] == 5);
  // The mock lacks this one.
  float numbers[5] = {};
  CHECK(cublasSrotm(handle, 1, numbers, 1, numbers, 1, numbers) == CUBLAS_STATUS_NOT_SUPPORTED);
  OK(cublasDestroy(handle));

  nvmlDevice_t device;
  char name[NVML_DEVICE_NAME_BUFFER_SIZE];
  OK(nvmlInit() || nvmlDeviceGetHandleByIndex(1, &device) || nvmlDeviceGetName(device, name, sizeof name));
  CHECK(strcmp(name, "Second") == 0);
  return verdict();
}
