// A barrier that all gangs meet is under branches that are the same for all. Those run once for the block, and what
// lies between them and the barriers falls into regions with one way in and one way out.
#include "lowering/cpu/optimise/regions.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/block_order.hpp"
#include "lowering/cpu/analysis/gang_divergence.hpp"
#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Parts the code into regions, and blocks that run once for all gangs.
class RegionFinder {
 public:
  explicit RegionFinder(Function& function) : function_(function) {}

  std::optional<std::vector<GangRegion>> find(ArrayRef<CallInst*> barriers) {
    if (!isolate_outer_code(barriers)) return std::nullopt;
    label_blocks();
    MapVector<BasicBlock*, SmallSetVector<std::pair<BasicBlock*, BasicBlock*>, 1>> exits;
    for (BasicBlock& block : function_) {
      for (BasicBlock* next : successors(&block)) {
        if (!outer_.contains(&block) && heads_[next] != heads_[&block]) exits[heads_[&block]].insert({&block, next});
      }
    }
    MapVector<BasicBlock*, BasicBlock*> tails;
    for (const auto& [head, edges] : exits) {
      BasicBlock* target = edges.front().second;
      if (any_of(edges, [&](const auto& edge) { return edge.second != target; })) return std::nullopt;
      tails[head] = SplitBlockPredecessors(target, to_vector(make_first_range(edges)), "");
      heads_[tails[head]] = head;
    }
    MapVector<BasicBlock*, GangRegion> regions;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) {
      if (!outer_.contains(block) && tails.lookup(heads_[block]) != block) regions[heads_[block]].blocks.insert(block);
    }
    if (regions.size() != tails.size()) return std::nullopt;
    std::vector<GangRegion> found;
    for (auto& [head, region] : regions) {
      region.blocks.insert(tails[head]);
      SmallVector<BasicBlock*> outside(predecessors(head));
      erase_if(outside, [&, head = head](BasicBlock* from) { return heads_.lookup(from) == head; });
      // The phis of an inner loop get their first values inside the region too.
      GangRegion& whole = found.emplace_back(GangRegion{.before = SplitBlockPredecessors(head, outside, "")});
      whole.blocks.insert(whole.before->splitBasicBlock(whole.before->getTerminator()));
      whole.blocks.insert_range(region.blocks);
      FoldSingleEntryPHINodes(head);
    }
    return found;
  }

 private:
  // Barriers, the branches that control them, the variables and the return get blocks of their own.
  bool isolate_outer_code(ArrayRef<CallInst*> barriers) {
    SmallVector<Instruction*> cuts(barriers);
    {
      const GangDivergence divergence(function_);
      SmallPtrSet<const BasicBlock*, 8> waiting;
      for (const CallInst* barrier : barriers) waiting.insert(barrier->getParent());
      if (!all_of(waiting, [&](const BasicBlock* block) { return divergence.is_uniform(*block); })) return false;
      const auto waits = [&](const BasicBlock& block) { return waiting.contains(&block); };
      for (BasicBlock& block : function_) {
        Instruction* end = block.getTerminator();
        if (isa<UnreachableInst, SwitchInst>(end)) return false;
        const bool forks = end->getNumSuccessors() > 1 && divergence.is_uniform(block);
        if (isa<ReturnInst>(end) || (forks && divergence.controls(block, waits))) cuts.push_back(end);
      }
    }
    BasicBlock* start = &function_.getEntryBlock();
    const auto variables = instructions_of<AllocaInst>(function_);
    BasicBlock* entry = BasicBlock::Create(function_.getContext(), "", &function_, start);
    BranchInst::Create(start, entry);
    for (AllocaInst* variable : variables) variable->moveBefore(entry->begin());
    outer_.insert(entry);
    for (Instruction* cut : cuts) {
      cut->getParent()->splitBasicBlock(cut);
      if (!cut->isTerminator()) cut->getParent()->splitBasicBlock(cut->getNextNode());
    }
    for (Instruction* cut : cuts) {
      BasicBlock* block = cut->getParent();
      outer_.insert(block);
      // The values of phis are handed on in a region, so each edge gets one.
      for (unsigned side = 0; cut->isTerminator() && side < cut->getNumSuccessors(); ++side)
        SplitEdge(block, cut->getSuccessor(side));
    }
    return true;
  }

  // A region starts after outer code, and where two regions lead to one block.
  void label_blocks() {
    const ReversePostOrderTraversal order(&function_);
    SmallPtrSet<BasicBlock*, 8> joins;
    const auto head_before = [&](BasicBlock* block) {
      BasicBlock* head = nullptr;
      for (BasicBlock* from : predecessors(block)) {
        BasicBlock* other = heads_.lookup(from);
        if (outer_.contains(from) || (head && other && other != head)) return block;
        if (other) head = other;
      }
      return head;
    };
    for (bool grown = true; grown;) {
      heads_.clear();
      for (BasicBlock* block : order) {
        BasicBlock* head = outer_.contains(block) || joins.contains(block) ? block : head_before(block);
        heads_[block] = head;
      }
      // Back edges are seen only now.
      const auto late =
          find_if(order, [&](BasicBlock* block) { return heads_[block] != block && head_before(block) == block; });
      grown = late != order.end();
      if (grown) joins.insert(*late);
    }
  }

  Function& function_;
  SmallPtrSet<BasicBlock*, 16> outer_;
  DenseMap<BasicBlock*, BasicBlock*> heads_;
};

// The edges by which a gang that comes from `fork` gets beyond `last` in the order.
SmallVector<std::pair<BasicBlock*, unsigned>> find_edges_past(BasicBlock* fork, BasicBlock* last,
                                                              const BlockOrder& order) {
  SmallVector<std::pair<BasicBlock*, unsigned>> edges;
  SmallSetVector<BasicBlock*, 16> reached;
  reached.insert(fork);
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const auto [side, next] : enumerate(successors(reached[i]))) {
      if (order.position_of(next) > order.position_of(last)) {
        edges.emplace_back(reached[i], side);
      } else {
        reached.insert(next);
      }
    }
  }
  return edges;
}

}  // namespace

bool GangRegion::contains(const Value* value) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return instruction && blocks.contains(instruction->getParent());
}

bool GangRegion::leaves_values() const {
  const auto is_used_outside = [&](const Instruction& value) {
    return !all_of(value.users(), [&](const User* user) { return contains(user); });
  };
  return any_of(blocks, [&](const BasicBlock* block) { return any_of(*block, is_used_outside); });
}

bool has_side_effects(const BasicBlock* block) {
  return any_of(*block, [](const Instruction& instruction) { return instruction.mayHaveSideEffects(); });
}

// Each way past the step now leads through it, and goes on by its number.
bool converge_step(CallInst& step) {
  Function& function = *step.getFunction();
  BasicBlock* last = step.getParent();
  last->splitBasicBlock(step.getNextNode());
  const GangDivergence divergence(function);
  if (divergence.is_uniform(*last)) return true;
  const BlockOrder order(function);
  const DomTreeNode* above = order.dominators[last];
  while (!divergence.is_uniform(*above->getBlock())) above = above->getIDom();
  if (order.loops[above->getBlock()] != order.loops[last]) return false;

  // The lowest number must go first, in whichever copy of the code a gang is.
  const auto is_out_of_order = [&](const BasicBlock& block) {
    return any_of(block, [&](const Instruction& other) {
      return &other != &step && is_marker(other, Marker::suspend) &&
             (other.getOperand(0) == step.getOperand(0) || order.position_of(&block) <= order.position_of(last));
    });
  };
  if (divergence.controls(*above->getBlock(), is_out_of_order)) return false;

  const auto edges = find_edges_past(above->getBlock(), last, order);
  const auto new_block = [&] { return BasicBlock::Create(function.getContext(), "", &function); };
  IRBuilder<> builder(new_block());
  PHINode* way = builder.CreatePHI(builder.getInt32Ty(), edges.size());
  step.moveBefore(*way->getParent(), way->getParent()->end());
  for (const auto [number, edge] : enumerate(edges)) {
    Instruction* branch = edge.first->getTerminator();
    BasicBlock* target = branch->getSuccessor(edge.second);
    BasicBlock* into = new_block();
    BasicBlock* onward = new_block();
    branch->setSuccessor(edge.second, into);
    BranchInst::Create(way->getParent(), into);
    way->addIncoming(builder.getInt32(number), into);
    BranchInst::Create(target, onward);
    for (PHINode& phi : target->phis()) phi.setIncomingBlock(phi.getBasicBlockIndex(edge.first), onward);
    if (number + 1 == edges.size()) {
      builder.CreateBr(onward);
    } else {
      Value* is_this = builder.CreateICmpEQ(way, builder.getInt32(number));
      builder.SetInsertPoint(builder.CreateCondBr(is_this, onward, new_block())->getSuccessor(1));
    }
  }
  return true;
}

std::optional<std::vector<GangRegion>> find_regions(Function& function, ArrayRef<CallInst*> barriers) {
  return RegionFinder(function).find(barriers);
}

}  // namespace cuferry::lowering::cpu
