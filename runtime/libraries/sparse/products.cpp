// SpMV, SpMM and SDDMM: the checks of their arguments, and batches.
#include "runtime/libraries/sparse/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

namespace {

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

Product product_of(const cusparseContext& handle, const Request& request) {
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

void next_in_batch(Sparse& matrix, Dense& first, Dense& second) {
  if (matrix.batch > 1) {
    advance(matrix.outer, matrix.outer_stride, size_of(matrix.outer_type));
    advance(matrix.inner, matrix.stride, size_of(matrix.inner_type));
    advance(matrix.values, matrix.stride, size_of(matrix.type));
  }
  for (Dense* dense : {&first, &second}) {
    if (dense->batch > 1) advance(dense->values, dense->stride, size_of(dense->type));
  }
}

Sampling checked_sampling(const Handle& handle, cusparseOperation_t a_operation, cusparseOperation_t b_operation,
                          const void* alpha, const Dense* a, const Dense* b, const void* beta, const Sparse* c,
                          cudaDataType type) {
  check(alpha && a && b && beta && c);
  const auto [height, a_depth] = shape(*a, a_operation);
  const auto [b_depth, width] = shape(*b, b_operation);
  check(a_depth == b_depth && height == c->height && width == c->width);
  check((a->batch == 1 || a->batch == c->batch) && (b->batch == 1 || b->batch == c->batch));
  const bool widens = type == CUDA_R_32F && is_half(a->type);
  support(is_standard(type) && (a->type == type || widens) && b->type == a->type);
  support((c->type == type || c->type == a->type) && c->format != CUSPARSE_FORMAT_CSC);
  support(!conjugates(a_operation, type) && !conjugates(b_operation, type));
  return {a_operation, b_operation, factor(handle, alpha, type), *a, *b, factor(handle, beta, type), *c, type};
}

cusparseStatus_t size_buffer(cusparseHandle_t handle, const Request& request, size_t* size) {
  return call(handle, [&] { give_size(size, backend::buffer_size(*handle, product_of(*handle, request))); });
}

cusparseStatus_t multiply(cusparseHandle_t handle, const Request& request, void* buffer) {
  return call(handle, [&] {
    Product product = product_of(*handle, request);
    if (product.c.height == 0 || product.c.width == 0) return;
    const Sparse& a = product.a;
    check(product.c.values && (a.count == 0 || (has_arrays(a) && product.b.values)));
    for (int member = 0; member < product.c.batch; ++member, next_in_batch(product.a, product.b, product.c)) {
      backend::multiply(*handle, product, buffer);
    }
  });
}

}  // namespace

cusparseStatus_t cusparseSpMV_bufferSize(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t /*algorithm*/,
                                         size_t* size) {
  return size_buffer(handle, {operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type, true}, size);
}

cusparseStatus_t cusparseSpMV_preprocess(cusparseHandle_t handle, cusparseOperation_t operation, const void* alpha,
                                         cusparseConstSpMatDescr_t a, cusparseConstDnVecDescr_t x, const void* beta,
                                         cusparseDnVecDescr_t y, cudaDataType type, cusparseSpMVAlg_t /*algorithm*/,
                                         void* buffer) {
  return call(handle, [&] {
    const Request request{operation, CUSPARSE_OPERATION_NON_TRANSPOSE, alpha, a, x, beta, y, type, true};
    backend::preprocess(*handle, product_of(*handle, request), buffer);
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
  return call(handle, [&] { product_of(*handle, {a_operation, b_operation, alpha, a, b, beta, c, type, false}); });
}

cusparseStatus_t cusparseSpMM(cusparseHandle_t handle, cusparseOperation_t a_operation, cusparseOperation_t b_operation,
                              const void* alpha, cusparseConstSpMatDescr_t a, cusparseConstDnMatDescr_t b,
                              const void* beta, cusparseDnMatDescr_t c, cudaDataType type,
                              cusparseSpMMAlg_t /*algorithm*/, void* buffer) {
  return multiply(handle, {a_operation, b_operation, alpha, a, b, beta, c, type, false}, buffer);
}

cusparseStatus_t cusparseSDDMM_bufferSize(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                          cusparseOperation_t b_operation, const void* alpha,
                                          cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                                          cusparseSpMatDescr_t c, cudaDataType type, cusparseSDDMMAlg_t /*algorithm*/,
                                          size_t* size) {
  return call(handle, [&] {
    const Sampling sampling = checked_sampling(*handle, a_operation, b_operation, alpha, a, b, beta, c, type);
    give_size(size, c->count == 0 ? 0 : backend::buffer_size(*handle, sampling));
  });
}

cusparseStatus_t cusparseSDDMM_preprocess(cusparseHandle_t handle, cusparseOperation_t a_operation,
                                          cusparseOperation_t b_operation, const void* alpha,
                                          cusparseConstDnMatDescr_t a, cusparseConstDnMatDescr_t b, const void* beta,
                                          cusparseSpMatDescr_t c, cudaDataType type, cusparseSDDMMAlg_t /*algorithm*/,
                                          void* /*buffer*/) {
  return call(handle, [&] { checked_sampling(*handle, a_operation, b_operation, alpha, a, b, beta, c, type); });
}

cusparseStatus_t cusparseSDDMM(cusparseHandle_t handle, cusparseOperation_t a_operation,
                               cusparseOperation_t b_operation, const void* alpha, cusparseConstDnMatDescr_t a,
                               cusparseConstDnMatDescr_t b, const void* beta, cusparseSpMatDescr_t c, cudaDataType type,
                               cusparseSDDMMAlg_t /*algorithm*/, void* buffer) {
  return call(handle, [&] {
    Sampling sampling = checked_sampling(*handle, a_operation, b_operation, alpha, a, b, beta, c, type);
    if (c->count == 0) return;
    check(has_arrays(*c) && has_values(*a) && has_values(*b));
    for (int member = 0; member < c->batch; ++member, next_in_batch(sampling.c, sampling.a, sampling.b)) {
      backend::sample(*handle, sampling, buffer);
    }
  });
}
