// rematerialise: LLVM moves all that it can out of a loop, and each result holds a register until the loop ends. In a
// kernel that is short of registers, this pass computes cheap indices and addresses again where they are used, if many
// come from the same few values. It adds little to any loop, and assumes that nothing hoists them afterwards.
//
//   a = t + s; b = t + 2 * s; ...; for (...) { use(a); use(b); ... }   ->   for (...) { use(t + s); use(t + 2 * s); ...
//   }

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

#include "tuning/cost_model.hpp"
#include "tuning/passes.hpp"
#include "tuning/register_pressure.hpp"
#include "tuning/uniform_values.hpp"
#include "tuning/unroller.hpp"

namespace cuferry::tuning {

using namespace llvm;

namespace {

bool is_index_arithmetic(const Value* value) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || !value->getType()->isIntOrPtrTy() || instruction->isIntDivRem()) return false;
  return isa<BinaryOperator, GetElementPtrInst, ICmpInst, ZExtInst, SExtInst, TruncInst, PtrToIntInst>(value);
}

// Whether computing it later frees its register without holding another for it alone.
bool frees_register(const Instruction& instruction, int depth) {
  return is_index_arithmetic(&instruction) && depth > 0 && all_of(instruction.operands(), [&](const Value* operand) {
           const auto* source = dyn_cast<Instruction>(operand);
           return !source || source->hasNUsesOrMore(cost::fewest_sharing_uses) || frees_register(*source, depth - 1);
         });
}

class Rematerialiser {
 public:
  explicit Rematerialiser(const LoopInfo& loops) : loops_(loops) {
    for (const Loop* loop : loops.getLoopsInPreorder()) room_[loop] = loop_size(*loop) / cost::recomputed_share;
  }

  bool move_to_uses(Instruction& instruction) {
    // The first user in each other block.
    MapVector<BasicBlock*, Instruction*> places;
    for (User* user : instruction.users()) {
      auto* place = cast<Instruction>(user);
      if (isa<PHINode>(place)) return false;
      if (place->getParent() == instruction.getParent()) continue;
      Instruction*& first = places[place->getParent()];
      if (!first || place->comesBefore(first)) first = place;
    }
    SmallVector<const Loop*> entered;
    for (BasicBlock* block : places.keys()) {
      const Loop* loop = loops_.getLoopFor(block);
      if (loop && !loop->contains(&instruction)) entered.push_back(loop);
    }
    if (entered.empty() || any_of(entered, [&](const Loop* loop) { return room_[loop] <= 0; })) return false;
    for (const Loop* loop : entered) --room_[loop];
    for (const auto& [block, first] : places) {
      Instruction* copy = instruction.clone();
      copy->insertBefore(first->getIterator());
      instruction.replaceUsesWithIf(
          copy, [&](const Use& use) { return cast<Instruction>(use.getUser())->getParent() == copy->getParent(); });
    }
    if (instruction.use_empty()) instruction.eraseFromParent();
    return true;
  }

 private:
  const LoopInfo& loops_;
  // How many more instructions each loop may get.
  DenseMap<const Loop*, int64_t> room_;
};

}  // namespace

bool rematerialise(Function& function, FunctionAnalysisManager& analyses) {
  const LoopInfo& loops = analyses.getResult<LoopAnalysis>(function);
  if (loops.empty() || register_pressure(function) <= cost::most_pressure_under_limit) return false;
  Rematerialiser rematerialiser(loops);
  bool changed = false;
  // Users first, so that a whole expression follows its last step.
  for (BasicBlock* block : post_order(&function)) {
    for (Instruction& instruction : make_early_inc_range(reverse(*block))) {
      if (frees_register(instruction, cost::deepest_recomputed_index) && !depends_only_on_parameters(&instruction))
        changed |= rematerialiser.move_to_uses(instruction);
    }
  }
  return changed;
}

}  // namespace cuferry::tuning
