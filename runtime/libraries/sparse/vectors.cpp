// Sparse vectors: the checks of their routines.
#include "runtime/libraries/sparse/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

namespace {

void check_vectors(const SparseVector* x, const Dense* y) {
  check(x && y && x->size == y->height && has_values(*y) && (x->count == 0 || (x->indices && x->values)));
  support(x->type == y->type && size_of(x->type) != 0);
}

/// The type of the factors and the sums.
cudaDataType sum_type(const SparseVector& x) { return is_standard(x.type) ? x.type : CUDA_R_32F; }

void check_dot(cusparseOperation_t operation, const SparseVector* x, const Dense* y, cudaDataType type) {
  check_vectors(x, y);
  check(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  support(type == sum_type(*x));
}

}  // namespace

cusparseStatus_t cusparseGather(cusparseHandle_t handle, cusparseConstDnVecDescr_t y, cusparseSpVecDescr_t x) {
  return call(handle, [&] {
    check_vectors(x, y);
    if (x->count != 0) backend::gather(*handle, *y, *x);
  });
}

cusparseStatus_t cusparseScatter(cusparseHandle_t handle, cusparseConstSpVecDescr_t x, cusparseDnVecDescr_t y) {
  return call(handle, [&] {
    check_vectors(x, y);
    if (x->count != 0) backend::scatter(*handle, *x, *y);
  });
}

cusparseStatus_t cusparseAxpby(cusparseHandle_t handle, const void* alpha, cusparseConstSpVecDescr_t x,
                               const void* beta, cusparseDnVecDescr_t y) {
  return call(handle, [&] {
    check_vectors(x, y);
    support(x->type != CUDA_R_8I);
    const cudaDataType type = sum_type(*x);
    if (x->size != 0) backend::add(*handle, factor(*handle, alpha, type), *x, factor(*handle, beta, type), *y);
  });
}

cusparseStatus_t cusparseRot(cusparseHandle_t handle, const void* cosine, const void* sine, cusparseSpVecDescr_t x,
                             cusparseDnVecDescr_t y) {
  return call(handle, [&] {
    check_vectors(x, y);
    support(x->type != CUDA_R_8I);
    const cudaDataType type = sum_type(*x);
    if (x->count != 0) backend::rotate(*handle, factor(*handle, cosine, type), factor(*handle, sine, type), *x, *y);
  });
}

cusparseStatus_t cusparseSpVV_bufferSize(cusparseHandle_t handle, cusparseOperation_t operation,
                                         cusparseConstSpVecDescr_t x, cusparseConstDnVecDescr_t y,
                                         const void* /*result*/, cudaDataType type, size_t* size) {
  return call(handle, [&] {
    check_dot(operation, x, y, type);
    give_size(size, x->count == 0 ? 0 : backend::buffer_size(*handle, *x, *y));
  });
}

cusparseStatus_t cusparseSpVV(cusparseHandle_t handle, cusparseOperation_t operation, cusparseConstSpVecDescr_t x,
                              cusparseConstDnVecDescr_t y, void* result, cudaDataType type, void* buffer) {
  return call(handle, [&] {
    check_dot(operation, x, y, type);
    check(result != nullptr);
    backend::dot(*handle, conjugates(operation, type), *x, *y, result, buffer);
  });
}
