// Markers and field accesses.
#include "lowering/cpu/ir/gang.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <array>

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

StringRef name_of(Marker marker) {
  constexpr std::array names{"cpu.gang",         "cpu.lane",      "cpu.suspend", "cpu.others_converge",
                             "cpu.holds_in_all", "cpu.all_active"};
  return names[static_cast<std::size_t>(marker)];
}

}  // namespace

CallInst* emit_marker(IRBuilderBase& builder, Marker marker, ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Function* function = module.getFunction(name_of(marker));
  if (!function) {
    const std::array<Type*, 6> results{builder.getPtrTy(),  builder.getInt32Ty(), builder.getVoidTy(),
                                       builder.getInt1Ty(), builder.getInt1Ty(),  builder.getVoidTy()};
    const SmallVector<Type*> parameters(arguments.size(), builder.getInt32Ty());
    auto* type = FunctionType::get(results[static_cast<std::size_t>(marker)], parameters, false);
    function = Function::Create(type, GlobalValue::ExternalLinkage, name_of(marker), module);
    function->setDoesNotThrow();
    if (marker != Marker::suspend && marker != Marker::others_converge) function->setDoesNotAccessMemory();
    if (marker == Marker::gang || marker == Marker::lane) function->setWillReturn();
    if (marker == Marker::holds_in_all || marker == Marker::all_active) function->setConvergent();
  }
  return builder.CreateCall(function, arguments);
}

bool is_marker(const Value& value, Marker marker) {
  const auto* call = dyn_cast<CallInst>(&value);
  return call && call->getCalledFunction() && call->getCalledFunction()->getName() == name_of(marker);
}

Value* field_address(IRBuilderBase& builder, Value* record, std::size_t offset) {
  return offset ? builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), record, offset) : record;
}

Value* load_field(IRBuilderBase& builder, Type* type, Value* record, std::size_t offset) {
  return builder.CreateLoad(type, field_address(builder, record, offset));
}

void store_field(IRBuilderBase& builder, Value* value, Value* record, std::size_t offset) {
  builder.CreateStore(value, field_address(builder, record, offset));
}

Value* load_fixed(IRBuilderBase& builder, Type* type, Value* record, std::size_t offset) {
  auto* load = cast<LoadInst>(load_field(builder, type, record, offset));
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(builder.getContext(), {}));
  return load;
}

std::optional<std::size_t> gang_field_in(const Value& value) {
  const auto* load = dyn_cast<LoadInst>(&value);
  if (!load) return std::nullopt;
  APInt offset(load->getDataLayout().getIndexTypeSizeInBits(load->getPointerOperandType()), 0);
  const Value* record =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true);
  return is_marker(*record, Marker::gang) ? std::optional(offset.getZExtValue()) : std::nullopt;
}

Value* current_block(IRBuilderBase& builder) {
  return load_fixed(builder, builder.getPtrTy(), emit_marker(builder, Marker::gang), offsetof(abi::Gang, block));
}

Value* thread_rank(IRBuilderBase& builder) {
  Value* first =
      load_fixed(builder, builder.getInt32Ty(), emit_marker(builder, Marker::gang), offsetof(abi::Gang, rank));
  return builder.CreateNSWAdd(first, emit_marker(builder, Marker::lane));
}

void emit_abandon(IRBuilderBase& builder, abi::Fault fault) {
  Value* block = current_block(builder);
  auto* type = FunctionType::get(builder.getVoidTy(), {builder.getPtrTy(), builder.getInt32Ty()}, false);
  Value* abandon = load_fixed(builder, builder.getPtrTy(), block, offsetof(abi::Block, abandon));
  CallInst* call = builder.CreateCall(type, abandon, {block, builder.getInt32(static_cast<std::uint32_t>(fault))});
  call->addFnAttr(Attribute::NoCallback);
  call->addFnAttr(Attribute::Cold);
  call->setDoesNotReturn();
}

void emit_prefetch(IRBuilderBase& builder, Value* address, unsigned bytes_ahead) {
  // For reading, into every level of the data cache.
  builder.CreateIntrinsic(Intrinsic::prefetch, {address->getType()},
                          {builder.CreatePtrAdd(address, builder.getInt64(bytes_ahead)), builder.getInt32(0),
                           builder.getInt32(3), builder.getInt32(1)});
}

// On a path of its own back to the header, so that a loop that ends at once does not suspend.
void suspend_on_back_edge(BasicBlock* header, BasicBlock* latch, std::uint32_t wait, unsigned period) {
  BasicBlock* back = SplitBlockPredecessors(header, latch, "");
  IRBuilder<> builder(back->getTerminator());
  if (period > 1) {
    PHINode* iterations = PHINode::Create(builder.getInt32Ty(), 2, "", header->begin());
    Value* next = builder.CreateAdd(iterations, builder.getInt32(1));
    for (BasicBlock* from : predecessors(header))
      iterations->addIncoming(from == back ? next : builder.getInt32(0), from);
    Value* due = builder.CreateIsNull(builder.CreateAnd(next, period - 1));
    MDNode* seldom = MDBuilder(header->getContext()).createUnlikelyBranchWeights();
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(due, back->getTerminator(), false, seldom));
  }
  emit_marker(builder, Marker::suspend, builder.getInt32(wait));
}

Function* move_body(Function& old, FunctionType* type) {
  Function* moved = Function::Create(type, GlobalValue::InternalLinkage, "", old.getParent());
  moved->takeName(&old);
  moved->addFnAttrs(AttrBuilder(old.getContext(), old.getAttributes().getFnAttrs()));
  moved->setSubprogram(old.getSubprogram());
  old.setSubprogram(nullptr);
  moved->splice(moved->begin(), &old);
  return moved;
}

}  // namespace cuferry::lowering::cpu
