// It is compiled for each platform, whose name decides which toolkit is looked for.
#include "runtime/libraries/rtc/backend.hpp"
#include "runtime/platform/compiler.hpp"

namespace cuferry::rtc {

jit::Message ask(const jit::Message& request) { return runtime::ask_compiler(CUFERRY_PLATFORM, request); }

}  // namespace cuferry::rtc
