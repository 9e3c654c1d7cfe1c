// place-variables: this pass assumes that every undefined shared array is the dynamic shared memory. It leaves every
// variable in an address space of the GPU's, one array of size zero for that memory, and the variables that the host
// can name exported.
#include <llvm/IR/Constants.h>

#include "abi/sections.hpp"
#include "lowering/amd/passes.hpp"
#include "lowering/amd/variables.hpp"
#include "lowering/common/passes.hpp"

namespace cuferry::lowering::amd {

using namespace llvm;

namespace {

// Programs cast dynamic shared memory to any type, whatever they declared.
constexpr Align dynamic_shared_alignment = Align::Constant<16>();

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
      const abi::VariableKind kind = variable->getSection() != StringRef(sections::managed)
                                         ? (space == constant_space ? abi::constant_variable : abi::global_variable)
                                     : variable->getInitializer()->isNullValue() ? abi::zeroed_managed_variable
                                                                                 : abi::managed_variable;
      const std::uint64_t size = module.getDataLayout().getTypeAllocSize(variable->getValueType());
      exported.push_back({variable->getName().str(), {.size = size, .kind = kind}});
    }
  }
  return exported;
}

}  // namespace cuferry::lowering::amd
