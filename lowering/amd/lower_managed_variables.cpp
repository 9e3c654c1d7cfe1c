// lower-managed-variables: a managed variable lives in memory that the runtime allocates. This pass assumes that
// place-variables has listed them, and that the runtime sets their addresses before any launch. It leaves a pointer in
// place of each, its initial value under another name, and a kernel that finishes the initial values which hold such an
// address.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/ReplaceConstant.h>

#include "abi/sections.hpp"
#include "lowering/amd/conventions.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/variables.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

bool holds_managed_address(const Constant& value) {
  if (const auto* global = dyn_cast<GlobalValue>(&value)) return global->getSection() == StringRef(sections::managed);
  return any_of(value.operands(), [](const Use& part) { return holds_managed_address(*cast<Constant>(part)); });
}

// Emits a store for each managed address in `value`, which lies at `address`.
void store_managed_addresses(IRBuilder<>& builder, Constant* value, Value* address) {
  if (!holds_managed_address(*value)) return;
  if (!isa<ConstantAggregate>(value)) {
    builder.CreateAlignedStore(value, address, Align(1));
    return;
  }
  for (const Use& part : value->operands()) {
    store_managed_addresses(builder, cast<Constant>(part),
                            builder.CreateConstGEP2_32(value->getType(), address, 0, part.getOperandNo()));
  }
}

Function* write_initializer(Module& module) {
  SmallVector<GlobalVariable*> holders;
  for (GlobalVariable& variable : module.globals()) {
    if (variable.hasInitializer() && holds_managed_address(*variable.getInitializer())) holders.push_back(&variable);
  }
  if (holders.empty()) return nullptr;
  IRBuilder<> builder(module.getContext());
  Function* kernel = Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::ExternalLinkage,
                                      abi::initializer_kernel, module);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", kernel));
  for (GlobalVariable* holder : holders) {
    GlobalVariable& writable = move_to_space(*holder, global_space);
    writable.setConstant(false);
    writable.setExternallyInitialized(true);
    store_managed_addresses(builder, writable.getInitializer(), &writable);
  }
  builder.CreateRetVoid();
  return kernel;
}

void read_through(GlobalVariable& pointer, GlobalVariable& variable) {
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function*, LoadInst*> addresses;
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (!user) continue;
    LoadInst*& address = addresses[user->getFunction()];
    if (!address) {
      BasicBlock& entry = user->getFunction()->getEntryBlock();
      address = IRBuilder<>(&entry, entry.begin()).CreateLoad(variable.getType(), &pointer);
      address->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(pointer.getContext(), {}));
    }
    use.set(address);
  }
  // What is left is in initial values, which the initializer overwrites.
  variable.replaceAllUsesWith(Constant::getNullValue(variable.getType()));
}

}  // namespace

void lower_managed_variables(Module& module, Contents& contents) {
  Function* initializer = write_initializer(module);
  for (const auto& [name, record] : contents.variables) {
    if (record.kind != abi::managed_variable && record.kind != abi::zeroed_managed_variable) continue;
    GlobalVariable& variable = *module.getNamedGlobal(name);
    variable.setName(name + abi::initial_value_suffix);
    variable.setSection("");
    GlobalVariable& pointer =
        *new_variable(module, variable.getType(), Constant::getNullValue(variable.getType()), name, global_space);
    export_symbol(pointer);
    read_through(pointer, variable);
    if (record.kind == abi::zeroed_managed_variable) variable.eraseFromParent();
  }
  if (!initializer) return;
  adapt_kernel(*initializer, {}, 1, 0);
  contents.needs |= abi::needs_initializer;
}

}  // namespace cuferry::lowering::amd
