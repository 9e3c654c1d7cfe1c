// On `cpu` and `amd`, the compiler is cuferry's.
#include "runtime/libraries/rtc/backend.hpp"
#include "runtime/platform/compiler.hpp"

namespace cuferry::rtc {

jit::Message ask(const jit::Message& request) { return runtime::ask_compiler(CUFERRY_PLATFORM, request); }

}  // namespace cuferry::rtc
