// Products by hipSPARSE. Its statuses, operations, and index and data types have cuSPARSE's values, but its orders and
// algorithms have changed theirs. Its descriptors cost nothing to make, so each product gets new ones.
#include <mutex>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"
#include "runtime/libraries/sparse/backend.hpp"

namespace cuferry::libraries::sparse {
namespace {

/// The only value that means the same in every version.
constexpr int default_algorithm = 0;

template <class... Arguments>
cusparseStatus_t try_hip(const char* name, Arguments... arguments) {
  static const HipLibrary library("hipsparse", "cuSPARSE");
  if (!library) return CUSPARSE_STATUS_NOT_INITIALIZED;
  const auto function = library.find<cusparseStatus_t(Arguments...)>(name);
  return function ? function(arguments...) : CUSPARSE_STATUS_NOT_SUPPORTED;
}

template <class... Arguments>
void hip(const char* name, Arguments... arguments) {
  if (const cusparseStatus_t status = try_hip(name, arguments...)) refuse(status);
}

struct Destroy {
  const char* function;
  void operator()(void* object) const { try_hip(function, object); }
};
using Object = std::unique_ptr<void, Destroy>;

template <class... Arguments>
Object create(const char* function, const char* destroy, Arguments... arguments) {
  void* object = nullptr;
  hip(function, &object, arguments...);
  return {object, {destroy}};
}

Object describe(const Sparse& a) {
  if (a.format == CUSPARSE_FORMAT_COO) {
    return create("hipsparseCreateCoo", "hipsparseDestroySpMat", a.height, a.width, a.count, a.outer, a.inner, a.values,
                  a.inner_type, a.base, a.type);
  }
  return create("hipsparseCreateCsr", "hipsparseDestroySpMat", a.height, a.width, a.count, a.outer, a.inner, a.values,
                a.outer_type, a.inner_type, a.base, a.type);
}

/// Older versions multiply no CSC matrix, which is the transpose of a CSR one over the same arrays.
Product in_hips_terms(Product product) {
  Sparse& a = product.a;
  // They also throw, through their C interface, at a type that they do not know.
  require(a.type == product.type && product.c.type == product.type, CUSPARSE_STATUS_NOT_SUPPORTED);
  if (a.format != CUSPARSE_FORMAT_CSC) return product;
  const bool is_complex = a.type == CUDA_C_32F || a.type == CUDA_C_64F;
  require(!is_complex || product.a_operation != CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE, CUSPARSE_STATUS_NOT_SUPPORTED);
  a.format = CUSPARSE_FORMAT_CSR;
  std::swap(a.height, a.width);
  const bool is_plain = product.a_operation == CUSPARSE_OPERATION_NON_TRANSPOSE;
  product.a_operation = is_plain ? CUSPARSE_OPERATION_TRANSPOSE : CUSPARSE_OPERATION_NON_TRANSPOSE;
  return product;
}

class HipBackend : public Backend, public std::enable_shared_from_this<HipBackend> {
 public:
  HipBackend() : handle_(create("hipsparseCreate", "hipsparseDestroy")) {
    int version = 0;
    hip("hipsparseGetVersion", handle_.get(), &version);
    // Before hipSPARSE 3.0, which came with ROCm 6.
    if (version < 300000) row_order_ = 0;
  }

  std::size_t buffer_size(const Product& product) override {
    const std::scoped_lock lock(mutex_);
    std::size_t size = 0;
    forward(product.is_of_vectors ? "hipsparseSpMV_bufferSize" : "hipsparseSpMM_bufferSize", in_hips_terms(product),
            &size);
    return size;
  }

  void multiply(cudaStream_t stream, const Product& given, void* buffer) override {
    const auto submit = [this, kept = shared_from_this(), product = in_hips_terms(given),
                         buffer](ihipStream_t* hip_stream) {
      const std::scoped_lock lock(mutex_);
      hip("hipsparseSetStream", handle_.get(), hip_stream);
      // Some of SpMM's algorithms leave in the buffer what they then need.
      if (!product.is_of_vectors) forward("hipsparseSpMM_preprocess", product, buffer);
      forward(product.is_of_vectors ? "hipsparseSpMV" : "hipsparseSpMM", product, buffer);
    };
    require(submit_to_hip(stream, submit) == cudaSuccess, CUSPARSE_STATUS_EXECUTION_FAILED);
  }

 private:
  Object describe_dense(const Dense& matrix, bool is_vector) const {
    if (is_vector)
      return create("hipsparseCreateDnVec", "hipsparseDestroyDnVec", matrix.height, matrix.values, matrix.type);
    return create("hipsparseCreateDnMat", "hipsparseDestroyDnMat", matrix.height, matrix.width, matrix.pitch,
                  matrix.values, matrix.type,
                  matrix.order == CUSPARSE_ORDER_ROW ? row_order_ : int{CUSPARSE_ORDER_COL});
  }

  /// The stages of a product differ in their last argument alone.
  template <class Last>
  void forward(const char* function, const Product& product, Last last) const {
    const Object a = describe(product.a);
    const Object b = describe_dense(product.b, product.is_of_vectors);
    const Object c = describe_dense(product.c, product.is_of_vectors);
    hip("hipsparseSetPointerMode", handle_.get(),
        product.alpha.on_device ? CUSPARSE_POINTER_MODE_DEVICE : CUSPARSE_POINTER_MODE_HOST);
    const auto with = [&](auto... operations) {
      hip(function, handle_.get(), operations..., product.alpha.address(), a.get(), b.get(), product.beta.address(),
          c.get(), product.type, default_algorithm, last);
    };
    product.is_of_vectors ? with(product.a_operation) : with(product.a_operation, product.b_operation);
  }

  /// A graph may be launched while its handle is in use elsewhere.
  std::mutex mutex_;
  Object handle_;
  int row_order_ = CUSPARSE_ORDER_ROW;
};

}  // namespace

std::shared_ptr<Backend> make_backend() {
  std::shared_ptr<Backend> backend;
  // A handle belongs to the device that is HIP's current one, which it is while work is submitted.
  const cudaError_t error = submit_to_hip(nullptr, [&](ihipStream_t*) { backend = std::make_shared<HipBackend>(); });
  require(error == cudaSuccess, CUSPARSE_STATUS_NOT_INITIALIZED);
  return backend;
}

}  // namespace cuferry::libraries::sparse
