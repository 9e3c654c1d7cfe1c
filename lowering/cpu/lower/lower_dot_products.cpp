// lower-dot-products: this pass assumes that kernels have their variants. It leaves the processor's instructions in
// place of each call that keep-dot-products made, or else four multiplications. Products that are added up, and perhaps
// then scaled, go to the processor together, which may add them while they are short.
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/Local.h>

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

// The instruction that alone uses the value, if it is in the same block and does that.
Instruction* sole_user(Instruction& value, unsigned opcode) {
  auto* user = value.hasOneUse() ? cast<Instruction>(value.user_back()) : nullptr;
  return user && user->getOpcode() == opcode && user->getParent() == value.getParent() ? user : nullptr;
}

void collect_terms(Instruction& sum, SmallVectorImpl<CallInst*>& products, SmallVectorImpl<Value*>& others) {
  if (signs_of_dot_product(sum)) return products.push_back(cast<CallInst>(&sum));
  for (Value* operand : sum.operands()) {
    auto* part = dyn_cast<Instruction>(operand);
    if (part && sole_user(*part, Instruction::Add) &&
        (part->getOpcode() == Instruction::Add || signs_of_dot_product(*part))) {
      collect_terms(*part, products, others);
    } else {
      others.push_back(operand);
    }
  }
}

void lower_sum(CallInst& first, const Machine& machine) {
  Instruction* root = &first;
  while (Instruction* user = sole_user(*root, Instruction::Add)) root = user;
  SmallVector<CallInst*> products;
  SmallVector<Value*> others;
  collect_terms(*root, products, others);
  Value* factor = nullptr;
  if (Instruction* scaled = others.empty() ? sole_user(*root, Instruction::Mul) : nullptr) {
    factor = scaled->getOperand(scaled->getOperand(0) == root);
    root = scaled;
  }
  IRBuilder<> builder(root);
  Value* sum = native_dot_products(machine, builder, products, factor);
  if (!sum) {
    for (const CallInst* call : products) {
      Value* one =
          multiply_each_byte(builder, call->getArgOperand(0), call->getArgOperand(1), *signs_of_dot_product(*call));
      sum = sum ? builder.CreateAdd(sum, one) : one;
    }
    if (factor) sum = builder.CreateMul(sum, factor);
  }
  for (Value* other : others) sum = builder.CreateAdd(sum, other);
  root->replaceAllUsesWith(sum);
  RecursivelyDeleteTriviallyDeadInstructions(root);
}

}  // namespace

void lower_dot_products(Function& function, const Machine& machine) {
  SmallVector<WeakVH> calls;
  for (Instruction& instruction : instructions(function)) {
    if (signs_of_dot_product(instruction)) calls.emplace_back(&instruction);
  }
  for (Value* call : calls) {
    if (call) lower_sum(*cast<CallInst>(call), machine);
  }
}

}  // namespace cuferry::lowering::cpu
