// forbid-contraction: under --fmad=false no multiplication fuses with an addition. This pass assumes the attributes of
// record-options, and runs after translate-ptx so that it covers inline PTX too. It leaves no `contract` flag in the
// functions of such a file.
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>

#include "lowering/portable/passes.hpp"
#include "lowering/portable/precision.hpp"

namespace cuferry::lowering {

void forbid_contraction(llvm::Module& module) {
  for (llvm::Function& function : module) {
    if (!function.hasFnAttribute(no_fmad_attribute)) continue;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (llvm::isa<llvm::FPMathOperator>(instruction)) instruction.setHasAllowContract(false);
    }
  }
}

}  // namespace cuferry::lowering
