// cuSPARSE's handles and products: the checks of their arguments, and batches.
#include <cstring>

#include "runtime/libraries/sparse/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

struct cusparseContext {
  std::shared_ptr<Backend> backend;
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

namespace {

using sparse::call;

template <class Body>
cusparseStatus_t call(cusparseHandle_t handle, const Body& body) {
  return handle ? call(body) : CUSPARSE_STATUS_INVALID_VALUE;
}

struct Texts {
  const char* name;
  const char* meaning;
};

Texts texts_of(cusparseStatus_t status) {
  constexpr Texts texts[] = {
      {"CUSPARSE_STATUS_SUCCESS", "success"},
      {"CUSPARSE_STATUS_NOT_INITIALIZED", "initialization error"},
      {"CUSPARSE_STATUS_ALLOC_FAILED", "out of memory"},
      {"CUSPARSE_STATUS_INVALID_VALUE", "invalid value"},
      {"CUSPARSE_STATUS_ARCH_MISMATCH", "architecture mismatch"},
      {"CUSPARSE_STATUS_MAPPING_ERROR", "texture memory mapping error"},
      {"CUSPARSE_STATUS_EXECUTION_FAILED", "kernel launch failure"},
      {"CUSPARSE_STATUS_INTERNAL_ERROR", "internal error"},
      {"CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", "matrix type not supported"},
      {"CUSPARSE_STATUS_ZERO_PIVOT", "zero pivot"},
      {"CUSPARSE_STATUS_NOT_SUPPORTED", "operation not supported"},
      {"CUSPARSE_STATUS_INSUFFICIENT_RESOURCES", "insufficient resources"},
  };
  return status < std::size(texts) ? texts[status] : Texts{"unrecognized error code", "unrecognized error code"};
}

/// The arguments of SpMV or SpMM, as they are given.
struct Request {
  cusparseOperation_t a_operation;
  cusparseOperation_t b_operation;
  const void* alpha;
  const Sparse* a;
  const Dense* b;
  const void* beta;
  const Dense* c;
  cudaDataType type;
  bool is_of_vectors;
};

/// All are of one type, or else the inputs are narrower than the sums.
bool takes_types(const Request& request) {
  const cudaDataType a = request.a->type;
  const cudaDataType b = request.b->type;
  const cudaDataType c = request.c->type;
  const cudaDataType sum = request.type;
  if (size_of(sum) < sizeof(float)) return false;
  if (sum == CUDA_R_32F && (a == CUDA_R_16F || a == CUDA_R_16BF)) return b == a && (c == a || c == sum);
  if (sum == CUDA_R_32F && a == CUDA_R_8I) return b == a && c == sum;
  const bool widens =
      (a == CUDA_R_32F && (sum == CUDA_R_64F || sum == CUDA_C_32F)) || (a == CUDA_R_64F && sum == CUDA_C_64F);
  return (a == sum || widens) && b == sum && c == sum;
}

Factor factor(const cusparseContext& handle, const void* address, cudaDataType type) {
  if (handle.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE) return {address};
  Factor result;
  std::memcpy(result.copy.data(), address, size_of(type));
  return result;
}

template <class Matrix>
std::pair<int64_t, int64_t> shape(const Matrix& matrix, cusparseOperation_t operation) {
  check(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  if (operation == CUSPARSE_OPERATION_NON_TRANSPOSE) return {matrix.height, matrix.width};
  return {matrix.width, matrix.height};
}

Product checked(const cusparseContext& handle, const Request& request) {
  const auto& [a_operation, b_operation, alpha, a, b, beta, c, type, is_of_vectors] = request;
  check(alpha && a && b && beta && c);
  const auto [height, a_depth] = shape(*a, a_operation);
  const auto [b_depth, width] = shape(*b, b_operation);
  check(a_depth == b_depth && height == c->height && width == c->width);
  check((a->batch == 1 || a->batch == c->batch) && (b->batch == 1 || b->batch == c->batch));
  require(takes_types(request), CUSPARSE_STATUS_NOT_SUPPORTED);
  return {a_operation, b_operation,  factor(handle, alpha, type), *a, *b, factor(handle, beta, type), *c,
          type,        is_of_vectors};
}

void advance(const void*& array, int64_t elements, std::size_t size) {
  array = static_cast<const char*>(array) + elements * size;
}

void next_in_batch(Product& product) {
  const auto index_size = [](cusparseIndexType_t type) { return type == CUSPARSE_INDEX_64I ? 8 : 4; };
  if (Sparse& a = product.a; a.batch > 1) {
    advance(a.outer, a.outer_stride, index_size(a.outer_type));
    advance(a.inner, a.stride, index_size(a.inner_type));
    advance(a.values, a.stride, size_of(a.type));
  }
  for (Dense* matrix : {&product.b, &product.c}) {
    if (matrix->batch > 1) advance(matrix->values, matrix->stride, size_of(matrix->type));
  }
}

cusparseStatus_t size_buffer(cusparseHandle_t handle, const Request& request, size_t* size) {
  return call(handle, [&] { give(size, handle->backend->buffer_size(checked(*handle, request))); });
}

cusparseStatus_t multiply(cusparseHandle_t handle, const Request& request, void* buffer) {
  return call(handle, [&] {
    Product product = checked(*handle, request);
    if (product.c.height == 0 || product.c.width == 0) return;
    const Sparse& a = product.a;
    check(product.c.values && (a.count == 0 || (a.outer && a.inner && a.values && product.b.values)));
    for (int member = 0; member < product.c.batch; ++member, next_in_batch(product)) {
      handle->backend->multiply(handle->stream, product, buffer);
    }
  });
}

}  // namespace

cusparseStatus_t cusparseCreate(cusparseHandle_t* handle) {
  return call([&] {
    check(handle != nullptr);
    *handle = new cusparseContext{make_backend()};
  });
}

cusparseStatus_t cusparseDestroy(cusparseHandle_t handle) {
  return call(handle, [&] { delete handle; });
}

cusparseStatus_t cusparseSetStream(cusparseHandle_t handle, cudaStream_t stream) {
  return call(handle, [&] { handle->stream = stream; });
}

cusparseStatus_t cusparseGetStream(cusparseHandle_t handle, cudaStream_t* stream) {
  return call(handle, [&] { give(stream, handle->stream); });
}

cusparseStatus_t cusparseSetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t mode) {
  return call(handle, [&] {
    check(mode <= CUSPARSE_POINTER_MODE_DEVICE);
    handle->pointer_mode = mode;
  });
}

cusparseStatus_t cusparseGetPointerMode(cusparseHandle_t handle, cusparsePointerMode_t* mode) {
  return call(handle, [&] { give(mode, handle->pointer_mode); });
}

cusparseStatus_t cusparseGetVersion(cusparseHandle_t handle, int* version) {
  return call(handle, [&] { give(version, CUSPARSE_VERSION); });
}

cusparseStatus_t cusparseGetProperty(libraryPropertyType type, int* value) {
  return call([&] {
    check(type <= PATCH_LEVEL);
    give(value, std::array{CUSPARSE_VER_MAJOR, CUSPARSE_VER_MINOR, CUSPARSE_VER_PATCH}[type]);
  });
}

const char* cusparseGetErrorName(cusparseStatus_t status) { return texts_of(status).name; }

const char* cusparseGetErrorString(cusparseStatus_t status) { return texts_of(status).meaning; }

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t /*algorithm*/,
                                         size_t* size) {
  return size_buffer(handle, {operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type, true}, size);
}

cusparseStatus_t cusparseSpMV_preprocess(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t /*algorithm*/,
                                         void* /*buffer*/) {
  return call(handle, [&] {
    checked(*handle, {operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type, true});
  });
}

cusparseStatus_t cusparseSpMV(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                              cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                              cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t /*algorithm*/,
                              void* buffer) {
  return multiply(handle, {operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type, true}, buffer);
}

cusparseStatus_t cusparseSpMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                         cusparseOperation_t b_operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                                         cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t /*algorithm*/,
                                         size_t* size) {
  return size_buffer(handle, {a_operation, b_operation, alpha, a, b, beta, c, type, false}, size);
}

cusparseStatus_t cusparseSpMM_preprocess(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                         cusparseOperation_t b_operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                                         cusparseDnMatDescr_t c, cudaDataType type, cusparseSpMMAlg_t /*algorithm*/,
                                         void* /*buffer*/) {
  return call(handle, [&] { checked(*handle, {a_operation, b_operation, alpha, a, b, beta, c, type, false}); });
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t a_operation, cusparseOperation_t b_operation,
                              const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                              const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                              cusparseSpMMAlg_t /*algorithm*/, void* buffer) {
  return multiply(handle, {a_operation, b_operation, alpha, a, b, beta, c, type, false}, buffer);
}
