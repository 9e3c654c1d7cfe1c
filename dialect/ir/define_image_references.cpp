// define-image-references: clang leaves a texture or surface reference to NVIDIA's driver, as a variable with an
// annotation and no value, and copies its handle by an intrinsic. This pass assumes our own runtime, which stores an
// object's handle in the variable. It leaves an ordinary variable that the host can name, and loads from it.
//
//   @t = internal addrspace(1) global i64 undef     @t = addrspace(1) externally_initialized global i64 0
//   call i64 @llvm.nvvm.texsurf.handle.internal(@t)  load i64, ptr addrspace(1) @t
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"

namespace cuferry::dialect {
namespace {

llvm::GlobalVariable* image_reference_in(const llvm::MDNode& annotation) {
  if (annotation.getNumOperands() < 2) return nullptr;
  const llvm::MDOperand& kind = annotation.getOperand(1);
  if (!kind.equalsStr("texture") && !kind.equalsStr("surface")) return nullptr;
  return llvm::mdconst::dyn_extract_or_null<llvm::GlobalVariable>(annotation.getOperand(0));
}

}  // namespace

void define_image_references(llvm::Module& module) {
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (function.getIntrinsicID() != llvm::Intrinsic::nvvm_texsurf_handle_internal) continue;
    for (llvm::User* user : llvm::make_early_inc_range(function.users())) {
      auto* call = llvm::cast<llvm::CallInst>(user);
      call->replaceAllUsesWith(llvm::IRBuilder<>(call).CreateLoad(call->getType(), call->getArgOperand(0)));
      call->eraseFromParent();
    }
    function.eraseFromParent();
  }

  llvm::NamedMDNode* annotations = module.getNamedMetadata("nvvm.annotations");
  if (!annotations) return;
  const auto all = llvm::to_vector(annotations->operands());
  annotations->clearOperands();
  for (llvm::MDNode* annotation : all) {
    llvm::GlobalVariable* variable = image_reference_in(*annotation);
    if (!variable) {
      annotations->addOperand(annotation);
      continue;
    }
    if (variable->hasLocalLinkage()) variable->setLinkage(llvm::GlobalValue::ExternalLinkage);
    variable->setInitializer(llvm::Constant::getNullValue(variable->getValueType()));
    variable->setConstant(false);
    variable->setExternallyInitialized(true);
    variable->setAlignment(llvm::Align(sizeof(std::uint64_t)));
  }
}

}  // namespace cuferry::dialect
