// resolve-address-spaces: runs LLVM's address-space inference long before the back end does. Accesses to different
// spaces are then known not to alias, and are not merged into one that could be to either. It assumes what the back end
// does: a kernel's pointer parameters point to global memory. It leaves local memory and parameters generic, since
// InstCombine may yet replace a local copy by the constant that it was copied from.
//
//   store i32 1, ptr addrspacecast (ptr addrspace(3) @tile to ptr)   ->   store i32 1, ptr addrspace(3) @tile

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Support/NVPTXAddrSpace.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// Inference passes over the loads and stores of tensor-core fragments, and ptxas uses ldmatrix only for one that it
// knows to be in shared memory. So an ordinary load stands beside each, and shows what is inferred.
auto add_matrix_probes(Function& function) {
  SmallVector<std::pair<LoadInst*, IntrinsicInst*>> probes;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (!call || !call->getCalledFunction()->getName().starts_with("llvm.nvvm.wmma.")) continue;
    IRBuilder<> builder(call);
    Value* address = call->getArgOperand(0);
    if (address->getType() == builder.getPtrTy())
      probes.emplace_back(builder.CreateLoad(builder.getInt8Ty(), address), call);
  }
  return probes;
}

void adopt_address(LoadInst& probe, IntrinsicInst& call) {
  const unsigned space = probe.getPointerAddressSpace();
  if (space != NVPTXAS::ADDRESS_SPACE_GLOBAL && space != NVPTXAS::ADDRESS_SPACE_SHARED) return;
  call.setCalledFunction(
      Intrinsic::getOrInsertDeclaration(call.getModule(), call.getIntrinsicID(), {probe.getPointerOperandType()}));
  call.setArgOperand(0, probe.getPointerOperand());
}

}  // namespace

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

  const auto probes = add_matrix_probes(function);

  const bool changed = !InferAddressSpacesPass().run(function, analyses).areAllPreserved();

  for (const auto& [probe, call] : probes) {
    adopt_address(*probe, *call);
    probe->eraseFromParent();
  }
  for (Value* survivor : screens) {
    auto* screen = cast_or_null<FreezeInst>(survivor);
    if (!screen) continue;
    screen->replaceAllUsesWith(screen->getOperand(0));
    screen->eraseFromParent();
  }
  return changed;
}

}  // namespace cuferry::tuning
