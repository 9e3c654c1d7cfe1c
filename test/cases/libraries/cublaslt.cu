// nvcc: -lcublasLt
// cuBLASLt's matmul against its definition: types, layouts, batches, epilogues and scales.
#include <cublasLt.h>

#include <algorithm>
#include <vector>

#include "../topics.h"
#include "cublas_support.h"

cublasLtHandle_t handle;
void* workspace;
constexpr size_t workspace_size = 32 << 20;

struct Case {
  const char* name;
  cudaDataType in, c, d, scale, bias;
  cublasComputeType_t compute;
  int epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  cublasOperation_t transa = CUBLAS_OP_T, transb = CUBLAS_OP_N;
  int count = 1;
  bool a_by_rows = false, d_by_rows = false;
  cublasLtPointerMode_t pointer_mode = CUBLASLT_POINTER_MODE_HOST;
};

constexpr int m = 32, n = 48, k = 16, ld = 128, stride = ld * 48;

double gelu(double x) { return x * (1 + tanh(sqrt(2 / M_PI) * (x + 0.044715 * x * x * x))) / 2; }

struct Layout {
  Layout(cudaDataType type, int rows, int columns, bool is_transposed, bool by_rows, int count) : is_flipped(is_transposed != by_rows) {
    if (is_transposed) std::swap(rows, columns);
    const int order = by_rows ? CUBLASLT_ORDER_ROW : CUBLASLT_ORDER_COL;
    const long long offset = stride;
    OK(cublasLtMatrixLayoutCreate(&layout, type, rows, columns, ld));
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ORDER, &order, sizeof order));
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &count, sizeof count));
    OK(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, &offset, sizeof offset));
  }
  ~Layout() { OK(cublasLtMatrixLayoutDestroy(layout)); }
  int at(int member, int i, int j) const { return member * stride + (is_flipped ? j + i * ld : i + j * ld); }

  cublasLtMatrixLayout_t layout;
  bool is_flipped;
};

template <class Value>
void set(cublasLtMatmulDesc_t matmul, cublasLtMatmulDescAttributes_t which, Value value) {
  OK(cublasLtMatmulDescSetAttribute(matmul, which, &value, sizeof value));
}

void run(const Case& test) {
  const int size = test.count * stride, failures_before = failures;
  const auto has = [&](int part) { return (test.epilogue & part) != 0; };
  const bool is_fp8 = test.in == CUDA_R_8F_E4M3, is_integer = test.in == CUDA_R_8I, by_row = test.pointer_mode >= 2;
  Array a(test.in, size, 1), b(test.in, size, 2), c(test.c, size, 3), d(test.d, size, 4), aux(test.c, size, 5);
  Array bias(test.bias, n, 6), alpha(test.scale, m, 7), beta(test.scale, m, 8), scales(CUDA_R_32F, 16);
  alpha.set(0, is_integer ? 7 : 0.25), beta.set(0, -1);
  scales.set(0, 2), scales.set(4, 4), scales.set(8, 0.5), scales.set(12, 0);
  const Layout in_a(test.in, m, k, test.transa, test.a_by_rows, test.count), in_b(test.in, k, n, test.transb, false, test.count);
  const Layout in_c(test.c, m, n, false, test.d_by_rows, test.count), in_d(test.d, m, n, false, test.d_by_rows, test.count);

  cublasLtMatmulDesc_t matmul;
  OK(cublasLtMatmulDescCreate(&matmul, test.compute, test.scale));
  set(matmul, CUBLASLT_MATMUL_DESC_TRANSA, test.transa);
  set(matmul, CUBLASLT_MATMUL_DESC_TRANSB, test.transb);
  set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, test.epilogue);
  set(matmul, CUBLASLT_MATMUL_DESC_POINTER_MODE, test.pointer_mode);
  if (has(4 | 16 | 256 | 512)) set(matmul, CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias.data);
  if (has(128)) set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux.data), set(matmul, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, int64_t(ld));
  if (is_fp8) {
    set(matmul, CUBLASLT_MATMUL_DESC_A_SCALE_POINTER, scales.as<float>());
    set(matmul, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER, scales.as<float>() + 4);
    if (test.d == CUDA_R_32F) set(matmul, CUBLASLT_MATMUL_DESC_C_SCALE_POINTER, scales.as<float>());
  }
  if (test.d == CUDA_R_8F_E4M3) {
    set(matmul, CUBLASLT_MATMUL_DESC_D_SCALE_POINTER, scales.as<float>() + 8);
    set(matmul, CUBLASLT_MATMUL_DESC_AMAX_D_POINTER, scales.as<float>() + 12);
  }

  cublasLtMatmulPreference_t preference;
  cublasLtMatmulHeuristicResult_t heuristic = {};
  int found = 0;
  OK(cublasLtMatmulPreferenceCreate(&preference));
  OK(cublasLtMatmulPreferenceSetAttribute(preference, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, &workspace_size, sizeof workspace_size));
  OK(cublasLtMatmulAlgoGetHeuristic(handle, matmul, in_a.layout, in_b.layout, in_c.layout, in_d.layout, preference, 1, &heuristic, &found));
  CHECK(found == 1 && heuristic.state == CUBLAS_STATUS_SUCCESS);
  OK(cublasLtMatmul(handle, matmul, alpha.data, a.data, in_a.layout, b.data, in_b.layout, beta.data, c.data, in_c.layout, d.data,
                    in_d.layout, &heuristic.algo, workspace, workspace_size, nullptr));
  OK(cudaDeviceSynchronize());

  const double tolerance = test.d == CUDA_R_8F_E4M3 ? 0.07 : test.d == CUDA_R_16BF ? 1e-2 : 2e-3;
  const auto differs = [&](double found, double expected) { return !(fabs(found - expected) <= tolerance * (1 + fabs(expected))); };
  int wrong_d = 0, wrong_aux = 0, wrong_sums = 0;
  double maximum = 0;
  std::vector<double> sums(n);
  for (int at = 0; at < test.count * m * n; ++at) {
    const int member = at / (m * n), i = at % m, j = at / m % n, bit = i + j * ld;
    double value = 0;
    for (int l = 0; l < k; ++l) {
      value += a[in_a.at(member, i, l)] * b[in_b.at(member, l, j)];
      if (has(256) && j == 0) sums[i] += a[in_a.at(member, i, l)];
      if (has(512) && i == 0) sums[j] += b[in_b.at(member, l, j)];
    }
    value *= alpha[by_row * i] * (is_fp8 ? 8 : 1);
    if (test.pointer_mode != CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO) value += beta[0] * (is_fp8 && test.d == CUDA_R_32F ? 2 : 1) * c[in_c.at(member, i, j)];
    if (has(4)) value += bias[i];
    const bool is_masked_in = aux.as<unsigned char>()[bit / 8] >> bit % 8 & 1;
    if (has(128) && has(2) && value != 0) wrong_aux += is_masked_in != (value > 0);
    if (has(128) && has(32)) wrong_aux += differs(aux[bit], value);
    if (has(2)) value = std::max(value, 0.0);
    if (has(8)) value *= is_masked_in;
    if (has(32)) value = gelu(value);
    if (has(64)) value *= (gelu(aux[bit] + 1e-5) - gelu(aux[bit] - 1e-5)) / 2e-5;
    if (has(16)) sums[i] += value;
    maximum = std::max(maximum, fabs(value));
    if (test.d == CUDA_R_8F_E4M3) value *= 0.5;
    if (test.d == CUDA_R_8I) value = std::min(std::max(value, -128.0), 127.0);
    wrong_d += differs(d[in_d.at(member, i, j)], value);
  }
  for (int i = 0; i < (has(512) ? n : m) && has(16 | 256 | 512); ++i) wrong_sums += differs(bias[i], sums[i]);
  CHECK(wrong_d == 0), CHECK(wrong_aux == 0), CHECK(wrong_sums == 0);
  CHECK(test.d != CUDA_R_8F_E4M3 || scales[12] == maximum);
  OK(cublasLtMatmulPreferenceDestroy(preference));
  OK(cublasLtMatmulDescDestroy(matmul));
  if (failures > failures_before) printf("in %s with epilogue %d\n", test.name, test.epilogue);
}

void descriptors() {
  cublasLtMatmulDescOpaque_t matmul;
  cublasLtMatrixLayoutOpaque_t square, wide;
  cublasLtEpilogue_t epilogue;
  size_t written = 0;
  const float one = 1;
  OK(cublasLtMatmulDescInit(&matmul, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  OK(cublasLtMatmulDescGetAttribute(&matmul, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue, &written));
  CHECK(epilogue == CUBLASLT_EPILOGUE_DEFAULT && written == 4);
  CHECK(cublasLtMatmulDescSetAttribute(&matmul, CUBLASLT_MATMUL_DESC_TRANSA, &written, 8) == CUBLAS_STATUS_INVALID_VALUE);
  OK(cublasLtMatrixLayoutInit(&square, CUDA_R_32F, 4, 4, 4));
  OK(cublasLtMatrixLayoutInit(&wide, CUDA_R_32F, 4, 8, 4));
  CHECK(cublasLtMatmul(handle, &matmul, &one, workspace, &wide, workspace, &square, &one, workspace, &square, workspace,
                       &square, nullptr, nullptr, 0, nullptr) == CUBLAS_STATUS_INVALID_VALUE);
}

int main() {
  OK(cublasLtCreate(&handle));
  OK(cudaMalloc(&workspace, workspace_size));
  const auto F = CUDA_R_32F, H = CUDA_R_16F, B = CUDA_R_16BF, D = CUDA_R_64F, I = CUDA_R_32I, I8 = CUDA_R_8I, F8 = CUDA_R_8F_E4M3;
  const auto N = CUBLAS_OP_N, T = CUBLAS_OP_T;
  const auto single = CUBLAS_COMPUTE_32F;
  TOPIC(epilogues) {
    for (const int epilogue : {1, 2, 4, 6, 32, 36, 130, 134, 136, 152, 160, 164, 192, 208}) {
      run({"float", F, F, F, F, F, single, epilogue, N, N});
      run({"bfloat16", B, B, B, F, B, single, epilogue, epilogue & 72 ? N : T, N});
    }
    for (const int epilogue : {CUBLASLT_EPILOGUE_BGRADA, CUBLASLT_EPILOGUE_BGRADB}) run({"half", H, H, H, F, H, single, epilogue, N, T});
  }
  TOPIC(batches_and_orders) {
    run({"a batch", F, F, F, F, F, single, 1, N, T, 3});
    run({"a batch", H, H, H, F, H, single, 4, T, T, 3});
    run({"A by rows", F, F, F, F, F, single, 1, T, N, 1, true});
    run({"D by rows", F, F, F, F, F, single, 1, N, T, 2, true, true});
  }
  TOPIC(types) {
    run({"device scalars", D, D, D, D, D, CUBLAS_COMPUTE_64F, 1, N, N, 1, false, false, CUBLASLT_POINTER_MODE_DEVICE});
    run({"half throughout", H, H, H, H, H, CUBLAS_COMPUTE_16F});
    run({"half to float", H, F, F, F, F, single});
    run({"integers", I8, I, I, I, I, CUBLAS_COMPUTE_32I});
    run({"bytes", I8, I8, I8, F, F, CUBLAS_COMPUTE_32I});
  }
  // NVIDIA's library has these on some GPUs only.
  const bool is_cuferrys = CUBLAS_VER_BUILD == 0;
  TOPIC(scales_by_rows) {
    if (is_cuferrys) {
      run({"alpha by rows", H, H, H, F, H, single, 1, T, N, 1, false, false, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_HOST});
      run({"alpha by rows, no C", H, H, H, F, H, single, 1, T, N, 1, false, false, CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO});
    }
  }
  TOPIC(fp8) {
    cudaDeviceProp device;
    OK(cudaGetDeviceProperties(&device, 0));
    if (is_cuferrys || device.major * 10 + device.minor >= 89) {
      run({"fp8", F8, B, B, F, B, single, 4});
      run({"fp8 with a scale for C", F8, F, F, F, B, single});
      run({"fp8 result", F8, B, F8, F, B, single});
    }
  }
  TOPIC(descriptors) descriptors();
  OK(cublasLtDestroy(handle));
  return verdict();
}
