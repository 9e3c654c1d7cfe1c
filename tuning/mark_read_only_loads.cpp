// Marks a kernel's loads from memory that it provably never writes, so that they become ld.global.nc, which ptxas may
// move across stores. The back end knows only of parameters that are themselves __restrict__; this also finds data
// that is safe because every store goes through another such parameter, the kernel's or an inlined function's.

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using namespace NVPTXAS;

// The object that an access may touch, with its `alias.scope` and `noalias` lists. Offsets play no part, since every
// thread has its own.
using Access = std::tuple<const Value*, MDNode*, MDNode*>;

SmallVector<Access> accesses(const Instruction& instruction, const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  const AAMDNodes tags = instruction.getAAMetadata();
  return map_to_vector(objects, [&](const Value* object) { return Access(object, tags.Scope, tags.NoAlias); });
}

bool is_global_object(const Value* object) {
  if (const auto* argument = dyn_cast<Argument>(object)) return !argument->hasByValAttr();
  return isa<GlobalVariable>(object) && object->getType()->getPointerAddressSpace() == ADDRESS_SPACE_GLOBAL;
}

bool are_distinct(const Value* read, const Value* written) {
  if (read == written || !isa<Argument, GlobalVariable, AllocaInst>(written)) return false;
  const auto is_restrict = [](const Value* value) {
    return isa<Argument>(value) && cast<Argument>(value)->hasNoAliasAttr();
  };
  return !is_global_object(written) || is_restrict(read) || is_restrict(written) ||
         (isa<GlobalVariable>(read) && isa<GlobalVariable>(written));
}

// It waits for the block, or reports.
bool leaves_memory_alone(const CallBase& call) {
  const StringRef name = call.getCalledFunction() ? call.getCalledFunction()->getName() : "";
  return name.starts_with("llvm.nvvm.barrier.cta.") ||
         is_contained({"llvm.nvvm.bar.warp.sync", "vprintf", "__assertfail"}, name);
}

class KernelWrites {
 public:
  KernelWrites(const Function& kernel, const CycleInfo& cycles) {
    for (const Instruction& instruction : instructions(kernel)) {
      // A scope in a loop promises nothing across iterations: two buffers may swap roles.
      if (isa<NoAliasScopeDeclInst>(instruction) && cycles.getCycle(instruction.getParent())) trust_scopes_ = false;
      if (instruction.mayWriteToMemory()) add(instruction);
    }
  }

  bool spare(const Access& read) {
    const auto [known, is_new] = spared_.try_emplace(read);
    if (is_new) {
      known->second = !unknown_ && is_global_object(std::get<0>(read)) &&
                      all_of(writes_, [&](const Access& write) { return are_apart(read, write); });
    }
    return known->second;
  }

 private:
  // Fences, volatile accesses and ordered atomics count as unknown: they suggest a writer outside the kernel.
  void add(const Instruction& instruction) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    const auto* atomic = dyn_cast<AtomicRMWInst>(&instruction);
    const auto* call = dyn_cast<CallBase>(&instruction);
    if (store && store->isSimple()) {
      writes_.insert_range(accesses(instruction, store->getPointerOperand()));
    } else if (atomic && atomic->use_empty()) {
      writes_.insert_range(accesses(instruction, atomic->getPointerOperand()));
    } else if (!call || !(call->onlyAccessesInaccessibleMemory() || call->isLifetimeStartOrEnd() ||
                          leaves_memory_alone(*call))) {
      unknown_ = true;
    }
  }

  bool are_apart(const Access& read, const Access& write) const {
    const auto& [read_object, read_scopes, read_excludes] = read;
    const auto& [written_object, write_scopes, write_excludes] = write;
    if (are_distinct(read_object, written_object)) return true;
    return trust_scopes_ && read_object != written_object &&
           !(ScopedNoAliasAAResult::mayAliasInScopes(read_scopes, write_excludes) &&
             ScopedNoAliasAAResult::mayAliasInScopes(write_scopes, read_excludes));
  }

  SetVector<Access> writes_;
  DenseMap<Access, bool> spared_;
  bool unknown_ = false;
  bool trust_scopes_ = true;
};

}  // namespace

bool mark_read_only_loads(Function& function, FunctionAnalysisManager& analyses) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel) return false;
  KernelWrites writes(function, analyses.getResult<CycleAnalysis>(function));
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->isSimple()) continue;
    const auto is_spared = [&](const Access& read) { return writes.spare(read); };
    if (!all_of(accesses(*load, load->getPointerOperand()), is_spared)) continue;
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(function.getContext(), {}));
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
