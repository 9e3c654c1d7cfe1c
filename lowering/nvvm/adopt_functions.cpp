// adopt-functions: NVVM takes for granted several things that clang writes down. This pass assumes NVVM IR, and leaves
// functions in which conversions to integers saturate, products may fuse with sums, any call may be convergent, and
// atomics have the device's scope. It marks them for match-ptx-calls.
//
//   fptosi float %x to i8   ->   trunc (call i32 @llvm.fptosi.sat(float %x)) to i8
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "lowering/kernels.hpp"
#include "lowering/nvvm/passes.hpp"
#include "lowering/ptx/signatures.hpp"

namespace cuferry::lowering::nvvm {
namespace {

// As in widen-narrow-conversions, a narrow result is the low bits of one of 32.
void saturate_conversion(llvm::Instruction& conversion) {
  llvm::IRBuilder<> ir(&conversion);
  llvm::Type* type = conversion.getType();
  const auto id = llvm::isa<llvm::FPToSIInst>(conversion) ? llvm::Intrinsic::fptosi_sat : llvm::Intrinsic::fptoui_sat;
  llvm::Type* wide = type->getWithNewBitWidth(std::max(type->getScalarSizeInBits(), 32U));
  replace_instruction(conversion, ir.CreateTrunc(ir.CreateIntrinsic(wide, id, {conversion.getOperand(0)}), type));
}

void adopt_atomic(llvm::Instruction& atomic) {
  if (llvm::getAtomicSyncScopeID(&atomic) == llvm::SyncScope::System)
    llvm::setAtomicSyncScopeID(&atomic, atomic.getContext().getOrInsertSyncScopeID("device"));
  auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(&atomic);
  // NVVM IR has these as intrinsics that order nothing, which LLVM has upgraded with its strongest ordering.
  constexpr std::array upgraded{llvm::AtomicRMWInst::FAdd, llvm::AtomicRMWInst::UIncWrap,
                                llvm::AtomicRMWInst::UDecWrap};
  if (update && llvm::is_contained(upgraded, update->getOperation()))
    update->setOrdering(llvm::AtomicOrdering::Monotonic);
}

void adopt_instruction(llvm::Instruction& instruction) {
  switch (instruction.getOpcode()) {
    case llvm::Instruction::FPToSI:
    case llvm::Instruction::FPToUI:
      return saturate_conversion(instruction);
    case llvm::Instruction::FAdd:
    case llvm::Instruction::FSub:
    case llvm::Instruction::FMul:
      return instruction.setHasAllowContract(true);
    case llvm::Instruction::AtomicRMW:
    case llvm::Instruction::AtomicCmpXchg:
      return adopt_atomic(instruction);
    case llvm::Instruction::Call: {
      auto& call = llvm::cast<llvm::CallInst>(instruction);
      if (!call.getCalledFunction()) call.setConvergent();
      return;
    }
    default:
      return;
  }
}

}  // namespace

void adopt_functions(llvm::Module& module) {
  for (llvm::Function* function : llvm::to_vector(llvm::make_pointer_range(module))) {
    if (function->isIntrinsic()) continue;
    function->setConvergent();
    function->setDoesNotThrow();
    if (!function->isDeclaration()) function->addFnAttr(ptx::from_nvvm_attribute);
    for (llvm::Instruction& instruction : llvm::make_early_inc_range(llvm::instructions(*function)))
      adopt_instruction(instruction);
  }
}

}  // namespace cuferry::lowering::nvvm
