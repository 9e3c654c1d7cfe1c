// lower-privatised-atomics: this pass assumes that the additions which privatise-atomics marked have unused results and
// are scalar again. It leaves a lookup in the core's table in place of each, which calls the runtime only if the slot
// is for another address or type.
#include "lowering/cpu/ir/private_sums.hpp"
#include "lowering/cpu/lower/passes.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void lower_privatised_atomics(Function& function) {
  for (AtomicRMWInst* update : instructions_of<AtomicRMWInst>(function)) {
    if (!is_privatised(*update)) continue;
    IRBuilder<> builder(update);
    Type* type = update->getType();
    Type* number = builder.getInt64Ty();
    Value* address = builder.CreatePtrToInt(update->getPointerOperand(), number);
    const std::uint64_t kind = (type->isFloatingPointTy() ? abi::sum_is_float : 0) |
                               (type->getPrimitiveSizeInBits() == 64 ? abi::sum_is_wide : 0);
    Value* key = builder.CreateOr(address, kind | abi::sum_is_taken);
    Value* index = builder.CreateAnd(builder.CreateLShr(address, 2), abi::private_slots - 1);
    Value* slot =
        builder.CreateGEP(ArrayType::get(builder.getInt8Ty(), sizeof(abi::PrivateSum)), private_table(builder), index);
    Value* is_absent = builder.CreateICmpNE(load_field(builder, number, slot, offsetof(abi::PrivateSum, key)), key);
    call_seldom(builder, is_absent, offsetof(abi::PrivateSums, claim_slot), {slot, key});
    Value* sum = load_field(builder, type, slot, offsetof(abi::PrivateSum, value));
    sum = builder.CreateBinOp(type->isIntegerTy() ? Instruction::Add : Instruction::FAdd, sum, update->getValOperand());
    store_field(builder, sum, slot, offsetof(abi::PrivateSum, value));
    replace_instruction(*update, PoisonValue::get(type));
  }
}

}  // namespace cuferry::lowering::cpu
