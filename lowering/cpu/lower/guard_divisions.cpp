// guard-divisions: on a GPU a division by zero gives all ones and the lowest number over -1 wraps, and on x86 both
// trap. This pass assumes that no optimiser runs after it, and that vectors are divided only by safe constants. It
// leaves no division that can trap.
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void guard_divisions(Function& function) {
  for (BinaryOperator* division : instructions_of<BinaryOperator>(function)) {
    if (!division->isIntDivRem()) continue;
    Value* divisor = division->getOperand(1);
    if (auto* known = dyn_cast<Constant>(divisor); known && !known->isNullValue() && !known->isAllOnesValue()) continue;
    IRBuilder<> builder(division);
    Type* type = division->getType();
    const Instruction::BinaryOps operation = division->getOpcode();
    const bool is_signed = operation == Instruction::SDiv || operation == Instruction::SRem;
    Value* ones = Constant::getAllOnesValue(type);
    Value* by_zero = builder.CreateIsNull(divisor);
    Value* by_minus_one = builder.CreateICmpEQ(divisor, ones);
    Value* traps = is_signed ? builder.CreateOr(by_zero, by_minus_one) : by_zero;
    Value* safe = builder.CreateSelect(traps, ConstantInt::get(type, 1), divisor);
    Value* result = builder.CreateBinOp(operation, division->getOperand(0), safe);
    if (operation == Instruction::SDiv) result = builder.CreateSelect(by_minus_one, builder.CreateNeg(result), result);
    replace_instruction(*division, builder.CreateSelect(by_zero, ones, result));
  }
}

}  // namespace cuferry::lowering::cpu
