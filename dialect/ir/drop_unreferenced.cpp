// drop-unreferenced: g++ emits no inline function that nothing uses, even without optimisation, so such a function may
// call one that is never linked in. This pass assumes nothing, and leaves no discardable definition without a use.
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void drop_unreferenced(llvm::Module& module) {
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
}

}  // namespace cuferry::dialect
