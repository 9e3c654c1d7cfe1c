// Tells LLVM which inline PTX concerns only the thread that runs it. clang takes any for a barrier or a shuffle, so a
// loop that converts a half is not unrolled, and the conversion neither leaves the loop nor enters a branch.

#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// Every instruction that involves other threads has one of these in its name, or may hide behind one.
constexpr std::array cooperative_words{"sync", "aligned", "activemask", "bar", "shfl", "vote",  "call",
                                       "bra",  "brx",     "exit",       "ret", "trap", "tcgen", "fence"};
// Special registers and the carry flag.
constexpr std::array state_words{"%", ".cc", "addc", "subc", "madc"};

bool is_private(const InlineAsm& assembly) {
  const StringRef text = assembly.getAsmString();
  const auto is_in_text = [&](StringRef word) { return text.contains(word); };
  if (any_of(cooperative_words, is_in_text)) return false;
  // Where `volatile` was forgotten, more freedom to move it would break code that works with nvcc by luck.
  const bool reads_state = any_of(state_words, is_in_text) || (is_in_text("[") && !is_in_text("ld.global.nc"));
  return assembly.hasSideEffects() || !reads_state;
}

}  // namespace

bool relax_assembly(Function& function, FunctionAnalysisManager&) {
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const auto* assembly = call ? dyn_cast<InlineAsm>(call->getCalledOperand()) : nullptr;
    if (!assembly || !call->isConvergent() || !is_private(*assembly)) continue;
    call->setNotConvergent();
    if (!assembly->hasSideEffects()) call->addFnAttr(Attribute::WillReturn);
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
