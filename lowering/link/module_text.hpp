// Writes a module as the text of abi/portable_module.hpp, which stands where CUDA has PTX.
#pragma once

#include <llvm/ADT/ArrayRef.h>

#include <memory>
#include <string>

namespace llvm {
class Module;
}

namespace cuferry::lowering {

// `sources` are what `image` was made of.
std::string module_text(llvm::StringRef image, llvm::ArrayRef<std::unique_ptr<llvm::Module>> sources);

// `listing` is PTX that does what `image` does.
std::string module_text(llvm::StringRef image, const std::string& listing);

}  // namespace cuferry::lowering
