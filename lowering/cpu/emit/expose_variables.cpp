// expose-variables: the host may read and write device variables between launches. This pass assumes that the optimiser
// has not run. It leaves global and constant variables in ordinary memory, and those that the host can name external,
// so that nothing assumes their values, and marked for write-descriptor.
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <string>

#include "lowering/cpu/emit/passes.hpp"
#include "lowering/cpu/ir/gang.hpp"

namespace cuferry::lowering::cpu {

using namespace llvm;

void expose_variables(Module& module) {
  for (GlobalVariable& old : make_early_inc_range(module.globals())) {
    const auto space = static_cast<abi::Space>(old.getAddressSpace());
    if (old.isDeclaration() || (space != abi::Space::global && space != abi::Space::constant)) continue;
    const bool exposed = old.isExternallyInitialized() || !old.hasLocalLinkage();
    auto* variable = new GlobalVariable(module, old.getValueType(), old.isConstant(), old.getLinkage(),
                                        old.getInitializer(), "", nullptr, GlobalValue::NotThreadLocal, 0);
    variable->copyAttributesFrom(&old);
    variable->copyMetadata(&old, 0);
    variable->takeName(&old);
    if (exposed) {
      variable->setLinkage(GlobalValue::ExternalLinkage);
      variable->addAttribute(space_attribute, std::to_string(old.getAddressSpace()));
    }
    old.replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(variable, old.getType()));
    old.eraseFromParent();
  }
  removeFromUsedLists(module, [](Constant*) { return true; });
}

}  // namespace cuferry::lowering::cpu
