// nvcc: -lcublas
// cuBLAS around its arithmetic: streams, graphs, settings and copies; and the routines of mixed types.
#include <cublas_v2.h>

#include <cstring>

#include "../topics.h"
#include "cublas_support.h"

cublasHandle_t handle;

__global__ void add_late(float* x, float amount) {
  for (const long long start = clock64(); clock64() - start < 2000000;) {}
  x[threadIdx.x] += amount;
}

void streams_and_graphs() {
  cudaStream_t stream, found;
  OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  OK(cublasSetStream(handle, stream));
  CHECK(cublasGetStream(handle, &found) == 0 && found == stream);
  Array x(CUDA_R_32F, 4), y(CUDA_R_32F, 2);
  for (int i = 0; i < 4; ++i) x.set(i, 0);

  // A host scalar is read during the call, and a host result is there after it.
  float alpha = 3, sum = 0;
  add_late<<<1, 4, 0, stream>>>(x.as<float>(), 1);
  OK(cublasSscal(handle, 4, &alpha, x.as<float>(), 1));
  alpha = 100;
  CHECK(cublasSasum(handle, 4, x.as<float>(), 1, &sum) == 0 && sum == 12);

  // A device scalar is read in the stream's order, at each launch of a graph that outlives its source.
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  alpha = 0.5f;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  OK(cublasSscal(handle, 4, &alpha, x.as<float>(), 1));
  OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_DEVICE));
  OK(cublasSasum(handle, 4, x.as<float>(), 1, y.as<float>()));
  OK(cublasSscal(handle, 4, y.as<float>(), x.as<float>(), 1));
  OK(cublasSetPointerMode(handle, CUBLAS_POINTER_MODE_HOST));
  OK(cudaStreamEndCapture(stream, &graph));
  alpha = 100;
  OK(cudaGraphInstantiate(&executable, graph, 0));
  OK(cudaGraphDestroy(graph));
  for (int i = 0; i < 2; ++i) OK(cudaGraphLaunch(executable, stream));
  OK(cudaStreamSynchronize(stream));
  CHECK(x[3] == 81 && y[0] == 18);
  OK(cudaGraphExecDestroy(executable));
  OK(cublasSetStream(handle, nullptr));
  OK(cudaStreamDestroy(stream));
}

void settings() {
  cublasMath_t math;
  int version = 0;
  float value = 0;
  OK(cublasSetMathMode(handle, CUBLAS_TF32_TENSOR_OP_MATH));
  CHECK(cublasGetMathMode(handle, &math) == 0 && math == CUBLAS_TF32_TENSOR_OP_MATH);
  OK(cublasSetMathMode(handle, CUBLAS_DEFAULT_MATH));
  CHECK(cublasSetPointerMode(handle, cublasPointerMode_t(2)) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasGetVersion(handle, &version) == 0 && version / 10000 == CUBLAS_VER_MAJOR);
  CHECK(cublasSasum(nullptr, 1, &value, 1, &value) == CUBLAS_STATUS_NOT_INITIALIZED);
  CHECK(cublasDestroy(nullptr) == CUBLAS_STATUS_NOT_INITIALIZED);
  CHECK(strcmp(cublasGetStatusName(CUBLAS_STATUS_INVALID_VALUE), "CUBLAS_STATUS_INVALID_VALUE") == 0);
  CHECK(strcmp(cublasGetStatusString(CUBLAS_STATUS_NOT_INITIALIZED), "the library was not initialized") == 0);
}

void edges() {
  Array x(CUDA_R_32F, 3);
  const float zero = 0, one = 1;
  float* data = x.as<float>();
  x.set(0, NAN), x.set(1, 3);
  OK(cublasSscal(handle, 1, &zero, data, 1));
  OK(cublasSgemv(handle, CUBLAS_OP_N, 0, 4, &one, data, 0, data, 1, &zero, data, 1));
  // From C, a data type may stand for the compute type.
  OK(cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, data + 1, x.type, 1, data + 1, x.type, 1, &zero, data + 2, x.type, 1,
                  cublasComputeType_t(CUDA_R_32F), CUBLAS_GEMM_DEFAULT));
  OK(cudaDeviceSynchronize());
  CHECK(std::isnan(x[0]) && x[2] == 9);
}

void copies() {
  const int from[8] = {1, 2, 3, 4, 5, 6, 7, 8}, vector[8] = {1, 3, 5}, matrix[8] = {1, 2, 0, 0, 4, 5};
  int *device, back[8] = {};
  OK(cudaMalloc(&device, 64));
  OK(cublasSetVector(3, 4, from, 2, device, 3));
  OK(cublasGetVector(3, 4, device, 3, back, 1));
  CHECK(memcmp(back, vector, sizeof back) == 0);
  memset(back, 0, sizeof back);
  OK(cublasSetMatrix(2, 2, 4, from, 3, device, 2));
  OK(cublasGetMatrixAsync(2, 2, 4, device, 2, back, 4, nullptr));
  OK(cudaDeviceSynchronize());
  CHECK(memcmp(back, matrix, sizeof back) == 0);
  CHECK(cublasSetVector(3, 4, from, 0, device, 1) == CUBLAS_STATUS_INVALID_VALUE);
  CHECK(cublasSetMatrix(-1, 2, 4, from, 3, device, 2) == CUBLAS_STATUS_INVALID_VALUE);
  OK(cudaFree(device));
}

void long_vectors() {
  const int n = 1 << 22;
  Array x(CUDA_R_32F, n);
  for (int i = 0; i < n; ++i) x.as<float>()[i] = 0.1f;
  float dot = 0, norm = 0;
  CHECK(cublasSdot(handle, n, x.as<float>(), 1, x.as<float>(), -1, &dot) == 0 && fabs(dot / (0.01 * n) - 1) < 1e-4);
  CHECK(cublasSnrm2(handle, n, x.as<float>(), 1, &norm) == 0 && fabs(norm / 204.8 - 1) < 1e-4);
  // The first of equals wins.
  int position = 0;
  for (int i : {90001, 70, 69, 4000000}) x.set(i, i % 2 ? -5 : 5), x.set(i + 10, 0);
  CHECK(cublasIsamax(handle, n, x.as<float>(), 1, &position) == 0 && position == 70);
  CHECK(cublasIsamin(handle, n, x.as<float>(), 1, &position) == 0 && position == 80);
  CHECK(cublasIsamax(handle, 0, x.as<float>(), 1, &position) == 0 && position == 0);
}

void mixed_vectors(cudaDataType type) {
  const int n = 9000;
  const float alpha = 2;
  Array x(type, 2 * n, 1), y(type, n, 2), before(type, n, 2), result(type, 1), expected(type, 1);
  double dot = 0, squares = 0;
  for (int i = 0; i < n; ++i) dot += x[2 * (n - 1 - i)] * y[i], squares += y[i] * y[i];
  OK(cublasDotEx(handle, n, x.data, type, -2, y.data, type, 1, result.data, type, CUDA_R_32F));
  expected.set(0, dot);
  CHECK(result[0] == expected[0]);
  OK(cublasNrm2Ex(handle, n, y.data, type, 1, result.data, type, CUDA_R_32F));
  CHECK(fabs(result[0] / sqrt(squares) - 1) < 1e-2);
  OK(cublasAxpyEx(handle, n, &alpha, CUDA_R_32F, x.data, type, 2, y.data, type, 1, CUDA_R_32F));
  OK(cublasScalEx(handle, n, &alpha, CUDA_R_32F, y.data, type, 1, CUDA_R_32F));
  OK(cudaDeviceSynchronize());
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += y[i] != 2 * (2 * x[2 * i] + before[i]);
  CHECK(wrong == 0);
}

// C = 2 A^T B + beta C for two members, in each of the three forms.
void mixed_product(cudaDataType in, cudaDataType out, cudaDataType scale, cublasComputeType_t compute, int in_size, int out_size) {
  const int m = 12, n = 5, k = 16, ld = 20, stride = 256;
  for (int form = 0; form < 3; ++form) {
    Array a(in, 2 * stride, 1), b(in, 2 * stride, 2), c(out, 2 * stride, 3), before(out, 2 * stride, 3);
    Array alpha(scale, 1), beta(scale, 1), lists(CUDA_R_64F, 6);
    alpha.set(0, 2);
    beta.set(0, form - 1);
    // With a beta of 0, C is not read.
    if (form == 1 && out != CUDA_R_32I) c.set(0, NAN);
    void** list = lists.as<void*>();
    for (int i = 0; i < 2; ++i) {
      list[i] = a.as<char>() + i * stride * in_size;
      list[2 + i] = b.as<char>() + i * stride * in_size;
      list[4 + i] = c.as<char>() + i * stride * out_size;
    }
    const auto T = CUBLAS_OP_T, N = CUBLAS_OP_N;
    for (int i = 0; i < 2 && form == 0; ++i)
      OK(cublasGemmEx(handle, T, N, m, n, k, alpha.data, list[i], in, ld, list[2 + i], in, ld, beta.data, list[4 + i], out, ld, compute, CUBLAS_GEMM_DEFAULT));
    if (form == 1)
      OK(cublasGemmBatchedEx(handle, T, N, m, n, k, alpha.data, list, in, ld, list + 2, in, ld, beta.data, list + 4, out, ld, 2, compute, CUBLAS_GEMM_DEFAULT_TENSOR_OP));
    if (form == 2 && scale == CUDA_R_16F)
      OK(cublasHgemmStridedBatched(handle, T, N, m, n, k, alpha.as<__half>(), a.as<__half>(), ld, stride, b.as<__half>(), ld, stride, beta.as<__half>(), c.as<__half>(), ld, stride, 2));
    else if (form == 2)
      OK(cublasGemmStridedBatchedEx(handle, T, N, m, n, k, alpha.data, a.data, in, ld, stride, b.data, in, ld, stride, beta.data, c.data, out, ld, stride, 2, scale, CUBLAS_GEMM_DEFAULT));
    OK(cudaDeviceSynchronize());
    int wrong = 0;
    for (int at = 0; at < 2 * stride; ++at) {
      const int base = at / stride * stride, i = (at - base) % ld, j = (at - base) / ld;
      double sum = 0;
      for (int l = 0; l < k && i < m && j < n; ++l) sum += a[base + l + i * ld] * b[base + l + j * ld];
      wrong += c[at] != (i < m && j < n ? 2 * sum + beta[0] * before[at] : before[at]);
    }
    if (wrong) printf("types %d to %d, form %d\n", in, out, form);
    CHECK(wrong == 0);
  }
}

void rotations_and_singular_matrices() {
  double d1 = 2, d2 = 3, x = 4, y = 5, parameters[5] = {};
  Array pair(CUDA_R_64F, 2);
  pair.set(0, x), pair.set(1, y);
  OK(cublasDrotmg(handle, &d1, &d2, &x, &y, parameters));
  OK(cublasDrotm(handle, 1, pair.as<double>(), 1, pair.as<double>() + 1, 1, parameters));
  OK(cudaDeviceSynchronize());
  CHECK(fabs(pair[0] - x) < 1e-12 && fabs(pair[1]) < 1e-12 && fabs(d1 * x * x - 107) < 1e-12);

  for (const bool pivots : {true, false}) {
    Array a(CUDA_R_32F, 4), list(CUDA_R_64F, 1), numbers(CUDA_R_32I, 3);
    for (int i = 0; i < 4; ++i) a.set(i, 1 + i % 2);
    *list.as<void*>() = a.data;
    OK(cublasSgetrfBatched(handle, 2, list.as<float*>(), 2, pivots ? numbers.as<int>() + 1 : nullptr, numbers.as<int>(), 1));
    OK(cudaDeviceSynchronize());
    CHECK(numbers[0] == 2);
  }
}

int main() {
  OK(cublasCreate(&handle));
  TOPIC(streams_and_graphs) streams_and_graphs();
  TOPIC(settings) settings();
  TOPIC(edges) edges();
  TOPIC(copies) copies();
  TOPIC(long_vectors) long_vectors();
  TOPIC(mixed_vectors) {
    for (const cudaDataType type : {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F}) mixed_vectors(type);
  }
  TOPIC(mixed_products) {
    mixed_product(CUDA_R_16F, CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, 2, 2);
    mixed_product(CUDA_R_16F, CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 2, 2);
    mixed_product(CUDA_R_16F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 2, 4);
    mixed_product(CUDA_R_16BF, CUDA_R_16BF, CUDA_R_32F, CUBLAS_COMPUTE_32F, 2, 2);
    mixed_product(CUDA_R_32F, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F_FAST_TF32, 4, 4);
    mixed_product(CUDA_R_64F, CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F, 8, 8);
    mixed_product(CUDA_R_8I, CUDA_R_32I, CUDA_R_32I, CUBLAS_COMPUTE_32I, 1, 4);
    mixed_product(CUDA_R_8I, CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F, 1, 4);
  }
  TOPIC(rotations_and_singular_matrices) rotations_and_singular_matrices();
  OK(cublasDestroy(handle));
  return verdict();
}
