// Rewrites of scalar code, before the vectoriser sees it.
#include "lowering/cpu/vector/divided_warps.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/vector/lockstep.hpp"
#include "lowering/cpu/yields.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;
using abi::Gang;

namespace {

Value* gang_field(IRBuilderBase& builder, std::size_t offset) {
  return load_field(builder, builder.getInt64Ty(), emit_marker(builder, Marker::gang), offset);
}

MDNode* seldom(LLVMContext& context) { return MDBuilder(context).createUnlikelyBranchWeights(); }

Value* names_absent_lanes(IRBuilderBase& builder, Value* members, unsigned warp_size) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Value* absent = builder.CreateNot(builder.CreateCall(declare(module, Primitive::active_mask)));
  absent = builder.CreateAnd(absent, gang_field(builder, offsetof(Gang, position)));
  Value* misses = builder.CreateIsNotNull(builder.CreateAnd(members, absent));
  Value* everyone = builder.getInt64(maskTrailingOnes<std::uint64_t>(warp_size));
  return builder.CreateIsNotNull(builder.CreateCall(declare(module, Primitive::ballot),
                                                    {everyone, builder.CreateZExt(misses, builder.getInt32Ty())}));
}

Value* is_divided(IRBuilderBase& builder) {
  Value* own = gang_field(builder, offsetof(Gang, lanes));
  return builder.CreateICmpNE(own, gang_field(builder, offsetof(Gang, position)));
}

Value* meet_in_seats(IRBuilderBase& builder, CallInst& meeting) {
  Value* seats = load_fixed(builder, builder.getPtrTy(), current_block(builder), offsetof(abi::Block, seats));
  Value* seat = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(Gang)), seats, thread_rank(builder));
  if (meeting.arg_size() > 0) store_field(builder, meeting.getArgOperand(0), seat, offsetof(Gang, members));
  if (meeting.arg_size() > 1) {
    store_field(builder, builder.CreateZExt(meeting.getArgOperand(1), builder.getInt64Ty()), seat,
                offsetof(Gang, value));
  }
  if (meeting.arg_size() > 2) store_field(builder, meeting.getArgOperand(2), seat, offsetof(Gang, operand));
  const auto primitive = called_primitive(meeting);
  const std::uint32_t wait = primitive == Primitive::shuffle       ? abi::wait_shuffle
                             : primitive == Primitive::active_mask ? abi::wait_step
                             : primitive == Primitive::ballot      ? abi::wait_ballot
                             : primitive == Primitive::match       ? abi::wait_match
                                                                   : abi::wait_warp;
  emit_marker(builder, Marker::suspend, builder.getInt32(wait | abi::wait_split));
  if (meeting.getType()->isVoidTy()) return nullptr;
  return load_field(builder, meeting.getType(), seat, offsetof(Gang, value));
}

void divide_at(CallInst& meeting, function_ref<Value*(IRBuilderBase&)> needs_other_parts) {
  IRBuilder<> builder(&meeting);
  BasicBlock::iterator place = meeting.getIterator();
  Instruction* apart = nullptr;
  Instruction* together = nullptr;
  SplitBlockAndInsertIfThenElse(needs_other_parts(builder), place, &apart, &together, seldom(meeting.getContext()));
  builder.SetInsertPoint(apart);
  if (Value* result = meet_in_seats(builder, meeting)) {
    PHINode* merged = PHINode::Create(meeting.getType(), 2, "", place);
    meeting.replaceAllUsesWith(merged);
    merged->addIncoming(result, apart->getParent());
    merged->addIncoming(&meeting, together->getParent());
  }
  meeting.moveBefore(together->getIterator());
}

}  // namespace

void let_warps_divide(Function& function, unsigned warp_size) {
  for (Instruction* step : find_warp_steps(function)) {
    IRBuilder<> builder(step);
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(is_divided(builder), step, false, seldom(function.getContext())));
    emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_step));
  }
  // These come first: an operation on the active lanes may now have to meet those of another part.
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (called_primitive(*call) == Primitive::active_mask) divide_at(*call, is_divided);
  }
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!is_warp_meeting(*call)) continue;
    divide_at(*call,
              [&](IRBuilderBase& builder) { return names_absent_lanes(builder, call->getArgOperand(0), warp_size); });
  }
}

}  // namespace cuferry::lowering::cpu
