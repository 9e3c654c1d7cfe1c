#include "dialect/ir/pointer_uses.hpp"

#include <llvm/IR/Operator.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cuferry::dialect {

const llvm::Function* known_callee(const llvm::CallBase& call) {
  const llvm::Function* callee = call.getCalledFunction();
  return callee && !callee->isDeclaration() && !callee->isInterposable() ? callee : nullptr;
}

bool PointerTracker::is_plain_variable(const llvm::Value* address) {
  const auto* variable = llvm::dyn_cast<llvm::AllocaInst>(address);
  if (!variable) return false;
  const auto [known, is_new] = plain_variables_.try_emplace(variable);
  if (is_new) known->second = llvm::isAllocaPromotable(variable);
  return known->second;
}

PointerUses PointerTracker::in_call(const llvm::CallBase& call, const llvm::Use& use) {
  if (!call.isArgOperand(&use)) return {.escapes = !call.isDroppable()};
  const unsigned index = call.getArgOperandNo(&use);
  const llvm::Function* callee = known_callee(call);
  if (!callee || index >= callee->arg_size() || call.isByValArgument(index)) {
    return {.escapes = !call.doesNotCapture(index),
            .is_written = !call.onlyReadsMemory(index),
            .alignment = call.getParamAlign(index).valueOrOne()};
  }
  // A recursive call finds this first entry.
  const llvm::Argument* parameter = callee->getArg(index);
  const auto [known, is_new] = parameters_.try_emplace(parameter, PointerUses{.escapes = true});
  if (!is_new) return known->second;
  const PointerUses uses = follow(*parameter);
  return parameters_[parameter] = uses;
}

PointerUses PointerTracker::follow(const llvm::Value& pointer) {
  Values derived;
  return follow(pointer, derived);
}

PointerUses PointerTracker::follow(const llvm::Value& pointer, Values& derived) {
  PointerUses uses;
  Values holders;
  llvm::SmallVector<const llvm::Value*> pending;
  const auto reach = [&](const llvm::Value* value) {
    if (derived.insert(value).second) pending.push_back(value);
  };
  const auto hold_in = [&](const llvm::Value* variable) {
    if (!is_plain_variable(variable)) {
      uses.escapes = true;
    } else if (holders.insert(variable).second) {
      for (const llvm::User* user : variable->users()) {
        if (llvm::isa<llvm::LoadInst>(user)) reach(user);
      }
    }
  };
  for (reach(&pointer); !pending.empty();) {
    for (const llvm::Use& use : pending.pop_back_val()->uses()) {
      const llvm::User* user = use.getUser();
      const auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
      if (llvm::isa<llvm::GEPOperator, llvm::AddrSpaceCastOperator, llvm::PHINode, llvm::SelectInst>(user)) {
        reach(user);
      } else if (store && use.getOperandNo() != llvm::StoreInst::getPointerOperandIndex()) {
        hold_in(store->getPointerOperand());
      } else if (store || llvm::isa<llvm::LoadInst>(user)) {
        uses.is_written |= store != nullptr;
        uses.alignment = std::max(uses.alignment, llvm::getLoadStoreAlignment(user));
      } else if (llvm::isa<llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(user) && use.getOperandNo() == 0) {
        const auto* update = llvm::dyn_cast<llvm::AtomicRMWInst>(user);
        uses.is_written = true;
        uses.alignment = std::max(uses.alignment,
                                  update ? update->getAlign() : llvm::cast<llvm::AtomicCmpXchgInst>(user)->getAlign());
      } else if (const auto* call = llvm::dyn_cast<llvm::CallBase>(user)) {
        const PointerUses inner = in_call(*call, use);
        uses.escapes |= inner.escapes;
        uses.is_written |= inner.is_written;
        uses.alignment = std::max(uses.alignment, inner.alignment);
        if (inner.is_returned) reach(call);
      } else if (llvm::isa<llvm::ReturnInst>(user)) {
        uses.is_returned = true;
      } else if (!llvm::isa<llvm::ICmpInst>(user)) {
        uses.escapes = true;
      }
    }
  }
  return uses;
}

}  // namespace cuferry::dialect
