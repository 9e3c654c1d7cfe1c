// form-regions: where all gangs of a block provably meet the same barriers, nothing has to suspend. The code between
// two barriers, a region, becomes a loop over the gangs, and the branches round the barriers run once for the block. So
// do the values that are the same in all gangs. The others pass from region to region through a frame, which follows
// the gang's private arrays. This pass assumes a vector variant without primitives, and leaves one that runs a whole
// block when it is called for the first gang. Where it gives up, it may leave uses that only make-resumable mends.
//
//   for (s = n; s > 0; s /= 2) {     becomes     for (s = n; s > 0; s /= 2) {
//     if (x < s) a[x] += a[x + s];                 for (each gang) if (x < s) a[x] += a[x + s];
//     barrier();                                 }
//   }
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <optional>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/analysis/gang_divergence.hpp"
#include "lowering/cpu/ir/frame.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/optimise/passes.hpp"
#include "lowering/cpu/optimise/regions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// A barrier also does for a step of the block's gangs, and for the end of a time slice.
bool is_like_barrier(const CallInst* suspension) {
  const auto* wait = dyn_cast<ConstantInt>(suspension->getArgOperand(0));
  return wait &&
         (wait->equalsInt(abi::wait_block) || wait->equalsInt(abi::wait_ready) || is_numbered_step(*suspension));
}

// They get no slots, so they must reach their uses by themselves.
bool uniform_values_dominate(Function& function) {
  const GangDivergence divergence(function);
  const DominatorTree tree(function);
  return all_of(instructions(function), [&](const Instruction& value) {
    return !divergence.is_uniform(value) ||
           all_of(value.uses(), [&](const Use& use) { return tree.dominates(&value, use); });
  });
}

bool converge_steps(Function& function, ArrayRef<CallInst*> suspensions) {
  SmallVector<CallInst*> steps;
  const GangDivergence divergence(function);
  for (CallInst* suspension : suspensions) {
    if (divergence.is_uniform(*suspension->getParent())) continue;
    if (!is_numbered_step(*suspension)) return false;
    steps.push_back(suspension);
  }
  if (steps.empty()) return true;
  sort(steps, [](const CallInst* a, const CallInst* b) {
    return cast<ConstantInt>(a->getArgOperand(0))->getZExtValue() <
           cast<ConstantInt>(b->getArgOperand(0))->getZExtValue();
  });
  const auto converges = [](CallInst* step) { return converge_step(*step); };
  return steps.size() <= cost::most_converged_steps && all_of(steps, converges) && uniform_values_dominate(function);
}

void merge_returns(Function& function) {
  const auto returns = instructions_of<ReturnInst>(function);
  BasicBlock* end = BasicBlock::Create(function.getContext(), "", &function);
  for (ReturnInst* each : returns) ReplaceInstWithInst(each, BranchInst::Create(end));
  IRBuilder<>(end).CreateRetVoid();
}

class RegionLoops {
 public:
  RegionLoops(Variant& variant, std::vector<GangRegion> regions, passes::Runner& runner)
      : variant_(variant),
        function_(*variant.function),
        regions_(std::move(regions)),
        runner_(runner),
        builder_(function_.getEntryBlock().getTerminator()),
        frame_(function_, variant.facts.local_bytes, [](IRBuilderBase& at) { return own_locals(at); }) {
    for (const GangRegion& region : regions_) {
      for (const BasicBlock* block : region.blocks) region_of_[block] = &region;
    }
  }

  void build() {
    keep_values();
    builder_.SetInsertPoint(function_.getEntryBlock().getTerminator());
    first_gang_ = emit_marker(builder_, Marker::gang);
    first_locals_ = own_locals(builder_);
    block_ = current_block(builder_);
    variant_.facts.local_bytes = frame_.size();
    variant_.runs_whole_block = true;
    for (const GangRegion& region : regions_) {
      if (any_of(region.blocks, has_side_effects) || region.leaves_values()) loop_over_gangs(region);
    }
    // Until now, the markers told which loads read the gang's record.
    for (const auto& [marker, gang] : markers_) replace_instruction(*marker, gang);
  }

 private:
  static Value* own_locals(IRBuilderBase& at) {
    return load_fixed(at, at.getPtrTy(), emit_marker(at, Marker::gang), offsetof(abi::Gang, locals));
  }

  void keep_values() {
    Value* block = current_block(builder_);
    for (LoadInst* load : instructions_of<LoadInst>(function_)) {
      if (load != block && gang_field_in(*load) == offsetof(abi::Gang, block)) replace_instruction(*load, block);
    }
    const GangDivergence divergence(function_);
    DenseSet<const Instruction*> uniform;
    for (const Instruction& value : instructions(function_)) {
      if (divergence.is_uniform(value) || value.getParent()->isEntryBlock()) uniform.insert(&value);
    }
    const DominatorTree tree(function_);
    for (const GangRegion& region : regions_) hoist(region, uniform, tree);
    demote_phis(uniform);
    const auto is_lost = [&](const Use& use) {
      const auto* value = cast<Instruction>(use.get());
      return !uniform.contains(value) &&
             region_of_.lookup(value->getParent()) != region_of_.lookup(place_of(use)->getParent());
    };
    frame_.keep_values(is_lost, [&](const Instruction& value) { return uniform.contains(&value); });
  }

  static void hoist(const GangRegion& region, const DenseSet<const Instruction*>& uniform, const DominatorTree& tree) {
    const auto is_inside = [&](const Value* operand) { return region.contains(operand); };
    for (BasicBlock* block : region.blocks) {
      if (!tree.dominates(block, region.blocks.back())) continue;
      for (Instruction& value : make_early_inc_range(drop_end(*block))) {
        if (uniform.contains(&value) && !isa<PHINode>(value) && none_of(value.operands(), is_inside))
          value.moveBefore(region.before->getTerminator()->getIterator());
      }
    }
  }

  // A phi between regions lives in a slot. Each of those regions reads all that it hands on before it writes any.
  void demote_phis(const DenseSet<const Instruction*>& uniform) {
    SmallVector<std::pair<PHINode*, Frame::Slot>> demoted;
    SmallVector<std::pair<Instruction*, Frame::Slot>> handed_on;
    for (PHINode* phi : instructions_of<PHINode>(function_)) {
      if (region_of_.contains(phi->getParent()) || uniform.contains(phi)) continue;
      const Frame::Slot slot = demoted.emplace_back(phi, frame_.new_slot(phi->getType())).second;
      for (const Use& incoming : phi->incoming_values()) {
        if (isa<UndefValue>(incoming)) continue;
        builder_.SetInsertPoint(place_of(incoming));
        handed_on.emplace_back(builder_.Insert(SelectInst::Create(builder_.getTrue(), incoming, incoming)), slot);
      }
    }
    for (const auto& [phi, slot] : demoted) phi->dropAllReferences();
    for (const auto& [phi, slot] : demoted) {
      for (Use& use : make_early_inc_range(phi->uses())) {
        builder_.SetInsertPoint(place_of(use));
        use.set(frame_.load(builder_, slot));
      }
      phi->eraseFromParent();
    }
    for (const auto& [value, slot] : handed_on) {
      builder_.SetInsertPoint(value->getParent()->getTerminator());
      frame_.store(builder_, slot, value);
    }
  }

  void loop_over_gangs(const GangRegion& region) {
    const ICmpInst* bound = find_column_bound(region, variant_.facts.width);
    BasicBlock* first = region.blocks.front();
    BasicBlock* last = region.blocks.back();
    Type* count = builder_.getInt64Ty();
    const auto block_count = [&](std::size_t offset) {
      return builder_.CreateZExt(load_fixed(builder_, builder_.getInt32Ty(), block_, offset), count);
    };
    builder_.SetInsertPoint(region.before->getTerminator());
    Value* gangs = block_count(offsetof(abi::Block, gang_count));
    BasicBlock* header = region.before->splitBasicBlock(region.before->getTerminator());
    BasicBlock* latch = last->splitBasicBlock(last->getTerminator());
    BasicBlock* after = latch->splitBasicBlock(latch->getTerminator());

    builder_.SetInsertPoint(header->getTerminator());
    PHINode* index = builder_.CreatePHI(count, 2);
    const auto element = [&](Value* start, std::uint64_t bytes) {
      return builder_.CreateInBoundsPtrAdd(start, builder_.CreateNUWMul(index, builder_.getInt64(bytes)));
    };
    Value* gang = element(first_gang_, sizeof(abi::Gang));
    Value* locals = element(first_locals_, frame_.size());
    Value* step = builder_.getInt64(1);
    if (bound && runner_.choose("skip-idle-gangs", function_)) {
      Value* column = load_fixed(builder_, builder_.getInt32Ty(), gang, offsetof(abi::Gang, thread));
      BasicBlock* idle = BasicBlock::Create(function_.getContext(), "", &function_);
      Value* works = builder_.CreateFreeze(builder_.CreateICmp(bound->getPredicate(), column, bound->getOperand(1)));
      ReplaceInstWithInst(header->getTerminator(), BranchInst::Create(first, idle, works));
      builder_.SetInsertPoint(idle);
      Value* passed = builder_.CreateLShr(builder_.CreateZExt(column, count), Log2_32(variant_.facts.width));
      Value* rest = builder_.CreateSub(block_count(offsetof(abi::Block, gangs_in_row)), passed);
      builder_.CreateBr(latch);
      PHINode* either = PHINode::Create(count, 2, "", latch->begin());
      either->addIncoming(step, last);
      either->addIncoming(rest, idle);
      step = either;
    }
    builder_.SetInsertPoint(latch->getTerminator());
    Value* next = builder_.CreateNUWAdd(index, step);
    Value* goes_on = builder_.CreateICmpNE(next, gangs);
    ReplaceInstWithInst(latch->getTerminator(), BranchInst::Create(header, after, goes_on));
    index->addIncoming(builder_.getInt64(0), region.before);
    index->addIncoming(next, latch);
    for (BasicBlock* block : region.blocks) run_as(*block, gang, locals);
  }

  void run_as(BasicBlock& block, Value* gang, Value* locals) {
    for (Instruction& instruction : make_early_inc_range(block)) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (gang_field_in(instruction) == offsetof(abi::Gang, locals)) {
        replace_instruction(instruction, locals);
      } else if (is_marker(instruction, Marker::gang)) {
        markers_.emplace_back(call, gang);
      } else if (call && call->getCalledFunction() && !call->getCalledFunction()->isDeclaration() &&
                 !call->getOperandBundle(gang_bundle)) {
        replace_instruction(*call, CallInst::Create(call, OperandBundleDef(gang_bundle, gang), call->getIterator()));
      }
    }
  }

  Variant& variant_;
  Function& function_;
  const std::vector<GangRegion> regions_;
  passes::Runner& runner_;
  IRBuilder<> builder_;
  Frame frame_;
  DenseMap<const BasicBlock*, const GangRegion*> region_of_;
  SmallVector<std::pair<Instruction*, Value*>> markers_;
  Value* first_gang_ = nullptr;
  Value* first_locals_ = nullptr;
  Value* block_ = nullptr;
};

}  // namespace

void form_regions(Variant& variant, passes::Runner& runner) {
  Function& function = *variant.function;
  if (!runner.allows("form-regions")) return;
  EliminateUnreachableBlocks(function);
  auto barriers = instructions_of<CallInst>(function);
  erase_if(barriers, [](const CallInst* call) { return !is_marker(*call, Marker::suspend); });
  if (barriers.empty() || !all_of(barriers, is_like_barrier)) return;
  merge_returns(function);
  if (!converge_steps(function, barriers)) return;
  std::optional<std::vector<GangRegion>> regions = find_regions(function, barriers);
  if (!regions || !runner.choose("form-regions", function)) return;
  for (CallInst* barrier : barriers) barrier->eraseFromParent();
  RegionLoops(variant, std::move(*regions), runner).build();
}

}  // namespace cuferry::lowering::cpu
