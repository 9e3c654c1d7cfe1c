// keep-half-roundings: the code generator would fuse a product with its rounding to half precision, and so lose the
// rounding or the sign of a zero. This pass assumes that the optimiser has run. It leaves such a product hidden behind
// empty assembly, and no product of halves free to fuse.
#include <llvm/IR/InlineAsm.h>

#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void keep_half_roundings(Function& function) {
  for (Instruction* operation : instructions_of(function)) {
    if (!operation->getType()->getScalarType()->isHalfTy()) continue;
    if (operation->getOpcode() == Instruction::FMul) operation->setHasAllowContract(false);
    auto* product = isa<FPTruncInst>(operation) ? dyn_cast<BinaryOperator>(operation->getOperand(0)) : nullptr;
    if (!product || product->getOpcode() != Instruction::FMul) continue;
    // Empty assembly, since the back end puts a uniform llvm.arithmetic.fence in the wrong kind of register.
    auto* type = FunctionType::get(product->getType(), product->getType(), false);
    operation->setOperand(0, IRBuilder<>(operation).CreateCall(InlineAsm::get(type, "", "=v,0", false), product));
  }
}

}  // namespace cuferry::lowering::amd
