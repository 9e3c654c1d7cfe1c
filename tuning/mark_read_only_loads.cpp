// mark-read-only-loads: marks a kernel's loads from memory that no thread of it writes, so that they become
// ld.global.nc, which ptxas may move across stores. The back end knows only of `noalias` parameters. This pass also
// finds a __restrict__ one that weaken-restrict could not follow, and data that is safe because every store goes
// through another __restrict__ parameter, the kernel's or an inlined function's. It assumes that the program keeps
// those promises. For the second kind, a write that it cannot place, or any sign of a writer outside the kernel, stops
// it.
//
//   void k(const int* in, int* __restrict__ out) { *out = *in; }   ->   load i32, ptr %in, !invariant.load

#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/CycleAnalysis.h>
#include <llvm/Analysis/ScopedNoAliasAA.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include "abi/attributes.hpp"
#include "tuning/passes.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

using namespace NVPTXAS;

// The object that an access may touch, with its `alias.scope` and `noalias` lists. Offsets play no part, since every
// thread has its own.
using TaggedObject = std::tuple<const Value*, MDNode*, MDNode*>;

SmallVector<TaggedObject> accesses(const Instruction& instruction, const Value* pointer) {
  SmallVector<const Value*> objects;
  getUnderlyingObjects(pointer, objects, nullptr, /*MaxLookup=*/0);
  const AAMDNodes tags = instruction.getAAMetadata();
  return map_to_vector(objects, [&](const Value* object) { return TaggedObject(object, tags.Scope, tags.NoAlias); });
}

bool is_global_object(const Value* object) {
  if (const auto* argument = dyn_cast<Argument>(object)) return !argument->hasByValAttr();
  // The back end puts a generic variable in global memory too.
  return isa<GlobalVariable>(object) && object->getType()->getPointerAddressSpace() <= ADDRESS_SPACE_GLOBAL;
}

bool is_restrict(const Value* object) {
  const auto* parameter = dyn_cast<Argument>(object);
  if (!parameter) return false;
  const AttributeList marks = parameter->getParent()->getAttributes();
  return parameter->hasNoAliasAttr() || marks.hasParamAttr(parameter->getArgNo(), attributes::restrict_parameter);
}

bool are_distinct(const Value* read, const Value* written) {
  if (read == written || !isa<Argument, GlobalVariable, AllocaInst>(written)) return false;
  return !is_global_object(written) || is_restrict(read) || is_restrict(written) ||
         (isa<GlobalVariable>(read) && isa<GlobalVariable>(written));
}

bool is_barrier(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  const StringRef name = call ? call->getCalledFunction()->getName() : "";
  return name.starts_with("llvm.nvvm.barrier.cta.") || name == "llvm.nvvm.bar.warp.sync";
}

bool leaves_memory_alone(const CallBase& call) {
  return call.onlyAccessesInaccessibleMemory() || call.isLifetimeStartOrEnd() || is_barrier(call) ||
         is_contained({"vprintf", "__assertfail"}, call.getCalledOperand()->getName());
}

// A scope speaks of one call of an inlined function. Two buffers may swap roles from one iteration to the next, and a
// barrier may put one thread's call after another's.
bool scopes_hold_throughout(const Function& kernel, const CycleInfo& cycles) {
  SetVector<const BasicBlock*> after_barrier;
  for (const BasicBlock& block : kernel) {
    bool has_waited = false;
    for (const Instruction& instruction : block) {
      has_waited |= is_barrier(instruction);
      if (isa<NoAliasScopeDeclInst>(instruction) && (has_waited || cycles.getCycle(&block))) return false;
    }
    if (has_waited) after_barrier.insert_range(successors(&block));
  }
  for (size_t i = 0; i < after_barrier.size(); ++i) {
    if (any_of(*after_barrier[i], IsaPred<NoAliasScopeDeclInst>)) return false;
    after_barrier.insert_range(successors(after_barrier[i]));
  }
  return true;
}

class KernelWrites {
 public:
  KernelWrites(const Function& kernel, const CycleInfo& cycles)
      : trust_scopes_(scopes_hold_throughout(kernel, cycles)) {
    for (const Instruction& instruction : instructions(kernel)) {
      if (instruction.mayWriteToMemory()) add(instruction);
    }
  }

  bool spare(const TaggedObject& read) {
    const Value* object = std::get<0>(read);
    if (is_restrict(object) && cast<Argument>(object)->onlyReadsMemory()) return true;
    const auto [known, is_new] = spared_.try_emplace(read);
    if (is_new) {
      known->second = !unknown_ && is_global_object(object) &&
                      all_of(writes_, [&](const TaggedObject& write) { return are_apart(read, write); });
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
    } else if (!call || !leaves_memory_alone(*call)) {
      unknown_ = true;
    }
  }

  bool are_apart(const TaggedObject& read, const TaggedObject& write) const {
    const auto& [read_object, read_scopes, read_excludes] = read;
    const auto& [written_object, write_scopes, write_excludes] = write;
    if (are_distinct(read_object, written_object)) return true;
    return trust_scopes_ && read_object != written_object &&
           !(ScopedNoAliasAAResult::mayAliasInScopes(read_scopes, write_excludes) &&
             ScopedNoAliasAAResult::mayAliasInScopes(write_scopes, read_excludes));
  }

  SetVector<TaggedObject> writes_;
  DenseMap<TaggedObject, bool> spared_;
  bool unknown_ = false;
  bool trust_scopes_;
};

}  // namespace

bool mark_read_only_loads(Function& function, FunctionAnalysisManager& analyses) {
  if (function.getCallingConv() != CallingConv::PTX_Kernel) return false;
  KernelWrites writes(function, analyses.getResult<CycleAnalysis>(function));
  bool changed = false;
  for (Instruction& instruction : instructions(function)) {
    auto* load = dyn_cast<LoadInst>(&instruction);
    if (!load || !load->isSimple()) continue;
    const auto is_spared = [&](const TaggedObject& read) { return writes.spare(read); };
    if (!all_of(accesses(*load, load->getPointerOperand()), is_spared)) continue;
    load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(function.getContext(), {}));
    changed = true;
  }
  return changed;
}

}  // namespace cuferry::tuning
