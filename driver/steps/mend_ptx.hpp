// What LLVM's PTX needs before NVIDIA's tools read it.
#pragma once

#include <string>

namespace cuferry::driver {

/// Names `target`, which clang cannot for a family architecture, guards the stores that ptxas would misread,
/// and writes comparisons as ptxas expects them.
std::string mend_ptx(const std::string& ptx, const std::string& target);

}  // namespace cuferry::driver
