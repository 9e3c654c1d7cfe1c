// expose-quotients: LLVM writes t / 16 * 2 as t >> 3 & -2, whose first operation differs between 16 lanes although the
// result does not. This pass assumes nothing, and leaves the same bits computed from the quotient.
//
//   t >> 3 & -2   ->   t >> 4 << 1
#include <llvm/IR/PatternMatch.h>

#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/ir/thresholds.hpp"
#include "lowering/cpu/vector/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void expose_quotients(Function& function) {
  using namespace PatternMatch;
  for (BinaryOperator* masking : instructions_of<BinaryOperator>(function)) {
    Value* number = nullptr;
    const APInt* shift = nullptr;
    const APInt* mask = nullptr;
    if (!match(masking, m_And(m_LShr(m_Value(number), m_APInt(shift)), m_APInt(mask)))) continue;
    const unsigned zeros = mask->countr_zero();
    if (zeros == 0 || shift->getLimitedValue(64) + zeros > cost::longest_row_bits || mask->getBitWidth() < 16) continue;
    IRBuilder<> builder(masking);
    Value* quotient = builder.CreateAnd(builder.CreateLShr(number, *shift + zeros), mask->lshr(zeros));
    replace_instruction(*masking, builder.CreateShl(quotient, zeros));
  }
}

}  // namespace cuferry::lowering::cpu
