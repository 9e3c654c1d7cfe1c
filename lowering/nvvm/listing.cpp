// LLVM's back end for NVPTX writes it. Math functions that PTX has no instruction for stay calls, which a PTX module
// may make, so the listing loads and gives the same results.
#include "lowering/nvvm/listing.hpp"

#include <llvm-c/Target.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/IR/Module.h>

#include "lowering/diagnostics.hpp"
#include "lowering/functions.hpp"
#include "lowering/machine.hpp"
#include "lowering/math/library.hpp"
#include "lowering/portable/passes.hpp"
#include "lowering/portable/precision.hpp"

namespace cuferry::lowering::nvvm {

std::string ptx_listing(llvm::Module& module, const Options& options) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  if (options.precision.approximate_divide) set_llvm_option("nvptx-prec-divf32", "0");
  if (options.precision.approximate_sqrt) set_llvm_option("nvptx-prec-sqrtf32", "false");
  std::string processor = "sm_75";
  for (llvm::Function* function : definitions(module)) {
    processor = function->getFnAttribute("target-cpu").getValueAsString();
    if (flushes_denormals(*function)) function->addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
  }
  forbid_contraction(module);
  choose_instructions(module);
  Machine machine({.triple = module.getTargetTriple().str(),
                   .processor = processor,
                   .features = "+ptx87",
                   .level = options.debug ? llvm::CodeGenOptLevel::None : llvm::CodeGenOptLevel::Less});
  machine.run(options.debug ? "default<O0>" : "default<O1>", module);
  llvm::SmallString<0> text;
  llvm::raw_svector_ostream stream(text);
  fail_on(machine.emit(module, stream));
  stop_on_errors(module.getContext());
  return text.str().str();
}

}  // namespace cuferry::lowering::nvvm
