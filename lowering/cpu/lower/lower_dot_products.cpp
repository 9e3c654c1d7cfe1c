// lower-dot-products: this pass assumes that kernels have their variants. It leaves the processor's instructions in
// place of each call that keep-dot-products made, or else four multiplications.
#include "lowering/cpu/ir/dot_products.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

Value* multiply_each_byte(IRBuilderBase& builder, Value* a, Value* b, Signs signs) {
  Value* sum = Constant::getNullValue(a->getType());
  for (const unsigned above : {24, 16, 8, 0}) {
    const auto byte = [&](Value* word, bool is_signed) {
      Value* at_top = builder.CreateShl(word, above);
      return is_signed ? builder.CreateAShr(at_top, 24) : builder.CreateLShr(at_top, 24);
    };
    Value* left = byte(a, signs.a);
    sum = builder.CreateAdd(sum, builder.CreateMul(left, byte(b, signs.b)));
  }
  return sum;
}

}  // namespace

void lower_dot_products(Function& function, const Machine& machine) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    const std::optional<Signs> signs = signs_of_dot_product(*call);
    if (!signs) continue;
    IRBuilder<> builder(call);
    Value *a = call->getArgOperand(0), *b = call->getArgOperand(1);
    Value* sum = native_dot_products(machine, builder, a, b, *signs);
    replace_instruction(*call, sum ? sum : multiply_each_byte(builder, a, b, *signs));
  }
}

}  // namespace cuferry::lowering::cpu
