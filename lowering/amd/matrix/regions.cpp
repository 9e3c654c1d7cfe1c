// A loop is one region if the branches that decide which lanes reach its products go the same way in all lanes,
// provided that some values from before the loop are the same in all. The entry tests those values too.
//
//   for (k = 0; k < depth; k += 16)         if (all lanes are here && (row < rows) is the same in all) {
//     if (row < rows) product();       ->     the loop, as a region
//                                           } else { the loop }
#include "lowering/amd/matrix/regions.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

#include <optional>

#include "lowering/amd/matrix/lanes.hpp"
#include "lowering/kernels.hpp"
#include "lowering/matrices.hpp"

namespace cuferry::lowering::amd::matrix {

using namespace llvm;

namespace {

using IsProduct = function_ref<bool(const Instruction&)>;

struct LoopPlan {
  BasicBlock* header;
  Blocks blocks, exits, whole;
  SmallVector<Use*> assumed;  // of the values that the entry tests
};

// A branch at which lanes may part.
struct Fork {
  Instruction* branch;
  Blocks apart;      // what they run before they meet again
  BasicBlock* join;  // may be null
  bool leaves_loop = false;
  bool is_uniform = false;  // by proof, given the entry's test
};

class LoopPlanner {
 public:
  LoopPlanner(const Loop& loop, const PostDominatorTree& post, const Machine::UniformValues& uniform,
              unsigned wave_size)
      : loop_(loop), uniform_(uniform), wave_size_(wave_size) {
    for (BasicBlock* block : loop.blocks()) {
      Instruction* branch = block->getTerminator();
      if (branch->getNumSuccessors() < 2 || is_known_uniform(branch->getOperand(0))) continue;
      const DomTreeNode* join = post.getNode(block)->getIDom();
      Fork& fork = forks_.emplace_back(Fork{branch, {}, join ? join->getBlock() : nullptr});
      const auto follow = [&](BasicBlock* from) {
        for (BasicBlock* next : successors(from)) {
          if (!loop.contains(next) || next == loop.getHeader()) {
            fork.leaves_loop = true;
          } else if (next != fork.join) {
            fork.apart.insert(next);
          }
        }
      };
      follow(block);
      for (std::size_t i = 0; i < fork.apart.size(); ++i) follow(fork.apart[i]);
    }
  }

  std::optional<LoopPlan> plan(IsProduct is_product) {
    const auto multiplies = [&](BasicBlock* block) { return any_of(*block, is_product); };
    for (Fork& fork : forks_) {
      if ((fork.leaves_loop || any_of(fork.apart, multiplies)) && !prove(fork)) return std::nullopt;
    }
    SmallVector<BasicBlock*> exits;
    loop_.getUniqueExitBlocks(exits);
    const Blocks blocks(loop_.block_begin(), loop_.block_end());
    LoopPlan plan{loop_.getHeader(), blocks, {exits.begin(), exits.end()}, blocks, assumed_};
    for (const Fork& fork : forks_) {
      if (!fork.is_uniform) plan.whole.remove_if([&](BasicBlock* block) { return fork.apart.contains(block); });
    }
    return plan;
  }

 private:
  bool is_known_uniform(const Value* value) const { return isa<Constant>(value) || uniform_.contains(value); }

  // Proofs are inductive: what is being proved may be assumed, and one failure ends the whole plan.
  bool prove(Fork& fork) { return std::exchange(fork.is_uniform, true) || prove(fork.branch->getOperandUse(0)); }

  bool prove(Use& use) {
    if (is_known_uniform(use)) return true;
    auto* instruction = dyn_cast<Instruction>(use.get());
    if (!instruction || !loop_.contains(instruction)) {
      assumed_.push_back(&use);
      // Two warps are likely to agree on a condition, and to differ in a number that was made from the thread's index.
      return use->getType()->isIntegerTy(1) ||
             (wave_size_ == 32 && (use->getType()->isIntegerTy(32) || use->getType()->isIntegerTy(64)));
    }
    if (!proved_.insert(instruction).second) return true;
    if (isa<PHINode>(instruction)) {
      BasicBlock* block = instruction->getParent();
      for (Fork& fork : forks_) {
        if ((fork.join == block || fork.apart.contains(block)) && !prove(fork)) return false;
      }
    } else if (!isa<BinaryOperator, CmpInst, CastInst, SelectInst, MinMaxIntrinsic>(instruction)) {
      return false;
    }
    return all_of(instruction->operands(), [&](Use& operand) { return prove(operand); });
  }

  const Loop& loop_;
  const Machine::UniformValues& uniform_;
  unsigned wave_size_;
  SmallVector<Fork, 0> forks_;
  DenseSet<const Instruction*> proved_;
  SmallVector<Use*> assumed_;
};

// Returns the new block, which has `first` and what follows it.
BasicBlock* split_at(Instruction& first) { return first.getParent()->splitBasicBlock(&first); }

// Returns the copy's entry. The blocks that follow the region have no phi.
BasicBlock* copy_region(const WaveRegion& region) {
  ValueToValueMapTy copy_of;
  SmallVector<BasicBlock*> copies;
  for (BasicBlock* block : region.blocks) {
    copy_of[block] = copies.emplace_back(CloneBasicBlock(block, copy_of, ".apart", block->getParent()));
  }
  remapInstructionsInBlocks(copies, copy_of);
  // Beside the slow products a call costs little, and inlined loads would be most of the copy's code.
  for (BasicBlock* copy : copies) {
    for (Instruction& instruction : *copy) {
      if (called_load(instruction)) cast<CallInst>(instruction).setIsNoInline();
    }
  }
  for (const auto [block, copy] : zip(region.blocks, copies)) {
    for (Instruction& instruction : *block) {
      SmallVector<Use*> outside;
      for (Use& use : instruction.uses()) {
        if (!region.contains(use.getUser())) outside.push_back(&use);
      }
      if (outside.empty()) continue;
      SSAUpdater updater;
      updater.Initialize(instruction.getType(), instruction.getName());
      updater.AddAvailableValue(block, &instruction);
      updater.AddAvailableValue(copy, copy_of[&instruction]);
      for (Use* use : outside) updater.RewriteUse(*use);
    }
  }
  return cast<BasicBlock>(copy_of[region.entry]);
}

void guard_region(const WaveRegion& region, ArrayRef<Use*> assumed, unsigned wave_size) {
  Instruction* jump = region.entry->getSinglePredecessor()->getTerminator();
  BasicBlock* copy = copy_region(region);
  IRBuilder<> builder(jump);
  Value* agrees = builder.getTrue();
  DenseMap<Value*, Value*> firsts;
  for (Use* use : assumed) {
    Value*& first = firsts[use->get()];
    if (!first) {
      Value* own = builder.CreateFreeze(use->get());
      first = builder.CreateIntrinsic(own->getType(), Intrinsic::lookupIntrinsicID("llvm.amdgcn.readfirstlane"), own);
      agrees = builder.CreateAnd(builder.CreateICmpEQ(own, first), agrees);
    }
    use->set(first);
  }
  Value* lanes = ballot(builder, agrees, wave_size);
  builder.CreateCondBr(builder.CreateICmpEQ(lanes, Constant::getAllOnesValue(lanes->getType())), region.entry, copy,
                       MDBuilder(builder.getContext()).createLikelyBranchWeights());
  jump->eraseFromParent();
}

WaveRegion make_loop_region(const LoopPlan& plan, unsigned wave_size) {
  BasicBlock* before =
      *find_if(predecessors(plan.header), [&](BasicBlock* block) { return !plan.blocks.contains(block); });
  WaveRegion region{split_at(*before->getTerminator()), plan.blocks, plan.whole, true};
  for (BasicBlock* exit : plan.exits) split_at(*exit->getFirstNonPHIIt());
  for (Blocks* blocks : {&region.blocks, &region.whole}) {
    blocks->insert(region.entry);
    blocks->insert_range(plan.exits);
  }
  guard_region(region, plan.assumed, wave_size);
  return region;
}

WaveRegion make_run_region(Instruction& first, Instruction& last, unsigned wave_size) {
  BasicBlock* entry = split_at(first);
  const std::array both{entry, split_at(first)};
  // The results are taken out of their struct at once.
  Instruction* next = last.getNextNode();
  while (isa<ExtractValueInst>(next)) next = next->getNextNode();
  split_at(*next);
  const Blocks blocks(both.begin(), both.end());
  WaveRegion region{entry, blocks, blocks, false};
  // A product needs all lanes of its warp, so a wave of one warp is whole here.
  if (wave_size > 32) guard_region(region, {}, wave_size);
  return region;
}

}  // namespace

bool WaveRegion::contains(const Value* value) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction && blocks.contains(instruction->getParent());
}

bool WaveRegion::is_chosen_together(const PHINode& phi) const {
  return contains(&phi) && all_of(phi.blocks(), [&](BasicBlock* block) { return whole.contains(block); }) &&
         whole.contains(phi.getParent());
}

BasicBlock::iterator WaveRegion::after(Value* value) const {
  return contains(value) ? *cast<Instruction>(value)->getInsertionPointAfterDef()
                         : entry->getTerminator()->getIterator();
}

std::vector<WaveRegion> make_regions(Function& function, unsigned wave_size, Machine& machine, IsProduct is_product) {
  const Machine::UniformValues uniform = machine.uniform_values(function);
  const DominatorTree dominators(function);
  const PostDominatorTree post(function);
  const LoopInfo loops(dominators);
  std::vector<LoopPlan> plans;
  Blocks planned;
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    const auto multiplies = [&](BasicBlock* block) { return any_of(*block, is_product); };
    if (planned.contains(loop->getHeader()) || none_of(loop->blocks(), multiplies)) continue;
    if (!loop->isLoopSimplifyForm() || !loop->isSafeToClone()) continue;
    if (auto plan = LoopPlanner(*loop, post, uniform, wave_size).plan(is_product)) {
      planned.insert_range(plan->blocks);
      plans.push_back(std::move(*plan));
    }
  }
  SmallVector<std::pair<Instruction*, Instruction*>> runs;
  for (BasicBlock& block : function) {
    const auto last = find_if(reverse(block), is_product);
    if (last == block.rend() || planned.contains(&block)) continue;
    runs.emplace_back(&*find_if(block, [&](Instruction& first) { return is_product(first) || called_load(first); }),
                      &*last);
  }
  std::vector<WaveRegion> regions;
  regions.reserve(plans.size() + runs.size());
  for (const LoopPlan& plan : plans) regions.push_back(make_loop_region(plan, wave_size));
  for (const auto& [first, last] : runs) regions.push_back(make_run_region(*first, *last, wave_size));
  return regions;
}

}  // namespace cuferry::lowering::amd::matrix
