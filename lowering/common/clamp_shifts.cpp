// clamp-shifts: on a GPU a shift by the width or more shifts everything out, and in LLVM it is poison. This pass
// assumes that no optimiser has run, and leaves no shift whose result is poison for a large amount.
//
//   shl i32 %x, %n   ->   select (icmp ule %n, 31), (shl i32 %x, %n), 0
#include <llvm/IR/IRBuilder.h>

#include "lowering/common/passes.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering {

using namespace llvm;

void clamp_shifts(Function& function) {
  for (BinaryOperator* shift : instructions_of<BinaryOperator>(function)) {
    if (!shift->isShift()) continue;
    Type* type = shift->getType();
    const unsigned width = type->getScalarSizeInBits();
    Value* amount = shift->getOperand(1);
    if (const auto* known = dyn_cast<ConstantInt>(amount); known && known->getValue().ult(width)) continue;
    IRBuilder<> builder(shift);
    Value* last = ConstantInt::get(type, width - 1);
    if (shift->getOpcode() == Instruction::AShr) {
      shift->setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umin, amount, last));
      continue;
    }
    Value* shifted = builder.CreateBinOp(shift->getOpcode(), shift->getOperand(0), amount);
    Value* in_range = builder.CreateICmpULE(amount, last);
    replace_instruction(*shift, builder.CreateSelect(in_range, shifted, Constant::getNullValue(type)));
  }
}

}  // namespace cuferry::lowering
