// resolve-name-expressions: NVRTC's callers ask for kernels and variables by expressions such as `scale<float>`. The
// driver has made each the initial value of a variable of its own, so that clang has instantiated it. This pass assumes
// the module of one file. It leaves none of those variables, what they pointed at visible to the host, and the names of
// that in the module's metadata, in the order of the expressions.
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/jit_messages.hpp"
#include "lowering/diagnostics.hpp"
#include "lowering/kernels.hpp"
#include "lowering/portable/passes.hpp"

namespace cuferry::lowering {
namespace {

constexpr llvm::StringLiteral names_metadata = "cuferry.lowered.names";

// Null unless the host could look it up.
llvm::GlobalValue* named_entity(llvm::GlobalVariable& expression) {
  llvm::Value* value = expression.hasInitializer() ? expression.getInitializer()->stripPointerCasts() : nullptr;
  if (auto* function = llvm::dyn_cast_or_null<llvm::Function>(value))
    return function->getCallingConv() == llvm::CallingConv::PTX_Kernel ? function : nullptr;
  auto* variable = llvm::dyn_cast_or_null<llvm::GlobalVariable>(value);
  if (!variable || (variable->getAddressSpace() != global_space && variable->getAddressSpace() != constant_space))
    return nullptr;
  variable->setExternallyInitialized(true);
  return variable;
}

}  // namespace

void resolve_name_expressions(llvm::Module& module) {
  llvm::LLVMContext& context = module.getContext();
  for (unsigned index = 0;; ++index) {
    llvm::GlobalVariable* expression =
        module.getNamedGlobal(std::string(jit::expression_prefix) + std::to_string(index));
    if (!expression) return;
    llvm::GlobalValue* entity = named_entity(*expression);
    if (!entity) {
      llvm::errs() << "__nv_name_map(" << index + 1
                   << "): error: a name expression must be the address of a __global__ function, or of a __device__ or "
                      "__constant__ variable\n";
      throw Failure("", Status::source_error);
    }
    if (entity->hasLocalLinkage()) entity->setLinkage(llvm::GlobalValue::ExternalLinkage);
    module.getOrInsertNamedMetadata(names_metadata)
        ->addOperand(llvm::MDNode::get(context, llvm::MDString::get(context, entity->getName())));
    llvm::removeFromUsedLists(module, [&](llvm::Constant* used) { return used->stripPointerCasts() == expression; });
    expression->removeDeadConstantUsers();
    if (expression->use_empty()) expression->eraseFromParent();
  }
}

std::string lowered_names(const llvm::Module& module) {
  std::string lines;
  if (const llvm::NamedMDNode* names = module.getNamedMetadata(names_metadata)) {
    for (const llvm::MDNode* name : names->operands())
      lines += llvm::cast<llvm::MDString>(name->getOperand(0))->getString().str() + "\n";
  }
  return lines;
}

}  // namespace cuferry::lowering
