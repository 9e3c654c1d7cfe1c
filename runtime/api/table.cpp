// Wraps each implementation as a function with CUDA's signature, and finds those by name.
#include <bit>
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

template <class T>
concept PointsToLayout =
    std::is_object_v<std::remove_pointer_t<T>> && std::is_pointer_v<T> && requires(T pointer) { sizeof(*pointer); };

// A row with the mark `via` is served by a function of the other API, whose types have the same layouts.
template <class To, class From>
To as_parameter(From argument) {
  if constexpr (PointsToLayout<To> && PointsToLayout<From>)
    static_assert(sizeof(std::remove_pointer_t<To>) == sizeof(std::remove_pointer_t<From>));
  if constexpr (std::is_same_v<To, From> || (std::is_integral_v<To> && std::is_integral_v<From>))
    return argument;
  else if constexpr (std::is_pointer_v<To> && std::is_pointer_v<From>)
    return reinterpret_cast<To>(argument);
  else
    return std::bit_cast<To>(argument);
}

template <class... Parameters, class... Arguments>
void pass_to(void (*function)(Parameters...), Arguments... arguments) {
  function(as_parameter<Parameters>(arguments)...);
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
      return driver_code(run_call(kind, [&] { pass_to(implementation, arguments...); }));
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
#define CUFERRY_FUNCTION(key, function, implementation) \
  {key, reinterpret_cast<void*>(&Entry<decltype(::function)>::call<api::implementation, kind_of(key)>)},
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
