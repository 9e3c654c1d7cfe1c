// lower-byte-permutes: this pass assumes that kernels have their variants. In place of each call that
// keep-byte-permutes made, it leaves a shuffle of the bytes of each word, or else arithmetic.
#include <llvm/Analysis/ValueTracking.h>

#include "lowering/cpu/ir/byte_permutes.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/cpu/lower/processor.hpp"
#include "lowering/kernels.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

Value* permute_by_shuffles(IRBuilderBase& builder, const BytePermute& operands, const Machine& machine) {
  const auto [a, b, selectors] = operands;
  const unsigned words = cast<FixedVectorType>(a->getType())->getNumElements();
  Type* bytes = FixedVectorType::get(builder.getInt8Ty(), 4 * words);
  // Each selector gets a byte of its own.
  Value* spread = builder.CreateAnd(selectors, 0xffff);
  spread = builder.CreateAnd(builder.CreateOr(spread, builder.CreateShl(spread, 8)), 0x00ff00ff);
  spread = builder.CreateOr(spread, builder.CreateShl(spread, 4));
  const auto has_bit = [&](unsigned bit) {
    return builder.CreateIsNeg(builder.CreateBitCast(builder.CreateShl(spread, 7 - bit), bytes));
  };
  SmallVector<std::uint32_t> own_word;
  for (unsigned word = 0; word < words; ++word) own_word.push_back(word % 4 * 0x04040404);
  Value* indices =
      builder.CreateOr(builder.CreateAnd(spread, 0x03030303), ConstantDataVector::get(builder.getContext(), own_word));
  Value* of_a = shuffle_bytes(machine, builder, a, indices);
  Value* of_b = shuffle_bytes(machine, builder, b, indices);
  Value* result = builder.CreateSelect(has_bit(2), of_b, of_a);
  if (!MaskedValueIsZero(selectors, APInt(32, 0x8888), builder.GetInsertBlock()->getDataLayout())) {
    Value* signs = builder.CreateAShr(result, 7);
    result = builder.CreateSelect(has_bit(3), signs, result);
  }
  return builder.CreateBitCast(result, a->getType());
}

}  // namespace

void lower_byte_permutes(Function& function, const Machine& machine) {
  for (CallInst* call : instructions_of<CallInst>(function)) {
    if (!is_byte_permute(*call)) continue;
    IRBuilder<> builder(call);
    const BytePermute operands{call->getArgOperand(0), call->getArgOperand(1), call->getArgOperand(2)};
    const bool shuffles = call->getType()->isVectorTy() && has_byte_shuffles(machine);
    replace_instruction(
        *call, shuffles ? permute_by_shuffles(builder, operands, machine) : expand_byte_permute(builder, operands));
  }
}

}  // namespace cuferry::lowering::cpu
