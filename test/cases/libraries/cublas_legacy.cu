// nvcc: -lcublas
// cublas.h: options as letters, scalars by value, results returned, and a last error.
#include <cublas.h>

#include <cstdio>

#define CHECK(condition) \
  if (!(condition)) return printf("line %d: %s\n", __LINE__, #condition), 1

int main() {
  const double matrix[4] = {1, 2, 3, 4};
  double *a, *c, back[4];
  CHECK(cublasInit() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasAlloc(4, sizeof(double), (void**)&a) == 0 && cublasAlloc(4, sizeof(double), (void**)&c) == 0);
  CHECK(cublasSetMatrix(2, 2, sizeof(double), matrix, 2, a, 2) == 0);

  cublasDgemm('t', 'N', 2, 2, 2, 2, a, 2, a, 2, 0, c, 2);
  CHECK(cublasGetVector(4, sizeof(double), c, 1, back, 1) == 0);
  CHECK(back[0] == 10 && back[1] == 22 && back[2] == 22 && back[3] == 50);
  cublasDtrmm('L', 'U', 'N', 'N', 2, 2, 1, a, 2, c, 2);
  CHECK(cublasDasum(4, c, 1) == 76 + 88 + 172 + 200);
  cublasDtrsm('L', 'U', 'N', 'N', 2, 2, 1, a, 2, c, 2);
  CHECK(cublasDdot(4, a, 1, c, 1) == 320 && cublasIdamax(4, c, 1) == 4);
  const cuDoubleComplex dot = cublasZdotu(2, (cuDoubleComplex*)a, 1, (cuDoubleComplex*)a, 1);
  CHECK(dot.x == -10 && dot.y == 28 && cublasGetError() == CUBLAS_STATUS_SUCCESS);

  cublasDgemv('N', 2, 2, 1, a, 1, a, 1, 0, c, 1);
  CHECK(cublasGetError() == CUBLAS_STATUS_INVALID_VALUE && cublasGetError() == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasFree(a) == 0 && cublasFree(c) == 0 && cublasShutdown() == 0);
  puts("PASSED");
}
