// apply-kernel-annotations: <cuferry/keywords.h> writes the attributes that clang lacks, such as __cluster_dims__, as
// annotations whose names start with `nvvm.`. This pass assumes that their arguments are integer constants. It leaves
// each as an attribute of its function, and removes the list of annotations.
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void apply_kernel_annotations(llvm::Module& module) {
  // An entry is {function, name, file, line, arguments}.
  llvm::GlobalVariable* annotations = module.getGlobalVariable("llvm.global.annotations");
  if (!annotations) return;
  for (llvm::Value* operand : annotations->getInitializer()->operands()) {
    const auto field = [&](unsigned i) { return llvm::cast<llvm::User>(operand)->getOperand(i)->stripPointerCasts(); };
    auto* function = llvm::dyn_cast<llvm::Function>(field(0));
    llvm::StringRef name;
    if (!function || !llvm::getConstantStringInfo(field(1), name) || !name.starts_with("nvvm.")) continue;
    std::vector<std::string> values;
    if (const auto* arguments = llvm::dyn_cast<llvm::GlobalVariable>(field(4))) {
      for (const llvm::Value* argument : arguments->getInitializer()->operands()) {
        values.push_back(std::to_string(llvm::cast<llvm::ConstantInt>(argument)->getZExtValue()));
      }
    }
    // A cluster without dimensions gets them at its launch.
    if (name == "nvvm.cluster_dim") values.resize(3, values.empty() ? "0" : "1");
    function->addFnAttr(name, llvm::join(values, ","));
  }
  annotations->eraseFromParent();
}

}  // namespace cuferry::dialect
