// wrap-shared-indices: a GPU's shared addresses have 32 bits, so there an unsigned index that has wrapped below zero
// steps backwards. This pass assumes code that is not optimised yet, whose local pointers are still in memory. Where a
// function indexes from a place inside a __shared__ variable, it leaves the index signed. No shared array has 2^31
// elements, so that changes no access which was in bounds.
//
//   (tile + 1)[zext i32 %i]   ->   (tile + 1)[sext i32 %i]
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "lowering/compat/passes.hpp"

namespace cuferry::lowering {
namespace {

// A variable, or the local pointer from which an address was read.
struct Origin {
  const llvm::Value* variable = nullptr;
  const llvm::AllocaInst* pointer = nullptr;

  explicit Origin(const llvm::Value* address) : variable(llvm::getUnderlyingObject(address)) {
    const auto* load = llvm::dyn_cast<llvm::LoadInst>(variable);
    if (load) pointer = llvm::dyn_cast<llvm::AllocaInst>(load->getPointerOperand());
  }

  bool is_shared_variable() const {
    return variable->getType()->getPointerAddressSpace() == llvm::NVPTXAS::ADDRESS_SPACE_SHARED;
  }
};

bool holds_only_shared_addresses(const llvm::AllocaInst* pointer) {
  llvm::SmallSetVector<const llvm::AllocaInst*, 4> pointers;
  pointers.insert(pointer);
  for (std::size_t i = 0; i < pointers.size(); ++i) {
    for (const llvm::User* user : pointers[i]->users()) {
      if (llvm::isa<llvm::LoadInst>(user) || llvm::cast<llvm::Instruction>(user)->isLifetimeStartOrEnd()) continue;
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      const llvm::Value* stored = store ? store->getValueOperand() : nullptr;
      if (!stored || stored == pointers[i] || !stored->getType()->isPointerTy()) return false;
      const Origin origin(stored);
      if (origin.pointer) {
        pointers.insert(origin.pointer);
      } else if (!origin.is_shared_variable()) {
        return false;
      }
    }
  }
  return true;
}

class Wrapper {
 public:
  void wrap_indices(llvm::GetElementPtrInst& element) {
    for (llvm::Use& index : element.indices()) {
      const auto* widened = llvm::dyn_cast<llvm::ZExtInst>(index.get());
      if (!widened || !widened->getSrcTy()->isIntegerTy(32)) continue;
      if (!is_inside_shared_variable(element.getPointerOperand())) return;
      index =
          llvm::CastInst::CreateSExtOrBitCast(widened->getOperand(0), widened->getType(), "", element.getIterator());
      element.setNoWrapFlags(element.getNoWrapFlags().withoutNoUnsignedWrap());
    }
  }

 private:
  bool is_inside_shared_variable(const llvm::Value* address) {
    const Origin origin(address);
    // From a variable's start there is nowhere to step back to.
    if (!origin.pointer) return origin.is_shared_variable() && origin.variable != address->stripPointerCasts();
    const auto [answer, is_new] = answers_.try_emplace(origin.pointer);
    if (is_new) answer->second = holds_only_shared_addresses(origin.pointer);
    return answer->second;
  }

  llvm::DenseMap<const llvm::AllocaInst*, bool> answers_;
};

}  // namespace

void wrap_shared_indices(llvm::Module& module) {
  Wrapper wrapper;
  for (llvm::Function& function : module) {
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (auto* element = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction)) wrapper.wrap_indices(*element);
    }
  }
}

}  // namespace cuferry::lowering
