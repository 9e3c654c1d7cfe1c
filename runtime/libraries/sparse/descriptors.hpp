// What cuSPARSE's descriptors hold. They only point at the caller's arrays, so a copy is a snapshot for later work.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

#include <cusparse.h>
#include "runtime/libraries/common/status.hpp"

struct cusparseMatDescr {
  cusparseMatrixType_t type;
  cusparseFillMode_t fill_mode;
  cusparseDiagType_t diagonal;
  cusparseIndexBase_t base;
};

struct cusparseSpVecDescr {
  int64_t size;
  int64_t count;
  const void* indices;
  const void* values;
  cusparseIndexType_t index_type;
  cusparseIndexBase_t base;
  cudaDataType type;
};

struct cusparseSpMatDescr {
  cusparseFormat_t format;
  int64_t height;
  int64_t width;
  int64_t count;
  /// The offsets of the rows or columns; for COO, each element's row.
  const void* outer;
  const void* inner;
  const void* values;
  cusparseIndexType_t outer_type;
  cusparseIndexType_t inner_type;
  cusparseIndexBase_t base;
  cudaDataType type;
  int batch = 1;
  int64_t outer_stride = 0;
  int64_t stride = 0;
  cusparseFillMode_t fill_mode = CUSPARSE_FILL_MODE_LOWER;
  cusparseDiagType_t diagonal = CUSPARSE_DIAG_TYPE_NON_UNIT;
  /// What the back end keeps between calls. Snapshots share it.
  std::shared_ptr<void> memo;
};

namespace cuferry::libraries::sparse {

using Sparse = cusparseSpMatDescr;
using SparseVector = cusparseSpVecDescr;

/// A vector is a matrix of one column.
struct Dense {
  int64_t height;
  int64_t width;
  int64_t pitch;
  const void* values;
  cudaDataType type;
  cusparseOrder_t order;
  int batch = 1;
  int64_t stride = 0;
};

/// The bytes of an element, or 0 for a type that no product takes.
std::size_t size_of(cudaDataType type);

inline std::size_t size_of(cusparseIndexType_t type) { return type == CUSPARSE_INDEX_64I ? 8 : 4; }

inline bool is_complex(cudaDataType type) { return type == CUDA_C_32F || type == CUDA_C_64F; }

/// Whether it is one of S, D, C and Z.
inline bool is_standard(cudaDataType type) { return size_of(type) >= sizeof(float); }

inline bool is_half(cudaDataType type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }

inline void support(bool is_supported) { require(is_supported, CUSPARSE_STATUS_NOT_SUPPORTED); }

inline void check(bool is_valid) { require(is_valid, CUSPARSE_STATUS_INVALID_VALUE); }

template <class Body>
cusparseStatus_t call(const Body& body) {
  return guarded(CUSPARSE_STATUS_ALLOC_FAILED, body);
}

template <class Body>
cusparseStatus_t call(const void* subject, const Body& body) {
  return subject ? call(body) : CUSPARSE_STATUS_INVALID_VALUE;
}

template <class Descriptor, class Make>
cusparseStatus_t create(Descriptor** descriptor, const Make& make) {
  return call([&] {
    check(descriptor != nullptr);
    *descriptor = new Descriptor(make());
  });
}

template <class Descriptor>
cusparseStatus_t destroy(const Descriptor* descriptor) {
  delete descriptor;
  return CUSPARSE_STATUS_SUCCESS;
}

template <class Value>
void give(Value* place, std::type_identity_t<Value> value) {
  check(place != nullptr);
  *place = value;
}

/// The caller gets a pointer back as writable only through a descriptor that it made so.
inline void give(void** place, const void* value) { give<void*>(place, const_cast<void*>(value)); }

}  // namespace cuferry::libraries::sparse

struct cusparseDnVecDescr : cuferry::libraries::sparse::Dense {};
struct cusparseDnMatDescr : cuferry::libraries::sparse::Dense {};
