// The usual case is inline, and the runtime is called only to claim or publish an entry.
#include "lowering/cpu/ir/private_sums.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

namespace cuferry::lowering::cpu {

using namespace llvm;

SyncScope::ID private_scope(LLVMContext& context) { return context.getOrInsertSyncScopeID("private"); }

bool is_privatised(const Instruction& instruction) {
  const auto* update = dyn_cast<AtomicRMWInst>(&instruction);
  return update && update->getSyncScopeID() == private_scope(instruction.getContext());
}

bool adds_only_words(const Function& function) {
  return all_of(instructions(function), [](const Instruction& instruction) {
    return !is_privatised(instruction) || instruction.getType()->isIntegerTy(32);
  });
}

Value* private_table(IRBuilderBase& builder) {
  return load_fixed(builder, builder.getPtrTy(), current_block(builder), offsetof(abi::Block, private_sums));
}

void call_seldom(IRBuilderBase& builder, Value* condition, std::size_t function, ArrayRef<Value*> extra) {
  const IRBuilderBase::InsertPoint place = builder.saveIP();
  MDNode* seldom = MDBuilder(builder.getContext()).createUnlikelyBranchWeights();
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(condition, place.getPoint(), false, seldom));
  SmallVector<Value*> arguments{private_table(builder)};
  append_range(arguments, extra);
  const auto types = map_to_vector(arguments, [](const Value* value) { return value->getType(); });
  builder
      .CreateCall(FunctionType::get(builder.getVoidTy(), types, false),
                  load_fixed(builder, builder.getPtrTy(), arguments[0], function), arguments)
      ->addFnAttr(Attribute::NoCallback);
  builder.SetInsertPoint(&*place.getPoint());
}

void add_to_private_run(IRBuilderBase& builder, Value* start, Value* terms) {
  Instruction* end = builder.CreateUnreachable();
  builder.SetInsertPoint(end);
  Type* number = builder.getInt64Ty();
  Value* address = builder.CreatePtrToInt(start, number);
  Value* index =
      builder.CreateAnd(builder.CreateUDiv(address, builder.getInt64(sizeof(abi::PrivateRun))), abi::private_runs - 1);
  Value* sums = private_table(builder);
  Value* claimed =
      load_field(builder, number, builder.CreateGEP(number, sums, index), offsetof(abi::PrivateSums, run_starts));
  call_seldom(builder, builder.CreateICmpNE(claimed, address), offsetof(abi::PrivateSums, claim_run), {address});
  Value* run =
      builder.CreateGEP(terms->getType(), field_address(builder, sums, offsetof(abi::PrivateSums, runs)), index);
  builder.CreateStore(builder.CreateAdd(builder.CreateLoad(terms->getType(), run), terms), run);
  builder.SetInsertPoint(end->getParent());
  end->eraseFromParent();
}

}  // namespace cuferry::lowering::cpu
