// Runs LLVM's address-space inference long before the back end does, for all memory but local. Accesses to different
// spaces are then known not to alias, and are not merged into one that could be to either.
// Local memory must wait: InstCombine may yet replace a local copy by the constant that it was copied from.

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

bool resolve_address_spaces(Function& function, FunctionAnalysisManager& analyses) {
  // Inference does not look through a freeze.
  SmallVector<WeakVH> screens;
  const auto hide = [&](Value& local, BasicBlock::iterator place) {
    auto* screen = new FreezeInst(&local, "", place);
    screens.emplace_back(screen);
    local.replaceUsesWithIf(screen, [&](const Use& use) { return use.getUser() != screen; });
  };
  for (Argument& argument : function.args()) {
    if (argument.hasByValAttr()) hide(argument, function.getEntryBlock().begin());
  }
  for (Instruction& instruction : instructions(function)) {
    if (isa<AllocaInst>(instruction)) hide(instruction, std::next(instruction.getIterator()));
  }

  const bool changed = !InferAddressSpacesPass().run(function, analyses).areAllPreserved();

  for (Value* survivor : screens) {
    auto* screen = cast_or_null<FreezeInst>(survivor);
    if (!screen) continue;
    screen->replaceAllUsesWith(screen->getOperand(0));
    screen->eraseFromParent();
  }
  return changed;
}

}  // namespace cuferry::tuning
