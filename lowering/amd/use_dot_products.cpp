// use-dot-products: dp4a becomes one instruction, where the architecture has one for its signs. This pass assumes the
// form that translate-ptx gives it, which the optimiser would take apart.
//
//   reduce.add(sext(<4 x i8> a) * sext(<4 x i8> b)) + c   ->   sdot4(a, b, c)
#include "lowering/amd/passes.hpp"
#include "lowering/amd/support.hpp"
#include "lowering/dot_products.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

void use_dot_products(Function& function, const Machine& machine) {
  for (Instruction* sum : instructions_of(function)) {
    const std::optional<DotProduct> product = match_dot_product(*sum);
    if (!product) continue;
    const auto [a, b, start, a_is_signed, b_is_signed] = *product;
    IRBuilder<> builder(sum);
    const auto replace = [&](StringRef name, ArrayRef<Value*> operands) {
      replace_instruction(*sum, builder.CreateIntrinsic(Intrinsic::lookupIntrinsicID(name), operands));
    };
    Value* clamps = builder.getFalse();
    if (machine.has("dot8-insts")) {
      replace("llvm.amdgcn.sudot4", {builder.getInt1(a_is_signed), a, builder.getInt1(b_is_signed), b, start, clamps});
    } else if (a_is_signed == b_is_signed && machine.has(a_is_signed ? "dot1-insts" : "dot7-insts")) {
      replace(a_is_signed ? "llvm.amdgcn.sdot4" : "llvm.amdgcn.udot4", {a, b, start, clamps});
    }
  }
}

}  // namespace cuferry::lowering::amd
