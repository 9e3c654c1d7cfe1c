// What the entry points of cuSPARSE's generic API ask of a back end. They have checked the shapes and types, and
// failures are thrown as a status. Work goes into the handle's stream; a function that returns a result waits for it.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <memory>
#include <utility>

#include "runtime/libraries/sparse/descriptors.hpp"

namespace cuferry::libraries::sparse {
/// The back end's part of a handle. Work in a stream may outlive the handle.
class Session;
}  // namespace cuferry::libraries::sparse

struct cusparseContext {
  std::shared_ptr<cuferry::libraries::sparse::Session> session;
  cudaStream_t stream = nullptr;
  cusparsePointerMode_t pointer_mode = CUSPARSE_POINTER_MODE_HOST;
};

namespace cuferry::libraries::sparse {

using Handle = cusparseContext;

/// Alpha or beta. One in the host's memory is copied when the call is made; one in the device's is read in the stream.
struct Factor {
  const void* on_device = nullptr;
  std::array<double, 2> copy{};

  const void* address() const { return on_device ? on_device : copy.data(); }
};

inline Factor factor(const Handle& handle, const void* address, cudaDataType type) {
  check(address != nullptr);
  if (handle.pointer_mode == CUSPARSE_POINTER_MODE_DEVICE) return {address};
  Factor result;
  std::memcpy(result.copy.data(), address, size_of(type));
  return result;
}

inline Factor one(cudaDataType type) {
  Factor result;
  const float narrow = 1;
  if (type == CUDA_R_32F || type == CUDA_C_32F) std::memcpy(result.copy.data(), &narrow, sizeof narrow);
  if (type == CUDA_R_64F || type == CUDA_C_64F) result.copy[0] = 1;
  return result;
}

template <class Matrix>
std::pair<int64_t, int64_t> shape(const Matrix& matrix, cusparseOperation_t operation) {
  check(operation <= CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE);
  if (operation == CUSPARSE_OPERATION_NON_TRANSPOSE) return {matrix.height, matrix.width};
  return {matrix.width, matrix.height};
}

inline bool conjugates(cusparseOperation_t operation, cudaDataType type) {
  return operation == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE && is_complex(type);
}

inline bool has_arrays(const Sparse& a) { return a.count == 0 || (a.outer && a.inner && a.values); }
inline bool has_values(const Dense& a) { return a.height == 0 || a.width == 0 || a.values; }

inline Dense vector_of(int64_t size, const void* values, cudaDataType type) {
  return {size, 1, size, values, type, CUSPARSE_ORDER_COL};
}

/// No size is 0: cudaMalloc of nothing gives a null pointer, which asks the next stage for a size again.
template <class Size>
void give_size(Size* place, std::size_t size) {
  give(place, std::max<std::size_t>(size, 16));
}

/// Divides a caller's buffer into aligned arrays.
class Partition {
 public:
  /// With no buffer it only measures, and gives addresses that are not null and are never read.
  explicit Partition(void* buffer) : start_(buffer ? reinterpret_cast<std::uintptr_t>(buffer) : alignment) {}

  void* take(std::size_t bytes) {
    const std::size_t end = size_ + (bytes + alignment - 1) / alignment * alignment;
    return reinterpret_cast<void*>(start_ + std::exchange(size_, end));
  }
  std::size_t size() const { return size_; }

 private:
  static constexpr std::size_t alignment = 256;
  std::uintptr_t start_;
  std::size_t size_ = 0;
};

/// c = alpha * op(a) * op(b) + beta * c, for one member of a batch.
struct Product {
  cusparseOperation_t a_operation;
  cusparseOperation_t b_operation;
  Factor alpha;
  Sparse a;
  Dense b;
  Factor beta;
  Dense c;
  /// Of the factors and the sums.
  cudaDataType type;
  bool is_of_vectors;
};

/// The same sum, at the elements that c has.
struct Sampling {
  cusparseOperation_t a_operation;
  cusparseOperation_t b_operation;
  Factor alpha;
  Dense a;
  Dense b;
  Factor beta;
  Sparse c;
  cudaDataType type;
};

/// op(a) * c = alpha * op(b), with one triangle of a. That is sorted CSR, with 32-bit indices from 0.
struct Solve {
  cusparseOperation_t a_operation;
  cusparseOperation_t b_operation;
  Factor alpha;
  Sparse a;
  Dense b;
  Dense c;
  bool is_of_vectors;
};

namespace backend {

std::shared_ptr<Session> make_session();
std::shared_ptr<void> make_memo();

/// Within the device's memory.
void copy(const Handle& handle, const void* target, const void* source, std::size_t bytes);
/// These two wait.
void download(const Handle& handle, void* target, const void* source, std::size_t bytes);
void upload(const Handle& handle, const void* target, const void* source, std::size_t bytes);

std::size_t buffer_size(const Handle& handle, const Product& product);
/// For SpMV. The caller promises to keep the pattern of a.
void preprocess(const Handle& handle, const Product& product, void* buffer);
void multiply(const Handle& handle, const Product& product, void* buffer);

std::size_t buffer_size(const Handle& handle, const Sampling& sampling);
void sample(const Handle& handle, const Sampling& sampling, void* buffer);

std::size_t buffer_size(const Handle& handle, const Solve& solve);
/// Returns what `substitute` needs as the memo of a.
std::shared_ptr<void> analyse(const Handle& handle, const Solve& solve, void* buffer);
void substitute(const Handle& handle, const Solve& solve, void* buffer);

// c = alpha * a * b, all in CSR. The first stage writes the offsets of c, and the second its columns and values.
std::size_t buffer_size(const Handle& handle, const Sparse& a, const Sparse& b, const Sparse& c);
int64_t count_product(const Handle& handle, const Sparse& a, const Sparse& b, const Sparse& c, void* buffer);
void fill_product(const Handle& handle, const Factor& alpha, const Sparse& a, const Sparse& b, const Sparse& c,
                  void* buffer);
/// y = x + beta * y. The buffer holds an int for each element.
void accumulate(const Handle& handle, const Dense& x, const Factor& beta, const Dense& y, void* buffer);

// Between dense matrices, and CSR or COO. The buffer holds an index for each row, and lasts from the count to the fill.
int64_t count_nonzeros(const Handle& handle, const Dense& source, const Sparse& target, void* buffer);
void fill_nonzeros(const Handle& handle, const Dense& source, const Sparse& target, void* buffer);
void expand(const Handle& handle, const Sparse& source, const Dense& target);

void gather(const Handle& handle, const Dense& y, const SparseVector& x);
void scatter(const Handle& handle, const SparseVector& x, const Dense& y);
void add(const Handle& handle, const Factor& alpha, const SparseVector& x, const Factor& beta, const Dense& y);
void rotate(const Handle& handle, const Factor& cosine, const Factor& sine, const SparseVector& x, const Dense& y);
std::size_t buffer_size(const Handle& handle, const SparseVector& x, const Dense& y);
/// The result lies where the pointer mode says.
void dot(const Handle& handle, bool conjugates_x, const SparseVector& x, const Dense& y, void* result, void* buffer);

}  // namespace backend
}  // namespace cuferry::libraries::sparse
