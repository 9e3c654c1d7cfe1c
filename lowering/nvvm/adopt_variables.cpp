// adopt-variables: in NVVM IR, a variable of the generic space is in global memory, the host can name and write every
// variable that is not internal, and an annotation makes one managed. This pass assumes such a module, and leaves
// variables that say all this as clang's do.
//
//   @status = global i32 0   ->   @status = addrspace(1) externally_initialized global i32 0
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

#include "abi/sections.hpp"
#include "lowering/kernels.hpp"
#include "lowering/nvvm/passes.hpp"

namespace cuferry::lowering::nvvm {
namespace {

// An annotation is a symbol, followed by pairs of a name and a value.
void mark_managed_variables(llvm::Module& module) {
  const llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
  if (!annotations) return;
  for (const llvm::MDNode* annotation : annotations->operands()) {
    const auto says_managed = [](const llvm::MDOperand& operand) { return operand.equalsStr("managed"); };
    if (llvm::none_of(annotation->operands(), [&](const auto& operand) { return operand && says_managed(operand); }))
      continue;
    if (auto* variable = llvm::mdconst::dyn_extract_or_null<llvm::GlobalVariable>(annotation->getOperand(0)))
      variable->setSection(llvm::StringRef(sections::managed));
  }
}

llvm::GlobalVariable* move_to_global_space(llvm::GlobalVariable& old) {
  auto* moved = new llvm::GlobalVariable(*old.getParent(), old.getValueType(), old.isConstant(), old.getLinkage(),
                                         old.hasInitializer() ? old.getInitializer() : nullptr, "", &old,
                                         llvm::GlobalValue::NotThreadLocal, global_space);
  moved->copyAttributesFrom(&old);
  moved->copyMetadata(&old, 0);
  moved->takeName(&old);
  old.replaceAllUsesWith(llvm::ConstantExpr::getAddrSpaceCast(moved, old.getType()));
  old.eraseFromParent();
  return moved;
}

}  // namespace

void adopt_variables(llvm::Module& module) {
  mark_managed_variables(module);
  for (llvm::GlobalVariable* variable : llvm::to_vector(llvm::make_pointer_range(module.globals()))) {
    if (variable->hasAppendingLinkage() || variable->getAddressSpace() == shared_space) continue;
    if (variable->getAddressSpace() == generic_space) variable = move_to_global_space(*variable);
    if (!variable->hasLocalLinkage() && !variable->isDeclaration()) variable->setExternallyInitialized(true);
  }
}

}  // namespace cuferry::lowering::nvvm
