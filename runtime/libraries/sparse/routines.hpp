// The routines that take bare arrays with 32-bit indices. Their rows in the API's table have `via`, which names a
// family. Each back end has one function or object of that name in `routines`, and it gets a Routine for the handle.
#pragma once

#include <memory>

#include "runtime/libraries/sparse/backend.hpp"

namespace cuferry::libraries::sparse {

struct Routine {
  const Handle& handle;
  /// Without "cusparse".
  const char* name;
  cudaDataType type;
};

/// What a small pivot is replaced with.
struct Boost {
  bool is_on = false;
  Factor tolerance, value;
};

/// What lasts from one routine to the next. Work in a stream may outlive it, so the back end's part is shared.
struct Info {
  std::shared_ptr<void> state;
  Boost boost;
};

template <class Family, class... Arguments>
[[gnu::noinline]] cusparseStatus_t enter(Family& family, const char* name, cudaDataType type, cusparseHandle_t handle,
                                         Arguments... arguments) {
  return call(handle, [&] { family(Routine{*handle, name, type}, arguments...); });
}

namespace routines {
void set_boost(const Routine& routine, Info* info, int is_on, const double* tolerance, const void* value);
}  // namespace routines

}  // namespace cuferry::libraries::sparse

struct csrilu02Info : cuferry::libraries::sparse::Info {};
struct csric02Info : cuferry::libraries::sparse::Info {};
struct csru2csrInfo : cuferry::libraries::sparse::Info {};

#define CUFERRY_VIA(family, symbol, name, Element, data_type, Index, ...) \
  cuferry::libraries::sparse::enter(cuferry::libraries::sparse::routines::family, name, data_type, __VA_ARGS__)
