// align-for-casts: programs read `float tile[64]` as `float4`, and get away with it because nvcc's variables happen
// to lie well. The access assumes 16 bytes where the variable promises 4. This pass assumes nothing of the module. It
// raises each variable's alignment, to at most 16 bytes, to what the accesses that it can follow assume. Dynamic
// shared memory gets all 16, as with nvcc. So does a __device__ variable of that size, whose address the host or
// another file may hand to any kernel. Shared and constant memory are scarce, and get no padding without a cause.
//
//   @tile = addrspace(3) global [64 x float] undef, align 4     ->   ... align 16
//   load <4 x float>, ptr addrspace(3) @tile, align 16
#include <llvm/ADT/bit.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/pointer_uses.hpp"

namespace cuferry::dialect {
namespace {

constexpr llvm::Align widest_vector = llvm::Align::Constant<16>();

llvm::Align needed_alignment(const llvm::GlobalVariable& variable, PointerTracker& tracker) {
  const unsigned space = variable.getAddressSpace();
  const uint64_t size = variable.getDataLayout().getTypeAllocSize(variable.getValueType());
  if (variable.isDeclaration()) {
    return space == llvm::NVPTXAS::ADDRESS_SPACE_SHARED && size == 0 ? widest_vector : llvm::Align();
  }
  if (space == llvm::NVPTXAS::ADDRESS_SPACE_GLOBAL && size != 0) return llvm::Align(llvm::bit_floor(size));
  return tracker.follow(variable).alignment;
}

}  // namespace

void align_for_casts(llvm::Module& module) {
  PointerTracker tracker;
  for (llvm::GlobalVariable& variable : module.globals()) {
    if (variable.hasAppendingLinkage() || !variable.getValueType()->isSized()) continue;
    const llvm::Align needed = std::min(needed_alignment(variable, tracker), widest_vector);
    if (needed > variable.getPointerAlignment(module.getDataLayout())) variable.setAlignment(needed);
  }
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* local = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (!local || !local->getAllocatedType()->isAggregateType()) continue;
      local->setAlignment(std::max(local->getAlign(), std::min(tracker.follow(*local).alignment, widest_vector)));
    }
  }
}

}  // namespace cuferry::dialect
