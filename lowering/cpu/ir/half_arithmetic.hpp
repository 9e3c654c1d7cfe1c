// A sum, product or fused product of 16-bit floats as one call without effects, from before the optimiser until a
// gang's lanes are vectors. Its operands are the numbers' bits, one or two to a lane. Its only NaN is 0x7fff.
#pragma once

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include <optional>

namespace cuferry::lowering::cpu {

struct HalfOperation {
  llvm::StringRef name;  // fadd, fsub, fmul or fma
  bool is_bfloat;
};

inline constexpr llvm::StringLiteral half_operation_prefix = "cpu.halves.";

inline llvm::Value* emit_half_operation(llvm::IRBuilderBase& builder, HalfOperation operation,
                                        llvm::ArrayRef<llvm::Value*> operands) {
  llvm::Type* type = operands[0]->getType();
  const std::string name =
      half_operation_prefix.str() + llvm::join_items('.', operation.name, operation.is_bfloat ? "bf16" : "f16",
                                                     "i" + llvm::utostr(type->getScalarSizeInBits()),
                                                     llvm::utostr(type->getPrimitiveSizeInBits()));
  auto* signature = llvm::FunctionType::get(type, llvm::SmallVector<llvm::Type*>(operands.size(), type), false);
  llvm::Module& module = *builder.GetInsertBlock()->getModule();
  auto* function = llvm::cast<llvm::Function>(module.getOrInsertFunction(name, signature).getCallee());
  function->setDoesNotAccessMemory();
  function->setDoesNotThrow();
  function->setWillReturn();
  function->setSpeculatable();
  return builder.CreateCall(function, operands);
}

// Nothing, unless the value is such a call.
inline std::optional<HalfOperation> half_operation_of(const llvm::Value& value) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&value);
  llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
  if (!name.consume_front(half_operation_prefix)) return std::nullopt;
  return HalfOperation{name.split('.').first, name.contains(".bf16.")};
}

}  // namespace cuferry::lowering::cpu
