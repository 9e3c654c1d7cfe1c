// Making, reading and changing cuSPARSE's descriptors.
#include "runtime/libraries/sparse/descriptors.hpp"

#include "runtime/libraries/sparse/backend.hpp"

using namespace cuferry::libraries;
using namespace cuferry::libraries::sparse;

std::size_t sparse::size_of(cudaDataType type) {
  switch (type) {
    case CUDA_R_8I:
      return 1;
    case CUDA_R_16F:
    case CUDA_R_16BF:
      return 2;
    case CUDA_R_32F:
      return 4;
    case CUDA_R_64F:
    case CUDA_C_32F:
      return 8;
    case CUDA_C_64F:
      return 16;
    default:
      return 0;
  }
}

namespace {

template <class Choice>
cusparseStatus_t set(cusparseMatDescr* description, Choice cusparseMatDescr::* member, Choice value, Choice last) {
  return call(description, [&] {
    check(value <= last);
    description->*member = value;
  });
}

Dense checked(const Dense& matrix) {
  check(matrix.height >= 0 && matrix.width >= 0);
  check(matrix.order == CUSPARSE_ORDER_COL || matrix.order == CUSPARSE_ORDER_ROW);
  check(matrix.pitch >= (matrix.order == CUSPARSE_ORDER_COL ? matrix.height : matrix.width));
  return matrix;
}

void check_indices(cusparseIndexType_t type, cusparseIndexBase_t base) {
  check(base <= CUSPARSE_INDEX_BASE_ONE);
  support(type == CUSPARSE_INDEX_32I || type == CUSPARSE_INDEX_64I);
}

template <class Descriptor>
cusparseStatus_t create_sparse(Descriptor** descriptor, Sparse matrix) {
  return create(descriptor, [&] {
    check(matrix.height >= 0 && matrix.width >= 0 && matrix.count >= 0);
    check_indices(matrix.outer_type, matrix.base);
    check_indices(matrix.inner_type, matrix.base);
    matrix.memo = backend::make_memo();
    return matrix;
  });
}

template <class Void>
cusparseStatus_t get_sparse(const Sparse* matrix, cusparseFormat_t format, int64_t* height, int64_t* width,
                            int64_t* count, Void** outer, Void** inner, Void** values, cusparseIndexType_t* outer_type,
                            cusparseIndexType_t* inner_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return call(matrix, [&] {
    check(matrix->format == format);
    give(height, matrix->height);
    give(width, matrix->width);
    give(count, matrix->count);
    give(outer, matrix->outer);
    give(inner, matrix->inner);
    give(values, matrix->values);
    give(outer_type, matrix->outer_type);
    give(inner_type, matrix->inner_type);
    give(base, matrix->base);
    give(type, matrix->type);
  });
}

cusparseStatus_t set_pointers(Sparse* matrix, cusparseFormat_t format, void* outer, void* inner, void* values) {
  return call(matrix, [&] {
    check(matrix->format == format);
    matrix->outer = outer;
    matrix->inner = inner;
    matrix->values = values;
  });
}

cusparseStatus_t set_batch(Sparse* matrix, cusparseFormat_t format, int batch, int64_t outer_stride, int64_t stride) {
  return call(matrix, [&] {
    check(matrix->format == format && batch > 0 && outer_stride >= 0 && stride >= 0);
    matrix->batch = batch;
    matrix->outer_stride = outer_stride;
    matrix->stride = stride;
  });
}

}  // namespace

cusparseStatus_t cusparseCreateMatDescr(cusparseMatDescr_t* description) {
  return create(description, [] { return cusparseMatDescr(); });
}

cusparseStatus_t cusparseDestroyMatDescr(cusparseMatDescr_t description) { return destroy(description); }

cusparseStatus_t cusparseSetMatType(cusparseMatDescr_t description, cusparseMatrixType_t type) {
  return set(description, &cusparseMatDescr::type, type, CUSPARSE_MATRIX_TYPE_TRIANGULAR);
}

cusparseMatrixType_t cusparseGetMatType(cusparseMatDescr_t description) {
  return description ? description->type : cusparseMatrixType_t();
}

cusparseStatus_t cusparseSetMatFillMode(cusparseMatDescr_t description, cusparseFillMode_t fill_mode) {
  return set(description, &cusparseMatDescr::fill_mode, fill_mode, CUSPARSE_FILL_MODE_UPPER);
}

cusparseFillMode_t cusparseGetMatFillMode(cusparseMatDescr_t description) {
  return description ? description->fill_mode : cusparseFillMode_t();
}

cusparseStatus_t cusparseSetMatDiagType(cusparseMatDescr_t description, cusparseDiagType_t diagonal) {
  return set(description, &cusparseMatDescr::diagonal, diagonal, CUSPARSE_DIAG_TYPE_UNIT);
}

cusparseDiagType_t cusparseGetMatDiagType(cusparseMatDescr_t description) {
  return description ? description->diagonal : cusparseDiagType_t();
}

cusparseStatus_t cusparseSetMatIndexBase(cusparseMatDescr_t description, cusparseIndexBase_t base) {
  return set(description, &cusparseMatDescr::base, base, CUSPARSE_INDEX_BASE_ONE);
}

cusparseIndexBase_t cusparseGetMatIndexBase(cusparseMatDescr_t description) {
  return description ? description->base : cusparseIndexBase_t();
}

cusparseStatus_t cusparseCreateCsr(cusparseSpMatDescr_t* matrix, int64_t height, int64_t width, int64_t count,
                                   void* offsets, void* columns, void* values, cusparseIndexType_t offset_type,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, {CUSPARSE_FORMAT_CSR, height, width, count, offsets, columns, values, offset_type,
                                index_type, base, type});
}

cusparseStatus_t cusparseCreateCsc(cusparseSpMatDescr_t* matrix, int64_t height, int64_t width, int64_t count,
                                   void* offsets, void* rows, void* values, cusparseIndexType_t offset_type,
                                   cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(
      matrix, {CUSPARSE_FORMAT_CSC, height, width, count, offsets, rows, values, offset_type, index_type, base, type});
}

cusparseStatus_t cusparseCreateCoo(cusparseSpMatDescr_t* matrix, int64_t height, int64_t width, int64_t count,
                                   void* rows, void* columns, void* values, cusparseIndexType_t index_type,
                                   cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(
      matrix, {CUSPARSE_FORMAT_COO, height, width, count, rows, columns, values, index_type, index_type, base, type});
}

cusparseStatus_t cusparseCreateConstCsr(cusparseConstSpMatDescr_t* matrix, int64_t height, int64_t width, int64_t count,
                                        const void* offsets, const void* columns, const void* values,
                                        cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                        cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(matrix, {CUSPARSE_FORMAT_CSR, height, width, count, offsets, columns, values, offset_type,
                                index_type, base, type});
}

cusparseStatus_t cusparseCreateConstCsc(cusparseConstSpMatDescr_t* matrix, int64_t height, int64_t width, int64_t count,
                                        const void* offsets, const void* rows, const void* values,
                                        cusparseIndexType_t offset_type, cusparseIndexType_t index_type,
                                        cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(
      matrix, {CUSPARSE_FORMAT_CSC, height, width, count, offsets, rows, values, offset_type, index_type, base, type});
}

cusparseStatus_t cusparseCreateConstCoo(cusparseConstSpMatDescr_t* matrix, int64_t height, int64_t width, int64_t count,
                                        const void* rows, const void* columns, const void* values,
                                        cusparseIndexType_t index_type, cusparseIndexBase_t base, cudaDataType type) {
  return create_sparse(
      matrix, {CUSPARSE_FORMAT_COO, height, width, count, rows, columns, values, index_type, index_type, base, type});
}

cusparseStatus_t cusparseDestroySpMat(cusparseConstSpMatDescr_t matrix) { return destroy(matrix); }

cusparseStatus_t cusparseCsrGet(cusparseSpMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* count,
                                void** offsets, void** columns, void** values, cusparseIndexType_t* offset_type,
                                cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSR, height, width, count, offsets, columns, values, offset_type,
                    index_type, base, type);
}

cusparseStatus_t cusparseConstCsrGet(cusparseConstSpMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* count,
                                     const void** offsets, const void** columns, const void** values,
                                     cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type,
                                     cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSR, height, width, count, offsets, columns, values, offset_type,
                    index_type, base, type);
}

cusparseStatus_t cusparseCsrSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* columns, void* values) {
  return set_pointers(matrix, CUSPARSE_FORMAT_CSR, offsets, columns, values);
}

cusparseStatus_t cusparseCscGet(cusparseSpMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* count,
                                void** offsets, void** rows, void** values, cusparseIndexType_t* offset_type,
                                cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSC, height, width, count, offsets, rows, values, offset_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseConstCscGet(cusparseConstSpMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* count,
                                     const void** offsets, const void** rows, const void** values,
                                     cusparseIndexType_t* offset_type, cusparseIndexType_t* index_type,
                                     cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_CSC, height, width, count, offsets, rows, values, offset_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseCscSetPointers(cusparseSpMatDescr_t matrix, void* offsets, void* rows, void* values) {
  return set_pointers(matrix, CUSPARSE_FORMAT_CSC, offsets, rows, values);
}

cusparseStatus_t cusparseCooGet(cusparseSpMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* count,
                                void** rows, void** columns, void** values, cusparseIndexType_t* index_type,
                                cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_COO, height, width, count, rows, columns, values, index_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseConstCooGet(cusparseConstSpMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* count,
                                     const void** rows, const void** columns, const void** values,
                                     cusparseIndexType_t* index_type, cusparseIndexBase_t* base, cudaDataType* type) {
  return get_sparse(matrix, CUSPARSE_FORMAT_COO, height, width, count, rows, columns, values, index_type, index_type,
                    base, type);
}

cusparseStatus_t cusparseCooSetPointers(cusparseSpMatDescr_t matrix, void* rows, void* columns, void* values) {
  return set_pointers(matrix, CUSPARSE_FORMAT_COO, rows, columns, values);
}

cusparseStatus_t cusparseSpMatGetSize(cusparseConstSpMatDescr_t matrix, int64_t* height, int64_t* width,
                                      int64_t* count) {
  return call(matrix, [&] {
    give(height, matrix->height);
    give(width, matrix->width);
    give(count, matrix->count);
  });
}

cusparseStatus_t cusparseSpMatGetFormat(cusparseConstSpMatDescr_t matrix, cusparseFormat_t* format) {
  return call(matrix, [&] { give(format, matrix->format); });
}

cusparseStatus_t cusparseSpMatGetIndexBase(cusparseConstSpMatDescr_t matrix, cusparseIndexBase_t* base) {
  return call(matrix, [&] { give(base, matrix->base); });
}

cusparseStatus_t cusparseSpMatGetValues(cusparseSpMatDescr_t matrix, void** values) {
  return call(matrix, [&] { give(values, matrix->values); });
}

cusparseStatus_t cusparseConstSpMatGetValues(cusparseConstSpMatDescr_t matrix, const void** values) {
  return call(matrix, [&] { give(values, matrix->values); });
}

cusparseStatus_t cusparseSpMatSetValues(cusparseSpMatDescr_t matrix, void* values) {
  return call(matrix, [&] { matrix->values = values; });
}

cusparseStatus_t cusparseCsrSetStridedBatch(cusparseSpMatDescr_t matrix, int batch, int64_t offsets_stride,
                                            int64_t stride) {
  return set_batch(matrix, CUSPARSE_FORMAT_CSR, batch, offsets_stride, stride);
}

cusparseStatus_t cusparseCooSetStridedBatch(cusparseSpMatDescr_t matrix, int batch, int64_t stride) {
  return set_batch(matrix, CUSPARSE_FORMAT_COO, batch, stride, stride);
}

cusparseStatus_t cusparseSpMatGetStridedBatch(cusparseConstSpMatDescr_t matrix, int* batch) {
  return call(matrix, [&] { give(batch, matrix->batch); });
}

cusparseStatus_t cusparseSpMatGetAttribute(cusparseConstSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute,
                                           void* data, size_t size) {
  return call(matrix, [&] {
    check(attribute <= CUSPARSE_SPMAT_DIAG_TYPE && size == sizeof(int));
    give(static_cast<int*>(data),
         attribute == CUSPARSE_SPMAT_FILL_MODE ? int{matrix->fill_mode} : int{matrix->diagonal});
  });
}

cusparseStatus_t cusparseSpMatSetAttribute(cusparseSpMatDescr_t matrix, cusparseSpMatAttribute_t attribute, void* data,
                                           size_t size) {
  return call(matrix, [&] {
    check(attribute <= CUSPARSE_SPMAT_DIAG_TYPE && data && size == sizeof(int));
    const unsigned value = *static_cast<const unsigned*>(data);
    check(value <= 1);
    if (attribute == CUSPARSE_SPMAT_FILL_MODE) matrix->fill_mode = cusparseFillMode_t(value);
    if (attribute == CUSPARSE_SPMAT_DIAG_TYPE) matrix->diagonal = cusparseDiagType_t(value);
  });
}

cusparseStatus_t cusparseCreateConstSpVec(cusparseConstSpVecDescr_t* vector, int64_t size, int64_t count,
                                          const void* indices, const void* values, cusparseIndexType_t index_type,
                                          cusparseIndexBase_t base, cudaDataType type) {
  return create(vector, [&] {
    check(count >= 0 && count <= size);
    check_indices(index_type, base);
    return SparseVector{size, count, indices, values, index_type, base, type};
  });
}

cusparseStatus_t cusparseCreateSpVec(cusparseSpVecDescr_t* vector, int64_t size, int64_t count, void* indices,
                                     void* values, cusparseIndexType_t index_type, cusparseIndexBase_t base,
                                     cudaDataType type) {
  return cusparseCreateConstSpVec(const_cast<cusparseConstSpVecDescr_t*>(vector), size, count, indices, values,
                                  index_type, base, type);
}

cusparseStatus_t cusparseDestroySpVec(cusparseConstSpVecDescr_t vector) { return destroy(vector); }

cusparseStatus_t cusparseSpVecGet(cusparseSpVecDescr_t vector, int64_t* size, int64_t* count, void** indices,
                                  void** values, cusparseIndexType_t* index_type, cusparseIndexBase_t* base,
                                  cudaDataType* type) {
  return call(vector, [&] {
    give(size, vector->size);
    give(count, vector->count);
    give(indices, vector->indices);
    give(values, vector->values);
    give(index_type, vector->index_type);
    give(base, vector->base);
    give(type, vector->type);
  });
}

cusparseStatus_t cusparseConstSpVecGet(cusparseConstSpVecDescr_t vector, int64_t* size, int64_t* count,
                                       const void** indices, const void** values, cusparseIndexType_t* index_type,
                                       cusparseIndexBase_t* base, cudaDataType* type) {
  return cusparseSpVecGet(const_cast<cusparseSpVecDescr_t>(vector), size, count, const_cast<void**>(indices),
                          const_cast<void**>(values), index_type, base, type);
}

cusparseStatus_t cusparseSpVecGetIndexBase(cusparseConstSpVecDescr_t vector, cusparseIndexBase_t* base) {
  return call(vector, [&] { give(base, vector->base); });
}

cusparseStatus_t cusparseSpVecGetValues(cusparseSpVecDescr_t vector, void** values) {
  return call(vector, [&] { give(values, vector->values); });
}

cusparseStatus_t cusparseConstSpVecGetValues(cusparseConstSpVecDescr_t vector, const void** values) {
  return call(vector, [&] { give(values, vector->values); });
}

cusparseStatus_t cusparseSpVecSetValues(cusparseSpVecDescr_t vector, void* values) {
  return call(vector, [&] { vector->values = values; });
}

cusparseStatus_t cusparseCreateDnVec(cusparseDnVecDescr_t* vector, int64_t size, void* values, cudaDataType type) {
  return create(vector, [&] { return cusparseDnVecDescr{checked({size, 1, size, values, type, CUSPARSE_ORDER_COL})}; });
}

cusparseStatus_t cusparseCreateConstDnVec(cusparseConstDnVecDescr_t* vector, int64_t size, const void* values,
                                          cudaDataType type) {
  return create(vector, [&] { return cusparseDnVecDescr{checked({size, 1, size, values, type, CUSPARSE_ORDER_COL})}; });
}

cusparseStatus_t cusparseDestroyDnVec(cusparseConstDnVecDescr_t vector) { return destroy(vector); }

cusparseStatus_t cusparseDnVecGet(cusparseDnVecDescr_t vector, int64_t* size, void** values, cudaDataType* type) {
  return call(vector, [&] {
    give(size, vector->height);
    give(values, vector->values);
    give(type, vector->type);
  });
}

cusparseStatus_t cusparseConstDnVecGet(cusparseConstDnVecDescr_t vector, int64_t* size, const void** values,
                                       cudaDataType* type) {
  return cusparseDnVecGet(const_cast<cusparseDnVecDescr_t>(vector), size, const_cast<void**>(values), type);
}

cusparseStatus_t cusparseDnVecGetValues(cusparseDnVecDescr_t vector, void** values) {
  return call(vector, [&] { give(values, vector->values); });
}

cusparseStatus_t cusparseConstDnVecGetValues(cusparseConstDnVecDescr_t vector, const void** values) {
  return call(vector, [&] { give(values, vector->values); });
}

cusparseStatus_t cusparseDnVecSetValues(cusparseDnVecDescr_t vector, void* values) {
  return call(vector, [&] { vector->values = values; });
}

cusparseStatus_t cusparseCreateDnMat(cusparseDnMatDescr_t* matrix, int64_t height, int64_t width, int64_t pitch,
                                     void* values, cudaDataType type, cusparseOrder_t order) {
  return create(matrix, [&] { return cusparseDnMatDescr{checked({height, width, pitch, values, type, order})}; });
}

cusparseStatus_t cusparseCreateConstDnMat(cusparseConstDnMatDescr_t* matrix, int64_t height, int64_t width,
                                          int64_t pitch, const void* values, cudaDataType type, cusparseOrder_t order) {
  return create(matrix, [&] { return cusparseDnMatDescr{checked({height, width, pitch, values, type, order})}; });
}

cusparseStatus_t cusparseDestroyDnMat(cusparseConstDnMatDescr_t matrix) { return destroy(matrix); }

cusparseStatus_t cusparseDnMatGet(cusparseDnMatDescr_t matrix, int64_t* height, int64_t* width, int64_t* pitch,
                                  void** values, cudaDataType* type, cusparseOrder_t* order) {
  return call(matrix, [&] {
    give(height, matrix->height);
    give(width, matrix->width);
    give(pitch, matrix->pitch);
    give(values, matrix->values);
    give(type, matrix->type);
    give(order, matrix->order);
  });
}

cusparseStatus_t cusparseConstDnMatGet(cusparseConstDnMatDescr_t matrix, int64_t* height, int64_t* width,
                                       int64_t* pitch, const void** values, cudaDataType* type,
                                       cusparseOrder_t* order) {
  return cusparseDnMatGet(const_cast<cusparseDnMatDescr_t>(matrix), height, width, pitch, const_cast<void**>(values),
                          type, order);
}

cusparseStatus_t cusparseDnMatGetValues(cusparseDnMatDescr_t matrix, void** values) {
  return call(matrix, [&] { give(values, matrix->values); });
}

cusparseStatus_t cusparseConstDnMatGetValues(cusparseConstDnMatDescr_t matrix, const void** values) {
  return call(matrix, [&] { give(values, matrix->values); });
}

cusparseStatus_t cusparseDnMatSetValues(cusparseDnMatDescr_t matrix, void* values) {
  return call(matrix, [&] { matrix->values = values; });
}

cusparseStatus_t cusparseDnMatSetStridedBatch(cusparseDnMatDescr_t matrix, int batch, int64_t stride) {
  return call(matrix, [&] {
    check(batch > 0 && stride >= 0);
    matrix->batch = batch;
    matrix->stride = stride;
  });
}

cusparseStatus_t cusparseDnMatGetStridedBatch(cusparseConstDnMatDescr_t matrix, int* batch, int64_t* stride) {
  return call(matrix, [&] {
    give(batch, matrix->batch);
    give(stride, matrix->stride);
  });
}
