// A mock libhipsparse over the cpu target's cuSPARSE, with the numbers of the version in MOCK_HIPSPARSE_VERSION. It has
// no CSC, and like the real one it throws at a number that it does not know. Where the real one would give a wrong
// result or be slow, it fails. It also has the three functions of HIP's runtime that go with it.
#include <cusparse.h>

#include <algorithm>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "hip_handles.hpp"

namespace {

const int version = std::stoi(std::getenv("MOCK_HIPSPARSE_VERSION"));
constexpr int fault = CUSPARSE_STATUS_INTERNAL_ERROR;

/// Of the descriptors for SpMV.
struct Use {
  bool is_analysed = false;
  int operation = -1;
};
std::map<const void*, Use> uses;

struct Boost {
  int is_on;
  double* tolerance;
  void* value;
};
std::map<const void*, Boost> boosts;

void wait_for(cusparseHandle_t handle) {
  cudaStream_t stream = nullptr;
  cusparseGetStream(handle, &stream);
  cudaStreamSynchronize(stream);
}

bool is_sorted(cusparseConstSpMatDescr_t matrix) {
  int64_t height = 0, width = 0, count = 0;
  const void *outer = nullptr, *inner = nullptr, *values = nullptr;
  cusparseIndexType_t index = CUSPARSE_INDEX_32I;
  cusparseIndexBase_t base{};
  cudaDataType type{};
  if (cusparseConstCsrGet(matrix, &height, &width, &count, &outer, &inner, &values, &index, &index, &base, &type))
    return false;
  const auto *offsets = static_cast<const int*>(outer), *columns = static_cast<const int*>(inner);
  for (int row = 0; row < height; ++row) {
    if (!std::is_sorted(columns + offsets[row] - base, columns + offsets[row + 1] - base)) return false;
  }
  return true;
}

struct Csr {
  cusparseMatDescr_t kind;
  int count;
  void *values, *offsets, *columns;
};

/// Returns the product's count. It writes the offsets of c, and the rest if c has values.
int multiply(cusparseHandle_t handle, cudaDataType type, int height, int width, int depth, const void* alpha, Csr a,
             Csr b, Csr c) {
  const auto describe = [&](const Csr& matrix, int rows, int columns) {
    cusparseSpMatDescr_t descriptor = nullptr;
    cusparseCreateCsr(&descriptor, rows, columns, matrix.count, matrix.offsets, matrix.columns, matrix.values,
                      CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, cusparseGetMatIndexBase(matrix.kind), type);
    return descriptor;
  };
  std::vector<double> zeros(2 * (a.count + b.count)), values(2 * height * width);
  std::vector<int> columns(height * width);
  if (!c.values)
    a.values = b.values = zeros.data(), c.values = values.data(), c.columns = columns.data(), alpha = zeros.data();
  const auto left = describe(a, height, depth), right = describe(b, depth, width), result = describe(c, height, width);
  cusparseSpGEMMDescr_t work = nullptr;
  cusparseSpGEMM_createDescr(&work);
  const auto stage = [&](auto function, auto... last) {
    function(handle, {}, {}, alpha, left, right, zeros.data(), result, type, {}, work, last...);
  };
  size_t size = 1 << 16;
  std::vector<char> buffer(2 * size);
  stage(cusparseSpGEMM_workEstimation, &size, buffer.data());
  stage(cusparseSpGEMM_compute, &size, buffer.data() + size);
  stage(cusparseSpGEMM_copy);
  wait_for(handle);
  int64_t unused = 0, count = 0;
  cusparseSpMatGetSize(result, &unused, &unused, &count);
  return count;
}

}  // namespace

// For functions whose arguments mean the same on both sides. Each travels as one word.
#define WORDS(word)                                                                                               \
  word a, word b, word c, word d, word e, word f, word g, word h, word i, word j, word k, word l, word m, word n, \
      word o, word p, word q, word r, word s, word t
#define CALL(name) reinterpret_cast<int (*)(...)>(cusparse##name)
#define SAME(name) \
  int hipsparse##name(WORDS(long)) { return CALL(name)(WORDS()); }
#define SIZED(name) SAME(name) SAME(name##_bufferSizeExt)
#define STAGED(name) SAME(name) SAME(name##_bufferSize) SAME(name##_preprocess)
#define SOLVER(name, matrix)                                                                      \
  SAME(name##_createDescr)                                                                        \
  SAME(name##_destroyDescr) SAME(name##_bufferSize) int hipsparse##name##_analysis(WORDS(long)) { \
    return is_sorted(cusparseConstSpMatDescr_t(matrix)) ? CALL(name##_analysis)(WORDS()) : fault; \
  }

// clang-format off
#define FAMILY(X, type, T) \
  SIZED(X##gtsv2) SIZED(X##gtsv2_nopivot) SIZED(X##gtsv2StridedBatch) SIZED(X##gpsvInterleavedBatch) \
  SAME(X##gtsvInterleavedBatch_bufferSizeExt) SIZED(X##csrgeam2) SIZED(X##csru2csr) SAME(X##csr2csru) SAME(X##nnz) \
  SAME(X##csr2bsr) SAME(X##bsr2csr) SAME(X##csr2gebsr) SAME(X##gebsr2csr) SAME(X##csric02) SAME(X##csric02_bufferSize) \
  SAME(X##csric02_analysis) SAME(X##csrilu02_bufferSize) SAME(X##csrilu02_analysis) \
  int hipsparse##X##csr2gebsr_bufferSize(WORDS(long)) { return CALL(X##csr2gebsr_bufferSizeExt)(WORDS()); } \
  /* Algorithm 1 is Thomas's, which does not pivot. */ \
  int hipsparse##X##gtsvInterleavedBatch(WORDS(long)) { \
    if (int(b) == 1 && *reinterpret_cast<const T*>(e) == 0) return fault; \
    return b = 0, CALL(X##gtsvInterleavedBatch)(WORDS()); \
  } \
  int hipsparse##X##csrilu02_numericBoost(void*, void* info, int is_on, double* tolerance, void* value) { \
    return boosts[info] = {is_on, tolerance, value}, 0; \
  } \
  int hipsparse##X##csrilu02(WORDS(long)) { \
    const Boost& boost = boosts[reinterpret_cast<void*>(h)]; \
    return CALL(X##csrilu02_numericBoost)(a, h, boost.is_on, boost.tolerance, boost.value) | CALL(X##csrilu02)(WORDS()); \
  } \
  int hipsparse##X##csrgemm2_bufferSizeExt(WORDS([[maybe_unused]] long)) { \
    return *reinterpret_cast<size_t*>(t) = 4, e && !n ? 0 : fault; \
  } \
  int hipsparse##X##csrgemm2(cusparseHandle_t handle, int height, int width, int depth, const void* alpha, \
                             cusparseMatDescr_t a, int a_count, void* a_values, void* a_offsets, void* a_columns, \
                             cusparseMatDescr_t b, int b_count, void* b_values, void* b_offsets, void* b_columns, \
                             void* beta, void*, int, void*, void*, void*, \
                             cusparseMatDescr_t c, void* values, void* offsets, void* columns, void* info, void* buffer) { \
    multiply(handle, type, height, width, depth, alpha, {a, a_count, a_values, a_offsets, a_columns}, \
             {b, b_count, b_values, b_offsets, b_columns}, {c, 0, values, offsets, columns}); \
    return !beta && info && buffer ? 0 : fault; \
  }

extern "C" {

SAME(Create) SAME(SetPointerMode) SAME(CreateCsr) SAME(CreateCoo) SAME(SpMatGetSize)
SAME(SpMatSetAttribute) SAME(CreateDnVec) SAME(DestroyDnVec) SAME(DestroyDnMat) SAME(CreateSpVec) SAME(DestroySpVec)
SAME(CreateMatDescr) SAME(DestroyMatDescr) SAME(SetMatType) SAME(SetMatFillMode) SAME(SetMatDiagType) SAME(SetMatIndexBase)
SAME(CreateCsrilu02Info) SAME(DestroyCsrilu02Info) SAME(CreateCsric02Info) SAME(DestroyCsric02Info)
SAME(CreateCsru2csrInfo) SAME(DestroyCsru2csrInfo) SAME(Xcsrilu02_zeroPivot) SAME(Xcsric02_zeroPivot)
SAME(SpMV_bufferSize) STAGED(SpMM) STAGED(SDDMM) SOLVER(SpSV, d) SOLVER(SpSM, e) SAME(SpSM_solve)
SAME(Axpby) SAME(Gather) SAME(Scatter) SAME(Rot) SAME(SpVV) SAME(SpVV_bufferSize)
SAME(SparseToDense) SAME(DenseToSparse_convert) SAME(Csr2cscEx2) SAME(Csr2cscEx2_bufferSize)
SAME(CreateIdentityPermutation) SAME(Xcoosort_bufferSizeExt) SAME(XcoosortByRow) SAME(XcoosortByColumn) SIZED(Xcsrsort)
SIZED(Xcscsort) SAME(Xcoo2csr) SAME(Xcsr2coo) SAME(Xcsr2bsrNnz) SAME(Xcsr2gebsrNnz) SAME(Xcsrgeam2Nnz)
FAMILY(S, CUDA_R_32F, float) FAMILY(D, CUDA_R_64F, double) FAMILY(C, CUDA_C_32F, float) FAMILY(Z, CUDA_C_64F, double)

int hipsparseGetVersion(void*, int* result) { return *result = version, 0; }
// clang-format on

int hipsparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t height, int64_t width, int64_t pitch, void* values,
                         cudaDataType type, int order) {
  const std::map<int, cusparseOrder_t> orders{{version < 300000 ? 0 : 2, CUSPARSE_ORDER_ROW}, {1, CUSPARSE_ORDER_COL}};
  return cusparseCreateDnMat(matrix, height, width, pitch, values, type, orders.at(order));
}

int hipsparseDestroySpMat(cusparseSpMatDescr_t matrix) {
  uses.erase(matrix);
  return cusparseDestroySpMat(matrix);
}

int hipsparseSpMV_preprocess(void*, int operation, void*, void* matrix) { return uses[matrix] = {true, operation}, 0; }

// A descriptor keeps its first operation. The default algorithm for CSR analyses it, which must happen only once.
int hipsparseSpMV(cusparseHandle_t handle, cusparseOperation_t operation, void* alpha, cusparseSpMatDescr_t a,
                  cusparseDnVecDescr_t x, void* beta, cusparseDnVecDescr_t y, cudaDataType type, int algorithm,
                  void* buffer) {
  cusparseFormat_t format = CUSPARSE_FORMAT_CSR;
  cusparseSpMatGetFormat(a, &format);
  const Use& use = uses.try_emplace(a, Use{false, int(operation)}).first->second;
  const bool has_analysis = std::any_of(uses.begin(), uses.end(), [&](const auto& other) {
    return other.second.is_analysed && other.second.operation == int(operation);
  });
  if (use.operation != int(operation) || has_analysis != use.is_analysed) return fault;
  if (algorithm != (format == CUSPARSE_FORMAT_CSR && !use.is_analysed ? 3 : 0)) return fault;
  return cusparseSpMV(handle, operation, alpha, a, x, beta, y, type, {}, buffer);
}

// It writes no offsets, and leaves the length of each row of CSR in the buffer.
int hipsparseDenseToSparse_analysis(cusparseHandle_t handle, cusparseDnMatDescr_t source, cusparseSpMatDescr_t target,
                                    int, void* buffer) {
  int64_t height = 0, width = 0, count = 0;
  void* array = nullptr;
  cusparseIndexType_t index = CUSPARSE_INDEX_32I;
  cusparseIndexBase_t base{};
  cudaDataType type{};
  const bool is_csr =
      !cusparseCsrGet(target, &height, &width, &count, &array, &array, &array, &index, &index, &base, &type);
  std::vector<int64_t> offsets(height + 1);
  if (is_csr) cusparseCsrSetPointers(target, offsets.data(), nullptr, nullptr);
  const int status = cusparseDenseToSparse_analysis(handle, source, target, {}, buffer);
  const auto differences = [&](auto* from, auto* to) {
    std::transform(from + 1, from + height + 1, from, to, std::minus());
  };
  index == CUSPARSE_INDEX_64I ? differences(offsets.data(), static_cast<int64_t*>(buffer))
                              : differences(reinterpret_cast<int*>(offsets.data()), static_cast<int*>(buffer));
  return status;
}

// Before ROCm 6 it takes the buffer again. A solve reads the values that the matrix has then.
int hipsparseSpSV_solve(WORDS(long)) {
  void* values = nullptr;
  cusparseSpMatGetValues(cusparseSpMatDescr_t(d), &values);
  cusparseSpSV_updateMatrix(cusparseHandle_t(a), cusparseSpSVDescr_t(i), values, CUSPARSE_SPSV_UPDATE_GENERAL);
  return version < 300000 && !j ? fault : CALL(SpSV_solve)(WORDS());
}

int hipsparseCreateCsrgemm2Info(const int** info) { return *info = &version, 0; }
int hipsparseDestroyCsrgemm2Info(void*) { return 0; }

int hipsparseXcsrgemm2Nnz(cusparseHandle_t handle, int height, int width, int depth, cusparseMatDescr_t a, int a_count,
                          void* a_offsets, void* a_columns, cusparseMatDescr_t b, int b_count, void* b_offsets,
                          void* b_columns, void*, int, void*, void*, cusparseMatDescr_t c, void* offsets, int* total,
                          void* info, void* buffer) {
  *total = multiply(handle, CUDA_R_32F, height, width, depth, nullptr, {a, a_count, nullptr, a_offsets, a_columns},
                    {b, b_count, nullptr, b_offsets, b_columns}, {c, 0, nullptr, offsets, nullptr});
  return info && buffer ? 0 : fault;
}

int hipsparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return may_pass(handle, stream) ? cusparseSetStream(handle, stream) : fault;
}
int hipsparseDestroy(cusparseHandle_t handle) { return streams.erase(handle), cusparseDestroy(handle); }

int hipMemcpyAsync(void* target, const void* source, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
  return cudaMemcpyAsync(target, source, size, kind, stream);
}
int hipMemsetAsync(void* target, int value, size_t size, cudaStream_t stream) {
  return cudaMemsetAsync(target, value, size, stream);
}
int hipStreamSynchronize(cudaStream_t stream) { return cudaStreamSynchronize(stream); }
}
