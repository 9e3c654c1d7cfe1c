// look-up-thread-indices: where a gang spans rows of its block, threadIdx does not follow from lane to lane. This pass
// assumes such gangs, and constant axes. It leaves each index as a load from Block::thread_indices, and the usual
// formula for a thread's rank as that rank.
#include <llvm/IR/Operator.h>

#include "lowering/cpu/ir/scheduling.hpp"
#include "lowering/cpu/vector/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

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

void look_up_thread_indices(Function& function) {
  for (BinaryOperator* sum : instructions_of<BinaryOperator>(function)) use_rank(*sum);
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (called_primitive(*call) != Primitive::thread_index) continue;
    IRBuilder<> builder(call);
    const unsigned axis = cast<ConstantInt>(call->getArgOperand(0))->getZExtValue();
    replace_instruction(*call, look_up_thread_index(builder, axis, thread_rank(builder)));
  }
}

}  // namespace cuferry::lowering::cpu
