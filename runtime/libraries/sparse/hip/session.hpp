// Calls of hipSPARSE, and its objects. Its statuses, operations, and index and data types have cuSPARSE's values, but
// its orders and algorithms have changed theirs.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "runtime/libraries/common/hip_library.hpp"
#include "runtime/libraries/common/hip_streams.hpp"
#include "runtime/libraries/sparse/backend.hpp"

namespace cuferry::libraries::sparse {

/// The only value that means the same in every version.
constexpr int default_algorithm = 0;

/// The name has no "hipsparse". Null if the installed library lacks it.
void* find_in_hipsparse(const std::string& name);

template <class... Arguments>
void hip(const std::string& name, Arguments... arguments) {
  const auto function = reinterpret_cast<cusparseStatus_t (*)(Arguments...)>(find_in_hipsparse(name));
  support(function != nullptr);
  if (const cusparseStatus_t status = function(arguments...)) refuse(status);
}

using Object = std::shared_ptr<void>;

Object own(void* object, const char* destroyer);

template <class... Arguments>
Object make_object(const char* maker, const char* destroyer, Arguments... arguments) {
  void* object = nullptr;
  hip(maker, &object, arguments...);
  return own(object, destroyer);
}

/// These throw a status at the types that hipSPARSE's older versions would throw an exception at.
Object describe(const Sparse& a);
Object describe(const SparseVector& x);

class Session {
 public:
  Session();

  /// hipSPARSE's handle, with the pointer mode for this factor.
  void* handle(const Factor& factor = {}) const { return handle(factor.on_device != nullptr); }
  void* handle(bool points_at_device) const;

  using Work = std::function<void(Session&)>;
  /// For what needs no stream, such as the size of a buffer.
  static void ask(const Handle& handle, const Work& work);
  /// The work must own what it uses: see submit_to_hip.
  static void submit(const Handle& handle, Work work);
  /// The work runs before this returns, so it cannot be captured.
  static void run(const Handle& handle, const Work& work);

  Object describe(const Dense& matrix, bool is_vector) const;
  /// It lives as long as the session, since an analysis keeps its address.
  void* describe(const cusparseMatDescr& kind);

  // In the stream of the present work.
  void copy(const void* target, const void* source, std::size_t bytes, cudaMemcpyKind kind) const;
  void clear(const void* target, std::size_t bytes) const;
  void wait() const;
  /// The offsets of a matrix with no elements, which some versions do not write.
  void write_empty_offsets(const void* offsets, cusparseIndexType_t type, int64_t lines, int base) const;

  /// 100000 for each major version, and 100 for each minor one.
  int version() const { return version_; }

 private:
  /// A graph may be launched while its handle is in use elsewhere.
  std::mutex mutex_;
  Object handle_;
  ihipStream_t* stream_ = nullptr;
  bool is_used_ = false;
  int version_ = 0;
  std::map<std::array<int, 4>, Object> descriptions_;
};

/// The letter of a routine's name.
inline std::string letter_of(cudaDataType type) {
  support(is_standard(type));
  return type == CUDA_R_32F ? "S" : type == CUDA_R_64F ? "D" : type == CUDA_C_32F ? "C" : "Z";
}

/// Whether it is known here to be 0. hipSPARSE multiplies by it all the same, which would keep a NaN.
inline bool is_zero(const Factor& factor) { return !factor.on_device && factor.copy == Factor().copy; }

}  // namespace cuferry::libraries::sparse
