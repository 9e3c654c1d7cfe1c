// Finds cuferry's compiler from inside a running program, and starts it as a process.
#pragma once

#include "abi/jit_messages.hpp"

namespace cuferry::runtime {

// Any thread may call it, and it blocks. Whatever goes wrong is in the reply's outcome and log.
jit::Message ask_compiler(std::string_view platform, const jit::Message& request);

}  // namespace cuferry::runtime
