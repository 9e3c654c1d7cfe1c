// extend-targets-to-regions: with g++, an OpenMP region may use the instructions that its function's `target` allows.
// clang gives the region's body only those of the file. This pass assumes that a body belongs to one function. It
// leaves each with that function's processor and features.
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/regions.hpp"

namespace cuferry::dialect {

void extend_targets_to_regions(llvm::Module& module) {
  for (llvm::Function& function : module) {
    for (llvm::Function* body : with_regions(function)) {
      for (const char* name : {"target-cpu", "target-features"}) {
        if (function.hasFnAttribute(name)) body->addFnAttr(function.getFnAttribute(name));
      }
    }
  }
}

}  // namespace cuferry::dialect
