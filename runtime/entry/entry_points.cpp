// Each symbol passes its call to the copy of the runtime that serves the process.
#include "runtime/entry/entry_points.h"

#include <atomic>

#include "runtime/api/functions.hpp"
#include "runtime/entry/primary_runtime.hpp"

namespace {

// Every function that a released copy lacks returns a status.
int too_new() { return cudaErrorCallRequiresNewerDriver; }

}  // namespace

void* cuferry_bind(void** slot, const char* key, int is_local) {
  const std::atomic_ref bound(*slot);
  if (void* function = bound.load(std::memory_order_acquire)) return function;
  void* found = is_local ? cuferry::runtime::find_function(key) : cuferry::runtime::find_serving_function(key);
  return bound = found ? found : reinterpret_cast<void*>(too_new);
}

int cuferry_refuse(const char* function) { return __cudaRefuse(function); }
