// On the processor: views of a caller's arrays, and work on them as a step in the handle's stream.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#include <complex>
#include <cstring>
#include <functional>
#include <type_traits>
#include <utility>

#include "runtime/libraries/common/host_work.hpp"
#include "runtime/libraries/sparse/backend.hpp"

namespace cuferry::libraries::sparse {

inline void submit(const Handle& handle, std::function<void()> work) {
  require(enqueue(handle.stream, std::move(work)) == cudaSuccess, CUSPARSE_STATUS_EXECUTION_FAILED);
}

inline void run_now(const Handle& handle, const std::function<void()>& work) {
  require(run_after(handle.stream, work) == cudaSuccess, CUSPARSE_STATUS_EXECUTION_FAILED);
}

/// For work with a result that lies where the pointer mode says. One on the host is there when the call returns.
inline void deliver(const Handle& handle, std::function<void()> work) {
  handle.pointer_mode == CUSPARSE_POINTER_MODE_HOST ? run_now(handle, work) : submit(handle, std::move(work));
}

/// Calls body<Scalar>() with the type in which elements of `type` are summed.
template <class Body>
void with_scalar(cudaDataType type, const Body& body) {
  if (type == CUDA_R_64F) return body.template operator()<double>();
  if (type == CUDA_C_32F) return body.template operator()<std::complex<float>>();
  if (type == CUDA_C_64F) return body.template operator()<std::complex<double>>();
  body.template operator()<float>();
}

template <class Scalar>
Scalar value_of(const Factor& factor) {
  Scalar value;
  std::memcpy(static_cast<void*>(&value), factor.address(), sizeof value);
  return value;
}

template <class Scalar>
Scalar conjugate(Scalar value) {
  if constexpr (std::is_floating_point_v<Scalar>)
    return value;
  else
    return std::conj(value);
}

/// What is there need not be a number when beta is 0.
template <class Scalar>
Scalar scaled(Scalar beta, Scalar value) {
  return beta == Scalar(0) ? beta : beta * value;
}

/// Elements as numbers. Those that are narrower than float are read as floats.
template <class Scalar>
struct Values {
  const void* data;
  cudaDataType type;

  Scalar operator[](int64_t i) const {
    if constexpr (std::is_same_v<Scalar, float>) {
      if (type == CUDA_R_16F) return __half2float(at<__half>(i));
      if (type == CUDA_R_16BF) return __bfloat162float(at<__nv_bfloat16>(i));
      if (type == CUDA_R_8I) return at<int8_t>(i);
    }
    return at<Scalar>(i);
  }

  void set(int64_t i, Scalar value) const {
    if constexpr (std::is_same_v<Scalar, float>) {
      if (type == CUDA_R_16F) return void(at<__half>(i) = __float2half(value));
      if (type == CUDA_R_16BF) return void(at<__nv_bfloat16>(i) = __float2bfloat16(value));
    }
    at<Scalar>(i) = value;
  }

  template <class Element>
  Element& at(int64_t i) const {
    return static_cast<Element*>(const_cast<void*>(data))[i];
  }
};

/// Elements that are only moved.
struct Cells {
  Cells(const void* array, cudaDataType type)
      : data(static_cast<char*>(const_cast<void*>(array))), size(size_of(type)) {}

  char* at(int64_t i) const { return data + i * size; }

  void copy(int64_t i, const Cells& source, int64_t from) const {
    // A constant size makes it one move.
    if (size == 4) return void(std::memcpy(at(i), source.at(from), 4));
    if (size == 8) return void(std::memcpy(at(i), source.at(from), 8));
    std::memcpy(at(i), source.at(from), size);
  }

  void clear(int64_t first, int64_t count) const { std::memset(at(first), 0, count * size); }

  char* data;
  std::size_t size;
};

/// Indices or offsets, as counted from 0.
struct Indices {
  const void* data;
  int base = 0;
  cusparseIndexType_t type = CUSPARSE_INDEX_32I;

  int64_t operator[](int64_t i) const {
    return (type == CUSPARSE_INDEX_64I ? static_cast<const int64_t*>(data)[i] : static_cast<const int*>(data)[i]) -
           base;
  }

  void set(int64_t i, int64_t index) const {
    if (type == CUSPARSE_INDEX_64I)
      static_cast<int64_t*>(const_cast<void*>(data))[i] = index + base;
    else
      static_cast<int*>(const_cast<void*>(data))[i] = index + base;
  }
};

inline Indices outer_of(const Sparse& a) { return {a.outer, a.base, a.outer_type}; }
inline Indices inner_of(const Sparse& a) { return {a.inner, a.base, a.inner_type}; }

/// Calls visit(place, column) for each element in a row of CSR.
template <class Visit>
void each_in_row(const Sparse& a, int64_t row, const Visit& visit) {
  // An empty matrix need have no offsets.
  if (a.count == 0) return;
  const Indices offsets = outer_of(a), columns = inner_of(a);
  for (int64_t i = offsets[row], end = offsets[row + 1]; i < end; ++i) visit(i, columns[i]);
}

/// Calls visit(place, row, column) for each element of CSR or COO.
template <class Visit>
void each_element(const Sparse& a, const Visit& visit) {
  if (a.format == CUSPARSE_FORMAT_COO) {
    for (int64_t i = 0; i < a.count; ++i) visit(i, outer_of(a)[i], inner_of(a)[i]);
    return;
  }
  for (int64_t row = 0; row < a.height; ++row)
    each_in_row(a, row, [&](int64_t i, int64_t column) { visit(i, row, column); });
}

/// Where the elements of op(matrix) lie.
struct Places {
  explicit Places(const Dense& matrix, cusparseOperation_t operation = CUSPARSE_OPERATION_NON_TRANSPOSE)
      : across(matrix.pitch) {
    if ((matrix.order == CUSPARSE_ORDER_ROW) == (operation == CUSPARSE_OPERATION_NON_TRANSPOSE))
      std::swap(down, across);
  }

  int64_t operator()(int64_t row, int64_t column) const { return row * down + column * across; }

  int64_t down = 1, across;
};

}  // namespace cuferry::libraries::sparse
