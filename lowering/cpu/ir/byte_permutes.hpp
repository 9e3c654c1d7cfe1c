// prmt as one call without effects, from before the optimiser until a gang's lanes are vectors.
#pragma once

#include <llvm/IR/Module.h>

#include <string>

#include "lowering/byte_permutes.hpp"

namespace cuferry::lowering::cpu {

inline constexpr llvm::StringLiteral byte_permute_prefix = "cpu.byte_permute.";

inline llvm::Value* emit_byte_permute(llvm::IRBuilderBase& builder, const BytePermute& operands) {
  llvm::Type* type = operands[0]->getType();
  const std::string name = byte_permute_prefix.str() + std::to_string(type->getPrimitiveSizeInBits().getFixedValue());
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto* function = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, type, type, type, type).getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setSpeculatable();
  return builder.CreateCall(function, operands);
}

inline bool is_byte_permute(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  return call && call->getCalledOperand()->getName().starts_with(byte_permute_prefix);
}

}  // namespace cuferry::lowering::cpu
