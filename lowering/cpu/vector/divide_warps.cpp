// divide-warps: this pass is for kernels in which the lanes of a warp may have to wait for each other, so that its gang
// may split. It assumes that gangs start as whole warps. A warp operation stays within the gang if every lane that it
// names is there. Otherwise the lanes leave their operands in their seats and meet through the scheduler, as one-thread
// gangs do. The parts of a split warp also meet at volatile accesses, and to learn which lanes are active.
// Calls that keep their matrix routines are left to meet-at-matrices.
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/vector/matrix/routines.hpp"
#include "lowering/cpu/vector/passes.hpp"
#include "lowering/cpu/vector/reconvergence.hpp"
#include "lowering/cpu/vector/warp_calls.hpp"
#include "lowering/primitives.hpp"
#include "lowering/warp_functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;
using abi::Gang;

namespace {

Value* gang_field(IRBuilderBase& builder, std::size_t offset) {
  return load_field(builder, builder.getInt64Ty(), emit_marker(builder, Marker::gang), offset);
}

MDNode* seldom(LLVMContext& context) { return MDBuilder(context).createUnlikelyBranchWeights(); }

// Only this part's lanes vote.
Value* any_lane(IRBuilderBase& builder, Value* condition, unsigned warp_size) {
  Value* everyone = builder.getInt64(maskTrailingOnes<std::uint64_t>(warp_size));
  return builder.CreateIsNotNull(builder.CreateCall(declare(*builder.GetInsertBlock()->getModule(), Primitive::ballot),
                                                    {everyone, builder.CreateZExt(condition, builder.getInt32Ty())}));
}

// The lanes of other parts may come to the operation. Those that are pending in this gang count only if they can.
Value* names_absent_lanes(IRBuilderBase& builder, const CallInst& operation, unsigned warp_size) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Value* active = builder.CreateCall(declare(module, Primitive::active_mask));
  Value* others_converge =
      emit_marker(builder, Marker::others_converge, builder.getInt32(warp_operation_kind(operation)));
  Value* accounted = builder.CreateSelect(others_converge, active, gang_field(builder, offsetof(Gang, lanes)));
  Value* absent = builder.CreateAnd(builder.CreateNot(accounted), gang_field(builder, offsetof(Gang, position)));
  Value* misses = builder.CreateIsNotNull(builder.CreateAnd(operation.getArgOperand(0), absent));
  return any_lane(builder, misses, warp_size);
}

Value* is_divided(IRBuilderBase& builder) {
  Value* own = gang_field(builder, offsetof(Gang, lanes));
  return builder.CreateICmpNE(own, gang_field(builder, offsetof(Gang, position)));
}

Value* exchange_in_seats(IRBuilderBase& builder, CallInst& operation) {
  Value* seats = load_fixed(builder, builder.getPtrTy(), current_block(builder), offsetof(abi::Block, seats));
  Value* seat = builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(Gang)), seats, thread_rank(builder));
  if (operation.arg_size() > 0) store_field(builder, operation.getArgOperand(0), seat, offsetof(Gang, members));
  if (operation.arg_size() > 1) {
    store_field(builder, builder.CreateZExt(operation.getArgOperand(1), builder.getInt64Ty()), seat,
                offsetof(Gang, value));
  }
  if (operation.arg_size() > 2) store_field(builder, operation.getArgOperand(2), seat, offsetof(Gang, operand));
  const auto primitive = called_primitive(operation);
  const std::uint32_t wait = primitive == Primitive::shuffle       ? abi::wait_shuffle
                             : primitive == Primitive::active_mask ? abi::wait_step
                             : primitive == Primitive::ballot      ? abi::wait_ballot
                             : primitive == Primitive::match       ? abi::wait_match
                                                                   : abi::wait_warp;
  emit_marker(builder, Marker::suspend, builder.getInt32(wait | abi::wait_split));
  if (operation.getType()->isVoidTy()) return nullptr;
  return load_field(builder, operation.getType(), seat, offsetof(Gang, value));
}

void divide_at(CallInst& operation, function_ref<Value*(IRBuilderBase&)> needs_other_parts) {
  IRBuilder<> builder(&operation);
  BasicBlock::iterator place = operation.getIterator();
  Instruction* apart = nullptr;
  Instruction* together = nullptr;
  SplitBlockAndInsertIfThenElse(needs_other_parts(builder), place, &apart, &together, seldom(operation.getContext()));
  builder.SetInsertPoint(apart);
  if (Value* result = exchange_in_seats(builder, operation)) {
    PHINode* merged = PHINode::Create(operation.getType(), 2, "", place);
    operation.replaceAllUsesWith(merged);
    merged->addIncoming(result, apart->getParent());
    merged->addIncoming(&operation, together->getParent());
  }
  operation.moveBefore(together->getIterator());
}

}  // namespace

Value* meet_other_parts(Instruction& place) {
  Module& module = *place.getModule();
  IRBuilder<> builder(&place);
  Value* everyone = builder.getInt64(maskTrailingOnes<std::uint64_t>(matrix_lanes));
  CallInst* vote = builder.CreateCall(declare(module, Primitive::ballot), {everyone, builder.getInt32(1)});
  builder.SetInsertPoint(vote);
  Instruction* apart = nullptr;
  Instruction* together = nullptr;
  SplitBlockAndInsertIfThenElse(names_absent_lanes(builder, *vote, matrix_lanes), vote, &apart, &together,
                                seldom(place.getContext()));
  builder.SetInsertPoint(apart);
  Value* first = builder.CreateBinaryIntrinsic(Intrinsic::cttz, exchange_in_seats(builder, *vote), builder.getTrue());
  Value* is_first =
      builder.CreateICmpEQ(builder.CreateTrunc(first, builder.getInt32Ty()), emit_marker(builder, Marker::lane));
  Value* has_first = any_lane(builder, is_first, matrix_lanes);
  PHINode* leads = PHINode::Create(builder.getInt1Ty(), 2, "", vote->getIterator());
  leads->addIncoming(has_first, apart->getParent());
  leads->addIncoming(builder.getTrue(), together->getParent());
  vote->eraseFromParent();
  return leads;
}

void divide_warps(Function& function, unsigned warp_size, bool keeps_matrix_routines) {
  inline_warp_calls(function, keeps_matrix_routines);
  for (Instruction* instruction : find_warp_steps(function)) {
    IRBuilder<> builder(instruction);
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(is_divided(builder), instruction, false, seldom(function.getContext())));
    emit_marker(builder, Marker::suspend, builder.getInt32(abi::wait_step));
  }
  // These come first: an operation on the active lanes may now have to meet those of another part.
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (called_primitive(*call) == Primitive::active_mask) divide_at(*call, is_divided);
  }
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!warp_operation_kind(*call) || calls_warp_function(*call)) continue;
    divide_at(*call, [&](IRBuilderBase& builder) { return names_absent_lanes(builder, *call, warp_size); });
  }
}

}  // namespace cuferry::lowering::cpu
