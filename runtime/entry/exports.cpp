// The symbols that programs link with. Each passes its call to the copy of the runtime that serves the process.
#include <atomic>
#include <tuple>
#include <type_traits>

#include "runtime/api/functions.hpp"
#include "runtime/entry/primary_runtime.hpp"

namespace {

template <class Function>
struct Signature;

template <class Returned, class... Taken>
struct Signature<Returned(Taken...)> {
  using Result = Returned;
  using Parameters = std::tuple<Taken...>;

  static Returned missing(Taken...) {
    if constexpr (std::is_enum_v<Returned>)
      return static_cast<Returned>(cudaErrorCallRequiresNewerDriver);
    else
      return Returned();
  }
};

template <class Function, std::size_t index>
using Parameter = std::tuple_element_t<index, typename Signature<Function>::Parameters>;

[[gnu::noinline]] void* bind(std::atomic<void*>& slot, const char* symbol, void* missing) {
  if (void* bound = slot.load(std::memory_order_acquire)) return bound;
  void* found = cuferry::runtime::find_serving_function(symbol);
  return slot = found ? found : missing;
}

template <class Function>
Function* target(std::atomic<void*>& slot, const char* symbol) {
  return reinterpret_cast<Function*>(bind(slot, symbol, reinterpret_cast<void*>(&Signature<Function>::missing)));
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the last two are lists in parentheses already.
#define CUFERRY_FUNCTION(symbol, function, parameters, arguments)                                     \
  extern "C" [[gnu::visibility("default")]] Signature<decltype(function)>::Result symbol parameters { \
    static constinit std::atomic<void*> slot;                                                         \
    return target<decltype(function)>(slot, #symbol) arguments;                                       \
  }
// NOLINTEND(bugprone-macro-parentheses)
#include "functions.def"
