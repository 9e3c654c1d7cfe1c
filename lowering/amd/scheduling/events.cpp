// These hold both before and after the module becomes AMD's.
#include "lowering/amd/scheduling/events.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/PatternMatch.h>

#include "lowering/kernels.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

const Value* accessed_address(const Instruction& access) {
  const bool has_it_first = isa<AtomicRMWInst, AtomicCmpXchgInst, MemIntrinsic>(access);
  return has_it_first ? access.getOperand(0) : getLoadStorePointerOperand(&access);
}

namespace {

bool accesses_own_variable(const Instruction& access) {
  return isa<AllocaInst>(getUnderlyingObjectAggressive(accessed_address(access)));
}

// Null if it is not known. Dynamic shared arrays overlap, so the function stands for all shared memory.
const Value* array_at(const Value* address, const Function& function) {
  const Value* object = address ? getUnderlyingObjectAggressive(address) : nullptr;
  if (!object) return nullptr;
  if (object->getType()->getPointerAddressSpace() == shared_space ||
      called_primitive(*object) == Primitive::from_shared)
    return &function;
  return isa<Argument, GlobalVariable, AllocaInst>(object) ? object : nullptr;
}

}  // namespace

Meeting meeting_of(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  const Function* callee = call ? call->getCalledFunction() : nullptr;
  if (!callee) return Meeting::none;
  if (is_warp_function(*callee)) return Meeting::aligned;
  const std::optional<Primitive> primitive = called_primitive(instruction);
  if (!primitive) return callee->isIntrinsic() && callee->isConvergent() ? Meeting::aligned : Meeting::none;
  switch (*primitive) {
    case Primitive::shuffle:
    case Primitive::ballot:
    case Primitive::match:
    case Primitive::warp_sync:
      return Meeting::warp_operation;
    case Primitive::barrier:
    case Primitive::barrier_count:
      return PatternMatch::match(call->getArgOperand(1), PatternMatch::m_Zero()) ? Meeting::block_barrier
                                                                                 : Meeting::named_barrier;
    case Primitive::barrier_arrive:
      return Meeting::named_barrier;
    case Primitive::grid_sync:
      return Meeting::block_barrier;
    default:
      return Meeting::none;
  }
}

bool is_exit(const Instruction& instruction) {
  return isa<ReturnInst>(instruction) || called_primitive(instruction) == Primitive::exit;
}

bool is_poll(const Instruction& instruction) {
  if (const auto* fence = dyn_cast<FenceInst>(&instruction)) return fence->getSyncScopeID() != SyncScope::SingleThread;
  if (const auto* call = dyn_cast<CallInst>(&instruction)) {
    return call->hasFnAttr(polls_attribute) || called_primitive(*call) == Primitive::sleep ||
           (isa<MemTransferInst>(call) && call->isVolatile()) ||
           call->getCalledOperand()->getName() == "__cuferry_exchange_wide";
  }
  return (instruction.isAtomic() || instruction.isVolatile()) && !instruction.use_empty() &&
         !accesses_own_variable(instruction);
}

bool is_public_write(const Instruction& instruction) {
  if (accessed_address(instruction)) return !isa<LoadInst>(instruction) && !accesses_own_variable(instruction);
  const auto* call = dyn_cast<CallBase>(&instruction);
  return call && call->mayWriteToMemory() && !isa<IntrinsicInst>(call) && !called_primitive(*call) &&
         !calls_warp_function(*call);
}

ReadBack::ReadBack(const Function& kernel) {
  for (const Instruction& read : instructions(kernel)) {
    if (const auto* copy = dyn_cast<MemTransferInst>(&read)) {
      arrays_.insert(array_at(copy->getRawSource(), kernel));
    } else if (read.mayReadFromMemory() && !isa<StoreInst, FenceInst, IntrinsicInst>(read) && !called_primitive(read)) {
      arrays_.insert(array_at(accessed_address(read), kernel));
    }
  }
}

bool ReadBack::operator()(const Instruction& write) const {
  if (!is_public_write(write)) return false;
  const Value* array = array_at(accessed_address(write), *write.getFunction());
  return !array || arrays_.contains(array) || arrays_.contains(nullptr);
}

const Value* mask_of(const Instruction& operation) {
  using namespace PatternMatch;
  const Value* mask = operation.getOperand(0);
  for (const Value* inner = nullptr;
       match(mask, m_CombineOr(m_ZExt(m_Value(inner)), m_And(m_Value(inner), m_SpecificInt(UINT32_MAX)))) ||
       match(mask, m_Trunc(m_Value(inner)));) {
    mask = inner;
  }
  return mask;
}

const Instruction* active_mask_of(const Instruction& operation) {
  const auto* mask = dyn_cast<Instruction>(mask_of(operation));
  if (!mask) return nullptr;
  const std::optional<Primitive> source = called_primitive(*mask);
  if (source == Primitive::ballot || source == Primitive::match) return active_mask_of(*mask);
  return source == Primitive::active_mask ? mask : nullptr;
}

}  // namespace cuferry::lowering::amd
