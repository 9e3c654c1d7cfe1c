// keep-lanes-in-step: older programs pass values between the lanes of a warp with no barrier and no `volatile`. The
// hardware allows that, but the code generator moves a load above a store when it can prove that one thread's two
// indices differ. This pass assumes that the optimiser has run. It leaves a barrier to scheduling, which is no
// instruction, before each such load.
//
//   row[x] = value;
//   other = row[x ^ 31];   // The barrier is before this.
//
// Addresses that are a constant apart are left alone: they are mostly a thread's own, and are worth merging.
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BasicAliasAnalysis.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>

#include <optional>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// So that a long unrolled block takes linear time.
constexpr std::size_t most_stores_compared = 8;

class Reorderings {
 public:
  explicit Reorderings(Function& function)
      : known_(function.getParent()->getTargetTriple()),
        library_(known_),
        assumptions_(function),
        dominators_(function),
        loops_(dominators_),
        evolution_(function, library_, assumptions_, dominators_, loops_),
        basic_(function.getDataLayout(), function, library_, assumptions_, &dominators_),
        aliases_(library_) {
    aliases_.addAAResult(basic_);
  }

  bool would_part_lanes(StoreInst& store, LoadInst& load) {
    if (store.getPointerOperandType() != load.getPointerOperandType()) return false;
    const SCEV* distance = evolution_.getMinusSCEV(evolution_.getSCEV(store.getPointerOperand()),
                                                   evolution_.getSCEV(load.getPointerOperand()));
    return !isa<SCEVConstant>(distance) && aliases_.isNoAlias(MemoryLocation::get(&store), MemoryLocation::get(&load));
  }

 private:
  TargetLibraryInfoImpl known_;
  TargetLibraryInfo library_;
  AssumptionCache assumptions_;
  DominatorTree dominators_;
  LoopInfo loops_;
  ScalarEvolution evolution_;
  BasicAAResult basic_;
  AAResults aliases_;
};

}  // namespace

void keep_lanes_in_step(Function& function) {
  std::optional<Reorderings> reorderings;
  for (BasicBlock& block : function) {
    SmallDenseMap<const Value*, SmallVector<StoreInst*>> stores;
    for (Instruction& instruction : block) {
      if (isa<FenceInst>(instruction)) stores.clear();
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (!address || address->getType()->getPointerAddressSpace() == local_space) continue;
      auto& earlier = stores[getUnderlyingObject(address)];
      if (auto* store = dyn_cast<StoreInst>(&instruction)) {
        earlier.push_back(store);
        continue;
      }
      const auto is_passed = [&](StoreInst* store) {
        if (!reorderings) reorderings.emplace(function);
        return reorderings->would_part_lanes(*store, cast<LoadInst>(instruction));
      };
      if (none_of(ArrayRef(earlier).take_back(most_stores_compared), is_passed)) continue;
      IRBuilder<> builder(&instruction);
      call_intrinsic(builder, "llvm.amdgcn.wave.barrier");
      stores.clear();
    }
  }
}

}  // namespace cuferry::lowering::amd
