// Rewrites of scalar code.
#include "lowering/cpu/vector/preparation.hpp"

#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "lowering/cpu/gang.hpp"
#include "lowering/cpu/primitive_lowering.hpp"
#include "lowering/primitives.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

void expand_block_operation(MemIntrinsic& operation) {
  constexpr std::uint64_t most_unrolled = 16;
  const auto* length = dyn_cast<ConstantInt>(operation.getLength());
  if (!length || length->isZero() || isa<MemMoveInst>(operation)) return;
  auto* copy = dyn_cast<MemCpyInst>(&operation);
  Align unit = commonAlignment(std::min(operation.getDestAlign().valueOrOne(), Align(8)), length->getZExtValue());
  if (copy) unit = std::min(unit, copy->getSourceAlign().valueOrOne());
  const std::uint64_t count = length->getZExtValue() / unit.value();
  IRBuilder<> builder(&operation);
  Type* type = builder.getIntNTy(8 * unit.value());
  const auto move = [&](Value* index) {
    Value* value = copy ? builder.CreateAlignedLoad(type, builder.CreateGEP(type, copy->getRawSource(), index), unit)
                        : builder.CreateMul(builder.CreateZExt(cast<MemSetInst>(operation).getValue(), type),
                                            builder.getInt(APInt::getSplat(8 * unit.value(), APInt(8, 1))));
    builder.CreateAlignedStore(value, builder.CreateGEP(type, operation.getRawDest(), index), unit);
  };
  if (count <= most_unrolled) {
    for (std::uint64_t i = 0; i < count; ++i) move(builder.getInt64(i));
  } else {
    const auto [inside, index] = SplitBlockAndInsertSimpleForLoop(builder.getInt64(count), operation.getIterator());
    builder.SetInsertPoint(inside);
    move(index);
  }
  operation.eraseFromParent();
}

void expand_primitive(CallInst& call, Primitive primitive, unsigned width, unsigned warp_size) {
  IRBuilder<> builder(&call);
  const auto origin = [&] {
    return builder.CreateCall(declare(*call.getModule(), Primitive::from_shared), builder.getInt32(0));
  };
  if (primitive == Primitive::to_shared) {
    Value* distance = builder.CreatePtrDiff(builder.getInt8Ty(), call.getArgOperand(0), origin());
    replace_instruction(call, builder.CreateTrunc(distance, call.getType()));
  } else if (primitive == Primitive::from_shared) {
    Value* distance = builder.CreateSExt(call.getArgOperand(0), builder.getInt64Ty());
    replace_instruction(call, builder.CreatePtrAdd(origin(), distance));
  } else if (primitive == Primitive::lane_index) {
    replace_instruction(call, width == warp_size ? emit_marker(builder, Marker::lane)
                                                 : builder.CreateAnd(thread_rank(builder), warp_size - 1));
  }
}

bool reads(const Value* value, Primitive primitive, unsigned axis) {
  const auto* known =
      called_primitive(*value) == primitive ? dyn_cast<ConstantInt>(cast<User>(value)->getOperand(0)) : nullptr;
  return known && known->equalsInt(axis);
}

// What is multiplied by the block's size along the axis, and added to the thread's index along it; or null.
Value* outer_index(Value* value, unsigned axis) {
  auto* sum = dyn_cast<AddOperator>(value);
  if (!sum) return nullptr;
  const unsigned own = reads(sum->getOperand(0), Primitive::thread_index, axis) ? 0 : 1;
  auto* product = dyn_cast<MulOperator>(sum->getOperand(1 - own));
  if (!product || !reads(sum->getOperand(own), Primitive::thread_index, axis)) return nullptr;
  const unsigned size = reads(product->getOperand(0), Primitive::block_size, axis) ? 0 : 1;
  return reads(product->getOperand(size), Primitive::block_size, axis) ? product->getOperand(1 - size) : nullptr;
}

// threadIdx.y * blockDim.x + threadIdx.x follows from lane to lane, although its parts do not.
void use_rank(BinaryOperator& sum) {
  Value* row = outer_index(&sum, 0);
  if (!row) return;
  IRBuilder<> builder(&sum);
  if (const Value* plane = outer_index(row, 1); plane && reads(plane, Primitive::thread_index, 2)) {
    sum.replaceAllUsesWith(thread_rank(builder));
  } else if (reads(row, Primitive::thread_index, 1)) {
    Function* size = declare(*sum.getModule(), Primitive::block_size);
    Value* columns = builder.CreateCall(size, builder.getInt32(0));
    Value* area = builder.CreateMul(columns, builder.CreateCall(size, builder.getInt32(1)));
    sum.replaceAllUsesWith(builder.CreateURem(thread_rank(builder), area));
  }
}

}  // namespace

void expand_for_lanes(Function& function, unsigned width, unsigned warp_size) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (auto* operation = dyn_cast<MemIntrinsic>(call)) {
      expand_block_operation(*operation);
    } else if (const auto primitive = called_primitive(*call)) {
      expand_primitive(*call, *primitive, width, warp_size);
    } else if (isa<LifetimeIntrinsic>(call) || isa<NoAliasScopeDeclInst>(call)) {
      call->eraseFromParent();
    }
  }
}

void look_up_thread_indices(Function& function) {
  for (BinaryOperator* sum : instructions_of<BinaryOperator>(function)) use_rank(*sum);
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (called_primitive(*call) != Primitive::thread_index) continue;
    IRBuilder<> builder(call);
    const unsigned axis = cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
    replace_instruction(*call, look_up_thread_index(builder, axis, thread_rank(builder)));
  }
}

bool suspends_gang(const Instruction& instruction) {
  const auto primitive = called_primitive(instruction);
  return is_marker(instruction, Marker::suspend) || primitive == Primitive::barrier ||
         primitive == Primitive::barrier_arrive || primitive == Primitive::barrier_count ||
         primitive == Primitive::grid_sync;
}

void shape_control_flow(Function& function) {
  EliminateUnreachableBlocks(function);
  const auto original = instructions_of(function);
  BasicBlock* end = BasicBlock::Create(function.getContext(), "", &function);
  IRBuilder<>(end).CreateRetVoid();
  for (Instruction* instruction : original) {
    if (isa<ReturnInst, UnreachableInst>(instruction)) {
      ReplaceInstWithInst(instruction, BranchInst::Create(end));
    } else if (called_primitive(*instruction) == Primitive::exit || isa<AssumeInst>(instruction)) {
      instruction->eraseFromParent();
    } else if (suspends_gang(*instruction)) {
      instruction->getParent()->splitBasicBlock(instruction->getNextNode());
    }
  }
  if (pred_empty(end)) end->eraseFromParent();
}

}  // namespace cuferry::lowering::cpu
