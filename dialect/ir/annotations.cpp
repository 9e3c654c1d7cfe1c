#include "dialect/ir/annotations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace cuferry::dialect {

std::vector<Annotation> take_annotations(llvm::Module& module) {
  std::vector<Annotation> found;
  llvm::GlobalVariable* list = module.getGlobalVariable("llvm.global.annotations");
  if (!list) return found;
  // An entry is {function, text, file, line, arguments}.
  for (llvm::Value* operand : list->getInitializer()->operands()) {
    const auto field = [&](unsigned i) { return llvm::cast<llvm::User>(operand)->getOperand(i)->stripPointerCasts(); };
    auto* function = llvm::dyn_cast<llvm::Function>(field(0));
    llvm::StringRef text;
    if (!function || !llvm::getConstantStringInfo(field(1), text)) continue;
    const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(4));
    found.push_back({function, text, arguments ? arguments->getInitializer() : nullptr});
  }
  list->eraseFromParent();
  return found;
}

}  // namespace cuferry::dialect
