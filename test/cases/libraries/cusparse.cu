// nvcc: -std=c++17 -lcusparse
// cuSPARSE's SpMV and SpMM against dense products: formats, index widths and bases, operations, orders and types.
#include <cuda_runtime.h>
#include <cusparse.h>

#include <complex>
#include <cstring>
#include <vector>

#include "../topics.h"
#include "cublas_support.h"

using Complex = std::complex<double>;
using Operation = cusparseOperation_t;
const Operation plain = CUSPARSE_OPERATION_NON_TRANSPOSE, transposed = CUSPARSE_OPERATION_TRANSPOSE,
                adjoint = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
cusparseHandle_t handle;

bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

// Small integers, which every type holds exactly.
struct Numbers {
  Numbers(cudaDataType type, int count)
      : parts(is_complex(type) ? 2 : 1),
        array(parts == 1 ? type : type == CUDA_C_32F ? CUDA_R_32F : CUDA_R_64F, parts * count, rand() % 99) {}
  Complex operator[](int i) const { return {array[parts * i], parts == 2 ? array[2 * i + 1] : 0}; }

  int parts;
  Array array;
};

struct Case {
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  cudaDataType a = CUDA_R_32F, b = a, c = a, sum = a;
  Operation a_operation = plain, b_operation = plain;
  cusparseIndexType_t index = CUSPARSE_INDEX_32I;
  int base = 0;
  // A width of 0 means SpMV.
  int width = 0, batch = 1;
  cusparseOrder_t b_order = CUSPARSE_ORDER_COL, c_order = CUSPARSE_ORDER_COL;
  bool overwrites = false, factors_on_device = false;
};

// Seven rows by five columns, with an empty one of each.
struct SparseMatrix {
  explicit SparseMatrix(const Case& c) : values(c.a, 35), outer(CUDA_R_64F, 36), inner(CUDA_R_64F, 36) {
    const auto put = [&](Array& indices, int place, int index) {
      c.index == CUSPARSE_INDEX_32I ? indices.as<int>()[place] = index + c.base : indices.as<int64_t>()[place] = index + c.base;
    };
    const bool by_columns = c.format == CUSPARSE_FORMAT_CSC, is_coo = c.format == CUSPARSE_FORMAT_COO;
    int count = 0;
    put(outer, 0, 0);
    for (int line = 0; line < (by_columns ? 5 : 7); ++line) {
      for (int i = 0; i < (by_columns ? 7 : 5); ++i) {
        if (line == 2 || i == 3 || (line + 2 * i) % 3 == 1) continue;
        (by_columns ? dense[i][line] : dense[line][i]) = values[count];
        if (is_coo) put(outer, count, line);
        put(inner, count++, i);
      }
      if (!is_coo) put(outer, line + 1, count);
    }
    const auto base = cusparseIndexBase_t(c.base);
    OK(is_coo ? cusparseCreateCoo(&descriptor, 7, 5, count, outer.data, inner.data, values.array.data, c.index, base, c.a)
              : (by_columns ? cusparseCreateCsc : cusparseCreateCsr)(&descriptor, 7, 5, count, outer.data, inner.data,
                                                                     values.array.data, c.index, c.index, base, c.a));
    if (c.batch > 1) OK(is_coo ? cusparseCooSetStridedBatch(descriptor, c.batch, 0) : cusparseCsrSetStridedBatch(descriptor, c.batch, 0, 0));
  }
  ~SparseMatrix() { OK(cusparseDestroySpMat(descriptor)); }

  Numbers values;
  Array outer, inner;
  Complex dense[7][5] = {};
  cusparseSpMatDescr_t descriptor;
};

// Dense matrices have this pitch, and members of a batch its square between them.
const int pitch = 8;

cusparseStatus_t multiply(const Case& c, cusparseSpMatDescr_t a, const void* alpha, void* b, const void* beta, void* result) {
  const int height = c.a_operation == plain ? 7 : 5, depth = 12 - height;
  size_t size = 0;
  void* buffer;
  cusparseStatus_t status;
  if (c.width == 0) {
    cusparseConstDnVecDescr_t x;
    cusparseDnVecDescr_t y;
    OK(cusparseCreateConstDnVec(&x, depth, b, c.b));
    OK(cusparseCreateDnVec(&y, height, result, c.c));
    cusparseSpMV_bufferSize(handle, c.a_operation, alpha, a, x, beta, y, c.sum, CUSPARSE_SPMV_ALG_DEFAULT, &size);
    OK(cudaMalloc(&buffer, size));
    status = cusparseSpMV(handle, c.a_operation, alpha, a, x, beta, y, c.sum, CUSPARSE_SPMV_ALG_DEFAULT, buffer);
    OK(cusparseDestroyDnVec(x) || cusparseDestroyDnVec(y));
  } else {
    cusparseDnMatDescr_t x, y;
    const bool turned = c.b_operation != plain;
    OK(cusparseCreateDnMat(&x, turned ? c.width : depth, turned ? depth : c.width, pitch, b, c.b, c.b_order));
    OK(cusparseCreateDnMat(&y, height, c.width, pitch, result, c.c, c.c_order));
    for (auto matrix : {x, y}) OK(cusparseDnMatSetStridedBatch(matrix, c.batch, pitch * pitch));
    cusparseSpMM_bufferSize(handle, c.a_operation, c.b_operation, alpha, a, x, beta, y, c.sum, CUSPARSE_SPMM_ALG_DEFAULT, &size);
    OK(cudaMalloc(&buffer, size));
    status = cusparseSpMM(handle, c.a_operation, c.b_operation, alpha, a, x, beta, y, c.sum, CUSPARSE_SPMM_ALG_DEFAULT, buffer);
    OK(cusparseDestroyDnMat(x) || cusparseDestroyDnMat(y));
  }
  OK(cudaDeviceSynchronize());
  OK(cudaFree(buffer));
  return status;
}

void check(const Case& c) {
  const SparseMatrix a(c);
  const int size = pitch * pitch * c.batch, height = c.a_operation == plain ? 7 : 5;
  Numbers b(c.b, size), result(c.c, size), alpha(c.sum, 1), beta(c.sum, 1);
  alpha.array.set(0, 2);
  for (int i = 0; i < beta.parts; ++i) beta.array.set(i, c.overwrites ? 0 : -1);
  const auto place = [](cusparseOrder_t order, int member, int row, int column) {
    return member * pitch * pitch + (order == CUSPARSE_ORDER_ROW ? row * pitch + column : column * pitch + row);
  };
  std::vector<Complex> expected(size);
  for (int i = 0; i < size; ++i) expected[i] = result[i];
  for (int i = 0; i < c.batch * height * std::max(c.width, 1); ++i) {
    const int member = i % c.batch, row = i / c.batch % height, column = i / c.batch / height;
    Complex sum = 0;
    for (int k = 0; k < 12 - height; ++k) {
      const Complex left = c.a_operation == plain ? a.dense[row][k] : a.dense[k][row];
      const Complex right = b[c.b_operation == plain ? place(c.b_order, member, k, column) : place(c.b_order, member, column, k)];
      sum += (c.a_operation == adjoint ? conj(left) : left) * (c.b_operation == adjoint ? conj(right) : right);
    }
    const int at = place(c.c_order, member, row, column);
    expected[at] = alpha[0] * sum + beta[0] * expected[at];
    if (c.overwrites) result.array.set(at * result.parts, NAN);
  }
  OK(cusparseSetPointerMode(handle, cusparsePointerMode_t(c.factors_on_device)));
  const cusparseStatus_t status = multiply(c, a.descriptor, alpha.array.data, b.array.data, beta.array.data, result.array.data);
  int wrong = 0;
  for (int i = 0; i < size; ++i) wrong += result[i] != expected[i];
#ifdef OVER_HIP
  const bool is_refused = c.a != c.sum || (is_complex(c.a) && c.format == CUSPARSE_FORMAT_CSC && c.a_operation == adjoint);
  if (is_refused) return void(CHECK(status == CUSPARSE_STATUS_NOT_SUPPORTED));
#endif
  if (CHECK(status == 0 && wrong == 0)) {
    printf("  status %d: format %d, types %d %d %d, operations %d %d, width %d, orders %d %d, batch %d\n", status, c.format,
           c.a, c.b, c.c, c.a_operation, c.b_operation, c.width, c.b_order, c.c_order, c.batch);
  }
}

void check_variants(Case c) {
  const Operation last = is_complex(c.a) ? adjoint : transposed;
  for (int variant = 0; variant < 40; ++variant) {
    c.a_operation = Operation(variant % (last + 1));
    c.index = rand() % 2 ? CUSPARSE_INDEX_32I : CUSPARSE_INDEX_64I;
    c.base = rand() % 2, c.overwrites = rand() % 2, c.factors_on_device = rand() % 2;
    if (variant >= 10) {
      c.width = 1 + rand() % 6, c.batch = 1 + (c.format != CUSPARSE_FORMAT_CSC && rand() % 4 == 0);
      // NVIDIA's cannot conjugate a single row.
      c.b_operation = Operation(rand() % (c.width == 1 ? 2 : last + 1));
      c.b_order = cusparseOrder_t(1 + rand() % 2), c.c_order = cusparseOrder_t(1 + rand() % 2);
    }
    check(c);
  }
}

// Sparse vectors of a narrow type are summed in float.
void check_narrow_vectors(cudaDataType type) {
  Array x(type, 1), y(type, 2), index(CUDA_R_32I, 1);
  x.set(0, 3), y.set(0, 1), y.set(1, 2), index.set(0, 1);
  cusparseSpVecDescr_t sparse;
  cusparseDnVecDescr_t dense;
  OK(cusparseCreateSpVec(&sparse, 2, 1, index.data, x.data, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
  OK(cusparseCreateDnVec(&dense, 2, y.data, type) || cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
  const float alpha = 2, beta = -1;
  const cusparseStatus_t status = cusparseAxpby(handle, &alpha, sparse, &beta, dense);
#ifdef OVER_HIP
  CHECK(status == CUSPARSE_STATUS_NOT_SUPPORTED);
#else
  OK(status || cusparseGather(handle, dense, sparse) || cudaDeviceSynchronize());
  CHECK(y[0] == -1 && y[1] == 4 && x[0] == 4);
#endif
  OK(cusparseDestroySpVec(sparse) || cusparseDestroyDnVec(dense));
}

void check_descriptors_and_mistakes() {
  const SparseMatrix a({});
  int64_t height, width, count;
  OK(cusparseSpMatGetSize(a.descriptor, &height, &width, &count));
  CHECK(height == 7 && width == 5 && count == 17);
  void* values;
  OK(cusparseSpMatGetValues(a.descriptor, &values));
  CHECK(values == a.values.array.data);
  cusparseMatDescr_t description;
  OK(cusparseCreateMatDescr(&description) || cusparseSetMatIndexBase(description, CUSPARSE_INDEX_BASE_ONE));
  CHECK(cusparseGetMatIndexBase(description) == 1 && cusparseGetMatType(description) == CUSPARSE_MATRIX_TYPE_GENERAL);
  OK(cusparseDestroyMatDescr(description));

  cusparseDnMatDescr_t matrix;
  CHECK(cusparseCreateDnMat(&matrix, 4, 2, 3, values, CUDA_R_32F, CUSPARSE_ORDER_COL) == CUSPARSE_STATUS_INVALID_VALUE);
  cusparseDnVecDescr_t x;
  OK(cusparseCreateDnVec(&x, 7, values, CUDA_R_32F));
  const double one = 1;
  OK(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
  CHECK(cusparseSpMV(handle, plain, &one, a.descriptor, x, &one, x, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, values) ==
        CUSPARSE_STATUS_INVALID_VALUE);
  OK(cusparseDestroyDnVec(x));
  CHECK(multiply({CUSPARSE_FORMAT_CSR, CUDA_R_32F, CUDA_R_64F}, a.descriptor, &one, values, &one, values) ==
        CUSPARSE_STATUS_NOT_SUPPORTED);
  CHECK(!strcmp(cusparseGetErrorName(CUSPARSE_STATUS_ZERO_PIVOT), "CUSPARSE_STATUS_ZERO_PIVOT"));
  CHECK(!strcmp(cusparseGetErrorString(CUSPARSE_STATUS_NOT_SUPPORTED), "operation not supported"));
}

int main() {
  cudaStream_t stream;
  OK(cudaStreamCreate(&stream));
  OK(cusparseCreate(&handle));
  OK(cusparseSetStream(handle, stream));
  TOPIC(formats) {
    for (cusparseFormat_t format : {CUSPARSE_FORMAT_CSR, CUSPARSE_FORMAT_CSC, CUSPARSE_FORMAT_COO}) {
      for (cudaDataType type : {CUDA_R_32F, CUDA_R_64F, CUDA_C_32F, CUDA_C_64F}) check_variants({format, type});
    }
  }
  TOPIC(narrow_types) {
    for (cudaDataType half : {CUDA_R_16F, CUDA_R_16BF}) {
      for (cudaDataType result : {half, CUDA_R_32F}) check_variants({CUSPARSE_FORMAT_CSR, half, half, result, CUDA_R_32F});
      check_narrow_vectors(half);
    }
  }
  TOPIC(mixed_types) {
    check({CUSPARSE_FORMAT_CSR, CUDA_R_8I, CUDA_R_8I, CUDA_R_32F, CUDA_R_32F});
    check({CUSPARSE_FORMAT_CSR, CUDA_R_32F, CUDA_C_32F, CUDA_C_32F, CUDA_C_32F});
    check({CUSPARSE_FORMAT_CSR, CUDA_R_32F, CUDA_R_64F, CUDA_R_64F, CUDA_R_64F});
  }
  TOPIC(descriptors_and_mistakes) check_descriptors_and_mistakes();
  OK(cusparseDestroy(handle));
  return verdict();
}
