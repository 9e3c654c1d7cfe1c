// `cuferry step hiprtc`: hipRTC as a command, so that a toolchain file can name it as it does a compiler.
#pragma once

#include "driver/support/system.hpp"

namespace cuferry::driver {

/// Compiles `input` with the hipRTC in the folder `libraries`, once for each --offload-arch among `flags`, and writes
/// an offload bundle. The lines of INPUT.expressions become those of OUTPUT.names. Returns an exit status.
int compile_with_hiprtc(const fs::path& libraries, const std::string& input, const std::string& output,
                        const Words& flags);

}  // namespace cuferry::driver
