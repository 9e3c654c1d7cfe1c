// Device variables: where they live, and how the host finds them.
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "abi/sections.hpp"
#include "lowering/amd/passes.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

constexpr StringRef managed_section = sections::managed;

// Programs cast dynamic shared memory to any type, whatever they declared.
constexpr Align dynamic_shared_alignment = Align::Constant<16>();

GlobalVariable* new_variable(Module& module, Type* type, Constant* value, const Twine& name, unsigned space) {
  return new GlobalVariable(module, type, false, GlobalValue::ExternalLinkage, value, name, nullptr,
                            GlobalValue::NotThreadLocal, space);
}

GlobalVariable& move_to_space(GlobalVariable& old, unsigned space) {
  if (old.getAddressSpace() == space) return old;
  GlobalVariable* moved = new_variable(*old.getParent(), old.getValueType(),
                                       old.isDeclaration() ? nullptr : old.getInitializer(), "", space);
  moved->setConstant(old.isConstant());
  moved->setLinkage(old.getLinkage());
  moved->copyAttributesFrom(&old);
  moved->copyMetadata(&old, 0);
  moved->takeName(&old);
  old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(moved, old.getType()));
  old.eraseFromParent();
  return *moved;
}

void export_symbol(GlobalVariable& variable) {
  variable.setLinkage(GlobalValue::ExternalLinkage);
  variable.setVisibility(GlobalValue::ProtectedVisibility);
  variable.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
  variable.setExternallyInitialized(true);
}

// LLVM tells dynamic shared memory by its size of zero.
void declare_dynamic_shared(Module& module) {
  Align alignment = dynamic_shared_alignment;
  for (const GlobalVariable& variable : module.globals()) {
    if (variable.getAddressSpace() == shared_space && variable.isDeclaration()) {
      alignment = std::max(alignment, variable.getAlign().valueOrOne());
    }
  }
  GlobalVariable* merged = merge_dynamic_shared(module);
  if (!merged) return;
  GlobalVariable* memory = new_variable(module, ArrayType::get(Type::getInt8Ty(module.getContext()), 0), nullptr,
                                        "dynamic.shared", shared_space);
  memory->setAlignment(alignment);
  merged->replaceAllUsesWith(memory);
  merged->eraseFromParent();
}

bool holds_managed_address(const Constant& value) {
  if (const auto* global = dyn_cast<GlobalValue>(&value)) return global->getSection() == managed_section;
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

std::vector<Variable> place_variables(Module& module) {
  declare_dynamic_shared(module);
  std::vector<Variable> exported;
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
    const unsigned space = variable->getAddressSpace();
    if (variable->hasAppendingLinkage()) {
      variable->eraseFromParent();
    } else if (space == generic_space) {
      move_to_space(*variable, variable->isConstant() ? constant_space : global_space);
    } else if (space == shared_space) {
      if (!variable->isDeclaration()) variable->setInitializer(UndefValue::get(variable->getValueType()));
    } else if (!variable->isDeclaration() && (variable->isExternallyInitialized() || !variable->hasLocalLinkage())) {
      export_symbol(*variable);
      const abi::VariableKind kind = variable->getSection() != managed_section
                                         ? (space == constant_space ? abi::constant_variable : abi::global_variable)
                                     : variable->getInitializer()->isNullValue() ? abi::zeroed_managed_variable
                                                                                 : abi::managed_variable;
      const std::uint64_t size = module.getDataLayout().getTypeAllocSize(variable->getValueType());
      exported.push_back({variable->getName().str(), {.size = size, .kind = kind}});
    }
  }
  return exported;
}

Function* redirect_managed_variables(Module& module, const std::vector<Variable>& variables) {
  Function* initializer = write_initializer(module);
  for (const auto& [name, record] : variables) {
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
  return initializer;
}

}  // namespace cuferry::lowering::amd
