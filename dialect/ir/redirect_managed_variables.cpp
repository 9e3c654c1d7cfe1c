// redirect-managed-variables: the host's address of a __managed__ variable is known only once its module is loaded.
// This pass assumes that such variables are marked with their section. It leaves none of them: each use calls an
// accessor, and a global that was initialised with such an address is filled by a constructor.
//
//   load i32, ptr @total   ->   load i32, ptr (call ptr @__cuferry_managed_total())
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/sections.hpp"
#include "dialect/ir/passes.hpp"
#include "dialect/ir/stop.hpp"

namespace cuferry::dialect {
namespace {

llvm::CallBase* find_registration(llvm::GlobalVariable& variable) {
  for (llvm::User* user : variable.users()) {
    auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call && call->getCalledOperand()->getName() == "__cudaRegisterVar") return call;
  }
  return nullptr;
}

// Registers `slot`, where the runtime puts the variable's address, in the place of the variable.
void register_slot(llvm::CallBase& registration, llvm::GlobalVariable& slot, llvm::GlobalVariable& handle) {
  registration.setCalledFunction(
      registration.getModule()->getOrInsertFunction("__cudaRegisterManagedVar", registration.getFunctionType()));
  registration.setArgOperand(1, &slot);
  llvm::IRBuilder<>(&registration).CreateStore(registration.getArgOperand(0), &handle);
}

// The module is loaded at the first use of one of its managed variables.
void define_accessor(llvm::Function& accessor, llvm::GlobalVariable& variable) {
  llvm::Module& module = *variable.getParent();
  llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", &accessor));
  llvm::PointerType* pointer = builder.getPtrTy();
  const auto companion = [&](llvm::StringRef suffix) {
    auto* global = new llvm::GlobalVariable(module, pointer, /*isConstant=*/false, variable.getLinkage(),
                                            llvm::ConstantPointerNull::get(pointer), accessor.getName() + "." + suffix);
    if (!global->hasLocalLinkage()) global->setVisibility(llvm::GlobalValue::HiddenVisibility);
    return global;
  };
  llvm::GlobalVariable* slot = companion("slot");
  llvm::GlobalVariable* handle = companion("handle");
  if (llvm::CallBase* registration = find_registration(variable)) register_slot(*registration, *slot, *handle);

  const auto block = [&] { return llvm::BasicBlock::Create(module.getContext(), "", &accessor); };
  llvm::BasicBlock* load_module = block();
  llvm::BasicBlock* fail = block();
  llvm::BasicBlock* done = block();
  builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(pointer, slot)), load_module, done);
  builder.SetInsertPoint(load_module);
  builder.CreateCall(module.getOrInsertFunction("__cudaInitModule", builder.getInt8Ty(), pointer),
                     builder.CreateLoad(pointer, handle));
  builder.CreateCondBr(builder.CreateIsNull(builder.CreateLoad(pointer, slot)), fail, done);
  builder.SetInsertPoint(fail);
  stop_host(builder, "a __managed__ variable was used, but its device code could not be loaded");
  builder.SetInsertPoint(done);
  builder.CreateRet(builder.CreateLoad(pointer, slot));
  accessor.setLinkage(variable.getLinkage());
  accessor.setUWTableKind(llvm::UWTableKind::Default);
}

// Other objects reach an `extern` variable through the accessor of the one that defines it.
llvm::Function& make_accessor(llvm::GlobalVariable& variable) {
  auto* type = llvm::FunctionType::get(variable.getType(), /*isVarArg=*/false);
  auto* accessor = llvm::Function::Create(type, llvm::GlobalValue::ExternalLinkage,
                                          "__cuferry_managed_" + variable.getName(), variable.getParent());
  // The result never changes, so a loop needs only one call.
  accessor->setDoesNotAccessMemory();
  accessor->setDoesNotThrow();
  accessor->setWillReturn();
  accessor->addFnAttr(llvm::Attribute::NoInline);
  if (!variable.isDeclaration()) define_accessor(*accessor, variable);
  return *accessor;
}

// Stores a constant piece by piece, since only an address that is a whole operand can be replaced later.
void store_constant(llvm::IRBuilder<>& builder, llvm::Constant* value, llvm::Value* place) {
  if (!llvm::isa<llvm::ConstantStruct, llvm::ConstantArray>(value)) {
    builder.CreateAlignedStore(value, place, llvm::Align(1));
    return;
  }
  for (unsigned i = 0; i < value->getNumOperands(); ++i) {
    store_constant(builder, value->getAggregateElement(i), builder.CreateConstGEP2_32(value->getType(), place, 0, i));
  }
}

// The address is known only at run time, so a global whose initializer holds it is filled by a constructor.
void initialize_holders_at_run_time(llvm::GlobalVariable& variable) {
  llvm::SmallSetVector<llvm::User*, 8> users(variable.user_begin(), variable.user_end());
  for (size_t i = 0; i < users.size(); ++i) {
    if (llvm::isa<llvm::ConstantExpr, llvm::ConstantAggregate>(users[i])) users.insert_range(users[i]->users());
  }
  llvm::Module& module = *variable.getParent();
  for (llvm::User* user : users) {
    auto* holder = llvm::dyn_cast<llvm::GlobalVariable>(user);
    if (!holder || holder->getName().starts_with("llvm.")) continue;
    auto* type = llvm::FunctionType::get(llvm::Type::getVoidTy(module.getContext()), /*isVarArg=*/false);
    auto* constructor = llvm::Function::Create(type, llvm::GlobalValue::InternalLinkage, "__cuferry_fill", module);
    llvm::IRBuilder<> builder(llvm::BasicBlock::Create(module.getContext(), "", constructor));
    store_constant(builder, holder->getInitializer(), holder);
    builder.CreateRetVoid();
    holder->setInitializer(llvm::Constant::getNullValue(holder->getValueType()));
    holder->setConstant(false);
    llvm::appendToGlobalCtors(module, constructor, managed_address_priority);
  }
}

void redirect(llvm::GlobalVariable& variable) {
  llvm::Function& accessor = make_accessor(variable);
  llvm::removeFromUsedLists(*variable.getParent(), [&](llvm::Constant* used) { return used == &variable; });
  initialize_holders_at_run_time(variable);
  variable.removeDeadConstantUsers();
  llvm::convertUsersOfConstantsToInstructions({&variable});
  llvm::DenseMap<llvm::BasicBlock*, llvm::Value*> addresses;
  for (llvm::Use& use : llvm::make_early_inc_range(variable.uses())) {
    auto* phi = llvm::dyn_cast<llvm::PHINode>(use.getUser());
    llvm::BasicBlock* block =
        phi ? phi->getIncomingBlock(use) : llvm::cast<llvm::Instruction>(use.getUser())->getParent();
    llvm::Value*& address = addresses[block];
    if (!address) address = llvm::IRBuilder<>(block, block->getFirstNonPHIOrDbgOrAlloca()).CreateCall(&accessor);
    use.set(address);
  }
  variable.eraseFromParent();
}

}  // namespace

void redirect_managed_variables(llvm::Module& module) {
  for (llvm::GlobalVariable& variable : llvm::make_early_inc_range(module.globals())) {
    if (variable.getSection() == llvm::StringRef(sections::managed)) redirect(variable);
  }
}

}  // namespace cuferry::dialect
