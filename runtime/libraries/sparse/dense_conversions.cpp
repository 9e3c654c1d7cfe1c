// From dense matrices to sparse ones and back. A back end sees CSC as the CSR of the transpose.
#include <utility>

#include "runtime/libraries/sparse/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

namespace {

std::pair<Dense, Sparse> by_rows(const Dense* given_dense, const Sparse* given_sparse) {
  check(given_dense && given_sparse);
  Dense dense = *given_dense;
  Sparse sparse = *given_sparse;
  check(dense.height == sparse.height && dense.width == sparse.width);
  support(dense.type == sparse.type && size_of(dense.type) != 0 && dense.batch == 1 && sparse.batch == 1);
  if (sparse.format == CUSPARSE_FORMAT_CSC) {
    sparse.format = CUSPARSE_FORMAT_CSR;
    std::swap(sparse.height, sparse.width);
    std::swap(dense.height, dense.width);
    dense.order = dense.order == CUSPARSE_ORDER_ROW ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW;
  }
  return {dense, sparse};
}

}  // namespace

cusparseStatus_t cusparseDenseToSparse_bufferSize(cusparseHandle_t handle, cusparseConstDnMatDescr_t source,
                                                  cusparseSpMatDescr_t target, cusparseDenseToSparseAlg_t /*algorithm*/,
                                                  size_t* size) {
  return call(handle, [&] { give_size(size, by_rows(source, target).first.height * sizeof(int64_t)); });
}

cusparseStatus_t cusparseDenseToSparse_analysis(cusparseHandle_t handle, cusparseConstDnMatDescr_t source,
                                                cusparseSpMatDescr_t target, cusparseDenseToSparseAlg_t /*algorithm*/,
                                                void* buffer) {
  return call(handle, [&] {
    const auto [dense, sparse] = by_rows(source, target);
    check(has_values(dense));
    target->count = backend::count_nonzeros(*handle, dense, sparse, buffer);
  });
}

cusparseStatus_t cusparseDenseToSparse_convert(cusparseHandle_t handle, cusparseConstDnMatDescr_t source,
                                               cusparseSpMatDescr_t target, cusparseDenseToSparseAlg_t /*algorithm*/,
                                               void* buffer) {
  return call(handle, [&] {
    const auto [dense, sparse] = by_rows(source, target);
    check(has_values(dense) && has_arrays(sparse));
    backend::fill_nonzeros(*handle, dense, sparse, buffer);
  });
}

cusparseStatus_t cusparseSparseToDense_bufferSize(cusparseHandle_t handle, cusparseConstSpMatDescr_t source,
                                                  cusparseDnMatDescr_t target, cusparseSparseToDenseAlg_t /*algorithm*/,
                                                  size_t* size) {
  return call(handle, [&] {
    by_rows(target, source);
    give_size(size, 0);
  });
}

cusparseStatus_t cusparseSparseToDense(cusparseHandle_t handle, cusparseConstSpMatDescr_t source,
                                       cusparseDnMatDescr_t target, cusparseSparseToDenseAlg_t /*algorithm*/,
                                       void* /*buffer*/) {
  return call(handle, [&] {
    const auto [dense, sparse] = by_rows(target, source);
    check(has_values(dense) && has_arrays(sparse));
    if (dense.height != 0 && dense.width != 0) backend::expand(*handle, sparse, dense);
  });
}
