// The stack and the calling conventions. NVPTX has its stack in the generic address space, and AMD's GPUs do not.
#include "lowering/amd/conventions.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "abi/amd_bundle.h"
#include "lowering/amd/support.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// `old` may have uses in debug information, which wants the variable itself.
void use_stack_variable(Value& old, AllocaInst& variable, IRBuilder<>& builder) {
  for (DbgVariableRecord* record : findDVRDeclares(&old)) record->replaceVariableLocationOp(&old, &variable);
  for (User* user : make_early_inc_range(old.users())) {
    auto* marker = dyn_cast<LifetimeIntrinsic>(user);
    if (!marker) continue;
    if (isa<AllocaInst>(old))
      IRBuilder<>(marker).CreateIntrinsic(marker->getIntrinsicID(), variable.getType(), &variable);
    marker->eraseFromParent();
  }
  old.replaceAllUsesWith(builder.CreateAddrSpaceCast(&variable, old.getType()));
}

// The optimiser drops the copy again if it is only read.
void use_own_copy(Argument& parameter, Argument& source, Align alignment) {
  BasicBlock& entry = source.getParent()->getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  builder.SetCurrentDebugLocation({});
  AllocaInst* copy = builder.CreateAlloca(parameter.getParamByValType());
  copy->setAlignment(alignment);
  use_stack_variable(parameter, *copy, builder);
  builder.CreateMemCpy(copy, alignment, &source, alignment,
                       entry.getDataLayout().getTypeAllocSize(copy->getAllocatedType()));
}

// These name memory on the stack, and must not stand on generic pointers.
AttributeList without_stack_attributes(AttributeList attributes, unsigned parameters, LLVMContext& context) {
  for (unsigned i = 0; i < parameters; ++i) {
    for (const Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet}) {
      attributes = attributes.removeParamAttribute(context, i, kind);
    }
  }
  return attributes;
}

void move_stack(Function& function) {
  for (AllocaInst* old : instructions_of<AllocaInst>(function)) {
    if (old->getAddressSpace() == local_space) continue;
    IRBuilder<> builder(old);
    AllocaInst* moved = builder.CreateAlloca(old->getAllocatedType(), old->getArraySize());
    moved->setAlignment(old->getAlign());
    use_stack_variable(*old, *moved, builder);
    old->eraseFromParent();
  }
  for (CallBase* call : instructions_of<CallBase>(function)) {
    call->setAttributes(without_stack_attributes(call->getAttributes(), call->arg_size(), call->getContext()));
  }
}

void read_grid_constants_in_place(Function& kernel, const KernelFacts& facts) {
  for (auto [parameter, place] : zip(kernel.args(), facts.parameters)) {
    Value* constant = release_grid_constant(parameter);
    if (!constant) continue;
    IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().begin());
    builder.SetCurrentDebugLocation({});
    Value* all = call_intrinsic(builder, "llvm.amdgcn.kernarg.segment.ptr");
    Value* own = builder.CreateInBoundsPtrAdd(all, builder.getInt64(place.offset));
    constant->replaceAllUsesWith(builder.CreateAddrSpaceCast(own, constant->getType()));
  }
}

// The device library keeps that parameter where every function finds it.
void begin_requests(Function& kernel, Argument& requests) {
  IRBuilder<> builder(&kernel.getEntryBlock(), kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  builder.SetCurrentDebugLocation({});
  builder.CreateCall(
      kernel.getParent()->getOrInsertFunction("__cuferry_begin_requests", builder.getVoidTy(), builder.getPtrTy()),
      builder.CreateAddrSpaceCast(&requests, builder.getPtrTy()));
}

}  // namespace

void adapt_function(Function& function) {
  move_stack(function);
  for (Argument& parameter : function.args()) {
    if (parameter.hasByValAttr()) use_own_copy(parameter, parameter, parameter.getParamAlign().valueOrOne());
  }
  function.setAttributes(
      without_stack_attributes(function.getAttributes(), function.arg_size(), function.getContext()));
}

void adapt_kernel(Function& kernel, const KernelFacts& facts, unsigned launch_bound, std::uint32_t needs) {
  LLVMContext& context = kernel.getContext();
  read_grid_constants_in_place(kernel, facts);
  move_stack(kernel);
  SmallVector<Type*> types;
  for (const Argument& parameter : kernel.args()) {
    Type* type = parameter.getType();
    types.push_back(type->isPointerTy()
                        ? PointerType::get(context, parameter.hasByValAttr() ? constant_space : global_space)
                        : type);
  }
  if (needs & cuferry::amd::needs_requests) types.push_back(PointerType::get(context, global_space));
  if (needs & cuferry::amd::needs_launch_kind) types.push_back(Type::getInt64Ty(context));
  Function* adapted = Function::Create(FunctionType::get(kernel.getReturnType(), types, false),
                                       GlobalValue::ExternalLinkage, "", kernel.getParent());
  adapted->takeName(&kernel);
  adapted->setAttributes(without_stack_attributes(kernel.getAttributes(), types.size(), context));
  adapted->copyMetadata(&kernel, 0);
  adapted->splice(adapted->end(), &kernel);
  adapted->setCallingConv(CallingConv::AMDGPU_KERNEL);
  adapted->setVisibility(GlobalValue::ProtectedVisibility);
  // The lower number reaches no code and no metadata. The scheduler saves registers only for as many waves as fit at
  // one end of this range, and with blocks of one thread, or of 1024, few do.
  adapted->addFnAttr("amdgpu-flat-work-group-size",
                     (Twine(divideCeil(launch_bound, 2)) + "," + Twine(launch_bound)).str());
  adapted->addFnAttr("uniform-work-group-size", "true");
  // LLVM asks HIP for all of these where it cannot see every callee. Nothing of ours uses them, and on a bus without
  // atomics HIP refuses a kernel that asks for the first.
  for (const char* unused : {"hostcall-ptr", "heap-ptr", "default-queue", "completion-action", "multigrid-sync-arg"}) {
    adapted->addFnAttr(std::string("amdgpu-no-") + unused);
  }
  if (needs & cuferry::amd::needs_requests) begin_requests(*adapted, *adapted->getArg(kernel.arg_size()));

  for (auto [old, parameter, place] : zip(kernel.args(), adapted->args(), facts.parameters)) {
    if (old.hasByValAttr()) {
      parameter.addAttr(Attribute::getWithByRefType(context, old.getParamByValType()));
      parameter.addAttr(Attribute::getWithAlignment(context, place.alignment));
      use_own_copy(old, parameter, place.alignment);
    } else {
      IRBuilder<> builder(&adapted->getEntryBlock(), adapted->getEntryBlock().begin());
      builder.SetCurrentDebugLocation({});
      old.replaceAllUsesWith(builder.CreateAddrSpaceCast(&parameter, old.getType()));
    }
  }
  kernel.replaceAllUsesWith(adapted);
  kernel.eraseFromParent();
}

}  // namespace cuferry::lowering::amd
