// dp4a as one call without effects, from before the optimiser until a gang's lanes are vectors.
#pragma once

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <optional>

namespace cuferry::lowering::cpu {

// Whether the bytes of each operand are signed.
struct Signs {
  bool a, b;
};

// The signs are in the function's name, since the optimiser may turn a constant argument into a phi.
inline constexpr llvm::StringLiteral dot_product_prefix = "cpu.dot_product.";

// `a` and `b` are words, or vectors of them.
inline llvm::Value* emit_dot_product(llvm::IRBuilderBase& builder, llvm::Value* a, llvm::Value* b, Signs signs) {
  llvm::Type* type = a->getType();
  const std::string name = dot_product_prefix.str() + (signs.a ? 's' : 'u') + (signs.b ? 's' : 'u') +
                           std::to_string(type->getPrimitiveSizeInBits().getFixedValue());
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto* function = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, type, type, type).getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setSpeculatable();
  return builder.CreateCall(function, {a, b});
}

// Nothing, unless the value is such a call.
inline std::optional<Signs> signs_of_dot_product(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (!name.consume_front(dot_product_prefix)) return std::nullopt;
  return Signs{name[0] == 's', name[1] == 's'};
}

}  // namespace cuferry::lowering::cpu
