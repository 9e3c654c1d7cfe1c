// The PTX that a call stands for: an asm statement's own, or the instruction behind an NVVM intrinsic.
#pragma once

#include <llvm/ADT/DenseMap.h>

#include <optional>
#include <string>

#include "lowering/ptx/translator.hpp"

namespace llvm {
class CallBase;
}

namespace cuferry::lowering {

class SnippetFinder {
 public:
  // Empty for every other call. Throws ptx::Error.
  std::optional<ptx::Snippet> find(const llvm::CallBase& call);

 private:
  llvm::DenseMap<const llvm::Function*, std::string> intrinsics_;
};

}  // namespace cuferry::lowering
