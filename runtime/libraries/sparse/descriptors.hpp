// What cuSPARSE's descriptors hold. They only point at the caller's arrays, so a copy is a snapshot for later work.
#pragma once

#include <type_traits>

#include <cusparse.h>
#include "runtime/libraries/common/status.hpp"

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
};

namespace cuferry::libraries::sparse {

using Sparse = cusparseSpMatDescr;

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

inline void check(bool is_valid) { require(is_valid, CUSPARSE_STATUS_INVALID_VALUE); }

template <class Body>
cusparseStatus_t call(const Body& body) {
  return guarded(CUSPARSE_STATUS_ALLOC_FAILED, body);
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
