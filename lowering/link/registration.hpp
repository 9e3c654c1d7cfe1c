// Writes the host object of a device link.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace cuferry::lowering {

// An object file that embeds `image`, and defines for each module id the function that registers that module's
// kernels and variables with it. With no ids the object is empty. `host` is as in Options.
std::string registration_object(const std::string& host, llvm::StringRef image,
                                const std::vector<std::string>& module_ids);

}  // namespace cuferry::lowering
