// Wraps each implementation as a function with CUDA's signature, and finds those by name.
#include <string_view>
#include <type_traits>

#include "runtime/api/call.hpp"
#include "runtime/api/errors.hpp"
#include "runtime/api/functions.hpp"

namespace cuferry::runtime {
namespace {

constexpr CallKind kind_of(std::string_view symbol) {
  const bool driver = !symbol.starts_with("cuda") && !symbol.starts_with("__cuda");
  bool needs_device = true;
  for (const char* prefix : {"cuInit", "cuGet", "cuDriverGet", "cudaDriverGet", "cudaRuntimeGet", "cudaGetDeviceCount",
                             "cudaGetLastError", "cudaPeekAtLastError", "cudaGetDriverEntryPoint", "__cuda"}) {
    needs_device &= !symbol.starts_with(prefix);
  }
  return {driver, symbol.ends_with("_ptsz"), needs_device};
}

template <class Function>
struct Entry;

template <class Result, class... Parameters>
struct Entry<Result(Parameters...)> {
  template <auto implementation, CallKind kind>
  static Result call(Parameters... arguments) noexcept {
    if constexpr (std::is_same_v<Result, cudaError_t>) {
      return run_call(kind, [&] { implementation(arguments...); });
    } else if constexpr (std::is_same_v<Result, CUresult>) {
      return driver_code(run_call(kind, [&] { implementation(arguments...); }));
    } else {
      return implementation(arguments...);
    }
  }
};

}  // namespace

void* find_function(const char* symbol) {
  static const struct {
    std::string_view symbol;
    void* address;
  } table[] = {
#define CUFERRY_FUNCTION(key, function) \
  {key, reinterpret_cast<void*>(&Entry<decltype(::function)>::call<api::function, kind_of(key)>)},
#include "runtime-definitions.def"
#undef CUFERRY_FUNCTION
  };
  const std::string_view wanted = symbol;
  for (const auto& row : table) {
    if (row.symbol == wanted) return row.address;
  }
  return nullptr;
}

}  // namespace cuferry::runtime
