// Markers and field accesses.
#include "lowering/cpu/gang.hpp"

#include <llvm/IR/Module.h>

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

StringRef name_of(Marker marker) {
  return marker == Marker::gang ? "cpu.gang" : marker == Marker::lane ? "cpu.lane" : "cpu.suspend";
}

}  // namespace

CallInst* emit_marker(IRBuilderBase& builder, Marker marker, ArrayRef<Value*> arguments) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Function* function = module.getFunction(name_of(marker));
  if (!function) {
    Type* word = builder.getInt32Ty();
    FunctionType* type = marker == Marker::suspend ? FunctionType::get(builder.getVoidTy(), {word}, false)
                         : marker == Marker::lane  ? FunctionType::get(word, false)
                                                   : FunctionType::get(builder.getPtrTy(), false);
    function = Function::Create(type, GlobalValue::ExternalLinkage, name_of(marker), module);
    function->setDoesNotThrow();
    if (marker != Marker::suspend) {
      function->setDoesNotAccessMemory();
      function->setWillReturn();
    }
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
