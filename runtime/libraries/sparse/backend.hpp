// What cuSPARSE's entry points ask of a back end. They have checked the shapes, and failures are thrown as a status.
#pragma once

#include <array>
#include <memory>

#include "runtime/libraries/sparse/descriptors.hpp"

namespace cuferry::libraries::sparse {

/// Alpha or beta. One in the host's memory is copied when the call is made; one in the device's is read in the stream.
struct Factor {
  const void* on_device = nullptr;
  std::array<double, 2> copy{};

  const void* address() const { return on_device ? on_device : copy.data(); }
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

/// What a handle owns. Work in a stream may outlive it.
class Backend {
 public:
  virtual ~Backend() = default;
  virtual std::size_t buffer_size(const Product& product) = 0;
  virtual void multiply(cudaStream_t stream, const Product& product, void* buffer) = 0;
};

std::shared_ptr<Backend> make_backend();

}  // namespace cuferry::libraries::sparse
