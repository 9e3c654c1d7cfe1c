// Slots have an alias scope of their own, so that the optimiser may move their loads out of loops that store.
#include "lowering/cpu/ir/frame.hpp"

#include <llvm/IR/MDBuilder.h>

#include <utility>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

// Whether at most `budget` cheap instructions give the value, anywhere in the function.
bool is_recomputable(const Value* value, Frame::IsAtHand is_at_hand, int& budget) {
  const auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || is_at_hand(*instruction) || is_marker(*value, Marker::gang)) return true;
  const bool is_cheap =
      instruction->hasMetadata(LLVMContext::MD_invariant_load) ||
      isa<GetElementPtrInst, CastInst, ICmpInst>(instruction) ||
      (isa<BinaryOperator>(instruction) && !instruction->isIntDivRem() && instruction->getType()->isIntegerTy());
  // The offset of a field is free.
  const auto* address = dyn_cast<GetElementPtrInst>(instruction);
  if (!address || !address->hasAllConstantIndices()) --budget;
  return is_cheap && budget >= 0 && all_of(instruction->operands(), [&](const Value* operand) {
           return is_recomputable(operand, is_at_hand, budget);
         });
}

Value* recompute(IRBuilderBase& builder, Value* value, Frame::IsAtHand is_at_hand) {
  auto* instruction = dyn_cast<Instruction>(value);
  if (!instruction || is_at_hand(*instruction)) return value;
  Instruction* copy = instruction->clone();
  for (Use& operand : copy->operands()) operand.set(recompute(builder, operand, is_at_hand));
  return builder.Insert(copy);
}

}  // namespace

Instruction* place_of(const Use& use) {
  auto* phi = dyn_cast<PHINode>(use.getUser());
  return phi ? phi->getIncomingBlock(use)->getTerminator() : cast<Instruction>(use.getUser());
}

Frame::Frame(Function& function, std::uint64_t used, Start start)
    : function_(function), size_(used), start_(std::move(start)) {
  MDBuilder metadata(function.getContext());
  scope_ = MDNode::get(function.getContext(),
                       metadata.createAnonymousAliasScope(metadata.createAnonymousAliasScopeDomain()));
}

std::uint32_t Frame::size() const { return alignTo(size_, abi::frame_alignment); }

std::uint64_t Frame::reserve(std::uint64_t bytes, Align alignment) {
  const std::uint64_t offset = alignTo(size_, std::min(alignment, Align(abi::frame_alignment)));
  size_ = offset + bytes;
  return offset;
}

Align Frame::alignment_of(Type* type) const {
  return std::min(function_.getDataLayout().getPrefTypeAlign(type), Align(abi::frame_alignment));
}

Frame::Slot Frame::new_slot(Type* type) {
  return {type, reserve(function_.getDataLayout().getTypeAllocSize(type), alignment_of(type))};
}

Value* Frame::load(IRBuilderBase& builder, Slot slot) {
  Value* address = field_address(builder, start_(builder), slot.offset);
  LoadInst* access = builder.CreateAlignedLoad(slot.type, address, alignment_of(slot.type));
  access->setMetadata(LLVMContext::MD_alias_scope, scope_);
  return access;
}

void Frame::store(IRBuilderBase& builder, Slot slot, Value* value) {
  Value* address = field_address(builder, start_(builder), slot.offset);
  builder.CreateAlignedStore(value, address, alignment_of(slot.type))->setMetadata(LLVMContext::MD_alias_scope, scope_);
}

void Frame::keep_values(function_ref<bool(const Use&)> is_lost, IsAtHand is_at_hand) {
  SmallVector<std::tuple<Instruction*, SmallVector<Use*>, bool>> lost;
  for (Instruction& value : instructions(function_)) {
    if (value.mayReadOrWriteMemory() && value.getMetadata(LLVMContext::MD_alias_scope) != scope_) {
      value.setMetadata(LLVMContext::MD_noalias,
                        MDNode::concatenate(value.getMetadata(LLVMContext::MD_noalias), scope_));
    }
    SmallVector<Use*> uses;
    for (Use& use : value.uses()) {
      if (is_lost(use)) uses.push_back(&use);
    }
    int budget = cost::most_recomputed;
    if (!uses.empty()) lost.emplace_back(&value, std::move(uses), is_recomputable(&value, is_at_hand, budget));
  }
  // Made at the end, so that what is computed again is copied as it was.
  SmallVector<std::pair<Use*, Value*>> changes;
  IRBuilder<> builder(function_.getContext());
  for (const auto& [value, uses, recomputed] : lost) {
    const Slot slot = recomputed ? Slot{} : new_slot(value->getType());
    if (!recomputed) {
      builder.SetInsertPoint(*value->getInsertionPointAfterDef());
      store(builder, slot, value);
    }
    DenseMap<Instruction*, Value*> copies;
    for (Use* use : uses) {
      builder.SetInsertPoint(place_of(*use));
      Value*& copy = copies[place_of(*use)];
      if (!copy) copy = recomputed ? recompute(builder, value, is_at_hand) : load(builder, slot);
      changes.emplace_back(use, copy);
    }
  }
  for (const auto& [use, copy] : changes) use->set(copy);
}

}  // namespace cuferry::lowering::cpu
