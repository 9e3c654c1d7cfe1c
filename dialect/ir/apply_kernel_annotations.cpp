// apply-kernel-annotations: <cuferry/keywords.h> writes the attributes that clang lacks, such as __cluster_dims__, as
// annotations whose names start with `nvvm.`. This pass assumes that their arguments are integer constants. It leaves
// each as an attribute of its function, and removes the list of annotations.
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include <string>
#include <vector>

#include "dialect/ir/annotations.hpp"
#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {

void apply_kernel_annotations(llvm::Module& module) {
  for (const auto& [function, name, arguments] : take_annotations(module)) {
    if (!name.starts_with("nvvm.")) continue;
    std::vector<std::string> values;
    if (arguments) {
      for (const llvm::Value* argument : arguments->operands()) {
        values.push_back(std::to_string(llvm::cast<llvm::ConstantInt>(argument)->getZExtValue()));
      }
    }
    // A cluster without dimensions gets them at its launch.
    if (name == "nvvm.cluster_dim") values.resize(3, values.empty() ? "0" : "1");
    function->addFnAttr(name, llvm::join(values, ","));
  }
}

}  // namespace cuferry::dialect
