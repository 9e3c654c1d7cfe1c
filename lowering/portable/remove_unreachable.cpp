// remove-unreachable: code that no kernel reaches may hold PTX that we lack, or call what is never defined. This pass
// assumes that internalize has run, and leaves only what kernels and exported variables refer to.
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "lowering/portable/passes.hpp"

namespace cuferry::lowering {

void remove_unreachable(llvm::Module& module) {
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

}  // namespace cuferry::lowering
