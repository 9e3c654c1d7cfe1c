// add-gang-parameter: the running gang is handed from function to function as one more, last, parameter. Every
// definition gets it, so that all function pointers agree. This pass assumes that a call through a pointer reaches
// device code unless it is marked nocallback. It leaves no marker for the gang, and none of the promises that stop
// being true once a function reads its gang or returns in order to suspend.
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/Module.h>

#include "lowering/cpu/analysis/effects.hpp"
#include "lowering/cpu/ir/gang.hpp"
#include "lowering/cpu/lower/passes.hpp"
#include "lowering/functions.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

namespace {

FunctionType* with_gang(const FunctionType& type) {
  SmallVector<Type*> parameters(type.params());
  parameters.push_back(PointerType::getUnqual(type.getContext()));
  return FunctionType::get(type.getReturnType(), parameters, false);
}

AttributeList without_promises(LLVMContext& context, AttributeList attributes, unsigned parameters) {
  AttributeMask broken;
  for (const Attribute::AttrKind kind :
       {Attribute::Memory, Attribute::NoReturn, Attribute::Speculatable, Attribute::Convergent, Attribute::NoAlias,
        Attribute::Captures, Attribute::Returned, Attribute::NonNull, Attribute::Dereferenceable, Attribute::Range,
        Attribute::NoFPClass, Attribute::Initializes, Attribute::DeadOnUnwind, Attribute::DeadOnReturn}) {
    broken.addAttribute(kind);
  }
  attributes = attributes.removeFnAttributes(context, broken).removeRetAttributes(context, broken);
  for (unsigned i = 0; i < parameters; ++i) attributes = attributes.removeParamAttributes(context, i, broken);
  return attributes;
}

void pass_gang(CallInst& call, Value* gang) {
  SmallVector<Value*> arguments(call.args());
  const auto other = call.getOperandBundle(gang_bundle);
  arguments.push_back(other ? other->Inputs[0].get() : gang);
  CallInst* longer =
      IRBuilder<>(&call).CreateCall(with_gang(*call.getFunctionType()), call.getCalledOperand(), arguments);
  longer->setAttributes(without_promises(call.getContext(), call.getAttributes(), call.arg_size()));
  longer->setCallingConv(call.getCallingConv());
  replace_instruction(call, longer);
}

}  // namespace

void add_gang_parameter(Module& module, std::vector<Kernel>& kernels) {
  const SmallVector<Function*> defined = definitions(module);
  DenseMap<Function*, Function*> successors;
  for (Function* old : defined) {
    Function* function = move_body(*old, with_gang(*old->getFunctionType()));
    function->setAttributes(without_promises(module.getContext(), old->getAttributes(), old->arg_size()));
    function->setCallingConv(old->getCallingConv());
    for (auto [from, to] : zip(old->args(), function->args())) from.replaceAllUsesWith(&to);
    old->replaceAllUsesWith(function);
    successors[old] = function;
  }
  for (Kernel& kernel : kernels) {
    for (Variant* variant : kernel.variants()) {
      variant->function = successors.lookup(variant->function);
    }
  }
  for (Function* old : defined) {
    Function& function = *successors[old];
    old->eraseFromParent();
    Value* gang = function.getArg(function.arg_size() - 1);
    for (CallInst* call : instructions_of<CallInst>(function)) {
      const auto* callee = dyn_cast<Function>(call->getCalledOperand());
      if (is_marker(*call, Marker::gang)) {
        replace_instruction(*call, gang);
      } else if (callee ? !callee->isDeclaration() : is_indirect(*call)) {
        pass_gang(*call, gang);
      }
    }
  }
}

}  // namespace cuferry::lowering::cpu
