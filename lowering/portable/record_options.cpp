// record-options: the floating-point options and the default launch bound belong to one source file, and a device link
// keeps each file's own. This pass assumes the module of one file. It leaves the options as attributes of its
// functions, and bounds on the error of divisions and square roots where the back end can approximate. A processor's
// exact results are within those bounds anyway.
#include <llvm/IR/Instructions.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>

#include "lowering/back_ends.hpp"
#include "lowering/kernels.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/precision.hpp"

namespace cuferry::lowering {
namespace {

// The bounds, in ulps, are the least for which LLVM takes the approximate instructions.
void allow_approximations(llvm::Function& function, const Precision& precision) {
  for (llvm::Instruction& operation : llvm::instructions(function)) {
    if (!operation.getType()->isFloatTy()) continue;
    const auto* call = llvm::dyn_cast<llvm::CallInst>(&operation);
    const llvm::StringRef callee = call ? call->getCalledOperand()->getName() : "";
    if (precision.approximate_sqrt && (callee == "__cuferry_sqrtf" || callee == "sqrtf" || callee == "llvm.sqrt.f32")) {
      operation.setMetadata(llvm::LLVMContext::MD_fpmath, llvm::MDBuilder(function.getContext()).createFPMath(2));
    } else if (precision.approximate_divide && operation.getOpcode() == llvm::Instruction::FDiv) {
      operation.setMetadata(llvm::LLVMContext::MD_fpmath, llvm::MDBuilder(function.getContext()).createFPMath(2.5));
      operation.setHasApproxFunc(precision.fast_math && precision.flush_denormals);
    }
  }
}

}  // namespace

void record_options(llvm::Module& module, const Options& options) {
  const Precision& precision = options.precision;
  record_launch_bound(module, options.launch_bound);
  for (llvm::Function& function : module) {
    // LLVM would not inline across files that differ in this.
    function.removeFnAttr("denormal-fp-math-f32");
    if (function.isDeclaration()) continue;
    if (precision.flush_denormals) function.addFnAttr(ftz_attribute);
    if (!precision.contract) function.addFnAttr(no_fmad_attribute);
    if (find_back_end(options.platform)->approximates) allow_approximations(function, precision);
  }
}

}  // namespace cuferry::lowering
