// The x86-64 processor that code is made for.
#include <llvm-c/Target.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/X86TargetParser.h>

#include "lowering/cpu/backend.hpp"
#include "lowering/cpu/optimise/cost_model.hpp"
#include "lowering/diagnostics.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

Machine::Description describe_machine(const Options& options) {
  LLVMInitializeX86TargetInfo();
  LLVMInitializeX86Target();
  LLVMInitializeX86TargetMC();
  LLVMInitializeX86AsmPrinter();
  set_llvm_option("pragma-unroll-threshold", std::to_string(cost::pragma_unroll_threshold));
  set_llvm_option("expand-variadics-override", "lowering");
  // Wider divisions would call the compiler's support library.
  set_llvm_option("expand-div-rem-bits", "64");
  set_llvm_option("expand-fp-convert-bits", "64");

  std::string processor = options.arch;
  // Without this, a gather is a branch and a load for each lane.
  std::string features = "+fast-gather";
  if (processor == "native") {
    processor = sys::getHostCPUName();
    for (const auto& feature : sys::getHostCPUFeatures())
      features += (feature.second ? ",+" : ",-") + feature.first().str();
  }
  if (X86::parseArchX86(processor, true) == X86::CK_None) {
    if (options.arch != "native") throw Failure("unknown processor architecture '" + options.arch + "'");
    processor = "x86-64";
  }
  return {.triple = "x86_64-unknown-linux-gnu",
          .processor = processor,
          .features = features,
          .level = options.debug ? CodeGenOptLevel::None : CodeGenOptLevel::Default,
          .traps_where_unreachable = true};
}

}  // namespace cuferry::lowering::cpu
