// Everything here reads a module that still has NVPTX's layout and attributes.
#include "lowering/kernels.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace cuferry::lowering {

using namespace llvm;

namespace {

constexpr StringLiteral bound_attribute = "cuferry-launch-bound";

// An attribute such as "nvvm.maxntid"="16,16"; all zero if it is absent.
std::array<std::uint32_t, 3> dimensions(const Function& function, StringRef attribute) {
  StringRef rest = function.getFnAttribute(attribute).getValueAsString();
  if (rest.empty()) return {};
  std::array<std::uint32_t, 3> sizes{1, 1, 1};
  for (std::uint32_t& size : sizes) {
    if (rest.consumeInteger(10, size) || !rest.consume_front(",")) break;
  }
  return sizes;
}

}  // namespace

void replace_instruction(Instruction& old, Value* replacement) {
  if (!old.getType()->isVoidTy()) old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

void record_launch_bound(Module& module, unsigned threads) {
  for (Function& function : module) {
    if (function.getCallingConv() == CallingConv::PTX_Kernel)
      function.addFnAttr(bound_attribute, std::to_string(threads));
  }
}

KernelFacts facts_of(const Function& kernel) {
  const DataLayout& layout = kernel.getDataLayout();
  KernelFacts facts;
  for (const Argument& parameter : kernel.args()) {
    Type* type = parameter.hasByValAttr() ? parameter.getParamByValType() : parameter.getType();
    const Align natural = layout.getABITypeAlign(type);
    const Align alignment = parameter.hasByValAttr() ? parameter.getParamAlign().value_or(natural) : natural;
    const auto offset = static_cast<std::uint32_t>(alignTo(facts.parameter_bytes, alignment));
    const auto size = static_cast<std::uint32_t>(layout.getTypeAllocSize(type));
    facts.parameters.push_back({offset, size, alignment});
    facts.parameter_bytes = offset + size;
  }
  const auto [x, y, z] = dimensions(kernel, "nvvm.maxntid");
  facts.launch_bound = x * y * z;
  facts.default_bound = dimensions(kernel, bound_attribute).front();
  facts.cluster_size = dimensions(kernel, "nvvm.cluster_dim");
  kernel.getFnAttribute("target-cpu").getValueAsString().split('_').second.consumeInteger(10, facts.cuda_arch);
  return facts;
}

Value* release_grid_constant(Argument& parameter) {
  if (!parameter.getParent()->getAttributes().hasParamAttr(parameter.getArgNo(), "nvvm.grid_constant")) return nullptr;
  if (parameter.hasByValAttr()) return &parameter;
  if (!parameter.hasOneUse()) return nullptr;
  User* user = parameter.user_back();
  // A bool is widened first.
  if (isa<ZExtInst>(user) && user->hasOneUse()) user = user->user_back();
  auto* store = dyn_cast<StoreInst>(user);
  auto* variable = store ? dyn_cast<AllocaInst>(store->getPointerOperand()) : nullptr;
  if (!variable || isAllocaPromotable(variable)) return nullptr;
  store->eraseFromParent();
  return variable;
}

Calls::Calls(Module& module) {
  for (Function& function : module) {
    if (!function.isDeclaration() && function.hasAddressTaken()) address_taken_.insert(&function);
  }
}

Functions Calls::reachable_from(Function& function) const {
  Functions reached;
  reached.insert(&function);
  bool calls_indirectly = false;
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (const CallBase* call : instructions_of<CallBase>(*reached[i])) {
      if (Function* callee = call->getCalledFunction()) {
        reached.insert(callee);
      } else if (!call->isInlineAsm() && !std::exchange(calls_indirectly, true)) {
        reached.insert_range(address_taken_);
      }
    }
  }
  return reached;
}

}  // namespace cuferry::lowering
