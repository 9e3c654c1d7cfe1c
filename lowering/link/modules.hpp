// Finds the IR in whatever a program hands to a link at run time.
#pragma once

#include "lowering/link/inputs.hpp"

namespace cuferry::lowering {

// Takes modules that carry IR, also as text, and containers, relocatable objects, archives, PTX and NVPTX IR.
// `options` are the link's. Its floating-point options add to those of containers and IR, which stand for LTO IR.
LinkInputs read_modules(const std::vector<std::string>& paths, const Options& options);

}  // namespace cuferry::lowering
