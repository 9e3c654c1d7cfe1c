// narrow-repeats: where each few lanes load one value, such as the scale of a block of quantised numbers, the
// arithmetic on it is done once for those lanes. This pass assumes the code of a gang. It looks only at what the
// vectors hold, in every lane, and leaves shorter ones wherever all operands repeat their elements.
//
//   fpext (shuffle x, <0, 0, 1, 1, ...>)   ->   shuffle (fpext x), <0, 0, 1, 1, ...>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/CFG.h>

#include <bit>
#include <utility>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/lane_offsets.hpp"
#include "lowering/cpu/vector/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

class RepeatNarrower {
 public:
  explicit RepeatNarrower(unsigned width) : width_(width) {}

  void run(Function& function) {
    SmallVector<Instruction*> candidates;
    for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
      for (Instruction& instruction : *block) {
        if (is_elementwise(instruction)) runs_[candidates.emplace_back(&instruction)] = width_;
      }
    }
    for (bool changed = true; changed;) {
      changed = false;
      for (const Instruction* instruction : candidates) {
        unsigned& run = runs_[instruction];
        const unsigned before = run;
        for (const Value* operand : instruction->operands()) {
          if (run > 1 && operand->getType()->isVectorTy()) run = std::min(run, run_in(operand));
        }
        changed |= run != before;
      }
    }
    // What is the same in all lanes is left to LLVM, which makes it a scalar.
    erase_if(candidates, [&](const Instruction* one) { return runs_[one] == 1 || runs_[one] == width_; });
    // The copies come first, since a phi may use one that follows it.
    for (Instruction* instruction : candidates) copy(*instruction);
    for (Instruction* instruction : candidates) narrow_operands(*instruction);
    for (Instruction* instruction : candidates) replace(*instruction);
  }

 private:
  bool is_gang_vector(const Value* value) const {
    const auto* type = dyn_cast<FixedVectorType>(value->getType());
    return type && type->getNumElements() == width_;
  }

  bool is_elementwise(const Instruction& instruction) const {
    const auto is_alike = [&](const Value* operand) {
      return is_gang_vector(operand) || (isa<SelectInst>(instruction) && !operand->getType()->isVectorTy());
    };
    return is_gang_vector(&instruction) &&
           isa<BinaryOperator, UnaryOperator, CastInst, CmpInst, SelectInst, FreezeInst, PHINode>(instruction) &&
           all_of(instruction.operands(), is_alike);
  }

  // The length of the aligned runs of equal elements.
  unsigned run_in(const Value* value) const {
    const auto* shuffle = dyn_cast<ShuffleVectorInst>(value);
    const auto* constant = dyn_cast<Constant>(value);
    if (!shuffle && (!constant || isa<ConstantExpr>(value))) return runs_.lookup_or(value, 1);
    unsigned run = width_;
    for (unsigned lane = 1; lane < width_ && run > 1; ++lane) {
      const bool repeats = shuffle ? shuffle->getMaskValue(lane) == shuffle->getMaskValue(lane - 1)
                                   : constant->getAggregateElement(lane) == constant->getAggregateElement(lane - 1);
      if (!repeats) run = std::min(run, 1U << std::countr_zero(lane));
    }
    return run;
  }

  Runs form_of(const Value* original) const { return {width_, runs_.lookup(original)}; }

  void copy(Instruction& original) {
    Instruction* narrow = IRBuilder<>(&original).Insert(original.clone());
    narrow->mutateType(FixedVectorType::get(original.getType()->getScalarType(), form_of(&original).count()));
    copies_[&original] = narrow;
  }

  Value* in_form(IRBuilderBase& builder, Value* vector, const Runs& form) const {
    if (Instruction* narrow = copies_.lookup(vector)) {
      const Runs has = form_of(vector);
      return has.run() == form.run() ? narrow : builder.CreateShuffleVector(narrow, form.shuffle_from(has));
    }
    SmallVector<int, 32> mask = form.shuffle_from({width_, 1});
    auto* shuffle = dyn_cast<ShuffleVectorInst>(vector);
    if (!shuffle) return builder.CreateShuffleVector(vector, mask);
    for (int& index : mask) index = shuffle->getMaskValue(index);
    return builder.CreateShuffleVector(shuffle->getOperand(0), shuffle->getOperand(1), mask);
  }

  void narrow_operands(Instruction& original) {
    Instruction* narrow = copies_[&original];
    auto* phi = dyn_cast<PHINode>(narrow);
    for (Use& operand : narrow->operands()) {
      if (!operand->getType()->isVectorTy()) continue;
      BasicBlock* from = phi ? phi->getIncomingBlock(operand) : nullptr;
      IRBuilder<> builder(from ? from->getTerminator() : narrow);
      const bool repeats_edge = from && std::cmp_not_equal(phi->getBasicBlockIndex(from), operand.getOperandNo());
      operand.set(repeats_edge ? phi->getIncomingValueForBlock(from) : in_form(builder, operand, form_of(&original)));
    }
  }

  // Conditions become bits by way of a byte for each lane, so an element is as many bytes as its run has lanes.
  Value* to_bits(IRBuilderBase& builder, Instruction* conditions, const Runs& form) const {
    Value* bytes = builder.CreateSExt(conditions, conditions->getType()->getWithNewBitWidth(8 * form.run()));
    SmallVector<int, 16> in_order;
    for (unsigned lane = 0; lane < width_; lane += form.run()) in_order.push_back(form.position_of(lane));
    bytes = builder.CreateBitCast(builder.CreateShuffleVector(bytes, in_order),
                                  FixedVectorType::get(builder.getInt8Ty(), width_));
    return builder.CreateBitCast(builder.CreateIsNeg(bytes), builder.getIntNTy(width_));
  }

  void replace(Instruction& original) {
    Instruction* narrow = copies_[&original];
    IRBuilder<> builder(narrow->getParent(), *narrow->getInsertionPointAfterDef());
    const auto spread = [&] {
      return builder.CreateShuffleVector(narrow, Runs(width_, 1).shuffle_from(form_of(&original)));
    };
    Value* everywhere = spread();
    for (Use& use : make_early_inc_range(original.uses())) {
      auto* user = cast<Instruction>(use.getUser());
      if (isa<PHINode>(user) || copies_.contains(user)) continue;
      // Beside its user, which may be in a fallback.
      builder.SetInsertPoint(user);
      if (isa<BitCastInst>(user) && user->getType()->isIntegerTy(width_)) {
        replace_instruction(*user, to_bits(builder, narrow, form_of(&original)));
      } else {
        use.set(spread());
      }
    }
    replace_instruction(original, everywhere);
  }

  const unsigned width_;
  DenseMap<const Value*, unsigned> runs_;
  DenseMap<const Value*, Instruction*> copies_;
};

}  // namespace

void narrow_repeats(Function& function, unsigned width) {
  if (Runs(width, width).run() > 1) RepeatNarrower(width).run(function);
}

}  // namespace cuferry::lowering::cpu
