// The optimiser later dissolves the copies into the calls that filled them.
#include "lowering/portable/builtin_variables.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "lowering/primitives.hpp"

namespace cuferry::lowering {
namespace {

llvm::Value* make_copy(llvm::Function& function, Primitive primitive) {
  llvm::IRBuilder<> ir(function.getContext());
  ir.SetInsertPointPastAllocas(&function);
  ir.SetCurrentDebugLocation({});
  llvm::Value* copy = new llvm::AllocaInst(llvm::ArrayType::get(ir.getInt32Ty(), 3), 0, "", function.front().begin());
  for (const unsigned axis : {0, 1, 2}) {
    llvm::Value* value = ir.CreateCall(declare(*function.getParent(), primitive), ir.getInt32(axis));
    ir.CreateStore(value, ir.CreateConstInBoundsGEP1_32(ir.getInt32Ty(), copy, axis));
  }
  return copy;
}

void replace(llvm::GlobalVariable& variable, Primitive primitive, llvm::SetVector<llvm::Function*>& changed) {
  llvm::convertUsersOfConstantsToInstructions(&variable);
  llvm::DenseMap<llvm::Function*, llvm::Value*> copies;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* user = llvm::dyn_cast<llvm::Instruction>(use.getUser());
    if (!user) continue;
    llvm::Value*& copy = copies[user->getFunction()];
    if (!copy) copy = make_copy(*user->getFunction(), primitive);
    changed.insert(user->getFunction());
    if (llvm::isa<llvm::AddrSpaceCastInst>(user) && user->getType() == copy->getType()) {
      user->replaceAllUsesWith(copy);
      user->eraseFromParent();
    } else {
      use.set(llvm::IRBuilder<>(user).CreateAddrSpaceCast(copy, variable.getType()));
    }
  }
}

// A function that returns a reference to its copy is inlined, so that the copy lives on in the caller.
void inline_reference_returners(llvm::SetVector<llvm::Function*>& functions) {
  for (std::size_t i = 0; i < functions.size(); ++i) {
    llvm::Function* function = functions[i];
    if (function->getAttributes().getRetDereferenceableBytes() == 0) continue;
    for (llvm::User* user : llvm::to_vector(function->users())) {
      auto* call = llvm::dyn_cast<llvm::CallInst>(user);
      if (!call || call->getCalledFunction() != function || call->getFunction() == function) continue;
      functions.insert(call->getFunction());
      llvm::InlineFunctionInfo info;
      llvm::InlineFunction(*call, info, false, nullptr, /*InsertLifetime=*/false);
    }
  }
}

}  // namespace

void replace_builtin_variables(llvm::Module& module) {
  llvm::SetVector<llvm::Function*> changed;
  for (const auto& [name, primitive] : {std::pair{"threadIdx", Primitive::thread_index},
                                        {"blockIdx", Primitive::block_index},
                                        {"blockDim", Primitive::block_size},
                                        {"gridDim", Primitive::grid_size}}) {
    llvm::GlobalVariable* variable = module.getNamedGlobal(name);
    if (variable && variable->isDeclaration()) replace(*variable, primitive, changed);
  }
  inline_reference_returners(changed);
}

}  // namespace cuferry::lowering
