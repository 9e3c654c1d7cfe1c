// grant-registers: left to itself, ptxas saves registers so that many threads fit, and gives up overlapping loads and
// iterations for it. Told a limit, it uses what helps. This pass states the limit at which the largest block still
// fits, so that any launch works. It leaves a kernel that has bounds of its own, that would spill, or whose blocks may
// wait for each other and so must fit together. With barriers, a multiprocessor needs several blocks to stay busy, so a
// kernel that could do with few registers must show that its blocks are small.
//
//   define ptx_kernel void @k()   ->   define ptx_kernel void @k() "nvvm.maxnreg"="64"

#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "tuning/assembly_effects.hpp"
#include "tuning/cost_model.hpp"
#include "tuning/linear_address.hpp"
#include "tuning/passes.hpp"
#include "tuning/register_pressure.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

// The driver sets the last where an option limits registers, or where the PTX is for someone else to assemble.
bool has_own_limit(const Function& kernel) {
  const std::initializer_list<StringRef> limits{"nvvm.maxnreg", "nvvm.maxntid", "nvvm.reqntid", "nvvm.minctasm",
                                                "cuferry-registers-chosen"};
  return any_of(limits, [&](StringRef limit) { return kernel.hasFnAttribute(limit); });
}

// Any other callee may wait, or need more registers than the limit, which the linker refuses.
bool is_plain_call(const CallBase& call) {
  if (const auto* assembly = dyn_cast<InlineAsm>(call.getCalledOperand())) {
    const AssemblyEffects effects = effects_of(*assembly);
    return !effects.accesses_memory && !effects.uses_state;
  }
  const StringRef name = call.getCalledOperand()->getName();
  if (isa<IntrinsicInst>(call)) return !name.contains("envreg") && !name.contains("membar") && !name.contains("atomic");
  return name.starts_with("__internal_") || is_contained({"vprintf", "__assertfail"}, name);
}

bool may_wait_for_other_blocks(const Instruction& instruction, const CycleInfo& cycles) {
  if (const auto* call = dyn_cast<CallBase>(&instruction)) return !is_plain_call(*call);
  if (!instruction.isAtomic() && !instruction.isVolatile()) return false;
  if (instruction.use_empty() || !cycles.getCycle(instruction.getParent())) return isa<FenceInst>(instruction);
  return instruction.getOperand(0)->getType()->getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED;
}

bool is_block_barrier(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getCalledFunction()->getName().starts_with("llvm.nvvm.barrier");
}

// Whether it gives each thread an element of a shared array that has few.
bool fills_small_array(Instruction& instruction) {
  auto* store = dyn_cast<StoreInst>(&instruction);
  if (!store || store->getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED) return false;
  const LinearAddress address = decompose(store->getPointerOperand(), 32, store->getDataLayout());
  const auto* array = dyn_cast<GlobalVariable>(address.base);
  if (!array || array->isDeclaration()) return false;
  const uint64_t bytes = store->getDataLayout().getTypeAllocSize(array->getValueType());
  return any_of(address.terms, [&](const LinearAddress::Term& term) {
    const auto* index = dyn_cast<IntrinsicInst>(term.value);
    return index && index->getIntrinsicID() == Intrinsic::nvvm_read_ptx_sreg_tid_x &&
           bytes / term.scale <= cost::most_threads_of_small_block;
  });
}

bool suits_fewer_blocks(Function& kernel, const DominatorTree& dominators) {
  const auto all = instructions(kernel);
  const auto barrier = find_if(all, is_block_barrier);
  // Every thread that reaches the barrier has made such a store.
  return barrier == all.end() || any_of(all, [&](Instruction& instruction) {
           return fills_small_array(instruction) && dominators.dominates(&instruction, &*barrier);
         });
}

}  // namespace

bool grant_registers(Function& function, FunctionAnalysisManager& analyses) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel || has_own_limit(function)) return false;
  const unsigned pressure = register_pressure(function);
  if (pressure > cost::most_pressure_under_limit) return false;
  const CycleInfo& cycles = analyses.getResult<CycleAnalysis>(function);
  const auto may_wait = [&](const Instruction& instruction) { return may_wait_for_other_blocks(instruction, cycles); };
  if (any_of(instructions(function), may_wait)) return false;
  if (pressure <= cost::most_pressure_at_full_occupancy &&
      !suits_fewer_blocks(function, analyses.getResult<DominatorTreeAnalysis>(function)))
    return false;
  function.addFnAttr("nvvm.maxnreg", std::to_string(cost::registers_of_largest_block));
  return true;
}

}  // namespace cuferry::tuning
