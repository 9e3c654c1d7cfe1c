// pass-vectors-in-registers: g++ passes a vector of 32 or 64 bytes in a register wherever the function has AVX or
// AVX-512, be it by an attribute or a pragma. clang does so only if the whole file has. This pass assumes that every
// function has its final features. It leaves such functions and their calls passing the vector itself, and not a
// `byval` pointer to it. A call whose two ends would disagree is an error.
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "dialect/ir/passes.hpp"
#include "dialect/ir/signatures.hpp"

namespace cuferry::dialect {
namespace {

// In bits. The features are those of `function`.
unsigned widest_register(const llvm::Function& function) {
  llvm::SmallVector<llvm::StringRef> features;
  function.getFnAttribute("target-features").getValueAsString().split(features, ',');
  return llvm::is_contained(features, "+avx512f") ? 512 : llvm::is_contained(features, "+avx") ? 256 : 0;
}

// Zero for all but a vector of AVX or AVX-512. `type` may be null.
unsigned wide_vector_bits(const llvm::Type* type) {
  const unsigned bits = type && type->isVectorTy() ? type->getPrimitiveSizeInBits().getFixedValue() : 0;
  return bits >= 256 ? bits : 0;
}

struct Signature {
  llvm::FunctionType* type;
  llvm::AttributeList attributes;

  Signature with_vectors(unsigned widest) const {
    llvm::SmallVector<llvm::Type*> parameters(type->params());
    llvm::AttributeList kept = attributes;
    for (unsigned i = 0; i < parameters.size(); ++i) {
      llvm::Type* vector = attributes.getParamByValType(i);
      const unsigned bits = wide_vector_bits(vector);
      if (bits == 0 || bits > widest) continue;
      parameters[i] = vector;
      kept = kept.removeParamAttributes(type->getContext(), i);
    }
    return {llvm::FunctionType::get(type->getReturnType(), parameters, type->isVarArg()), kept};
  }
};

// Without this, the back end may split a vector over narrower registers.
void keep_vectors_whole(llvm::Function& function) { function.removeFnAttr("min-legal-vector-width"); }

void check_ends_agree(const llvm::CallBase& call, unsigned callers) {
  const llvm::Function* callee = call.getCalledFunction();
  if (!callee || callee->isIntrinsic()) return;
  const auto differs = [&](const llvm::Type* type) {
    const unsigned bits = wide_vector_bits(type);
    return bits > 0 && (bits <= callers) != (bits <= widest_register(*callee));
  };
  bool disagree = differs(call.getType());
  for (unsigned i = 0; i < call.arg_size(); ++i) disagree |= differs(call.getParamByValType(i));
  if (!disagree) return;
  call.getContext().emitError("'" + llvm::demangle(call.getFunction()->getName()) + "' and '" +
                              llvm::demangle(callee->getName()) +
                              "' pass a vector in different registers; give both the same target");
}

void rewrite_call(llvm::CallBase& call, unsigned widest) {
  const auto [type, attributes] = Signature{call.getFunctionType(), call.getAttributes()}.with_vectors(widest);
  if (type == call.getFunctionType()) return;
  for (unsigned i = 0; i < type->getNumParams(); ++i) {
    llvm::Value* argument = call.getArgOperand(i);
    if (argument->getType() == type->getParamType(i)) continue;
    call.setArgOperand(
        i, llvm::IRBuilder<>(&call).CreateAlignedLoad(type->getParamType(i), argument, call.getParamAlign(i)));
  }
  call.mutateFunctionType(type);
  call.setAttributes(attributes);
  keep_vectors_whole(*call.getFunction());
}

void rewrite_function(llvm::Function& old, unsigned widest) {
  const auto [type, attributes] = Signature{old.getFunctionType(), old.getAttributes()}.with_vectors(widest);
  if (type == old.getFunctionType()) return;
  llvm::Function& function = move_to_function_of_type(old, type);
  function.setAttributes(attributes);
  keep_vectors_whole(function);
  for (auto [before, after] : llvm::zip(old.args(), function.args())) {
    llvm::Value* value = &after;
    if (before.getType() != after.getType()) {
      llvm::IRBuilder<> builder(&function.getEntryBlock(), function.getEntryBlock().begin());
      value = builder.CreateAlloca(after.getType());
      builder.CreateStore(&after, value);
    }
    before.replaceAllUsesWith(value);
  }
  old.eraseFromParent();
}

}  // namespace

void pass_vectors_in_registers(llvm::Module& module) {
  for (llvm::Function& function : module) {
    const unsigned widest = widest_register(function);
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      if (!call) continue;
      check_ends_agree(*call, widest);
      if (widest > 0) rewrite_call(*call, widest);
    }
  }
  for (llvm::Function& function : llvm::make_early_inc_range(module)) {
    if (!function.isDeclaration()) rewrite_function(function, widest_register(function));
  }
}

}  // namespace cuferry::dialect
