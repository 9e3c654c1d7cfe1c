// export-kernel-names: a C or C++ file knows a kernel by its plain name, while clang gives the host's stub a name that
// starts with `__device_stub__`. This pass assumes that each stub is registered under its kernel's name. It leaves that
// name as an alias of the stub, unless the kernel is local to the file.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/registrations.hpp"

namespace cuferry::dialect {
namespace {

// A program that is not position-independent gives each name of a shared library's function an address of its own.
void register_alias_if_apart(llvm::CallBase& registration, llvm::GlobalAlias& alias) {
  llvm::Instruction* next = registration.getNextNode();
  llvm::Value* is_apart =
      llvm::IRBuilder<>(next).Insert(new llvm::ICmpInst(llvm::CmpInst::ICMP_NE, &alias, registration.getArgOperand(1)));
  llvm::Instruction* again = registration.clone();
  again->insertBefore(llvm::SplitBlockAndInsertIfThen(is_apart, next, /*Unreachable=*/false)->getIterator());
  again->setOperand(1, &alias);
}

}  // namespace

void export_kernel_names(llvm::Module& module) {
  for (llvm::CallBase* registration : kernel_registrations(module)) {
    auto* stub = llvm::cast<llvm::Function>(registration->getArgOperand(1));
    llvm::StringRef name;
    if (stub->hasLocalLinkage() || !llvm::getConstantStringInfo(registration->getArgOperand(2), name)) continue;
    if (module.getNamedValue(name)) continue;
    const auto linkage = stub->hasLinkOnceLinkage() ? llvm::GlobalValue::WeakODRLinkage : stub->getLinkage();
    llvm::GlobalAlias* alias = llvm::GlobalAlias::create(linkage, name, stub);
    alias->setVisibility(stub->getVisibility());
    alias->setDSOLocal(stub->isDSOLocal());
    if (!stub->isDSOLocal() && !stub->hasLinkOnceLinkage()) register_alias_if_apart(*registration, *alias);
  }
}

}  // namespace cuferry::dialect
