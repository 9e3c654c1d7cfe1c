// merge-dynamic-shared: all `extern __shared__` arrays are the same memory, and the optimiser takes two variables to be
// apart. This pass assumes that every other shared variable is defined, and leaves one undefined one at most.
#include <llvm/IR/Module.h>

#include "lowering/common/passes.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering {

using namespace llvm;

GlobalVariable* merge_dynamic_shared(Module& module) {
  GlobalVariable* merged = nullptr;
  for (GlobalVariable& variable : make_early_inc_range(module.globals())) {
    if (variable.getAddressSpace() != shared_space || !variable.isDeclaration()) continue;
    if (!merged) {
      merged = &variable;
      continue;
    }
    variable.replaceAllUsesWith(merged);
    variable.eraseFromParent();
  }
  return merged;
}

}  // namespace cuferry::lowering
