// A call of a numerical routine, with its types erased. BLAS, cuBLAS and hipBLAS take nearly the same arguments in the
// same order, so a back end can pass on most calls by name, knowing only what kind each argument is.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "runtime/libraries/blas/types.hpp"
#include "runtime/libraries/common/status.hpp"

namespace cuferry::libraries::blas {
struct Session;
}

struct cublasContext {
  std::shared_ptr<cuferry::libraries::blas::Session> session;
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  // These three permit shortcuts, of which none is taken.
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int multiprocessors = 0;
};

namespace cuferry::libraries::blas {

// Every argument is an integer or a pointer.
using Word = std::intptr_t;

enum class Kind {
  integer,
  size,    // at least 0
  step,    // not 0
  stride,  // from one member of a batch to the next, in elements of the array before it
  operation,
  fill,
  diagonal,
  side,
  data_type,
  array,   // in device memory
  arrays,  // a pointer for each member of a batch
  // The pointer mode says where the next four are.
  scalar,
  real_scalar,
  rotation,  // five scalars
  result,
  info,  // an int on the host, which the checks set
};

// A parameter of a function in checks.hpp.
template <Kind its_kind, class Value>
struct Parameter {
  static constexpr Kind kind = its_kind;
  using Type = Value;
  operator Value() const { return value; }
  Value value;
};

// A value that the caller may change once the call returns is copied.
struct Argument {
  static Argument copy_of(const void* value, std::size_t size);
  Word get() const { return is_copy ? Word(copy) : word; }
  const void* pointer() const { return reinterpret_cast<const void*>(get()); }

  Kind kind = Kind::scalar;
  Word word = 0;
  bool is_copy = false;
  alignas(16) char copy[5 * sizeof(double)] = {};
};

struct Routine {
  const char* name;  // as in "Sgemv"
  cudaDataType type;
  std::size_t index_size;
};

struct Call {
  // Checks what `kind` says of a value, and appends it.
  void accept(Kind kind, Word word);
  // Copies the host's scalars, and gives the call to the back end.
  void forward();
  Argument scalar(const void* value, std::size_t size) const;
  bool has_host_result() const;

  // Work that runs later has a copy of the call, and the handle may have changed or gone by then.
  cublasContext context;
  Routine routine;
  std::vector<Argument> arguments;
};

inline void check(bool is_valid) { require(is_valid, CUBLAS_STATUS_INVALID_VALUE); }
inline void support(bool is_supported) { require(is_supported, CUBLAS_STATUS_NOT_SUPPORTED); }

template <class Body>
cublasStatus_t entry(const Body& body) {
  return guarded(CUBLAS_STATUS_ALLOC_FAILED, body);
}

inline cublasContext& context_of(cublasHandle_t handle) {
  require(handle != nullptr, CUBLAS_STATUS_NOT_INITIALIZED);
  return *handle;
}

template <class To>
To from_word(Word word) {
  if constexpr (std::is_class_v<To>)
    return {from_word<typename To::Type>(word)};
  else if constexpr (std::is_pointer_v<To>)
    return reinterpret_cast<To>(word);
  else
    return static_cast<To>(word);
}

// Calls `function` with the call, and each of its arguments as the type of that parameter.
template <class Given, class... Parameters>
void apply(void (*function)(Given&, Parameters...), std::type_identity_t<Given>& call) {
  require(call.arguments.size() == sizeof...(Parameters), CUBLAS_STATUS_INTERNAL_ERROR);
  [&]<std::size_t... index>(std::index_sequence<index...>) {
    function(call, from_word<Parameters>(call.arguments[index].get())...);
  }(std::index_sequence_for<Parameters...>());
}

}  // namespace cuferry::libraries::blas
