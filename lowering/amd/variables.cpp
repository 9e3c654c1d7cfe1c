// A variable cannot change its address space, so a new one takes its place.
#include "lowering/amd/variables.hpp"

#include <llvm/IR/Constants.h>

namespace cuferry::lowering::amd {

using namespace llvm;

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

}  // namespace cuferry::lowering::amd
