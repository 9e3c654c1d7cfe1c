// nvcc: -lcublas
// cuBLAS: a matrix product with a transposed operand, and a dot product.
#include <cublas_v2.h>

#include "check.cuh"

int main() {
  constexpr int n = 48;
  std::vector<float> values(n * n);
  for (int i = 0; i < n * n; ++i) values[i] = i % 7;
  Buffer<float> a(values), c(n * n);
  cublasHandle_t handle;
  require_library("cuBLAS", cublasCreate(&handle));
  const float two = 2, zero = 0;
  REQUIRE(cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, n, n, n, &two, a.data(), n, a.data(), n, &zero, c.data(), n));
  const auto dot = [&](int i, int j) {
    float sum = 0;
    for (int k = 0; k < n; ++k) sum += values[i * n + k] * values[j * n + k];
    return sum;
  };
  expect_each("cublasSgemm", c, [&](int i) { return 2 * dot(i % n, i / n); });
  float product = 0;
  REQUIRE(cublasSdot(handle, n, a.data(), 1, a.data() + n, 1, &product));
  EXPECT(product == dot(0, 1));
  return verdict();
}
